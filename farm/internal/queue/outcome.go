package queue

import (
	"cmp"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// record makes a task done. Each planned test that has no result among tests
// gets this verdict and reason.
func (p *plan) record(number int, t *taskRecord, tests []result.Test, verdict result.Verdict, reason string) {
	planned := p.Tasks[number]
	expected := planned.Tests
	if len(expected) == 0 && len(tests) == 0 && t.Listed == 0 { // a kind that learns its tests only by running
		expected = []Test{{ID: planned.File, Name: planned.File, File: planned.File}}
	}
	tests, t.Kept = t.withKept(tests), nil
	reported := map[string]int{}
	for _, test := range tests {
		reported[test.ID]++
	}
	for _, test := range expected {
		if reported[test.ID]--; reported[test.ID] < 0 {
			tests = append(tests, result.Test{
				ID: test.ID, Name: test.Name, File: test.File, Suite: test.Suite,
				Platform: screen.Platform(planned.Selector.Platform), Device: t.Device, Verdict: verdict, Error: reason,
			})
		}
	}
	for i := range tests {
		test := &tests[i]
		if test.Error == result.JobCancelled {
			test.Category = result.Cancelled
		}
		test.Agent, test.Ticket = cmp.Or(test.Agent, t.Agent), p.Ticket
		test.Case = cmp.Or(p.Cases[test.ID], p.Cases[test.File], test.Case)
		test.Steps, test.Warnings = orEmpty(test.Steps), orEmpty(test.Warnings)
	}
	t.Lease, t.Tests, t.Verdict = nil, tests, result.Overall(tests)
}

// skipped is the record of a task that was planned not to run. It is never stored.
func (p *plan) skipped(number int) (t taskRecord) {
	p.record(number, &t, nil, result.Skipped, p.Tasks[number].Skip)
	return t
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
