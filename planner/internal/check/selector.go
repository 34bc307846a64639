package check

import (
	"cmp"
	"slices"
	"strconv"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// selected judges a check whose subject is named by patterns.
func (k *checker) selected() match.Result {
	all, err := k.Selected(k.Selector())
	switch {
	case err == nil && k.absence && len(all) == 0:
		return k.ifComplete(pass(nil))
	case err == nil && k.Verb == grammar.ScrollTo && len(all) == 0:
		missing := k.Unselected(k.Target[0])
		return match.Result{Outcome: match.Absent, Message: missing.Message, Near: missing.Near, Rank: missing.Rank, Toward: k.Direction}
	case err != nil || len(all) == 0:
		return k.Unselected(k.Target[0])
	}
	n, shown := all[0], k.Shown(all[0])
	switch {
	case k.absence:
		return mismatch(n, "%s is on screen", n)
	case shown.Reach == screen.Covered:
		return mismatch(n, "%s is covered", n)
	case shown.Reach == screen.OffScreen:
		return match.Result{Outcome: match.Absent, Target: n.Element, Message: n.String() + " is off screen", Rank: rankOffSight}
	case k.Verb == grammar.Visible || k.Verb == grammar.ScrollTo:
		return pass(n)
	case n.Secure:
		return mismatch(n, "%s holds a password, which tapfarm never reads", n)
	}
	text := cmp.Or(k.ContentOf(n), n.Name, n.Label)
	if layout.IsField(n) {
		text = n.Value
	}
	if k.Verb == grammar.HasValue {
		return k.judgeTexts(n, []string{text}, layout.IsField(n))
	}
	r := pass(n)
	r.Variable, r.Value = k.Args[0], cmp.Or(text, n.Hint, n.Name)
	return r
}

// judgePattern judges "… matches /pattern/". n is nil for what is no element.
func (k *checker) judgePattern(n *layout.Node, subject string, texts ...string) match.Result {
	matches, err := k.Matcher(k.Pattern)
	switch {
	case err != nil:
		return match.Result{Outcome: match.Invalid, Message: err.Error(), Rank: match.GradeExact}
	case len(texts) == 0:
		return cannotTell(n, "%s shows no value", subject)
	case slices.ContainsFunc(texts, matches) != k.Negated:
		return pass(n)
	case k.Negated:
		return mismatch(n, "%s is %q, which matches %s", subject, shorten(summary(n, texts)), k.Pattern)
	}
	return mismatch(n, "%s is %q, which does not match %s", subject, shorten(summary(n, texts)), k.Pattern)
}

// addToVariable adds to a variable that holds a whole number.
func (k *checker) addToVariable() match.Result {
	name := k.Args[0]
	held := k.Unmasked("{{env:" + name + "}}")
	number, err := strconv.Atoi(held)
	if err != nil {
		return match.Result{Outcome: match.Invalid, Message: name + " is " + strconv.Quote(held) + ", which is no whole number", Rank: RankMismatch}
	}
	more, _ := strconv.Atoi(k.Value) // the grammar has read it
	r := pass(nil)
	r.Variable, r.Value = name, strconv.Itoa(number+more)
	return r
}
