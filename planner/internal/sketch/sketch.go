// Package sketch draws screens for tests from one line of text.
package sketch

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

var token = regexp.MustCompile(`(?:\w+=)?'[^']*'|[()\[\]]|[^\s()\[\]]+`)

// The sizes of a drawing.
const (
	width, phoneHeight = 400, 1200
	lineHeight, margin = 40, 8
	smallHeight        = 24
)

// Screen draws a web page from top to bottom. A role starts an element, and what
// follows describes it: 'name', #id, .class, /link, hint='…', label='…', value='…',
// input='…', one of the states, small (a subtitle), square (an icon), or its
// children: in round brackets one under the other, in square ones side by side.
//
//	heading 'Cart' row [text 'Mug' button 'Remove' #remove]
func Screen(text string) *screen.Screen { return On(screen.Web, text) }

var states = map[string]func(*screen.Element){
	"disabled":  func(e *screen.Element) { e.Disabled = true },
	"clickable": func(e *screen.Element) { e.Clickable = true },
	"checked":   func(e *screen.Element) { e.Checked = true },
	"selected":  func(e *screen.Element) { e.Selected = true },
	"focused":   func(e *screen.Element) { e.Focused = true },
	"secure":    func(e *screen.Element) { e.Secure = true },
	"invalid":   func(e *screen.Element) { e.Invalid = true },
	"alert":     func(e *screen.Element) { e.Alert = true },
	"red":       func(e *screen.Element) { e.Red = true },
	"struck":    func(e *screen.Element) { e.Struck = []string{e.Name} },
	"expanded":  func(e *screen.Element) { e.Fold = screen.Expanded },
	"collapsed": func(e *screen.Element) { e.Fold = screen.Collapsed },
	"covered":   func(e *screen.Element) { e.Reach = screen.Covered },
	"hidden":    func(e *screen.Element) { e.Reach = screen.Hidden },
}

// shapes holds what the words say of how each element is laid out.
type shapes map[*screen.Element]string

// On is Screen for any platform.
func On(platform screen.Platform, text string) *screen.Screen {
	root, shape := &screen.Element{Role: screen.RoleGroup}, shapes{}
	open, last := []*screen.Element{root}, root
	for _, word := range token.FindAllString(text, -1) {
		key, value, quoted := strings.Cut(strings.TrimSuffix(word, "'"), "'")
		switch {
		case quoted:
			*map[string]*string{"": &last.Name, "hint=": &last.Hint, "label=": &last.Label, "value=": &last.Value, "input=": &last.Input}[key] = value
		case word == "(" || word == "[":
			open, shape[last] = append(open, last), word
		case word == ")" || word == "]":
			open = open[:len(open)-1]
		case word == "small" || word == "square":
			shape[last] = word
		case word[0] == '#':
			last.ID = word[1:]
		case word[0] == '.':
			last.Class = word[1:]
		case word[0] == '/':
			last.Link = word
		case states[word] != nil:
			states[word](last)
		default:
			last = &screen.Element{Role: screen.Role(word), Checkable: word == "checkbox" || word == "switch" || word == "radio"}
			last.Clickable = last.Checkable || slices.Contains([]string{"button", "link", "field", "tab", "select"}, word)
			open[len(open)-1].Children = append(open[len(open)-1].Children, last)
		}
	}
	shape.layOut(root, screen.Rect{Right: width})
	if platform != screen.Web {
		root.Bounds.Bottom = max(root.Bounds.Bottom, phoneHeight)
	}
	return screen.New(platform, root.Bounds, root)
}

// layOut puts e at the top of a space that has no bottom, and returns where the next element may start.
func (s shapes) layOut(e *screen.Element, space screen.Rect) (bottom int) {
	bottom = space.Top
	for i, part := range s.columns(e, space) {
		if s[e] != "[" {
			part.Top = bottom
		}
		bottom = max(bottom, s.layOut(e.Children[i], part))
	}
	height := lineHeight
	if s[e] == "small" {
		height = smallHeight
	}
	e.Bounds = space
	e.Bounds.Bottom = max(bottom, space.Top+height)
	e.Touch = e.Bounds.Center()
	return e.Bounds.Bottom + margin
}

// columns gives each child its width: all of it, or a share of what the icons leave.
func (s shapes) columns(e *screen.Element, space screen.Rect) []screen.Rect {
	parts := slices.Repeat([]screen.Rect{space}, len(e.Children))
	if s[e] != "[" {
		return parts
	}
	wide := len(slices.DeleteFunc(slices.Clone(e.Children), func(child *screen.Element) bool { return s[child] == "square" }))
	share := (space.Width() - lineHeight*(len(parts)-wide)) / max(wide, 1)
	left := space.Left
	for i, child := range e.Children {
		parts[i].Left, parts[i].Right = left, left+share
		if s[child] == "square" {
			parts[i].Right = left + lineHeight
		}
		left = parts[i].Right
	}
	return parts
}
