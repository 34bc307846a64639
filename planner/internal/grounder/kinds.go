package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

func isField(n *node) bool { return n.Role == screen.RoleField && n.Input != "file" }

func isOwner(n *node) bool { return n.owner == n }

func isToggle(n *node) bool { return n.Checkable }

func isChoice(n *node) bool { return n.Role == screen.RoleSelect || n.Role == screen.RoleSlider }

func isFileInput(n *node) bool { return n.Input == "file" }

// isPlain is true of elements whose role does not say that they are controls.
func isPlain(n *node) bool {
	return n.Role == screen.RoleGroup || n.Role == screen.RoleText || n.Role == screen.RoleRow || n.Role == screen.RoleImage || n.Role == screen.RoleHeading
}

// captionedKind is the test for a noun whose controls are named by a text near them, or nil.
func captionedKind(noun grammar.Noun) func(*node) bool {
	switch noun {
	case grammar.Field:
		return isField
	case grammar.Switch, grammar.Checkbox, grammar.Radio:
		return isToggle
	case grammar.Box:
		return func(n *node) bool { return isField(n) || isToggle(n) }
	case grammar.Select:
		return func(n *node) bool { return n.Role == screen.RoleSelect }
	case grammar.Slider:
		return func(n *node) bool { return n.Role == screen.RoleSlider }
	}
	return nil
}

// is reports whether a user would call n by the noun.
func (p *page) is(n *node, noun grammar.Noun) bool {
	control := n.owner == n
	switch noun {
	case grammar.Element:
		return control
	case grammar.Button, grammar.Key:
		return control && !isField(n) && !isChoice(n) && n.Role != screen.RoleSwitch && n.Role != screen.RoleCheckbox && n.Role != screen.RoleRow &&
			(n.Role == screen.RoleButton || len(p.textsIn(n)) <= 2 || n.worded && len(p.textsIn(n)) == 3) && (n.Role != screen.RoleLink || strings.Contains(n.Class, "btn") || strings.Contains(n.Class, "button"))
	case grammar.Icon:
		return control && !isField(n) && !isToggle(n) && n.Bounds.Width() < 2*n.Bounds.Height() || n.Role == screen.RoleImage && n.owner == nil
	case grammar.Link:
		return n.Role == screen.RoleLink || control && n.Role == screen.RoleText
	case grammar.Tab:
		return p.isTab(n)
	case grammar.Option:
		return n.Role == screen.RoleOption || n.Role == screen.RoleRadio || p.isRow(n)
	case grammar.Row, grammar.Item:
		return p.isRow(n)
	case grammar.Text:
		return n.worded && !isField(n) && len(p.textsIn(n)) == 1
	case grammar.Heading:
		return n.Role == screen.RoleHeading
	case grammar.Switch:
		return n.Checkable && n.Role != screen.RoleRadio
	case grammar.Checkbox:
		return n.Checkable && n.Role != screen.RoleRadio
	case grammar.Radio:
		return n.Role == screen.RoleRadio || n.Role == screen.RoleCheckbox && !p.web()
	case grammar.Spinner:
		return n.Role == screen.RoleProgress
	}
	if kind := captionedKind(noun); kind != nil {
		return kind(n)
	}
	return p.isContainer(n, noun)
}

// isTab also knows a tab by its company: a line of like controls, of which one is selected or which is at the bottom of a phone.
func (p *page) isTab(n *node) bool {
	if n.Role == screen.RoleTab {
		return true
	}
	if n.owner != n && !n.Selected || n.parent == nil || n.parent.Selected || isField(n) || len(p.textsIn(n)) == 0 {
		return false
	}
	strip := n.parent
	if len(strip.Children) == 1 && strip.parent != nil {
		strip = strip.parent
	}
	if strip.last-strip.Index > 3*neighbourhood {
		return false
	}
	peers, selected := 0, false
	for i := range p.within(strip) {
		peer := &p.nodes[strip.Index+i]
		if (peer.owner == peer || peer.Selected && !peer.parent.Selected) && sameLine(peer.Bounds, n.Bounds) && abs(peer.Bounds.Height()-n.Bounds.Height()) <= 4 && peer != strip {
			peers, selected = peers+1, selected || peer.Selected
		}
	}
	return peers >= 2 && (selected || n.idWords(tabWords, p.web()) || peers >= 3 && !p.web() && n.Bounds.Top > p.Bounds.Bottom*17/20)
}

// isRow is true of list items, and of the wide or repeated controls that serve as them.
func (p *page) isRow(n *node) bool {
	if n.parent == nil || len(p.textsIn(n)) == 0 || isField(n) {
		return false
	}
	if n.Role == screen.RoleRow || n.Role == screen.RoleOption {
		return !p.isHeaderRow(n)
	}
	if n.parent.owner != nil || n.Bounds.Area() > p.Bounds.Area()/2 {
		return false
	}
	for outer, up := n.parent, 0; outer != nil && up < 6; outer, up = outer.parent, up+1 {
		if outer.Role == screen.RoleRow {
			return false
		}
	}
	repeated := p.hasLikeSibling(n)
	wide := n.Bounds.Width() > p.Bounds.Width()*3/5
	several := len(p.textsIn(n)) > 1 || strings.Contains(n.Name, "\n")
	if n.owner == n {
		return repeated && (wide || several && !p.isTab(n)) || !p.web() && (wide && several || len(p.textsIn(n)) > 3 && !p.isTab(n))
	}
	return repeated && several && len(p.textsIn(n)) <= mostTextsInControl && (wide && !p.web() && !p.isTabBar(n) || n.idWords(rowWords, p.web()))
}

// isTabBar is true of a container whose first and last texts are those of tabs.
func (p *page) isTabBar(n *node) bool {
	texts := p.textsIn(n)
	return p.isTab(texts[0].thing()) && p.isTab(texts[len(texts)-1].thing())
}

// isHeaderRow is true of a table's head, and of a list's section title among rows that can be tapped.
func (p *page) isHeaderRow(n *node) bool {
	if p.web() {
		return len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(cell *screen.Element) bool { return tag(cell) != "th" })
	}
	if n.owner != nil || len(p.textsIn(n)) > 1 || slices.ContainsFunc(p.within(n), func(inner node) bool { return inner.owner != nil }) {
		return false
	}
	siblings := n.parent.Children
	return slices.ContainsFunc(siblings[:min(len(siblings), neighbourhood)], func(e *screen.Element) bool { return e.Clickable })
}

func tag(e *screen.Element) string {
	name, _, _ := strings.Cut(e.Class, ".")
	return name
}

func (p *page) isContainer(n *node, noun grammar.Noun) bool {
	switch {
	case noun == grammar.Dialog:
		return n.Role == screen.RoleDialog
	case noun == grammar.Toast && n.Role == screen.RoleToast, noun == grammar.List && n.Role == screen.RoleList:
		return true
	case noun == grammar.Keyboard:
		return n.Role == screen.RoleKeyboard
	case len(n.Children) == 0 || n.owner == n:
		return false
	}
	return containerWords[noun] != nil && n.idWords(containerWords[noun], true)
}

// all lists the available elements that the noun fits.
func (p *page) all(noun grammar.Noun) []*node {
	if noun == grammar.Item {
		return p.items()
	}
	var found []*node
	for i := range p.nodes {
		if n := &p.nodes[i]; n.available() && (!n.onKeyboard || noun == grammar.Key) && p.is(n, noun) {
			found = append(found, n)
		}
	}
	// A stricter sense of the noun wins where the screen has it.
	if role, ok := strictRoles[noun]; ok && slices.ContainsFunc(found, func(n *node) bool { return n.Role == role }) {
		found = slices.DeleteFunc(found, func(n *node) bool { return n.Role != role })
	}
	if noun == grammar.Row && slices.ContainsFunc(found, func(n *node) bool { return n.Role == screen.RoleRow }) && !p.web() {
		return slices.DeleteFunc(found, func(n *node) bool { return n.Role != screen.RoleRow && n.owner == nil })
	}
	if noun == grammar.Row && p.web() {
		content := slices.DeleteFunc(slices.Clone(found), p.isNavigation)
		if len(content) > 0 {
			return content
		}
		return nil
	}
	return found
}

// items are the rows of the screen's one list. With several lists, there is no telling which holds "the songs".
func (p *page) items() []*node {
	rows := p.all(grammar.Row)
	siblings := map[*node]int{}
	for _, row := range rows {
		siblings[row.parent]++
	}
	if len(rows) > 1 {
		rows = slices.DeleteFunc(rows, func(row *node) bool { return siblings[row.parent] < 2 || !p.hasLikeSibling(row) })
	}
	if slices.ContainsFunc(rows, func(row *node) bool {
		return row.parent != rows[0].parent || slices.ContainsFunc(p.within(row), func(n node) bool { return n.Role == screen.RoleList })
	}) {
		return nil
	}
	return rows
}

// hasLikeSibling reports whether the element before or after n is of its kind and width, and has text too.
func (p *page) hasLikeSibling(n *node) bool {
	if n.parent == nil {
		return false
	}
	siblings := n.parent.Children
	at, _ := slices.BinarySearchFunc(siblings, n.Index, func(e *screen.Element, index int) int { return e.Index - index })
	return slices.ContainsFunc(siblings[max(0, at-1):min(len(siblings), at+2)], func(e *screen.Element) bool {
		return e != n.Element && e.Role == n.Role && (e.Class == n.Class || n.Role == screen.RoleRow) && abs(e.Bounds.Width()-n.Bounds.Width()) <= 2 && len(p.textsIn(p.of(e))) > 0
	})
}

// isNavigation is true of a web list item that is only a link in a menu, a pager or a line of filters.
func (p *page) isNavigation(n *node) bool {
	for outer := n.parent; outer != nil && outer.parent != nil; outer = outer.parent {
		if t := tag(outer.Element); t == "nav" || t == "header" || t == "footer" || t == "aside" || outer.Role == screen.RoleList && outer.idWords(navigationWords, true) {
			return n.Role != screen.RoleOption
		}
	}
	return false
}

// backControl is the button that leads to the previous screen, if the screen shows one.
func (p *page) backControl() *node {
	f := (&finder{page: p}).find([]grammar.Target{{Label: "back"}}, touching)
	if c, ok := f.single(); ok && c.node.owner != nil && c.node.Reach == screen.Reachable && c.node.Bounds.Top < p.Bounds.Bottom/5 &&
		(c.grade >= gradeSynonym && c.score > gradeSynonymPart || c.why == "id" && c.node.Bounds.Right < p.Bounds.Width()/4) {
		return c.node
	}
	return p.iosBackButton()
}

// iosBackButton is the first button of a navigation bar, which bears the previous screen's title.
func (p *page) iosBackButton() *node {
	for i := range p.nodes {
		n := &p.nodes[i]
		if n.Role == screen.RoleButton && n.Reach == screen.Reachable && n.parent != nil && strings.HasSuffix(n.parent.Class, "NavigationBar") &&
			n.Bounds.Left <= 20 && !slices.ContainsFunc(p.namesOf(n), func(name name) bool {
			return slices.ContainsFunc(name.concepts, func(c string) bool { return notBack[c] })
		}) {
			return n
		}
	}
	return nil
}
