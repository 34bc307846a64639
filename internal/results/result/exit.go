package result

import (
	"slices"

	"tapfarm/internal/base/fault"
)

// ExitCode is the command line's answer for a run. failOn lists green verdicts that count as failures.
func (r *Run) ExitCode(failOn ...Verdict) int {
	if r.Error == Interrupted {
		return fault.ExitInterrupted
	}
	code := fault.ExitRefused // nothing ran
	for i := range r.Tests {
		test := &r.Tests[i]
		if test.Category == Forbidden {
			return fault.ExitRefused
		}
		switch {
		case code == fault.ExitFailed:
		case test.Verdict == Failed || slices.Contains(failOn, test.Verdict):
			code = fault.ExitFailed
		case test.Verdict == Error:
			code = fault.ExitEnvironment
		case test.Verdict.Green() && code == fault.ExitRefused:
			code = 0
		}
	}
	if code == 0 && r.Error != "" { // part of a run is no pass
		return fault.ExitEnvironment
	}
	return code
}
