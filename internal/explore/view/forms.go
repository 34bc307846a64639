package view

import (
	"slices"
	"strings"

	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// maxFields bounds what is filled in before a form is sent.
const maxFields = 25

// Form is fields that are sent together.
type Form struct {
	Key    string
	Box    *screen.Element
	Fields []*screen.Element
	// Choices are the boxes, radios and drop-downs among the fields.
	Choices []*screen.Element
	// Submit is nil where Enter sends it. It may be covered, or disabled until the form is filled in.
	Submit *screen.Element
}

func formsOf(v *View, fields []*screen.Element) (forms []*Form) {
	for _, field := range fields {
		box := boxAround(field)
		at := slices.IndexFunc(forms, func(f *Form) bool { return f.Box == box })
		if at < 0 {
			at, forms = len(forms), append(forms, &Form{Box: box})
		}
		if f := forms[at]; len(f.Fields) < maxFields {
			f.Fields, f.Key = append(f.Fields, field), f.Key+KeyOf(field)+";"
		}
	}
	for _, f := range forms {
		f.Submit = submitOf(f.Box, f.Fields[len(f.Fields)-1])
		for _, e := range v.Controls {
			choice := e.Role == screen.RoleCheckbox || e.Role == screen.RoleRadio || e.Role == screen.RoleSelect
			if choice && f.Submit != nil && Contains(f.Box, e) && e.Index < f.Submit.Index && !e.Disabled && len(f.Choices) < maxFields {
				f.Choices = append(f.Choices, e)
			}
		}
	}
	return forms
}

// boxAround is a field's form element, or else the smallest container that also has a way to send it.
func boxAround(field *screen.Element) *screen.Element {
	for outer := range field.Ancestors() {
		if TagOf(outer) == "form" {
			return outer
		}
	}
	if IsSearch(field) {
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

func IsSearch(field *screen.Element) bool {
	return field.Input == "search" || vocab.List("search, filter").In(Words(field))
}

// submitOf is the button after last that most likely sends it.
func submitOf(box, last *screen.Element) (best *screen.Element) {
	bestScore := 0
	for e := range box.Descendants() {
		if !e.Clickable || e.Checkable || e.Index < last.Index || e.Reach == screen.Hidden || InOtherRow(e, last) ||
			!slices.Contains([]screen.Role{screen.RoleButton, screen.RoleGroup, screen.RoleText}, e.Role) || Within(e, screen.RoleKeyboard) {
			continue
		}
		score := 0
		switch title := e.Title(); {
		case vocab.Backward.In(title) || vocab.List("show, hide").In(title):
		case vocab.Sending.In(title) && !strings.Contains(wording.Spaced(title), " with "): // not "Sign in with…"
			score = 3
		case e.Role == screen.RoleButton && title != "":
			score = 2
		case e.Role == screen.RoleButton && TagOf(box) == "form":
			score = 1
		}
		if score > bestScore {
			best, bestScore = e, score
		}
	}
	return best
}

// InOtherRow reports whether e belongs to an entry of a list that the field is no part of.
func InOtherRow(e, field *screen.Element) bool {
	for outer := range e.Ancestors() {
		if Contains(outer, field) {
			break
		}
		if outer.Role == screen.RoleList {
			return true
		}
	}
	return false
}

func (f *Form) Has(e *screen.Element) bool { return e == f.Submit || slices.Contains(f.Choices, e) }

// Label is what a field is called, by its own words or the text before it.
func (v *View) Label(field *screen.Element) string {
	label := strings.Join([]string{field.Name, field.Label, field.Hint, field.ID[strings.LastIndex(field.ID, "/")+1:]}, " . ")
	if before := v.Elements[max(field.Index-1, 0)]; field.Name == "" && before.Role == screen.RoleText {
		label += " . " + before.Name
	}
	return label
}

// SignsIn reports whether f takes an account that exists.
func (v *View) SignsIn(f *Form) bool {
	secret := slices.IndexFunc(f.Fields, func(e *screen.Element) bool { return e.Secure })
	if secret != len(f.Fields)-1 || len(f.Fields) > 2 {
		return false
	}
	if f.Submit == nil {
		return vocab.SigningIn.In(v.Name)
	}
	return vocab.SigningIn.In(f.Submit.Title()) || vocab.SigningIn.In(v.Name) && !vocab.SigningUp.In(f.Submit.Title())
}
