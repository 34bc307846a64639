package layout

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// OnlyHeads is true of a phone's title. A tap on it would pass for a tap on the missing button of the same name.
func (p *Page) OnlyHeads(n *Node) bool {
	switch {
	case p.Web() || !n.Worded || n.Parent == nil || n.Selected || barLabels[strings.Join(words.Concepts(n.Text), " ")]:
		return false
	case n.Role == screen.RoleHeading || strings.HasSuffix(n.Parent.Class, "NavigationBar") || n.IDWords(headerWords, false):
		return true
	}
	return p.Platform == screen.Android && (p.IsTitle(n) && (n.Bounds.Top < p.Bounds.Bottom/6 || InsideDialog(n)) || p.headsRows(n)) && p.MarksControls()
}

// headsRows is true of a section's title: a lone text at the left, over a row that takes touches.
func (p *Page) headsRows(n *Node) bool {
	next := n.TextsBefore + len(p.TextsIn(n))
	if next == len(p.Texts) || p.Texts[next].Owner == nil || n.Bounds.Left > p.Bounds.Width()/5 || strings.Contains(n.Name, "\n") {
		return false
	}
	row := p.Texts[next].Owner
	return row.Bounds.Top >= n.Bounds.Bottom && row.Bounds.Height() > n.Bounds.Height()*3/2 && row.Bounds.Width() > p.Bounds.Width()*3/4 && p.IsRow(row) &&
		(n.TextsBefore == 0 || p.Texts[n.TextsBefore-1].Owner != nil || p.IsTitle(p.Texts[n.TextsBefore-1]))
}

// MarksControls reports whether the app says of its labelled controls that they take touches, as some frameworks do not.
func (p *Page) MarksControls() bool {
	return slices.ContainsFunc(p.Texts, func(t *Node) bool { return t.Owner != nil && t.Owner.Clickable && !IsField(t.Owner) })
}

func InRow(n *Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Role == screen.RoleRow {
			return true
		}
	}
	return false
}

// LiesUnderControls is true of one label for several controls, whose middle is none of them.
func (p *Page) LiesUnderControls(n *Node) bool {
	over := 0
	for i := n.Last + 1; i < min(len(p.Nodes), n.Last+Neighbourhood/4); i++ {
		if c := &p.Nodes[i]; c.Clickable && c.Bounds.Intersect(n.Bounds) == c.Bounds {
			over++
		}
	}
	return over > 1
}

// IsTitle is true of a heading, and of the first plain text that a phone's screen or dialog shows.
func (p *Page) IsTitle(n *Node) bool {
	if n.Role == screen.RoleHeading {
		return true
	}
	if p.Web() || !n.Worded || n.Owner != nil || n.Role == screen.RoleImage || n.TextsBefore > Neighbourhood {
		return false
	}
	return !slices.ContainsFunc(p.Texts[:n.TextsBefore], func(t *Node) bool {
		return t.Owner == nil && t.Reach == screen.Reachable && t.Role != screen.RoleImage && t.Text != n.Text && !t.Holds(n) && t.Bounds.Area() < p.Bounds.Area()/3 && t.Bounds.Top < n.Bounds.Top
	})
}

// InTitleBar is true of a plain text at the top of a page that is no heading, and whose class or id calls it the title.
func (p *Page) InTitleBar(n *Node) bool {
	return p.Web() && n.Worded && n.Owner == nil && n.Reach == screen.Reachable && n.Bounds.Bottom < p.Bounds.Bottom/6 && n.IDWords(titleWords, true) && p.ItemOf(n) == nil
}
