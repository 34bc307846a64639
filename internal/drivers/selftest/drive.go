package selftest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/trace"
	"tapfarm/planner/screen"
)

// notYet is what is still wrong. Any other error ends a wait.
type notYet string

func (n notYet) Error() string { return string(n) }

// await asks until done has no complaint. However slow the phone, it asks a few times.
func (t *tester) await(ctx context.Context, patience time.Duration, done func() error) error {
	const leastTries, interval = 4, 50 * time.Millisecond
	for tries, deadline := 1, time.Now().Add(patience); ; tries++ {
		err := done()
		if _, waiting := errors.AsType[notYet](err); !waiting || tries >= leastTries && time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}

// see returns the first whole screen that satisfies wanted.
func (t *tester) see(ctx context.Context, wanted func(*screen.Screen) error) (s *screen.Screen, err error) {
	err = t.await(ctx, t.Patience, func() error {
		began := time.Now()
		if s, err = t.driver.Observe(ctx); err != nil {
			return err
		}
		t.reads, t.display = append(t.reads, time.Since(began)), s.Bounds
		if trace.From(ctx).Screen(s); s.Incomplete != "" {
			return notYet(s.Incomplete)
		}
		return wanted(s)
	})
	return s, err
}

// control waits until the page's control of that label is within reach and stands still.
func (t *tester) control(ctx context.Context, label string) (found *screen.Element, err error) {
	_, err = t.see(ctx, func(s *screen.Screen) error {
		before := found
		switch found = labelled(s, label); {
		case found == nil:
			return notYet(fmt.Sprintf("no read shows %q", label))
		case found.Reach != screen.Reachable:
			return notYet(fmt.Sprintf("%q is %s", label, found.Reach))
		case before == nil || before.Bounds != found.Bounds:
			return notYet(fmt.Sprintf("%q keeps moving", label))
		}
		return nil
	})
	return found, err
}

func labelled(s *screen.Screen, label string) *screen.Element {
	for _, e := range s.Elements {
		if e.Name == label || e.Label == label || e.Hint == label {
			return e
		}
	}
	if label != fieldLabel {
		return nil
	}
	// A browser may drop a filled field's label. The page's only field lies beside its checkbox.
	toggle := labelled(s, toggleLabel)
	for _, e := range s.Elements {
		if toggle != nil && e.Role == screen.RoleField && e.Bounds.Contains(screen.Point{X: e.Bounds.Left, Y: toggle.Touch.Y}) {
			return e
		}
	}
	return nil
}

// do performs an action, and wants the page to get exactly those events and then satisfy effect, if that is not nil.
func (t *tester) do(ctx context.Context, action screen.Action, effect func(before, now arrivals) error, events ...string) error {
	before, began := t.page.got(), time.Now()
	if err := t.driver.Perform(ctx, action); err != nil {
		return err
	}
	if _, tap := action.(screen.Tap); tap {
		t.taps = append(t.taps, time.Since(began))
	}
	var settled time.Time
	return t.await(ctx, t.Patience, func() error {
		now := t.page.got()
		if now.Loaded != before.Loaded {
			return errors.New("the page was loaded again")
		}
		got := now.Events[min(len(before.Events), len(now.Events)):]
		switch {
		case len(got) > len(events) || !slices.Equal(got, events[:len(got)]):
			return fmt.Errorf("the page got %s", strings.Join(got, ", then "))
		case len(got) < len(events):
			return notYet("the page did not get " + events[len(got)])
		case effect != nil:
			if err := effect(before, now); err != nil {
				return err
			}
		}
		if settled.IsZero() { // a stray tap may be on its way
			settled = time.Now().Add(200 * time.Millisecond)
		}
		if time.Now().Before(settled) && time.Since(began) < t.Patience {
			return notYet("the page is still reporting")
		}
		return nil
	})
}

// tap touches the control of that label, which has that id in the page.
func (t *tester) tap(ctx context.Context, label, id string) error {
	control, err := t.control(ctx, label)
	if err != nil {
		return err
	}
	return t.do(ctx, screen.Tap{At: control.Touch}, nil, "a tap on "+id)
}
