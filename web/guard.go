package web

import (
	"context"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

// guard holds what PageOptions.Allow refused until a call can report it.
type guard struct {
	mu      sync.Mutex
	refusal error
}

func (g *guard) take() (refusal error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	refusal, g.refusal = g.refusal, nil
	return refusal
}

func (g *guard) refused() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.refusal != nil
}

// allows asks Allow about a tab's next document, or a frame's, and notes a refusal.
func (d *driver) allows(address string, tab bool) bool {
	if d.options.Allow == nil || address == blankPage {
		return true
	}
	refusal := d.options.Allow(address)
	if refusal == nil {
		return true
	}
	d.logs.add(screen.LogEntry{Source: screen.NetworkLog, Level: "warning", URL: address, Text: "not loaded: " + refusal.Error()})
	if tab {
		d.guard.mu.Lock()
		defer d.guard.mu.Unlock()
		d.guard.refusal = refusal
	}
	return false
}

func (d *driver) startGuard() error {
	switch {
	case d.options.Allow == nil:
		return nil
	case d.owner.name == engine.Chromium:
		return d.owner.gate.enter(d)
	}
	return d.session.Route("**/*", d.vetRoute)
}

// vetRoute guards browsers that have no gate. A route never sees the later
// hops of a redirect, so each is fetched here and made a navigation of its own.
func (d *driver) vetRoute(route playwright.Route) {
	// Each of these calls fails only when the request is gone already.
	request := route.Request()
	if !request.IsNavigationRequest() {
		_ = route.Continue()
		return
	}
	if frame := request.Frame(); !d.allows(request.URL(), frame == nil || frame.ParentFrame() == nil) {
		_ = route.Abort("aborted")
		return
	}
	response, err := route.Fetch(playwright.RouteFetchOptions{MaxRedirects: new(0), Timeout: milliseconds(d.options.NavigationTimeout)})
	if err != nil {
		_ = route.Abort()
		return
	}
	from, _ := url.Parse(request.URL())
	location := response.Headers()["location"]
	if response.Status()/100 != 3 || location == "" || from == nil {
		_ = route.Fulfill(playwright.RouteFulfillOptions{Response: response})
	} else if next, err := from.Parse(location); err != nil {
		_ = route.Abort()
	} else {
		hop := fmt.Sprintf(`<meta http-equiv="refresh" content="0;url=%s">`, html.EscapeString(next.String()))
		_ = route.Fulfill(playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: hop})
	}
}

// gate holds every document request of a Chromium until it is vetted. It sits
// on the browser, as only there are redirects and a pop-up's first request seen.
type gate struct {
	opening sync.Once
	session playwright.CDPSession
	err     error

	mu      sync.Mutex
	guarded map[*driver]bool
}

func (g *gate) enter(d *driver) error {
	g.opening.Do(func() {
		if g.session, g.err = d.owner.browser.NewBrowserCDPSession(); g.err != nil {
			return
		}
		g.session.On("Fetch.requestPaused", func(event map[string]any) { go g.vet(event) })
		_, g.err = g.session.Send("Fetch.enable", map[string]any{"patterns": []any{map[string]any{"resourceType": "Document"}}})
	})
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.guarded == nil {
		g.guarded = map[*driver]bool{}
	}
	g.guarded[d] = true
	return g.err
}

func (g *gate) leave(d *driver) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.guarded, d)
}

func (g *gate) vet(event map[string]any) {
	g.mu.Lock()
	guarded := slices.Collect(maps.Keys(g.guarded))
	g.mu.Unlock()
	address, _ := dig(event, "request", "url").(string)
	verdict, reply := "Fetch.continueRequest", map[string]any{"requestId": event["requestId"]}
	for _, d := range guarded {
		if d.options.Allow(address) == nil {
			continue
		}
		if owns, tab := g.owner(d, event["frameId"]); owns && !d.allows(address, tab) {
			// Unlike other reasons, this one leaves the page where it was.
			verdict, reply["errorReason"] = "Fetch.failRequest", "Aborted"
		}
	}
	_, _ = g.session.Send(verdict, reply) // it fails only when the request is gone already
}

// owner tells whether a frame is d's, and whether it is a tab. A frame in its
// parent's process does not say whose it is; in any doubt the request is stopped.
func (g *gate) owner(d *driver, frameID any) (owns, tab bool) {
	target, err := g.session.Send("Target.getTargetInfo", map[string]any{"targetId": frameID})
	if err != nil {
		return true, false
	}
	page := d.tabs.current()
	if page == nil {
		return false, false
	}
	own, err := within(context.Background(), frozenAtDeadline, func() (any, error) {
		session, err := d.emulation.devtools(d, page)
		if err != nil {
			return nil, err
		}
		return session.Send("Target.getTargetInfo", nil)
	})
	owns = err != nil || dig(own, "targetInfo", "browserContextId") == dig(target, "targetInfo", "browserContextId")
	return owns, dig(target, "targetInfo", "type") == "page"
}

// dig follows keys through decoded JSON, and gives nil where one is missing.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}
