package web

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

const (
	blankPage = "about:blank"
	// Many apps start on "load", but one image that hangs must not hold a test up.
	loadPatience = 5 * time.Second
)

// navigationError is a page that did not arrive.
type navigationError struct {
	what string
	err  error
}

func (e *navigationError) Error() string { return "cannot " + e.what + ": " + e.err.Error() }

// resolve makes address absolute. A test may leave the web only for a scheme that it started in.
func (d *driver) resolve(address string) (string, error) {
	if address == "" || address == blankPage || address == d.options.URL {
		return address, nil
	}
	base := d.tabs.current().URL()
	if !strings.HasPrefix(base, "http") {
		base = d.options.URL
	}
	target, err := url.Parse(base)
	if err == nil {
		target, err = target.Parse(address)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", address, errors.Unwrap(err))
	}
	if target.Scheme != "http" && target.Scheme != "https" && !strings.HasPrefix(d.options.URL, target.Scheme+":") {
		return "", &screen.UnsupportedError{What: "open " + address, Why: "a browser opens only http and https links"}
	}
	return target.String(), nil
}

func (d *driver) open(ctx context.Context, address string) error {
	target, err := d.resolve(address)
	if err != nil {
		return err
	}
	if !d.allows(target, true) {
		return d.guard.take()
	}
	page := d.tabs.current()
	return d.navigate(ctx, page, "open "+target, func(timeout *float64) (playwright.Response, error) {
		return page.Goto(target, playwright.PageGotoOptions{Timeout: timeout, WaitUntil: playwright.WaitUntilStateDomcontentloaded})
	})
}

func (d *driver) travel(ctx context.Context, page playwright.Page, action screen.Action) error {
	return d.navigate(ctx, page, action.Verb(), func(timeout *float64) (playwright.Response, error) {
		until := playwright.WaitUntilStateDomcontentloaded
		switch action.(type) {
		case screen.Back:
			return page.GoBack(playwright.PageGoBackOptions{Timeout: timeout, WaitUntil: until})
		case screen.Forward:
			return page.GoForward(playwright.PageGoForwardOptions{Timeout: timeout, WaitUntil: until})
		}
		return page.Reload(playwright.PageReloadOptions{Timeout: timeout, WaitUntil: until})
	})
}

func (d *driver) navigate(ctx context.Context, page playwright.Page, what string, start func(timeout *float64) (playwright.Response, error)) error {
	timeout := d.options.NavigationTimeout
	_, err := ask(ctx, d, timeout+loadPatience+frozenAfter, func() (any, error) {
		// A page may send itself elsewhere before it has loaded.
		if _, err := start(milliseconds(timeout)); err != nil && !strings.Contains(err.Error(), "interrupted by another navigation") {
			return nil, err
		}
		_ = page.WaitForLoadState(playwright.PageWaitForLoadStateOptions{Timeout: milliseconds(loadPatience)})
		return nil, nil
	})
	if errors.Is(err, playwright.ErrTimeout) {
		return &navigationError{what, fmt.Errorf("no answer after %s", timeout)}
	}
	if _, failed := errors.AsType[briefError](err); failed {
		reason, _, _ := strings.Cut(err.Error(), " at ")
		return &navigationError{what, errors.New(reason)}
	}
	return err
}

// In a browser the app under test is its URL: stopping leaves it, launching returns to it.
func (d *driver) launch(ctx context.Context, page playwright.Page, app string) error {
	if app != "" {
		return &screen.UnsupportedError{What: "launch " + app, Why: "a browser has no other apps"}
	}
	if page.URL() != blankPage {
		return nil
	}
	return d.open(ctx, d.options.URL)
}

func (d *driver) stop(ctx context.Context, app string) error {
	if app != "" {
		return &screen.UnsupportedError{What: "stop " + app, Why: "a browser has no other apps"}
	}
	return d.open(ctx, blankPage)
}
