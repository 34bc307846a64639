package devices

import (
	"context"
	"time"

	"tapfarm/devices/internal/handset"
)

const rebootTimeout = 5 * time.Minute

// Monitor looks at a device and changes nothing, so it needs no lease.
type Monitor = handset.Monitor

// Monitor is for a listed device, whoever holds it.
func (m *Manager) Monitor(ctx context.Context, device Device) (Monitor, error) {
	platform, err := m.platform(device.Platform)
	if err != nil {
		return nil, err
	}
	return platform.Open(ctx, device, m.entry(device))
}

// Reboot restarts the device, and returns once it is ready again. End its Appium session first.
func (l *Lease) Reboot(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, rebootTimeout)
	defer cancel()
	if err := l.unit.Reboot(ctx); err != nil {
		return err
	}
	return l.vet(ctx, l.unit.Prepare)
}
