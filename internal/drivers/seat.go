package drivers

import (
	"context"
	"fmt"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Seat is the sole use of a Place, for one test after another.
type Seat struct {
	Place
	// Notes lasts as long as the phone's session, for what was done to it once, such as a login.
	Notes map[string]bool

	fleet   *Fleet
	lease   *devices.Lease
	session *phone.Session
	// resumed is closed when an idle seat leaves the list, and withdraw ends its offer to other processes.
	resumed  chan struct{}
	withdraw func() bool
}

// Launch is what to open on a seat. Only the half for the seat's platform is read.
type Launch struct {
	App     phone.App
	Browser web.Options
	Page    web.PageOptions
}

// Take gives a seat, still warm if this fleet used the phone last. It fails with
// devices.ErrBusy while another process holds the phone.
func (f *Fleet) Take(ctx context.Context, place Place) (*Seat, error) {
	seat := &Seat{Place: place, Notes: map[string]bool{}, fleet: f}
	if place.Device.ID == "" {
		return seat, nil
	}
	if warm := f.claim(place.Device.ID, nil); warm != nil {
		if warm.withdraw() && warm.AppiumURL == place.AppiumURL {
			return warm, nil
		}
		warm.Abandon(ctx)
	}
	var err error
	if seat.lease, err = f.Devices.Acquire(ctx, place.Device); err != nil {
		return nil, err
	}
	return seat, nil
}

// claim takes a device's seat off the idle list: any, or only the one given.
func (f *Fleet) claim(id string, only *Seat) *Seat {
	f.mu.Lock()
	defer f.mu.Unlock()
	seat := f.idle[id]
	if seat == nil || only != nil && seat != only {
		return nil
	}
	delete(f.idle, id)
	close(seat.resumed)
	return seat
}

// Open starts an app or a page for one test. Closing the driver keeps the seat.
func (s *Seat) Open(ctx context.Context, launch Launch) (screen.Driver, error) {
	switch s.Platform {
	case project.API:
		return screenless{}, nil
	case screen.Web:
		return s.fleet.openPage(ctx, launch)
	}
	if s.session == nil {
		var err error
		if pool := s.fleet.pool(s.AppiumURL); s.Remote != nil {
			s.session, err = pool.OpenRemote(ctx, s.Remote.URL, s.Platform, s.Remote.Capabilities)
		} else {
			s.session, err = pool.Open(ctx, s.lease)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.session.Start(ctx, launch.App)
}

// Leave hands the seat back. A phone with a session stays leased and warm for the next Take, unless another process asks for it.
func (s *Seat) Leave(ctx context.Context) {
	if s.lease == nil || s.session == nil {
		s.Abandon(ctx)
		return
	}
	s.fleet.mu.Lock()
	defer s.fleet.mu.Unlock()
	claimed, withdraw := s.lease.Offer()
	s.fleet.idle[s.Device.ID], s.resumed, s.withdraw = s, make(chan struct{}), withdraw
	go s.rest(ctx, s.resumed, claimed)
}

// rest gives an idle phone up when its time has passed, or when another process wants it.
func (s *Seat) rest(ctx context.Context, resumed <-chan struct{}, claimed func() bool) {
	const look = 200 * time.Millisecond
	for expiry := time.Now().Add(s.fleet.options.IdleLease); time.Now().Before(expiry) && !claimed(); {
		select {
		case <-resumed:
			return
		case <-time.After(min(look, time.Until(expiry))):
		}
	}
	if s.fleet.claim(s.Device.ID, s) != nil {
		s.Abandon(ctx)
	}
}

// Abandon ends the seat's session and lease at once, even if ctx has ended.
func (s *Seat) Abandon(ctx context.Context) {
	if s.session != nil {
		_ = s.session.Close(ctx) // the session of a lost phone cannot be closed, and need not be
	}
	if s.lease != nil {
		if err := s.lease.Release(ctx); err != nil {
			fmt.Fprintf(s.fleet.options.Progress, "Could not put %s back as it was: %v\n", s.Device.ID, err)
		}
	}
}
