package explore

import (
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// maxFields bounds what is filled in before a form is sent.
const maxFields = 25

// form is fields that are sent together.
type form struct {
	key    string
	box    *screen.Element
	fields []*screen.Element
	// choices are the boxes, radios and drop-downs among the fields.
	choices []*screen.Element
	// submit is nil where Enter sends it. It may be covered, or disabled until the form is filled in.
	submit *screen.Element
}

func formsOf(v *view, fields []*screen.Element) (forms []*form) {
	for _, field := range fields {
		box := boxAround(field)
		at := slices.IndexFunc(forms, func(f *form) bool { return f.box == box })
		if at < 0 {
			at, forms = len(forms), append(forms, &form{box: box})
		}
		if f := forms[at]; len(f.fields) < maxFields {
			f.fields, f.key = append(f.fields, field), f.key+keyOf(field)+";"
		}
	}
	for _, f := range forms {
		f.submit = submitOf(f.box, f.fields[len(f.fields)-1])
		for _, e := range v.controls {
			choice := e.Role == screen.RoleCheckbox || e.Role == screen.RoleRadio || e.Role == screen.RoleSelect
			if choice && f.submit != nil && holds(f.box, e) && e.Index < f.submit.Index && !e.Disabled && len(f.choices) < maxFields {
				f.choices = append(f.choices, e)
			}
		}
	}
	return forms
}

// boxAround is a field's form element, or else the smallest container that also has a way to send it.
func boxAround(field *screen.Element) *screen.Element {
	for outer := range field.Ancestors() {
		if tagOf(outer) == "form" {
			return outer
		}
	}
	if isSearch(field) {
		return field
	}
	box := field
	for box = range field.Ancestors() {
		if box.Role == screen.RoleDialog || submitOf(box, field) != nil {
			break
		}
	}
	return box
}

func isSearch(field *screen.Element) bool {
	return field.Input == "search" || phrases("search, filter").in(said(field))
}

// submitOf is the button after last that most likely sends it.
func submitOf(box, last *screen.Element) (best *screen.Element) {
	bestScore := 0
	for e := range box.Descendants() {
		if !e.Clickable || e.Checkable || e.Index < last.Index || e.Reach == screen.Hidden || inOtherRow(e, last) ||
			!slices.Contains([]screen.Role{screen.RoleButton, screen.RoleGroup, screen.RoleText}, e.Role) || within(e, screen.RoleKeyboard) {
			continue
		}
		score := 0
		switch title := e.Title(); {
		case retreat.in(title) || phrases("show, hide").in(title):
		case sending.in(title) && !strings.Contains(spaced(title), " with "): // not "Sign in with…"
			score = 3
		case e.Role == screen.RoleButton && title != "":
			score = 2
		case e.Role == screen.RoleButton && tagOf(box) == "form":
			score = 1
		}
		if score > bestScore {
			best, bestScore = e, score
		}
	}
	return best
}

// inOtherRow reports whether e belongs to an entry of a list that the field is no part of.
func inOtherRow(e, field *screen.Element) bool {
	for outer := range e.Ancestors() {
		if holds(outer, field) {
			break
		}
		if outer.Role == screen.RoleList {
			return true
		}
	}
	return false
}

func (f *form) has(e *screen.Element) bool { return e == f.submit || slices.Contains(f.choices, e) }

// label is what a field is called, by its own words or the text before it.
func (v *view) label(field *screen.Element) string {
	label := strings.Join([]string{field.Name, field.Label, field.Hint, field.ID[strings.LastIndex(field.ID, "/")+1:]}, " . ")
	if before := v.Elements[max(field.Index-1, 0)]; field.Name == "" && before.Role == screen.RoleText {
		label += " . " + before.Name
	}
	return label
}
