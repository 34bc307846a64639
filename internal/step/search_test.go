package step

import (
	"strings"
	"testing"
	"time"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

func listApp(l *list) *app { return &app{draw: l.draw, react: l.react} }

func TestScrollsToAFarRowHoweverLongThatTakes(t *testing.T) {
	l := &list{rows: 200}
	a := &app{draw: l.draw, react: func(action screen.Action) error {
		time.Sleep(2 * time.Second)
		return l.react(action)
	}}
	if mustPass(t, a, tap("Row 180")); a.count("scroll") != 14 {
		t.Errorf("%d scrolls, want 14", a.count("scroll"))
	}
}

func TestFindsARowAboveWhereItStarted(t *testing.T) {
	mustPass(t, listApp(&list{rows: 60, offset: 2000}), see("Row 2"))
}

func TestSearchStopsAtTheEndAndNeverPullsToRefresh(t *testing.T) {
	l := &list{rows: 40}
	a := &app{draw: l.draw, react: func(action screen.Action) error {
		if scroll := action.(screen.Scroll); l.offset == 0 && scroll.Toward == screen.Up && scroll.Distance == 0 {
			t.Error("a full pull at the top")
		}
		return l.react(action)
	}}
	mustFail(t, "No Row 41 after 10s.", a, tap("Row 41"))
}

func TestEndlessListHasALimit(t *testing.T) {
	a := listApp(&list{rows: 3000})
	outcome, _ := play(t, a, tap("Nothing"))
	if outcome.Err == nil || !strings.Contains(outcome.Err.Error(), "stopped after 150 scrolls") || len(a.actions) != maxScrolls {
		t.Errorf("%v after %d scrolls", outcome.Err, len(a.actions))
	}
}

func TestNotVisibleNeverScrolls(t *testing.T) {
	a := listApp(&list{rows: 200})
	if mustPass(t, a, notSee("Row 180")); len(a.actions) > 0 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestSliverOfARowIsScrolledInFirst(t *testing.T) {
	a := listApp(&list{rows: 40, offset: 6})
	mustPass(t, a, tap("Row 17"))
	if at := a.actions[len(a.actions)-1].(screen.Tap).At; a.count("scroll") != 1 || at.Y > 700 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestOldScreenIsNotScrolledDuringATransition(t *testing.T) {
	l := &list{rows: 200}
	a := &app{}
	a.draw = func() []*screen.Element {
		if a.after(800 * time.Millisecond) {
			return show(button("Buy", 0))
		}
		return l.draw()
	}
	if mustPass(t, a, tap("Row 1"), tap("Buy")); a.count("scroll") > 0 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestHealingSeesEveryScreenfulOfAList(t *testing.T) {
	healed := false
	step := &once{decide: func(s planner.Situation) planner.Decision {
		if healed = healed || s.Stalled && named(s.Screen, "Row 30") != nil; healed {
			return tap("Row 30").decide(s)
		}
		return tap("Its old name").decide(s)
	}}
	mustPass(t, listApp(&list{rows: 80}), step)
}

func TestScrollToTheEnd(t *testing.T) {
	l := &list{rows: 100}
	mustPass(t, listApp(l), &once{decide: func(planner.Situation) planner.Decision {
		return planner.Decision{Kind: planner.Act, Action: screen.Scroll{Toward: screen.Down, Distance: -1}}
	}})
	if l.offset != 4200 {
		t.Errorf("stopped at %d", l.offset)
	}
}

func TestAShortListOnAWideScreenScrollsDown(t *testing.T) {
	wide := screen.Rect{Right: 400, Bottom: 100}
	card := func(left int) *screen.Element {
		return &screen.Element{Bounds: screen.Rect{Left: left, Right: left + 250, Bottom: 100}}
	}
	for want, rows := range map[screen.Direction][]*screen.Element{screen.Down: {button("a", 0), button("b", 50)}, screen.Right: {card(0), card(250)}} {
		if got := forwardIn(&screen.Element{Bounds: wide, Children: rows}); got != want {
			t.Errorf("scrolls %s, want %s", got, want)
		}
	}
}
