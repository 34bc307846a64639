package result

import "testing"

func TestExitCode(t *testing.T) {
	for _, c := range []struct {
		verdicts, failOn []Verdict
		want             int
	}{
		{nil, nil, 2},
		{[]Verdict{Skipped}, nil, 2},
		{[]Verdict{Skipped, Passed, Healed, Flaky}, nil, 0},
		{[]Verdict{Passed, Healed}, []Verdict{Healed}, 1},
		{[]Verdict{Error, Passed}, nil, 3},
		{[]Verdict{Failed, Error, Passed}, nil, 1},
	} {
		var run Run
		for _, verdict := range c.verdicts {
			run.Tests = append(run.Tests, Test{Verdict: verdict})
		}
		if got := run.ExitCode(c.failOn...); got != c.want {
			t.Errorf("%v with --fail-on %v: %d, want %d", c.verdicts, c.failOn, got, c.want)
		}
	}
}
