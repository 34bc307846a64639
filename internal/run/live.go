package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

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

	mu       sync.Mutex
	script   *script
	ownFleet bool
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
	j := r.jobs[0]
	if j.skip != "" {
		return nil, fault.Refused("nothing to open: %s", j.skip).Remedy("Pass --url or --app.")
	}
	live := &Live{ownFleet: r.Drivers == nil}
	if live.ownFleet {
		r.Drivers = drivers.New(drivers.Options{Progress: r.progress()})
	}
	s := &stage{Run: r, job: j}
	defer func() {
		if err != nil {
			err = errors.Join(r.maskError(err), live.leave(ctx, s))
		}
	}()
	if s.slot, err = r.takeAnySeat(ctx, j); err != nil {
		return nil, err
	}
	a := s.newAttempt(test, 1, nil)
	live.Where, live.script = *a.heading(), a.newScript(test)
	if live.script.planner, err = live.script.unstoredPlanner(); err != nil {
		return nil, err
	}
	return live, s.openDriver(ctx, a.variables)
}

func (r *Run) takeAnySeat(ctx context.Context, j *job) (slot *drivers.Slot, err error) {
	phones, err := r.choosePlatform(ctx, j, r.finder())
	place := drivers.Place{Platform: j.platform(), Remote: j.remote, AppiumURL: j.use().Mobile.AppiumURL}
	if err == nil && len(phones) == 0 {
		return r.Drivers.Acquire(ctx, place)
	}
	for _, place.Device = range phones {
		if slot, err = r.Drivers.Acquire(ctx, place); err == nil {
			break
		}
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
		outcome, _ = l.script.try(ctx, written)
		return cmp.Or(l.script.breach(), outcome.Err)
	})
	outcome.Err = err
	fillRecord(&record, outcome, started)
	return secrets.Masked(l.script.Secrets.Masker(), record)
}

// Use lends the loop and its driver to a decider of another kind. Its actions must pass Prepare.
func (l *Live) Use(work func(*step.Session, screen.Driver) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.script.driver == nil {
		return fault.Refused("the session is closed")
	}
	return l.script.maskError(fault.Guard(func() error { return work(l.script.session, l.script.driver) }))
}

// Prepare holds an action to the production guard, and fills in no secret.
func (l *Live) Prepare(action screen.Action) (screen.Action, error) {
	return l.script.prepareAction(nil, "")(action)
}

// Restart opens the target afresh, as the next test would find it.
func (l *Live) Restart(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.script.closeDriver(ctx)
	return l.script.maskError(l.script.openDriver(ctx, l.script.variables))
}

// Close lets the device go, even if ctx has ended.
func (l *Live) Close(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.leave(ctx, l.script.stage)
}

func (l *Live) leave(ctx context.Context, s *stage) error {
	s.closeDriver(ctx)
	if s.slot != nil {
		s.slot.Release(ctx)
		s.slot = nil
	}
	if l.ownFleet {
		return s.Drivers.Close(ctx)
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

func (r *Run) maskError(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err, r.Secrets.Masker().Mask(err.Error())}
}
