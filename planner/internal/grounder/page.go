// Package grounder finds what a clause names on a screen, and accepts only a clear winner.
package grounder

import (
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// node is an element with what the grounder works out about it.
type node struct {
	*screen.Element
	parent *node
	// owner is the control that a touch on the element works: itself, an ancestor or nil.
	owner *node
	last  int    // the index of its last descendant
	text  string // Name in normal form
	// textsBefore counts the worded elements that come before it.
	textsBefore int
	worded      bool
	onKeyboard  bool
}

// page is a screen, indexed for one or more clauses.
type page struct {
	*screen.Screen
	nodes []node
	texts []*node // the worded elements that are not hidden

	names    [][]name // by element
	phrases  map[string]*phrase
	ids      map[string][2]string
	topics   map[string]bool
	captions map[*node][]*node
	hits     map[hitsKey][]hit
}

func newPage(s *screen.Screen) *page {
	p := &page{Screen: s, topics: map[string]bool{}, nodes: make([]node, len(s.Elements)), texts: make([]*node, 0, len(s.Elements)/2)}
	for i, e := range s.Elements {
		n := &p.nodes[i]
		n.Element, n.last, n.textsBefore = e, i, len(p.texts)
		if e.Parent != nil {
			n.parent = &p.nodes[e.Parent.Index]
			n.onKeyboard = n.parent.onKeyboard || n.parent.Role == screen.RoleKeyboard
		}
		if e.Name != "" {
			n.text = words.Normal(e.Name)
			if n.worded = e.Reach != screen.Hidden && words.Worded(n.text); n.worded {
				p.texts = append(p.texts, n)
			}
		}
	}
	for i := len(p.nodes) - 1; i > 0; i-- {
		n := &p.nodes[i]
		n.parent.last = max(n.parent.last, n.last)
	}
	for i := range p.nodes {
		n := &p.nodes[i]
		switch {
		case p.wrapsControl(n):
			n.owner = &p.nodes[i+1]
		case p.isControl(n):
			n.owner = n
		case n.parent != nil && n.Role != screen.RoleDialog:
			n.owner = n.parent.owner
		}
	}
	return p
}

// mostTextsInControl tells a card from a panel that is clickable only to swallow touches.
const mostTextsInControl = 12

// wrapsControl is true of a label that Flutter and React Native put around the view that takes the touch.
func (p *page) wrapsControl(n *node) bool {
	return !n.Clickable && !n.Checkable && n.Name != "" && (n.Role == screen.RoleButton || n.Role == screen.RoleGroup) && len(n.Children) == 1 &&
		n.Children[0].Clickable && n.Children[0].Bounds == n.Bounds && p.isControl(&p.nodes[n.Index+1])
}

func (p *page) isControl(n *node) bool {
	switch n.Role {
	case screen.RoleButton:
		// Compose puts an inert button inside the view that takes the touch.
		return n.Clickable || n.parent == nil || n.parent.owner == nil
	case screen.RoleLink, screen.RoleField, screen.RoleSelect, screen.RoleOption, screen.RoleSlider, screen.RoleTab,
		screen.RoleCheckbox, screen.RoleSwitch, screen.RoleRadio:
		return true
	case screen.RoleDialog, screen.RoleList, screen.RoleWebView, screen.RoleKeyboard:
		return false
	}
	if n.Clickable || n.Checkable {
		texts := len(p.textsIn(n))
		return texts <= 2 || texts <= mostTextsInControl && (p.Platform == screen.Web || n.Bounds.Area() < p.Bounds.Area()/2)
	}
	// React Native and Flutter often leave "clickable" off, and say what a thing is only in its id or label.
	return n.Role != screen.RoleText && p.Platform != screen.Web && len(p.textsIn(n)) <= 2 && n.Bounds.Area() < p.Bounds.Area()/10 &&
		(n.parent == nil || n.parent.owner == nil || !n.parent.owner.Clickable) &&
		(saysButton(n.ID) || saysButton(n.Name) && words.IsIdentifier(n.Name) || p.Platform == screen.IOS && n.Role != screen.RoleHeading && strings.Contains(n.Name, "\n") && !p.liesUnderControls(n))
}

func saysButton(id string) bool {
	return (strings.Contains(id, "utton") || strings.Contains(id, "btn") || strings.Contains(id, "Btn")) &&
		!strings.Contains(id, "uttons") && !strings.Contains(id, "Panel")
}

// textsIn lists the worded elements among n and its descendants.
func (p *page) textsIn(n *node) []*node {
	if n.last+1 < len(p.nodes) {
		return p.texts[n.textsBefore:p.nodes[n.last+1].textsBefore]
	}
	return p.texts[n.textsBefore:]
}

// within is n and its descendants.
func (p *page) within(n *node) []node { return p.nodes[n.Index : n.last+1] }

func (p *page) of(e *screen.Element) *node { return &p.nodes[e.Index] }

func (p *page) web() bool { return p.Platform == screen.Web }

// holds reports whether inner is n or inside it.
func (n *node) holds(inner *node) bool { return n.Index <= inner.Index && inner.Index <= n.last }

// thing is what a touch on n works.
func (n *node) thing() *node {
	if n.owner != nil {
		return n.owner
	}
	return n
}

// available is false for what no waiting, scrolling or hiding of the keyboard would bring within reach.
func (n *node) available() bool { return n.Reach != screen.Hidden && n.Reach != screen.Covered }

// commonAncestor is the innermost node that holds both.
func commonAncestor(a, b *node) *node {
	for !a.holds(b) {
		a = a.parent
	}
	return a
}

// branch is the child of scope that holds n, or n itself if it is scope.
func branch(scope, n *node) *node {
	for n != scope && n.parent != scope {
		n = n.parent
	}
	return n
}

// idWords reports whether one of the wanted words is in n's id or, on the web, its tag and classes.
func (n *node) idWords(wanted map[string]bool, withClass bool) bool {
	texts := [2]string{words.ShortID(n.ID)}
	if withClass {
		texts[1] = n.Class
	}
	for _, text := range texts {
		if text == "" {
			continue
		}
		for word := range strings.SplitSeq(words.Split(text), " ") {
			if wanted[word] {
				return true
			}
		}
	}
	return false
}

func sameLine(a, b screen.Rect) bool {
	return 2*(min(a.Bottom, b.Bottom)-max(a.Top, b.Top)) >= min(a.Height(), b.Height())
}

func sameColumn(a, b screen.Rect) bool { return min(a.Right, b.Right) > max(a.Left, b.Left) }

// gap is the distance between the edges of two rectangles.
func gap(a, b screen.Rect) int {
	return max(0, a.Left-b.Right, b.Left-a.Right) + max(0, a.Top-b.Bottom, b.Top-a.Bottom)
}

func abs(n int) int { return max(n, -n) }
