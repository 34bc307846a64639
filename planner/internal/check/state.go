package check

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

func (k *checker) inState(subject []grammar.Target) match.Result {
	found := k.namedControl(k.subject(subject))
	if k.State == grammar.Empty && (found.Tied == 0 || !layout.IsField(found.Candidates[0].Node) && !layout.IsChoice(found.Candidates[0].Node)) &&
		!slices.ContainsFunc(subject, func(t grammar.Target) bool { return layout.CaptionedKind(t.Noun) != nil }) && (found.Tied > 0 || k.showsPlace(subject)) {
		return k.isEmpty(subject)
	}
	if found.Tied == 0 {
		if t := k.statement(subject); t != nil && !k.Negated {
			return pass(t)
		}
		return k.Refusal(found, subject)
	}
	var verdict match.Result
	for i, c := range found.Candidates[:found.Tied] {
		r := k.judge(c, found.Target.Noun)
		if k.General && r.Outcome != match.Pass {
			return r
		}
		if i > 0 && r.Outcome != verdict.Outcome {
			r = k.Refusal(found, subject)
			r.Rank = RankMismatch
			return r
		}
		verdict = r
	}
	if k.Alone && verdict.Outcome == match.Pass {
		return k.alone(found.Candidates[0].Node, found.Target.Noun)
	}
	return verdict
}

// alone passes if no other control of n's make is in the state too.
func (k *checker) alone(n *layout.Node, noun grammar.Noun) match.Result {
	from, to := 0, len(k.Nodes)-1
	if items := k.ListAt(k.Other).Items; len(items) > 0 {
		from, to = items[0].Index, items[len(items)-1].Last
	}
	for i := from; i <= to; i++ {
		other := &k.Nodes[i]
		if other == n || other.Role != n.Role || other.Owner != other || !other.Available() || other.Holds(n) || n.Holds(other) {
			continue
		}
		if holds, known := k.stateOf(match.Candidate{Node: other, Text: other}, noun); holds && known {
			return mismatch(other, "%s is %s too", other, k.State)
		}
	}
	return k.ifComplete(pass(n))
}

// statement is a text that opens with the subject and its state, as "Notifications disabled" does, or nil.
func (k *checker) statement(subject []grammar.Target) *layout.Node {
	for _, t := range subject {
		said := words.Normal(k.Label(t) + " " + k.Value)
		for _, text := range k.Texts {
			if rest, ok := strings.CutPrefix(text.Text, said); ok && t.Label != "" && text.Owner == nil && text.Reach == screen.Reachable && (rest == "" || rest[0] == ' ' && k.Value != "on") && !words.Denies(text.Name, said) {
				return text
			}
		}
	}
	return nil
}

// subject finds what a state is asked of: the control that can be in it, if the words name one.
func (k *checker) subject(readings []grammar.Target) match.Finding {
	named := k.Find(readings, match.Locating)
	if named.Tied == 0 {
		named = k.icon(readings)
	}
	if tabs := slices.DeleteFunc(slices.Clone(readings), func(t grammar.Target) bool { return t.Noun != grammar.Tab }); k.State == grammar.Selected && named.Tied > 0 && named.Candidates[0].Node.Owner == nil {
		if tab := k.Find(tabs, match.Locating); tab.Tied > 0 {
			return tab // and not a heading that says "Profile tab"
		}
	}
	w := match.Toggling
	switch k.State {
	case grammar.Empty, grammar.Focused, grammar.Masked:
		w = match.Typing
	case grammar.Enabled, grammar.Disabled:
		if named.Tied > 0 && (named.Target.Noun == grammar.Button || named.Candidates[0].Node.Role == screen.RoleButton) {
			return named
		}
		if field := k.Find(readings, match.Typing); field.Tied > 0 && field.Candidates[0].Grade >= named.Grade() {
			return field
		}
	}
	if control := k.Find(readings, w); control.Tied > 0 && control.Candidates[0].Grade >= named.Grade() && (k.State != grammar.Selected || named.Target.Noun != grammar.Tab) {
		return control
	}
	return named
}

// icon finds a control that shows no words, by what it is usually called: "the minus button".
func (k *checker) icon(readings []grammar.Target) match.Finding {
	found := k.BestOf(slices.DeleteFunc(slices.Clone(readings), func(t grammar.Target) bool {
		return t.Quoted || t.Literal || t.Noun != grammar.Button && t.Noun != grammar.Icon
	}), match.Touching, match.Meanings)
	if found.Tied == 0 || found.Grade() < match.GradeSynonym || !k.showsNoWords(found.Candidates[0]) {
		return match.Finding{}
	}
	return found
}

func (k *checker) judge(c match.Candidate, noun grammar.Noun) match.Result {
	n := c.Node
	holds, known := k.stateOf(c, noun)
	// The state may be spelled out beside its label: "Data Saver  Off", "Status  Active".
	wanted := words.Normal(k.Value)
	if !layout.IsToggle(n) && !layout.IsField(n) && n.Role != screen.RoleButton {
		values := k.valuesOf(c, "", grammar.Equals)
		if slices.ContainsFunc(values, func(v string) bool { return words.Normal(v) == wanted }) {
			holds, known = true, true
		} else if slices.ContainsFunc(values, func(v string) bool { return stateWords[words.Normal(v)] }) {
			holds, known = false, true
		} else if k.State == grammar.Enabled && wanted == "enabled" && noun == grammar.Anything && holds && k.SubtitleOf(c.Text) != nil {
			known = false // a setting's row can be tapped whatever it is set to
		}
	}
	if item := k.ItemOf(c.Text); item != nil && activity[wanted] && n.Role != screen.RoleSwitch {
		// A row that says "Active" is so, whether or not it is ticked.
		if at := slices.IndexFunc(k.TextsIn(item), func(t *layout.Node) bool { return activity[t.Text] && t.Owner != t }); at >= 0 {
			holds, known = k.TextsIn(item)[at].Text == wanted, true
		}
	}
	what := n.String()
	if n.Title() == "" && c.Text.Worded {
		what += " " + strconv.Quote(match.FirstLine(c.Text.Name))
	}
	switch {
	case !known:
		return mismatch(n, "Cannot tell whether %s is %s", what, wanted)
	case holds != k.Negated:
		return pass(n)
	case holds:
		return mismatch(n, "%s is %s", what, k.State)
	}
	return mismatch(n, "%s is not %s", what, k.State)
}

func (k *checker) stateOf(c match.Candidate, noun grammar.Noun) (holds, known bool) {
	n := c.Node
	disabled := n.Disabled || c.Text.Disabled || n.Thing().Disabled
	switch k.State {
	case grammar.On:
		return n.Checked, n.Checkable
	case grammar.Off:
		return !n.Checked && !n.Mixed, n.Checkable
	case grammar.Enabled:
		// People call a switch enabled when it is on.
		return !disabled && (!n.Checkable || n.Checked || noun == grammar.Checkbox || noun == grammar.Radio || k.Value != "enabled"), n.Owner != nil || disabled
	case grammar.Disabled:
		return disabled || n.Checkable && !n.Checked && noun != grammar.Checkbox && noun != grammar.Radio && noun != grammar.Button, n.Owner != nil || disabled
	case grammar.Expanded:
		header := k.FoldOf(n)
		return header != nil && header.Fold == screen.Expanded, header != nil
	case grammar.Masked:
		return n.Secure && !n.Revealed, layout.IsField(n)
	case grammar.Focused:
		return n.Focused, k.Platform != screen.IOS || n.Focused
	case grammar.Empty:
		return n.Value == "" && !n.Filled, layout.IsField(n) || n.Role == screen.RoleSelect
	case grammar.Done:
		if row := n.Parent; !n.Checkable && row != nil {
			return n.IDWords(doneWords, k.Web()) || row.IDWords(doneWords, k.Web()), k.Web()
		}
		return n.Checked, n.Checkable
	}
	for _, w := range k.Wheels() {
		if w.Holds(c.Text) && w.Node != c.Text {
			return w.Shows(layout.TextOf(c.Text)), true
		}
	}
	if n.Role == screen.RoleSelect {
		return words.Same(words.Normal(n.Value), words.Normal(c.Text.Value)) && c.Why == "value", c.Why == "value"
	}
	if k.Value == "active" && len(c.Text.Struck) > 0 {
		return false, true
	}
	selected := n.Checked || n.Selected || c.Text.Selected || c.Text.Parent != nil && c.Text.Parent.Selected && len(k.TextsIn(c.Text.Parent)) <= 2
	return selected, selected || n.Checkable || n.Owner != nil && k.marksSelection(n)
}

// marksSelection reports whether the app says which of n's kind is selected. Where it shows that only by colour, none seems to be.
func (k *checker) marksSelection(n *layout.Node) bool {
	has := func(s *screen.Screen) bool {
		return slices.ContainsFunc(s.Elements, func(e *screen.Element) bool {
			return (e.Selected || e.Checked) && (e.Role == n.Role || e.Role == screen.RoleText)
		})
	}
	return has(k.Screen) || k.History.ever("selected "+string(n.Role), has)
}
