package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

// shared is the one browser of all tests that leave it in one piece.
var shared *Browser

func TestMain(m *testing.M) {
	_ = os.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost --site-per-process")
	var err error
	if shared, err = Start(context.Background(), Options{Headless: true, Progress: os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer shared.Close(context.Background())
	m.Run()
}

// site serves pages by path: HTML for a string, else a handler.
type site map[string]any

func (s site) serve(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch page := s[r.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, `<!doctype html><meta name=viewport content="width=device-width">`+page)
		case func(http.ResponseWriter, *http.Request):
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// otherSite makes a loopback URL belong to another site, and so another process.
func otherSite(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }

type visit struct {
	*driver
	t testing.TB
}

func openWith(t testing.TB, options PageOptions) visit {
	t.Helper()
	d, err := shared.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close(t.Context()) })
	return visit{d.(*driver), t}
}

func show(t testing.TB, html string) visit {
	t.Helper()
	return openWith(t, PageOptions{URL: site{"/": html}.serve(t)})
}

func (v visit) look() *screen.Screen {
	v.t.Helper()
	s, err := v.Observe(v.t.Context())
	if err != nil {
		v.t.Fatal(err)
	}
	return s
}

func (v visit) must(action screen.Action) {
	v.t.Helper()
	if err := v.Perform(v.t.Context(), action); err != nil {
		v.t.Fatalf("%s: %v", action.Verb(), err)
	}
}

func (v visit) until(what string, holds func(*screen.Screen) bool) *screen.Screen {
	v.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		s := v.look()
		if holds(s) {
			return s
		}
		if time.Now().After(deadline) {
			v.t.Fatalf("never saw %s:\n%s", what, s.List(0))
		}
	}
}

// named finds an element by its id, or by what messages call it.
func named(s *screen.Screen, name string) *screen.Element {
	for _, e := range s.Elements {
		if e.ID == name || e.String() == name {
			return e
		}
	}
	return nil
}

func (v visit) find(name string) *screen.Element {
	v.t.Helper()
	return named(v.until(name, func(s *screen.Screen) bool { return named(s, name) != nil }), name)
}

func (v visit) tapOn(name string) {
	v.t.Helper()
	e := v.find(name)
	if e.Reach != screen.Reachable {
		v.t.Fatalf("%s is %s", e, e.Reach)
	}
	v.must(screen.Tap{At: e.Touch})
}

func (v visit) script(code string) string {
	v.t.Helper()
	value, err := v.RunScript(v.t.Context(), code)
	if err != nil {
		v.t.Fatal(err)
	}
	return value
}

func (v visit) expect(code, want string) {
	v.t.Helper()
	v.until(code+" = "+want, func(*screen.Screen) bool { return v.script(code) == want })
}
