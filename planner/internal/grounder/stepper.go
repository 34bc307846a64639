package grounder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// rankWidget is above that of a command or a loose label, which read the same words less well.
const rankWidget = match.GradeExact + 2

// noWidget leaves the words to their other readings.
func noWidget(message string) match.Result {
	return match.Result{Outcome: match.Absent, Message: message, Rank: -1}
}

func tapOn(n *layout.Node) match.Result {
	return match.Result{Outcome: match.Act, Action: screen.Tap{At: n.Touch}, Target: n.Element, Rank: rankWidget}
}

// adjust taps a stepper's plus or minus until it shows the number that is wanted.
func (g *grounding) adjust() match.Result {
	s, found := g.stepper()
	if !found {
		return noWidget("No stepper for " + g.Describe(g.Target) + " on screen")
	}
	digits, _, _ := strings.Cut(s.Shown(), " ")
	now, err := strconv.Atoi(digits)
	if err != nil {
		return noWidget(fmt.Sprintf("The stepper shows %q, which is no whole number", s.Shown()))
	}
	goal, _ := strconv.Atoi(g.Value)
	if g.walk.loop.rounds > 0 {
		goal = g.walk.loop.goal
	} else if g.Relative {
		goal += now
	}
	r := tapOn(s.Plus)
	switch last, _ := strconv.Atoi(g.walk.loop.shown); {
	case now == goal:
		return match.Result{Outcome: match.Pass, Rank: rankWidget}
	case g.walk.loop.rounds > 0 && layout.Abs(now-goal) >= layout.Abs(last-goal) && now != last:
		return match.Result{Outcome: match.Mismatch, Final: true, Message: fmt.Sprintf("The stepper went from %d to %d, and not toward %d", last, now, goal), Rank: rankWidget}
	case now > goal:
		r = tapOn(s.Minus)
	}
	// The last step down may remove the row, and a single tap may be meant to try the limit.
	if goal == 0 && now == 1 || g.Relative && (g.Value == "1" || g.Value == "-1") && g.walk.loop.rounds == 0 {
		return r
	}
	return g.again(r, digits, goal, fmt.Sprintf("The stepper stays at %d, short of %d", now, goal))
}

// stepper is the one in the row of what the step names. The only one will do for "the quantity".
func (g *grounding) stepper() (layout.Stepper, bool) {
	all := g.Steppers()
	counts := make([]match.Candidate, len(all))
	for i, s := range all {
		counts[i] = match.Candidate{Node: s.Count, Text: s.Count, Grade: match.GradeExact, Score: match.GradeExact}
	}
	for _, anchor := range [...][]grammar.Target{g.Other, g.Target, withoutNumberOf(g.Target)} {
		if len(anchor) == 0 || len(all) == 0 {
			continue
		}
		if c, ok := g.Rank(g.Related(slices.Clone(counts), grammar.Target{Relation: grammar.Within, Anchor: anchor}), grammar.Target{}).Single(); ok {
			return all[slices.IndexFunc(all, func(s layout.Stepper) bool { return s.Count == c.Node })], true
		}
	}
	label := words.Concepts(words.Normal(match.Principal(g.Target).Label))
	if len(all) == 1 && (len(label) == 1 && amounts[label[0]] || slices.ContainsFunc(g.Target, func(t grammar.Target) bool { return t.It })) {
		return all[0], true
	}
	return layout.Stepper{}, false
}

var amounts = words.Set("quantity count number amount")

// withoutNumberOf is the "guests" of "the number of guests".
func withoutNumberOf(readings []grammar.Target) []grammar.Target {
	if _, rest, ok := strings.Cut(strings.ToLower(match.Principal(readings).Label), "number of "); ok {
		return grammar.Targets(rest)
	}
	return nil
}
