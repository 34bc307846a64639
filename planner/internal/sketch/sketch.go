// Package sketch draws screens for tests from one line of text.
package sketch

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

var token = regexp.MustCompile(`(?:\w+=)?'[^']*'|[()]|[^\s()]+`)

// Screen draws elements from top to bottom. A role starts an element, and what
// follows describes it: 'name', #id, .class, /link, hint='…', label='…',
// input='…', disabled, covered, or its children in brackets.
//
//	heading 'Cart' row (text 'Mug' button 'Remove' #remove)
func Screen(text string) *screen.Screen {
	root := &screen.Element{Role: screen.RoleGroup}
	open, last := []*screen.Element{root}, root
	for _, word := range token.FindAllString(text, -1) {
		key, value, quoted := strings.Cut(strings.TrimSuffix(word, "'"), "'")
		switch {
		case quoted:
			*map[string]*string{"": &last.Name, "hint=": &last.Hint, "label=": &last.Label, "input=": &last.Input}[key] = value
		case word == "(":
			open = append(open, last)
		case word == ")":
			open = open[:len(open)-1]
		case word[0] == '#':
			last.ID = word[1:]
		case word[0] == '.':
			last.Class = word[1:]
		case word[0] == '/':
			last.Link = word
		case word == "disabled":
			last.Disabled = true
		case word == "covered":
			last.Reach = screen.Covered
		default:
			last = &screen.Element{Role: screen.Role(word), Checkable: word == "checkbox" || word == "switch" || word == "radio"}
			last.Clickable = last.Checkable || slices.Contains([]string{"button", "link", "field", "tab", "select"}, word)
			open[len(open)-1].Children = append(open[len(open)-1].Children, last)
		}
	}
	layOut(root, 0)
	return screen.New(screen.Web, root.Bounds, root)
}

func layOut(e *screen.Element, top int) (bottom int) {
	bottom = top
	for _, child := range e.Children {
		bottom = layOut(child, bottom)
	}
	e.Bounds = screen.Rect{Top: top, Right: 400, Bottom: max(bottom, top+40)}
	e.Touch = e.Bounds.Center()
	return e.Bounds.Bottom + 8
}
