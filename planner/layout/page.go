// Package layout is the one analysis of a screen: which elements are controls, rows, tabs, titles and captions.
package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Only is the one control of a kind inside scope, or nil. Of a toggle around its knob it is the knob.
func (p *Page) Only(scope *Node, kind func(*Node) bool) *Node {
	var found *Node
	for i := scope.Index + 1; i <= scope.Last && scope.Last-scope.Index <= 2*Neighbourhood; i++ {
		if n := &p.Nodes[i]; kind(n) {
			if found != nil && !found.Holds(n) {
				return nil
			}
			found = n
		}
	}
	return found
}

func IsNumber(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// Node is an element with what the grounder works out about it.
type Node struct {
	*screen.Element
	Parent *Node
	// Owner is the control that a touch on the element works: itself, an ancestor or nil.
	Owner *Node
	Last  int    // the index of its last descendant
	Text  string // Name in normal form
	// TextsBefore counts the worded elements that come before it.
	TextsBefore int
	Worded      bool
	OnKeyboard  bool
}

// Page is a screen, indexed for one or more clauses.
type Page struct {
	*screen.Screen
	Nodes []Node
	Texts []*Node // the worded elements that are not hidden

	captions    map[*Node][]*Node
	collections []Collection
	steppers    []Stepper
}

func New(s *screen.Screen) *Page {
	p := &Page{Screen: s, Nodes: make([]Node, len(s.Elements)), Texts: make([]*Node, 0, len(s.Elements)/2)}
	for i, e := range s.Elements {
		n := &p.Nodes[i]
		n.Element, n.Last, n.TextsBefore = e, i, len(p.Texts)
		if e.Parent != nil {
			n.Parent = &p.Nodes[e.Parent.Index]
			n.OnKeyboard = n.Parent.OnKeyboard || n.Parent.Role == screen.RoleKeyboard
		}
		if e.Name != "" {
			n.Text = words.Normal(e.Name)
			if n.Worded = e.Reach != screen.Hidden && words.Worded(n.Text); n.Worded {
				p.Texts = append(p.Texts, n)
			}
		}
	}
	for i := len(p.Nodes) - 1; i > 0; i-- {
		n := &p.Nodes[i]
		n.Parent.Last = max(n.Parent.Last, n.Last)
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		switch {
		case p.wrapsControl(n):
			n.Owner = &p.Nodes[i+1]
		case p.isControl(n):
			n.Owner = n
		case n.Parent != nil && n.Role != screen.RoleDialog:
			n.Owner = n.Parent.Owner
		}
	}
	return p
}

// MostTextsInControl tells a card from a panel that is clickable only to swallow touches.
const MostTextsInControl = 12

// wrapsControl is true of a label that Flutter and React Native put around the view that takes the touch.
func (p *Page) wrapsControl(n *Node) bool {
	return !n.Clickable && !n.Checkable && n.Name != "" && (n.Role == screen.RoleButton || n.Role == screen.RoleGroup) && len(n.Children) == 1 &&
		n.Children[0].Clickable && n.Children[0].Bounds == n.Bounds && p.isControl(&p.Nodes[n.Index+1])
}

func (p *Page) isControl(n *Node) bool {
	switch n.Role {
	case screen.RoleButton:
		// Compose puts an inert button inside the view that takes the touch.
		return n.Clickable || n.Parent == nil || n.Parent.Owner == nil
	case screen.RoleLink, screen.RoleField, screen.RoleSelect, screen.RoleOption, screen.RoleSlider, screen.RoleTab,
		screen.RoleCheckbox, screen.RoleSwitch, screen.RoleRadio:
		return true
	case screen.RoleDialog, screen.RoleList, screen.RoleWebView, screen.RoleKeyboard:
		return false
	}
	if n.Clickable || n.Checkable {
		texts := len(p.TextsIn(n))
		return texts <= 2 || texts <= MostTextsInControl && (p.Platform == screen.Web || n.Bounds.Area() < p.Bounds.Area()/2)
	}
	// React Native and Flutter often leave "clickable" off, and say what a thing is only in its id or label.
	return n.Role != screen.RoleText && p.Platform != screen.Web && len(p.TextsIn(n)) <= 2 && n.Bounds.Area() < p.Bounds.Area()/10 &&
		(n.Parent == nil || n.Parent.Owner == nil || !n.Parent.Owner.Clickable) &&
		(saysButton(n.ID) || saysButton(n.Name) && words.IsIdentifier(n.Name) || p.Platform == screen.IOS && n.Role != screen.RoleHeading && strings.Contains(n.Name, "\n") && !p.LiesUnderControls(n))
}

func saysButton(id string) bool {
	return (strings.Contains(id, "utton") || strings.Contains(id, "btn") || strings.Contains(id, "Btn")) &&
		!strings.Contains(id, "uttons") && !strings.Contains(id, "Panel")
}

// TextsIn lists the worded elements among n and its descendants.
func (p *Page) TextsIn(n *Node) []*Node {
	if n.Last+1 < len(p.Nodes) {
		return p.Texts[n.TextsBefore:p.Nodes[n.Last+1].TextsBefore]
	}
	return p.Texts[n.TextsBefore:]
}

// Within is n and its descendants.
func (p *Page) Within(n *Node) []Node { return p.Nodes[n.Index : n.Last+1] }

func (p *Page) Of(e *screen.Element) *Node { return &p.Nodes[e.Index] }

func (p *Page) Web() bool { return p.Platform == screen.Web }

// RightToLeft reports whether most of the screen's texts are in a script that runs from the right.
func (p *Page) RightToLeft() bool {
	lead := 0
	for _, t := range p.Texts[:min(len(p.Texts), Neighbourhood)] {
		if at := strings.IndexFunc(t.Text, unicode.IsLetter); at >= 0 {
			if r, _ := utf8.DecodeRuneInString(t.Text[at:]); unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Thaana) {
				lead += 2
			}
			lead--
		}
	}
	return lead > 0
}

// Onward is the side on which a line goes on.
func (p *Page) Onward() grammar.Relation {
	if p.RightToLeft() {
		return grammar.LeftOf
	}
	return grammar.RightOf
}

// widestPhone is in CSS pixels. Android calls anything wider a tablet.
const widestPhone = 600

// Handheld is true of a phone's screen, and of a web page that is as narrow as one.
func (p *Page) Handheld() bool { return !p.Web() || p.Bounds.Width() <= widestPhone }

// Holds reports whether inner is n or inside it.
func (n *Node) Holds(inner *Node) bool { return n.Index <= inner.Index && inner.Index <= n.Last }

// Thing is what a touch on n works.
func (n *Node) Thing() *Node {
	if n.Owner != nil {
		return n.Owner
	}
	return n
}

// Available is false for what no waiting, scrolling or hiding of the keyboard would bring within reach.
func (n *Node) Available() bool { return n.Reach != screen.Hidden && n.Reach != screen.Covered }

// commonAncestor is the innermost node that holds both.
func commonAncestor(a, b *Node) *Node {
	for !a.Holds(b) {
		a = a.Parent
	}
	return a
}

// branch is the child of scope that holds n, or n itself if it is scope.
func branch(scope, n *Node) *Node {
	for n != scope && n.Parent != scope {
		n = n.Parent
	}
	return n
}

// IDWords reports whether one of the wanted words is in n's id or, on the web, its tag and classes.
func (n *Node) IDWords(wanted map[string]bool, withClass bool) bool {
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

func (n *Node) ParentClass() string {
	if n.Parent == nil {
		return n.Class
	}
	return n.Class + " " + n.Parent.Class
}

// ContentOf is the one text that an element holds.
func (p *Page) ContentOf(n *Node) string {
	if IsField(n) || IsChoice(n) {
		return n.Value
	}
	if texts := p.TextsIn(n); len(texts) > 0 {
		return texts[0].Name
	}
	return n.Value
}

// LabelIsStale reports whether n's hidden label contradicts the text that it shows.
func (n *Node) LabelIsStale() bool {
	return n.Worded && n.Label != "" && !n.Checkable && Contradicts(words.Normal(n.Label), n.Text)
}

// Contradicts reports whether two normal texts are the same but for a number or an opposite, as "Pay $12" and "Pay $99" are.
func Contradicts(a, b string) bool {
	first, second := words.Concepts(a), words.Concepts(b)
	word, conflicts := words.ConflictOf(first, second)
	return conflicts && len(first) == len(second) && slices.Contains(second, word)
}
