// Package check judges checks and captures. A check passes only on evidence about the thing that it names.
package check

import (
	"context"
	"fmt"
	"slices"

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

// cannotTell fails a check for want of evidence. Unlike a mismatch, it does not outweigh another reading that passes.
func cannotTell(n *layout.Node, format string, args ...any) match.Result {
	r := mismatch(n, format, args...)
	r.Unsure = true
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
	Extras  Extras
	History *History
	// Unmasked fills in a text's variables, and leaves its secrets as templates.
	Unmasked func(string) string
}

// checker is one reading of a check on one screen.
type checker struct {
	*match.Finder
	*grammar.Clause
	Context
	// absence means that the check passes on what it does not find, so that a doubtful sighting has to count.
	absence bool
	// doubted says why the first near miss was no evidence.
	doubted string
}

func (k *checker) doubt(format string, args ...any) {
	if k.doubted == "" {
		k.doubted = fmt.Sprintf(format, args...)
	}
}

// Judge answers one reading of a check.
func Judge(ctx context.Context, f *match.Finder, clause *grammar.Clause, around Context) match.Result {
	k := &checker{Finder: f, Clause: clause, Context: around, absence: clause.Negated && (clause.Verb == grammar.Visible || clause.Verb == grammar.FieldErrors)}
	var r match.Result
	if k.Selector() != nil && slices.Contains([]grammar.Verb{grammar.Visible, grammar.ScrollTo, grammar.Remember, grammar.HasValue}, k.Verb) {
		r = k.selected()
		r.Check, r.Negative = true, r.Negative || k.Negated
		return r
	}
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
	case grammar.Only, grammar.Sequence, grammar.Sorted, grammar.Every:
		r = k.wholeList()
	case grammar.Badge:
		r = k.badge()
	case grammar.FieldErrors:
		r = k.fieldErrors()
	case grammar.Claim:
		r = k.claim()
	case grammar.Looks:
		r = k.looks()
	case grammar.Order:
		r = k.order()
	default:
		r = k.checkBeyondTree(ctx)
	}
	if word := k.otherList(); r.Outcome == match.Pass && word != "" {
		r = cannotTell(nil, "Nothing shows that the list on screen is the one called %q", word)
	}
	if r.Outcome == match.Absent && r.Target == nil && k.doubted != "" {
		r.Message, r.Rank = r.Message+". "+k.doubted, max(r.Rank, 1)
	}
	r.Check, r.Negative = true, r.Negative || k.Negated
	return r
}

// forEach applies a check to its subject, or to each part of a subject that is a list.
func (k *checker) forEach(check func([]grammar.Target) match.Result) match.Result {
	whole := check(k.Target)
	if k.Each == nil || k.absence && (whole.Outcome != match.Pass && !whole.Unsure || !k.Plural) || !k.absence && whole.Outcome != match.Absent || whole.Target != nil {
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
	if r, ok := k.layer(subject); ok {
		return r
	}
	if r, ok := k.section(subject); ok {
		return r
	}
	seen := k.sightings(subject)
	if k.Negated {
		return k.absent(seen, subject)
	}
	if k.Spoken {
		seen = slices.DeleteFunc(seen, func(c match.Candidate) bool {
			return c.Node.Thing().Role == screen.RoleButton || c.Node.Thing().Role == screen.RoleLink && k.ItemOf(c.Node) == nil
		})
	}
	if k.Arrives {
		seen = k.arrived(seen, subject)
	}
	if k.Other != nil && len(seen) > 0 {
		seen = k.Related(match.Distinct(seen), grammar.Target{Label: match.Principal(subject).Label, Relation: grammar.Within, Anchor: k.Other})
	}
	if k.Value == "present" && len(seen) > 0 && slices.ContainsFunc(k.attributesOf(seen[0]), func(text string) bool { return words.Normal(text) == "absent" }) {
		return mismatch(seen[0].Node, "%s is shown with \"Absent\". To check only that it is on screen, write: is visible", seen[0].Node)
	}
	if k.Value == "available" && len(seen) > 0 && seen[0].Node.Thing().Disabled {
		return mismatch(seen[0].Node, "%s is disabled", seen[0].Node)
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
	if k.InReadingOrder(pair); pair[0].Node != first || first == second {
		return mismatch(first, "%s does not come before %s", first, second)
	}
	items := k.CollectionWith(first).Items
	if a, b := slices.Index(items, k.ItemOf(first)), slices.Index(items, k.ItemOf(second)); k.Adjacent && a >= 0 && b > a+1 {
		return mismatch(first, "%q stands between %s and %s", k.titleOf(items[a+1]), first, second)
	} else if k.Adjacent && (a < 0 || b < 0) && second.TextsBefore > first.TextsBefore+len(k.TextsIn(first)) {
		return cannotTell(first, "Other texts stand between %s and %s", first, second)
	}
	return pass(first)
}
