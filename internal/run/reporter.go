package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
)

// reporter takes a run's progress, results and warnings from its tasks. It is safe for concurrent use.
type reporter struct {
	events func(result.Event)
	// shown masks what is printed, and stored what is written to history.
	shown, stored *secrets.Masker
	// id, dir and journal are set once the run is in history, which a live session never is.
	id, dir string
	journal *history.Journal

	mu       sync.Mutex
	warnings []string
	folders  map[string]int
}

func newReporter(setting Setting) *reporter {
	masker := setting.Secrets.Masker()
	return &reporter{
		events: setting.Events, shown: masker, stored: masker.With("env", setting.Project.Env, shortestEnvValue),
		warnings: append([]string{}, setting.Project.Warnings()...), folders: map[string]int{},
	}
}

// emit is the one way out for progress, so that all of it is masked.
func (r *reporter) emit(event result.Event) {
	event = secrets.Masked(r.shown, event)
	event.Run = r.id
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.journal != nil {
		r.journal.Append(storedEvent(r.stored, event))
	}
	if r.events != nil {
		r.events(event)
	}
}

// Write passes on a line of progress, such as an install's, as a notice.
func (r *reporter) Write(text []byte) (int, error) {
	r.emit(result.Event{Kind: result.Notice, Text: strings.TrimSpace(string(text))})
	return len(text), nil
}

func (r *reporter) warn(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

// publish records the result of a task's next test.
func (r *reporter) publish(task *Task, record result.Test) {
	task.results = append(task.results, record)
	r.emit(result.Event{Kind: result.TestFinished, Test: &record})
}

// conclude gives the same result to each test of a task that has none yet.
func (r *reporter) conclude(task *Task, verdict result.Verdict, reason error) {
	for _, test := range task.Tests[len(task.results):] {
		if failure, tried := task.failed[test.ID]; tried { // it stands, though its retry never came
			r.publish(task, failure)
			continue
		}
		record := task.newRecord(test)
		record.Verdict, record.Error, record.Hint = verdict, reason.Error(), fault.Hint(reason)
		if errors.Is(reason, errCancelled) {
			record.Category = result.Cancelled
		}
		r.publish(task, record)
	}
}

// newFolder names a folder for an attempt's evidence that no other attempt has: login, login.2 and so on.
func (r *reporter) newFolder(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.folders[name]++; r.folders[name] > 1 {
		return fmt.Sprintf("%s.%d", name, r.folders[name])
	}
	return name
}
