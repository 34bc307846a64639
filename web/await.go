package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// A page that says nothing for this long is taken to be frozen. When the
// caller's own deadline comes first, the shorter silence is evidence enough.
const (
	frozenAfter      = 20 * time.Second
	frozenAtDeadline = 5 * time.Second
)

var (
	errNoAnswer = errors.New("the browser did not answer in time")
	// errInterrupted ends a call that a native dialog keeps from returning.
	errInterrupted = errors.New("a dialog is open")
)

// within gives a deadline and cancellation to a call of playwright-go, which takes neither.
func within[T any](ctx context.Context, limit time.Duration, call func() (T, error)) (T, error) {
	return acquire(ctx, limit, call, func(T) {})
}

// acquire is within for a call whose result must be released if it comes too late.
func acquire[T any](ctx context.Context, limit time.Duration, call func() (T, error), release func(T)) (value T, err error) {
	if ctx.Err() != nil {
		return value, context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errNoAnswer)
	defer cancel()
	type answer struct {
		value T
		err   error
	}
	answers := make(chan answer)
	go func() {
		var value T
		err := fault.Guard(func() (err error) { value, err = call(); return err })
		select {
		case answers <- answer{value, err}:
		case <-ctx.Done():
			if err == nil {
				release(value)
			}
		}
	}()
	select {
	case got := <-answers:
		return got.value, got.err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

// ask is within for a call into the page, which a native dialog may block,
// and whose failures are put in the words of package screen.
func ask[T any](ctx context.Context, d *driver, limit time.Duration, call func() (T, error)) (T, error) {
	asking, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	defer d.dialogs.interrupt(func() { interrupt(errInterrupted) })()
	began := time.Now()
	patience := limit
	if limit == frozenAfter && !d.traffic.navigating(d.tabs.current()) {
		patience = cmp.Or(d.options.FrozenAfter, limit)
	}
	value, err := within(asking, patience, call)
	if panicked := d.session.panicked.Load(); panicked != nil {
		return value, *panicked
	}
	switch {
	case err == nil || errors.Is(err, errInterrupted) || errors.Is(err, fault.ErrPanic):
		return value, err
	case errors.Is(ctx.Err(), context.DeadlineExceeded) && time.Since(began) > frozenAtDeadline && limit == frozenAfter && !d.traffic.navigating(d.tabs.current()):
		return value, errors.Join(frozen(), ctx.Err())
	case ctx.Err() != nil:
		return value, ctx.Err()
	case errors.Is(err, errNoAnswer) && limit == frozenAfter && !d.traffic.navigating(d.tabs.current()):
		return value, frozen()
	}
	return value, d.explain(ctx, err)
}

// do is ask for a call with no result.
func (d *driver) do(ctx context.Context, call func() error) error {
	_, err := ask(ctx, d, frozenAfter, func() (any, error) { return nil, call() })
	return err
}

func frozen() error { return &screen.CrashError{App: "the page", Reason: "stopped responding"} }

func (d *driver) explain(ctx context.Context, err error) error {
	// A closed tab, a crashed page and a dead browser all fail alike; only a live browser still answers.
	if errors.Is(err, playwright.ErrTargetClosed) || strings.Contains(err.Error(), "crashed") || strings.Contains(err.Error(), "could not send") {
		if _, lost := within(ctx, frozenAfter, func() (any, error) { return d.session.Cookies() }); lost != nil && ctx.Err() == nil {
			return fmt.Errorf("%w: the browser has gone", screen.ErrDeviceLost)
		}
	}
	if d.tabs.crashed() || strings.Contains(err.Error(), "Target crashed") || strings.Contains(err.Error(), "Page crashed") {
		return &screen.CrashError{App: "the page", Reason: "crashed"}
	}
	return brief(err)
}

// briefError is an error of Playwright's without its call log and prefixes.
type briefError struct{ error }

func brief(err error) error { return briefError{err} }

func (e briefError) Unwrap() error { return e.error }

func (e briefError) Error() string {
	line, _, _ := strings.Cut(e.error.Error(), "\n")
	if _, rest, found := strings.Cut(line, "playwright: "); found {
		return rest
	}
	return line
}

func milliseconds(d time.Duration) *float64 { return new(float64(d.Milliseconds())) }
