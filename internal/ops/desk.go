package ops

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// DeskOptions configure a Desk.
type DeskOptions struct {
	Project project.Options
	// Progress is told of installs and waits. It may be nil.
	Progress io.Writer
	// SessionIdle is how long an unused session holds its device. Zero is ten minutes.
	SessionIdle time.Duration
	// IdleLease is how long an unused phone stays warm. Zero is a minute.
	IdleLease time.Duration
}

// Desk is what a front end that runs for long holds between requests: warm drivers, runs in
// the background and live sessions. It is safe for concurrent use. The caller must Close it.
type Desk struct {
	options DeskOptions
	fleet   *drivers.Fleet

	mu       sync.Mutex
	closed   bool
	runs     []*BackgroundRun // oldest first
	sessions []*Session       // oldest first
	opened   int
}

var errDeskClosed = fault.Refused("tapfarm is shutting down")

// NewDesk starts nothing yet.
func NewDesk(options DeskOptions) *Desk {
	options.SessionIdle = cmp.Or(options.SessionIdle, 10*time.Minute)
	return &Desk{options: options, fleet: drivers.New(drivers.Options{Progress: options.Progress, IdleLease: options.IdleLease, OneProject: true})}
}

// Workspace is the project as its files are now, on the desk's warm drivers.
func (d *Desk) Workspace() (*Workspace, error) {
	workspace, err := Open(d.options.Project)
	if err != nil {
		return nil, err
	}
	return d.Lend(workspace), nil
}

// Lend puts a workspace of the desk's project on the warm drivers.
func (d *Desk) Lend(workspace *Workspace) *Workspace {
	workspace.Fleet = d.fleet
	return workspace
}

// Close cancels the runs, waits for their teardown, and ends the sessions and drivers, even if ctx has ended.
func (d *Desk) Close(ctx context.Context) (err error) {
	d.mu.Lock()
	d.closed = true
	runs, sessions := d.runs, d.sessions
	d.mu.Unlock()
	for _, run := range runs {
		run.Cancel()
	}
	for _, session := range sessions {
		err = errors.Join(err, session.Close(ctx))
	}
	for _, run := range runs {
		<-run.done
	}
	return errors.Join(err, d.fleet.Close(ctx))
}

// admit adds an item to a list that may hold limit active ones, and forgets the oldest of the rest past kept.
func admit[T any](list []T, item T, active func(T) bool, limit, kept int) (_ []T, admitted bool) {
	var next []T
	surplus, busy := len(list)+1-kept, 0
	for _, each := range list {
		if active(each) {
			busy++
		} else if surplus--; surplus >= 0 {
			continue
		}
		next = append(next, each)
	}
	if busy >= limit {
		return list, false
	}
	return append(next, item), true
}

// Warm starts the drivers that the request needs, by opening its target once. In a folder that names none, it starts a browser.
func (w *Workspace) Warm(ctx context.Context, request run.Request) error {
	if request.Override == (project.Override{}) && len(w.Project.Config.Registry.Targets) == 0 && request.Platform == "" && request.Device.ID == "" {
		request.URL = "about:blank"
	}
	live, err := w.OpenLive(ctx, request, nil)
	if err != nil {
		return err
	}
	return live.Close(ctx)
}
