// Package web drives a browser through Playwright: a page becomes a screen,
// and actions become mouse, touch and keyboard input.
package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
	"tapfarm/web/internal/engine"
	"tapfarm/web/internal/script"
)

const (
	startTimeout = 90 * time.Second
	closeTimeout = 15 * time.Second
)

// Options choose a browser.
type Options struct {
	Name     string // chromium (the default), firefox or webkit
	Headless bool
	// Remote is a browser to connect to in place of starting one.
	Remote *Remote
	// Progress is told of what has to be installed. It may be nil.
	Progress io.Writer
}

// PlaywrightVersion is the one that a remote must speak.
const PlaywrightVersion = engine.Version

// Remote is a browser that runs elsewhere.
type Remote struct {
	Protocol string // playwright (the default) or cdp
	URL      string
	Headers  map[string]string
}

// Browser is one running browser. Several pages may use it at once.
type Browser struct {
	name      string
	progress  io.Writer
	source    string
	driver    *playwright.Playwright
	browser   playwright.Browser
	local     bool
	gate      gate
	spare     spare
	clipboard clipboard
	closing   sync.Once
}

// Install fetches Playwright's driver and the named browser, unless the machine has them.
func Install(ctx context.Context, name string, progress io.Writer) error {
	name, err := engine.Known(name)
	if err != nil {
		return err
	}
	if err := engine.Install(ctx, progress); err != nil {
		return err
	}
	if path := engine.SystemChromium(true); name == engine.Chromium && path != "" {
		fmt.Fprintf(progress, "Using the Chromium at %s\n", path)
		return nil
	}
	return engine.Download(ctx, name, progress)
}

// Installed reports whether Playwright's driver is there, and gives the path
// of the machine's own Chromium, if it has one.
func Installed() (driver bool, chromium string) {
	return engine.Bundle().Installed(), engine.SystemChromium(true)
}

// DesktopChromium is the path of the machine's Chrome or Chromium that can show a window, or "".
func DesktopChromium() string { return engine.SystemChromium(false) }

// Start installs what is missing, then starts a browser or connects to one.
func Start(ctx context.Context, options Options) (*Browser, error) {
	name, err := engine.Known(options.Name)
	if err != nil {
		return nil, err
	}
	b := &Browser{name: name, progress: cmp.Or(options.Progress, io.Discard), source: script.Source()}
	if err := engine.Install(ctx, b.progress); err != nil {
		return nil, err
	}
	b.driver, err = acquire(ctx, startTimeout, engine.Run, func(late *playwright.Playwright) { _ = late.Stop() })
	if err != nil {
		return nil, err
	}
	b.local = options.Remote == nil
	b.spare.wanted = options.Headless && b.local
	if options.Remote != nil {
		err = b.connect(ctx, *options.Remote)
	} else {
		err = b.launch(ctx, options.Headless)
	}
	if err != nil {
		_ = b.Close(ctx)
		return nil, err
	}
	return b, nil
}

func (b *Browser) launch(ctx context.Context, headless bool) (err error) {
	launch := func() (playwright.Browser, error) { return engine.Launch(b.driver, b.name, headless) }
	if b.browser, err = within(ctx, startTimeout, launch); engine.NotDownloaded(err) {
		if err := engine.Download(ctx, b.name, b.progress); err != nil {
			return err
		}
		b.browser, err = within(ctx, startTimeout, launch)
	}
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case strings.Contains(err.Error(), "XServer") || strings.Contains(err.Error(), "$DISPLAY"):
		return fault.Environment("%s cannot open a window: there is no display", b.name).Remedy("Run it headless, or on a desktop.")
	}
	return fault.Environment("starting %s: %w", b.name, err).Remedy("Run `tapfarm install-browsers --%s`.", b.name)
}

func (b *Browser) connect(ctx context.Context, remote Remote) (err error) {
	timeout := milliseconds(30 * time.Second)
	b.browser, err = within(ctx, startTimeout, func() (playwright.Browser, error) {
		if remote.Protocol == "cdp" {
			return b.driver.Chromium.ConnectOverCDP(remote.URL, playwright.BrowserTypeConnectOverCDPOptions{Headers: remote.Headers, Timeout: timeout})
		}
		return engine.Type(b.driver, b.name).Connect(remote.URL, playwright.BrowserTypeConnectOptions{Headers: remote.Headers, Timeout: timeout})
	})
	if err != nil && ctx.Err() == nil {
		// The URL often carries an access key.
		reason := strings.ReplaceAll(brief(err).Error(), remote.URL, "its URL")
		return fault.Environment("connecting to the remote browser: %s", reason).Remedy("Check its url, protocol and headers under registry.remotes.")
	}
	if remote.Protocol == "cdp" {
		b.name = engine.Chromium
	}
	return err
}

// Name is the browser and its version, such as "chromium 140.0".
func (b *Browser) Name() string { return b.name + " " + b.browser.Version() }

// Alive reports whether pages can still be opened.
func (b *Browser) Alive() bool { return b.browser.IsConnected() }

// Close ends the browser and its pages, or leaves a remote one. It does so even when ctx has ended.
func (b *Browser) Close(ctx context.Context) (err error) {
	b.closing.Do(func() {
		_, err = within(context.WithoutCancel(ctx), closeTimeout, func() (any, error) {
			_ = b.driver.Stop() // it fails only for a driver that has died already
			return nil, nil
		})
		if err == nil {
			return
		}
		// A browser leaves by itself once its driver is gone.
		var process *os.Process
		if process, err = os.FindProcess(b.driver.Pid()); err == nil {
			err = process.Kill()
		}
	})
	return err
}
