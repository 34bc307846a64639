package step

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// lateError is a form whose button takes the focus at once and shows an error after a delay.
func lateError(delay time.Duration) *app {
	a := &app{}
	a.draw = func() []*screen.Element {
		save := button("Save", 0)
		if save.Focused = a.after(0); a.after(delay) {
			return show(save, element(screen.RoleText, "Error", 100))
		}
		return show(save)
	}
	return a
}

func TestNegativeCheckWaitsForALateError(t *testing.T) {
	mustFail(t, "Error is visible after 10s.", lateError(900*time.Millisecond), tap("Save"), notSee("Error"))
}

func TestNegativeCheckWaitsOutASpinner(t *testing.T) {
	a := lateError(6 * time.Second)
	a.adjust = func(s *screen.Screen) { s.Busy = a.after(0) && !a.after(6*time.Second) }
	mustFail(t, "Error is visible after 10s.", a, tap("Save"), notSee("Error"))
}

func TestNegativeCheckPassesAfterTheSettleTime(t *testing.T) {
	took := mustPass(t, lateError(time.Hour), tap("Save"), notSee("Error"))
	if took < time.Second || took > 1300*time.Millisecond {
		t.Errorf("took %s, want just over the settle time", took)
	}
}

func TestCheckThatHeldBeforeTheActionIsNotALeftover(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		if a.after(500 * time.Millisecond) {
			return show(button("Signed out", 0))
		}
		return show(button("Save", 0), button("Welcome", 100))
	}
	mustFail(t, "No Welcome after 10s.", a, tap("Save"), see("Welcome"))
}

func TestRequestsOnAStillScreen(t *testing.T) {
	a := lateError(0)
	mustPass(t, a, tap("Save"))
	if a.reads != 2 || len(a.actions) != 1 {
		t.Errorf("a tap took %d reads and %d actions, want 2 and 1", a.reads, len(a.actions))
	}
	a = lateError(0)
	mustPass(t, a, tap("Save"), see("Error"), tap("Error"))
	if a.reads != 4 {
		t.Errorf("%d reads, want 4: the check's read also serves the next tap", a.reads)
	}
}

func TestMovingTargetIsTouchedWhereItStops(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element { return show(button("Go", min(a.reads*40, 400))) }
	mustPass(t, a, tap("Go"))
	if at := a.actions[0].(screen.Tap).At; at.Y != 425 {
		t.Errorf("tapped at %v, want y = 425", at)
	}
}

func TestScreenThatNeverSettlesIsTakenAsItIs(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element { return show(button("Go", 0), button(fmt.Sprint(a.reads), 100)) }
	if took := mustPass(t, a, tap("Go"), notSee("Error")); took > restlessLimit+time.Second {
		t.Errorf("took %s", took)
	}
}

func TestSecondTapOnTheSameButtonWaitsForTheNextPage(t *testing.T) {
	a := &app{}
	var gaps []time.Duration
	var last time.Time
	a.react = func(screen.Action) error {
		gaps, last = append(gaps, time.Since(last)), time.Now()
		return nil
	}
	a.draw = func() []*screen.Element {
		return show(button("Next", 0), button(fmt.Sprint("Page ", a.after(700*time.Millisecond)), 100))
	}
	mustPass(t, a, tap("Next"), tap("Next"))
	if gaps[1] < 700*time.Millisecond {
		t.Errorf("the second tap came %s after the first, on the old page", gaps[1])
	}
}

func TestBlockedTargetsAreNeverTouched(t *testing.T) {
	for want, block := range map[string]func(*screen.Element){
		`button "Pay" is still disabled after 10s.`: func(e *screen.Element) { e.Disabled = true },
		`button "Pay" is still covered by image "Ad" after 10s.`: func(e *screen.Element) {
			e.Reach, e.Cover = screen.Covered, element(screen.RoleImage, "Ad", 0)
		},
	} {
		a := &app{draw: func() []*screen.Element {
			pay := button("Pay", 0)
			block(pay)
			return show(pay)
		}}
		if mustFail(t, want, a, tap("Pay")); len(a.actions) > 0 {
			t.Errorf("performed %v", a.actions)
		}
	}
}

func TestKeyboardIsHiddenOnceAndWaitedFor(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		send := button("Send", 700)
		if !a.after(400 * time.Millisecond) {
			send.Reach = screen.UnderKeyboard
		}
		return show(send)
	}
	mustPass(t, a, tap("Send"))
	if len(a.actions) != 2 || a.count("hide_keyboard") != 1 || a.count("tap") != 1 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestLateRungsStartAfterTwoQuietSeconds(t *testing.T) {
	a := &app{draw: func() []*screen.Element { return show(button("Log in", 0)) }}
	healed := false
	step := &once{decide: func(s planner.Situation) planner.Decision {
		if healed = healed || s.Stalled; !healed {
			return tap("Sign in").decide(s)
		}
		decision := tap("Log in").decide(s)
		decision.Rung, decision.Healed = planner.ByHeal, "renamed"
		return decision
	}}
	outcome, took := play(t, a, step)
	if outcome.Err != nil || outcome.Rung != planner.ByHeal || len(outcome.Heals) != 1 || outcome.Screenshot == nil {
		t.Errorf("%+v", outcome)
	}
	if took < stallTime || took > stallTime+500*time.Millisecond {
		t.Errorf("healed after %s", took)
	}
}

func TestASlowDeciderStillActs(t *testing.T) {
	a := &app{draw: func() []*screen.Element { return show(button("Go", 0)) }}
	mustPass(t, a, &once{decide: func(s planner.Situation) planner.Decision {
		time.Sleep(2 * freshFor)
		return tap("Go").decide(s)
	}})
}

func TestLateRungsAreAskedOncePerScreen(t *testing.T) {
	asked := 0
	step := &once{decide: func(s planner.Situation) planner.Decision {
		decision := tap("Place order").decide(s)
		if s.Stalled {
			asked++
			decision.Near, decision.Note = []string{`button "Cancel order"`}, "Not healed"
		}
		return decision
	}}
	a := &app{draw: func() []*screen.Element { return show(button("Cancel order", 0)) }}
	mustFail(t, "No Place order after 10s.\nClosest: button \"Cancel order\". Not healed.", a, step)
	if asked != 1 {
		t.Errorf("asked %d times", asked)
	}
}

func TestOnlyAnActionThatDidNotHappenIsRepeated(t *testing.T) {
	for failure, taps := range map[error]int{screen.ErrNotPerformed: 2, errors.New("timed out"): 1} {
		a := &app{draw: func() []*screen.Element { return show(button("Pay", 0)) }}
		a.react = func(screen.Action) error {
			if len(a.actions) == 1 {
				return failure
			}
			return nil
		}
		if outcome, _ := play(t, a, tap("Pay")); a.count("tap") != taps || (outcome.Err == nil) != (taps == 2) {
			t.Errorf("after %q: %d taps, %v", failure, a.count("tap"), outcome.Err)
		}
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		a := &app{draw: func() []*screen.Element { return show(button("A", 0)) }}
		started := time.Now()
		outcome := NewSession(a, Options{}).Step(ctx, tap("B"), StepOptions{Timeout: time.Hour})
		if !errors.Is(outcome.Err, context.Canceled) || time.Since(started) > time.Second+readTime || Explain(outcome.Err).Category != result.Environment {
			t.Errorf("%v after %s", outcome.Err, time.Since(started))
		}
	})
}

func TestReadBackServesTheNextTouch(t *testing.T) {
	a := fieldApp("anna")
	field := a.draw
	a.draw = func() []*screen.Element { return append(field(), button("Save", 100)) }
	if mustPass(t, a, enter("Name", "anna"), tap("Save")); a.reads != 3 {
		t.Errorf("%d reads, want 3", a.reads)
	}
}

func TestTheTimeWaitedFollowsTheFirstSentence(t *testing.T) {
	a := &app{draw: func() []*screen.Element { return show(element(screen.RoleText, "Sorry. It could not be placed", 0)) }}
	mustFailWith(t, `No "placed" on screen after 10s. Those words`, a, written(`Verify "placed" is visible`)...)
	mustFailWith(t, `No "Done. \"Yes\". Bye" on screen after 10s.`, a, written(`Verify 'Done. "Yes". Bye' is visible`)...)
}
