package web

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

// Production is the origins that a page may send nothing to. The zero value has none, and costs nothing.
type Production struct {
	// Origins are HOST:PORT, with no port for 80 and 443, and localhost for any loopback host.
	Origins []string
	// Check refuses an address on one of them, however it is spelled. It is called from other goroutines.
	Check func(url string) error
}

func (p Production) refuses(address string) error {
	if len(p.Origins) == 0 {
		return nil
	}
	return p.Check(address)
}

// Guarded is a driver that keeps its page off production.
type Guarded interface {
	// Breach is the first request to production since the last call, or nil. Another call
	// may have returned it already, to a caller that took it for a passing fault.
	Breach() error
}

// guard holds what was refused until a call can report it.
type guard struct {
	// sockets is nil unless the context's WebSockets pass through it.
	sockets *socketProxy
	// contextID is Chromium's name for the context.
	contextID any

	mu              sync.Mutex
	refusal, breach error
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

func (d *driver) Breach() (breach error) {
	d.guard.mu.Lock()
	defer d.guard.mu.Unlock()
	if breach, d.guard.breach = d.guard.breach, nil; breach != nil {
		d.guard.refusal = nil
	}
	return breach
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

// passive are the kinds of request, in Chromium's and Playwright's words, that only fetch something to show.
// A page works without them. "other" has favicons. Whether a document fails the step is for allows to say.
var passive = map[string]bool{
	"document": true, "image": true, "media": true, "font": true, "texttrack": true, "manifest": true, "prefetch": true, "other": true,
}

// noteRequest reports whether a request is for production. Unless it is passive, it then fails the step.
func (d *driver) noteRequest(kind, method, address string) bool {
	refusal := d.options.Production.refuses(address)
	if refusal == nil || method == http.MethodGet && passive[strings.ToLower(kind)] {
		return refusal != nil
	}
	refusal = fmt.Errorf("the page's request was refused: %w", refusal)
	d.guard.mu.Lock()
	defer d.guard.mu.Unlock()
	d.guard.refusal, d.guard.breach = cmp.Or(d.guard.refusal, refusal), cmp.Or(d.guard.breach, refusal)
	return true
}

func (d *driver) noteSocket(address string) bool {
	return d.noteRequest("websocket", http.MethodGet, address)
}

// guardContext adds what a context must have from its start to be kept off production.
func (b *Browser) guardContext(options *playwright.BrowserNewContextOptions, page PageOptions) {
	switch {
	case len(page.Production.Origins) == 0:
	case b.name != engine.Chromium:
		options.ServiceWorkers = playwright.ServiceWorkerPolicyBlock // no route sees their requests
	case b.local && !usersProxy():
		options.Proxy = onlySockets(page.URL)
	}
}

func (d *driver) startGuard() error {
	if d.options.Allow == nil {
		return nil
	}
	if len(d.options.Production.Origins) > 0 {
		if err := d.watchRequests(); err != nil {
			return err
		}
	}
	if d.owner.name == engine.Chromium {
		return d.owner.gate.enter(d)
	}
	return d.session.Route("**/*", d.vetRoute)
}

// watchRequests notes requests as the context tells of them, since the gate cannot always
// tell whose a request is. It also stops sockets, which neither the gate nor a route sees.
func (d *driver) watchRequests() error {
	d.session.OnRequest(func(request playwright.Request) {
		d.noteRequest(request.ResourceType(), request.Method(), request.URL())
	})
	watch := func(page playwright.Page) {
		page.OnWebSocket(func(socket playwright.WebSocket) { d.noteSocket(socket.URL()) })
	}
	watch(d.tabs.current())
	d.session.OnPage(watch)
	if d.guard.sockets != nil {
		d.guard.sockets.serve(d.noteSocket)
		return nil
	}
	// This replaces WebSocket in pages and frames. It does not reach workers.
	return d.session.RouteWebSocket(d.noteSocket, func(socket playwright.WebSocketRoute) { socket.Close() })
}

// vetRoute guards browsers that have no gate. A route never sees the later
// hops of a redirect, so each is fetched here and made a navigation of its own.
func (d *driver) vetRoute(route playwright.Route) {
	// Each of these calls fails only when the request is gone already.
	request := route.Request()
	if d.options.Production.refuses(request.URL()) != nil && !request.IsNavigationRequest() {
		_ = route.Abort("aborted") // watchRequests reports it
		return
	}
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
