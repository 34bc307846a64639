package layout

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// Scroller is the scrolling container that n is, holds, heads or lies in.
func (p *Page) Scroller(n *Node) *screen.Element {
	for scope := n; scope != nil; scope = scope.Parent {
		if scope.Scrollable {
			return scope.Element
		}
		if inner := p.Only(scope, func(n *Node) bool { return n.Scrollable }); inner != nil && (scope == n || scope == n.Parent) {
			return inner.Element
		}
	}
	return nil
}

// Scrolls reports whether n lies in something that scrolls.
func Scrolls(n *Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Scrollable {
			return true
		}
	}
	return false
}

func InsideDialog(n *Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Role == screen.RoleDialog {
			return true
		}
	}
	return false
}

// MayHideDialog is true of a phone's screen that could be a dialog which its tree does not mark: a sparse one, a sheet, or one with a covered part.
func (p *Page) MayHideDialog() bool {
	return !p.Web() && len(p.All(grammar.Dialog)) == 0 &&
		(len(p.Texts) <= MostTextsInControl || p.Texts[0].Bounds.Top > p.Bounds.Bottom/3 || slices.ContainsFunc(p.Texts, func(t *Node) bool { return t.Reach == screen.Covered }))
}

// HasLayer reports whether a dialog, sheet or menu lies over the page.
func (p *Page) HasLayer() bool {
	return len(p.All(grammar.Dialog)) > 0 || slices.ContainsFunc(p.Texts, p.liesUnderLayer)
}

// IsLayerNoun is true of the things that open over a page.
func IsLayerNoun(noun grammar.Noun) bool {
	return noun == grammar.Dialog || noun == grammar.Menu || noun == grammar.Select || noun == grammar.Toast
}

// Layer is a part of an open dialog, menu, picker or toast, or nil. Apps build the first three alike, so any of them will do for another.
func (p *Page) Layer(noun grammar.Noun) *Node {
	for i := range p.Nodes {
		n := &p.Nodes[i]
		switch {
		case noun == grammar.Toast:
			if n.Available() && p.Is(n, noun) && slices.ContainsFunc(p.TextsIn(n), func(t *Node) bool { return t.Available() && (n.Role == screen.RoleToast || t.Owner == nil) }) {
				return n
			}
		case p.liesUnderLayer(n):
			return p.Of(n.Cover)
		case n.Reach != screen.Reachable:
		case n.Role == screen.RoleDialog, noun != grammar.Dialog && n.Role == screen.RoleOption && n.Parent.Role != screen.RoleSelect && !p.IsNavigation(n):
			return n
		case noun == grammar.Menu && p.isDrawer(n):
			return n
		}
	}
	if wheels := p.Wheels(); noun == grammar.Select && len(wheels) > 0 {
		return wheels[0].Node
	}
	return nil
}

func (p *Page) liesUnderLayer(t *Node) bool {
	return t.Worded && t.Reach == screen.Covered && t.Cover != nil && t.Cover.Bounds.Intersect(p.Bounds).Area() > p.Bounds.Area()/4 && !p.leftUnderneath(t)
}

// leftUnderneath is true on a page that a router keeps in the tree, beneath another of the same make.
func (p *Page) leftUnderneath(t *Node) bool {
	cover := p.Of(t.Cover)
	around := commonAncestor(t, cover)
	under, over := branch(around, t), branch(around, cover)
	return p.Web() && under != over && over.Role == screen.RoleGroup && under.IDWords(pageWords, true) && over.IDWords(pageWords, true) && len(p.TextsIn(over)) > 0
}

// isDrawer is true of a side menu, and false of the layout around it, which is as wide as the screen.
func (p *Page) isDrawer(n *Node) bool {
	shown := n.Bounds.Intersect(p.Bounds)
	return 2*shown.Height() > p.Bounds.Height() && 3*shown.Width() > p.Bounds.Width() && shown.Width() < p.Bounds.Width() && len(p.TextsIn(n)) > 0 &&
		(n.IDWords(drawerWords, true) || Tag(n.Element) == "slot" && n.Parent.IDWords(drawerWords, true))
}

// FoldOf is the header that n is part of, or the one whose open section it lies in. It is nil where the app marks none.
func (p *Page) FoldOf(n *Node) *Node {
	for scope := n; scope != nil; scope = scope.Parent {
		if scope.Fold != "" {
			return scope
		}
		if header := p.Only(scope, func(inner *Node) bool { return inner.Fold != "" }); header != nil {
			if header.Holds(n) || n.Holds(header) || SameLine(header.Bounds, n.Bounds) || header.Fold == screen.Expanded && header.Index < n.Index && n.Owner == nil {
				return header
			}
			return nil
		}
	}
	return nil
}
