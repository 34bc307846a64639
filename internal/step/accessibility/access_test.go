package accessibility

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

func found(t *testing.T, driver screen.Driver, s *screen.Screen, options Options) string {
	t.Helper()
	findings, err := Check(t.Context(), driver, s, options)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.Rule+" "+f.Element)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestControlsOnAPhone(t *testing.T) {
	button := func(id, name string, top, side int, inner ...*screen.Element) *screen.Element {
		return &screen.Element{Role: screen.RoleButton, ID: "app:id/" + id, Name: name, Clickable: true, Children: inner, Bounds: screen.Rect{Left: 9, Top: top, Right: 9 + side, Bottom: top + side}}
	}
	bounds := screen.Rect{Right: 1080, Bottom: 2400}
	s := screen.New(screen.Android, bounds, &screen.Element{Bounds: bounds, Children: []*screen.Element{
		button("sound", "Pay", 0, 126), button("mute", "", 200, 126), button("tiny", "Close", 400, 42), button("modest", "Help", 500, 84),
		button("row", "", 600, 300, &screen.Element{Name: "Wi-Fi"}, &screen.Element{Role: screen.RoleSwitch, Checkable: true}),
		{Scrollable: true, Bounds: screen.Rect{Top: 1000, Right: 1080, Bottom: 2000}, Children: []*screen.Element{button("cut", "", 1994, 6)}},
		{Role: screen.RoleKeyboard, Children: []*screen.Element{button("key", "", 2100, 20)}},
	}})
	for want, options := range map[string]Options{
		`control-name button "app:id/mute"; target-size button "Close"`: {},
		`target-size button "Close"; target-size button "Help"`:         {Standard: "wcag2aaa", Exclude: []string{"#mute"}},
		`control-name button "app:id/mute"`:                             {DisableRules: []string{"target-size"}},
	} {
		if got := found(t, nil, s, options); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", options, got, want)
		}
	}
	if _, err := Check(t.Context(), nil, s, Options{Standard: "wcag9"}); fault.Code(err) != fault.ExitRefused {
		t.Errorf("an unknown standard gave %v", err)
	}
}

func TestAxeInABrowser(t *testing.T) {
	browser, err := web.Start(t.Context(), web.Options{Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close(t.Context())
	open := func(handler http.Handler) screen.Driver {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		driver, err := browser.Open(t.Context(), web.PageOptions{URL: server.URL})
		if err != nil {
			t.Fatal(err)
		}
		return driver
	}
	faulty := open(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'none'")
		_, _ = io.WriteString(w, `<!doctype html><html lang=en><title>T</title><p id=faint style="color:#eee">Faint</p>`)
		if r.URL.Path == "/" {
			fmt.Fprint(w, `<div id=ads><button id=mute></button></div><iframe id=f title=F src=/inner></iframe>`)
		}
	}))
	for want, options := range map[string]Options{
		"button-name #mute; color-contrast #f #faint; color-contrast #faint": {},
		"button-name #mute": {DisableRules: []string{"color-contrast", unlabelledRule}},
		"":                  {Standard: "wcag2a", Exclude: []string{"#ads"}},
	} {
		if got := found(t, faulty, nil, options); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", options, got, want)
		}
	}
	if got := found(t, open(shop.Handler()), nil, Options{Standard: "wcag22aa"}); got != "" {
		t.Errorf("the example shop has violations: %s", got)
	}
}
