package grounder

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

func (f *finder) labelled(t grammar.Target, w purpose, l latitude) []candidate {
	label := f.label(t)
	if t.Quoted {
		l = min(l, wording)
	}
	var hits []hit
	if t.ByID {
		hits = f.withID(label)
	} else {
		hits = f.matches(label, l)
	}
	if len(hits) == 0 && l == meanings && !t.ByID {
		hits = f.pooled(label)
	}
	kind := w.kind()
	if kind == nil {
		kind = captionedKind(t.Noun)
	}
	var all []candidate
	for _, h := range hits {
		if !f.admits(h, t, w) {
			continue
		}
		before := len(all)
		if kind != nil {
			f.lift(h, kind, func(control *node, off int) {
				if off >= offSecondary && h.grade < gradeSynonym && strings.Count(h.node.text, " ") > strings.Count(label, " ")+mostAsideWords {
					return
				}
				if control.available() || w == uploading {
					all = append(all, candidate{control, h.node, h.grade, h.score - off, h.source})
				}
			})
		}
		// Many a search bar, drop-down and checkbox is only a button.
		if len(all) == before && w.kind() == nil && h.node.available() {
			all = append(all, f.asNamed(h, t, w))
		}
	}
	if len(all) == 0 && w == touching && l == meanings && slices.Equal(words.Concepts(words.Normal(label)), []string{"back"}) {
		if back := f.iosBackButton(); back != nil {
			all = append(all, candidate{back, back, gradeSynonym, gradeSynonym, "its place in the navigation bar"})
		}
	}
	return slices.DeleteFunc(all, func(c candidate) bool { return c.score < leastScore })
}

// admits says whether a match is close enough for the way in which the step names its target.
func (f *finder) admits(h hit, t grammar.Target, w purpose) bool {
	if h.grade == gradeExact {
		return true
	}
	label, n := f.label(t), h.node
	switch {
	case (t.Literal || f.literal) && h.grade < gradeSpelling, picksOne(t) && !countable(n, label):
		return false
	case h.grade >= gradeSynonym:
		return true
	case t.Ordinal != 0 && f.listed(label), t.Ordinal == 0 && t.Region == 0 && picksOne(t) && len(f.items()) > 1:
		return false // "the first session" is not the first whose small print has that word
	case h.grade == gradeObject && (w == touching || w == locating && n.thing().Role == screen.RoleButton):
		return t.Noun == grammar.Button || t.Noun == grammar.Icon || t.Noun == grammar.Link
	case w != touching:
		return true
	}
	// One quoted word is a whole label, and "Send" is never the box "Send me a copy". The real one may be further down.
	normal := words.Normal(label)
	if strings.Contains(normal, " ") || h.source == "id" {
		return true
	}
	before, after, _ := words.Around(n.text, normal)
	if before != "" && t.Noun == grammar.Anything && words.IsFiller(words.Stem(normal)) && !words.IsCommand(before) {
		return false // "Sound settings" is not Settings
	}
	if before != "" && after == "" && t.Noun == grammar.Anything && words.IsCommand(normal) && f.isRow(n.thing()) {
		return false // nor is the row "Security update" Update
	}
	lone := t.Quoted && t.Noun == grammar.Anything && !t.Positional() || isToggle(n.thing()) && words.IsCommand(normal)
	return !lone || n.text != "" && !strings.ContainsFunc(before+after, unicode.IsLetter) && words.Has(n.text, normal)
}

// picksOne is true of a target that chooses among several of a sort, by number or by place.
func picksOne(t grammar.Target) bool {
	return t.Ordinal != 0 || t.Region != 0 || t.Relation >= grammar.Under && grammar.IsContent(withoutArticle(t.Label))
}

func withoutArticle(label string) string { return strings.TrimPrefix(words.Normal(label), "the ") }

// countable rules out what an ordinal cannot mean: "last week" is not This Week, and "the first song" is not Songs.
func countable(n *node, label string) bool {
	wanted := withoutArticle(label)
	first, _, _ := strings.Cut(n.text, " ")
	if concepts := words.Concepts(first); len(concepts) == 1 && words.IsCommand(concepts[0]) && !slices.Contains(words.Concepts(wanted), concepts[0]) && grammar.IsContent(wanted) {
		return false
	}
	return !placeWords[first] && !words.Has(n.text, wanted+"s")
}

// withID lists the elements with that id. Android apps built with React Native give theirs as the label.
func (p *page) withID(id string) []hit {
	var hits []hit
	for i := range p.nodes {
		if n := &p.nodes[i]; n.ID == id || n.Name == id && !p.web() || n.Label == id || len(n.ID) >= len(id) && strings.EqualFold(words.ShortID(n.ID), id) {
			hits = append(hits, hit{n, gradeExact, gradeExact, "id"})
		}
	}
	return hits
}

// lift yields the controls of a kind that a matched element stands for: itself, the one around it, the one in it, or the one that it captions.
func (f *finder) lift(h hit, kind func(*node) bool, yield func(control *node, off int)) {
	n := h.node
	switch {
	case kind == nil || kind(n):
		yield(n, 0)
		return
	case n.owner != nil && kind(n.owner):
		yield(n.owner, offLabel)
		return
	}
	scope := n.thing()
	if inner := f.only(scope, kind); inner != nil && (scope.owner == scope || len(f.textsIn(scope)) <= 3 || h.source == "kind") {
		yield(inner, offFirstLine+f.secondary(h))
		return
	}
	if n.worded && h.source != "kind" {
		f.captioned(n, kind, yield)
	}
}

// only is the one control of a kind inside scope, or nil. Of a toggle around its knob it is the knob.
func (p *page) only(scope *node, kind func(*node) bool) *node {
	var found *node
	for i := scope.Index + 1; i <= scope.last && scope.last-scope.Index <= 2*neighbourhood; i++ {
		if n := &p.nodes[i]; kind(n) {
			if found != nil && !found.holds(n) {
				return nil
			}
			found = n
		}
	}
	return found
}

// asNamed scores a match for a target whose kind is at most a hint.
func (f *finder) asNamed(h hit, t grammar.Target, w purpose) candidate {
	n := h.node
	c := candidate{n.thing(), n, h.grade, h.score - f.secondary(h), h.source}
	if n.onKeyboard && t.Noun != grammar.Key {
		c.score -= offKeyboard
	}
	inert := n.owner == nil
	switch {
	case w == locating:
		if h.source == "id" && t.Noun.Holds() {
			c.node = n
		}
	case !inert && h.source == "id" && n.owner != n && f.only(n, isOwner) != nil:
		c.node = f.only(n, isOwner) // a wrapper's id names the control in it, and not the one around it
	case !inert && t.Noun == grammar.Icon && n.Role == screen.RoleImage && n.Reach == screen.Reachable && f.isRow(c.node):
		c.node = n
	case inert && !f.mayTakeTouches(h, t):
		c.score = 0
	case inert && (n.Role == screen.RoleHeading || f.web() || f.is(n, grammar.TopBar) || n.parent != nil && f.is(n.parent, grammar.TopBar)):
		c.score -= offTitle
	case inert:
		c.score -= offInert
		// A touch on a caption does nothing, so it is meant for the control.
		f.captioned(n, func(control *node) bool { return control.owner == control && control.available() }, func(control *node, off int) {
			unnamed := control.Name == "" && control.Hint == "" && (isField(control) || isToggle(control) && len(f.textsIn(control)) == 0)
			if off == offFirstLine && (unnamed || isChoice(control) || captionedKind(t.Noun) != nil && !isToggle(control) && c.node == n) {
				c.node = control
			}
		})
	case f.web() && isPlain(c.node):
		c.node = n // a page listens on rows for what happens to their parts
	}
	c.score -= f.offNoun(c, t, w)
	return c
}

// offNoun is what is taken off for not being the kind of thing that the step says.
func (f *finder) offNoun(c candidate, t grammar.Target, w purpose) int {
	const ruledOut = gradeExact
	n, noun := c.text, t.Noun
	inert, acting := n.owner == nil, w != locating
	fits := func() bool { return f.is(n.thing(), noun) || f.is(n, noun) }
	switch {
	case acting && t.Kinded && (!fits() || noun == grammar.Text && !inert):
		return ruledOut
	case noun == grammar.Anything || noun == grammar.Element || noun.Holds():
		return 0
	case acting && (noun == grammar.Field && f.isTab(c.node) || noun == grammar.Tab && inert && !f.isTab(n) && len(f.all(noun)) > 0):
		return ruledOut
	case noun == grammar.Text || noun == grammar.Heading:
		if inert || n.Role == screen.RoleHeading {
			return 0
		}
		return offTitle + offWrongNoun
	case fits(), noun == grammar.Field && c.node.Bounds.Width() > f.Bounds.Width()/2 && !inert: // a search bar may only open the real one
		return 0
	case acting && noun == grammar.Icon && c.grade < gradeSynonym && c.node.Role == screen.RoleButton && c.node.worded:
		return ruledOut
	case inert && noun != grammar.Row && noun != grammar.Icon:
		if acting && f.Platform == screen.Android {
			return offTitle
		}
		return offInert
	case captionedKind(noun) != nil, isField(c.node):
		return offInert
	}
	return offWrongNoun
}

// secondary is what is taken off for a text that is not the first in its control.
func (p *page) secondary(h hit) int {
	if owner := h.node.owner; owner != nil && h.source == "text" && !titleWords[words.ShortID(h.node.ID)] {
		for _, t := range p.textsIn(owner) {
			if t == h.node || t.text == h.node.text || t == owner && words.Has(t.text, h.node.text) && strings.HasPrefix(t.text, h.node.text) {
				break
			}
			if !isNumber(t.text) && t.Role != screen.RoleImage && t.owner == owner && t != owner && h.node.worded {
				return offSecondary
			}
		}
	}
	return 0
}
