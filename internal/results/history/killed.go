package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tapfarm/internal/results/result"
)

// RecordKilled gives each recent run whose process was killed a result, made of its journal, and lists it.
// What cannot be recorded now is left for the next call.
func (s Store) RecordKilled(ctx context.Context) {
	last := s.lastID()
	for n := max(1, last-maxUnderway+1); n <= last; n++ {
		if id := formatID(n); s.killed(id) {
			_ = s.locked(ctx, func() error { return s.recordKilled(id) })
		}
	}
}

// killed relies on a run's order: it is alive before it has a journal, and has removed that before it stops being alive.
func (s Store) killed(id string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(s.Dir(id), name))
		return err == nil
	}
	if !has(journalFile) {
		return false
	}
	_, alive := s.alive(id)
	return !alive && has(aliveFile) && has(journalFile) && !has(resultFile)
}

func (s Store) recordKilled(id string) error {
	if !s.killed(id) {
		return nil // another process was first
	}
	run := &result.Run{Version: result.Version, ID: id, Verdict: result.Error, Error: result.Killed, Tests: []result.Test{}, Warnings: []string{}}
	for next := int64(0); ; {
		progress, err := s.Follow(id, next)
		if err != nil {
			return err
		}
		if run.StartedAt = progress.StartedAt; progress.Next == next {
			break
		}
		for _, event := range progress.Events {
			run.Tests = replay(run.Tests, event)
		}
		next = progress.Next
	}
	for i := range run.Tests {
		cutShort(&run.Tests[i])
		run.Verdict = result.Worse(run.Verdict, run.Tests[i].Verdict)
		run.Model.Add(run.Tests[i].Model)
	}
	journal := filepath.Join(s.Dir(id), journalFile)
	if info, err := os.Stat(journal); err == nil {
		run.DurationMs = max(0, info.ModTime().Sub(run.StartedAt).Milliseconds())
	}
	if err := s.write(run); err != nil {
		return err
	}
	return errors.Join(s.list(run), os.Remove(journal), os.Remove(filepath.Join(s.Dir(id), aliveFile)))
}

// replay applies an event to the tests so far. What is under way has no verdict.
func replay(tests []result.Test, event result.Event) []result.Test {
	if event.Test == nil {
		return tests
	}
	at := len(tests) - 1
	for at >= 0 && (tests[at].Verdict != "" || tests[at].ID != event.Test.ID || tests[at].Device != event.Test.Device) {
		at--
	}
	if at < 0 {
		at, tests = len(tests), append(tests, *event.Test)
	}
	test := &tests[at]
	switch {
	case event.Step == nil:
		*test = *event.Test
	case event.Kind == result.StepStarted:
		test.Steps = append(test.Steps, *event.Step)
		test.Steps[len(test.Steps)-1].Verdict = ""
	case len(test.Steps) > 0:
		test.Steps[len(test.Steps)-1] = *event.Step
	}
	return tests
}

func cutShort(test *result.Test) {
	if test.Verdict != "" {
		return
	}
	test.Verdict, test.Category, test.Error = result.Error, result.Cancelled, result.Killed
	if at := slices.IndexFunc(test.Steps, func(step result.Step) bool { return step.Verdict == "" }); at >= 0 {
		step := &test.Steps[at]
		step.Verdict, step.Category, step.Error = test.Verdict, test.Category, test.Error
	}
}
