package planner

import (
	"strings"
	"testing"
)

const goal = "Somehow get hold of the cheapest mug for {{env:WHO}}"

func mugFlow(buy, ending string) []string {
	return on("heading 'Mugs' field 'Recipient' button '"+buy+"' #buy", "heading 'Mugs' field 'Recipient' button '"+buy+"' #buy", "heading '"+ending+"'")
}

func withProcedure(t *testing.T) *project {
	p := newProject(t, goal)
	p.vars["WHO"], p.UpdateLock = "Ada", true
	model := p.script("type Recipient=Ada", "tap Buy", "done")
	p.expect("passed", mugFlow("Buy", "Thank you"), `model type field "Recipient" = Ada`, `model tap button "Buy"`)
	if last := model.questions[2]; len(last.Done) != 2 || !strings.HasSuffix(last.Clause, "for Ada") {
		t.Errorf("the model was asked %+v", last)
	}
	p.UpdateLock = false
	return p
}

func TestAModelsProcedureReplaysWithNoModelCall(t *testing.T) {
	p := withProcedure(t)
	model := p.script()
	p.vars["WHO"] = "Bob"
	for _, p.Locked = range []bool{true, false} {
		p.expect("passed", mugFlow("Buy", "Thank you"), `lock type field "Recipient" = Bob`, `lock tap button "Buy"`)
	}
	p.TestID, p.File = "b", "b.yaml"
	p.write(goal)
	p.expect("passed", mugFlow("Buy", "Thank you"), `memory type field "Recipient" = Bob`, `memory tap button "Buy"`)
	p.expect("passed", mugFlow("Buy", "Thank you"), `cache type field "Recipient" = Bob`, `cache tap button "Buy"`)
	if len(model.questions) > 0 {
		t.Errorf("the model was asked %+v", model.questions)
	}
}

func TestAReplayedProcedureCannotHideARegression(t *testing.T) {
	p := withProcedure(t)
	p.Model = nil
	p.expect("failed", mugFlow("Buy", "Something went wrong"))
	p.expect("failed", mugFlow("Sell", "Thank you"))
	p.script("tap Sell", "done")
	if o := p.expect("failed", mugFlow("Sell", "Thank you")); !strings.Contains(o.last.Message, "changes the meaning") {
		t.Errorf("got %q", o.last.Message)
	}
	p.script()
	p.expect("healed", mugFlow("Purchase", "Thank you"))
	p.Strict = true
	p.expect("failed", mugFlow("Purchase", "Thank you"))
	p.accept()
	p.expect("passed", mugFlow("Purchase", "Thank you"))
}

func TestWhenTheModelIsNotAsked(t *testing.T) {
	for name, c := range map[string]struct {
		step, screen string
		locked       bool
	}{
		"a failed literal check": {`Verify "Paid" is visible`, "text 'Unpaid'", false},
		"a hard stop":            {"Tap Place order", "button 'Cancel order'", false},
		"an ambiguous target":    {"Tap Edit", "button 'Edit' text 'x' button 'Edit'", false},
		"a disabled target":      {"Tap Save", "button 'Save' disabled", false},
		"a locked run":           {goal, "button 'Buy'", true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.step)
			model := p.script("holds")
			p.Locked, p.vars["WHO"] = c.locked, "Ada"
			if p.expect("failed", on(c.screen)); len(model.questions) > 0 {
				t.Error("it was asked")
			}
		})
	}
}

func TestAModelsAnswersAreChecked(t *testing.T) {
	const page = "heading 'Mug' field 'Note' button 'Add to wishlist' button 'Gimme' button 'Delete account'"
	for name, c := range map[string]struct {
		step, want string
		answers    []string
	}{
		"unlike words":         {`Tap "Get it"`, "healed", []string{"tap Gimme", "done"}},
		"another meaning":      {"Tap Add to basket", "failed", []string{"tap Add to wishlist", "done"}},
		"a drastic detour":     {goal, "failed", []string{"tap Delete account", "done"}},
		"done with nothing":    {goal, "failed", []string{"done"}},
		"typing into a button": {goal, "failed", []string{"type Gimme=x", "done"}},
		"an unnamed secret":    {goal, "failed", []string{"type Note={{secret:KEY}}", "done"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.step)
			p.vars["WHO"] = "Ada"
			p.script(c.answers...)
			if o := p.expect(c.want, on(page)); c.want == "failed" && len(o.acts) > 0 {
				t.Errorf("it did %q", o.acts)
			}
		})
	}
}

func TestAVerdictIsReusedOnlyForTheSameScreen(t *testing.T) {
	p := newProject(t, "The page should feel welcoming")
	model := p.script("holds", "fails")
	p.expect("passed", on("text 'Hello friend'"))
	p.expect("passed", on("text 'Hello friend'"))
	if len(model.questions) != 1 || !model.questions[0].Check {
		t.Fatalf("asked %+v", model.questions)
	}
	p.expect("failed", on("text 'Go away'"))
}
