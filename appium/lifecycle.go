package appium

import (
	"context"

	"tapfarm/planner/screen"
)

func (d *Driver) launch(ctx context.Context, app string) error {
	app, err := d.named(app)
	if err != nil {
		return err
	}
	if app == d.app.ID {
		d.presence = presence{}
		if d.stopped {
			d.stopped, d.arguments = false, d.app.Arguments
			return d.system.restart(ctx)
		}
	}
	return d.system.bringToFront(ctx, app)
}

func (d *Driver) bringToFront(ctx context.Context, app string) error {
	return d.mobile(ctx, "activateApp", d.system.name(app))
}

func (d *Driver) stop(ctx context.Context, app string) error {
	app, err := d.named(app)
	if err != nil {
		return err
	}
	if app == d.app.ID {
		d.presence, d.stopped = presence{}, true
	}
	return d.mobile(ctx, "terminateApp", d.system.name(app))
}

// background does its own waiting: the drivers' would hold the session against an interrupt.
func (d *Driver) background(ctx context.Context, a screen.Background) error {
	s, err := d.current(ctx)
	if err != nil {
		return err
	}
	app := d.app.ID
	if app == "" {
		app = s.App
	}
	if err := d.system.home(ctx); err != nil {
		return err
	}
	if err := sleep(ctx, a.For); err != nil {
		return err
	}
	return d.launch(ctx, app)
}

// ClearData deletes an app's data, which Appium can do on Android and on iOS simulators.
func (s *Session) ClearData(ctx context.Context, app string) error {
	if err := checkID(app); err != nil {
		return err
	}
	name := android{}.name(app)
	if s.target.Platform == screen.IOS {
		name = new(ios).name(app)
	}
	return s.explain("clear the data of "+app, s.remote.Mobile(ctx, "clearApp", name, nil))
}
