package layout

import (
	"slices"

	"tapfarm/planner/screen"
)

// IsItem reports whether scope is all of one item, so that its siblings are other items. name is a text in it.
// An item is one of a collection, or else stands beside a container of its own make, as the two cards of a form do.
func (p *Page) IsItem(scope, name *Node) bool {
	if scope.Parent == nil || scope == name && scope.Role != screen.RoleRow {
		return scope.Parent == nil
	}
	siblings := scope.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, scope.Index, func(e *screen.Element, index int) int { return e.Index - index })
	return slices.ContainsFunc(siblings[max(0, at-1):min(len(siblings), at+2)], func(e *screen.Element) bool {
		// Siblings with one text each are more often a caption and its value.
		other := p.Of(e)
		several := len(p.TextsIn(other)) > 1 || len(p.TextsIn(other)) == 1 && scope.ID != ""
		return several && baseClass(other) == baseClass(scope) && other.ID == scope.ID && p.areFellows(scope, other, name, name)
	})
}

// InTwinItem reports whether n is in another item, among the children of scope, than the anchor is.
func (p *Page) InTwinItem(n, anchor, scope *Node) bool {
	mine, theirs := branch(scope, anchor), branch(scope, n)
	return mine != anchor && p.areFellows(mine, theirs, anchor, n)
}

// areFellows reports whether two siblings are items of one list. name is a text in the first, and what is in ignored shows nothing.
func (p *Page) areFellows(mine, other, name, ignored *Node) bool {
	texts := p.TextsIn(other)
	switch {
	case other == mine || other.Role != mine.Role || Tag(other.Element) != Tag(mine.Element) || Tag(mine.Element) == "td":
		return false
	case mine.Role == screen.RoleRow:
		return !p.IsHeaderRow(mine)
	case mine.ID != "" && mine.ID == other.ID, mine.Parent.Role == screen.RoleList, p.ItemOf(name) == mine && p.ItemOf(other) == other:
		return true
	}
	return slices.ContainsFunc(texts[:min(len(texts), Neighbourhood)], func(t *Node) bool {
		a, b := name.Bounds, t.Bounds
		samePlace := Abs(b.Top-other.Bounds.Top-(a.Top-mine.Bounds.Top)) <= a.Height()/2 && (p.Web() || Abs(b.Left-other.Bounds.Left-(a.Left-mine.Bounds.Left)) <= 2)
		alike := t.Role == name.Role && t.Class == name.Class && (samePlace || t.Role != screen.RoleText && Depth(t) == Depth(name))
		return !ignored.Holds(t) && (alike || Twins(name, t))
	})
}

// CardOf is the row or card that n lies in, or nil. A card may hold a list of its own.
func (p *Page) CardOf(n *Node) *Node {
	item := p.ItemOf(n)
	for scope := n; scope != nil; scope = scope.Parent {
		if scope == item || isCard(scope) {
			return scope
		}
	}
	return nil
}
