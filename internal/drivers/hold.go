package drivers

import (
	"context"
	"io"

	"tapfarm/devices"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/planner/screen"
)

// Hold keeps a phone leased for one person, between the sessions and tests that use it.
// end puts its apps and settings back as they were. Release its slot before that.
func (p *Pool) Hold(ctx context.Context, device devices.Device) (end func(context.Context) error, err error) {
	slot, err := p.Acquire(ctx, Place{Platform: screen.Platform(device.Platform), Device: device})
	if err != nil {
		return nil, err
	}
	defer slot.Release(ctx)
	rollback, err := slot.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	p.held.Store(device.ID, nil)
	return func(ctx context.Context) error {
		p.held.Delete(device.ID)
		idle := p.claim(device.ID, nil)
		err := rollback(ctx)
		switch {
		case idle == nil: // the phone was lost, and its next lease cleans it
		case err != nil:
			idle.Discard(ctx)
		default:
			clear(idle.LoggedIn)
			idle.Release(ctx)
		}
		return err
	}, nil
}

// EndWarmSession ends the session of a phone that nothing is using, since a phone allows one automation at a time.
func (p *Pool) EndWarmSession(ctx context.Context, id string) {
	if idle := p.claim(id, nil); idle != nil {
		idle.endSession(ctx)
		idle.Release(ctx)
	}
}

func (s *Slot) endSession(ctx context.Context) {
	if s.session != nil {
		_ = s.session.Close(ctx) // the next session replaces whatever is left of it
		s.session = nil
	}
}

// Snapshot is devices.Lease.Snapshot.
func (s *Slot) Snapshot(ctx context.Context) (rollback func(context.Context) error, err error) {
	return s.lease.Snapshot(ctx)
}

// Install puts an app's file on the slot's phone.
func (s *Slot) Install(ctx context.Context, path string) (devices.App, error) {
	if s.lease == nil {
		return devices.App{}, &screen.UnsupportedError{What: "install an app", Why: "that needs an attached phone"}
	}
	return s.lease.Install(ctx, path, false)
}

// Reboot restarts the slot's phone. Close its driver first.
func (s *Slot) Reboot(ctx context.Context) error {
	if s.lease == nil {
		return &screen.UnsupportedError{What: "restart", Why: "that needs an attached phone"}
	}
	s.endSession(ctx)
	return s.lease.Reboot(ctx)
}

// Video is the live screen of a phone on which Appium has a session. Nothing in it is masked.
func (p *Pool) Video(device devices.Device) mjpeg.Source {
	return func(ctx context.Context) (io.ReadCloser, error) {
		monitor, err := p.Devices.Monitor(ctx, device)
		if err != nil {
			return nil, err
		}
		conn, err := monitor.DialScreen(ctx)
		if err != nil {
			return nil, err
		}
		return mjpeg.Request(ctx, conn)
	}
}
