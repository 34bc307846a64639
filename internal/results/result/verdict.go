package result

import "slices"

// Verdict is the outcome of a step, test or run.
type Verdict string

// The verdicts.
const (
	Skipped Verdict = "skipped"
	Passed  Verdict = "passed"
	Healed  Verdict = "healed"
	Flaky   Verdict = "flaky" // passed on a retry
	Error   Verdict = "error" // the environment's fault
	Failed  Verdict = "failed"
)

// A real failure outranks a lost device: it is the news that must not be missed.
var bySeverity = []Verdict{Skipped, Passed, Healed, Flaky, Error, Failed}

// Severity orders verdicts, from Skipped up to Failed.
func (v Verdict) Severity() int { return slices.Index(bySeverity, v) }

// Worse returns the more severe of two verdicts.
func Worse(a, b Verdict) Verdict {
	if b.Severity() > a.Severity() {
		return b
	}
	return a
}

// Green reports whether v counts as a pass.
func (v Verdict) Green() bool { return v == Passed || v == Healed || v == Flaky }

// Overall is the verdict of a run with these tests.
func Overall(tests []Test) Verdict {
	verdict := Skipped
	for i := range tests {
		verdict = Worse(verdict, tests[i].Verdict)
	}
	return verdict
}

// Counts is how many tests have each verdict.
func (r *Run) Counts() map[Verdict]int {
	counts := map[Verdict]int{}
	for i := range r.Tests {
		counts[r.Tests[i].Verdict]++
	}
	return counts
}

// FailedStep is the step at which the test failed, or nil.
func (t *Test) FailedStep() *Step {
	for i := range t.Steps {
		if step := &t.Steps[i]; step.Verdict == Failed || step.Verdict == Error {
			return step
		}
	}
	return nil
}
