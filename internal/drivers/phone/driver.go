package phone

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/planner/screen"
)

const cleanUpTimeout = 30 * time.Second

// driver adds to Appium's driver what the lease can do: the log, video, and the device's settings.
type driver struct {
	session *appium.Session
	app     *appium.Driver
	appID   string
	reset   bool
	granted []string       // before the app started
	lease   *devices.Lease // nil for a remote device

	log       *keptLog
	watcher   devices.Watcher
	recording devices.Recording
	// Why there is no watcher or no recording. Missing evidence changes no verdict.
	noLog, noVideo error
}

// WasReset reports whether the app's data was deleted when d's test started.
func WasReset(d screen.Driver) bool {
	own, ok := d.(*driver)
	return ok && own.reset
}

func (d *driver) start(ctx context.Context, app App) (err error) {
	d.appID, d.reset, d.granted = app.ID, app.ID != "" && app.State == Reset, app.Permissions
	if d.lease == nil {
		d.noVideo = &screen.UnsupportedError{What: "record a remote device", Why: "the cloud keeps its own video"}
	} else {
		d.collectEvidence(ctx, app.Record)
	}
	launch := app.launch()
	launch.Watched = d.watcher != nil
	if d.app, err = d.session.Start(ctx, launch); err != nil && d.watcher != nil {
		return cmp.Or(d.watcher.Crash(), err)
	}
	return err
}

func (d *driver) collectEvidence(ctx context.Context, record bool) {
	if watcher, err := d.log.watch(ctx, d.lease, d.appID); err != nil {
		d.noLog = err
	} else {
		d.watcher = watcher
	}
	if !record {
		d.noVideo = errors.New("the test was not recorded")
	} else if recording, err := d.lease.Record(ctx); err != nil {
		d.noVideo = err
	} else {
		d.recording = recording
	}
}

func (d *driver) Observe(ctx context.Context) (s *screen.Screen, err error) {
	err = d.unlessCrashed(ctx, func(ctx context.Context) (err error) {
		s, err = d.app.Observe(ctx)
		return err
	})
	if err != nil {
		return nil, d.blame(ctx, err)
	}
	return s, nil
}

// InPlace makes the driver a screen.Finder.
func (d *driver) InPlace(ctx context.Context, e *screen.Element) (found bool) {
	return d.unlessCrashed(ctx, func(ctx context.Context) error {
		found = d.app.InPlace(ctx, e)
		return nil
	}) == nil && found
}

// Shoot makes the driver a screen.Camera.
func (d *driver) Shoot(ctx context.Context) ([]byte, []screen.Rect, error) {
	png, system, err := d.app.Shoot(ctx)
	return png, system, d.blame(ctx, err)
}

func (d *driver) Perform(ctx context.Context, action screen.Action) error {
	return d.blame(ctx, d.unlessCrashed(ctx, func(ctx context.Context) error { return d.perform(ctx, action) }))
}

// blame lays an error on a device that no longer answers. adb and the drivers have too many ways to say that to list them.
func (d *driver) blame(ctx context.Context, err error) error {
	_, crashed := errors.AsType[*screen.CrashError](err)
	_, cannot := errors.AsType[*screen.UnsupportedError](err)
	if err == nil || crashed || cannot || errors.Is(err, screen.ErrDeviceLost) || d.session.Alive(ctx) || ctx.Err() != nil {
		return err
	}
	return lostError{err}
}

func (d *driver) perform(ctx context.Context, action screen.Action) error {
	if d.lease == nil {
		return d.app.Perform(ctx, action)
	}
	switch a := action.(type) {
	case screen.SetPermission:
		return d.setPermission(ctx, a)
	case screen.ClearData:
		return d.clearData(ctx)
	case screen.Biometric:
		if d.lease.Device.Platform == devices.Android && !a.Face {
			return d.lease.TouchSensor(ctx, a.Match)
		}
	case screen.SetDarkMode:
		err := d.lease.SetDarkMode(ctx, a.On)
		if _, cannot := errors.AsType[*screen.UnsupportedError](err); !cannot {
			return err
		}
	case screen.SetLocale:
		if d.lease.Device.Platform == devices.Android { // iOS takes it as the app's launch arguments
			return d.lease.SetLocale(ctx, d.appID, a.Tag)
		}
	}
	return d.app.Perform(ctx, action)
}

// setPermission brings the app back, since both systems end an app whose permissions shrink.
func (d *driver) setPermission(ctx context.Context, a screen.SetPermission) error {
	if d.appID == "" {
		return &screen.UnsupportedError{What: "set a permission", Why: "the test names no app"}
	}
	var err error
	if a.Reset {
		err = d.lease.ResetPermission(ctx, d.appID, a.Name)
	} else {
		err = d.lease.SetPermission(ctx, d.appID, a.Name, a.Granted)
	}
	if err != nil {
		return err
	}
	return d.app.Revive(ctx)
}

// clearData leaves the app as a test's reset does, but stopped.
func (d *driver) clearData(ctx context.Context) error {
	if err := d.app.Perform(ctx, screen.Stop{}); err != nil {
		return err
	}
	return setState(ctx, d.lease, App{ID: d.appID, State: Reset, Permissions: d.granted})
}

func (d *driver) Screenshot(ctx context.Context) ([]byte, error) { return d.app.Screenshot(ctx) }

func (d *driver) FindLike(ctx context.Context, e *screen.Element) error {
	return d.app.FindLike(ctx, e)
}

// Logs is the device's log since the test began. A remote device's stays with its cloud.
func (d *driver) Logs(context.Context) ([]screen.LogEntry, error) {
	if d.watcher == nil {
		return []screen.LogEntry{}, d.noLog
	}
	return d.watcher.Logs(), nil
}

func (d *driver) SaveVideo(ctx context.Context, base string) (string, error) {
	recording := d.recording
	if recording == nil {
		return "", d.noVideo
	}
	d.recording, d.noVideo = nil, errors.New("the video was saved already")
	return recording.Save(ctx, base)
}

// Close ends the test and undoes its changes to the device, even if ctx has ended.
func (d *driver) Close(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	if d.watcher != nil {
		d.watcher.Close()
	}
	if d.recording != nil {
		d.recording.Discard(ctx)
		d.recording = nil
	}
	if d.app != nil {
		err = d.app.Close(ctx)
	}
	if d.lease != nil {
		err = errors.Join(err, d.lease.Restore(ctx))
	}
	return err
}
