package drivers

import (
	"context"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

// Lender has phones on other machines, which a pool then uses in place of this machine's.
type Lender interface {
	// Devices lists those that match, in any state.
	Devices(context.Context, devices.Selector) ([]devices.Device, error)
	// Find lists the ready ones that match, free ones first, or says why there is none.
	Find(context.Context, devices.Selector) ([]devices.Device, error)
	// Borrow fails with devices.ErrBusy if someone else has the phone.
	Borrow(context.Context, devices.Device) (Borrowed, error)
}

// Borrowed is a Lender's phone.
type Borrowed interface {
	Start(context.Context, phone.App) (screen.Driver, error)
	Return()
}

// Find is devices.Manager.Find among the phones that the pool uses.
func (p *Pool) Find(ctx context.Context, selector devices.Selector) ([]devices.Device, error) {
	if p.options.Lender != nil {
		return p.options.Lender.Find(ctx, selector)
	}
	return p.Devices.Find(ctx, selector)
}

// Attached reports whether the slot has a phone of this machine.
func (s *Slot) Attached() bool { return s.lease != nil }
