package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/native"
	"tapfarm/planner/screen"
)

// A result has the top of a stack. Its log has all of it.
const (
	maxErrorLines = 20
	maxErrorRunes = 4000
)

var errBailed = errors.New("--bail: an earlier test failed")

// batch runs a task's native tests on one phone. What has a result keeps it if the phone is lost, and the task goes on with the rest.
type batch struct {
	res    *resources
	task   *Task
	device devices.Device
}

// run goes round the tests that have no result, until none has a retry left.
func (b *batch) run(ctx context.Context, runner devices.SuiteRunner) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	shared, asked := b.task.listing, b.res.request.Native
	attempts := native.Batch{
		Runner: runner, Repeated: shared.repeated, Timeout: cmp.Or(asked.Timeout, b.task.use().Timeout.Test), ClearData: asked.ClearData,
		Started: b.started, Stray: b.stray,
		Ended: func(c devices.Case, outcome native.Outcome) {
			if b.ended(c, outcome); shared.bailed.Load() {
				stop()
			}
		},
	}
	for len(b.waiting()) > 0 && !shared.bailed.Load() {
		var cases []devices.Case
		for _, test := range b.waiting() {
			cases = append(cases, shared.cases[test.ID])
		}
		if err := attempts.Run(running, cases); err != nil && (ctx.Err() != nil || !shared.bailed.Load()) {
			return err
		}
	}
	b.res.report.conclude(b.task, result.Skipped, errBailed)
	return nil
}

// waiting is the tests that have no result. Those that have one stand before them, in the order of the results.
func (b *batch) waiting() []*project.Test { return b.task.Tests[len(b.task.results):] }

func (b *batch) newRecord(c devices.Case) (_ result.Test, position int) {
	position = slices.IndexFunc(b.waiting(), func(test *project.Test) bool { return test.ID == c.ID() })
	record := b.task.newRecord(b.waiting()[position])
	record.Device, record.DeviceName, record.Attempts = b.device.ID, b.device.String(), b.task.failed[c.ID()].Attempts+1
	return record, position
}

func (b *batch) started(c devices.Case) {
	heading, _ := b.newRecord(c)
	heading.Verdict = ""
	b.res.report.emit(result.Event{Kind: result.TestStarted, Test: &heading})
}

// ended publishes an attempt's result, unless it is a failure that has a retry left.
func (b *batch) ended(c devices.Case, outcome native.Outcome) {
	record, position := b.newRecord(c)
	record.Verdict, record.Category, record.DurationMs = outcome.Verdict, outcome.Category, outcome.Duration.Milliseconds()
	record.Error, record.Log = b.top(outcome.Message), b.saveLog(c, outcome)
	earlier, retried := b.task.failed[record.ID]
	switch {
	case retried && record.Verdict != result.Failed && record.Verdict != result.Passed:
		record = earlier // a retry that proved nothing leaves the failure standing
	case retried:
		reason, _, _ := strings.Cut(earlier.Error, "\n")
		record.Warnings = append(earlier.Warnings, fmt.Sprintf("attempt %d failed: %s", earlier.Attempts, reason))
		record.DurationMs += earlier.DurationMs
		if record.Verdict == result.Passed {
			record.Verdict = result.Flaky
		}
	}
	if outcome.Verdict == result.Failed && record.Attempts <= b.res.request.Retries {
		b.task.failed[record.ID] = record
		return
	}
	waiting := b.waiting()
	test := waiting[position]
	copy(waiting[1:], waiting[:position])
	waiting[0] = test
	b.res.report.publish(b.task, record)
	if b.res.request.Bail && !result.Worse(record.Verdict, result.Passed).Green() {
		b.task.listing.bailed.Store(true)
	}
}

// stray gives the suite as a whole a result, which no retry takes back.
func (b *batch) stray(err error) {
	whole := NativeTask(b.res.project).Tests[0]
	b.task.Tests = slices.Insert(b.task.Tests, len(b.task.results), whole)
	record := b.task.newRecord(whole)
	record.Device, record.DeviceName, record.Verdict, record.Error = b.device.ID, b.device.String(), result.Failed, b.top(err.Error())
	b.res.report.publish(b.task, record)
}

// top is the start of a message. It is masked first, since a secret that was cut in two would not be.
func (b *batch) top(message string) string {
	lines := strings.SplitN(b.res.report.shown.Mask(message), "\n", maxErrorLines+1)
	if len(lines) > maxErrorLines {
		lines[maxErrorLines] = "\t… the log has the rest"
	}
	return fmt.Sprintf("%.*s", maxErrorRunes, strings.Join(lines, "\n"))
}

func (b *batch) saveLog(c devices.Case, outcome native.Outcome) string {
	entries := outcome.Log
	if outcome.Verdict == result.Failed {
		entries = append(slices.Clip(entries), screen.LogEntry{Time: time.Now(), Source: screen.DeviceLog, Level: "error", Text: outcome.Message})
	}
	var lines bytes.Buffer
	for _, entry := range entries {
		entry.Text = b.res.report.stored.Mask(entry.Text)
		_ = json.NewEncoder(&lines).Encode(entry)
	}
	// The folder is named as a test's file would be, and no longer than any file system allows.
	name := fmt.Sprintf("%.50s", b.res.report.stored.Mask(c.Class[strings.LastIndex(c.Class, ".")+1:]+"-"+c.Method))
	saved := evidence{report: b.res.report, test: &project.Test{File: unsafeInName.ReplaceAllString(name, "-")}}
	return saved.save("log.jsonl", lines.Bytes())
}
