package step

import (
	"slices"
	"testing"
	"time"

	"tapfarm/planner/screen"
)

// touched is the name of what the last tap was for.
func (a *app) touched() string { return a.actions[len(a.actions)-1].(screen.Tap).Target.Name }

func TestAnExactMatchThatComesLateWins(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		if a.after(600 * time.Millisecond) {
			return show(button("Search", 0), button("East York", 100), button("York", 200))
		}
		return show(button("Search", 0), button("East York", 100), text(map[bool]string{true: "Searching"}[a.after(0)], 300))
	}
	if outcome, _ := play(t, a, written("Tap Search", "Tap York")...); outcome.Err != nil || a.touched() != "York" || outcome.Inexact != nil {
		t.Errorf("touched %s: %+v", a.touched(), outcome)
	}
}

func TestAListIsSearchedForAnExactMatch(t *testing.T) {
	for exactRow, want := range map[string]string{"Row 2": "York", "Row 70": "York", "none": "East York"} {
		l := &list{rows: 80, offset: 1500}
		a := listApp(l)
		a.adjust = func(s *screen.Screen) {
			for row, name := range map[string]string{"Row 35": "East York", exactRow: "York"} {
				if e := named(s, row); e != nil {
					e.Name = name
				}
			}
		}
		outcome, _ := play(t, a, written("Tap York")...)
		if outcome.Err != nil || a.touched() != want || slices.Contains(outcome.Inexact, `button "East York"`) != (want == "East York") {
			t.Errorf("with York at %s: %+v", exactRow, outcome)
		}
	}
}
