package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const checkout = "../examples/tests/checkout.yaml"

func TestOneCommandRunsTheExampleEverywhere(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	files := map[string]string{
		"tapfarm.config.yaml": fmt.Sprintf("registry: {targets: {shop: {appPackage: %s, bundleId: %[1]s, url: %q}}}\n", testrig.App, site.URL),
		"test.yaml":           "platforms: [android, ios, web]\n" + readFile(t, checkout),
	}
	run := startRun(t, slices.Concat(testrig.Android(t, site.URL).Env, testrig.IOS(t, site.URL).Env), files).result(0)
	var platforms []screen.Platform
	for _, test := range run.Tests {
		if platforms = append(platforms, test.Platform); test.Verdict != result.Passed {
			t.Errorf("%s on %s: %s", test.Verdict, test.Platform, test.Error)
		}
	}
	if slices.Sort(platforms); !slices.Equal(platforms, []screen.Platform{screen.Android, screen.IOS, screen.Web}) {
		t.Errorf("it ran on %v", platforms)
	}
}

// The browser's turn is in the webapps package.
func TestTheExampleFailsWhenTheShopIsBroken(t *testing.T) {
	onPhones(t, "", func(s *scenario) {
		freeExpress, err := shop.Altered(shop.Edit{Old: "{ ...fields, items }", New: "{ ...fields, items, delivery: 'standard' }"})
		s.must(err)
		s.show(freeExpress, "/")
		s.write("test.yaml", strings.Replace(readFile(s.T, checkout), `Verify "You paid $21.00" is visible`, `{step: Verify "You paid $21.00" is visible, timeout: 500ms}`, 1))
		test := s.runProject().Tests[0]
		if last := test.Steps[len(test.Steps)-1]; test.Verdict != result.Failed || last.Verdict != result.Failed {
			s.Errorf("%s: %s", test.Verdict, test.Error)
		}
		mustContain(s.T, test.Error, "You paid $21.00")
	})
}

func TestTodoMVC(t *testing.T) { todoMVC(t, "react") }

// todoMVC runs a test on an app that was written neither for tapfarm nor for phones.
func todoMVC(t *testing.T, build string) {
	onPhones(t, "", func(s *scenario) {
		apps := toolbox.Bundle{Name: "todomvc", Packages: []string{"todomvc@0.1.1"}}
		s.must(apps.Install(s.Context(), s.Output()))
		s.show(http.FileServer(http.Dir(apps.Path("todomvc", "examples"))), "/"+build+"/")
		s.write("test.yaml", readFile(s.T, "testdata/todomvc.yaml"))
		s.mustPass(s.runProject().Tests[0])
	})
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}
