package source

import (
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// A dump does not say which views are opaque, so what lies over a page is told by its shape and its content.
const (
	// pagePercent of the display is a whole page: the system's bars and a tab bar take the rest.
	pagePercent = 70
	// A view whose content spans at least half of its height is a panel with a background. A looser one is only a holder.
	tightShare = 2
	// A view of up to an eighth of the display's height is a bar, however little it holds.
	barShare = 8
	// hiddenPercent of a view has to be under another of the same panel. Less is a badge, or boxes that merely overlap.
	hiddenPercent = 75
	// One text of over widestLabel times a view's size may be clear where that view is, as a bar's centred title is over its buttons.
	widestLabel = 4
	// mostCompared bounds the texts of two pages that are compared with each other.
	mostCompared = 64
)

// measure notes where each node's named content lies, and returns that of n.
func measure(n *node) screen.Rect {
	if n.Name != "" && !n.invisible {
		n.content = n.Bounds
	}
	for _, child := range n.children {
		switch inner := measure(child); {
		case inner.Empty():
		case n.content.Empty():
			n.content = inner
		default:
			n.content = screen.Rect{
				Left: min(n.content.Left, inner.Left), Top: min(n.content.Top, inner.Top),
				Right: max(n.content.Right, inner.Right), Bottom: max(n.content.Bottom, inner.Bottom),
			}
		}
	}
	return n.content
}

func (l *layout) isPageSized(n *node) bool {
	return n.Bounds.Intersect(l.bounds).Area()*100 >= l.bounds.Area()*pagePercent
}

// isPanel is true of a snackbar, a banner, a sheet or a floating icon, whether or not it takes touches. What overlaps
// inside a panel is mostly one thing made of parts, so hidesPart asks more of its children.
func (l *layout) isPanel(n *node) bool {
	if n.content.Empty() || l.isPageSized(n) || n.Role == screen.RoleKeyboard || n.Role == screen.RoleToast || n.Role == screen.RoleField {
		return false
	}
	return n.Bounds.Height() <= l.bounds.Height()/barShare || n.content.Height()*tightShare >= n.Bounds.Height()
}

// panelOver is the panel that hides n at p, or nil.
func (l *layout) panelOver(n *node, p screen.Point) *node {
	if n.Name == "" && !n.Clickable || n.Scrollable || l.isPageSized(n) {
		return nil
	}
	panel := l.panels.top(p, n.last)
	if panel == nil {
		panel = l.parts.topWhere(p, n.last, func(over *node) bool { return hidesPart(over, n) })
	}
	if panel == nil || l.modal != nil && l.modal.holds(n) && !l.modal.holds(panel) {
		return nil
	}
	// Flattened trees list a control's label, or a field's placeholder, after the control and not inside it.
	inside := panel.Bounds.Intersect(n.Bounds) == panel.Bounds
	if inside && (n.Name == "" || n.Role == screen.RoleField || n.Role == screen.RoleImage || strings.Contains(n.Name, firstText(panel))) {
		return nil
	}
	return panel
}

// hidesPart reports whether over, which is drawn later in the same panel or list, hides nearly all of n.
func hidesPart(over, n *node) bool {
	a, b := over.Bounds, n.Bounds
	if a.Intersect(b).Area()*100 < b.Area()*hiddenPercent || n.Role == screen.RoleField || !n.Clickable && n.Role == screen.RoleImage {
		return false
	}
	words := slices.DeleteFunc(texts(over), func(text *node) bool { return text.Role == screen.RoleImage || text.Role == screen.RoleField })
	if len(words) == 0 || slices.ContainsFunc(words, func(text *node) bool { return n.Name != "" && strings.Contains(text.Name, n.Name) }) {
		return false // an outline or a shadow of the same words
	}
	// A sentence that goes on after a link, and wraps, has a box that takes in the link.
	if (n.Role == screen.RoleText || n.Role == screen.RoleLink) && len(over.children) == 0 && b.Top-a.Top < b.Height()/4 && 2*a.Height() > 3*b.Height() {
		return false
	}
	// A line of links may be as wide as its bar, and clear over the text beside them.
	if len(words) > 1 && (!n.Clickable || over.Role == screen.RoleList) {
		return !over.content.Intersect(b).Empty()
	}
	return len(words) > 1 || a.Area() <= b.Area()*widestLabel && (n.Name != "" || !n.content.Empty())
}

// buryPages hides the pages that a navigator has left in the tree beneath the one in front. children are in drawing order.
func (l *layout) buryPages(children []*node) {
	var front *node
	for i := len(children) - 1; i >= 0; i-- {
		switch page := children[i]; {
		case page.invisible || page.content.Empty() || len(page.children) == 0 || page == l.modal || !l.isPageSized(page):
		case front != nil && l.replaces(front, page):
			page.find(func(n *node) bool { n.buried = true; return false })
		case front == nil || len(texts(page)) > len(texts(front)):
			front = page // not a clear layer with one floating icon
		}
	}
}

// replaces tells a page from a clear layer of floating controls: it scrolls, or its words
// are printed over the other's at the top or in several places, which no design would show.
func (l *layout) replaces(front, back *node) bool {
	// Where a dump gives no drawing order, it sorts by place, and only views of one size keep their own order.
	ordered := front.drawOrder > back.drawOrder || front.Bounds == back.Bounds || l.platform == screen.IOS
	over := texts(front)
	if !ordered || len(over) < 2 || front.Bounds.Intersect(back.content) != back.content.Intersect(l.bounds) {
		return false
	}
	if front.find(func(n *node) bool { return n.Scrollable && !n.content.Empty() && n.Bounds.Area() > l.bounds.Area()/2 }) != nil {
		return true
	}
	spread := front.content.Height() > l.bounds.Height()/barShare
	under, clashes := texts(back), 0
	for _, a := range over {
		for _, b := range under {
			if a.Role != screen.RoleImage && b.Role != screen.RoleImage && 2*a.Bounds.Intersect(b.Bounds).Area() > min(a.Bounds.Area(), b.Bounds.Area()) {
				if clashes++; spread && (clashes > 1 || a.Bounds.Top < l.bounds.Height()/barShare) {
					return true
				}
				break
			}
		}
	}
	return false
}

// texts lists the first of the named nodes in n that have no children.
func texts(n *node) (all []*node) {
	n.find(func(inner *node) bool {
		if inner.Name != "" && len(inner.children) == 0 && !inner.invisible && !inner.Bounds.Empty() {
			all = append(all, inner)
		}
		return len(all) == mostCompared
	})
	return all
}
