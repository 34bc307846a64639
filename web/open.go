package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

// Size is a viewport in CSS pixels.
type Size struct{ Width, Height int }

// PageOptions describe one test's page.
type PageOptions struct {
	URL string
	// Phone emulates a handset: its size, its user agent and touch.
	Phone bool
	// Viewport replaces the phone's or the desktop's size.
	Viewport Size
	Locale   string // a BCP 47 tag
	// Permissions are granted before the page opens.
	Permissions []string
	// AuthState is a saved login to start with.
	AuthState *AuthState
	// Record keeps frames for screen.Recorder.
	Record bool
	// Secret reports whether a text holds a secret. A page that displays one has no video. It may be nil.
	Secret func(text string) bool
	// NavigationTimeout is 30 s when zero.
	NavigationTimeout time.Duration
	// FrozenAfter is how long a silent page is given before it counts as frozen: 20 s when zero.
	FrozenAfter time.Duration
	// Allow is asked before any document is requested. Its error fails the action
	// or the next observation; an iframe that it refuses is only left empty.
	// It is called from other goroutines, also for other pages' URLs, so it must only answer.
	Allow func(url string) error
	// Production gets no request of any kind. Allow must refuse it too.
	Production Production
}

// driver is one browser context with its tabs.
type driver struct {
	owner   *Browser
	options PageOptions
	session guardedSession

	tabs      tabs
	dialogs   dialogs
	traffic   traffic
	documents documents
	logs      logs
	frames    frames
	guard     guard
	emulation emulation
	recording *recording
	// copied is what the page last put on the clipboard.
	copied string
}

// Open shows options.URL in a fresh context, which shares no cookies or storage with others.
// The driver is also a screen.Logger, Recorder, Scripter, Storage and Auditor, and an AuthSaver.
func (b *Browser) Open(ctx context.Context, options PageOptions) (screen.Driver, error) {
	settings := b.contextOptions(options)
	d, err := acquire(ctx, startTimeout, b.blankDriver(settings), func(late *driver) { _ = late.Close(ctx) })
	if err != nil {
		if ctx.Err() == nil && (errors.Is(err, playwright.ErrTargetClosed) || !b.Alive()) {
			err = fmt.Errorf("%w: the browser has gone", screen.ErrDeviceLost)
		}
		return nil, brief(err)
	}
	d.options = options
	d.options.NavigationTimeout = cmp.Or(options.NavigationTimeout, 30*time.Second)
	if err := d.start(ctx); err != nil {
		_ = d.Close(ctx)
		return nil, err
	}
	b.prepareSpare(settings)
	return d, nil
}

// newDriver makes a context with one blank tab.
func (b *Browser) newDriver(settings playwright.BrowserNewContextOptions) (*driver, error) {
	opened, sockets, err := b.newContext(settings)
	if err != nil {
		return nil, err
	}
	session := guardedSession{opened, new(atomic.Pointer[error])}
	d := &driver{owner: b, session: session, guard: guard{sockets: sockets}}
	d.tabs.watch(session, guarded(session.panicked, d.adopt))
	d.dialogs.watch(session)
	d.traffic.watch(session)
	d.documents.watch(session)
	d.logs.watch(session)
	if err = session.AddInitScript(playwright.Script{Content: &b.source}); err == nil {
		_, err = session.NewPage()
	}
	if err != nil {
		_ = session.Close()
		return nil, err
	}
	return d, nil
}

func (b *Browser) contextOptions(page PageOptions) playwright.BrowserNewContextOptions {
	options := playwright.BrowserNewContextOptions{Viewport: &playwright.Size{Width: 1280, Height: 720}}
	if page.Phone {
		phone := b.driver.Devices["Pixel 7"]
		if b.name == engine.WebKit {
			phone = b.driver.Devices["iPhone 14"]
		}
		options = playwright.BrowserNewContextOptions{
			Viewport: phone.Viewport, UserAgent: &phone.UserAgent, DeviceScaleFactor: new(2.0),
			HasTouch: new(true), IsMobile: new(b.name != engine.Firefox),
		}
	}
	if page.Viewport.Width > 0 && page.Viewport.Height > 0 {
		options.Viewport = &playwright.Size{Width: page.Viewport.Width, Height: page.Viewport.Height}
	}
	if page.Locale != "" {
		options.Locale = &page.Locale
	}
	b.guardContext(&options, page)
	return options
}

func (d *driver) start(ctx context.Context) error {
	_, err := ask(ctx, d, startTimeout, func() (any, error) {
		if d.options.AuthState != nil {
			if err := d.options.AuthState.restore(d); err != nil {
				return nil, err
			}
		}
		return nil, d.startGuard()
	})
	for i := 0; i < len(d.options.Permissions) && err == nil; i++ {
		err = d.setPermission(ctx, screen.SetPermission{Name: d.options.Permissions[i], Granted: true})
	}
	if err == nil && d.options.Record {
		err = d.record(ctx)
	}
	if err != nil || d.options.URL == "" {
		return err
	}
	err = d.open(ctx, d.options.URL)
	if refusal := d.guard.take(); refusal != nil {
		return refusal
	}
	if failed, ok := errors.AsType[*navigationError](err); ok {
		return fault.Environment("%w", failed).Remedy("Check the URL, and that the app is running.")
	}
	return ignoreInterruption(err)
}

// adopt gives a new tab what the earlier ones have.
func (d *driver) adopt(page playwright.Page) {
	// These fail only for a tab that has closed again.
	_ = d.emulation.apply(d, page)
	_ = d.recording.follow(page)
}

// ignoreInterruption is for actions: one that a dialog interrupted has happened, and opened it.
func ignoreInterruption(err error) error {
	if errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}

// Screenshot shows the viewport.
func (d *driver) Screenshot(ctx context.Context) ([]byte, error) {
	return d.screenshot(ctx, playwright.ScreenshotCaretInitial)
}

// Shoot is a screenshot with no caret. The browser draws nothing else of its own in the viewport.
func (d *driver) Shoot(ctx context.Context) ([]byte, []screen.Rect, error) {
	png, err := d.screenshot(ctx, playwright.ScreenshotCaretHide)
	return png, nil, err
}

func (d *driver) screenshot(ctx context.Context, caret *playwright.ScreenshotCaret) ([]byte, error) {
	png, err := ask(ctx, d, frozenAfter, func() ([]byte, error) {
		return d.tabs.current().Screenshot(playwright.PageScreenshotOptions{Caret: caret})
	})
	if errors.Is(err, errInterrupted) {
		return nil, &screen.UnsupportedError{What: "take a screenshot", Why: "the browser's own dialog is open"}
	}
	return png, err
}

// Close discards the context. It does so even when ctx has ended.
func (d *driver) Close(ctx context.Context) error {
	defer d.owner.gate.leave(d)
	defer d.recording.discard()
	_, err := within(context.WithoutCancel(ctx), closeTimeout, func() (any, error) { return nil, d.session.Close() })
	if errors.Is(err, playwright.ErrTargetClosed) || err != nil && strings.Contains(err.Error(), "could not send") {
		return nil
	}
	return err
}
