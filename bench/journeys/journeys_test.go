//go:build full

package journeys

import (
	"encoding/json"
	"flag"
	"fmt"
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
func serve(t *testing.T) string {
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

var timeout = flag.Duration("step", 6*time.Second, "how long a step waits")

func runJourneys(t *testing.T, app string, request run.Request, paths ...string) []result.Test {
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

// known reports whether known.txt lists a journey as failing on the sound app.
func known(platform screen.Platform, app, file string) bool {
	return slices.Contains(strings.Split(string(must(os.ReadFile("known.txt"))), "\n"), fmt.Sprintf("%s %s/%s", platform, app, file))
}

func eachApp(t *testing.T, score func(t *testing.T, app, url string)) {
	site := serve(t)
	for _, app := range must(os.ReadDir("apps")) {
		t.Run(app.Name(), func(t *testing.T) { score(t, app.Name(), site+"/apps/"+app.Name()+"/") })
	}
}

func score(t *testing.T, app string, request run.Request) {
	whole, right, tried := 0, 0, 0
	tests := runJourneys(t, app, request, ".")
	for _, test := range tests {
		at := failsAt(test)
		if at == 0 {
			whole, right, tried = whole+1, right+len(test.Steps), tried+len(test.Steps)
		} else {
			right, tried = right+at-1, tried+at
			t.Logf("%s, step %d: %s\n%s", test.File, at, test.Steps[at-1].Text, test.Error)
		}
		if passed := test.Verdict == result.Passed; passed == known(request.Platform, app, test.File) {
			t.Errorf("known.txt is wrong about %s %s/%s, which is %s", request.Platform, app, test.File, test.Verdict)
		}
	}
	t.Logf("%d of %d journeys pass, and %d of the %d steps that were reached", whole, len(tests), right, tried)
}

func TestWeb(t *testing.T) {
	eachApp(t, func(t *testing.T, app, url string) { score(t, app, inBrowser(url)) })
}

func TestAndroid(t *testing.T) {
	eachApp(t, func(t *testing.T, app, url string) {
		testrig.Android(t, url).Env.Set(t)
		var request run.Request
		request.App, request.Platform = "dev.tapfarm.demo", screen.Android
		score(t, app, request)
	})
}

func TestBugsAreCaught(t *testing.T) {
	eachApp(t, func(t *testing.T, app, url string) {
		var bugs []struct {
			Bug, Journey string
			FailsAt      int
		}
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join("apps", app, "bugs.json"))), &bugs))
		for _, bug := range bugs {
			at := failsAt(runJourneys(t, app, inBrowser(url+"?bug="+bug.Bug), bug.Journey)[0])
			if at == 0 || at > bug.FailsAt || at < bug.FailsAt-1 && !known(screen.Web, app, bug.Journey) {
				t.Errorf("with the bug %s, %s fails at step %d, and a person would notice at step %d", bug.Bug, bug.Journey, at, bug.FailsAt)
			}
		}
	})
}
