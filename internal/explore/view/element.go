package view

import (
	"cmp"
	"strings"

	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

func InputOf(field *screen.Element) string {
	if field.Secure {
		return "password"
	}
	return field.Input
}

func IsControl(e *screen.Element) bool {
	return (e.Clickable || e.Checkable || e.Role == screen.RoleField) && e.Role != screen.RoleWebView && e.Role != screen.RoleKeyboard &&
		(!e.Scrollable || e.Role == screen.RoleField)
}

// Within reports whether e, or something around it, has that role.
func Within(e *screen.Element, role screen.Role) bool {
	for outer := range e.Ancestors() {
		if outer.Role == role {
			return true
		}
	}
	return e.Role == role
}

// Contains reports whether e is outer, or inside it.
func Contains(outer, e *screen.Element) bool {
	for ; e != nil; e = e.Parent {
		if e == outer {
			return true
		}
	}
	return false
}

func TagOf(e *screen.Element) string {
	tag, _, _ := strings.Cut(e.Class, ".")
	return tag
}

// KeyOf is the same for one control in two reads, and for controls that do the same to different rows.
func KeyOf(e *screen.Element) string {
	route := RouteOf(AddressOf(e.Link))
	switch {
	case strings.Contains(route, "N"):
		return string(e.Role) + "|" + route
	case e.Role == screen.RoleField && e.ID != "":
		return "field|" + wording.Generalize(e.ID) // a phone may name a field after its content
	}
	return strings.Join([]string{string(e.Role), wording.Generalize(cmp.Or(e.Title(), e.Class)), wording.Generalize(e.ID), route}, "|")
}

// FamilyOf is the same for controls that are built alike.
func FamilyOf(e *screen.Element) string {
	family := string(e.Role) + "|" + e.Class
	if e.Parent != nil {
		family += "|" + string(e.Parent.Role) + "|" + e.Parent.Class
	}
	return family
}

// Words joins all the words that tell what e does: its title, label, hint and id.
func Words(e *screen.Element) string {
	text := strings.Join([]string{e.Title(), e.Label, e.Hint, e.ID[strings.LastIndex(e.ID, "/")+1:]}, " . ")
	if e.Name == "" || len([]rune(e.Name)) == 1 {
		text += " . " + e.Class
		for inner := range e.Descendants() {
			text += " . " + inner.Class + " . " + inner.Name
		}
	}
	return text
}

// Describe describes e for a report. An element with no name is described by its class.
func Describe(e *screen.Element) string {
	if e.Title() == "" && e.Class != "" {
		return string(e.Role) + " <" + wording.Brief(e.Class, 60) + ">"
	}
	return e.String()
}

// TextIn is the words inside e, up to a sentence or two.
func TextIn(e *screen.Element) string {
	text := e.Name
	for inner := range e.Descendants() {
		if text += " " + inner.Name; len(text) > 300 {
			break
		}
	}
	return strings.TrimSpace(text)
}
