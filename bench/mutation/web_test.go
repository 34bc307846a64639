package mutation

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/result"
)

func TestWeb(t *testing.T) { newRig(t).warm(t).score(t, inThisForm) }

func TestLockedRunsDecideAlike(t *testing.T) {
	r, dir := newRig(t).warm(t), t.TempDir()
	writeTest(t, dir, doubled)
	request := r.request
	request.StepTimeout, request.UpdateLock = 30*time.Second, true
	if test := r.run(t, dir, request); test.Verdict != result.Passed {
		t.Fatal(test.Error)
	}
	request.UpdateLock, request.Locked = false, true
	first := ""
	for run := range lockedRuns {
		decisions := ""
		for _, step := range r.run(t, dir, request).Steps {
			if step.Verdict != result.Passed || step.ResolvedBy != "lock" {
				t.Fatalf("run %d: %+v", run, step)
			}
			decisions += fmt.Sprintln(step.Text, step.Target)
		}
		if first = cmp.Or(first, decisions); decisions != first {
			t.Fatalf("run %d decided\n%sand the first\n%s", run, decisions, first)
		}
	}
}

func TestALoginSurvivesARealRedesign(t *testing.T) {
	r, dir := newRig(t).warm(t), t.TempDir()
	writeTest(t, dir, []string{
		`Type "ada@example.com" into Email`, `Type "correct-horse" into Password`, `Check "Remember Me"`, `Tap "Sign In"`, `Verify the URL contains "/index"`,
	})
	for _, version := range []string{"2.4.18", "3.2.0"} {
		request := r.request
		request.URL, request.Phone, request.StepTimeout = serveAdminLTE(t, version)+"/pages/examples/login.html", false, 30*time.Second
		if test := r.run(t, dir, request); !test.Verdict.Green() {
			t.Fatalf("on %s: %s", version, test.Error)
		}
	}
}
