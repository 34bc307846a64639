package identity

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Page describes the elements of one screen. Its units are the things that a
// person would point at: each piece of text, and each control that holds none.
type Page struct {
	Screen *screen.Screen
	Units  []*screen.Element
	MadeUp MadeUp

	layout  *layout.Page
	title   func() string
	place   []int // by element index: how many units come before it
	names   map[string][]*screen.Element
	rows    map[*screen.Element]map[string]int
	heading []*screen.Element // by element index: the heading that it stands under
}

// NewPage indexes a screen.
func NewPage(s *screen.Screen) *Page {
	count := len(s.Elements)
	p := &Page{
		Screen: s, layout: layout.New(s), place: make([]int, count+1), heading: make([]*screen.Element, count),
		names: map[string][]*screen.Element{}, rows: map[*screen.Element]map[string]int{},
	}
	p.title = sync.OnceValue(func() string { return Title(s, p.MadeUp) })
	holdsText := make([]bool, count)
	for i, e := range slices.Backward(s.Elements) {
		if parent := e.Parent; parent != nil {
			holdsText[parent.Index] = holdsText[parent.Index] || holdsText[i] || e.Reach != screen.Hidden && ownName(e) != ""
		}
	}
	for i, e := range s.Elements {
		if e.Role != screen.RoleKeyboard && !p.layout.Of(e).OnKeyboard && isUnit(e, holdsText[i]) {
			p.Units = append(p.Units, e)
			name := Fold(ownName(e))
			p.names[name] = append(p.names[name], e)
		}
		p.place[i+1] = len(p.Units)
	}
	p.findHeadings(s.Root, nil)
	return p
}

func isUnit(e *screen.Element, holdsText bool) bool {
	name := ownName(e)
	switch {
	case e.Reach == screen.Hidden || e.Parent == nil || e.Role == screen.RoleDialog || e.Role == screen.RoleWebView:
		return false
	case familyOf(e.Role) != Pressed:
		return true
	case name == "":
		return !holdsText && (isControl(e) || e.Role == screen.RoleImage && !isControl(Control(e)))
	}
	// Of wrappers that repeat one name, the innermost control stands for all.
	if control := Control(e); control != e && Fold(ownName(control)) == Fold(name) {
		return false
	}
	return !wraps(e, Fold(name), isControl(e))
}

func wraps(e *screen.Element, name string, onlyControls bool) bool {
	return slices.ContainsFunc(e.Children, func(child *screen.Element) bool {
		inner := Fold(ownName(child))
		if inner == name && child.Reach != screen.Hidden && (!onlyControls || isControl(child)) {
			return true
		}
		return (inner == "" || inner == name) && wraps(child, name, onlyControls)
	})
}

func ownName(e *screen.Element) string {
	if e.Name != "" {
		return e.Name
	}
	return e.Label
}

func isControl(e *screen.Element) bool {
	switch e.Role {
	case screen.RoleButton, screen.RoleLink, screen.RoleTab, screen.RoleOption:
		return true
	default:
		return e.Clickable && !e.Scrollable || e.Checkable || familyOf(e.Role) != Pressed
	}
}

// Control is the element that takes a touch meant for e: e itself, or the control close around it.
func Control(e *screen.Element) *screen.Element {
	const reach = 4
	for outer, steps := e, 0; outer.Parent != nil && outer.Role != screen.RoleDialog && steps <= reach; outer, steps = outer.Parent, steps+1 {
		if isControl(outer) {
			return outer
		}
	}
	return e
}

// end is the index after the last of an element's descendants.
func (p *Page) end(e *screen.Element) int { return p.layout.Of(e).Last + 1 }

func (p *Page) inside(e *screen.Element) []*screen.Element {
	return p.Units[p.place[e.Index]:p.place[p.end(e)]]
}

// UnitsOf returns the units that a touch on e is a touch on. There is at least one.
func (p *Page) UnitsOf(e *screen.Element) []*screen.Element {
	control := Control(e)
	if familyOf(control.Role) != Pressed {
		return []*screen.Element{control}
	}
	units := slices.DeleteFunc(slices.Clone(p.inside(control)), func(unit *screen.Element) bool {
		return Control(unit) != control && isControl(Control(unit))
	})
	if len(units) == 0 {
		units = p.inside(control)
	}
	if len(units) == 0 {
		return []*screen.Element{e}
	}
	return units
}

// Glance describes a unit without its surroundings, which is much cheaper.
func (p *Page) Glance(unit *screen.Element) Identity {
	control := Control(unit)
	if familyOf(control.Role) != Pressed {
		unit = control
	}
	id := Identity{
		Role: control.Role, Name: tidy(unit.Name), Label: tidy(unit.Label), Hint: tidy(control.Hint),
		ID: lastingID(control.ID), Link: destination(control.Link), Input: control.Input, Inert: !isControl(control),
	}
	if id.ID == "" {
		id.ID = lastingID(unit.ID)
	}
	if control.Secure {
		id.Input = "password"
	}
	if id.Family() != Pressed && (id.Name == control.Value || id.Name == id.Hint) {
		id.Name = ""
	}
	if id.Family() != Pressed && id.Name == "" {
		if captions := p.layout.CaptionsOf(p.layout.Of(unit)); len(captions) > 0 {
			id.Caption = tidy(captions[0].Name)
		}
	}
	if id.Family() == Pressed && id.Title() == "" {
		id.Icon = iconWords(unit)
	}
	return id
}

// Fold makes texts equal that differ only in case and spacing.
func Fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

const longestText = 100

func tidy(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= longestText {
		return text
	}
	runes := []rune(text)
	return strings.TrimSpace(string(runes[:min(len(runes), longestText)]))
}

var generated = regexp.MustCompile(`^[:«_]r\w+[:»_]$|\d{4}|[0-9a-f]{12}`)

// lastingID drops the package from a resource id, and all of an id that a framework made up for this page load.
func lastingID(id string) string {
	if _, name, found := strings.Cut(id, ":id/"); found {
		id = name
	}
	if generated.MatchString(id) {
		return ""
	}
	return tidy(id)
}

// destination is a link without its host and query, which differ between environments and visits.
func destination(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Opaque != "" {
		return ""
	}
	path := strings.TrimSuffix(parsed.Path, "/")
	if fragment, _, _ := strings.Cut(parsed.Fragment, "?"); fragment != "" {
		path += "#" + fragment
	}
	return tidy(path)
}

func iconWords(unit *screen.Element) string {
	var found []string
	for _, e := range slices.AppendSeq([]*screen.Element{unit}, unit.Descendants()) {
		found = append(found, words.OfClass(e.Class))
		if e != unit && lastingID(e.ID) != "" {
			found = append(found, lastingID(e.ID))
		}
	}
	return tidy(strings.Join(found, " "))
}
