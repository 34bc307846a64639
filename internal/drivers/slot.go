package drivers

import (
	"context"
	"fmt"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/trace"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Slot is a phone, or room for a browser page, that one task at a time holds.
type Slot struct {
	Place
	// LoggedIn has a key for the login that was made on the phone. It lasts as long as the phone's session.
	LoggedIn map[string]bool

	pool     *Pool
	lease    *devices.Lease
	session  *phone.Session
	borrowed Borrowed // in place of those two
	// resumed is closed when an idle slot leaves the list, and withdraw ends its offer to other processes.
	resumed  chan struct{}
	withdraw func() bool
}

// Launch is what to open on a slot. Only the half for the slot's platform is read.
type Launch struct {
	App     phone.App
	Browser web.Options
	Page    web.PageOptions
	// Run and Task are what a cloud calls the session.
	Run, Task string
}

// Acquire returns a slot, whose session is still open if this pool used the phone last.
// It fails with devices.ErrBusy while another process holds the phone.
func (p *Pool) Acquire(ctx context.Context, place Place) (*Slot, error) {
	slot := &Slot{Place: place, LoggedIn: map[string]bool{}, pool: p}
	if place.Device.ID == "" {
		return slot, nil
	}
	var err error
	if p.options.Lender != nil {
		if slot.borrowed, err = p.options.Lender.Borrow(ctx, place.Device); err != nil {
			return nil, err
		}
		return slot, nil
	}
	if warm := p.claim(place.Device.ID, nil); warm != nil {
		if warm.withdraw() && warm.AppiumURL == place.AppiumURL {
			return warm, nil
		}
		warm.Discard(ctx)
	}
	if slot.lease, err = p.Devices.Acquire(ctx, place.Device); err != nil {
		return nil, err
	}
	return slot, nil
}

// claim takes a device's slot off the idle list: any, or only the one given.
func (p *Pool) claim(id string, only *Slot) *Slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	slot := p.idle[id]
	if slot == nil || only != nil && slot != only {
		return nil
	}
	delete(p.idle, id)
	close(slot.resumed)
	return slot
}

// Open starts an app or a page for one test. Closing the driver keeps the slot.
func (s *Slot) Open(ctx context.Context, launch Launch) (screen.Driver, error) {
	switch s.Platform {
	case project.API:
		return screenless{}, nil
	case screen.Web:
		return s.pool.openPage(ctx, launch)
	}
	if s.borrowed != nil {
		if launch.App.State != phone.Preserve {
			clear(s.LoggedIn) // its agent may reset the app
		}
		return s.borrowed.Start(ctx, launch.App)
	}
	if s.lease != nil {
		trace.From(ctx).Device(phone.Traced(s.Device))
	}
	var err error
	if launch.App.URL, err = s.pool.Address(ctx, launch.App.URL); err != nil {
		return nil, err
	}
	if s.session == nil {
		if s.Remote != nil {
			launch.App, err = s.openRemote(ctx, launch)
		} else {
			s.session, err = s.pool.phonePool(s.AppiumURL).Open(ctx, s.lease)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.session.Start(ctx, launch.App)
}

// Release hands the slot back. A phone with a session stays leased and warm for the next Acquire, unless another process asks for it.
func (s *Slot) Release(ctx context.Context) {
	_, held := s.pool.held.Load(s.Device.ID)
	if s.lease == nil || s.session == nil && !held {
		s.Discard(ctx)
		return
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if held {
		s.pool.idle[s.Device.ID], s.resumed, s.withdraw = s, make(chan struct{}), func() bool { return true }
		return
	}
	claimed, withdraw := s.lease.Offer()
	s.pool.idle[s.Device.ID], s.resumed, s.withdraw = s, make(chan struct{}), withdraw
	go s.expireIdle(ctx, s.resumed, claimed)
}

// expireIdle gives an idle phone up when its time has passed, or when another process wants it.
func (s *Slot) expireIdle(ctx context.Context, resumed <-chan struct{}, claimed func() bool) {
	const look = 200 * time.Millisecond
	for expiry := time.Now().Add(s.pool.options.IdleLease); time.Now().Before(expiry) && !claimed(); {
		select {
		case <-resumed:
			return
		case <-time.After(min(look, time.Until(expiry))):
		}
	}
	if s.pool.claim(s.Device.ID, s) != nil {
		s.Discard(ctx)
	}
}

// Discard ends the slot's session and lease at once, even if ctx has ended.
func (s *Slot) Discard(ctx context.Context) {
	if s.borrowed != nil {
		s.borrowed.Return()
	}
	if s.session != nil {
		_ = s.session.Close(ctx) // the session of a lost phone cannot be closed, and need not be
	}
	if s.lease != nil {
		if err := s.lease.Release(ctx); err != nil {
			fmt.Fprintf(s.pool.options.Progress, "Could not put %s back as it was: %v\n", s.Device.ID, err)
		}
	}
}
