package phone

import (
	"context"
	"errors"
	"fmt"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/planner/screen"
)

type connector func(context.Context) (*appium.Session, error)

// Session is one device's connection, kept warm from test to test. It runs one test at a time.
type Session struct {
	pool    *Pool
	lease   *devices.Lease // nil for a remote device
	connect connector
	remote  *appium.Session
	log     keptLog
	used    bool
	found   string // the app that was last found installed
}

// Start prepares and starts the app for one test, first replacing the Appium
// session if it has died. Closing the driver ends the test and keeps the session.
func (s *Session) Start(ctx context.Context, app App) (screen.Driver, error) {
	if err := app.Check(); err != nil {
		return nil, err
	}
	if err := s.revive(ctx); err != nil {
		return nil, err
	}
	d := &driver{session: s.remote, lease: s.lease, log: &s.log}
	app, err := s.prepare(ctx, app)
	if err == nil {
		err = d.start(ctx, app)
	}
	if err != nil {
		_ = d.Close(ctx) // the reason it did not start matters more
		return nil, d.blame(ctx, err)
	}
	return d, nil
}

func (s *Session) revive(ctx context.Context) error {
	alive := !s.used || s.remote.Alive(ctx)
	if s.used = true; alive || ctx.Err() != nil {
		return ctx.Err()
	}
	s.log.close()
	_ = s.remote.Close(ctx) // it is dead already
	err := s.reconnect(ctx)
	if err == nil || ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost) {
		return err
	}
	return fmt.Errorf("%w: %w", screen.ErrDeviceLost, err)
}

func (s *Session) reconnect(ctx context.Context) error {
	if s.lease != nil {
		// Appium would spend a minute looking for a device that is gone.
		if err := s.lease.Check(ctx); err != nil {
			return err
		}
	}
	fresh, err := s.connect(ctx)
	if err == nil {
		s.remote = fresh
	}
	return err
}

// ID is what the WebDriver server calls the session.
func (s *Session) ID() string { return s.remote.ID() }

// Close ends the session, even if ctx has ended. The lease stays the caller's.
func (s *Session) Close(ctx context.Context) error {
	s.pool.mu.Lock()
	open := s.pool.sessions[s]
	delete(s.pool.sessions, s)
	s.pool.mu.Unlock()
	if !open {
		return nil
	}
	s.log.close()
	return s.remote.Close(ctx)
}
