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

// sightings lists whatever any reading of the subject shows to be there, covered or not.
func (g *grounding) sightings(subject []grammar.Target) []candidate {
	var all []candidate
	for _, t := range subject {
		switch {
		case t.Label == "" && t.Noun == grammar.Keyboard && !g.Keyboard.Empty():
			all = append(all, candidate{node: &g.nodes[0], text: &g.nodes[0]})
		case t.Label == "" && (t.Noun == grammar.Screen || t.Noun == grammar.Text && !t.Positional() || t.Literal && !t.Positional() && t.Noun < grammar.Spinner):
		case t.Literal && t.Noun == grammar.Button && len(subject) == 2 && subject[1].It: // not the word "it"
		case t.Label == "" || t.ByID:
			all = append(all, g.candidates(t, locating, letters)...)
		default:
			all = append(all, g.narrowed(g.showing(t), t)...)
		}
		if len(all) > 0 && !g.Negated && g.Other == nil && all[0].node.Reach == screen.Reachable {
			break
		}
	}
	return all
}

// showing lists the elements that show a target's label as whole words.
func (g *grounding) showing(t grammar.Target) []candidate {
	label := g.label(t)
	all := g.saying(words.Normal(label))
	if t.Literal && !g.Negated {
		all = slices.DeleteFunc(all, func(c candidate) bool {
			return c.grade < gradeExact && !strings.Contains(words.Normal(label), " ") && words.Worded(label) && !isNumber(label)
		})
	}
	if len(all) == 0 && g.Negated && !t.Quoted {
		// What a step adds to a label must not make it pass for absent.
		all = slices.DeleteFunc(g.saying(withoutFillers(words.Normal(label))), func(c candidate) bool { return c.grade < gradeExact || t.Noun == grammar.Screen })
	}
	if !t.Quoted && namesErrors(label) {
		all = append(all, g.errors()...)
	}
	control := t.Noun != grammar.Anything && t.Noun != grammar.Text && t.Noun != grammar.Heading && t.Noun != grammar.Screen
	if control && !t.Noun.Holds() && t.Noun != grammar.Row && t.Noun != grammar.Element {
		// A button has to be one, and to bear that label and no other.
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.node.Reach != screen.Covered || c.grade < gradeExact })
		for _, c := range g.labelled(t, locating, wording) {
			kind := captionedKind(t.Noun)
			if (c.node.owner != nil || !g.web() && c.grade >= gradeSpelling || t.Noun == grammar.Icon || t.Noun == grammar.Spinner) && (kind == nil || kind(c.node) || c.node.owner != nil && c.grade >= gradeSpelling) {
				all = append(all, c)
			}
		}
		if marked := func(c candidate) bool { return c.node.owner != nil }; slices.ContainsFunc(all, marked) && t.Noun == grammar.Button {
			all = slices.DeleteFunc(all, func(c candidate) bool { return !marked(c) })
		}
		if len(all) == 0 && !t.Quoted && (t.Noun == grammar.Icon || t.Noun == grammar.Button) {
			all = slices.DeleteFunc(g.labelled(t, touching, meanings), func(c candidate) bool { return c.grade < gradeSynonym || !g.showsNoWords(c) })
		}
	} else if len(all) == 0 && (control || t.Noun == grammar.Text || words.IsIdentifier(label)) {
		for _, h := range g.matches(label, wording) {
			if h.source == "id" && h.grade >= gradeSpelling && (h.node.owner != nil || len(g.textsIn(h.node)) > 0 || h.node.Role == screen.RoleImage) {
				all = append(all, candidate{h.node, h.node, h.grade, h.score, h.source})
			}
		}
	}
	if t.Noun == grammar.Dialog && len(g.all(grammar.Dialog)) > 0 || t.Noun == grammar.Dialog && g.web() {
		all = slices.DeleteFunc(all, func(c candidate) bool {
			return !insideDialog(c.node) && !strings.Contains(c.node.parentClass(), "alert")
		})
	}
	if t.Noun == grammar.Screen || t.Noun == grammar.Heading {
		// A link to a page is not that page.
		all = slices.DeleteFunc(all, func(c candidate) bool {
			if c.node.Role == screen.RoleHeading {
				return false
			}
			// Nor is a page that mentions it.
			mentions := t.Noun == grammar.Screen && !g.Negated && !g.web() && c.node.owner == nil && c.node.Bounds.Top > g.Bounds.Bottom/5 && !g.isTitle(c.node) &&
				(c.grade < gradeExact && c.node.Bounds.Top > g.Bounds.Bottom/3 || g.isOtherTab(label))
			return mentions || c.node.owner != nil && !c.node.owner.Selected
		})
		if t.Noun == grammar.Screen && words.Has(words.Normal(g.Title), words.Normal(label)) && !g.Negated {
			all = append(all, candidate{node: &g.nodes[0], text: &g.nodes[0]})
		}
	}
	return all
}

// isOtherTab reports whether the label is that of a tab which is not the selected one.
func (g *grounding) isOtherTab(label string) bool {
	return slices.ContainsFunc(g.matches(label, letters), func(h hit) bool { return h.node.owner != nil && !h.node.owner.Selected && g.isTab(h.node.owner) })
}

func withoutFillers(normal string) string {
	for {
		at := strings.LastIndexByte(normal, ' ')
		if at < 0 || !words.IsFiller(words.Stem(normal[at+1:])) {
			return normal
		}
		normal = normal[:at]
	}
}

// showsNoWords is true of an icon. Its name is a description that no user sees, so a check need not use the same words.
func (p *page) showsNoWords(c candidate) bool {
	b := c.node.Bounds
	return c.node.owner != nil && (!c.text.worded || 2*b.Width() < 3*b.Height() && len(p.textsIn(c.node)) == 1 && (c.text.Role != screen.RoleText || p.Platform == screen.Android && c.text == c.node) ||
		strings.HasPrefix(c.why, "its place"))
}

func (n *node) parentClass() string {
	if n.parent == nil {
		return n.Class
	}
	return n.Class + " " + n.parent.Class
}

// narrowed applies a target's place to candidates.
func (g *grounding) narrowed(all []candidate, t grammar.Target) []candidate {
	if t.Positional() {
		all = slices.DeleteFunc(all, func(c candidate) bool { return !c.node.available() || c.grade < gradeSpelling && !t.Quoted })
	}
	return g.placed(all, t)
}

// saying lists the elements whose shown text has the phrase, also where it runs on from one text into the next on its line.
func (p *page) saying(phrase string) []candidate {
	var all []candidate
	for i := range p.nodes {
		n := &p.nodes[i]
		if n.Reach == screen.Hidden || n.onKeyboard {
			continue
		}
		grade := max(says(n.text, phrase), says(normalOrNothing(n.Label), phrase), says(normalOrNothing(n.Value), phrase))
		if n.Role == screen.RoleField && n.Value == "" && !n.Filled {
			grade = max(grade, says(normalOrNothing(n.Hint), phrase))
		}
		if grade == 0 && n.worded && p.runsOn(n, phrase) {
			grade = gradeExact
		}
		if grade > 0 {
			all = append(all, candidate{n, n, grade, grade, "text"})
		}
	}
	return all
}

func normalOrNothing(text string) string {
	if text == "" {
		return ""
	}
	return words.Normal(text)
}

func says(text, phrase string) int {
	switch {
	case text == "":
	case words.Same(text, phrase):
		return gradeExact
	case words.Says(text, phrase):
		return gradePart
	}
	return 0
}

func (p *page) runsOn(first *node, phrase string) bool {
	rest, ok := strings.CutPrefix(phrase, first.text)
	last := first
	for _, next := range p.texts[first.textsBefore+1:] {
		if !ok || !strings.HasPrefix(rest, " ") {
			return false
		}
		if next.text == last.text && last.holds(next) {
			continue
		}
		if next.Reach != first.Reach || !sameLine(next.Bounds, last.Bounds) && (next.parent != last.parent || len(p.textsIn(next.parent)) > 3) {
			return false
		}
		if rest = rest[1:]; strings.HasPrefix(next.text+" ", rest+" ") {
			return true
		}
		rest, ok = strings.CutPrefix(rest, next.text)
		last = next
	}
	return false
}

func namesErrors(label string) bool {
	all := strings.Fields(words.Normal(label))
	return len(all) > 0 && slices.ContainsFunc(all, words.IsErrorWord) && !slices.ContainsFunc(all, func(w string) bool { return !words.IsErrorWord(w) && words.Stem(w) != "message" })
}

// errors lists the texts that an app marks as errors by their id or class, or words as one.
func (p *page) errors() []candidate {
	var all []candidate
	for _, t := range p.texts {
		if (t.owner == nil || strings.Count(t.text, " ") >= 3) && (t.idWords(errorClasses, p.web()) || t.parent != nil && len(p.textsIn(t.parent)) <= 3 && t.parent.idWords(errorClasses, p.web()) ||
			slices.ContainsFunc(strings.Fields(t.text), func(word string) bool { return errorTexts[word] })) {
			all = append(all, candidate{t, t, gradePart, gradePart, "its class"})
		}
	}
	return all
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
		if t.Label == "" {
			counted = g.candidates(t, locating, letters)
		} else {
			counted = g.narrowed(g.showing(t), t)
			if exact := slices.DeleteFunc(slices.Clone(counted), func(c candidate) bool { return c.grade < gradeSpelling }); len(exact) > 0 || !t.Quoted {
				counted = exact
			}
		}
		counted = distinct(slices.DeleteFunc(counted, func(c candidate) bool { return !c.node.available() || c.node.Reach == screen.OffScreen && !g.web() }))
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
