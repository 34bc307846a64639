package devices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
)

// quarantineTime is how long a device is left alone before a health check may let it back in.
const quarantineTime = time.Minute

// Check runs the health check again, and quarantines a device that fails it.
func (l *Lease) Check(ctx context.Context) error { return l.vet(ctx, l.unit.Check) }

// Quarantine keeps the device out of runs until it passes a health check, a minute
// or more from now. Call it before Release.
func (l *Lease) Quarantine(reason error) {
	_ = l.setAside(reason.Error(), fault.Hint(reason)) // if the ledger cannot be written, the next health check still stands guard
}

func (l *Lease) setAside(reason, remedy string) error {
	q := &leases.Quarantine{Reason: strings.TrimSuffix(reason, "."), Remedy: remedy, Since: time.Now()}
	return errors.Join(quarantineError(l.Device, q), l.entry.Update(func(record *leases.Record) { record.Quarantine = q }))
}

// vet runs step against the clock, and holds its failure against the device unless the caller gave up.
func (l *Lease) vet(ctx context.Context, step func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	switch err := step(limited); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrBusy):
		return fmt.Errorf("%s: %w", l.Device.ID, err)
	case limited.Err() != nil:
		return l.setAside(fmt.Sprintf("it did not answer in %s", l.timeout), "Restart it, or plug it in again.")
	default:
		return l.setAside(err.Error(), fault.Hint(err))
	}
}

// Recover checks a device's health now, and ends its quarantine if it passes.
func (m *Manager) Recover(ctx context.Context, device Device) error {
	lease, err := m.lock(ctx, device)
	if err != nil {
		return err
	}
	if err = lease.Check(ctx); err == nil {
		err = lease.entry.Update(func(record *leases.Record) { record.Quarantine = nil })
	}
	return errors.Join(err, lease.unlock())
}

func quarantineError(device Device, q *leases.Quarantine) error {
	return fault.Environment("%s is quarantined: %s", device.ID, q.Reason).Remedy("%s", quarantineRemedy(device, q))
}

func quarantineRemedy(device Device, q *leases.Quarantine) string {
	return fmt.Sprintf("%s Then wait a minute, or run `tapfarm devices recover %s`.", cmp.Or(q.Remedy, "Check the device."), device.ID)
}
