package planner

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/planner/internal/sketch"
)

func checkoutWith(button string) []string {
	return on(fmt.Sprintf("heading 'Payment' field 'Email' #email button '%s' #go text 'Secure'", button))
}

func TestAHealStaysVisibleUntilItIsAccepted(t *testing.T) {
	p := newProject(t, `Tap "Place order"`)
	p.UpdateLock = true
	p.expect("passed", checkoutWith("Place order"), `grounder tap button "Place order"`)
	p.UpdateLock = false
	before := p.tracked()
	p.expect("healed", checkoutWith("Complete purchase"), `heal tap button "Complete purchase"`)
	if again := p.expect("healed", checkoutWith("Complete purchase"), `cache tap button "Complete purchase"`); again.stalls > 0 {
		t.Error("a cached heal was waited for again")
	}
	if p.tracked() != before {
		t.Errorf("a heal changed tracked files:\n%s", p.tracked())
	}
	if h := p.onlyHeal(); h.Before != `button "Place order"` || h.After != `button "Complete purchase"` || h.Line != 2 || h.Run != "0001" {
		t.Errorf("the heal is %+v", h)
	}
	p.accept()
	if !strings.Contains(p.tracked(), `- Tap "Complete purchase"`) {
		t.Errorf("the step was not rewritten:\n%s", p.tracked())
	}
	p.Locked = true
	p.expect("passed", checkoutWith("Complete purchase"), `lock tap button "Complete purchase"`)
}

func TestDriftDoesNotCompound(t *testing.T) {
	p := newProject(t, "Tap Save")
	p.expect("passed", checkoutWith("Save"))
	p.expect("healed", checkoutWith("Submit"))
	// "Send" is kin to "Submit", and not to what was accepted.
	p.expect("failed", checkoutWith("Send"))
}

func TestARejectedHealFails(t *testing.T) {
	p := newProject(t, `Tap "Sign in"`)
	p.expect("passed", checkoutWith("Sign in"))
	p.expect("healed", checkoutWith("Log in"))
	if _, err := p.Store.Reject(p.onlyHeal().ID); err != nil {
		t.Fatal(err)
	}
	if o := p.expect("failed", checkoutWith("Log in")); !strings.Contains(o.last.Note, "rejected") {
		t.Errorf("the note is %q", o.last.Note)
	}
	p.expect("passed", checkoutWith("Sign in"))
	p.expect("failed", checkoutWith("Log in"))
}

func TestStrictAndLockedRunsFailInsteadOfHealing(t *testing.T) {
	p := newProject(t, "Tap Sign in")
	p.Locked = true
	if o := p.expect("failed", checkoutWith("Sign in")); !strings.Contains(o.last.Message, "a.lock.yaml has no target") {
		t.Errorf("with no lock: %q", o.last.Message)
	}
	p.Locked, p.UpdateLock = false, true
	p.expect("passed", checkoutWith("Sign in"))
	p.expect("healed", checkoutWith("Log in"))
	p.UpdateLock, p.Strict = false, true
	p.expect("failed", checkoutWith("Log in"))
	p.Strict, p.Locked = false, true
	if o := p.expect("failed", checkoutWith("Log in")); !strings.Contains(o.last.Message, "stale") {
		t.Errorf("with a stale lock: %q", o.last.Message)
	}
	p.write("Tap Sign in", "Verify Secure is visible")
	if o := p.expect("failed", checkoutWith("Sign in"), `lock tap button "Sign in"`); !strings.Contains(o.last.Message, "no entry") {
		t.Errorf("with a new step: %q", o.last.Message)
	}
}

func TestUnreadableTargetsPassNothing(t *testing.T) {
	for _, file := range []string{"a.lock.yaml", "memory/tests/a/targets.lock.yaml"} {
		p := newProject(t, "Tap Sign in")
		p.expect("passed", checkoutWith("Sign in"))
		if err := os.WriteFile(filepath.Join(p.Store.Root, file), []byte("version: 1\n<<<<<<< HEAD\nplans: []"), 0o644); err != nil {
			t.Fatal(err)
		}
		if o := p.expect("failed", checkoutWith("Sign in")); !strings.Contains(o.last.Message, filepath.Base(file)+":2") {
			t.Errorf("got %q", o.last.Message)
		}
	}
}

func TestWhatTheGrounderWouldTakeIsStillHeldToItsIdentity(t *testing.T) {
	const rows = "list (row (text 'Order A' %s) row (text 'Order B' %s))"
	named := func(title string) string {
		return "list (row (text 'Wei' button 'Pay') row (text '" + title + "' button 'Pay'))"
	}
	for name, c := range map[string]struct{ step, was, now, want string }{
		"a new id":               {"Tap Save", "button 'Save' #a", "button 'Save' #b", "passed"},
		"a count":                {"Tap Cart", "link 'Cart (1)' #a", "link 'Cart (2)' #a", "healed"},
		"only its id is left":    {"Tap Checkout", "button 'Checkout' #checkout", "button 'Get a quote' #checkout", "failed"},
		"a wider action":         {"Tap Delete", "button 'Delete' #a", "button 'Delete account' #a", "failed"},
		"another field":          {"Type x into Name", "field 'Name' #a", "field 'Company name' #a", "failed"},
		"a namesake is left":     {"Tap the Help button", "link 'Help' /faq text 'Stuck?' button 'Help' #chat", "link 'Help' /faq text 'Stuck?'", "failed"},
		"another row":            {"Tap Cancel", fmt.Sprintf(rows, "button 'Cancel'", ""), fmt.Sprintf(rows, "", "button 'Cancel'"), "failed"},
		"covered by its like":    {"Tap Continue", "heading 'Pay' button 'Continue' #a", "heading 'Pay' covered button 'Continue' #a covered dialog 'Offer' (button 'Continue')", "failed"},
		"disabled":               {"Tap Save", "button 'Save' #a", "button 'Save' #a disabled button 'Apply'", "failed"},
		"an assertion":           {`Verify "Sign in" is visible`, "button 'Sign in' #a", "button 'Log in' #a", "failed"},
		"another first row":      {"Tap the first row", fmt.Sprintf(rows, "", ""), "list (row (text 'News') row (text 'Order A'))", "passed"},
		"a row of a longer name": {`Tap Pay next to "Tom"`, named("Tom"), named("Tom Jr"), "failed"},
		"a row's texts are joined": {
			`Tap Pay next to "Tom"`, "list (row (text 'Wei' button 'Pay') row (text 'Tom' text 'Leeds' button 'Pay'))", named("Tom, Leeds"), "healed",
		},
		"a row gets a badge":     {`Tap Pay next to "Tom"`, named("Tom"), named("Tom (new)"), "healed"},
		"a row's number changes": {`Tap Pay next to "Invoice"`, named("Invoice 41"), named("Invoice 42"), "passed"},
		"a tab of like meaning is left": {
			"Tap Create note", "group (tab 'New note') group (heading 'Write' button 'Create note' #a)", "group (tab 'New note') group (heading 'Write')", "failed",
		},
		"its id is left in the named section": {
			`Type x into City under "Billing"`, "heading 'Billing' field 'City' #city", "heading 'Billing' field 'Country' #city", "failed",
		},
		"a dialog asks about everything": {"Tap Remove", "dialog 'Remove Tom?' (button 'Remove')", "dialog 'Remove all members?' (button 'Remove')", "failed"},
		"a dialog is answered by yes":    {"Tap Remove", "dialog 'Remove Tom?' (button 'Remove' #a)", "dialog 'Remove Tom?' (button 'Confirm' #a)", "healed"},
		"a dialog's way out becomes yes": {"Tap Cancel", "dialog 'Cancel order?' (button 'Cancel' #a)", "dialog 'Cancel order?' (button 'Confirm' #a)", "failed"},
		"its value names another field": {
			`Type "ear" into "Search drugs"`, "field 'Search drugs' row (text 'Ear drops' field 'Quantity')", "field 'Search orders' row (text 'Ear drops' field 'Quantity')", "failed",
		},
		"only its words are left": {"Tap Save", "button 'Save' #a text 'Hi'", "text 'Save' #a text 'Hi'", "failed"},
		"two labels are traded": {
			"Type x into Email", "text 'A' field 'Email' #mail field 'Phone' #tel text 'B'", "text 'A' field 'Phone' #mail field 'Email' #tel text 'B'", "failed",
		},
		"two ids are traded": {
			"Type x into Email", "text 'A' field 'Email' #mail field 'Phone' #tel text 'B'", "text 'A' field 'Email' #tel field 'Phone' #mail text 'B'", "passed",
		},
		"two fields change places": {
			"Type x into Email", "text 'A' field 'Email' #mail field 'Phone' #tel text 'B'", "text 'A' field 'Phone' #tel field 'Email' #mail text 'B'", "passed",
		},
		"a caption moves into the hint": {"Type x into Email", "text 'Welcome' text 'Email' field #a", "text 'Welcome' field hint='Email' #a", "passed"},
		"only the hint is as it was":    {"Type x into Email", "text 'Email' field hint='you@example.com' #a", "text 'Phone' field hint='you@example.com' #a", "failed"},
		"a symbol says otherwise":       {"Tap More", "button '+' label='More' #a", "button 'ⓘ' label='More information' #a", "failed"},
		"a place is vacated": {
			"Tap the first Cancel button", fmt.Sprintf(rows, "button 'Cancel'", "button 'Cancel'"), fmt.Sprintf(rows, "", "button 'Cancel'"), "failed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.step)
			p.expect("passed", on(c.was))
			p.expect(c.want, on(c.now))
		})
	}
}

func TestPlainTextThatAnswersATapIsStillTheControl(t *testing.T) {
	p := newProject(t, "Tap Save")
	p.expect("passed", on("button 'Save' #a"))
	p.expect("passed", on("text 'Save' #a", "text 'Saved'"))
}

func TestAKeyboardThatLeavesIsNoAnswer(t *testing.T) {
	before := sketch.Screen("text 'Save' keyboard (button 'q')")
	before.Keyboard = before.Elements[2].Bounds
	if answered(before, sketch.Screen("text 'Save' link 'Help'")) || !answered(before, sketch.Screen("text 'Saved' link 'Help'")) {
		t.Error("only a change in what was there before is an answer")
	}
}

func TestAnOptionIsHeldToWhatItsValuePicked(t *testing.T) {
	listing := func(options string) []string { return on("button 'Priority'", "button 'Priority' list ("+options+")") }
	chips := func(options string) []string { return on("group (heading 'Priority' " + options + ")") }
	for _, c := range []struct {
		screens func(string) []string
		role    string
	}{{listing, "option"}, {chips, "radio"}} {
		with := func(name string) []string { return c.screens(c.role + " 'Low' " + c.role + " '" + name + "'") }
		p := newProject(t, `Select "High" from Priority`)
		p.UpdateLock = true
		p.expect("passed", with("High"))
		p.expect("failed", with("Very high"))
		p.UpdateLock = false
		p.expect("healed", with("High ★"))
		p.accept()
		p.Locked = true
		p.expect("passed", with("High ★"))
		p.Locked = false
		p.write(`Select "Low" from Priority`)
		p.expect("passed", with("High"))
	}
}

func TestAnAcceptedCountMayKeepChanging(t *testing.T) {
	p := newProject(t, "Tap Cart")
	p.expect("passed", on("link 'Cart (1)' #a"))
	p.expect("healed", on("link 'Cart (2)' #a"))
	p.accept()
	p.expect("passed", on("link 'Cart (3)' #a"))
}

func TestAStoredLocatorThatNowMatchesAnotherControlIsNotReplayed(t *testing.T) {
	p := newProject(t, "Tap Place order")
	p.expect("passed", checkoutWith("Place order"))
	p.expect("passed", checkoutWith("Place order"), `cache tap button "Place order"`)
	if o := p.expect("failed", checkoutWith("Cancel order")); len(o.acts) > 0 || !strings.Contains(o.last.Note, `"cancel" changes the meaning`) {
		t.Errorf("did %q, and noted %q", o.acts, o.last.Note)
	}
}

func TestAReplayWaitsLikeAFirstRun(t *testing.T) {
	p := newProject(t, "Tap Place order")
	p.UpdateLock = true
	p.expect("passed", checkoutWith("Place order"))
	for _, p.Locked = range []bool{false, true} {
		step := New(p.Options).Begin(Input{Text: p.steps[0]})
		for _, early := range []string{"progress", "heading 'Payment' field 'Email' #email button 'Buy now' #go text 'Secure'"} {
			if d := step.Decide(t.Context(), Situation{Screen: sketch.Screen(early)}); d.Kind != Scroll && d.Kind != Wait {
				t.Errorf("before the page is ready: %+v", d)
			}
		}
		if d := step.Decide(t.Context(), Situation{Screen: sketch.Screen(checkoutWith("Place order")[0])}); d.Kind != Act || d.Rung != ByLock {
			t.Errorf("once it is: %+v", d)
		}
	}
}

func TestValuesAreParameters(t *testing.T) {
	p := newProject(t, "Type {{env:MAIL}} into Email")
	p.vars["MAIL"] = "ada@example.com"
	p.expect("passed", checkoutWith("Pay"))
	p.vars["MAIL"] = "bob@example.com"
	p.expect("passed", checkoutWith("Pay"), `cache type field "Email" = bob@example.com`)
	p.write("Verify Secure is visible", `Type "eve@example.com" into Email`)
	p.expect("passed", checkoutWith("Pay"), `cache type field "Email" = eve@example.com`)
	if strings.Contains(p.tracked(), "ada@") {
		t.Errorf("a value is stored:\n%s", p.tracked())
	}
}

func TestAVariableChoosesTheRow(t *testing.T) {
	rows := func(button string) []string {
		return on(fmt.Sprintf("list (row (text 'Blue mug' button '%[1]s') row (text 'Red cap' button '%[1]s'))", button))
	}
	p := newProject(t, `Tap "Buy" next to "{{env:ITEM}}"`)
	for _, c := range []struct{ item, button, want string }{
		{"Blue mug", "Buy", "passed"}, {"Red cap", "Buy", "passed"}, {"Green hat", "Buy", "failed"}, {"Red cap", "Order", "healed"}, {"Green hat", "Order", "failed"},
	} {
		p.vars["ITEM"] = c.item
		p.expect(c.want, rows(c.button))
	}
}

func TestASecretIsLockedAndNotCached(t *testing.T) {
	p := newProject(t, "Type {{secret:KEY}} into Email")
	p.UpdateLock = true
	p.expect("passed", checkoutWith("Pay"))
	if entries, err := p.Store.CacheEntries(); len(entries) > 0 || err != nil {
		t.Errorf("cached: %+v, %v", entries, err)
	}
	p.Locked = true
	p.expect("passed", checkoutWith("Pay"), `lock type field "Email" = {{secret:KEY}}`)
}

func TestOnlyAPassStoresAndOnlyNewsChangesFiles(t *testing.T) {
	flow := on("heading 'Cart' button 'Next'", "heading 'Address' button 'Next'", "heading 'Done' text 'Thanks'")
	p := newProject(t, "Tap Next", "Tap Next", "Verify Thanks is visible")
	p.UpdateLock = true
	empty := p.tracked()
	p.expect("failed", flow[:2])
	if entries, _ := p.Store.CacheEntries(); p.tracked() != empty || len(entries) > 0 {
		t.Errorf("a failed run stored %v:\n%s", entries, p.tracked())
	}
	first, files := p.expect("passed", flow), p.tracked()
	if again := p.expect("passed", flow); again.learned != nil || p.tracked() != files {
		t.Errorf("the same run learned %s", again.learned)
	}
	elsewhere := newProject(t, p.steps...)
	if _, err := elsewhere.Store.Import([]json.RawMessage{first.learned}); err != nil || elsewhere.tracked() != files {
		t.Errorf("the export gave %v:\n%s\nand the run:\n%s", err, elsewhere.tracked(), files)
	}
}

func TestRoutesAreConfirmedOrGo(t *testing.T) {
	p := newProject(t, "Tap Next", "Verify Thanks is visible")
	leads := func() (to []string) {
		for _, entity := range p.Store.Entities() {
			for _, flow := range entity.Flows {
				to = append(to, fmt.Sprint(flow.To, " ", flow.Trust))
			}
		}
		return to
	}
	for _, c := range []struct{ to, want string }{
		{"Done", "Done 1"}, {"Receipt", "Done 0.65"}, {"Done", "Done 0.85"}, {"Receipt", "Done 0.5"}, {"Receipt", "Done 0.15"}, {"Receipt", ""},
	} {
		p.expect("passed", on("heading 'Cart' button 'Next'", "heading '"+c.to+"' text 'Thanks'"))
		if got := strings.Join(leads(), ", "); !strings.Contains(got, c.want) || c.want == "" && got != "Receipt 1" {
			t.Fatalf("after a run to %s: %s", c.to, got)
		}
	}
	if o := p.expect("failed", on("heading 'Help' text 'Ask'")); !strings.Contains(o.last.Note, `"Cart"`) {
		t.Errorf("the note is %q", o.last.Note)
	}
}

func TestAnAcceptedAliasServesOtherTests(t *testing.T) {
	p := newProject(t, "Tap Place order")
	p.expect("passed", checkoutWith("Place order"))
	p.expect("healed", checkoutWith("Buy now"))
	p.accept()
	p.TestID, p.File = "b", "b.yaml"
	p.write("Tap Place order")
	p.NoMemory = true
	p.expect("failed", checkoutWith("Buy now"))
	p.NoMemory = false
	p.expect("healed", checkoutWith("Buy now"), `memory tap button "Buy now"`)
}

func TestATargetIsNotTakenForItsOwnLookalike(t *testing.T) {
	const rows = "list (row (text 'Mug' button 'Remove') row (text '%s' button 'Remove'))"
	panel, reordered := "button 'Remove' "+fmt.Sprintf(rows, "Cap"), "button 'Remove' "+fmt.Sprintf(rows, "Hat")
	for _, c := range []struct{ step, was, now, want string }{
		{"Tap Remove for Mug", panel, reordered, "passed"},
		{"Tap the first Remove", panel, reordered, "passed"},
		{"Tap the last Remove", panel, reordered, "passed"},
		{"Tap the first Remove", panel, fmt.Sprintf(rows, "Cap"), "failed"},
		{"Tap the first Remove", "button 'Remove' list (row (text 'Mug' button 'Remove'))", "list (row (text 'Mug' button 'Remove'))", "failed"},
		{"Tap the first Next", "button 'Next' text 'Or' button 'Next!'", "text 'Hi' button 'Next' text 'Or' button 'Next!'", "passed"},
	} {
		t.Run(c.step, func(t *testing.T) {
			p := newProject(t, c.step)
			p.expect("passed", on(c.was))
			p.expect("passed", on(c.was))
			p.expect(c.want, on(c.now))
		})
	}
}

func TestAFailureSaysEachThingOnce(t *testing.T) {
	if o := newProject(t, "Verify Total is $2.00").expect("failed", on("text 'Total: $1.00 USD'")); !strings.Contains(o.last.Message, `shows "$1.00 USD", not`) {
		t.Errorf("got %q", o.last.Message)
	}
	if near := newProject(t, "Tap Edit").expect("failed", on("text 'Mug' button 'Edit' button 'Edit'")).last.Near; len(near) != 2 || near[0] == near[1] {
		t.Errorf("got %q", near)
	}
}
