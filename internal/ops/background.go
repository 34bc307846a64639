package ops

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

const (
	maxActiveRuns = 4
	keptRuns      = 8
	// maxStepEvents is room for some 25,000 steps. Past it, followers are told only of whole tests.
	maxStepEvents = 50_000
)

// The states of a run, as the farm names them.
const (
	Running   = "running"
	Done      = "done"
	Cancelled = "cancelled"
)

// RunStatus is a run, finished or not. It is masked.
type RunStatus struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Planned is how many tests were selected. It is 0 while another process makes the run.
	Planned int `json:"planned"`
	// Current is the steps under way, as "test: step".
	Current []string `json:"current"`
	// Result has, while the run is under way, no verdict and only the tests that have finished.
	Result *result.Run `json:"result"`
}

// BackgroundRun is a run that goes on after the request that started it.
type BackgroundRun struct {
	cancel  context.CancelFunc
	done    chan struct{}
	planned int
	started time.Time

	mu      sync.Mutex
	id      string
	events  []result.Event
	changed chan struct{} // closed and replaced at each event
	result  *result.Run
	err     error
}

// StartRun checks the request, and returns once the run has its id. Paths are from the
// project's root and must stay inside it. The run outlives ctx.
func (svc *Service) StartRun(ctx context.Context, request run.Request) (*BackgroundRun, error) {
	workspace, err := svc.Workspace()
	if err == nil {
		request.Paths, err = workspace.Inside(request.Paths)
	}
	if err != nil {
		return nil, err
	}
	started := &BackgroundRun{done: make(chan struct{}), changed: make(chan struct{}), started: time.Now()}
	prepared, err := run.Prepare(workspace.setting(started.record), request)
	if err != nil {
		return nil, err
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started.cancel, started.planned = cancel, len(prepared.Tests())
	if err := svc.admitRun(started); err != nil {
		cancel()
		return nil, err
	}
	begun := started.changed
	go func() {
		defer close(started.done)
		defer cancel()
		var record *result.Run
		err := fault.Guard(func() (err error) { record, err = prepared.Execute(running); return err })
		started.mu.Lock()
		defer started.mu.Unlock()
		if record == nil && started.id != "" { // its followers must see it end
			record = run.Refusal(err)
			record.ID = started.id
		}
		started.result, started.err = record, err
	}()
	select {
	case <-begun:
	case <-started.done:
		if started.result == nil {
			return nil, started.err
		}
	case <-ctx.Done():
		cancel()
		return nil, ctx.Err()
	}
	return started, nil
}

// Inside makes absolute the paths that a page or an assistant sent, and refuses any that leaves the project.
func (w *Workspace) Inside(paths []string) (absolute []string, err error) {
	for _, path := range paths {
		if path, err = w.Project.Inside(path); err != nil {
			return nil, err
		}
		absolute = append(absolute, path)
	}
	return absolute, nil
}

func (svc *Service) admitRun(run *BackgroundRun) error {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	if svc.closed {
		return errServiceClosed
	}
	var admitted bool
	if svc.runs, admitted = admit(svc.runs, run, (*BackgroundRun).active, maxActiveRuns, keptRuns); !admitted {
		return fault.Refused("%d runs are under way, which is the limit", maxActiveRuns).Remedy("Wait for one, or cancel it.")
	}
	return nil
}

// ActiveRuns are this service's runs that are under way, newest first.
func (svc *Service) ActiveRuns() []*BackgroundRun {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	runs := slices.DeleteFunc(slices.Clone(svc.runs), func(run *BackgroundRun) bool { return !run.active() || run.ID() == "" })
	slices.Reverse(runs)
	return runs
}

// Started is the run of that id if this service started it lately, or else nil.
func (svc *Service) Started(id string) *BackgroundRun {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	for _, run := range svc.runs {
		if own := run.ID(); own != "" && strings.TrimLeft(own, "0") == strings.TrimLeft(id, "0") {
			return run
		}
	}
	return nil
}

// RunStatus is a run of any process, finished or not. With no id it is the latest.
// It first waits up to wait for the run to end.
func (svc *Service) RunStatus(ctx context.Context, id string, wait time.Duration) (RunStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if active := svc.ActiveRuns(); len(active) > 0 && (id == "" || id == "latest") {
		id = active[0].ID()
	}
	if run := svc.Started(id); run != nil {
		select {
		case <-run.done:
		case <-ctx.Done():
		}
		return run.Status(), nil
	}
	workspace, err := svc.Workspace()
	if err != nil {
		return RunStatus{}, err
	}
	return workspace.statusInHistory(ctx, id)
}

// statusInHistory follows another process's run until it or ctx ends.
func (w *Workspace) statusInHistory(ctx context.Context, id string) (RunStatus, error) {
	if ongoing := w.History().Underway(); len(ongoing) > 0 && (id == "" || id == "latest") {
		id = ongoing[0].ID
	}
	var events []result.Event
	for next := int64(0); ; {
		progress, err := w.History().Follow(id, next)
		if err != nil || !progress.Alive {
			break
		}
		if events, next = append(events, progress.Events...), progress.Next; len(progress.Events) > 0 {
			continue
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return underway(progress.ID, progress.StartedAt, events), nil
		}
	}
	w.History().RecordKilled(context.WithoutCancel(ctx))
	record, err := w.FinishedRun(id)
	if err != nil {
		return RunStatus{}, err
	}
	return finished(record), nil
}

func finished(record *result.Run) RunStatus {
	status := RunStatus{ID: record.ID, State: Done, Planned: len(record.Tests), Current: []string{}, Result: record}
	if record.WasCancelled() {
		status.State = Cancelled
	}
	return status
}

func (r *BackgroundRun) record(event result.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if event.Step != nil && len(r.events) >= maxStepEvents {
		return
	}
	r.id, r.events = event.Run, append(r.events, event)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *BackgroundRun) active() bool { return !isClosed(r.done) }

// ID is the run's id in history.
func (r *BackgroundRun) ID() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.id
}

// Cancel interrupts the run. Teardown still runs, and the result is kept.
func (r *BackgroundRun) Cancel() { r.cancel() }

// Follow yields the run's events with their numbers, starting at from, until the run or ctx ends.
// A slow follower holds nothing up.
func (r *BackgroundRun) Follow(ctx context.Context, from int) iter.Seq2[int, result.Event] {
	return func(yield func(int, result.Event) bool) {
		for next := max(from, 0); ctx.Err() == nil; {
			last := !r.active()
			r.mu.Lock()
			events, changed := r.events, r.changed
			r.mu.Unlock()
			for ; next < len(events); next++ {
				if !yield(next, events[next]) {
					return
				}
			}
			if last {
				return
			}
			select {
			case <-changed:
			case <-r.done:
			case <-ctx.Done():
			}
		}
	}
}

// Status is the run as it stands.
func (r *BackgroundRun) Status() RunStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result != nil {
		return finished(r.result)
	}
	status := underway(r.id, r.started, r.events)
	status.Planned = r.planned
	return status
}

func underway(id string, started time.Time, events []result.Event) RunStatus {
	partial := &result.Run{
		Version: result.Version, ID: id, StartedAt: started, DurationMs: time.Since(started).Milliseconds(),
		Tests: []result.Test{}, Warnings: []string{},
	}
	doing := map[string]string{}
	for _, event := range events {
		switch event.Kind {
		case result.Notice:
			doing[""] = event.Text
		case result.TestStarted:
			delete(doing, "")
		case result.StepStarted:
			doing[event.Test.ID+event.Test.Device] = event.Test.Name + ": " + event.Step.Text
		case result.TestFinished:
			delete(doing, event.Test.ID+event.Test.Device)
			partial.Tests = append(partial.Tests, *event.Test)
		default:
		}
	}
	status := RunStatus{ID: id, State: Running, Current: []string{}, Result: partial}
	for _, step := range doing {
		status.Current = append(status.Current, step)
	}
	slices.Sort(status.Current)
	return status
}
