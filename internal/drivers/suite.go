package drivers

import (
	"context"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
)

// WithSuite leases a phone and installs a native suite on it, for as long as use takes. A session that
// was kept warm there is ended first, since a phone allows one automation at a time.
func (p *Pool) WithSuite(ctx context.Context, device devices.Device, suite devices.Suite, use func(devices.SuiteRunner) error) (err error) {
	if p.options.Lender != nil {
		return fault.Refused("a borrowed phone runs no native suite").Remedy("Use `tapfarm run --farm`.")
	}
	if warm := p.claim(device.ID, nil); warm != nil {
		warm.withdraw()
		warm.Discard(ctx)
	}
	slot := &Slot{Place: Place{Device: device}, pool: p}
	if slot.lease, err = p.Devices.Acquire(ctx, device); err != nil {
		return err
	}
	defer slot.Discard(ctx)
	runner, err := slot.lease.OpenSuite(ctx, suite)
	if err != nil {
		return err
	}
	defer runner.Close(ctx)
	return use(runner)
}
