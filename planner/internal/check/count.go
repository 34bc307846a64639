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

func (k *checker) count() match.Result {
	want, err := strconv.Atoi(k.Fill(k.Value))
	if err != nil {
		return match.Result{Outcome: match.Absent, Message: strconv.Quote(k.Fill(k.Value)) + " is not a count"}
	}
	if k.State != "" {
		return k.countInState(want)
	}
	counted := k.counted()
	have := len(counted)
	stated, isStated := k.statedCount()
	if icon := k.placeAsIcon(); icon != nil {
		numbers := k.numbersOn(icon)
		if len(numbers) != 1 {
			return cannotTell(icon, "%s only leads to them, and shows no number", icon)
		}
		have = 0
		stated, err = strconv.Atoi(numbers[0])
		isStated = err == nil
	}
	if isStated && have <= 1 {
		have = stated
	}
	if compareCounts(k.Op, have, want) == k.Negated {
		r := mismatch(nil, "There are %d of %s, not %s%d", have, k.Describe(k.Target), boundWords[k.Op], want)
		r.Negative, r.Unsure = want == 0, have == 0 && !isStated && !k.Listed
		return r
	}
	if have == 0 && !isStated {
		k.absence = true
		if k.Args != nil && k.Other == nil {
			return k.absent(k.sightings(k.Target), k.Target)
		}
		return k.unseen(k.Target)
	}
	if len(counted) > 0 && have == len(counted) && k.Op != grammar.Above && k.Op != grammar.AtLeast && counted[0].Why == "its kind" && k.IsRow(counted[0].Node) {
		list := layout.Collection{Items: []*layout.Node{counted[0].Node, counted[len(counted)-1].Node}}
		if !k.Whole(list) {
			return cannotTell(nil, "There are %d on screen, and the list may go on past it. To count those, write: at least %d", have, have)
		}
	}
	if k.Op == grammar.Above || k.Op == grammar.AtLeast {
		return pass(nil)
	}
	r := k.ifComplete(pass(nil))
	r.Negative = have == 0 || k.Op != grammar.Equals
	return r
}

// countInState counts the things, or their tick boxes, that are in a state. It has to be known of each.
func (k *checker) countInState(want int) match.Result {
	counted, have := k.counted(), 0
	for _, c := range counted {
		if box := k.Only(c.Node, layout.IsToggle); box != nil {
			c.Node, c.Text = box, box
		}
		holds, known := k.stateOf(c, grammar.Anything)
		if !known || k.State == grammar.Done && !c.Node.Checkable {
			return cannotTell(c.Node, "Cannot tell whether %s is %s", c.Node, k.State)
		}
		if holds {
			have++
		}
	}
	if len(counted) == 0 {
		return k.Refusal(match.Finding{}, k.Target)
	}
	if !compareCounts(k.Op, have, want) {
		return mismatch(nil, "%d of %s are %s, not %s%d", have, k.Describe(k.Target), k.State, boundWords[k.Op], want)
	}
	if !k.Whole(k.CollectionWith(counted[0].Node)) {
		return cannotTell(nil, "The list may go on past the screen, so there is no telling how many are %s", k.State)
	}
	return k.ifComplete(pass(nil))
}

// counted lists what the first reading that finds anything finds.
func (k *checker) counted() []match.Candidate {
	if k.Each != nil {
		return k.itemsShowing(k.Each[0])
	}
	var counted []match.Candidate
	readings := k.Target
	if at := slices.IndexFunc(readings, func(t grammar.Target) bool { return t.Noun == grammar.Item && t.Thing == "message" }); at >= 0 && len(k.CollectionOf("message").Items) > 0 {
		readings = readings[at : at+1] // in a list, messages are its items and not all its texts
	}
	for _, t := range readings {
		if t.Repeated || t.Shortened || !k.Fits(t) {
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
	if len(counted) == 0 && k.General && slices.ContainsFunc(k.Target, func(t grammar.Target) bool { return t.Noun == grammar.Item || t.Noun == grammar.Row && t.Label == "" }) {
		return asCandidates(k.ListAt(k.Other).Items)
	}
	return counted
}

// placeAsIcon is the icon that bears the name of a count's place, where nothing else does. The list on screen is then another one.
func (k *checker) placeAsIcon() *layout.Node {
	if k.Other == nil || match.Principal(k.Other).Label == "" {
		return nil
	}
	found := k.Find(k.Other, match.Locating)
	basket := grammar.IsBasket(words.Normal(match.Principal(k.Other).Label))
	isIcon := func(n *layout.Node) bool {
		worded := slices.ContainsFunc(k.TextsIn(n), func(t *layout.Node) bool { return hasLetter(t.Text) })
		return n.Bounds.Width() <= k.Bounds.Width()/3 && (n.Owner != nil || k.Only(n, layout.IsOwner) != nil) && !n.Thing().Selected && (basket || !worded)
	}
	if found.Tied == 0 || slices.ContainsFunc(found.Candidates, func(c match.Candidate) bool { return !isIcon(c.Node) && (c.Node.Owner == nil || c.Node.Owner.Selected) }) || !isIcon(found.Candidates[0].Node) {
		return nil
	}
	return found.Candidates[0].Node
}

func (k *checker) itemsShowing(subject []grammar.Target) []match.Candidate {
	items, seen := k.CollectionOf(k.Target[0].Thing).Items, k.sightings(subject)
	return asCandidates(slices.DeleteFunc(slices.Clone(items), func(item *layout.Node) bool {
		return !slices.ContainsFunc(seen, func(c match.Candidate) bool { return item.Holds(c.Node) })
	}))
}

func asCandidates(items []*layout.Node) []match.Candidate {
	all := make([]match.Candidate, len(items))
	for i, item := range items {
		all[i] = match.Candidate{Node: item, Text: item, Grade: match.GradeExact, Score: match.GradeExact, Why: "its kind"}
	}
	return all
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
	if k.Args == nil || k.Listed {
		return 0, false
	}
	things := words.Normal(k.Fill(k.Args[0]))
	var saying []match.Candidate
	for _, t := range k.Texts {
		if words.Has(t.Text, things) && t.Available() && !words.Denies(t.Name, things) {
			saying = append(saying, match.Candidate{Node: t, Text: t, Grade: match.GradeExact, Score: match.GradeExact})
		}
	}
	// "Ada shows 5 comments" is not borne out by Bo's row.
	if place := match.Principal(k.Other).Label; place != strings.ToLower(place) && !k.isOnlyPlace(place) {
		saying = k.Related(saying, grammar.Target{Relation: grammar.Within, Anchor: k.Other})
	}
	for _, c := range saying {
		t := c.Text
		before, _, _ := words.Around(wordsOf(t.Name), things)
		if n, err := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:]); err == nil {
			if stated && n != count {
				return 0, false
			}
			count, stated = n, true
		}
	}
	return count, stated
}

// isOnlyPlace reports whether a name is that of the screen itself, or of its chosen tab.
func (k *checker) isOnlyPlace(name string) bool {
	return slices.ContainsFunc(k.Matches(k.Fill(name), match.Letters), func(h match.Hit) bool {
		return h.Node.Thing().Selected || k.IsTitle(h.Node) && h.Node.TextsBefore == 0
	})
}
