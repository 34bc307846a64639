package web

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

var errForbidden = errors.New("forbidden")

// fenced is an allowed site whose every way out leads to a forbidden one.
type fenced struct {
	home, outside string
	visits        atomic.Int32
}

func fence(t *testing.T) *fenced {
	f := &fenced{}
	f.outside = site{"/": func(w http.ResponseWriter, _ *http.Request) {
		f.visits.Add(1)
		_, _ = w.Write([]byte("<!doctype html><p>Outside"))
	}}.serve(t)
	redirect := func(to string) any {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) }
	}
	f.home = site{
		"/": strings.ReplaceAll(`<a id=link href=OUT>a</a> <a id=redirect href=/hop>b</a> <a id=tab target=_blank href=OUT>c</a> <a id=tabhop target=_blank href=/hop>d</a>
			<button id=popup onclick="window.open('OUT')">e</button><form method=post action=OUT><button id=form>f</button></form><a id=inside href=/in>g</a><iframe src=OUT></iframe>`, "OUT", f.outside),
		"/hop": redirect("/hop2"), "/hop2": redirect(f.outside), "/in": redirect("/landed"), "/landed": "Landed",
	}.serve(t)
	return f
}

func (f *fenced) allow(address string) error {
	if strings.HasPrefix(address, f.outside) {
		return errForbidden
	}
	return nil
}

func (v visit) refusalAfter(action screen.Action) error {
	err := v.Perform(v.t.Context(), action)
	for deadline := time.Now().Add(20 * time.Second); err == nil && time.Now().Before(deadline); {
		_, err = v.Observe(v.t.Context())
	}
	return err
}

func TestAllowStopsEveryWayOutBeforeItIsSent(t *testing.T) {
	// Chromium under another name takes the path of the browsers that have no gate.
	withoutGate := &Browser{name: "other", source: shared.source, driver: shared.driver, browser: shared.browser}
	for _, browser := range []*Browser{shared, withoutGate} {
		f := fence(t)
		d, err := browser.Open(t.Context(), PageOptions{URL: f.home, Allow: f.allow})
		if err != nil {
			t.Fatal(err)
		}
		v := visit{d.(*driver), t}
		for _, id := range []string{"link", "redirect", "form", "tab", "tabhop", "popup"} {
			if err := v.refusalAfter(screen.Tap{At: v.find(id).Touch}); !errors.Is(err, errForbidden) {
				t.Errorf("%s, %s: got %v", browser.name, id, err)
			}
			v.must(screen.SwitchTab{Number: 1})
			v.must(screen.Open{URL: f.home})
		}
		v.tapOn("inside")
		v.find(`text "Landed"`)
		for _, address := range []string{f.outside, "/hop"} {
			if err := v.refusalAfter(screen.Open{URL: address}); !errors.Is(err, errForbidden) {
				t.Errorf("%s, opening %s: got %v", browser.name, address, err)
			}
		}
		if n := f.visits.Load(); n != 0 {
			t.Errorf("%s: %d requests got out", browser.name, n)
		}
		_ = d.Close(t.Context())
	}
}

func TestOnePagesGuardLeavesOtherPagesAlone(t *testing.T) {
	f := fence(t)
	if _, err := shared.Open(t.Context(), PageOptions{URL: f.home + "/hop", Allow: f.allow}); !errors.Is(err, errForbidden) {
		t.Errorf("a first page that redirects gave %v", err)
	}
	guarded := openWith(t, PageOptions{URL: f.home, Allow: f.allow})
	openWith(t, PageOptions{URL: f.outside}).find(`text "Outside"`)
	guarded.find("link")
}
