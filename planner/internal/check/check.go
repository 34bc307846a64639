// Package check judges checks and captures. A check passes only on evidence about the thing that it names.
package check

import (
	"context"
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

// The ranks of a check's readings: any that holds wins, and then the one that got furthest.
const (
	rankPass     = 95
	rankOffSight = 3
	RankMismatch = 2
)

func pass(n *layout.Node) match.Result {
	r := match.Result{Outcome: match.Pass, Rank: rankPass}
	if n != nil {
		r.Target = n.Element
	}
	return r
}

func mismatch(n *layout.Node, format string, args ...any) match.Result {
	r := match.Result{Outcome: match.Mismatch, Message: fmt.Sprintf(format, args...), Rank: RankMismatch}
	if n != nil {
		r.Target = n.Element
	}
	return r
}

// Extras reads what is not in the tree.
type Extras interface {
	screen.Logger
	screen.Storage
}

// Context is what a check is judged on, besides the screen.
type Context struct {
	// Extras is nil for a saved screen.
	Extras Extras
	// Unmasked fills in a text's variables, and leaves its secrets as templates.
	Unmasked func(string) string
}

// checker is one reading of a check on one screen.
type checker struct {
	*match.Finder
	*grammar.Clause
	Context
}

// Judge answers one reading of a check.
func Judge(ctx context.Context, f *match.Finder, clause *grammar.Clause, around Context) match.Result {
	k := &checker{f, clause, around}
	var r match.Result
	switch k.Verb {
	case grammar.ScrollTo:
		r = k.scrollTo()
	case grammar.Remember:
		r = k.remember()
	case grammar.Visible:
		r = k.forEach(k.visible)
	case grammar.InState:
		r = k.forEach(k.inState)
	case grammar.HasValue:
		r = k.hasValue()
	case grammar.Count:
		r = k.count()
	case grammar.Order:
		r = k.order()
	default:
		r = k.checkBeyondTree(ctx)
	}
	r.Check, r.Negative = true, r.Negative || k.Negated
	return r
}

// forEach applies a check to its subject, or to each part of a subject that is a list.
func (k *checker) forEach(check func([]grammar.Target) match.Result) match.Result {
	whole := check(k.Target)
	absence := k.Negated && k.Verb == grammar.Visible
	if k.Each == nil || absence && (whole.Outcome != match.Pass || !k.Plural) || !absence && whole.Outcome != match.Absent || whole.Target != nil {
		return whole
	}
	var last match.Result
	for _, part := range k.Each {
		if last = check(part); (last.Outcome == match.Pass) == (k.Any && !k.Negated) {
			break
		}
	}
	return last
}

func (k *checker) visible(subject []grammar.Target) match.Result {
	if subject == nil {
		if k.Busy || k.Blank() {
			return mismatch(nil, "The screen is still loading")
		}
		return pass(nil)
	}
	seen := k.sightings(subject)
	if k.Other != nil && len(seen) > 0 && (!k.Negated || k.Find(k.Other, match.Locating).Tied > 0) {
		seen = k.Related(match.Distinct(seen), grammar.Target{Label: match.Principal(subject).Label, Relation: grammar.Within, Anchor: k.Other})
	}
	if k.Negated {
		return k.unseen(seen)
	}
	if k.Value == "present" && len(seen) > 0 && slices.ContainsFunc(k.attributesOf(seen[0]), func(text string) bool { return words.Normal(text) == "absent" }) {
		return mismatch(seen[0].Node, "%s is shown with \"Absent\". To check only that it is on screen, write: is visible", seen[0].Node)
	}
	return k.inSight(seen, subject)
}

// inSight passes on a candidate that a user can see now, and points to one that scrolling would show.
func (k *checker) inSight(seen []match.Candidate, subject []grammar.Target) match.Result {
	if at := slices.IndexFunc(seen, func(c match.Candidate) bool { return c.Node.Reach == screen.Reachable }); at >= 0 {
		return pass(seen[at].Node)
	}
	for _, c := range seen {
		if c.Node.Available() {
			return match.Result{Outcome: match.Absent, Target: c.Node.Element, Message: c.Node.String() + " is " + string(c.Node.Reach), Rank: rankOffSight}
		}
	}
	return k.Refusal(match.Finding{}, subject)
}

func (k *checker) unseen(seen []match.Candidate) match.Result {
	for _, c := range seen {
		if c.Node.Reach != screen.OffScreen || k.Web() {
			return mismatch(c.Node, "%s is on screen", c.Node)
		}
	}
	return k.ifComplete(pass(nil))
}

// ifComplete withholds a pass that rests on absence when the tree may lack things.
func (k *checker) ifComplete(r match.Result) match.Result {
	switch r.Negative = true; {
	case r.Outcome != match.Pass:
	case k.Incomplete != "":
		return mismatch(nil, "Cannot tell what is not on screen: %s", k.Incomplete)
	case k.Blank():
		return mismatch(nil, "Cannot tell what is not on screen: the screen is blank")
	}
	return r
}

func (k *checker) scrollTo() match.Result {
	seen := k.sightings(k.Target)
	if len(seen) == 0 {
		found := k.Find(k.Target, match.Locating)
		seen = found.Candidates[:found.Tied]
	}
	r := k.inSight(seen, k.Target)
	r.Toward = k.Direction
	return r
}

func (k *checker) count() match.Result {
	want, err := strconv.Atoi(k.Fill(k.Value))
	if err != nil {
		return match.Result{Outcome: match.Absent, Message: strconv.Quote(k.Fill(k.Value)) + " is not a count"}
	}
	var counted []match.Candidate
	for _, t := range k.Target {
		if t.Repeated || t.Shortened || t.Topic != "" && !k.Lists(t.Topic) {
			continue
		}
		counted = match.Distinct(slices.DeleteFunc(k.instances(t), func(c match.Candidate) bool {
			return !c.Node.Available() || c.Node.Reach == screen.OffScreen && !k.Web()
		}))
		if k.Other != nil && len(counted) > 0 {
			counted = match.Distinct(k.Related(counted, grammar.Target{Relation: grammar.Within, Anchor: k.Other, Ordinal: 1}))
		}
		if len(counted) > 0 && (t.Label == "" || !slices.ContainsFunc(k.Target, func(o grammar.Target) bool { return o.Label == "" && o.Noun == grammar.Row })) {
			break
		}
	}
	have := len(counted)
	if stated, ok := k.statedCount(); ok && have <= 1 {
		have = stated
	}
	if order(k.Op, float64(have), float64(want)) == k.Negated {
		r := mismatch(nil, "There are %d of %s, not %s%d", have, k.Describe(k.Target), boundWords[k.Op], want)
		r.Negative = want == 0
		return r
	}
	if k.Op == grammar.Above || k.Op == grammar.AtLeast {
		return pass(nil)
	}
	r := k.ifComplete(pass(nil))
	r.Negative = have == 0 || k.Op != grammar.Equals
	return r
}

// instances is what a count of t may take in, on the screen or off it.
func (k *checker) instances(t grammar.Target) []match.Candidate {
	if t.Label == "" {
		return k.Candidates(t, match.Locating, match.Letters)
	}
	found := k.narrowed(k.showing(t), t)
	if exact := slices.DeleteFunc(slices.Clone(found), func(c match.Candidate) bool { return c.Grade < match.GradeSpelling }); len(exact) > 0 || !t.Quoted {
		found = exact
	}
	if t.Quoted || t.Noun != grammar.Anything {
		return found
	}
	return slices.DeleteFunc(found, func(c match.Candidate) bool { // the title and the tab "Alarm" are no alarms
		return grammar.IsContent(words.Normal(t.Label)) && (k.IsTitle(c.Node) || c.Node.Selected || k.IsTab(c.Node.Thing()))
	})
}

// statedCount is the number that the screen itself puts before the things' name: "121 followers".
func (k *checker) statedCount() (count int, stated bool) {
	if k.Args == nil {
		return 0, false
	}
	things := words.Normal(k.Fill(k.Args[0]))
	for _, t := range k.Texts {
		before, _, found := words.Around(t.Text, things)
		if n, err := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:]); found && err == nil && t.Available() {
			if stated && n != count {
				return 0, false
			}
			count, stated = n, true
		}
	}
	return count, stated
}

func (k *checker) order() match.Result {
	var pair []match.Candidate
	for _, subject := range [...][]grammar.Target{k.Target, k.Other} {
		found := k.Find(subject, match.Locating)
		c, ok := found.Single()
		if !ok {
			return k.Refusal(found, subject)
		}
		c.Node = c.Text
		pair = append(pair, c)
	}
	first, second := pair[0].Node, pair[1].Node
	if match.InReadingOrder(pair); pair[0].Node != first || first == second {
		return mismatch(first, "%s does not come before %s", first, second)
	}
	return pass(first)
}
