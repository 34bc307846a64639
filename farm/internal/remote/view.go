package remote

import (
	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// view turns a job's events into a run's.
type view struct {
	show  func(result.Event)
	shown map[testKey]bool
}

type testKey struct {
	id, suite, device, agent string
	platform                 screen.Platform
}

func keyOf(test *result.Test) testKey {
	return testKey{test.ID, test.Suite, test.Device, test.Agent, test.Platform}
}

func (v *view) notice(text string) { v.show(result.Event{Kind: result.Notice, Text: text}) }

func (v *view) event(event api.Event) {
	switch progress := event.Progress; {
	case event.Type == api.JobWaiting && event.Text != "":
		v.notice("Waiting: " + event.Text)
	case event.Type == api.TaskRequeued:
		v.notice("Back in the queue: " + event.Text)
	case event.Type == api.TaskFinished:
		v.rest(event.Tests)
	case progress != nil && progress.Kind != result.RunStarted:
		if progress.Kind == result.TestFinished && progress.Test != nil {
			v.shown[keyOf(progress.Test)] = true
		}
		v.show(*progress)
	}
}

// rest shows the tests that were not seen to finish: progress may be dropped, and some tests never reach an agent.
func (v *view) rest(tests []result.Test) {
	for i := range tests {
		if key := keyOf(&tests[i]); !v.shown[key] {
			v.shown[key] = true
			v.show(result.Event{Kind: result.TestFinished, Test: &tests[i]})
		}
	}
}
