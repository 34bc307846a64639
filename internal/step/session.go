// Package step owns the one observe-decide-act loop, with all of its waiting and scrolling.
package step

import (
	"context"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/trace"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step/ocr"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// callLimit ends a driver call that would otherwise hang for the rest of the test.
const callLimit = 3 * time.Minute

// Decider decides one step, a clause at a time. The planner's step is one; an exploring persona is another.
type Decider interface {
	Finished() bool
	Decide(ctx context.Context, situation planner.Situation) planner.Decision
	Advance(decision planner.Decision, on *screen.Screen)
}

// Options hold for every step of a session.
type Options struct {
	// Settle is how long an unchanged screen is given to react to an action.
	Settle time.Duration
	// Masker hides secrets in everything that the session reads. Nil means that there are none.
	Masker *secrets.Masker
}

// Session is the loop's state on one driver: what was seen last, and what was done since.
type Session struct {
	driver   screen.Driver
	masker   *secrets.Masker
	exposure exposure
	watch    watch
	noReveal bool // the driver cannot scroll straight to an element
	// reader is set while screens are read from their pictures too.
	reader *ocr.Reader
	noOCR  bool
	// expectedErrorPage is the document with an error status on which a check of content has passed.
	expectedErrorPage screen.Document
}

// NewSession starts watching a driver whose app has just been opened.
func NewSession(driver screen.Driver, options Options) *Session {
	s := &Session{driver: driver, masker: options.Masker, watch: watch{settle: options.Settle}}
	s.watch.acted(nil)
	return s
}

// Screen is the latest observation, masked, or nil before the first.
func (s *Session) Screen() *screen.Screen {
	if s.watch.now == nil {
		return nil
	}
	return s.watch.now.screen
}

// Disturb says that something outside the loop, such as a hook, may have changed the app.
func (s *Session) Disturb() { s.watch.acted(nil) }

// Glance reads the screen once.
func (s *Session) Glance(ctx context.Context) (*screen.Screen, error) {
	if err := s.observe(ctx); err != nil {
		return nil, err
	}
	return s.Screen(), nil
}

// Settled waits until the screen has reacted to the last action and come to rest, and returns it.
func (s *Session) Settled(ctx context.Context) (*screen.Screen, error) {
	for {
		if err := s.observe(ctx); err != nil {
			return nil, err
		}
		if s.watch.reacted(restlessLimit) && (!s.Screen().Blank() || s.watch.sinceAction() > restlessLimit) {
			return s.Screen(), nil
		}
	}
}

// Finish waits out the app's reaction to a last action that no check followed, so that a crash by it
// is seen, and so is an input that the app takes back.
func (s *Session) Finish(ctx context.Context) (err error) {
	w := &s.watch
	if w.held != nil && !w.held.rechecked {
		for err == nil && !w.quiet(restlessLimit) && w.sinceAction() < restlessLimit+w.settle {
			err = s.observe(ctx)
		}
		if err != nil {
			return err
		}
		return w.held.undone(ctx, s.Screen())
	}
	if w.stale && w.now != nil && !w.now.screen.Bounds.Empty() {
		_, err = s.Settled(ctx)
	}
	return err
}

// observe reads the screen, no sooner after the last read than is useful. It is the only call of the driver's Observe.
// A clause reads to decide (observeIfNeeded), after a scroll (scrollOnce), after an input (readBack) and after a screenshot (confirmTarget).
func (s *Session) observe(ctx context.Context) error {
	if err := pause(ctx, s.watch.untilNextRead()); err != nil {
		return err
	}
	started := time.Now()
	var seen *screen.Screen
	err := limited(ctx, "read the screen", func(ctx context.Context) (err error) {
		if seen, err = s.driver.Observe(ctx); err == nil && s.reader != nil {
			seen = s.readPicture(ctx, seen)
		}
		return err
	})
	if err != nil {
		return err
	}
	s.mask(seen)
	trace.From(ctx).Screen(seen)
	s.watch.saw(seen, started)
	return nil
}

// arrange performs an action of the runner's own, such as a scroll, which the app owes no reaction to.
func (s *Session) arrange(ctx context.Context, action screen.Action) error {
	defer s.watch.moved()
	s.noteSecret(action)
	return limited(ctx, action.Verb(), func(ctx context.Context) error { return s.driver.Perform(ctx, action) })
}

func limited(ctx context.Context, what string, call func(context.Context) error) error {
	callCtx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	err := call(callCtx)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case callCtx.Err() != nil:
		return fault.Environment("%w: it did not %s within %s", screen.ErrDeviceLost, what, callLimit)
	}
	return err
}

func pause(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
