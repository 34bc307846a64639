// Package run takes a selection of tests from files to results.
//
// A Plan divides the tests into tasks, each of which one device takes. A Run places the tasks on
// this machine's devices, and its queue starts a worker for each. A worker makes one or more attempts
// at each test of its task. An attempt opens the app, has a stepRunner take the steps, and saves evidence.
// A Live session has an app and a stepRunner, and no test.
package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/usage"
	"tapfarm/internal/secrets"
)

// Run is a checked selection of tests, ready to execute once.
type Run struct {
	res     *resources
	tasks   []*Task
	history history.Store
}

// Prepare plans the request, and checks the secrets that it needs. It touches no device, and reports every fault at once.
func Prepare(setting Setting, request Request) (*Run, error) {
	plan, err := NewPlan(setting.Project, request)
	if plan == nil {
		return nil, err
	}
	if err = project.CheckSecrets(err, plan.secretUses, setting.Secrets); err == nil {
		setting.Secrets, err = plan.fillRemotes(setting.Secrets)
		err = cmp.Or(plan.checkTestApp(), err)
	}
	if err != nil {
		return nil, err
	}
	return &Run{res: newResources(setting, plan.request, plan.guard), tasks: plan.Tasks, history: history.Open(setting.Project.StateDir())}, nil
}

// Tests are those that the run holds, each once.
func (r *Run) Tests() (tests []*project.Test) {
	for _, task := range r.tasks {
		if len(tests) == 0 || !slices.Contains(task.Tests, tests[len(tests)-1]) {
			tests = append(tests, task.Tests...)
		}
	}
	return tests
}

// Execute runs the tests and stores the record. Once it has begun, every test has a result. The error is
// then the context's after an interruption, or says why a pinned run lost its device, so that another may be tried.
func (r *Run) Execute(ctx context.Context) (*result.Run, error) {
	if slices.ContainsFunc(r.tasks, func(task *Task) bool { return task.Skip == "" && task.UsesHooks() }) {
		if err := r.res.hooks.Ready(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.followMoves(); err != nil {
		return nil, err
	}
	id, err := r.history.Begin(ctx)
	if err != nil {
		return nil, err
	}
	report, started := r.res.report, time.Now()
	report.id, report.dir, report.journal = id, r.history.Dir(id), r.history.Journal(id)
	defer report.journal.Close()
	report.emit(result.Event{Kind: result.RunStarted})

	ctx, saveTrace := r.traceDriver(ctx)
	closeDrivers := r.openDrivers()
	r.tasks = place(ctx, r.res, r.tasks)
	newQueue(r.res, r.tasks, r.history).drain(ctx)
	r.tasks = withBatches(r.tasks)
	if err := closeDrivers(ctx); err != nil {
		report.warn("cleaning up: " + err.Error())
	}
	saveTrace()
	record := r.save(ctx, r.summarise(ctx, started))
	usage.Report(ctx, r.res.project.Config.Analytics, record)
	if ctx.Err() != nil {
		return record, ctx.Err()
	}
	return record, r.lostDevice()
}

// openDrivers attaches the run to the pool that it was given, or starts its own.
func (r *Run) openDrivers() (closeDrivers func(context.Context) error) {
	res := r.res
	file := r.history.Log(res.report.id, "appium.log")
	log := res.report.stored.Writer(file)
	if res.drivers != nil {
		detach := res.drivers.Attach(res.report, log)
		return func(context.Context) error {
			detach()
			return errors.Join(log.Close(), file.Close())
		}
	}
	res.drivers = drivers.New(drivers.Options{Progress: res.report, Log: log})
	return func(ctx context.Context) error { return errors.Join(res.drivers.Close(ctx), log.Close(), file.Close()) }
}

// lostDevice is nil for a run that chose its devices itself: it has tried the others already.
func (r *Run) lostDevice() error {
	for _, task := range r.tasks {
		if task.noDevice != nil && r.res.request.Pin != nil {
			return task.noDevice
		}
	}
	return nil
}

func (r *Run) summarise(ctx context.Context, started time.Time) *result.Run {
	report := r.res.report
	record := &result.Run{
		Version: result.Version, ID: report.id, Dir: report.dir, StartedAt: started, DurationMs: time.Since(started).Milliseconds(),
		Tests: []result.Test{}, Warnings: report.warnings, Seed: r.res.request.Seed,
	}
	for _, task := range r.tasks {
		record.Tests = append(record.Tests, task.results...)
	}
	for i := range record.Tests {
		record.Model.Add(record.Tests[i].Model)
	}
	record.Verdict = result.Overall(record.Tests)
	if ctx.Err() != nil {
		record.Verdict, record.Error = result.Worse(record.Verdict, result.Error), result.Interrupted
	}
	return record
}

// save stores a record in history, and returns it masked.
func (r *Run) save(ctx context.Context, record *result.Run) *result.Run {
	masked := secrets.Masked(r.res.report.shown, record)
	masked.ID, masked.Dir = record.ID, record.Dir // a short secret must not spoil where the run is

	ctx = context.WithoutCancel(ctx)
	limits := r.res.project.Config.Services.History
	retention := history.Retention{MaxRuns: limits.MaxRuns, MaxAge: limits.MaxAge, MaxBytes: int64(limits.MaxMegabytes) << 20}
	stored := storedRun(r.res.report.stored, *masked)
	if err := errors.Join(r.history.Save(ctx, stored), ReviewOf(r.res.project).Note(stored), r.history.Prune(ctx, retention)); err != nil {
		masked.Warnings = append(masked.Warnings, "keeping this run's history: "+err.Error())
	}
	return masked
}

// Refusal is the record of a run that never started, for output that must be JSON.
func Refusal(err error) *result.Run {
	return &result.Run{
		Version: result.Version, Verdict: result.Error, StartedAt: time.Now(),
		Tests: []result.Test{}, Warnings: []string{}, Error: err.Error(), Hint: fault.Hint(err),
	}
}
