package step

import (
	"testing"
	"time"

	"tapfarm/planner/screen"
)

// fieldApp has one field, which holds each of the values in turn as it is typed into.
func fieldApp(values ...string) *app {
	a := &app{}
	a.draw = func() []*screen.Element {
		field := element(screen.RoleField, "Name", 0)
		if n := len(a.actions); n > 0 {
			field.Value = values[min(n, len(values))-1]
		}
		return show(field)
	}
	return a
}

func TestTypedValuesAreReadBack(t *testing.T) {
	for _, c := range []struct {
		name, typed string
		held        []string
		times       int
		warned      bool
		failure     string
	}{
		{name: "exact", typed: "Grüße 中文 😀", held: []string{"Grüße 中文 😀"}, times: 1},
		{name: "formatted", typed: "5550100100", held: []string{"(555) 010-0100"}, times: 1},
		{name: "upper-cased", typed: "ab12", held: []string{"AB12"}, times: 1},
		{name: "masked", typed: "4242424242", held: []string{"•••••• 4242"}, times: 1},
		{name: "a date shown another way", typed: "01/02/2024", held: []string{"2024-01-02"}, times: 1},
		{name: "dropped once", typed: "anna@x.org", held: []string{"annax.org", "anna@x.org"}, times: 2},
		{name: "dropped under a format", typed: "5550100100", held: []string{"(555) 010-010", "(555) 010-0100"}, times: 2},
		{name: "limited in length", typed: "abcdef", held: []string{"abcd"}, times: 2, warned: true},
		{name: "digits only", typed: "a1b2", held: []string{"12"}, times: 2, warned: true},
		{name: "dropped twice", typed: "anna", held: []string{"ana"}, times: 2, failure: `field "Name" holds "ana", not "anna", after typing it twice.`},
		{name: "never arrives", typed: "anna", held: []string{""}, times: 2, failure: `field "Name" holds "", not "anna", after typing it twice.`},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := fieldApp(c.held...)
			outcome, _ := play(t, a, enter("Name", c.typed))
			failure := ""
			if outcome.Err != nil {
				failure = outcome.Err.Error()
			}
			if failure != c.failure || len(a.actions) != c.times || (len(outcome.Warnings) > 0) != c.warned {
				t.Errorf("typed %d times, warnings %q, failure %q", len(a.actions), outcome.Warnings, failure)
			}
		})
	}
}

func TestALaggingTreeHidesNoDroppedCharacter(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		typed := len(a.actions)
		if typed > 0 && !a.after(400*time.Millisecond) {
			typed--
		}
		field := element(screen.RoleField, "Search", 0)
		field.Value = []string{"", "mg", "mug"}[typed]
		if len(a.actions) == 0 {
			return show(field)
		}
		return show(field, element(screen.RoleText, "Loaded meanwhile", 1))
	}
	if mustPass(t, a, enter("Search", "mug")); len(a.actions) != 2 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestNothingIsRetypedOnceTheScreenMovedOn(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		if a.after(0) {
			return show(element(screen.RoleText, "Pick a name", 0), element(screen.RoleField, "Nickname", 0))
		}
		return show(element(screen.RoleText, "Enter the code", 0), element(screen.RoleField, "Code", 0))
	}
	if mustPass(t, a, enter("Code", "123456")); len(a.actions) != 1 {
		t.Errorf("performed %v", a.actions)
	}
}

func TestSwitchIsTappedAtMostOnce(t *testing.T) {
	turnOn := func() Decider {
		return do("Wi-Fi", func(e *screen.Element) screen.Action { return screen.Set{Control: e, On: true} })
	}
	switchApp := func(isOn func(*app) bool) *app {
		a := &app{}
		a.draw = func() []*screen.Element {
			control := element(screen.RoleSwitch, "Wi-Fi", 0)
			control.Checked = isOn(a)
			return show(control)
		}
		return a
	}
	already, working, stuck := switchApp(func(*app) bool { return true }), switchApp(func(a *app) bool { return a.after(0) }), switchApp(func(*app) bool { return false })
	mustPass(t, already, turnOn())
	mustPass(t, working, turnOn())
	mustFail(t, `switch "Wi-Fi" was tapped once and is still off after 10s.`, stuck, turnOn())
	if got := [...]int{len(already.actions), len(working.actions), len(stuck.actions)}; got != [...]int{0, 1, 1} {
		t.Errorf("taps: %v", got)
	}
}
