package run

import (
	"context"
	"errors"
	"io"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
)

// What a person does to a live phone by hand, with no step.

// ErrSecretShown is why a phone's video, in which nothing can be blacked out, has stopped.
var ErrSecretShown = errors.New("there is no video, since a secret may be on the screen")

// Glance is the screen as it is now, settled or not, masked.
func (l *Live) Glance(ctx context.Context) (seen *screen.Screen, err error) {
	err = l.Use(func(session *step.Session, _ screen.Driver) error {
		seen, err = session.Glance(ctx)
		return err
	})
	return seen, err
}

// Perform does an action once, if the guard allows it.
func (l *Live) Perform(ctx context.Context, action screen.Action) error {
	return l.Use(func(session *step.Session, driver screen.Driver) (err error) {
		if l.res.guard.HasApps() { // the last touch may have opened one
			_, err = session.Glance(ctx)
		}
		if _, literal := action.(screen.Type); err == nil && literal {
			err = l.app.allow(action)
		} else if err == nil {
			action, err = l.Prepare(action)
		}
		if err != nil {
			return err
		}
		defer session.Disturb()
		return driver.Perform(ctx, action)
	})
}

// allow asks a farm's agent about an action, and stops the video before a secret is typed.
func (a *app) allow(action screen.Action) error {
	if typing, ok := action.(screen.Type); ok && a.res.secrets.Masker().Shows(typing.Text) {
		a.exposed.Store(true)
	}
	if pin := a.res.request.Pin; pin != nil && pin.Allow != nil {
		return pin.Allow(action, a.session.Screen())
	}
	return nil
}

// Logs is what the app or the phone has logged since it was opened, masked.
func (l *Live) Logs(ctx context.Context) (entries []screen.LogEntry, err error) {
	err = l.Use(func(session *step.Session, _ screen.Driver) error {
		entries, err = session.Logs(ctx)
		return err
	})
	return entries, err
}

// Install puts an app's file on the phone, if the guard allows that app.
func (l *Live) Install(ctx context.Context, path string) (installed devices.App, err error) {
	err = l.Use(func(*step.Session, screen.Driver) error {
		id, err := devices.AppID(string(l.Where.Platform), path)
		if err == nil {
			err = l.res.guard.App(id)
		}
		if err == nil {
			installed, err = l.app.slot.Install(ctx, path)
		}
		return err
	})
	return installed, err
}

// Reboot restarts the phone, and opens the target again once it is back.
func (l *Live) Reboot(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.app.slot == nil || !l.Attached {
		return fault.Refused("only an attached phone can be restarted")
	}
	l.app.close(ctx)
	if err := l.app.slot.Reboot(ctx); err != nil {
		return err
	}
	return l.res.maskError(l.app.open(ctx, l.steps.variables.values))
}

// Video opens the phone's MJPEG stream. Ask Exposed before each frame is shown.
func (l *Live) Video(ctx context.Context) (_ io.ReadCloser, err error) {
	var phone devices.Device
	err = l.Use(func(session *step.Session, _ screen.Driver) error {
		if phone = l.app.slot.Device; !l.Attached {
			return fault.Refused("only an attached phone has a video")
		}
		session.ShowedSecret(ctx) // reads the screen, if it could have one
		return l.Exposed()
	})
	if err != nil {
		return nil, err
	}
	return l.res.drivers.Video(phone)(ctx)
}

// Exposed fails once a secret has been read from the screen or is about to be typed, until the target is opened afresh. It never waits.
func (l *Live) Exposed() error {
	if l.app.exposed.Load() {
		return fault.Refused("%w", ErrSecretShown)
	}
	return nil
}
