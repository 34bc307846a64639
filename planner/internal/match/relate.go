package match

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// MostAnchors bounds the work for an anchor that is all over the screen.
const MostAnchors = 24

// Related keeps the candidates, given in document order, that stand in the target's relation to its anchor.
func (f *Finder) Related(heads []Candidate, t grammar.Target) []Candidate {
	if listed := f.inNamedList(heads, t); len(listed) > 0 {
		return listed
	}
	anchors := f.Find(t.Anchor, Locating)
	if t.Relation == grammar.Within || t.Relation == grammar.Under {
		if kept, isPlace := f.inPlace(heads, t, anchors); isPlace {
			return kept
		}
	}
	var kept []Candidate
	for _, anchor := range anchors.Candidates[:min(anchors.Tied, MostAnchors)] {
		a := anchor.Text
		if label := words.Normal(f.Label(anchors.Target)); f.Strict && (isCompound(a.Text, label) || words.Denies(a.Name, label)) {
			continue
		}
		if first, _, _ := strings.Cut(a.Text, " "); anchor.Grade < GradeSynonym && a.Thing().Role == screen.RoleButton && words.IsCommand(first) && t.Relation == grammar.Within {
			continue // "Add to cart" is no cart
		}
		if anchor.Node != a.Thing() || anchors.Target.Label == "" {
			a = anchor.Node // "the Email field" is the field and not its caption
		}
		if t.Relation >= grammar.Under && anchors.Target.Noun == grammar.Anything && layout.IsField(a) {
			a = shownCaption(anchors, a)
		}
		for _, c := range f.relatedTo(heads, a, t) {
			// "Continue with Apple" is one label, not a loose "Continue" somewhere near "Apple".
			if c.Grade < GradeSynonym && anchor.Grade < GradeSynonym && !c.Node.Holds(a) {
				continue
			}
			if t.Relation != grammar.Within || !f.isTabOutside(c.Node, a) && !f.isResultOf(c.Node, a) {
				kept = append(kept, c.by(anchor, a))
			}
		}
	}
	return kept
}

func (f *Finder) relatedTo(heads []Candidate, a *layout.Node, t grammar.Target) []Candidate {
	var found []Candidate
	switch t.Relation {
	case grammar.Beside, grammar.Within:
		found = f.belonging(heads, a, t)
		if len(found) == 0 && a.Owner == nil {
			f.Captioned(a, layout.IsField, func(field *layout.Node, _ bool) { found = f.belonging(heads, field, t) })
		}
	case grammar.Between:
		found = f.between(heads, a, t)
	default:
		found = f.toward(heads, a, t)
	}
	return found
}

// isResultOf is true of an item under a search box, which a check may not take to be in the box.
func (f *Finder) isResultOf(n, anchor *layout.Node) bool {
	return f.Strict && layout.IsField(anchor) && f.ItemOf(n) != f.ItemOf(anchor)
}

// isTabOutside is true of the tab bar under a list, which is no part of its last item.
func (f *Finder) isTabOutside(n, anchor *layout.Node) bool {
	if !f.IsTab(n.Thing()) || f.IsTab(anchor.Thing()) {
		return false
	}
	item := f.ItemOf(anchor)
	return item != nil && !item.Holds(n)
}

// by notes that a candidate stands by an anchor. It is no surer than that anchor is.
func (c Candidate) by(anchor Candidate, a *layout.Node) Candidate {
	for _, doubt := range [...]score.Feature{score.VagueAnchor, score.LooseAnchor} {
		if c.Score+doubt.Weight() >= anchor.Score+OffInert {
			c.add(doubt)
		}
	}
	c.add(score.InPlace)
	c.Grade, c.Why = min(c.Grade, anchor.Grade), c.Why+", by "+a.String()
	return c
}

// shownCaption is the text that gives a field its name, if there is one: what is below Email is the Email field itself.
func shownCaption(anchors Finding, field *layout.Node) *layout.Node {
	for _, c := range anchors.Candidates {
		if c.Node.Owner == nil && c.Node.Worded && c.Node.Text == words.Normal(field.Title()) && layout.Gap(c.Node.Bounds, field.Bounds) < field.Bounds.Height() {
			return c.Node
		}
	}
	return field
}

// isCompound reports whether a name is that of another item than the label's, as "Milk chocolate" is.
func isCompound(name, label string) bool {
	_, after, _ := words.Around(name, label)
	return after != "" && strings.Count(after, " ") < 2 && !strings.ContainsAny(after, "0123456789") && words.Worded(after) && !words.IsFiller(words.Stem(after))
}

// between finds the candidates that come after one anchor and before the other.
func (f *Finder) between(heads []Candidate, a *layout.Node, t grammar.Target) []Candidate {
	second, ok := f.Find(t.Second, Locating).Single()
	if !ok {
		return nil
	}
	from, to := a.Thing().Bounds, second.Node.Bounds
	if layout.Along(grammar.After, from, to) < 0 {
		from, to = to, from
	}
	return slices.DeleteFunc(slices.Clone(heads), func(c Candidate) bool {
		return c.Node.Holds(a) || c.Node.Holds(second.Node) || layout.Along(grammar.After, from, c.Node.Bounds) < 0 || layout.Along(grammar.Before, to, c.Node.Bounds) < 0
	})
}

// belonging finds the candidates in the anchor's row, card or section.
func (f *Finder) belonging(heads []Candidate, a *layout.Node, t grammar.Target) []Candidate {
	var around []Candidate
	for scope := a; scope != nil; scope = scope.Parent {
		from, _ := slices.BinarySearchFunc(heads, scope.Index, func(c Candidate, index int) int { return c.Node.Index - index })
		to, _ := slices.BinarySearchFunc(heads, scope.Last+1, func(c Candidate, index int) int { return c.Node.Index - index })
		var inside []Candidate
		for _, c := range heads[from:to] {
			if !c.Node.Holds(a) {
				inside = append(inside, c)
			} else if c.Node == scope && t.Relation == grammar.Within && (scope != a || t.Label == "" || c.Text != a) && t.Ordinal == 0 {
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
		case scope.Role == screen.RoleRow && !f.IsHeaderRow(scope) && !f.IsNavigation(scope), scope.Role == screen.RoleDialog:
			return nil // what is not in the anchor's row belongs to another
		}
	}
	return nil
}

// ofItem narrows the candidates that share a container with the anchor to those of the anchor's own item.
func (f *Finder) ofItem(inside []Candidate, a, scope *layout.Node, t grammar.Target) []Candidate {
	line := slices.DeleteFunc(slices.Clone(inside), func(c Candidate) bool { return !layout.SameLine(c.Node.Bounds, a.Bounds) })
	if len(line) > 0 && len(line) <= MostAnchors {
		line = slices.DeleteFunc(line, func(c Candidate) bool { return f.InTwinItem(c.Node, a, scope) })
		slices.SortStableFunc(line, func(x, y Candidate) int {
			return layout.Gap(x.Node.Bounds, a.Bounds) - layout.Gap(y.Node.Bounds, a.Bounds)
		})
		if t.Relation == grammar.Beside && t.Ordinal == 0 && len(line) > 1 && layout.Gap(line[1].Node.Bounds, a.Bounds) > 2*layout.Gap(line[0].Node.Bounds, a.Bounds)+a.Bounds.Height() {
			return line[:1]
		}
		if len(line) > 0 {
			return line
		}
	}
	// One of a line of chips or tiles heads nothing outside that line, though a tab heads its panel.
	if item := a.Owner; item != nil && item.Parent != nil && scope.Holds(item.Parent) && scope != item.Parent && f.HasLikeSibling(item) && !layout.IsField(item) && !layout.IsToggle(item) &&
		!slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool { return a.Noun == grammar.Tab }) {
		return nil
	}
	a = f.TitleOf(a)
	top, bottom := f.Section(a, scope)
	small := scope.Bounds.Height() < f.Bounds.Height()/2 || scope.Role == screen.RoleDialog || scope.Role == screen.RoleRow
	return slices.DeleteFunc(inside, func(c Candidate) bool {
		b := c.Node.Bounds
		far := t.Relation == grammar.Beside && !small && layout.Gap(b, a.Bounds) > 2*max(b.Height(), a.Bounds.Height())
		return far || b.Center().Y < top || b.Center().Y >= bottom || !small && b.Bottom <= a.Bounds.Top && layout.Gap(b, a.Bounds) > a.Bounds.Height() || f.InTwinItem(c.Node, a, scope)
	})
}
