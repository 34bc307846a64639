package step

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"tapfarm/planner/screen"
)

// findingApp reads slowly, and finds in findTime.
type findingApp struct {
	*app
	findTime time.Duration
	finds    int
}

func (a *findingApp) InPlace(_ context.Context, e *screen.Element) bool {
	time.Sleep(a.findTime)
	a.finds++
	return slices.ContainsFunc(a.draw(), func(now *screen.Element) bool { return now.Name == e.Name && now.Bounds == e.Bounds })
}

// tapNextThenPay draws the second page with page, which is told how long that has been open.
// It returns where Pay was touched, and the reads and finds since Next was.
func tapNextThenPay(t *testing.T, findTime time.Duration, page func(open time.Duration) []*screen.Element) (at screen.Point, reads, finds int) {
	a := &findingApp{app: &app{slowBy: 180 * time.Millisecond}, findTime: findTime}
	a.draw = func() []*screen.Element {
		if len(a.actions) == 0 {
			return show(button("Next", 700))
		}
		return page(time.Since(a.actedAt))
	}
	a.adjust = func(s *screen.Screen) {
		if keys := named(s, "Keys"); keys != nil {
			s.Keyboard = keys.Bounds
		}
		s.Busy = named(s, "Spinner") != nil
	}
	synctest.Test(t, func(t *testing.T) {
		session := NewSession(a, Options{Settle: time.Second})
		for _, name := range []string{"Next", "Pay"} {
			a.reads, a.finds = 0, 0
			if err := session.Step(t.Context(), tap(name), StepOptions{Timeout: patience}).Err; err != nil {
				t.Fatal(err)
			}
		}
	})
	return a.actions[1].(screen.Tap).At, a.reads, a.finds
}

func TestAFindStandsInForTheSecondRead(t *testing.T) {
	const quick, slide = 30 * time.Millisecond, 400 * time.Millisecond
	sliding := func(open time.Duration) int { return int(max(0, slide-open).Milliseconds()) }
	resting := func(time.Duration) []*screen.Element { return show(button("Pay", 100)) }
	for name, c := range map[string]struct {
		findTime     time.Duration
		page         func(open time.Duration) []*screen.Element
		reads, finds int
	}{
		"at rest":                {quick, resting, 1, 1},
		"found within one frame": {time.Millisecond, resting, 2, 1},
		"found too late":         {time.Second, resting, 2, 1},
		"sliding in":             {quick, func(open time.Duration) []*screen.Element { return show(button("Pay", 100+sliding(open))) }, 2, 2},
		"under a spinner":        {quick, func(time.Duration) []*screen.Element { return show(button("Pay", 100), text("Spinner", 300)) }, 2, 0},
		"above a rising keyboard": {quick, func(open time.Duration) []*screen.Element {
			return show(button("Pay", 100), element(screen.RoleKeyboard, "Keys", 400+sliding(open)))
		}, 2, 3},
	} {
		if at, reads, finds := tapNextThenPay(t, c.findTime, c.page); at.Y != 125 || reads != c.reads || finds != c.finds {
			t.Errorf("%s: touched at %v after %d reads and %d finds, want y = 125 after %d and %d", name, at, reads, finds, c.reads, c.finds)
		}
	}
}

func TestAFindIsNotAskedBeforeTheAppHasReacted(t *testing.T) {
	a := &findingApp{app: &app{}, findTime: 30 * time.Millisecond}
	a.draw = func() []*screen.Element { return show(button("Next", 0), button("Pay", 100)) }
	synctest.Test(t, func(t *testing.T) {
		session := NewSession(a, Options{Settle: time.Second})
		for _, name := range []string{"Next", "Pay"} {
			a.finds = 0
			if err := session.Step(t.Context(), tap(name), StepOptions{Timeout: patience}).Err; err != nil {
				t.Fatal(err)
			}
		}
	})
	if a.finds != 0 {
		t.Errorf("%d finds on a screen that may be about to be replaced", a.finds)
	}
}
