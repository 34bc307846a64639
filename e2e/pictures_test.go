package e2e_test

import (
	_ "embed"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/step/picture"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

//go:embed testdata/checkout.html
var checkoutPage string

const looksLikeCheckout = `Verify the screen looks like "checkout" ignoring the date`

// picturedApp is a page whose date and secret code differ on every run, and in which a fault can be planted.
type picturedApp struct {
	*scenario
	page atomic.Value
	runs int
}

func newPicturedApp(s *scenario) *picturedApp {
	c := &picturedApp{scenario: s}
	c.page.Store("")
	app := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.page.Load()) })
	if s.platform == screen.Web {
		site := httptest.NewServer(app)
		s.Cleanup(site.Close)
		s.request = run.Request{Options: run.Options{StepTimeout: patient, NoMemory: true}, NoCache: true}
		s.request.URL = site.URL
	} else {
		s.show(app, "")
	}
	s.write("tapfarm.config.yaml", "workspace: {secretsFile: secrets.env}\n")
	return c
}

// try runs steps on the page, with from replaced by to.
func (c *picturedApp) try(from, to string, steps ...any) result.Test {
	c.Helper()
	if !strings.Contains(checkoutPage, from) {
		c.Fatalf("the page has no %q", from)
	}
	c.runs++
	date, code := time.Date(2031, 5, 1+11*c.runs, 0, 0, 0, 0, time.UTC).Format("2 January 2006"), fmt.Sprint("hush-", c.runs*7919)
	c.write("secrets.env", "CODE="+code)
	c.page.Store(strings.NewReplacer("{{date}}", date, "{{code}}", code).Replace(strings.Replace(checkoutPage, from, to, 1)))
	return c.runSteps(steps)
}

func (c *picturedApp) writeBaselines(steps ...any) result.Test {
	c.Helper()
	c.request.UpdateBaselines = true
	defer func() { c.request.UpdateBaselines = false }()
	return c.mustPass(c.try("", "", steps...))
}

// changed is what the check names on a page with a fault, or "" if it does not find the picture changed.
func (c *picturedApp) changed(from, to string) string {
	c.Helper()
	test := c.try(from, to, `Verify "Checkout" is visible`, map[string]any{"step": looksLikeCheckout, "timeout": "300ms"})
	if step := test.FailedStep(); step != nil && len(step.Pictures) == 1 && step.Pictures[0].Status == result.PictureChanged {
		return strings.Join(step.Pictures[0].Changed, ", ")
	}
	c.Logf("%s: %s", test.Verdict, test.Error)
	return ""
}

func TestPictureChecksOnPhones(t *testing.T) {
	testrig.Long(t)
	onPhones(t, "", func(s *scenario) {
		c := newPicturedApp(s)
		path := c.writeBaselines(looksLikeCheckout).Steps[0].Pictures[0].Baseline
		mustContain(s.T, path, map[screen.Platform]string{screen.Android: "/android-1080x2400/", screen.IOS: "/ios-1170x2532/"}[s.platform])
		png, err := os.ReadFile(filepath.Join(s.dir, path))
		s.must(err)
		baseline, err := picture.Decode(png)
		s.must(err)
		size := baseline.Pixels.Rect.Size()
		for bar, at := range map[string]image.Point{"status bar": {100, 40}, "bottom bar": {size.X / 2, size.Y - 20}} {
			if !slices.ContainsFunc(baseline.Masks, func(m picture.Mask) bool { return m.Kind == picture.System && at.In(m.Area) }) {
				s.Errorf("the %s is not masked: %v", bar, baseline.Masks)
			}
		}
		c.mustPass(c.try("", "", looksLikeCheckout))
		mustContain(s.T, c.changed("$18.38", "$18.88"), `"$18.88" (was text "$18.38")`)
	})
}
