package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
)

// Live is a target held open outside any test, to look at and to try steps on. It obeys the
// same guard and masks the same secrets, and stores nothing. It is safe for concurrent use.
type Live struct {
	// Where has the platform, the device and the reason for a fallback.
	Where result.Test
	// Attached means a phone of this machine.
	Attached bool

	mu         sync.Mutex
	res        *resources
	app        *app
	steps      *stepRunner
	ownDrivers bool
}

// Open opens what the request's target, platform and device say. Given a phone and no
// target, it leaves the screen as it is. The caller must Close it.
func Open(ctx context.Context, setting Setting, request Request) (_ *Live, err error) {
	test := &project.Test{ID: "live", Name: "live", File: "the command", Use: setting.Project.Config.Use}
	request.Tasks, request.AllDevices = []project.Task{{Tests: []*project.Test{test}}}, false
	request.screenAsItIs = request.Override == project.Override{} && len(setting.Project.Config.Registry.Targets) == 0 &&
		(onPhone(request.Platform) || request.Platform == "" && request.Device.ID != "")
	r, err := Prepare(setting, request)
	if err != nil {
		return nil, err
	}
	res, task := r.res, r.tasks[0]
	if task.Skip != "" {
		return nil, fault.Refused("nothing to open: %s", task.Skip).Remedy("Pass --url or --app.")
	}
	live := &Live{res: res, app: newApp(res, task, nil), ownDrivers: res.drivers == nil}
	if live.ownDrivers {
		res.drivers = drivers.New(drivers.Options{Progress: res.report})
	}
	defer func() {
		if err != nil {
			err = errors.Join(res.maskError(err), live.Close(ctx))
		}
	}()
	if live.app.slot, err = acquireAnySlot(ctx, res, task); err != nil {
		return nil, err
	}
	a := newAttempt(res, live.app, task.Tests[0], nil, nil, 1)
	live.Attached = live.app.slot.Attached()
	live.Where, live.steps = *a.heading(), a.stepRunner(task.Tests[0])
	if live.steps.planner, err = live.steps.unstoredPlanner(); err != nil {
		return nil, err
	}
	return live, live.app.open(ctx, a.variables.values)
}

func acquireAnySlot(ctx context.Context, res *resources, task *Task) (slot *drivers.Slot, err error) {
	phones, err := choosePlatform(ctx, task, &res.request, newFinder(res.drivers))
	place := task.place()
	if err == nil && len(phones) == 0 {
		return res.drivers.Acquire(ctx, place)
	}
	for _, place.Device = range phones {
		if slot, err = res.drivers.Acquire(ctx, place); err == nil {
			break
		}
	}
	if errors.Is(err, devices.ErrBusy) && res.request.reclaim(ctx, phones) {
		return acquireAnySlot(ctx, res, task)
	}
	return slot, err
}

// Observe is the screen once it has settled, masked.
func (l *Live) Observe(ctx context.Context) (seen *screen.Screen, err error) {
	err = l.Use(func(session *step.Session, _ screen.Driver) error {
		seen, err = session.Settled(ctx)
		return err
	})
	return seen, err
}

// Screenshot is a PNG with secrets blacked out.
func (l *Live) Screenshot(ctx context.Context) (png []byte, err error) {
	err = l.Use(func(session *step.Session, _ screen.Driver) error {
		png, err = session.Screenshot(ctx)
		return err
	})
	return png, err
}

// Do runs a step as a test would. A timeout of 0 is the config's.
func (l *Live) Do(ctx context.Context, text string, timeout time.Duration) result.Step {
	return l.Try(ctx, project.Step{Text: text, Timeout: timeout})
}

// Try is Do for a step with all its keys.
func (l *Live) Try(ctx context.Context, written project.Step) result.Step {
	record, started := result.Step{Text: written.Text, Verdict: result.Passed}, time.Now()
	var outcome step.Outcome
	err := l.Use(func(*step.Session, screen.Driver) error {
		outcome, _ = l.steps.try(ctx, written)
		return cmp.Or(l.app.breach(), outcome.Err)
	})
	outcome.Err = err
	fillRecord(&record, outcome, started)
	return secrets.Masked(l.res.secrets.Masker(), record)
}

// Use gives the session and its driver to a caller that chooses its own actions, such as the explorer. Those must pass Prepare.
func (l *Live) Use(work func(*step.Session, screen.Driver) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.app.driver == nil {
		return fault.Refused("the session is closed")
	}
	return l.res.maskError(fault.Guard(func() error { return work(l.app.session, l.app.driver) }))
}

// Prepare holds an action to the production guard, and fills in no secret.
func (l *Live) Prepare(action screen.Action) (screen.Action, error) {
	return l.app.prepareAction(nil, "")(action)
}

// Restart opens the target afresh, as the next test would find it.
func (l *Live) Restart(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.app.close(ctx)
	err := l.app.open(ctx, l.steps.variables.values)
	l.app.exposed.Store(false) // Video reads the screen again
	return l.res.maskError(err)
}

// Close lets the device go, even if ctx has ended.
func (l *Live) Close(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.app.close(ctx)
	if l.app.slot != nil {
		l.app.slot.Release(ctx)
		l.app.slot = nil
	}
	if l.ownDrivers {
		return l.res.drivers.Close(ctx)
	}
	return nil
}

// maskedError keeps an error's kind and hides the secrets in its text.
type maskedError struct {
	error
	text string
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.error }

func (r *resources) maskError(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err, r.secrets.Masker().Mask(err.Error())}
}
