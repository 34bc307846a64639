package appium

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"time"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// App is what one test runs on.
type App struct {
	// ID is the package or bundle id. With none, URL opens in the phone's browser.
	ID string
	// Activity is where an Android app starts, if not at its launcher's.
	Activity string
	// URL is a deep link to start at.
	URL string
	// Arguments are given to the app at every start. Each is a string, a bool or a json.Number.
	Arguments map[string]any
	// Prompts is how the system's permission prompts are answered. The default is LeavePrompts.
	Prompts Prompts
	// Watched means that the caller learns of crashes from the device's log.
	// Android's error dialogs, which may be about any app, are then dismissed.
	Watched bool
}

// Driver is a screen.Driver for one test of one app. It is for one goroutine at a time.
type Driver struct {
	session *Session
	remote  *webdriver.Session
	system  system
	app     App

	// last is the newest screen, or nil after a rotation. No size outlives it.
	last *screen.Screen
	// readAt is when last was read, or zero once something has been done since.
	readAt time.Time
	// lengths holds how many characters each field of last had, before any masking.
	lengths  map[*screen.Element]int
	location string // the URL that was opened last
	presence presence
	// arguments are those of the app's latest start.
	arguments map[string]any
	stopped   bool // the test ended the app itself
	prompt    promptState
	password  string // what the last action typed into a password field on iOS
	// undo puts back, by name, each thing that the test changed about the device.
	undo map[string]func(context.Context) error
}

// system is what Android and iOS each do in their own way.
type system interface {
	// restart ends the app under test and starts it afresh.
	restart(ctx context.Context) error
	bringToFront(ctx context.Context, app string) error
	open(ctx context.Context, url string) error
	home(ctx context.Context) error
	// name is an app's id as the driver's commands take it.
	name(app string) object
	density(display screen.Rect) float64
	// locator finds the keyboard, or else e or a part of it, which it returns. That is nil if there is no quick way.
	locator(e *screen.Element) (sought *screen.Element, using, value string)
	// focused is the element that typed text would go to, which is meant to be field unless that is nil.
	focused(ctx context.Context, field *screen.Element) (webdriver.Element, error)
	replaceText(ctx context.Context, field *screen.Element, text string) error
	// pressKeys types as a keyboard does, so that the app can move the focus between letters.
	pressKeys(ctx context.Context, text string) error
	// perform does the actions that have no common form.
	perform(ctx context.Context, action screen.Action) error
}

// The drivers hand ids and activities to the device's shell as they are.
var (
	appID    = regexp.MustCompile(`^\w[\w.-]*$`)
	activity = regexp.MustCompile(`^([\w.]+/)?[\w.$]+$`)
)

func checkID(id string) error {
	if !appID.MatchString(id) {
		return fault.Refused("%q is not a package or bundle id", id).Remedy("Name the app like com.example.shop.")
	}
	return nil
}

// Check refuses an App that could not be started on any device.
func (a App) Check() error {
	switch {
	case a.Activity != "" && !activity.MatchString(a.Activity):
		return fault.Refused("%q is not the name of an activity", a.Activity).Remedy("Name it like .MainActivity.")
	case a.Prompts != "" && a.Prompts != LeavePrompts && promptButtons[a.Prompts] == nil:
		return fault.Refused("%q is not a policy for system prompts", a.Prompts).Remedy("Use %s, %s or %s.", AllowPrompts, DenyPrompts, LeavePrompts)
	case a.ID != "":
		return cmp.Or(checkID(a.ID), checkArguments(a.Arguments))
	}
	return checkArguments(a.Arguments)
}

// Start starts app afresh, keeping its data. An App with no ID and no URL leaves the screen as it is.
func (s *Session) Start(ctx context.Context, app App) (*Driver, error) {
	if err := app.Check(); err != nil {
		return nil, err
	}
	d := &Driver{session: s, remote: s.remote, app: app, arguments: app.Arguments, undo: map[string]func(context.Context) error{}}
	d.system = android{d}
	if s.target.Platform == screen.IOS {
		d.system = &ios{Driver: d}
	}
	if app.ID != "" {
		if err := d.system.restart(ctx); err != nil {
			return nil, s.explain("start "+app.ID, err)
		}
	}
	if app.URL != "" {
		if err := d.Perform(ctx, screen.Open{URL: app.URL}); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Screenshot is a PNG of the display, in pixels.
func (d *Driver) Screenshot(ctx context.Context) ([]byte, error) {
	var png []byte
	err := d.remote.Get(ctx, "/screenshot", &png)
	return png, d.session.explain("take a screenshot", err)
}

// Close puts back what the test changed about the device, and keeps the session.
func (d *Driver) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	var err error
	for name, undo := range d.undo {
		if !d.session.lost.Load() {
			err = errors.Join(err, d.session.explain("restore the "+name, undo(ctx)))
		}
	}
	clear(d.undo)
	return err
}

// remember notes how to undo a change, unless the state before an earlier one is noted already.
func (d *Driver) remember(name string, undo func(context.Context) error) {
	if d.undo[name] == nil {
		d.undo[name] = undo
	}
}

func (d *Driver) mobile(ctx context.Context, name string, args object) error {
	return d.remote.Mobile(ctx, name, args, nil)
}

// until polls done for at most limit, and reports whether it came true.
func until(ctx context.Context, limit time.Duration, done func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(limit); ; {
		if ok, err := done(); ok || err != nil || time.Now().After(deadline) {
			return ok, err
		}
		if err := sleep(ctx, 50*time.Millisecond); err != nil {
			return false, err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}

// named is the app that an action means.
func (d *Driver) named(app string) (string, error) {
	if app = cmp.Or(app, d.app.ID); app == "" {
		return "", unsupported("launch or stop the app", "the test names no app")
	}
	return app, checkID(app)
}
