package mutation

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"tapfarm/internal/results/result"
)

func TestWeb(t *testing.T) { newRig(t).warm(t).scoreAll(t, exampleShop(), bank(), desk(), vet()) }

func TestLockedRunsDecideAlike(t *testing.T) {
	r, dir := newRig(t).warm(t), t.TempDir()
	writeTest(t, dir, sees(steps(`Tap "Browse as guest"`, `Tap "Add" next to "Cobalt Mug"`, `Tap Cart`, `Tap "Increase quantity"`), "Total: $24.00"))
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
