package web

import (
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// A request that is still open after this long is a stream or a long poll, not work to
// wait for. One that writes seldom is, and its answer is what a test is most often about.
const (
	longLivedRead  = 5 * time.Second
	longLivedWrite = 20 * time.Second
)

// traffic knows the requests in flight.
type traffic struct {
	mu      sync.Mutex
	flights map[playwright.Request]flight
	// polls are the endpoints that proved long-lived, whose next requests are not waited for at all.
	polls map[string]bool
}

type flight struct {
	frame      playwright.Frame
	since      time.Time
	patience   time.Duration
	endpoint   string
	navigation bool
	poll       bool
}

func (t *traffic) watch(session playwright.BrowserContext) {
	t.flights, t.polls = map[playwright.Request]flight{}, map[string]bool{}
	session.OnRequest(t.began)
	session.OnRequestFinished(t.ended)
	session.OnRequestFailed(t.ended)
	session.OnFrameDetached(t.forget)
	session.OnPageClose(func(page playwright.Page) { t.forget(page.MainFrame()) })
	session.OnFrameNavigated(func(frame playwright.Frame) {
		// Without a request for a document, only the address changed.
		if t.any(func(f flight) bool { return f.navigation && f.frame == frame }) {
			t.forget(frame)
		}
	})
}

// forget drops the requests of a document that is gone, whose ends are never reported.
func (t *traffic) forget(frame playwright.Frame) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.flights, func(_ playwright.Request, f flight) bool { return f.frame == frame })
}

func (t *traffic) began(request playwright.Request) {
	switch request.ResourceType() {
	case "eventsource", "websocket", "media", "ping":
		return
	}
	path, _, _ := strings.Cut(request.URL(), "?")
	f := flight{frame: request.Frame(), since: time.Now(), endpoint: request.Method() + " " + path, navigation: request.IsNavigationRequest()}
	if f.patience = longLivedWrite; request.Method() == http.MethodGet {
		f.patience = longLivedRead
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	f.poll = !f.navigation && t.polls[f.endpoint]
	t.flights[request] = f
}

func (t *traffic) ended(request playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if f, ok := t.flights[request]; ok && time.Since(f.since) > 2*f.patience {
		t.polls[f.endpoint] = true
	}
	delete(t.flights, request)
}

func (t *traffic) any(holds func(flight) bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.flights {
		if holds(f) {
			return true
		}
	}
	return false
}

func (t *traffic) busy() bool {
	return t.any(func(f flight) bool { return !f.poll && time.Since(f.since) < f.patience })
}

// open reports whether any request may yet be answered, a long poll included.
func (t *traffic) open() bool { return t.any(func(flight) bool { return true }) }

// navigating reports whether page is waiting for its next document.
func (t *traffic) navigating(page playwright.Page) bool {
	return page != nil && t.any(func(f flight) bool { return f.navigation && f.frame == page.MainFrame() })
}
