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
	return len(p.All(grammar.Dialog)) > 0 || slices.ContainsFunc(p.Texts, func(t *Node) bool {
		return t.Reach == screen.Covered && t.Cover != nil && t.Cover.Bounds.Intersect(p.Bounds).Area() > p.Bounds.Area()/4
	})
}
