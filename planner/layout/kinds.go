package layout

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Lists reports whether a short text that is no control names several of a thing, as "Best offers" does.
func (p *Page) Lists(thing string) bool {
	stem := words.Stem(thing)
	return slices.ContainsFunc(p.Texts, func(t *Node) bool {
		if !t.Available() || !strings.Contains(t.Text, stem[:max(len(stem)-1, 0)]) || strings.Count(t.Text, " ") > 4 || t.Owner != nil && t.Owner.Role != screen.RoleRow && !t.Owner.Selected {
			return false
		}
		return slices.ContainsFunc(strings.Fields(t.Text), func(word string) bool { return word != stem && words.Stem(word) == stem })
	})
}

// Numbers reports whether the screen has labels such as "Item 7", so that "item 2" is a label and not a place.
func (p *Page) Numbers(noun string) bool {
	return slices.ContainsFunc(p.Texts, func(t *Node) bool {
		_, after, _ := words.Around(t.Text, noun)
		return IsNumber(after)
	})
}

func IsField(n *Node) bool { return n.Role == screen.RoleField && n.Input != "file" }

// IsTextArea is true of a field for several lines.
func IsTextArea(n *Node) bool {
	return IsField(n) && (Tag(n.Element) == "textarea" || n.Class == "XCUIElementTypeTextView" || 4*n.Bounds.Height() > n.Bounds.Width())
}

func IsOwner(n *Node) bool { return n.Owner == n }

func IsToggle(n *Node) bool { return n.Checkable }

func IsChoice(n *Node) bool { return n.Role == screen.RoleSelect || n.Role == screen.RoleSlider }

func IsFileInput(n *Node) bool { return n.Input == "file" }

// IsPlain is true of elements whose role does not say that they are controls.
func IsPlain(n *Node) bool {
	return n.Role == screen.RoleGroup || n.Role == screen.RoleText || n.Role == screen.RoleRow || n.Role == screen.RoleImage || n.Role == screen.RoleHeading
}

// CaptionedKind is the test for a noun whose controls are named by a text near them, or nil.
func CaptionedKind(noun grammar.Noun) func(*Node) bool {
	switch noun {
	case grammar.Field:
		return IsField
	case grammar.Switch, grammar.Checkbox, grammar.Radio:
		return IsToggle
	case grammar.Box:
		return func(n *Node) bool { return IsField(n) || IsToggle(n) }
	case grammar.Select:
		return func(n *Node) bool { return n.Role == screen.RoleSelect }
	case grammar.Slider:
		return func(n *Node) bool { return n.Role == screen.RoleSlider }
	}
	return nil
}

// Is reports whether a user would call n by the noun.
func (p *Page) Is(n *Node, noun grammar.Noun) bool {
	control := n.Owner == n
	switch noun {
	case grammar.Element:
		return control
	case grammar.Button, grammar.Key:
		return control && !IsField(n) && !IsChoice(n) && n.Role != screen.RoleSwitch && n.Role != screen.RoleCheckbox && n.Role != screen.RoleRow &&
			(n.Role == screen.RoleButton || len(p.TextsIn(n)) <= 2 || n.Worded && len(p.TextsIn(n)) == 3) && (n.Role != screen.RoleLink || strings.Contains(n.Class, "btn") || strings.Contains(n.Class, "button"))
	case grammar.Icon:
		return control && !IsField(n) && !IsToggle(n) && n.Bounds.Width() < 2*n.Bounds.Height() || n.Role == screen.RoleImage && n.Owner == nil
	case grammar.Link:
		return n.Role == screen.RoleLink || control && n.Role == screen.RoleText
	case grammar.Tab:
		return p.IsTab(n)
	case grammar.Option:
		return n.Role == screen.RoleOption || n.Role == screen.RoleRadio || p.IsRow(n)
	case grammar.Row, grammar.Item:
		return p.IsRow(n)
	case grammar.Text:
		return n.Worded && !IsField(n) && len(p.TextsIn(n)) == 1
	case grammar.Heading:
		return n.Role == screen.RoleHeading
	case grammar.Switch:
		return n.Checkable && n.Role != screen.RoleRadio
	case grammar.Checkbox:
		return n.Checkable && n.Role != screen.RoleRadio
	case grammar.Radio:
		return n.Role == screen.RoleRadio || n.Role == screen.RoleCheckbox && !p.Web()
	case grammar.Spinner:
		return n.Role == screen.RoleProgress
	}
	if kind := CaptionedKind(noun); kind != nil {
		return kind(n)
	}
	return p.isContainer(n, noun)
}

// IsPicture tells an image that is content from the icons of a screen's bars.
func (p *Page) IsPicture(n *Node) bool {
	b, bar := n.Bounds, p.Bounds.Height()/8
	drawn := n.Role == screen.RoleImage || strings.HasSuffix(n.Class, "ImageView") || p.Only(n, func(inner *Node) bool { return inner.Role == screen.RoleImage }) != nil
	return drawn && min(b.Width(), b.Height()) > p.Bounds.Width()/20 && (Scrolls(n) || b.Bottom > p.Bounds.Top+bar && b.Top < p.Bounds.Bottom-bar)
}

// IsTab also knows a tab by its company: a line of like controls, of which one is selected or which is at the bottom of a phone.
func (p *Page) IsTab(n *Node) bool {
	if n.Role == screen.RoleTab {
		return true
	}
	if n.Owner != n && !n.Selected || n.Parent == nil || n.Parent.Selected || IsField(n) || len(p.TextsIn(n)) == 0 {
		return false
	}
	strip := n.Parent
	if len(strip.Children) == 1 && strip.Parent != nil {
		strip = strip.Parent
	}
	if strip.Last-strip.Index > 3*Neighbourhood {
		return false
	}
	peers, selected := 0, false
	for i := range p.Within(strip) {
		peer := &p.Nodes[strip.Index+i]
		if (peer.Owner == peer || peer.Selected && !peer.Parent.Selected) && SameLine(peer.Bounds, n.Bounds) && Abs(peer.Bounds.Height()-n.Bounds.Height()) <= 4 && peer != strip {
			peers, selected = peers+1, selected || peer.Selected
		}
	}
	return peers >= 2 && (selected || strings.HasSuffix(strip.Class, "TabWidget") || n.IDWords(tabWords, p.Web()) || peers >= 3 && !p.Web() && n.Bounds.Top > p.Bounds.Bottom*17/20)
}

// IsRow is true of list items, and of the wide or repeated controls that serve as them.
func (p *Page) IsRow(n *Node) bool {
	if n.Parent == nil || len(p.TextsIn(n)) == 0 || IsField(n) {
		return false
	}
	if n.Role == screen.RoleRow || n.Role == screen.RoleOption {
		return !p.IsHeaderRow(n)
	}
	if n.Parent.Owner != nil || n.Bounds.Area() > p.Bounds.Area()/2 {
		return false
	}
	for outer, up := n.Parent, 0; outer != nil && up < 6; outer, up = outer.Parent, up+1 {
		if outer.Role == screen.RoleRow {
			return false
		}
	}
	repeated := p.HasLikeSibling(n)
	wide := n.Bounds.Width() > p.Bounds.Width()*3/5
	several := len(p.TextsIn(n)) > 1 || strings.Contains(n.Name, "\n")
	if n.Owner == n {
		return repeated && (wide || several && !p.IsTab(n)) || !p.Web() && (wide && several || len(p.TextsIn(n)) > 3 && !p.IsTab(n))
	}
	return repeated && several && len(p.TextsIn(n)) <= MostTextsInControl && (wide && !p.Web() && !p.isTabBar(n) || n.IDWords(rowWords, p.Web()))
}

// isTabBar is true of a container whose first and last texts are those of tabs.
func (p *Page) isTabBar(n *Node) bool {
	texts := p.TextsIn(n)
	return p.IsTab(texts[0].Thing()) && p.IsTab(texts[len(texts)-1].Thing())
}

// IsHeaderRow is true of a table's head, and of a list's section title among rows that can be tapped.
func (p *Page) IsHeaderRow(n *Node) bool {
	if p.Web() {
		return len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(cell *screen.Element) bool { return Tag(cell) != "th" })
	}
	if n.Owner != nil || len(p.TextsIn(n)) > 1 || slices.ContainsFunc(p.Within(n), func(inner Node) bool { return inner.Owner != nil }) {
		return false
	}
	siblings := n.Parent.Children
	return slices.ContainsFunc(siblings[:min(len(siblings), Neighbourhood)], func(e *screen.Element) bool { return e.Clickable })
}

func Tag(e *screen.Element) string {
	name, _, _ := strings.Cut(e.Class, ".")
	return name
}

func (p *Page) isContainer(n *Node, noun grammar.Noun) bool {
	switch {
	case noun == grammar.Dialog:
		return n.Role == screen.RoleDialog
	case noun == grammar.Toast && n.Role == screen.RoleToast, noun == grammar.List && n.Role == screen.RoleList:
		return true
	case noun == grammar.Keyboard:
		return n.Role == screen.RoleKeyboard
	case len(n.Children) == 0 || n.Owner == n:
		return false
	}
	return containerWords[noun] != nil && n.IDWords(containerWords[noun], true)
}

// All lists the available elements that the noun fits.
func (p *Page) All(noun grammar.Noun) []*Node {
	if noun == grammar.Item {
		return p.CollectionOf("").Items
	}
	var found []*Node
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Available() && (!n.OnKeyboard || noun == grammar.Key) && p.Is(n, noun) {
			found = append(found, n)
		}
	}
	// A stricter sense of the noun wins where the screen has it.
	if role, ok := strictRoles[noun]; ok && slices.ContainsFunc(found, func(n *Node) bool { return n.Role == role }) {
		found = slices.DeleteFunc(found, func(n *Node) bool { return n.Role != role })
	}
	if noun == grammar.Row && slices.ContainsFunc(found, func(n *Node) bool { return n.Role == screen.RoleRow }) && !p.Web() {
		return slices.DeleteFunc(found, func(n *Node) bool { return n.Role != screen.RoleRow && n.Owner == nil })
	}
	if noun == grammar.Row && p.Web() {
		content := slices.DeleteFunc(slices.Clone(found), p.IsNavigation)
		if len(content) > 0 {
			return content
		}
		return nil
	}
	return found
}

// HasLikeSibling reports whether the element before or after n is of its kind and width, and has text too.
func (p *Page) HasLikeSibling(n *Node) bool {
	if n.Parent == nil {
		return false
	}
	siblings := n.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, n.Index, func(e *screen.Element, index int) int { return e.Index - index })
	return slices.ContainsFunc(siblings[max(0, at-1):min(len(siblings), at+2)], func(e *screen.Element) bool {
		return e != n.Element && e.Role == n.Role && (e.Class == n.Class || n.Role == screen.RoleRow) && Abs(e.Bounds.Width()-n.Bounds.Width()) <= 2 && len(p.TextsIn(p.Of(e))) > 0
	})
}

// IsNavigation is true of a web list item that is only a link in a menu, a pager or a line of filters.
func (p *Page) IsNavigation(n *Node) bool {
	for outer := n.Parent; outer != nil && outer.Parent != nil; outer = outer.Parent {
		if t := Tag(outer.Element); t == "nav" || t == "header" || t == "footer" || t == "aside" || outer.Role == screen.RoleList && outer.IDWords(navigationWords, true) {
			return n.Role != screen.RoleOption
		}
	}
	return false
}

var floatWords = words.Set("fab floating")

// Floating keeps the buttons whose class or id says that they float, or else those that are icons outside the screen's bars.
func (p *Page) Floating(buttons []*Node) []*Node {
	if marked := slices.DeleteFunc(slices.Clone(buttons), func(n *Node) bool { return !n.IDWords(floatWords, true) && !n.Parent.IDWords(floatWords, true) }); len(marked) > 0 {
		return marked
	}
	return slices.DeleteFunc(buttons, func(n *Node) bool { return p.IsTab(n) || p.ItemOf(n) != nil || n.Bounds.Top < p.Bounds.Bottom/2 })
}
