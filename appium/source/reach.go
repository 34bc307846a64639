package source

import (
	"cmp"
	"slices"

	"tapfarm/planner/screen"
)

// layout is a tree with what its dialect knows about the things that lie over it.
type layout struct {
	platform    screen.Platform
	root        *node
	bounds      screen.Rect
	app, prompt string
	keyboard    screen.Rect
	modal       *node // takes every touch
	systemBars  []*node
	overlays    []screen.Rect
	appMissing  bool // only the system's windows are listed

	drawn    int
	controls stack // whatever takes touches, by drawing order
	bars     stack
	panels   stack // whatever floats over a page with content of its own
	parts    stack // the same inside a panel or a list, where the platform tells the drawing order
}

// finish works out what a touch would reach, and where to touch it.
func (l *layout) finish() *screen.Screen {
	l.controls.height, l.bars.height, l.panels.height = l.bounds.Bottom, l.bounds.Bottom, l.bounds.Bottom
	l.parts.height = l.bounds.Bottom
	measure(l.root)
	l.draw(l.root, l.bounds, true)
	for _, bar := range l.systemBars {
		l.drawn++
		bar.first, bar.last = l.drawn, l.drawn
		l.bars.push(bar, bar.Bounds)
	}
	l.reach(l.root, nil, surroundings{clip: l.bounds})
	s := screen.New(l.platform, l.bounds, &l.root.Element)
	s.App, s.Prompt, s.Keyboard, s.Overlays = l.app, l.prompt, l.keyboard, l.overlays
	return s
}

// draw numbers the nodes in drawing order. onPage means that n is in no panel and nothing that scrolls.
func (l *layout) draw(n *node, clip screen.Rect, onPage bool) {
	l.drawn++
	n.first = l.drawn
	if area := n.Bounds.Intersect(clip); !n.invisible && !n.buried && !area.Empty() {
		if onPage && l.isPanel(n) {
			l.panels.push(n, area)
			onPage = false
		} else if !onPage && n.drawOrder > 0 && n.Role != screen.RoleImage && l.isPanel(n) {
			l.parts.push(n, area)
		}
		switch {
		case n.bar:
			l.bars.push(n, area)
		case n.Clickable || n.Role == screen.RoleDialog:
			l.controls.push(n, area)
		}
		if n.Scrollable {
			clip, onPage = area, false
		}
	}
	children := n.children
	byOrder := func(a, b *node) int { return cmp.Compare(a.drawOrder, b.drawOrder) }
	if !slices.IsSortedFunc(children, byOrder) {
		children = slices.Clone(children)
		slices.SortStableFunc(children, byOrder)
	}
	if n != l.root { // windows are stacked by rules of their own
		l.buryPages(children)
	}
	for _, child := range children {
		l.draw(child, clip, onPage)
	}
	n.last = l.drawn
}

func (n *node) holds(inner *node) bool { return n.first <= inner.first && inner.first <= n.last }

// surroundings is what a node inherits from its ancestors.
type surroundings struct {
	clip     screen.Rect
	scrolls  bool
	floating bool // part of the keyboard or of a toast
}

func (l *layout) reach(n, parent *node, around surroundings) {
	around.floating = around.floating || n.Role == screen.RoleKeyboard || n.Role == screen.RoleToast
	if parent != nil && parent.Reach == screen.OffScreen && n.invisible && l.platform == screen.IOS &&
		!parent.Bounds.Contains(n.Bounds.Center()) {
		// The parts of a cell that was never laid out report the table's corner.
		n.Bounds = parent.Bounds
	}
	n.Touch = n.Bounds.Center()
	n.Reach = l.judge(n, parent, around)
	if area := n.Bounds.Intersect(around.clip); n.Scrollable && !area.Empty() {
		around.clip, around.scrolls = area, true
	}
	if len(n.children) > 0 {
		n.Children = make([]*screen.Element, len(n.children))
	}
	for i, child := range n.children {
		n.Children[i] = &child.Element
		l.reach(child, n, around)
		if n.Role == screen.RoleSwitch && child.Role == screen.RoleSwitch && child.Reach == screen.Reachable {
			n.Touch = child.Touch // a SwiftUI toggle reacts on its knob only
		}
	}
}

func (l *layout) judge(n, parent *node, around surroundings) screen.Reach {
	area := n.Bounds.Intersect(around.clip)
	switch {
	case parent == nil, n.Role == screen.RoleToast:
		return screen.Reachable
	case n.Bounds.Empty(), n.buried:
		return screen.Hidden
	case l.modal != nil && !around.floating && !l.modal.holds(n) && !n.holds(l.modal):
		n.Cover = &l.modal.Element
		return screen.Covered
	case area.Empty() && (around.scrolls || n.Bounds.Top >= l.bounds.Bottom), around.scrolls && l.isSliver(n, area, around.clip):
		return screen.OffScreen
	case area.Empty():
		return screen.Hidden
	}
	reach := l.placeTouch(n, area, around)
	if !n.invisible || reach == screen.UnderKeyboard || reach == screen.OffScreen {
		return reach
	}
	n.Cover = nil
	switch {
	case around.scrolls && area != n.Bounds, parent.Reach == screen.OffScreen:
		return screen.OffScreen
	case !around.floating && l.keyboard.Contains(area.Center()):
		return screen.UnderKeyboard
	case n.Role == screen.RoleImage && parent.Reach == screen.Reachable && !parent.invisible && parent.Clickable:
		return screen.Reachable // iOS calls the icon of a visible cell invisible
	}
	return screen.Hidden
}

// isSliver reports a row of which scrolling has left too little to touch.
// Android clips the bounds themselves, so touching the edge is the only sign.
func (l *layout) isSliver(n *node, area, clip screen.Rect) bool {
	least := max(10, l.bounds.Height()/150)
	if l.platform == screen.IOS && area == n.Bounds {
		return false
	}
	return area.Height() < least && (area.Top == clip.Top || area.Bottom == clip.Bottom) ||
		area.Width() < least && (area.Left == clip.Left || area.Right == clip.Right)
}

// spots are the places tried for a touch, in eighths of the width and height.
var spots = [...][2]int{{4, 4}, {2, 4}, {6, 4}, {4, 2}, {4, 6}, {1, 4}, {7, 4}, {4, 1}, {4, 7}, {1, 1}, {7, 7}}

// placeTouch sets n.Touch to a point of area that nothing else would take.
func (l *layout) placeTouch(n *node, area screen.Rect, around surroundings) screen.Reach {
	if n.Role == screen.RoleSwitch && l.platform == screen.IOS && area.Width() > 4*area.Height() {
		area.Left = area.Right - 2*min(area.Height(), 35) // a toggle as wide as its row has the knob at the end
	}
	n.Touch = area.Center()
	verdict, shared, underPanel := screen.Covered, false, false
	for i, spot := range spots {
		p := screen.Point{X: area.Left + area.Width()*spot[0]/8, Y: area.Top + area.Height()*spot[1]/8}
		reach, taker := l.hit(n, p, around)
		if panel := l.panelOver(n, p); panel != nil && !around.floating && (reach == screen.Reachable || reach == screen.Covered && !l.canCover(&taker.Element)) {
			reach, taker, underPanel = screen.Covered, panel, underPanel || i == 0
		}
		switch {
		case reach == screen.Reachable && (taker == nil || !n.Clickable):
			n.Touch, n.Cover = p, nil
			return reach
		case reach == screen.Reachable && !shared:
			// A control inside n takes this point. It will do if no better one is found.
			n.Touch, n.Cover, verdict, shared = p, nil, reach, true
		case i == 0:
			if verdict = reach; reach == screen.Covered {
				n.Cover = &taker.Element
			}
		}
	}
	if verdict == screen.Covered && !underPanel && !l.canCover(n.Cover) {
		verdict, n.Cover = screen.Reachable, nil
	}
	return verdict
}

// canCover doubts the order of the tree, which is reading order as often as drawing order:
// buttons sit on fields and not under them, and iOS marks what a small control hides as invisible.
func (l *layout) canCover(cover *screen.Element) bool {
	if l.platform == screen.IOS {
		return cover.Role == screen.RoleDialog || cover.Bounds.Area() > l.bounds.Area()/2
	}
	return cover.Role != screen.RoleField
}

// hit says whether a touch at p arrives in n, and which other node takes it.
func (l *layout) hit(n *node, p screen.Point, around surroundings) (screen.Reach, *node) {
	if around.floating {
		return screen.Reachable, nil
	}
	if l.keyboard.Contains(p) {
		return screen.UnderKeyboard, nil
	}
	if bar := l.bars.top(p, 0); bar != nil && !l.keyboard.Empty() && bar.Bounds.Bottom == l.keyboard.Top && !bar.holds(n) && !n.holds(bar) {
		return screen.UnderKeyboard, nil // a toolbar that rides on the keys
	}
	inModal := l.modal != nil && l.modal.holds(n)
	if bar := l.bars.top(p, 0); around.scrolls && !inModal && bar != nil && !bar.holds(n) && !n.holds(bar) {
		return screen.OffScreen, bar
	}
	taker := l.controls.top(p, n.first)
	switch {
	case taker == nil, inModal && !l.modal.holds(taker):
		return screen.Reachable, nil
	case n.holds(taker):
		return screen.Reachable, taker
	case !n.Clickable && taker.Name == "" && taker.Role != screen.RoleDialog && len(taker.children) == 0 && taker.Bounds.Area() < l.bounds.Area()/4:
		return screen.Reachable, nil // a bare control laid over its own label
	}
	if bar := l.bars.top(p, 0); bar != nil && bar.holds(n) && !bar.holds(taker) {
		return screen.Reachable, nil
	}
	return screen.Covered, taker
}
