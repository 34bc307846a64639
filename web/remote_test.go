package web

import (
	"bufio"
	"errors"
	"io"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

func serveOverCDP(t *testing.T) string {
	browser := proc.Command(t.Context(), engine.SystemChromium(true), "--headless", "--no-sandbox", "--remote-debugging-port=0",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+t.TempDir())
	said, _ := browser.StderrPipe()
	service, err := proc.Start(browser)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Stop)
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if address := regexp.MustCompile(`ws://\S+`).FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, said) }()
			return address
		}
	}
	t.Fatal("the browser never listened")
	return ""
}

func serveOverPlaywright(t *testing.T) string {
	host, err := Start(t.Context(), Options{Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = host.Close(t.Context()) })
	bound, err := host.browser.Bind("test", playwright.BrowserBindOptions{Host: new("127.0.0.1"), Port: new(0)})
	if err != nil {
		t.Fatal(err)
	}
	return bound.Endpoint
}

func TestRemoteBrowsersAreDrivenAndGuarded(t *testing.T) {
	t.Parallel()
	for protocol, serve := range map[string]func(*testing.T) string{"cdp": serveOverCDP, "playwright": serveOverPlaywright} {
		t.Run(protocol, func(t *testing.T) {
			b, err := Start(t.Context(), Options{Remote: &Remote{Protocol: protocol, URL: serve(t)}})
			if err != nil {
				t.Fatal(err)
			}
			defer b.Close(t.Context())
			f := fence(t)
			d, err := b.Open(t.Context(), PageOptions{URL: f.home, Allow: f.allow})
			if err != nil {
				t.Fatal(err)
			}
			v := visit{d.(*driver), t}
			if err := v.refusalAfter(screen.Tap{At: v.find("redirect").Touch}); !errors.Is(err, errForbidden) || f.visits.Load() != 0 {
				t.Errorf("got %v after %d requests", err, f.visits.Load())
			}
		})
	}
}

func TestARemotesKeyStaysOutOfItsError(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(nil)
	gone.Close()
	_, err := Start(t.Context(), Options{Remote: &Remote{URL: "ws://" + gone.Listener.Addr().String() + "/?key=s3cret"}})
	if fault.Code(err) != fault.ExitEnvironment || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
}
