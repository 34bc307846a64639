package step

import (
	"strings"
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

func TestTypedValuesAreReadBack(t *testing.T) {
	for _, c := range []struct {
		typed   string
		held    []string
		times   int
		failure string
	}{
		{typed: "Grüße 中文 😀", held: []string{"Grüße 中文 😀"}, times: 1},
		{typed: "anna@x.org", held: []string{"annax.org", "anna@x.org"}, times: 2},
		{typed: "abcdef", held: []string{"abcd"}, times: 2, failure: `field "Name" holds "abcd", not "abcdef", after typing it twice.`},
		{typed: "anna", held: []string{""}, times: 2, failure: `field "Name" holds "", not "anna", after typing it twice.`},
		{typed: "one\ntwo", held: []string{"one\ntw"}, times: 1, failure: `field "Name" holds "one\ntw", not "one\ntwo".`},
	} {
		a := fieldApp(c.held...)
		outcome, _ := play(t, a, enter("Name", c.typed))
		failure := ""
		if outcome.Err != nil {
			failure, _, _ = strings.Cut(outcome.Err.Error(), "\n")
		}
		if failure != c.failure || len(a.actions) != c.times {
			t.Errorf("%q was typed %d times, failure %q", c.typed, len(a.actions), failure)
		}
	}
}

func TestFormattingThatKeepsTheMeaning(t *testing.T) {
	for want, pairs := range map[bool][]string{
		true: {
			"ab12=AB12", " Ada  L =Ada L", "it's=it’s", "ada=@ada", "ABCDEFGH=ABCD-EFGH", "sw1a1aa=SW1A 1AA", "DE89 3704=DE893704",
			"5550100100=(555) 010-0100", "555-010-0100=5550100100", "5550100100=+1 (555) 010-0100", "07700900123=+44 7700 900123",
			"5550100100=555.010.0100", "555.010.0100=(555) 010-0100", "4242424242424242=4242 4242 4242 4242", "1225=12/25", "12345=12345-____",
			"12.5=$12.50", "1000=1,000", "1234.5=1.234,50 €", "5=5 kg", "70=70%", "7=07", "-5=-5.00", "0.5=0.50", "01234=01234",
			"4242424242=•••••• 4242", "1234=••••", "01/02/2024=2024-01-02", "1/2/2024=01/02/2024", "01022024=01/02/2024",
			"March 5, 2024=2024-03-05", "2024-03-05=5 Mar 2024", "2:30 PM=14:30", "12:15 am=00:15", "2024-03-05=2024-03-05T00:00",
		},
		false: {
			"25=1", "25=2", "25=250", "25=-25", "-25=25", "12.50=1250", "12.50=12", "100=1.00", "12.55=12.6", "25=25K", "$5=€5", "5=old5", "01234=1234",
			"ada@example.com=other@example.com", "ada.l@x.org=adal@x.org", "ada1@x.org=ada1@xorg", "Mary Ann=MaryAnn", "O'Brien=OBrien", "José=Jos", "José=Jose",
			"anna=annaanna", "anna=anna!", "anna=", "a1b2=12", "abc=cba", "1.2.3=123", "12 Main St=12MainSt", "5550100100=(555) 010-010",
			"5550100100=+1 (555) 010-0199", "4242424242=•••••• 1111", "123456=••••", "01/02/2024=02/01/2024", "2024-03-05=2024-03-04", "2:30 PM=02:30",
		},
	} {
		for _, pair := range pairs {
			if typed, shown, _ := strings.Cut(pair, "="); sameValue(typed, shown) != want {
				t.Errorf("%q shown as %q: same is %v", typed, shown, !want)
			}
		}
	}
}

func TestAPasswordIsReadBackByItsLength(t *testing.T) {
	keeping := func(length int) *app {
		a := fieldApp("")
		a.adjust = func(s *screen.Screen) {
			if field := named(s, "Name"); a.after(0) {
				field.Filled, field.Length = true, length
			}
			named(s, "Name").Secure = true
		}
		return a
	}
	mustPass(t, keeping(7), enter("Name", "hunter2"))
	mustFail(t, `field "Name" holds 4 characters, not 7, after typing it twice.`, keeping(4), enter("Name", "hunter2"))
}

func TestOnlyACheckOfThatControlExcusesAChangedValue(t *testing.T) {
	form := func() *app {
		a := fieldApp("Alex")
		field := a.draw
		a.draw = func() []*screen.Element {
			city := element(screen.RoleField, "City", 100)
			city.Value = "Oslo"
			return append(field(), city, button("Send", 200))
		}
		return a
	}
	const typing = "Type Alexandra into Name"
	mustPass(t, form(), written(typing, `Verify Name is "Alex"`)...)
	mustPass(t, form(), written(typing+` and verify Name is "Alex"`)...)
	mustPass(t, form(), written(typing, "Type Oslo into City", `Verify City is "Oslo"`, `Verify Name is "Alex"`)...)
	for _, then := range [][]string{{}, {`Verify City is "Oslo"`}, {"Verify Name is enabled"}, {"Verify Name is visible"}, {"Tap Send", `Verify Name is "Alex"`}} {
		mustFailWith(t, `holds "Alex", not "Alexandra"`, form(), written(append([]string{typing}, then...)...)[0])
	}
}

func TestAFieldThatEmptiesItself(t *testing.T) {
	saying := func(words string) *app {
		a := fieldApp("")
		field := a.draw
		a.draw = func() []*screen.Element {
			if a.after(0) {
				return append(field(), text(words, 100))
			}
			return field()
		}
		return a
	}
	mustPass(t, saying("urgent"), written("Type urgent into Name")...)
	mustPass(t, saying("Wrong code"), written("Type 123456 into Name", `Verify "Wrong code" is visible`)...)
	mustFailWith(t, `holds "", not "urgent"`, saying("Saving"), written("Type urgent into Name", `Verify "Saving" is visible`)...)
}

// box is a checkbox that goes through the positions, one for each tap.
func box(positions ...string) *app {
	a := &app{}
	a.draw = func() []*screen.Element {
		e, position := element(screen.RoleCheckbox, "All", 0), positions[min(len(a.actions), len(positions)-1)]
		e.Checkable, e.Checked, e.Mixed = true, position == "on", position == "mixed"
		return show(e, button("Save", 100))
	}
	return a
}

func TestAMixedCheckboxIsNeitherOnNorOff(t *testing.T) {
	for step, positions := range map[string][]string{"Uncheck All": {"mixed", "on", "off"}, "Check All": {"off", "mixed", "on"}, `Uncheck "All"`: {"mixed", "off"}} {
		a := box(positions...)
		if mustPass(t, a, written(step)...); len(a.actions) != len(positions)-1 {
			t.Errorf("%s through %v took %d taps", step, positions, len(a.actions))
		}
	}
	mustFailWith(t, "tapped once and is still mixed", box("mixed"), written("Uncheck All")...)
}

func TestAnInputThatTheAppTakesBack(t *testing.T) {
	undoing := func(timer time.Duration) *app {
		a := box("off", "on")
		a.adjust = func(s *screen.Screen) {
			if a.after(400 * time.Millisecond) {
				named(s, "All").Checked = false
			} else if a.after(0) {
				s.ReactsIn = timer
			}
		}
		return a
	}
	mustFailWith(t, "is still off", undoing(time.Millisecond), written("Check All", "Tap Save")...)
	mustFailWith(t, "and then lost it", undoing(0), written("Check All", `Verify "Oops" is not visible`)...)
	mustPass(t, undoing(0), written("Check All", "Wait 1 second", "Verify All is unchecked")...)
	mustFailWith(t, "and then lost it", undoing(0), written("Check All")...)
}

func TestAChoiceIsReadBack(t *testing.T) {
	dropDown := func(ends string) *app {
		a := &app{}
		a.draw = func() []*screen.Element {
			list := element(screen.RoleSelect, "Country", 0)
			if list.Value = "Spain"; len(a.actions) == 1 {
				return show(element(screen.RoleOption, "Spain", 100), element(screen.RoleOption, "France", 150), element(screen.RoleOption, "Italy", 200))
			} else if len(a.actions) > 1 {
				list.Value = ends
			}
			return show(list)
		}
		return a
	}
	const step = "Select France from Country"
	mustPass(t, dropDown("France"), written(step)...)
	mustPass(t, dropDown("FR"), written(step)...)
	mustFailWith(t, `shows "Spain" after option "France" was tapped`, dropDown("Spain"), written(step)...)
	mustFailWith(t, `shows "Italy"`, dropDown("Italy"), written(step)...)

	deadRadio := &app{draw: func() []*screen.Element {
		radio := element(screen.RoleRadio, "Large", 0)
		radio.Checkable = true
		return show(radio)
	}}
	mustFailWith(t, "is still off", deadRadio, written("Check Large")...)
}

func TestSlidersAreReadBack(t *testing.T) {
	for _, c := range []struct {
		platform        screen.Platform
		option, was, is string
		holds           bool
	}{
		{screen.Web, "70", "10", "70", true}, {screen.Web, "70", "10", "10", false}, {screen.Web, "70", "10", "50", false},
		{screen.Web, "3", "Low", "High", true}, {screen.Web, "3", "Low", "Low", false},
		{screen.Android, "70", "10.0", "70.0", true}, {screen.Android, "70%", "1.0", "7.0", true}, {screen.Android, "70%", "1.0", "1.0", false},
		{screen.IOS, "70%", "10%", "68%", true}, {screen.IOS, "70%", "10%", "50%", false},
	} {
		if s := (selected{&screen.Element{Value: c.was}, c.option}); s.sliderHolds(c.is, c.platform) != c.holds {
			t.Errorf("%+v", c)
		}
	}
}

func TestAnInputIsWatchedPastChecksAndCaretKeys(t *testing.T) {
	capping := func() *app {
		a := &app{}
		a.draw = func() []*screen.Element {
			field := element(screen.RoleField, "Seats", 0)
			if a.after(500 * time.Millisecond) {
				field.Value = "2"
				return show(field, button("Save", 100), button("Updated", 200))
			} else if a.after(0) {
				field.Value = "3"
				return show(field, button("Save", 100))
			}
			return show(field)
		}
		return a
	}
	const typing, updated = "Type 3 into Seats", `Verify "Updated" is visible`
	mustFailWith(t, `holds "2", not "3"`, capping(), written(typing+" and press the End key", updated)...)
	mustFailWith(t, "and then lost it", capping(), written(typing, "Press the left arrow key")...)
	mustFailWith(t, "and then lost it", capping(), written(typing, `Verify "Save" is visible`, updated)...)
	mustPass(t, capping(), written(typing, "Press the End key", `Verify Seats is "2"`, updated)...)
	mustPass(t, capping(), written(typing, "Press Enter", updated)...)
}

func TestADropDownThatRevertsFailsItsOwnStep(t *testing.T) {
	a := &app{}
	a.draw = func() []*screen.Element {
		list := element(screen.RoleSelect, "Country", 0)
		switch list.Value = "Spain"; {
		case len(a.actions) == 1 || len(a.actions) == 2 && !a.after(100*time.Millisecond):
			chosen := element(screen.RoleOption, "France", 150)
			chosen.Checked = len(a.actions) == 2
			return show(element(screen.RoleOption, "Spain", 100), chosen)
		case len(a.actions) == 2 && !a.after(700*time.Millisecond):
			list.Value = "France"
		}
		return show(list, button("Save", 300))
	}
	mustFailWith(t, `shows "Spain" after option "France" was tapped`, a, written("Select France from Country", "Tap Save")...)
}
