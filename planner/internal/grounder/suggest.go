package grounder

import (
	"context"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

const mostSuggestions = 3

// costly words spend money or lose data, besides those that words.Conflict knows.
var costly = words.StemSet("pay buy purchase checkout order subscribe donate transfer withdraw send publish erase wipe discard trash empty leave archive")

// suggester rewords the clause that a walk was refused at.
type suggester struct {
	*match.Page
	walk    *Walk
	refused Result
	// before and after are the rest of the step, which stays as it is.
	before, clause, after string
	steps                 []string
	offered               []*layout.Node
}

// Suggest lists whole steps that differ from this one only in the current clause, which resolves on s in each.
// It is empty unless that clause is refused on s.
func (w *Walk) Suggest(ctx context.Context, s *screen.Screen) []string {
	if w.invalid != nil || w.Done() || w.begun != nil || ctx.Err() != nil {
		return nil
	}
	g := &suggester{Page: match.NewPage(s), walk: w}
	g.refused = w.ground(ctx, g.Page, nil)
	if g.clause = g.refused.Reading.Text; g.clause == "" {
		g.clause = w.Clause()
	}
	before, rest := w.step.Cut(w.place)
	after, found := strings.CutPrefix(rest, g.clause)
	if !found {
		return nil
	}
	g.before, g.after = before, after
	c := g.refused.Reading.clause
	switch outcome := g.refused.Outcome; {
	case g.refused.Reading.ByPattern():
	case outcome == match.Ambiguous:
		g.tellApart(ctx, c)
	case outcome == match.Unparsed && !g.refused.Check, outcome == match.Absent && c.Verb == grammar.Command:
		g.tapInstead(ctx)
	case outcome == match.Absent && (!c.Verb.Checks() || hasSubject(c)):
		g.rename(ctx, c)
	}
	return g.steps
}

// Remainder is what is left to do of a step that replaces this one: all of it, unless it starts with the clauses that are done.
func (w *Walk) Remainder(step string) string {
	if w.invalid != nil || w.place == w.step.Start() {
		return step
	}
	done, _ := w.step.Cut(w.place)
	return strings.TrimPrefix(step, done)
}

// hasSubject is true of a check that names a thing apart from what it expects of it. In any other check the words are
// the expected value, and other words would only accept what the app shows.
func hasSubject(c *grammar.Clause) bool {
	return (c.Verb == grammar.HasValue || c.Verb == grammar.InState) && !c.Negated
}

// tellApart words the clause for each of the elements that tied.
func (g *suggester) tellApart(ctx context.Context, c *grammar.Clause) {
	if c.Verb.Checks() && !hasSubject(c) {
		return
	}
	candidates := g.refused.Candidates
	for _, tied := range candidates[:min(len(candidates), len(g.refused.Near))] {
		g.aimAt(ctx, c, g.Of(tied.Element).Thing())
	}
}

// rename tries the closest labels in place of the target's, and then of its anchor's.
func (g *suggester) rename(ctx context.Context, c *grammar.Clause) {
	for _, t := range namings(c) {
		for _, n := range g.closest(t.Label) {
			if title := titleOf(g.Page, n); !c.Verb.Checks() || respells(t.Label, title) {
				if !g.replace(ctx, t.Label, quote(title), false, n.Thing()) && !t.Positional() {
					g.aimAt(ctx, c, n.Thing())
				}
			}
		}
		// Another row's Delete is no stand-in for this one's.
		if anchor := match.Principal(t.Anchor).Label; anchor != "" && !destructive("", g.clause) {
			for _, n := range g.closest(anchor) {
				if title := titleOf(g.Page, n); respells(anchor, title) {
					g.replace(ctx, anchor, quote(title), false, nil)
				}
			}
		}
	}
}

// namings are the likeliest reading of a clause's target, and the one that splits it at an anchor.
func namings(c *grammar.Clause) []grammar.Target {
	likeliest := match.Principal(c.Target)
	for _, t := range slices.Backward(c.Target) {
		if t.Anchor != nil && t.Label != "" && likeliest.Anchor == nil {
			return []grammar.Target{t, likeliest}
		}
	}
	return []grammar.Target{likeliest}
}

// tapInstead offers the controls that come closest to a clause with no target of its own.
func (g *suggester) tapInstead(ctx context.Context) {
	for _, n := range g.closest(g.clause) {
		if n = n.Thing(); layout.IsOwner(n) && !layout.IsField(n) && !layout.IsToggle(n) && !layout.IsChoice(n) {
			g.tap(ctx, n)
		}
	}
}

func (g *suggester) tap(ctx context.Context, n *layout.Node) {
	noun, word := nounFor(g.Page, n)
	_ = slices.ContainsFunc(phrasesFor(g.Page, n, noun, word), func(phrase string) bool { return g.offer(ctx, "Tap "+phrase, grammar.Tap, n) })
}

// aimAt offers the sturdiest wording of the clause that means n.
func (g *suggester) aimAt(ctx context.Context, c *grammar.Clause, n *layout.Node) {
	if c.Verb == grammar.Command {
		g.tap(ctx, n)
		return
	}
	noun, word := nounFor(g.Page, n)
	for _, phrase := range phrasesFor(g.Page, n, noun, word) {
		if g.replace(ctx, match.Principal(c.Target).Label, phrase, true, n) {
			return
		}
	}
}

func (g *suggester) replace(ctx context.Context, label, phrase string, whole bool, n *layout.Node) bool {
	before, after, found := grammar.Span(g.clause, label, whole)
	return found && g.offer(ctx, before+phrase+after, g.refused.Reading.clause.Verb, n)
}

// offer keeps a wording that resolves to n, or with nil to anything, and asks for nothing else than the refused clause did.
func (g *suggester) offer(ctx context.Context, clause string, verb grammar.Verb, n *layout.Node) bool {
	step := g.before + clause + g.after
	if len(g.steps) == mostSuggestions || slices.Contains(g.offered, n) || slices.Contains(g.steps, step) {
		return true
	}
	walk := NewWalk(step, g.walk.test)
	if walk.invalid != nil || strings.Contains(clause, "[secret:") {
		return false
	}
	walk.place, walk.it, walk.captured = g.walk.place, g.walk.it, g.walk.captured
	r := walk.ground(ctx, g.Page, nil)
	if r.Outcome != match.Act && r.Outcome != match.Pass || r.Target == nil || r.Unfinished != "" || r.Reading.Text != clause {
		return false
	}
	target, now, was := g.Of(r.Target).Thing(), r.Reading.clause, g.refused.Reading.clause
	if now.Verb != verb || was != nil && was.Verb == verb && (now.Value != was.Value || now.On != was.On || now.Op != was.Op || now.State != was.State) {
		return false
	}
	usable := !r.Target.Disabled && (r.Target.Reach == screen.Reachable || g.Web() && r.Target.Reach == screen.OffScreen)
	// The target of a check may be the value beside the thing that it names.
	if r.Outcome == match.Act && (!usable || n != nil && target != n) || slices.Contains(g.offered, target) {
		return false
	}
	g.steps, g.offered = append(g.steps, step), append(g.offered, target)
	return true
}

// closest lists the elements whose words are like a missing label's, less those that mean something else.
func (g *suggester) closest(label string) (nodes []*layout.Node) {
	if label == "" || strings.Contains(label, "{{") {
		return nil
	}
	// The Cart tab is no other wording of "Add to cart".
	wanted := words.Concepts(words.Normal(label))
	dropsVerb := func(title string) bool {
		have := words.Concepts(words.Normal(title))
		return len(wanted) > 1 && words.IsCommand(wanted[0]) && words.Subset(have, wanted[1:])
	}
	for _, name := range g.Closest(label) {
		for _, t := range g.Texts {
			n := t
			if t.Owner != nil && t.Owner.Title() == t.Name {
				n = t.Owner
			}
			if len(nodes) < 2*mostSuggestions && n.Available() && n.String() == name && !dropsVerb(titleOf(g.Page, n)) && mayStandFor(label, titleOf(g.Page, n)) && !destructive(label, n.Thing().Title()) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

func titleOf(p *match.Page, n *layout.Node) string {
	for _, label := range labelsOf(p, n) {
		if label = firstOf(label); label != "" {
			return label
		}
	}
	return ""
}

func mayStandFor(label, title string) bool {
	_, conflicts := words.Conflict(label, title)
	return title != "" && len(title) <= longestLabel && !conflicts && !destructive(label, title)
}

// destructive reports whether title spends or removes something, and is not the label spelled otherwise.
func destructive(label, title string) bool {
	_, drastic := words.Conflict("", title)
	spends := func(text string) []string {
		return slices.DeleteFunc(words.Stems(words.Normal(text)), func(stem string) bool { return !costly[stem] })
	}
	if drastic {
		return !respells(label, title)
	}
	asked := spends(label)
	return slices.ContainsFunc(spends(title), func(stem string) bool { return !slices.Contains(asked, stem) })
}

// respells reports whether two labels differ by one slip of the fingers: a letter added, left out, or swapped with the next.
func respells(a, b string) bool {
	x, y := []rune(words.Normal(a)), []rune(words.Normal(b))
	if len(x) > len(y) {
		x, y = y, x
	}
	at := 0
	for at < len(x) && x[at] == y[at] {
		at++
	}
	switch {
	case at == len(y):
		return true
	case at == 0 || y[at-1] == ' ' || layout.IsNumber(string(y[at])): // "Anna" and "Hanna", "Seat 1" and "Seat 12"
		return false
	case len(x) < len(y):
		return slices.Equal(x[at:], y[at+1:])
	}
	return at+1 < len(x) && x[at] == y[at+1] && x[at+1] == y[at] && slices.Equal(x[at+2:], y[at+2:])
}
