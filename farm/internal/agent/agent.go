// Package agent takes tasks from a farm and runs them on this machine's
// devices. It only ever connects outward.
package agent

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/build"
	"tapfarm/internal/results/result"
)

// An Executor is the agent's half of a kind of job. It runs one task at a time
// on each device, and returns once ctx has ended and its children are gone.
//
// An error sends the task back to the queue, except that a fault.Refused is
// the task's result: another attempt would be refused too.
type Executor interface {
	Execute(ctx context.Context, work Task) (api.Report, error)
}

// Holds are the reservations under which people have used this machine's devices.
type Holds interface {
	Open() []api.Hold
	// End starts the cleaning of a device.
	End(context.Context, api.Hold)
	// Yield readies a device for a task that runs under this hold or, with no id, under none. It is the task's until done is called.
	Yield(context.Context, api.Hold) (done func(), err error)
}

// Task is a leased task, with all that it needs on this machine.
type Task struct {
	api.Assignment
	Job    *api.JobRequest // without its files
	Device api.Device
	Dir    string // holds the job's files and apps, and is shared by its tasks
	// Out is for evidence. The report's paths start from it.
	Out      string
	Progress func(result.Event)
}

// Options configure an Agent.
type Options struct {
	Client *api.Client
	// Dir holds jobs' files, apps, and reports that have not been delivered.
	Dir     string
	Devices func(context.Context) []api.Device
	Kinds   map[string]Executor
	// Services are what servers may ask for on a device, through the tunnel.
	Services map[string]tunnel.Service
	// Holds may be nil.
	Holds Holds
	Log   *slog.Logger
}

// Agent is one machine's worker.
type Agent struct {
	Options
	jobs *jobCache

	mu      sync.Mutex
	devices []api.Device
	leases  map[api.Lease]*holding
	lease   time.Duration
	status  Status
	listed  chan struct{} // closed when the server next learns of the devices
}

// holding is a lease that the agent must keep alive.
type holding struct {
	stop    context.CancelCauseFunc
	renewed time.Time
	account bool
}

// New makes an agent that Run will start.
func New(options Options) *Agent {
	return &Agent{
		Options: options, jobs: newJobCache(options.Client, options.Dir),
		leases: map[api.Lease]*holding{}, lease: 30 * time.Second, listed: make(chan struct{}),
	}
}

// Run works until ctx ends, and then hands back what is unfinished. It fails
// only if the farm no longer knows this agent.
func (a *Agent) Run(ctx context.Context) error {
	if err := a.jobs.reset(); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers sync.WaitGroup
	a.look(ctx)
	// Leases must stay alive while the workers tear down.
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var heart sync.WaitGroup
	var revoked error
	heart.Go(func() {
		revoked = a.beat(beating)
		stop(revoked)
	})

	if len(a.Services) > 0 {
		workers.Go(func() { a.keepTunnel(ctx) })
	}

	// A poll would end the leases of the last run, so their reports go first.
	a.deliverSpool(ctx)
	for working := map[string]bool{}; ctx.Err() == nil; a.look(ctx) {
		for _, device := range a.Status().Devices {
			if !working[device.ID] {
				working[device.ID] = true
				workers.Go(func() { a.work(ctx, device.ID) })
			}
		}
		pause(ctx, a.interval())
	}
	workers.Wait()
	stopBeating()
	heart.Wait()
	if revoked == nil {
		farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		_, _ = a.Client.Heartbeat(farewell, a.heartbeat(true))
	}
	return revoked
}

func (a *Agent) look(ctx context.Context) {
	devices := a.Devices(ctx)
	if ctx.Err() != nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.devices = devices
}

// interval lets a lease survive several missed heartbeats.
func (a *Agent) interval() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.lease / 6
}

func (a *Agent) heartbeat(leaving bool) api.Heartbeat {
	var holds []api.Hold
	if a.Holds != nil {
		holds = a.Holds.Open()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return api.Heartbeat{Holds: holds, Version: build.Version, Kinds: slices.Sorted(maps.Keys(a.Kinds)), Devices: a.devices, Leases: slices.Collect(maps.Keys(a.leases)), Leaving: leaving}
}

func (a *Agent) spoolDir() string { return filepath.Join(a.Dir, "spool") }

func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// persist repeats a call while the farm is away. The waits stay short, since leases run meanwhile.
func persist(ctx context.Context, call func() error) error {
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		if err := call(); !api.Temporary(err) {
			return err
		}
		if !pause(ctx, wait) {
			return context.Cause(ctx)
		}
	}
}
