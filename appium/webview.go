package appium

import (
	"context"
	"net"
	"time"

	"tapfarm/appium/internal/webview"
	"tapfarm/appium/source"
	"tapfarm/planner/screen"
)

// A page that shows alert() answers nothing, and must not hold a read for long.
const webViewTimeout = 10 * time.Second

// readWebViews fills in the WebViews of which accessibility lists nothing. What
// cannot be read leaves the screen as it is, which then says why.
func (d *Driver) readWebViews(ctx context.Context, s *screen.Screen) *screen.Screen {
	if d.session.target.DevTools == nil || s.Incomplete == "" {
		return s
	}
	ctx, cancel := context.WithTimeout(ctx, webViewTimeout)
	defer cancel()
	xml := string(s.Source)
	for _, e := range source.EmptyWebViews(s) {
		content, err := d.webViewSource(ctx, s.App, e)
		if err != nil {
			s.Incomplete += "; tapfarm can read it if the app calls WebView.setWebContentsDebuggingEnabled(true)"
			return s
		}
		xml = webview.Graft(xml, e.Bounds, content)
	}
	if len(xml) == len(s.Source) {
		return s
	}
	whole, err := source.ParseCutAt([]byte(xml), d.session.depth)
	if err != nil {
		s.Incomplete += "; over DevTools, " + err.Error()
		return s
	}
	return whole
}

func (d *Driver) webViewSource(ctx context.Context, app string, e *screen.Element) (string, error) {
	page, err := d.openWebView(ctx, app, e.Bounds.Center())
	if err != nil {
		return "", err
	}
	defer page.Close()
	return page.Source(ctx)
}

func (d *Driver) openWebView(ctx context.Context, app string, at screen.Point) (*webview.Page, error) {
	return webview.Open(ctx, func(ctx context.Context) (net.Conn, error) { return d.session.target.DevTools(ctx, app) }, at)
}

// readOverDevTools reports whether the device's automation server knows nothing of e.
func readOverDevTools(e *screen.Element) bool {
	for ancestor := range e.Ancestors() {
		if ancestor.Class == webview.Class {
			return true
		}
	}
	return false
}

// withWebField is withFocused for a field that was read over DevTools. It selects the field's text.
func (d *Driver) withWebField(ctx context.Context, field *screen.Element, use func(context.Context, *webview.Page) error) error {
	s, err := d.current(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, webViewTimeout+focusTimeout)
	defer cancel()
	page, err := d.openWebView(ctx, s.App, field.Touch)
	if err != nil {
		return err
	}
	defer page.Close()
	if err := page.Mark(ctx, field.Touch); err != nil {
		return err
	}
	if err := d.focus(ctx, field); err != nil {
		return err
	}
	if focused, err := until(ctx, focusTimeout, func() (bool, error) { return page.Select(ctx) }); err != nil {
		return err
	} else if !focused {
		return noFocus(field)
	}
	return use(ctx, page)
}
