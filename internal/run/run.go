package run

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/accounts"
	"tapfarm/internal/run/hooks"
	"tapfarm/internal/run/models"
	"tapfarm/internal/run/usage"
	"tapfarm/internal/secrets"
)

// Setting is what a run happens in.
type Setting struct {
	Project *project.Project
	Secrets *secrets.Store
	// Drivers keeps drivers warm between runs. With nil, the run has one of its own.
	Drivers *drivers.Pool
	// Accounts keeps two tests off one account. With nil, that holds on this machine.
	Accounts accounts.Locker
	// Events hears of progress, one event at a time. It may be nil.
	Events func(result.Event)
}

// Run is a checked selection of tests, ready to execute once.
type Run struct {
	Setting
	request Request
	guard   project.Guard
	kept    *secrets.Masker // for what is stored
	jobs    []*job
	appIDs  map[string]string // by the path of the build
	history history.Store
	hooks   *hooks.Runner
	models  *models.Roster
	// formerFiles has the old names of the tests of a locked run that have left their locks behind.
	formerFiles map[string]string

	mu      sync.Mutex
	record  *result.Run
	folders map[string]int
	journal *history.Journal
}

// Prepare loads and checks everything that can be checked with no device: files,
// variables, secrets and the production guard. It reports every fault at once.
func Prepare(setting Setting, request Request) (*Run, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	r := &Run{
		Setting: setting, request: request, folders: map[string]int{}, appIDs: map[string]string{},
		guard:   setting.Project.Guard(request.Variables).And(request.Guard),
		kept:    setting.Secrets.Masker().With("env", setting.Project.Env, shortestEnvValue),
		history: history.Open(setting.Project.StateDir()),
		hooks:   hooks.New(hooks.Options{Sandbox: setting.Project.Config.Services.Hooks, Secrets: setting.Secrets}),
		record:  &result.Run{Version: result.Version, Tests: []result.Test{}, Warnings: []string{}},
	}
	r.learnProductionIDs()
	r.models = &models.Roster{Project: r.Project, Secrets: r.Secrets, Warn: r.warn}
	tasks, err := request.Tasks, error(nil)
	if tasks == nil {
		tasks, err = r.Project.Discover(request.Selection)
	}
	for _, task := range tasks {
		jobs, taskErr := r.plan(task)
		r.jobs, err = append(r.jobs, jobs...), errors.Join(err, taskErr)
	}
	r.record.Warnings = append(r.record.Warnings, r.Project.Warnings()...)
	return r, err
}

// Tests are those that the run holds, each once.
func (r *Run) Tests() (tests []*project.Test) {
	for _, job := range r.jobs {
		if len(tests) == 0 || !slices.Contains(job.Tests, tests[len(tests)-1]) {
			tests = append(tests, job.Tests...)
		}
	}
	return tests
}

// Warnings are those known so far.
func (r *Run) Warnings() []string { return slices.Clone(r.record.Warnings) }

// Execute runs the tests and stores the record. Every test has a result, also
// after an interruption; the error is then the context's.
func (r *Run) Execute(ctx context.Context) (*result.Run, error) {
	if slices.ContainsFunc(r.jobs, func(j *job) bool { return j.skip == "" && j.UsesHooks() }) {
		if err := r.hooks.Ready(ctx); err != nil {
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
	r.record.ID, r.record.Dir, r.record.StartedAt = id, r.history.Dir(id), time.Now()
	r.journal = r.history.Journal(id)
	defer r.journal.Close()
	r.emit(result.Event{Kind: result.RunStarted})

	closeFleet := r.ensureFleet()
	r.place(ctx)
	newQueue(r).drain(ctx)
	if err := closeFleet(ctx); err != nil {
		r.warn("cleaning up: " + err.Error())
	}
	record := r.finish(ctx)
	usage.Report(ctx, r.Project.Config.Analytics, record)
	return record, ctx.Err()
}

func (r *Run) ensureFleet() (closeFleet func(context.Context) error) {
	file := r.history.Log(r.record.ID, "appium.log")
	log := r.kept.Writer(file)
	if r.Drivers != nil {
		leave := r.Drivers.Attach(r.progress(), log)
		return func(context.Context) error {
			leave()
			return errors.Join(log.Close(), file.Close())
		}
	}
	r.Drivers = drivers.New(drivers.Options{Progress: r.progress(), Log: log})
	return func(ctx context.Context) error { return errors.Join(r.Drivers.Close(ctx), log.Close(), file.Close()) }
}

func (r *Run) finish(ctx context.Context) *result.Run {
	for _, job := range r.jobs {
		r.record.Tests = append(r.record.Tests, job.results...)
	}
	for i := range r.record.Tests {
		r.record.Model.Add(r.record.Tests[i].Model)
	}
	r.record.Verdict = result.Overall(r.record.Tests)
	r.record.DurationMs = time.Since(r.record.StartedAt).Milliseconds()
	if ctx.Err() != nil {
		r.record.Verdict, r.record.Error = result.Worse(r.record.Verdict, result.Error), result.Interrupted
	}
	return r.keep(ctx)
}

// keep stores the record in history, and returns it masked.
func (r *Run) keep(ctx context.Context) *result.Run {
	record := secrets.Masked(r.Secrets.Masker(), r.record)
	record.ID, record.Dir = r.record.ID, r.record.Dir // a short secret must not spoil where the run is

	ctx = context.WithoutCancel(ctx)
	limits := r.Project.Config.Services.History
	retention := history.Retention{MaxRuns: limits.MaxRuns, MaxAge: limits.MaxAge, MaxBytes: int64(limits.MaxMegabytes) << 20}
	if err := errors.Join(r.history.Save(ctx, r.keptRun(*record)), r.history.Prune(ctx, retention)); err != nil {
		record.Warnings = append(record.Warnings, "keeping this run's history: "+err.Error())
	}
	return record
}

// emit is the one way out for progress, so that all of it is masked.
func (r *Run) emit(event result.Event) {
	event = secrets.Masked(r.Secrets.Masker(), event)
	event.Run = r.record.ID
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.journal != nil {
		r.journal.Append(r.keptEvent(event))
	}
	if r.Events != nil {
		r.Events(event)
	}
}

func (r *Run) warn(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.record.Warnings, text) {
		r.record.Warnings = append(r.record.Warnings, text)
	}
}

func (r *Run) progress() io.Writer { return noticeWriter{r} }

type noticeWriter struct{ run *Run }

func (w noticeWriter) Write(text []byte) (int, error) {
	w.run.emit(result.Event{Kind: result.Notice, Text: strings.TrimSpace(string(text))})
	return len(text), nil
}

// Refusal is the record of a run that never started, for output that must be JSON.
func Refusal(err error) *result.Run {
	return &result.Run{
		Version: result.Version, Verdict: result.Error, StartedAt: time.Now(),
		Tests: []result.Test{}, Warnings: []string{}, Error: err.Error(), Hint: fault.Hint(err),
	}
}
