package grounder

import (
	"slices"
	"strconv"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

func (g *grounding) inState(subject []grammar.Target) Result {
	found := g.subject(subject)
	if found.tied == 0 {
		return g.refusal(found, subject)
	}
	var verdict Result
	for i, c := range found.candidates[:found.tied] {
		r := g.judge(c, found.target.Noun)
		if i > 0 && r.Outcome != verdict.Outcome {
			r = g.refusal(found, subject)
			r.rank = rankMismatch
			return r
		}
		verdict = r
	}
	return verdict
}

// subject finds what a state is asked of: the control that can be in it, if the words name one.
func (g *grounding) subject(readings []grammar.Target) finding {
	named := g.find(readings, locating)
	w := toggling
	switch g.State {
	case grammar.Empty, grammar.Focused, grammar.Masked:
		w = typing
	case grammar.Enabled, grammar.Disabled:
		if named.tied > 0 && (named.target.Noun == grammar.Button || named.candidates[0].node.Role == screen.RoleButton) {
			return named
		}
		if field := g.find(readings, typing); field.tied > 0 && field.candidates[0].grade >= named.grade() {
			return field
		}
	}
	if control := g.find(readings, w); control.tied > 0 && control.candidates[0].grade >= named.grade() && (g.State != grammar.Selected || named.target.Noun != grammar.Tab) {
		return control
	}
	return named
}

func (f finding) grade() int {
	if f.tied == 0 {
		return 0
	}
	return f.candidates[0].grade
}

func (g *grounding) judge(c candidate, noun grammar.Noun) Result {
	n := c.node
	holds, known := g.stateOf(c, noun)
	// The state may be spelled out beside its label: "Data Saver  Off", "Status  Active".
	wanted := words.Normal(g.Value)
	if !isToggle(n) && !isField(n) && n.Role != screen.RoleButton {
		values := g.valuesOf(c, "", grammar.Equals)
		if slices.ContainsFunc(values, func(v string) bool { return words.Normal(v) == wanted }) {
			holds, known = true, true
		} else if slices.ContainsFunc(values, func(v string) bool { return stateWords[words.Normal(v)] }) {
			holds, known = false, true
		}
	}
	what := n.String()
	if n.Title() == "" && c.text.worded {
		what += " " + strconv.Quote(firstLine(c.text.Name))
	}
	switch {
	case !known:
		return mismatch(n, "Cannot tell whether %s is %s", what, wanted)
	case holds != g.Negated:
		return pass(n)
	case holds:
		return mismatch(n, "%s is %s", what, g.State)
	}
	return mismatch(n, "%s is not %s", what, g.State)
}

func (g *grounding) stateOf(c candidate, noun grammar.Noun) (holds, known bool) {
	n := c.node
	disabled := n.Disabled || c.text.Disabled || n.thing().Disabled
	switch g.State {
	case grammar.On:
		return n.Checked, n.Checkable
	case grammar.Off:
		return !n.Checked, n.Checkable
	case grammar.Enabled:
		// People call a switch enabled when it is on.
		return !disabled && (!n.Checkable || n.Checked || noun == grammar.Checkbox || noun == grammar.Radio || g.Value != "enabled"), n.owner != nil || disabled
	case grammar.Disabled:
		return disabled || n.Checkable && !n.Checked && noun != grammar.Checkbox && noun != grammar.Radio && noun != grammar.Button, n.owner != nil || disabled
	case grammar.Masked:
		return n.Secure, isField(n)
	case grammar.Focused:
		return n.Focused, g.Platform != screen.IOS || n.Focused
	case grammar.Empty:
		if n.Role == screen.RoleList {
			return len(g.textsIn(n)) == 0, true
		}
		return n.Value == "" && !n.Filled, isField(n) || n.Role == screen.RoleSelect
	case grammar.Done:
		if row := n.parent; !n.Checkable && row != nil {
			return n.idWords(doneWords, g.web()) || row.idWords(doneWords, g.web()), g.web()
		}
		return n.Checked, n.Checkable
	}
	if n.Role == screen.RoleSelect {
		return words.Same(words.Normal(n.Value), words.Normal(c.text.Value)) && c.why == "value", c.why == "value"
	}
	selected := n.Checked || n.Selected || c.text.Selected || c.text.parent != nil && c.text.parent.Selected && len(g.textsIn(c.text.parent)) <= 2
	return selected, selected || n.owner != nil
}
