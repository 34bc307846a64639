package step

import (
	"fmt"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

// telling shows a Save button, and whatever say returns for the time since it was tapped. That is negative before the tap.
func telling(say func(since time.Duration) string) *app {
	a := &app{}
	a.draw = func() []*screen.Element {
		since := -time.Second
		if a.after(0) {
			since = time.Since(a.actedAt)
		}
		return show(button("Save", 0), text(say(since), 100))
	}
	return a
}

// inTurn says each of the words for that long, from the tap on, and the last for good.
func inTurn(each time.Duration, words ...string) *app {
	return telling(func(since time.Duration) string {
		if since < 0 {
			return "Ready"
		}
		return words[min(int(since/each), len(words)-1)]
	})
}

func TestAbsenceIsTimedFromTheLastChange(t *testing.T) {
	mustFail(t, "Error is visible after 10s.", inTurn(800*time.Millisecond, "Working", "Error"), tap("Save"), notSee("Error"))
	mustFail(t, "Error is visible after 10s.", inTurn(800*time.Millisecond, "a", "b", "c", "d", "e", "f", "Error"), tap("Save"), notSee("Error"))
}

func TestWhatHasGoneNeedsNoLongWait(t *testing.T) {
	if took := mustPass(t, inTurn(time.Hour, "Saved"), tap("Save"), notSee("Ready")); took > 300*time.Millisecond {
		t.Errorf("took %s", took)
	}
}

func TestAClockOrACarouselDoesNotHoldAbsenceUp(t *testing.T) {
	for _, say := range []func(time.Duration) string{
		func(since time.Duration) string { return fmt.Sprint("Second ", int(since/(500*time.Millisecond))) },
		func(since time.Duration) string { return []string{"Tea", "Mugs"}[since.Abs()/(500*time.Millisecond)%2] },
	} {
		if took := mustPass(t, telling(say), tap("Save"), notSee("Error")); took > restlessLimit+2*time.Second {
			t.Errorf("took %s", took)
		}
	}
}

func TestAPageWithNothingDueEndsTheWaitEarly(t *testing.T) {
	for idle, early := range map[time.Duration]bool{time.Minute: true, 100 * time.Millisecond: false} {
		a := inTurn(time.Hour, "Saved")
		a.adjust = func(s *screen.Screen) { s.IdleFor = idle }
		if took := mustPass(t, a, tap("Save"), notSee("Error")); (took < 500*time.Millisecond) != early {
			t.Errorf("idle for %s: took %s", idle, took)
		}
	}
}

func TestAnErrorPageProvesNoAbsence(t *testing.T) {
	broken := func() *app {
		a := &app{draw: func() []*screen.Element { return show(text("Whoops", 0), button("Retry", 100)) }}
		a.adjust = func(s *screen.Screen) {
			s.Platform = screen.Web
			s.URL, s.Document = "http://shop.test/cart", screen.Document{Number: len(a.actions), Status: 500}
		}
		return a
	}
	const denial, seen = `Verify "Sign out" is not visible`, `Verify "Whoops" is visible`
	mustPass(t, broken(), written(seen, denial)...)
	for _, steps := range [][]string{{denial}, {`Verify the URL contains "/cart"`, denial}, {seen, "Tap Retry", denial}} {
		mustFailWith(t, "answered with status 500", broken(), written(steps...)...)
	}
}

func TestSlowReadsDoNotUseAStepUp(t *testing.T) {
	a := &app{slowBy: 8 * time.Second}
	a.draw = func() []*screen.Element {
		if a.reads < 3 {
			return show(text("Loading", 0))
		}
		return show(button("Go", 0))
	}
	mustPass(t, a, tap("Go"), notSee("Error"))
}

func TestACanvasThatCannotBeReadProvesNoAbsence(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	game := &app{draw: func() []*screen.Element {
		canvas := element(screen.RoleImage, "", 100)
		canvas.Class, canvas.Bounds.Bottom = "canvas", 600
		return show(button("Pause", 0), canvas)
	}}
	mustFailWith(t, "needs tesseract", game, written(`Verify "Game over" is not visible`)...)
}
