// Package handset is the part of a simulated phone that both platforms share: a
// screen that shows a web page as an app, with a keyboard, dialogs and faults.
package handset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"tapfarm/internal/testkit/simphone/chrome"
)

// DemoApp is the id of the app that every phone comes with.
const DemoApp = "dev.tapfarm.demo"

// Model is a phone's hardware and the habits of its system. Lengths are in points.
type Model struct {
	Width, Height  float64
	Scale          float64 // pixels per point
	Top, Bottom    float64 // the system's bars
	KeyboardHeight float64
	UserAgent      string
	ListsHidden    bool     // views outside the screen are in the tree
	SystemBack     bool     // a drag from either side is Back, which can leave the app; else only from the left, within it
	AutoFill       bool     // the system offers to make up passwords and to save them
	AskPermission  string   // the prompt's words, given the app and the permission
	Answers        []string // the prompt's buttons; all but Refusal grant
	Refusal        string
	// Keyboard, if set, lays the keys out in place of the plain ones.
	Keyboard func(area Box, app string, faults Faults) *View
}

// Config describes one phone.
type Config struct {
	Browser *chrome.Browser
	Serial  string
	URL     string // what its apps show
	Faults  Faults
	Trace   io.Writer // gets a line for each request; may be nil
}

// Phone is safe for use by several connections at once.
type Phone struct {
	Model  Model
	Serial string
	// Listener, if set before use, hears the app's log lines and its end.
	Listener func(Event)
	// Unplug, if set before use, cuts the phone's connections.
	Unplug func()

	browser *chrome.Browser
	tracer  io.Writer

	// ui is held for the whole of a read or an action, as an app's main thread would be.
	ui        sync.Mutex
	url       string
	storage   map[string]chrome.Storage // by app
	app       *app                      // running, or nil
	landscape bool
	dark      bool
	locale    string // of the app; "" is the system's
	clipboard string

	// notes guards what changes while ui is held by someone else.
	notes   sync.Mutex
	faults  Faults
	stats   Stats
	asked   []systemCall
	granted map[string]bool // by permission; false once refused
}

// New makes a phone that shows its home screen.
func New(model Model, config Config) *Phone {
	return &Phone{
		Model: model, Serial: config.Serial, Listener: func(Event) {}, Unplug: func() {},
		browser: config.Browser, tracer: config.Trace, url: config.URL, faults: config.Faults,
		storage: map[string]chrome.Storage{}, granted: map[string]bool{},
	}
}

func (p *Phone) trace(line string) {
	if p.tracer != nil {
		fmt.Fprintf(p.tracer, "%s %s %s\n", time.Now().Format("15:04:05.000"), p.Serial, line)
	}
}

// Reset makes the phone as new, with apps that show url.
func (p *Phone) Reset(ctx context.Context, url string) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	err := p.stop(ctx)
	for _, storage := range p.storage {
		err = errors.Join(err, p.browser.DropStorage(ctx, storage))
	}
	clear(p.storage)
	p.url, p.landscape, p.dark, p.locale = url, false, false, ""
	p.notes.Lock()
	defer p.notes.Unlock()
	p.faults, p.stats, p.granted = Faults{}, Stats{}, map[string]bool{}
	return err
}

func (p *Phone) size() Box {
	if p.landscape {
		return Box{W: p.Model.Height, H: p.Model.Width}
	}
	return Box{W: p.Model.Width, H: p.Model.Height}
}

func (p *Phone) safeArea() Box {
	size := p.size()
	return Box{Y: p.Model.Top, W: size.W, H: size.H - p.Model.Top - p.Model.Bottom}
}

// State is what a phone's system knows without reading the screen.
type State struct {
	Size            Box
	Running, Front  string // app ids, or ""
	Keyboard        bool
	Landscape, Dark bool
	Frozen          bool // the app does not respond
	Prompting       bool
	Clipboard       string
}

// State is the present State.
func (p *Phone) State(ctx context.Context) State {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.serveSystemCalls(ctx)
	state := State{Size: p.size(), Landscape: p.landscape, Dark: p.dark, Clipboard: p.clipboard}
	if p.app != nil {
		state.Running, state.Frozen = p.app.id, p.app.frozen
	}
	if a := p.front(); a != nil {
		p.followFocus(ctx)
		state.Front, state.Keyboard, state.Prompting = a.id, a.keyboard, a.permission != ""
	}
	return state
}

// Rotate turns the screen.
func (p *Phone) Rotate(ctx context.Context, landscape bool) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.landscape = landscape && !p.Faults().RotationLocked
	return p.configure(ctx)
}

// SetDark switches dark mode.
func (p *Phone) SetDark(ctx context.Context, dark bool) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.dark = dark
	return p.configure(ctx)
}

// SetLocale changes the app's language. One that runs is drawn anew, as Android recreates its activity.
func (p *Phone) SetLocale(ctx context.Context, tag string) error {
	p.ui.Lock()
	defer p.ui.Unlock()
	changed := tag != p.locale
	if p.locale = tag; p.app == nil || !changed {
		return nil
	}
	return unlessBlocked(errors.Join(p.configure(ctx), p.app.page.Call(ctx, "Page.reload", nil, nil)))
}

// SetClipboard replaces what the clipboard holds.
func (p *Phone) SetClipboard(text string) {
	p.ui.Lock()
	defer p.ui.Unlock()
	p.clipboard = text
}

// configure tells the page about the phone.
func (p *Phone) configure(ctx context.Context) error {
	if p.app == nil {
		return nil
	}
	area, scheme := p.safeArea(), "light"
	if p.dark {
		scheme = "dark"
	}
	// Frames are drawn at one pixel a point, which is cheap; only screenshots are scaled.
	return errors.Join(
		p.app.page.Call(ctx, "Emulation.setUserAgentOverride", chrome.Params{"userAgent": p.Model.UserAgent, "acceptLanguage": cmp.Or(p.locale, "en-US")}, nil),
		p.app.page.Call(ctx, "Emulation.setDeviceMetricsOverride", chrome.Params{"width": area.W, "height": area.H, "deviceScaleFactor": 1, "mobile": false}, nil),
		p.app.page.Call(ctx, "Emulation.setEmulatedMedia", chrome.Params{"features": []chrome.Params{{"name": "prefers-color-scheme", "value": scheme}}}, nil),
	)
}
