package ops

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// ServiceOptions configure a Service.
type ServiceOptions struct {
	Project project.Options
	// Progress is told of installs and waits. It may be nil.
	Progress io.Writer
	// SessionIdle is how long an unused session holds its device. Zero is ten minutes.
	SessionIdle time.Duration
	// IdleLease is how long an unused phone stays warm. Zero is a minute.
	IdleLease time.Duration
	// Lender, if set, has the phones in place of this machine.
	Lender drivers.Lender
	// Workspace, if set, is called in place of opening Project. Its drivers stay the caller's.
	Workspace func() (*Workspace, error)
	// TempDir is where apps that are to be installed are kept. The default is the system's.
	TempDir string
}

// Service is what the dashboard, MCP, chat and the daemon keep between requests: warm drivers,
// runs in the background and live sessions. It is safe for concurrent use. The caller must Close it.
type Service struct {
	options ServiceOptions
	pool    *drivers.Pool

	mu       sync.Mutex
	closed   bool
	runs     []*BackgroundRun // oldest first
	sessions []*Session       // oldest first
	opened   int
	apps     string // a folder in TempDir, once one was needed
}

var errServiceClosed = fault.Refused("tapfarm is shutting down")

// NewService starts nothing yet.
func NewService(options ServiceOptions) *Service {
	options.SessionIdle = cmp.Or(options.SessionIdle, 10*time.Minute)
	return &Service{options: options, pool: drivers.New(drivers.Options{Progress: options.Progress, IdleLease: options.IdleLease, Lender: options.Lender, OneProject: true})}
}

// Workspace is the project as its files are now, on the service's warm drivers.
func (svc *Service) Workspace() (*Workspace, error) {
	if svc.options.Workspace != nil {
		return svc.options.Workspace()
	}
	workspace, err := Open(svc.options.Project)
	if err != nil {
		return nil, err
	}
	return svc.Share(workspace), nil
}

// Share makes a workspace of the service's project use the service's drivers.
func (svc *Service) Share(workspace *Workspace) *Workspace {
	workspace.Drivers = svc.pool
	return workspace
}

// Close cancels the runs, waits for their teardown, and ends the sessions and drivers, even if ctx has ended.
func (svc *Service) Close(ctx context.Context) (err error) {
	svc.mu.Lock()
	svc.closed = true
	runs, sessions, apps := svc.runs, svc.sessions, svc.apps
	svc.mu.Unlock()
	for _, run := range runs {
		run.Cancel()
	}
	for _, session := range sessions {
		err = errors.Join(err, session.Close(ctx))
	}
	for _, run := range runs {
		<-run.done
	}
	return errors.Join(err, svc.pool.Close(ctx), os.RemoveAll(apps))
}

// admit appends an item, unless the list has limit active ones already. It drops the oldest inactive items to stay within kept.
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
