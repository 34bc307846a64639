package layout

import "strings"

// IsPasswordEye is true of the one nameless button at the end of a password field.
func (p *Page) IsPasswordEye(n *Node) bool {
	if n.Owner != n || n.ID != "" || n.Label != "" || IsField(n) || len(p.TextsIn(n)) > 0 {
		return false
	}
	for i := n.Index - 1; i > max(0, n.Index-6); i-- {
		if other := &p.Nodes[i]; other.Secure {
			return SameLine(other.Bounds, n.Bounds) && n.Bounds.Left > other.Bounds.Center().X && Gap(other.Bounds, n.Bounds) < n.Bounds.Width() && n.Bounds.Width() < 2*n.Bounds.Height()
		} else if other.Owner == other && !other.Holds(n) {
			break
		}
	}
	return false
}

// IsFloatingButton is true of a square control that floats in a phone's lower right corner, clear of its edges and of any row.
func (p *Page) IsFloatingButton(n *Node) bool {
	b, width := n.Bounds, p.Bounds.Width()
	return n.Owner == n && (strings.HasSuffix(n.Class, "FloatingActionButton") || p.Handheld() && Abs(b.Width()-b.Height()) <= 2 && !Scrolls(n) &&
		b.Width() > width/8 && b.Width() < width/4 && b.Left > width*2/3 && b.Right < p.Bounds.Right && b.Top > p.Bounds.Bottom*2/3)
}
