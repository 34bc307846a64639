package phone

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// prepare readies the device and the app, and returns the app with its id, activity and state filled in.
func (s *Session) prepare(ctx context.Context, app App) (App, error) {
	app, err := app.asSite(s.remote.Platform())
	if err != nil {
		return app, err
	}
	if s.lease == nil {
		app.ID = cmp.Or(app.ID, s.remote.App())
		return app, s.prepareRemote(ctx, app)
	}
	if port := localPort(app.URL); port != 0 && s.lease.Device.Platform == devices.Android && !slices.Contains(app.Reverse, port) {
		app.Reverse = append(slices.Clip(app.Reverse), port)
	}
	for _, port := range app.Reverse {
		if err := s.lease.Reverse(ctx, port); err != nil {
			return app, err
		}
	}
	if app.ID == "" && app.Path == "" {
		return app, nil
	}
	installed, err := s.install(ctx, app)
	if err != nil {
		return app, err
	}
	app.ID, app.Activity = installed.ID, cmp.Or(app.Activity, installed.Activity)
	if app.State == "" {
		owned, err := s.lease.Owns(ctx, app.ID)
		if err != nil {
			return app, err
		}
		if owned {
			app.State = Reset
		}
	}
	return app, setState(ctx, s.lease, app)
}

func (s *Session) install(ctx context.Context, app App) (devices.App, error) {
	if app.Path != "" {
		installed, err := s.lease.Install(ctx, app.Path, app.State == Reset)
		if err == nil && app.ID != "" && app.ID != installed.ID {
			err = fault.Refused("%s holds %s, not %s", app.Path, installed.ID, app.ID).Remedy("Correct the id, or leave it out.")
		}
		return installed, err
	}
	// Asking an iPhone is slow, and all it tells is that the app is there. Android's launcher activity can change.
	if s.lease.Device.Platform == devices.IOS && s.found == app.ID {
		return devices.App{ID: app.ID}, nil
	}
	installed, err := s.lease.Launcher(ctx, app.ID)
	if err == nil {
		s.found = app.ID
	}
	return installed, err
}

// prepareRemote does what can be done with Appium alone.
func (s *Session) prepareRemote(ctx context.Context, app App) error {
	refuse := func(what, instead string) error {
		return &screen.UnsupportedError{What: what + " on a remote device", Why: instead}
	}
	switch {
	case app.Path != "" && !s.remote.HasApp(): // or whichever build is there would be tested
		return refuse("install "+filepath.Base(app.Path), `upload it to the cloud and name it in the "app" capability`)
	case len(app.Reverse) > 0:
		return refuse("reverse a port", "use the cloud's own tunnel")
	case len(app.Permissions) > 0:
		return refuse("grant a permission", `use prompts: allow, or the "autoGrantPermissions" capability`)
	case app.State == Reset && app.ID != "":
		return s.remote.ClearData(ctx, app.ID)
	}
	return nil
}

func setState(ctx context.Context, lease *devices.Lease, app App) error {
	if app.State == Reset {
		if err := lease.Reset(ctx, app.ID); err != nil {
			return err
		}
	}
	for _, permission := range app.Permissions { // after the reset, which revokes them
		if err := lease.SetPermission(ctx, app.ID, permission, true); err != nil {
			return err
		}
	}
	return nil
}
