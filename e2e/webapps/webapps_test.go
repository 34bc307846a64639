// Package webapps runs whole tests in a browser.
package webapps

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// runTests runs a copy of the tests in folder against the page at path of app.
func runTests(t *testing.T, folder string, app http.Handler, path string, request run.Request) *result.Run {
	t.Helper()
	t.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	server := httptest.NewServer(app)
	defer server.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	workspace, err := ops.Open(project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	request.URL, request.Platform = server.URL+path, screen.Web
	if request.Paths == nil {
		request.Paths = []string{"."}
	}
	record, err := workspace.Run(t.Context(), request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func mustPass(t *testing.T, record *result.Run, tests int) {
	t.Helper()
	if len(record.Tests) != tests {
		t.Fatalf("%d tests ran, want %d", len(record.Tests), tests)
	}
	for _, test := range record.Tests {
		if test.Verdict != result.Passed {
			t.Errorf("%s is %s at %q: %s", test.File, test.Verdict, failedStep(test), test.Error)
		}
	}
}

func failedStep(test result.Test) string {
	for _, step := range test.Steps {
		if step.Verdict != result.Passed {
			return step.Text
		}
	}
	return ""
}

func TestTodoMVC(t *testing.T) {
	testrig.Long(t)
	todomvc := toolbox.Bundle{Name: "todomvc", Packages: []string{"todomvc@0.1.1"}}
	if err := todomvc.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	builds := http.FileServer(http.Dir(todomvc.Path("todomvc", "examples")))
	for _, build := range []string{"vanillajs", "react"} {
		t.Run(build, func(t *testing.T) { mustPass(t, runTests(t, "testdata", builds, "/"+build+"/", run.Request{}), 1) })
	}
}

const examples = "../../examples/tests"

func TestTheExamplesPassAtBothSizes(t *testing.T) {
	for _, phone := range []bool{true, false} {
		mustPass(t, runTests(t, examples, shop.Handler(), "/", run.Request{Options: run.Options{Phone: phone}, Workers: 2}), 4)
	}
}

func TestTheFeatureExample(t *testing.T) {
	request := run.Request{Options: run.Options{Phone: true}, Workers: 2}
	mustPass(t, runTests(t, "../../examples/gherkin", shop.Handler(), "/", request), 4)
}

func TestTheExamplesFailOnABrokenShop(t *testing.T) {
	broken, err := shop.Altered(shop.Edit{Old: "{ ...fields, items }", New: "{ ...fields, items, delivery: 'standard' }"})
	if err != nil {
		t.Fatal(err)
	}
	request := run.Request{Options: run.Options{Phone: true}, Selection: project.Selection{Paths: []string{"checkout.yaml"}}}
	test := runTests(t, examples, broken, "/", request).Tests[0]
	if want := `Verify "You paid $21.00" is visible`; test.Verdict != result.Failed || failedStep(test) != want {
		t.Errorf("%s at %q: %s", test.Verdict, failedStep(test), test.Error)
	}
}
