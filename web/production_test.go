package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

// witness is a server that counts the requests which reach it.
type witness struct {
	url      string
	requests atomic.Int32
}

func newWitness(t *testing.T) *witness {
	w := &witness{}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { w.requests.Add(1) }))
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

// asProduction are the options of a page for which the witness is production.
func (w *witness) asProduction(home string) PageOptions {
	port := w.url[strings.LastIndex(w.url, ":")+1:]
	check := func(address string) error {
		if parsed, err := url.Parse(address); err == nil && parsed.Port() == port {
			return errForbidden
		}
		return nil
	}
	return PageOptions{URL: home, Allow: check, Production: Production{Origins: []string{"localhost:" + port}, Check: check}}
}

// senders are the ways for a script to reach OUT. HOP redirects there.
var senders = map[string]string{
	"fetch":    `fetch('OUT', {method: 'PUT', headers: {'X-Needs': 'preflight'}}).catch(() => {})`,
	"redirect": `fetch('HOP', {method: 'POST'}).catch(() => {})`,
	"socket":   `new WebSocket('OUT'.replace('http', 'ws'))`,
	"xhr":      `const x = new XMLHttpRequest(); x.open('GET', 'OUT'); x.send()`,
	"events":   `const e = new EventSource('OUT'); e.onerror = () => e.close()`,
	"beacon":   `navigator.sendBeacon('HOP', 'x')`,
	"script":   `document.head.append(Object.assign(document.createElement('script'), {src: 'OUT'}))`,
	"form":     `const f = Object.assign(document.createElement('form'), {method: 'post', action: 'OUT'}); document.documentElement.append(f); f.submit()`,
}

// places run the script at JS, or the page at PAGE, somewhere.
var places = map[string]string{
	"page":           `import('JS')`,
	"frame":          `document.body.append(Object.assign(document.createElement('iframe'), {src: 'PAGE'}))`,
	"other site":     `document.body.append(Object.assign(document.createElement('iframe'), {src: 'PAGE'.replace('127.0.0.1', 'localhost')}))`,
	"pop-up":         `window.open('PAGE')`,
	"worker":         `window.kept = new Worker('JS')`,
	"shared worker":  `window.kept = new SharedWorker('JS')`,
	"service worker": `navigator.serviceWorker.register('JS')`,
}

// senderSite serves each sender as a script, and as a page that runs it.
func senderSite(t *testing.T, out string) string {
	return site{
		"/":    "<p>Home",
		"/hop": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, out, http.StatusTemporaryRedirect) },
		"/js": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, strings.NewReplacer("OUT", out, "HOP", "/hop").Replace(senders[r.FormValue("sender")]))
		},
		"/page": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `<!doctype html><body><script src="/js?%s"></script>`, r.URL.RawQuery)
		},
	}.serve(t)
}

func (v visit) send(home, place, sender string) {
	query := "?sender=" + sender + "&from=" + url.QueryEscape(place)
	code := strings.NewReplacer("JS", home+"/js"+query, "PAGE", home+"/page"+query).Replace(places[place])
	if _, err := v.tabs.all()[0].Evaluate("() => { " + code + " }"); err != nil {
		v.t.Fatal(err)
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func TestNothingReachesProduction(t *testing.T) {
	production := newWitness(t)
	home := senderSite(t, production.url)
	bystander := openWith(t, production.asProduction(home))
	for place := range places {
		v := openWith(t, production.asProduction(home))
		for sender := range senders {
			if place != "page" && sender != "fetch" && sender != "redirect" && sender != "socket" && (place != "frame" || sender != "form") {
				continue
			}
			v.send(home, place, sender)
			if !eventually(func() bool { return errors.Is(v.Breach(), errForbidden) }) {
				t.Errorf("%s from a %s failed no step", sender, place)
			}
			// One request may be noted twice, which must not stand in for the next.
			v.drain()
			if n := production.requests.Swap(0); n != 0 {
				t.Errorf("%s from a %s: %d requests got out", sender, place, n)
			}
		}
		_ = v.Close(t.Context())
	}
	if err := bystander.Breach(); err != nil || production.requests.Load() != 0 {
		t.Errorf("another test in the same browser got %v, and production %d requests", err, production.requests.Load())
	}
}

// drain lets a request that is under way arrive, and forgets what was noted.
func (v visit) drain() {
	time.Sleep(50 * time.Millisecond)
	_ = v.Breach()
}

func TestOtherOriginsAreReachedUnderTheGuard(t *testing.T) {
	production, other := newWitness(t), newWitness(t)
	home := senderSite(t, other.url)
	v := openWith(t, production.asProduction(home))
	for _, place := range []string{"page", "service worker"} {
		for _, sender := range []string{"redirect", "socket"} {
			v.send(home, place, sender)
			if !eventually(func() bool { return other.requests.Swap(0) > 0 }) {
				t.Errorf("%s from a %s did not arrive", sender, place)
			}
		}
	}
	v.look()
	// A page with no production origin reaches another's.
	home = senderSite(t, production.url)
	openWith(t, PageOptions{URL: home}).send(home, "page", "xhr")
	if !eventually(func() bool { return production.requests.Load() > 0 }) || v.Breach() != nil {
		t.Error("one page's guard held for another")
	}
}

func TestPicturesOfProductionAreLeftOutAndFailNothing(t *testing.T) {
	production := newWitness(t)
	v := openWith(t, production.asProduction(site{"/": `<img src=` + production.url + ` onerror="document.title = 'missing'">`}.serve(t)))
	v.until("the picture missed", func(s *screen.Screen) bool { return s.Title == "missing" })
	if err := v.Breach(); err != nil || production.requests.Load() != 0 {
		t.Errorf("got %v, and %d requests", err, production.requests.Load())
	}
}

func TestBrowsersWithNoGateKeepPagesOffProduction(t *testing.T) {
	production := newWitness(t)
	home := senderSite(t, production.url)
	withoutGate := &Browser{name: "other", source: shared.source, driver: shared.driver, browser: shared.browser}
	d, err := withoutGate.Open(t.Context(), production.asProduction(home))
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close(t.Context())
	v := visit{d.(*driver), t}
	for _, sender := range []string{"xhr", "socket"} {
		v.send(home, "page", sender)
		if !eventually(func() bool { return errors.Is(v.Breach(), errForbidden) }) {
			t.Errorf("%s failed no step", sender)
		}
	}
	if v.drain(); production.requests.Load() != 0 {
		t.Errorf("%d requests got out", production.requests.Load())
	}
}
