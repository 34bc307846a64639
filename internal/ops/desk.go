package ops

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/fleet"
	"tapfarm/internal/project"
)

// DeskOptions configure a Desk.
type DeskOptions struct {
	Project project.Options
	// Progress is told of installs and waits. It may be nil.
	Progress io.Writer
	// SessionIdle is how long an unused session holds its device. Zero is ten minutes.
	SessionIdle time.Duration
}

// Desk is what a front end that runs for long holds between requests: warm drivers, runs in
// the background and live sessions. It is safe for concurrent use. The caller must Close it.
type Desk struct {
	options DeskOptions
	fleet   *fleet.Fleet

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
	return &Desk{options: options, fleet: fleet.New(fleet.Options{Progress: options.Progress})}
}

// Workspace is the project as its files are now, on the desk's warm drivers.
func (d *Desk) Workspace() (*Workspace, error) {
	workspace, err := Open(d.options.Project)
	if err != nil {
		return nil, err
	}
	workspace.Fleet = d.fleet
	return workspace, nil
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
