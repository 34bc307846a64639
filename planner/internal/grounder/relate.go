package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// mostAnchors bounds the work for an anchor that is all over the screen.
const mostAnchors = 24

// related keeps the candidates, given in document order, that stand in the target's relation to its anchor.
func (f *finder) related(heads []candidate, t grammar.Target) []candidate {
	anchors := f.find(t.Anchor, locating)
	if t.Relation == grammar.Within || t.Relation == grammar.Under {
		if kept, isPlace := f.inPlace(heads, t, anchors); isPlace {
			return kept
		}
	}
	var kept []candidate
	for _, anchor := range anchors.candidates[:min(anchors.tied, mostAnchors)] {
		a := anchor.text
		if anchor.node != a.thing() || anchors.target.Label == "" {
			a = anchor.node // "the Email field" is the field and not its caption
		}
		var found []candidate
		switch t.Relation {
		case grammar.Beside, grammar.Within:
			found = f.belonging(heads, a, t)
			if len(found) == 0 && a.owner == nil {
				f.captioned(a, isField, func(field *node, _ int) { found = f.belonging(heads, field, t) })
			}
		case grammar.Between:
			found = f.between(heads, a, t)
		default:
			found = f.toward(heads, a, t)
		}
		for _, c := range found {
			// "Continue with Apple" is one label, not a loose "Continue" somewhere near "Apple".
			if c.grade < gradeSynonym && anchor.grade < gradeSynonym && !c.node.holds(a) {
				continue
			}
			c.score, c.grade = min(c.score, anchor.score+offInert)-1, min(c.grade, anchor.grade)
			c.why += ", by " + a.String()
			kept = append(kept, c)
		}
	}
	return kept
}

// between finds the candidates that come after one anchor and before the other.
func (f *finder) between(heads []candidate, a *node, t grammar.Target) []candidate {
	second, ok := f.find(t.Second, locating).single()
	if !ok {
		return nil
	}
	from, to := a.thing().Bounds, second.node.Bounds
	if along(grammar.After, from, to) < 0 {
		from, to = to, from
	}
	return slices.DeleteFunc(slices.Clone(heads), func(c candidate) bool {
		return c.node.holds(a) || c.node.holds(second.node) || along(grammar.After, from, c.node.Bounds) < 0 || along(grammar.Before, to, c.node.Bounds) < 0
	})
}

// inPlace handles an anchor that is a part of the screen: "in the dialog", "on the Profile page".
func (f *finder) inPlace(heads []candidate, t grammar.Target, anchors finding) (kept []candidate, isPlace bool) {
	if anchors.target.Label != "" && anchors.tied > 0 && anchors.candidates[0].grade == gradeExact && anchors.candidates[0].why == "text" && anchors.candidates[0].node.owner == nil && !anchors.target.Noun.Holds() {
		return nil, false
	}
	at := slices.IndexFunc(t.Anchor, func(a grammar.Target) bool {
		dialog := a.Noun == grammar.Dialog && (anchors.tied == 0 || len(f.all(grammar.Dialog)) > 0)
		return a.Noun.Holds() && !a.Positional() && (a.Label == "" || !a.Literal && (a.Noun == grammar.Screen || dialog))
	})
	// "On the post" narrows nothing, and other posts will make for a tie.
	content := at < 0 && anchors.grade() < gradeSynonym && slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool {
		return !a.Quoted && !a.Positional() && a.Noun == grammar.Anything && grammar.IsContent(strings.ToLower(a.Label)) && len(t.Anchor) > 1 && t.Label != ""
	})
	if at < 0 && !content || t.Relation == grammar.Under {
		return nil, false
	}
	noun := grammar.Screen
	if !content {
		noun = t.Anchor[at].Noun
	}
	places := f.all(noun)
	inside := func(c candidate) bool {
		return slices.ContainsFunc(places, func(place *node) bool { return place.holds(c.node) })
	}
	edge := f.Bounds.Height() / 6
	switch {
	case noun == grammar.Screen:
		inside = func(candidate) bool { return true }
	case noun == grammar.Dialog && f.strict && !f.mayHideDialog():
	case noun == grammar.Keyboard && len(places) > 0:
		inside = func(c candidate) bool { return c.node.onKeyboard }
	case !f.web() && noun == grammar.TopBar && !slices.ContainsFunc(heads, inside):
		inside = func(c candidate) bool { return c.node.Touch.Y < f.Bounds.Top+edge }
	case !f.web() && noun == grammar.BottomBar && !slices.ContainsFunc(heads, inside):
		inside = func(c candidate) bool { return c.node.Touch.Y > f.Bounds.Bottom-edge }
	case len(places) == 0 && (noun != grammar.Dialog || !f.web()), !f.web() && noun != grammar.Dialog && !slices.ContainsFunc(heads, inside):
		// Native trees seldom say what a container is, but forms and lists scroll.
		if inside = scrolls; noun != grammar.List && noun != grammar.Section || !slices.ContainsFunc(heads, scrolls) {
			inside = func(candidate) bool { return true }
		}
	}
	for _, c := range heads {
		if c.score--; inside(c) {
			kept = append(kept, c)
		}
	}
	return kept, true
}

// belonging finds the candidates in the anchor's row, card or section.
func (f *finder) belonging(heads []candidate, a *node, t grammar.Target) []candidate {
	var around []candidate
	for scope := a; scope != nil; scope = scope.parent {
		from, _ := slices.BinarySearchFunc(heads, scope.Index, func(c candidate, index int) int { return c.node.Index - index })
		to, _ := slices.BinarySearchFunc(heads, scope.last+1, func(c candidate, index int) int { return c.node.Index - index })
		var inside []candidate
		for _, c := range heads[from:to] {
			if !c.node.holds(a) {
				inside = append(inside, c)
			} else if c.node == scope && t.Relation == grammar.Within && (scope != a || t.Label == "" || c.text != a) && t.Ordinal == 0 {
				around = append(around, c)
			}
		}
		switch {
		case len(inside) > 0 && scope == a:
			return inside
		case len(inside) > 0:
			return f.ofItem(inside, a, scope, t)
		case len(around) > 0:
			return around
		case scope.Role == screen.RoleRow && !f.isHeaderRow(scope) && !f.isNavigation(scope), scope.Role == screen.RoleDialog:
			return nil // what is not in the anchor's row belongs to another
		}
	}
	return nil
}

// ofItem narrows the candidates that share a container with the anchor to those of the anchor's own item.
func (f *finder) ofItem(inside []candidate, a, scope *node, t grammar.Target) []candidate {
	line := slices.DeleteFunc(slices.Clone(inside), func(c candidate) bool { return !sameLine(c.node.Bounds, a.Bounds) })
	if len(line) > 0 && len(line) <= mostAnchors {
		line = slices.DeleteFunc(line, func(c candidate) bool { return f.inTwinItem(c.node, a, scope) })
		slices.SortStableFunc(line, func(x, y candidate) int { return gap(x.node.Bounds, a.Bounds) - gap(y.node.Bounds, a.Bounds) })
		if t.Relation == grammar.Beside && t.Ordinal == 0 && len(line) > 1 && gap(line[1].node.Bounds, a.Bounds) > 2*gap(line[0].node.Bounds, a.Bounds)+a.Bounds.Height() {
			return line[:1]
		}
		if len(line) > 0 {
			return line
		}
	}
	// One of a line of chips or tiles heads nothing outside that line, though a tab heads its panel.
	if item := a.owner; item != nil && item.parent != nil && scope.holds(item.parent) && scope != item.parent && f.hasLikeSibling(item) && !isField(item) && !isToggle(item) &&
		!slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool { return a.Noun == grammar.Tab }) {
		return nil
	}
	a = f.titleOf(a)
	top, bottom := f.section(a, scope)
	small := scope.Bounds.Height() < f.Bounds.Height()/2 || scope.Role == screen.RoleDialog || scope.Role == screen.RoleRow
	return slices.DeleteFunc(inside, func(c candidate) bool {
		b := c.node.Bounds
		far := t.Relation == grammar.Beside && !small && gap(b, a.Bounds) > 2*max(b.Height(), a.Bounds.Height())
		return far || b.Center().Y < top || b.Center().Y >= bottom || !small && b.Bottom <= a.Bounds.Top && gap(b, a.Bounds) > a.Bounds.Height() || f.inTwinItem(c.node, a, scope)
	})
}

// titleOf is the text that a subtitle stands close under, or else the text itself.
func (p *page) titleOf(t *node) *node {
	if !t.worded || t.textsBefore == 0 {
		return t
	}
	above := p.texts[t.textsBefore-1]
	for _, other := range p.texts[t.textsBefore-1 : min(len(p.texts), t.textsBefore+2)] {
		if other.Bounds.Bottom <= t.Bounds.Top && (above.Bounds.Bottom > t.Bounds.Top || other.Bounds.Top > above.Bounds.Top) {
			above = other
		}
	}
	if above.parent == t.parent && above.owner == t.owner && abs(above.Bounds.Left-t.Bounds.Left) <= 2 && above.Bounds.Bottom <= t.Bounds.Top &&
		t.Bounds.Top-above.Bounds.Bottom < t.Bounds.Height()/4 && above.Bounds.Height() > t.Bounds.Height() {
		return above
	}
	return t
}

// subtitleOf is the smaller text that stands close under a title, or nil.
func (p *page) subtitleOf(t *node) *node {
	if !t.worded {
		return nil
	}
	for _, under := range p.texts[t.textsBefore+1 : min(len(p.texts), t.textsBefore+3)] {
		a, b := t.Bounds, under.Bounds
		if under.parent == t.parent && under.owner == t.owner && abs(a.Left-b.Left) <= 2 && b.Top >= a.Bottom && b.Top-a.Bottom <= b.Height()/2 && a.Height() > b.Height() {
			return under
		}
	}
	return nil
}

// inTwinItem reports whether n is in another item of the list that the anchor's item is in.
func (f *finder) inTwinItem(n, a, scope *node) bool {
	mine, theirs := branch(scope, a), branch(scope, n)
	if mine == a || mine.Role != theirs.Role || tag(mine.Element) != tag(theirs.Element) || tag(mine.Element) == "td" {
		return false
	}
	if mine.Role == screen.RoleRow {
		return !f.isHeaderRow(mine)
	}
	texts := f.textsIn(theirs)
	return slices.ContainsFunc(texts[:min(len(texts), neighbourhood)], func(t *node) bool {
		return !n.holds(t) && t.Role == a.Role && t.Class == a.Class && abs(t.Bounds.Top-theirs.Bounds.Top-(a.Bounds.Top-mine.Bounds.Top)) <= a.Bounds.Height()/2 &&
			(f.web() || abs(t.Bounds.Left-theirs.Bounds.Left-(a.Bounds.Left-mine.Bounds.Left)) <= 2)
	})
}

// section is the stretch that a title heads, where titles and their content lie side by side in one container.
func (f *finder) section(a, scope *node) (top, bottom int) {
	top, bottom = scope.Bounds.Top-1<<30, scope.Bounds.Bottom+1<<30
	for _, t := range f.textsIn(scope) {
		// Right under the title, a text that is set alike is a subtitle.
		if subtitle := t.Bounds.Top >= a.Bounds.Bottom && t.parent == a.parent && t.Bounds.Top-a.Bounds.Bottom < a.Bounds.Height()/2; subtitle || !twins(a, t) {
			continue
		}
		if top = a.Bounds.Top; t.Bounds.Top >= a.Bounds.Bottom {
			bottom = min(bottom, t.Bounds.Top)
		}
	}
	return top, bottom
}

// twins reports whether two texts are set alike, as the titles of two cards are.
func twins(a, b *node) bool {
	return a.text != b.text && a.Role == b.Role && a.Class == b.Class && (a.owner == nil) == (b.owner == nil) && depth(a) == depth(b) &&
		abs(a.Bounds.Left-b.Bounds.Left) <= 2 && abs(a.Bounds.Height()-b.Bounds.Height()) <= 1
}

func depth(n *node) int {
	levels := 0
	for ; n != nil; n = n.parent {
		levels++
	}
	return levels
}
