package devices

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

const (
	maxWait      = time.Hour
	waitInterval = 500 * time.Millisecond
	// A health check or a preparation is several questions, and may take this many times a simple one.
	roundsOfPatience = 6
)

// Lease is the sole use of a device, until Release or the end of this process.
type Lease struct {
	Handle
	Device Device

	manager  *Manager
	unit     handset.Unit
	entry    leases.Entry
	timeout  time.Duration
	unlocks  []func() error
	prepared bool
	released sync.Once
	ended    atomic.Bool
}

// Acquire leases a device, checks its health and prepares it. It fails with ErrBusy if someone
// else holds it. A device that is unfit is quarantined.
func (m *Manager) Acquire(ctx context.Context, device Device) (*Lease, error) {
	lease, err := m.lock(ctx, device)
	if err != nil {
		return nil, err
	}
	record, err := lease.entry.Read()
	if q := record.Quarantine; q != nil && time.Since(q.Since) < quarantineTime {
		err = quarantineError(device, q)
	}
	if err != nil {
		return nil, errors.Join(err, lease.unlock())
	}
	if err := m.admit(ctx, lease); err != nil {
		_ = lease.Release(ctx) // what cannot be undone now stays in the ledger
		return nil, err
	}
	return lease, nil
}

func (m *Manager) lock(ctx context.Context, device Device) (*Lease, error) {
	platform, err := m.platform(device.Platform)
	if err != nil {
		return nil, err
	}
	entry := m.entry(device)
	unlock, err := entry.LockOrClaim(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", device.ID, err)
	}
	unit, err := platform.Open(ctx, device, entry)
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	return &Lease{
		Handle: unit, Device: device, manager: m, unit: unit, entry: entry,
		timeout: roundsOfPatience * m.options.Patience, unlocks: []func() error{unlock},
	}, nil
}

func (m *Manager) admit(ctx context.Context, lease *Lease) error {
	err := lease.vet(ctx, func(ctx context.Context) error {
		identity, err := lease.unit.Identity(ctx)
		if err != nil || identity == "" {
			return err
		}
		unlock, err := leases.Open(m.options.StateDir, identity).Lock(ctx)
		if err == nil {
			lease.unlocks = append(lease.unlocks, unlock)
		}
		return err
	})
	if err == nil {
		err = lease.Check(ctx)
	}
	if err == nil {
		err = lease.entry.Update(func(record *leases.Record) { record.Holder, record.Quarantine = m.options.Holder, nil })
	}
	if err == nil {
		lease.prepared = true
		err = lease.vet(ctx, lease.unit.Prepare)
	}
	if err == nil {
		err = lease.resumeSnapshot(ctx)
	}
	return err
}

// AcquireAny leases a device that matches, waiting for up to an hour while all are in use.
func (m *Manager) AcquireAny(ctx context.Context, selector Selector) (lease *Lease, err error) {
	giveUp, told := time.Now().Add(maxWait), false
	err = handset.Poll(ctx, waitInterval, func() (bool, error) {
		matching, err := m.Find(ctx, selector)
		var busy []Device
		for _, device := range matching {
			if lease, err = m.Acquire(ctx, device); err == nil {
				return true, nil
			} else if errors.Is(err, ErrBusy) {
				busy = append(busy, device)
			}
		}
		if len(busy) == 0 {
			return false, err
		}
		if time.Now().After(giveUp) {
			return false, fault.Environment("waited an hour for %s: %w", busy[0].ID, ErrBusy).Remedy("`tapfarm devices` shows who holds it.")
		}
		if !told {
			told = true
			fmt.Fprintf(m.options.Progress, "Waiting for %s, which is in use\n", busy[0].ID)
		}
		return false, nil
	})
	return lease, err
}

// Offer tells other processes that the device is leased only to keep it warm. The holder must
// Release it soon after claimed reports true, or else withdraw the offer, which fails once it is claimed.
func (l *Lease) Offer() (claimed, withdraw func() bool) { return l.entry.Offer() }

// Release undoes what was changed on the device and lets others have it, even if ctx
// has ended. What a lost device cannot undo now is undone by its next lease.
func (l *Lease) Release(ctx context.Context) (err error) {
	l.released.Do(func() {
		l.ended.Store(true)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), l.timeout/2) // someone may be waiting on Ctrl-C
		defer cancel()
		if l.prepared {
			if err = l.unit.Close(ctx); errors.Is(err, screen.ErrDeviceLost) {
				err = nil
			}
			err = errors.Join(err, l.entry.Update(func(record *leases.Record) { record.Holder = "" }))
		}
		err = errors.Join(err, l.unlock())
	})
	return err
}

func (l *Lease) unlock() (err error) {
	for _, unlock := range slices.Backward(l.unlocks) {
		err = errors.Join(err, unlock())
	}
	return err
}
