package web

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

// emulation is the device that a context pretends to be.
type emulation struct {
	mu sync.Mutex
	// settings holds the last action of each verb, to be repeated in every new tab.
	settings    map[string]screen.Action
	permissions map[string]bool
	sessions    sync.Map // a page's DevTools session
}

func (e *emulation) devtools(d *driver, page playwright.Page) (playwright.CDPSession, error) {
	if known, ok := e.sessions.Load(page); ok {
		return known.(playwright.CDPSession), nil
	}
	session, err := d.session.NewCDPSession(page)
	if err == nil {
		e.sessions.Store(page, session)
	}
	return session, err
}

func (e *emulation) apply(d *driver, page playwright.Page) error {
	e.mu.Lock()
	settings := slices.Collect(maps.Values(e.settings))
	e.mu.Unlock()
	for _, setting := range settings {
		if err := d.set(page, setting); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) emulate(ctx context.Context, front playwright.Page, setting screen.Action) error {
	err := d.do(ctx, func() error {
		for _, page := range d.tabs.all() {
			if err := d.set(page, setting); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	d.emulation.mu.Lock()
	if d.emulation.settings == nil {
		d.emulation.settings = map[string]screen.Action{}
	}
	d.emulation.settings[setting.Verb()] = setting
	d.emulation.mu.Unlock()
	if _, readAtStart := setting.(screen.SetLocale); readAtStart {
		return d.travel(ctx, front, screen.Refresh{})
	}
	return nil
}

func (d *driver) set(page playwright.Page, setting screen.Action) error {
	switch a := setting.(type) {
	case screen.Rotate:
		size := page.ViewportSize()
		short, long := min(size.Width, size.Height), max(size.Width, size.Height)
		if a.Landscape {
			return page.SetViewportSize(long, short)
		}
		return page.SetViewportSize(short, long)
	case screen.SetDarkMode:
		scheme := playwright.ColorSchemeLight
		if a.On {
			scheme = playwright.ColorSchemeDark
		}
		return page.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: scheme})
	case screen.SetNetwork:
		return d.shapeNetwork(page, a)
	case screen.SetLocale:
		return d.setLocale(page, a)
	}
	return nil
}

func (d *driver) chromiumOnly(page playwright.Page, action screen.Action) (playwright.CDPSession, error) {
	if d.owner.name != engine.Chromium {
		return nil, unsupported(action, "only Chromium can")
	}
	return d.emulation.devtools(d, page)
}

func (d *driver) shapeNetwork(page playwright.Page, a screen.SetNetwork) error {
	if d.owner.name != engine.Chromium && a.Latency == 0 && a.BytesPerSecond == 0 {
		return d.session.SetOffline(a.Offline)
	}
	session, err := d.chromiumOnly(page, a)
	if err == nil {
		_, err = session.Send("Network.enable", nil)
	}
	if err != nil {
		return err
	}
	throughput := a.BytesPerSecond
	if throughput == 0 {
		throughput = -1
	}
	_, err = session.Send("Network.emulateNetworkConditions", map[string]any{
		"offline": a.Offline, "latency": a.Latency.Milliseconds(), "downloadThroughput": throughput, "uploadThroughput": throughput,
	})
	return err
}

func (d *driver) setLocale(page playwright.Page, a screen.SetLocale) error {
	if d.options.Locale != "" {
		return unsupported(a, "the page was opened with a locale of its own")
	}
	session, err := d.chromiumOnly(page, a)
	if err != nil {
		return err
	}
	agent, err := page.Evaluate("navigator.userAgent")
	if err == nil {
		_, err = session.Send("Emulation.setUserAgentOverride", map[string]any{"userAgent": agent, "acceptLanguage": a.Tag})
	}
	if err == nil {
		_, err = session.Send("Emulation.setLocaleOverride", map[string]any{"locale": a.Tag})
	}
	// Tabs that share a process share this setting.
	if err != nil && strings.Contains(err.Error(), "already in effect") {
		return nil
	}
	return err
}

func (d *driver) setLocation(ctx context.Context, a screen.SetLocation) error {
	err := d.do(ctx, func() error {
		return d.session.SetGeolocation(&playwright.Geolocation{Latitude: a.Latitude, Longitude: a.Longitude})
	})
	if _, decided := d.emulation.permissions["geolocation"]; err != nil || decided {
		return err
	}
	return d.setPermission(ctx, screen.SetPermission{Name: "location", Granted: true})
}
