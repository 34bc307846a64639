package grounder

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// The ranks of a check's readings: any that holds wins, and then the one that got furthest.
const (
	rankPass     = 95
	rankOffSight = 3
	rankMismatch = 2
)

func pass(n *node) Result {
	r := Result{Outcome: Pass, rank: rankPass}
	if n != nil {
		r.Target = n.Element
	}
	return r
}

func mismatch(n *node, format string, args ...any) Result {
	r := Result{Outcome: Mismatch, Message: fmt.Sprintf(format, args...), rank: rankMismatch}
	if n != nil {
		r.Target = n.Element
	}
	return r
}

func (g *grounding) check(ctx context.Context) Result {
	var r Result
	switch g.Verb {
	case grammar.ScrollTo:
		r = g.scrollTo()
	case grammar.Remember:
		r = g.remember()
	case grammar.Visible:
		r = g.forEach(g.visible)
	case grammar.InState:
		r = g.forEach(g.inState)
	case grammar.HasValue:
		r = g.hasValue()
	case grammar.Count:
		r = g.count()
	case grammar.Order:
		r = g.order()
	default:
		r = g.checkBeyondTree(ctx)
	}
	r.Check, r.Negative = true, r.Negative || g.Negated
	if r.Outcome == Pass && g.Also != nil {
		return g.also(ctx, r)
	}
	return r
}

// also judges the second half of "… is visible and enabled", once the first has passed.
func (g *grounding) also(ctx context.Context, first Result) Result {
	results := make([]Result, len(g.Also))
	for i, c := range g.Also {
		results[i] = g.walk.grounding(g.page, c, g.extras).resolve(ctx)
	}
	r := best(results)
	r.Reading, r.Negative = Reading{}, r.Negative || first.Negative
	r.rank = max(r.rank, rankOffSight+1)
	return r
}

// forEach applies a check to its subject, or to each part of a subject that is a list.
func (g *grounding) forEach(check func([]grammar.Target) Result) Result {
	whole := check(g.Target)
	absence := g.Negated && g.Verb == grammar.Visible
	if g.Each == nil || absence && (whole.Outcome != Pass || !g.Plural) || !absence && whole.Outcome != Absent || whole.Target != nil {
		return whole
	}
	var last Result
	for _, part := range g.Each {
		if last = check(part); (last.Outcome == Pass) == (g.Any && !g.Negated) {
			break
		}
	}
	return last
}

func (g *grounding) visible(subject []grammar.Target) Result {
	if subject == nil {
		if g.Busy || g.Blank() {
			return mismatch(nil, "The screen is still loading")
		}
		return pass(nil)
	}
	seen := g.sightings(subject)
	if g.Other != nil && len(seen) > 0 && (!g.Negated || g.find(g.Other, locating).tied > 0) {
		seen = g.related(distinct(seen), grammar.Target{Label: principal(subject).Label, Relation: grammar.Within, Anchor: g.Other})
	}
	if g.Negated {
		return g.unseen(seen)
	}
	if g.Value == "present" && len(seen) > 0 && slices.ContainsFunc(g.attributesOf(seen[0]), func(text string) bool { return words.Normal(text) == "absent" }) {
		return mismatch(seen[0].node, "%s is shown with \"Absent\". To check only that it is on screen, write: is visible", seen[0].node)
	}
	return g.inSight(seen, subject)
}

// inSight passes on a candidate that a user can see now, and points to one that scrolling would show.
func (g *grounding) inSight(seen []candidate, subject []grammar.Target) Result {
	if at := slices.IndexFunc(seen, func(c candidate) bool { return c.node.Reach == screen.Reachable }); at >= 0 {
		return pass(seen[at].node)
	}
	for _, c := range seen {
		if c.node.available() {
			return Result{Outcome: Absent, Target: c.node.Element, Message: c.node.String() + " is " + string(c.node.Reach), rank: rankOffSight}
		}
	}
	return g.refusal(finding{}, subject)
}

func (g *grounding) unseen(seen []candidate) Result {
	for _, c := range seen {
		if c.node.Reach != screen.OffScreen || g.web() {
			return mismatch(c.node, "%s is on screen", c.node)
		}
	}
	return g.ifComplete(pass(nil))
}

// ifComplete withholds a pass that rests on absence when the tree may lack things.
func (g *grounding) ifComplete(r Result) Result {
	switch r.Negative = true; {
	case r.Outcome != Pass:
	case g.Incomplete != "":
		return mismatch(nil, "Cannot tell what is not on screen: %s", g.Incomplete)
	case g.Blank():
		return mismatch(nil, "Cannot tell what is not on screen: the screen is blank")
	}
	return r
}

func (g *grounding) scrollTo() Result {
	seen := g.sightings(g.Target)
	if len(seen) == 0 {
		found := g.find(g.Target, locating)
		seen = found.candidates[:found.tied]
	}
	r := g.inSight(seen, g.Target)
	r.Toward = g.Direction
	return r
}

func (g *grounding) count() Result {
	want, err := strconv.Atoi(g.shown(g.Value))
	if err != nil {
		return Result{Outcome: Absent, Message: strconv.Quote(g.shown(g.Value)) + " is not a count"}
	}
	var counted []candidate
	for _, t := range g.Target {
		if t.Repeated || t.Shortened || t.Topic != "" && !g.lists(t.Topic) {
			continue
		}
		counted = distinct(slices.DeleteFunc(g.instances(t), func(c candidate) bool { return !c.node.available() || c.node.Reach == screen.OffScreen && !g.web() }))
		if g.Other != nil && len(counted) > 0 {
			counted = distinct(g.related(counted, grammar.Target{Relation: grammar.Within, Anchor: g.Other, Ordinal: 1}))
		}
		if len(counted) > 0 && (t.Label == "" || !slices.ContainsFunc(g.Target, func(o grammar.Target) bool { return o.Label == "" && o.Noun == grammar.Row })) {
			break
		}
	}
	have := len(counted)
	if stated, ok := g.statedCount(); ok && have <= 1 {
		have = stated
	}
	if order(g.Op, float64(have), float64(want)) == g.Negated {
		r := mismatch(nil, "There are %d of %s, not %s%d", have, g.describe(g.Target), boundWords[g.Op], want)
		r.Negative = want == 0
		return r
	}
	if g.Op == grammar.Above || g.Op == grammar.AtLeast {
		return pass(nil)
	}
	r := g.ifComplete(pass(nil))
	r.Negative = have == 0 || g.Op != grammar.Equals
	return r
}

// instances is what a count of t may take in, on the screen or off it.
func (g *grounding) instances(t grammar.Target) []candidate {
	if t.Label == "" {
		return g.candidates(t, locating, letters)
	}
	found := g.narrowed(g.showing(t), t)
	if exact := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.grade < gradeSpelling }); len(exact) > 0 || !t.Quoted {
		found = exact
	}
	if t.Quoted || t.Noun != grammar.Anything {
		return found
	}
	return slices.DeleteFunc(found, func(c candidate) bool { // the title and the tab "Alarm" are no alarms
		return grammar.IsContent(words.Normal(t.Label)) && (g.isTitle(c.node) || c.node.Selected || g.isTab(c.node.thing()))
	})
}

// statedCount is the number that the screen itself puts before the things' name: "121 followers".
func (g *grounding) statedCount() (count int, stated bool) {
	if g.Args == nil {
		return 0, false
	}
	things := words.Normal(g.shown(g.Args[0]))
	for _, t := range g.texts {
		before, _, found := words.Around(t.text, things)
		if n, err := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:]); found && err == nil && t.available() {
			if stated && n != count {
				return 0, false
			}
			count, stated = n, true
		}
	}
	return count, stated
}

func (g *grounding) order() Result {
	var pair []candidate
	for _, subject := range [...][]grammar.Target{g.Target, g.Other} {
		found := g.find(subject, locating)
		c, ok := found.single()
		if !ok {
			return g.refusal(found, subject)
		}
		c.node = c.text
		pair = append(pair, c)
	}
	first, second := pair[0].node, pair[1].node
	if inReadingOrder(pair); pair[0].node != first || first == second {
		return mismatch(first, "%s does not come before %s", first, second)
	}
	return pass(first)
}
