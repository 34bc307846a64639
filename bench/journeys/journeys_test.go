//go:build full

package journeys

import (
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve installs the kits that package.json pins, and serves them with the apps.
func serve(t testing.TB) string {
	t.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	kits := filepath.Join(toolbox.Dir(), "dev", "kits")
	must(0, os.MkdirAll(kits, 0o755))
	must(0, os.WriteFile(filepath.Join(kits, "package.json"), must(os.ReadFile("package.json")), 0o644))
	must(proc.Output(proc.Command(t.Context(), "npm", "install", "--prefix", kits, "--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps")))
	routes := http.NewServeMux()
	routes.Handle("/apps/", http.FileServer(http.Dir(".")))
	routes.Handle("/node_modules/", http.FileServer(http.Dir(kits)))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

var timeout = flag.Duration("step", 10*time.Second, "how long a step waits")

func runJourneys(t testing.TB, app string, request run.Request, paths ...string) []result.Test {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(filepath.Join("apps", app))))
	request.Paths, request.StepTimeout = paths, *timeout
	return must(must(ops.Open(project.Options{Dir: dir})).Run(t.Context(), request, nil)).Tests
}

func inBrowser(url string) (request run.Request) {
	request.URL, request.Platform, request.Phone = url, screen.Web, true
	return request
}

// failsAt is the number of the first step that did not pass, or 0.
func failsAt(test result.Test) int {
	return slices.IndexFunc(test.Steps, func(step result.Step) bool { return step.Verdict != result.Passed }) + 1
}

// knownToFail reports whether known.txt lists a journey as failing on the sound app.
func knownToFail(app, file string) bool {
	return slices.Contains(strings.Fields(string(must(os.ReadFile("known.txt")))), app+"/"+file)
}

// tally counts the journeys that pass, and the steps up to each one's first failure.
func tally(t testing.TB, tests []result.Test) (whole, right, reached int) {
	for _, test := range tests {
		at := failsAt(test)
		if at == 0 {
			whole, right, reached = whole+1, right+len(test.Steps), reached+len(test.Steps)
			continue
		}
		right, reached = right+at-1, reached+at
		t.Logf("%s, step %d: %s\n%s", test.File, at, test.Steps[at-1].Text, test.Error)
	}
	return whole, right, reached
}

func eachApp(t *testing.T, score func(t *testing.T, app, url string)) {
	site := serve(t)
	for _, app := range must(os.ReadDir("apps")) {
		t.Run(app.Name(), func(t *testing.T) { score(t, app.Name(), site+"/apps/"+app.Name()+"/") })
	}
}

func TestWeb(t *testing.T) {
	eachApp(t, func(t *testing.T, app, url string) {
		tests := runJourneys(t, app, inBrowser(url), ".")
		for _, test := range tests {
			if (test.Verdict == result.Passed) == knownToFail(app, test.File) {
				t.Errorf("known.txt is wrong about %s/%s, which is %s", app, test.File, test.Verdict)
			}
		}
		whole, right, reached := tally(t, tests)
		t.Logf("%d of %d journeys pass, and %d of the %d steps that were reached", whole, len(tests), right, reached)
	})
}

// BenchmarkAndroid reports how many journeys pass with each app inside a simulated phone.
func BenchmarkAndroid(b *testing.B) {
	site := serve(b)
	for _, app := range must(os.ReadDir("apps")) {
		b.Run(app.Name(), func(b *testing.B) {
			testrig.Android(b, site+"/apps/"+app.Name()+"/").Env.Set(b)
			var request run.Request
			request.App, request.Platform = "dev.tapfarm.demo", screen.Android
			whole, right, reached := tally(b, runJourneys(b, app.Name(), request, "."))
			b.ReportMetric(float64(whole), "journeys")
			b.ReportMetric(100*float64(right)/float64(reached), "%steps")
		})
	}
}

func TestBugsAreCaught(t *testing.T) {
	eachApp(t, func(t *testing.T, app, url string) {
		var bugs []struct {
			Bug, Journey string
			FailsAt      int
		}
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join("apps", app, "bugs.json"))), &bugs))
		for _, bug := range bugs {
			if knownToFail(app, bug.Journey) {
				continue
			}
			at := failsAt(runJourneys(t, app, inBrowser(url+"?bug="+bug.Bug), bug.Journey)[0])
			if at == 0 || at > bug.FailsAt || at < bug.FailsAt-1 {
				t.Errorf("with the bug %s, %s fails at step %d, and a person would notice at step %d", bug.Bug, bug.Journey, at, bug.FailsAt)
			}
		}
	})
}
