package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// worker runs the tests of one task on one slot: in order, with their accounts and their retries.
type worker struct {
	res  *resources
	task *Task
	app  *app
	// leased is the task's account from each pool.
	leased map[string]project.Account
}

// runTask runs a task in one place. An error means that the device failed, and that another may not.
func runTask(ctx context.Context, res *resources, task *Task, place drivers.Place) error {
	if task.native {
		return runNative(ctx, res, task, place)
	}
	slot, err := res.drivers.Acquire(ctx, place)
	if err != nil {
		return err
	}
	task.results = nil
	w := &worker{res: res, task: task, app: newApp(res, task, slot)}
	if err = fault.Guard(func() error { return w.run(ctx) }); err != nil {
		slot.Discard(ctx)
	} else {
		w.reportToCloud(ctx)
		slot.Release(ctx)
	}
	return err
}

func (w *worker) run(ctx context.Context) error {
	release, err := w.leaseAccounts(ctx)
	defer release()
	switch {
	case err != nil:
		w.res.report.conclude(w.task, result.Error, orCancelled(ctx, err))
		return nil
	case w.task.Suite != nil:
		return w.runSuite(ctx)
	}
	return w.runTest(ctx, w.task.Tests[0], nil)
}

// runSuite runs the tests in order, in one session, up to the first that fails.
func (w *worker) runSuite(ctx context.Context) error {
	suite := w.task.Suite
	variables := w.res.project.Variables(nil, w.res.request.Variables)
	maps.Copy(variables, w.leased[suite.Use.Account])
	outputs, err := w.res.runHooks(ctx, suite.Setup, variables)
	maps.Copy(variables, outputs)
	defer func() {
		w.app.close(ctx)
		var warnings []string
		if at := slices.IndexFunc(w.task.results, func(test result.Test) bool { return test.Verdict != result.Skipped && !test.Verdict.Green() }); at >= 0 {
			kept := &evidence{report: w.res.report, app: w.app, test: w.task.Tests[at], record: &w.task.results[at]}
			warnings = w.res.runFailureHooks(ctx, suite.OnFailure, variables, kept)
		}
		for _, warning := range append(warnings, w.res.hooks.Teardown(ctx, suite.Teardown, variables)...) {
			w.res.report.warn(suite.File + ": " + warning)
		}
	}()
	if err != nil {
		err = orCancelled(ctx, fmt.Errorf("the suite's setup failed: %w", err))
		w.res.report.conclude(w.task, verdictOf(err), err)
		return nil
	}
	for i, test := range w.task.Tests {
		if err := w.runTest(ctx, test, outputs); err != nil {
			return err
		}
		if verdict := w.task.results[i].Verdict; verdict != result.Skipped && !verdict.Green() {
			w.res.report.conclude(w.task, result.Skipped, orCancelled(ctx, errors.New("an earlier test of the suite did not pass")))
			break
		}
	}
	return nil
}

// runTest tries a test until it passes or has no retry left, and publishes its result.
func (w *worker) runTest(ctx context.Context, test *project.Test, inherited map[string]string) error {
	if len(test.StepsOn(w.task.platform())) == 0 {
		record := w.app.newRecord(test)
		record.Error = noStepsOn(w.task.platform())
		w.res.report.publish(w.task, record)
		return nil
	}
	var earlier result.Test
	for number := 1; ; number++ {
		a := newAttempt(w.res, w.app, test, w.leased[test.Use.Account], inherited, number)
		err := a.run(ctx)
		record := a.record
		record.Model.Add(earlier.Model)
		record.StartedAt, record.DurationMs = cmp.Or(earlier.StartedAt, record.StartedAt), record.DurationMs+earlier.DurationMs
		if errors.Is(err, screen.ErrDeviceLost) && ctx.Err() == nil {
			w.task.cutShort = &record
			return err
		}
		w.task.cutShort = nil
		if number > 1 && (record.Verdict == result.Skipped || record.Category == result.Cancelled) {
			w.res.report.publish(w.task, earlier) // a retry that proved nothing leaves the failure standing
			return nil
		}
		if number > 1 {
			first := fmt.Sprintf("attempt %d failed: %s", number-1, earlier.Error)
			if earlier.Seed != "" {
				first += " (seed " + earlier.Seed + ")"
			}
			record.Warnings = append(append(earlier.Warnings, first), record.Warnings...)
			record.OnFailure = append(earlier.OnFailure, record.OnFailure...)
			if record.Verdict.Green() {
				record.Verdict = result.Flaky
			}
		}
		if record.Verdict != result.Failed || number > max(test.Retries, w.res.request.Retries) || isRefusal(err) || ctx.Err() != nil {
			w.res.report.publish(w.task, record)
			return nil //nolint:nilerr // the record holds the error
		}
		earlier = record
	}
}

func isRefusal(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Code == fault.ExitRefused
}
