package mutation

import (
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/drivers"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

var withLock = flag.Bool("lock", false, "make every run with --update-lock")

// rig runs tests against one address whose app can be swapped.
type rig struct {
	app
	url     string
	handler atomic.Pointer[http.Handler]
	request run.Request
	pool    *drivers.Pool
	// passed holds, for each flow, a project in which it has passed on the unchanged app.
	passed map[string]string
	root   string
}

func newRig(t *testing.T) *rig {
	r := &rig{app: exampleShop(), passed: map[string]string{}}
	t.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	r.serve(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		(*r.handler.Load()).ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	r.request = run.Request{Options: run.Options{Override: project.Override{URL: r.url}, Platform: "web", Phone: true, StepTimeout: 5 * time.Second, UpdateLock: *withLock}}
	return r
}

func (r *rig) serve(t *testing.T, edits ...shop.Edit) {
	handler, err := r.altered(edits...)
	if err != nil {
		t.Fatal(err)
	}
	r.handler.Store(&handler)
}

// warm keeps one browser or phone session for all of t's runs.
func (r *rig) warm(t *testing.T) *rig {
	r.pool = drivers.New(drivers.Options{})
	t.Cleanup(func() { r.pool.Close(context.WithoutCancel(t.Context())) })
	return r
}

func writeTest(t *testing.T, dir string, flow []string) {
	steps, _ := json.Marshal(flow)
	text := "name: Flow\nuse: {mobile: {appState: reset}}\nsteps: " + string(steps)
	if err := atomicfile.Write(filepath.Join(dir, "flow.yaml"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) run(t *testing.T, dir string, request run.Request) result.Test {
	t.Helper()
	workspace, err := ops.Open(project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	workspace.Drivers = r.pool
	run, err := workspace.Run(t.Context(), request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return run.Tests[0]
}

// baseline returns a project that has seen the flow pass. A longer flow's will do, since editing a test keeps what its other lines know.
func (r *rig) baseline(t *testing.T, flow []string) string {
	for _, m := range slices.Concat(r.drifts, r.regressions) {
		if len(m.flow) > len(flow) && slices.Equal(m.flow[:len(flow)], flow) && r.passed[strings.Join(m.flow, "\n")] != "" {
			flow = m.flow
		}
	}
	key := strings.Join(flow, "\n")
	if r.passed[key] == "" {
		dir := filepath.Join(r.root, strconv.Itoa(len(r.passed)))
		writeTest(t, dir, flow)
		r.serve(t)
		patient := r.request
		patient.StepTimeout = 30 * time.Second
		if test := r.run(t, dir, patient); test.Verdict != result.Passed {
			t.Fatalf("on the unchanged app it is %s: %s", test.Verdict, test.Error)
		}
		r.passed[key] = dir
	}
	return r.passed[key]
}

func (r *rig) mutate(t *testing.T, m mutation) result.Test {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(r.baseline(t, m.flow))); err != nil {
		t.Fatal(err)
	}
	writeTest(t, dir, m.flow)
	r.serve(t, m.edits...)
	return r.run(t, dir, r.request)
}

func (r *rig) scoreAll(t *testing.T, apps ...app) {
	for _, r.app = range apps {
		clear(r.passed)
		r.root = t.TempDir()
		t.Run(r.name, r.score)
	}
}

// score runs this form's mutations, and fails unless nine in ten drifts are survived and every regression is caught.
func (r *rig) score(t *testing.T) {
	var survived, drifted, caught, regressed int
	for _, m := range slices.DeleteFunc(slices.Clone(r.drifts), leftOut) {
		t.Run("drift/"+m.name, func(t *testing.T) {
			test := r.mutate(t, m)
			if drifted++; test.Verdict.Green() {
				survived++
			}
			t.Log(test.Verdict, test.Error)
		})
	}
	for _, m := range slices.DeleteFunc(slices.Clone(r.regressions), leftOut) {
		t.Run("regression/"+m.name, func(t *testing.T) {
			test := r.mutate(t, m)
			if regressed++; test.Steps[len(test.Steps)-1].Verdict != result.Failed {
				step, _ := json.Marshal(test.Steps[len(test.Steps)-1])
				t.Fatalf("not caught at its step: the test is %s. %s\n%s", test.Verdict, test.Error, step)
			}
			caught++
			t.Log(test.Error)
		})
	}
	t.Logf("drifts survived: %d of %d; regressions caught: %d of %d", survived, drifted, caught, regressed)
	if survived*10 < drifted*9 {
		t.Error("fewer than 90% of the drifts were survived")
	}
}
