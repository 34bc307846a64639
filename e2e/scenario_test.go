package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// did() tells the test what the app really got, which no fault in reading the screen can bend.
const pageHead = `<!doctype html><meta charset="utf-8"><title>Demo</title>
<style>
	body { margin: 0; font: 16px sans-serif }
	button, input:not([type=checkbox]), select, .row { display: block; box-sizing: border-box; width: 100%; height: 48px }
	.bottom { position: fixed; bottom: 0 }
</style>
<script>
	function did(what) {
		const request = new XMLHttpRequest();
		request.open('POST', '/did', false);
		request.send(what);
	}
	const say = (text) => document.body.insertAdjacentHTML('afterbegin', '<p>' + text + '</p>');
	const rows = (n) => document.write(Array.from({length: n}, (_, i) => '<button onclick="did(this.textContent)">Row ' + (i + 1) + '</button>').join(''));
</script><body>`

// patient is the timeout of steps that should pass, on however busy a machine.
const patient = 30 * time.Second

// scenario is an app of one page on one of the shared phones.
type scenario struct {
	*testing.T
	platform    screen.Platform
	phone       *handset.Phone
	dir         string
	evidenceDir string         // of the last run
	mobile      map[string]any // the test's use.mobile
	site        string
	request     run.Request

	mu      sync.Mutex
	effects []string
}

// onPhones runs a situation on each platform at once, or on those named.
func onPhones(t *testing.T, page string, situation func(*scenario), platforms ...screen.Platform) {
	if platforms == nil {
		platforms = []screen.Platform{screen.Android, screen.IOS}
	}
	t.Parallel()
	for _, platform := range platforms {
		t.Run(string(platform), func(t *testing.T) {
			t.Parallel()
			shared.turns[platform].Lock()
			defer shared.turns[platform].Unlock()
			s := &scenario{T: t, platform: platform, phone: shared.phones[platform], dir: t.TempDir(), mobile: map[string]any{}}
			s.request = run.Request{Options: run.Options{Platform: platform, StepTimeout: patient, NoMemory: true}, Device: devices.Selector{ID: s.phone.Serial}, NoCache: true}
			s.request.App = testrig.App
			s.show(s.app(page), "")
			began := time.Now()
			situation(s)
			t.Logf("%s on the phone", time.Since(began).Round(10*time.Millisecond)) // a test's own time includes its wait for a turn
			if unknown := s.phone.Stats().Unknown; len(unknown) > 0 {
				t.Errorf("the phone was asked for what it does not have: %q", unknown)
			}
		})
	}
}

// show makes a page of app the phone's app, on a phone that is as good as new.
func (s *scenario) show(app http.Handler, path string) {
	site := httptest.NewServer(app)
	s.Cleanup(site.Close)
	s.site = site.URL + path
	s.must(s.phone.Reset(s.Context(), s.site))
}

func (s *scenario) app(page string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, pageHead+page)
			return
		}
		effect, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.effects = append(s.effects, string(effect))
	}
}

func (s *scenario) must(err error) {
	s.Helper()
	must(s.T, err)
}

func (s *scenario) inject(faults testrig.Faults) {
	s.phone.Inject(func(f *testrig.Faults) { *f = faults })
}

func (s *scenario) write(name, text string) {
	s.Helper()
	s.must(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644))
}

// runProject runs every test in the scenario's folder.
func (s *scenario) runProject() *result.Run {
	s.Helper()
	workspace, err := ops.Open(project.Options{Dir: s.dir})
	s.must(err)
	workspace.Drivers, s.request.Paths = shared.pool, []string{s.dir}
	run, err := workspace.Run(s.Context(), s.request, nil)
	s.must(err)
	s.evidenceDir = run.Dir
	return run
}

func (s *scenario) run(steps ...string) result.Test {
	s.Helper()
	return s.runSteps(steps)
}

func (s *scenario) runSteps(steps any) result.Test {
	s.Helper()
	file, err := json.Marshal(map[string]any{"name": s.Name(), "use": map[string]any{"mobile": s.mobile}, "steps": steps})
	s.must(err)
	s.write("test.yaml", string(file))
	return s.runProject().Tests[0]
}

func (s *scenario) passes(steps ...string) result.Test {
	s.Helper()
	return s.mustPass(s.run(steps...))
}

func (s *scenario) mustPass(test result.Test) result.Test {
	s.Helper()
	if test.Verdict != result.Passed {
		s.Fatalf("%s: %s\n%s", test.Verdict, test.Error, s.lastScreen(test))
	}
	return test
}

// failsLast wants every step to pass but the last, and returns that one.
func (s *scenario) failsLast(category result.Category, steps ...string) result.Step {
	s.Helper()
	timed := make([]any, len(steps))
	for i, step := range steps {
		timed[i] = step
	}
	timed[len(steps)-1] = map[string]any{"step": steps[len(steps)-1], "timeout": "500ms"}
	test := s.runSteps(timed)
	if test.Verdict != result.Failed || test.Steps[len(steps)-1].Verdict != result.Failed || test.Category != category {
		s.Fatalf("want the last step to fail as %s; got %s (%s): %s\n%s", category, test.Verdict, test.Category, test.Error, s.lastScreen(test))
	}
	return test.Steps[len(steps)-1]
}

// evidence reads a file that a step left.
func (s *scenario) evidence(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(s.evidenceDir, name))
	return data
}

func (s *scenario) lastScreen(test result.Test) []byte {
	for _, step := range test.Steps {
		if step.Screen != "" {
			return append([]byte(step.Text+"\n"), s.evidence(step.Screen)...)
		}
	}
	return nil
}

func (s *scenario) got() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.effects)
}

// appGot wants exactly these calls of did(), and no touch on a key.
func (s *scenario) appGot(want ...string) {
	s.Helper()
	if got := s.got(); !slices.Equal(got, want) {
		s.Errorf("the app got %q, want %q", got, want)
	}
	if keys := s.phone.Stats().KeyTaps; keys > 0 {
		s.Errorf("%d touches landed on the keyboard", keys)
	}
}
