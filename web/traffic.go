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
// wait for. One that writes, or that an input has caused, seldom is, and its answer is what a test is most often about.
const (
	longLivedRead  = 5 * time.Second
	longLivedWrite = 20 * time.Second
	// causedWithin is how soon after an input a request counts as its effect. It allows for a debounced search.
	causedWithin = time.Second
)

// traffic knows the requests in flight.
type traffic struct {
	mu      sync.Mutex
	flights map[playwright.Request]flight
	// polls are the endpoints that proved long-lived, whose next requests are not waited for at all.
	polls map[string]bool
	// unprompted are the endpoints that the page has read with no input before it, and that have not answered quickly.
	unprompted map[string]bool
	inputAt    time.Time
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
	t.unprompted = map[string]bool{}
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
	t.mu.Lock()
	defer t.mu.Unlock()
	if f.patience = longLivedWrite; request.Method() == http.MethodGet && !t.caused(f, request.ResourceType()) {
		f.patience = longLivedRead
	}
	f.poll = !f.navigation && t.polls[f.endpoint]
	t.flights[request] = f
}

// caused reports whether a script's request is the effect of an input, and not a poll that happens to follow one.
func (t *traffic) caused(f flight, kind string) bool {
	if kind != "fetch" && kind != "xhr" {
		return false
	}
	if f.since.Sub(t.inputAt) > causedWithin {
		t.unprompted[f.endpoint] = true
	}
	return !t.unprompted[f.endpoint]
}

func (t *traffic) noteInput() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.inputAt = time.Now()
}

func (t *traffic) ended(request playwright.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if f, ok := t.flights[request]; ok && time.Since(f.since) > 2*f.patience {
		t.polls[f.endpoint] = true
	} else if ok && time.Since(f.since) < longLivedRead {
		delete(t.unprompted, f.endpoint)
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
