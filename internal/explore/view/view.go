// Package view picks out the controls and forms of a screen, and recognises them and the screen when they are seen again.
package view

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/internal/explore/wording"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// View is one read of a screen, with its controls and forms picked out.
type View struct {
	*screen.Screen
	// Place is the same for two visits to a screen, and for two screens that differ only in an id.
	Place, Name string
	// Section tells apart the screens of one name.
	Section string
	// Address is the URL from its path on.
	Address  string
	Dialog   *screen.Element
	Controls []*screen.Element
	// Revealed are the controls that the last move brought out, if it stayed at the place.
	Revealed []*screen.Element
	Forms    []*Form
	// Keys holds the key of each control and field, covered ones too.
	Keys map[string]bool
	// open holds the keys of those that can be used.
	open map[string]bool
	// Traits caches what the persona that read the screen has worked out about each control.
	Traits map[*screen.Element]Traits
	// Guessed marks a screen at a made-up address.
	Guessed bool
	// FormResult marks the page that a sent form led to.
	FormResult bool
}

// New analyses a screen.
func New(s *screen.Screen) *View {
	v := &View{Screen: s, Address: AddressOf(s.URL), Keys: map[string]bool{}, open: map[string]bool{}, Traits: map[*screen.Element]Traits{}}
	var fields []*screen.Element
	for _, e := range s.Elements {
		if e.Role == screen.RoleDialog && e.Reach == screen.Reachable {
			v.Dialog = e
		}
		if !IsControl(e) || Within(e, screen.RoleKeyboard) {
			continue
		}
		key, barred := KeyOf(e), e.Reach == screen.Covered || e.Reach == screen.Hidden && e.Input != "file"
		v.Keys[key], v.open[key] = true, v.open[key] || !barred && !e.Disabled
		switch {
		case barred:
		case e.Role != screen.RoleField:
			v.Controls = append(v.Controls, e)
		case !e.Disabled:
			fields = append(fields, e)
		}
	}
	v.Forms = formsOf(v, fields)
	v.identify()
	return v
}

func (v *View) identify() {
	route := RouteOf(v.Address)
	heading, section := v.headings()
	v.Name = wording.Brief(cmp.Or(heading, v.Title, v.Address, "Untitled"), 60)
	if strings.Contains(route, "N") {
		heading, section = "", "" // they name the thing with that id
	}
	v.Place, v.Section = route+"|"+wording.Generalize(heading+"|"+section), wording.Brief(section, 40)
	if v.Dialog != nil {
		v.Name += " › " + wording.Brief(cmp.Or(v.Dialog.Title(), "dialog"), 40)
		v.Place += "|" + wording.Generalize(v.Dialog.Title()) + "|dialog"
	}
	// The pages of a wizard may share an address and a heading. A phone lists only the fields that show.
	if len(v.Forms) > 0 && v.Platform == screen.Web {
		v.Place += "|" + v.Forms[0].Key
	}
}

// headings are the first, and on the web the next if it has another rank, as a tab's under the app's name does.
// A phone seldom marks any, so there the first text that is no control's counts.
func (v *View) headings() (first, second string) {
	rank := ""
	for _, e := range v.Elements {
		plain := v.Platform != screen.Web && e.Role == screen.RoleText && !e.Clickable && (e.Parent == nil || !e.Parent.Clickable)
		switch {
		case e.Name == "" || e.Reach == screen.Hidden || e.Role != screen.RoleHeading && !plain:
		case first == "":
			first, rank = wording.FirstLine(e.Name), TagOf(e)
		case v.Platform == screen.Web && TagOf(e) != rank && !Within(e, screen.RoleRow) && !Within(e, screen.RoleDialog):
			return first, wording.FirstLine(e.Name)
		default:
			return first, ""
		}
	}
	return first, ""
}

func (v *View) Find(key string) *screen.Element {
	if at := slices.IndexFunc(v.Elements, func(e *screen.Element) bool { return IsControl(e) && KeyOf(e) == key }); at >= 0 {
		return v.Elements[at]
	}
	return nil
}

// Texts are the elements with words to read, without what was typed into fields.
func (v *View) Texts() (texts []*screen.Element) {
	for _, e := range v.Elements {
		if e.Name != "" && e.Reach != screen.Hidden && e.Role != screen.RoleField && !Within(e, screen.RoleKeyboard) {
			texts = append(texts, e)
		}
	}
	return texts
}

// NewSince is the texts that an earlier view did not have.
func (v *View) NewSince(earlier *View) []*screen.Element {
	known := map[string]bool{}
	for _, e := range earlier.Texts() {
		known[e.Name] = true
	}
	return slices.DeleteFunc(v.Texts(), func(e *screen.Element) bool { return known[e.Name] })
}

// ControlsSince is the controls that an earlier view did not show.
func (v *View) ControlsSince(earlier *View) []*screen.Element {
	known := map[string]bool{}
	for _, e := range earlier.Elements {
		if IsControl(e) && e.Reach != screen.Hidden {
			known[KeyOf(e)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(v.Controls), func(e *screen.Element) bool { return known[KeyOf(e)] })
}

// SameAs reports whether nothing that a user could notice differs, but for scrolling and the focus.
func (v *View) SameAs(earlier *View) bool {
	shown := func(v *View) []*screen.Element {
		return slices.DeleteFunc(slices.Clone(v.Elements), func(e *screen.Element) bool { return Within(e, screen.RoleKeyboard) })
	}
	return v.Address == earlier.Address && v.App == earlier.App && slices.EqualFunc(shown(v), shown(earlier), func(a, b *screen.Element) bool {
		return a.Role == b.Role && a.Name == b.Name && a.Label == b.Label && a.Value == b.Value && a.Class == b.Class &&
			a.Checked == b.Checked && a.Selected == b.Selected && a.Disabled == b.Disabled && a.Bounds.Width() == b.Bounds.Width()
	})
}

// Traits are what never changes about a control of a view, and is slow to work out on a large page.
type Traits struct {
	Key, Family                string
	Usable, Forbidden, LeadsOn bool
	Appeal, Match              float64
}

// PhraseFor is the words that name e and nothing else on its screen, or "".
func (v *View) PhraseFor(e *screen.Element) string {
	step, _ := planner.StepFor(v.Screen, e, "x")
	for _, verb := range []string{"Tap ", "Turn on ", "Turn off ", `Type "x" into `, `Select "x" from `} {
		if phrase, found := strings.CutPrefix(step, verb); found {
			return phrase
		}
	}
	return ""
}

// StepFor is the step that uses a control, or "" if no words single it out.
func (v *View) StepFor(e *screen.Element) string {
	value := ""
	if e.Role == screen.RoleSelect {
		for _, option := range e.Children {
			if option.Role == screen.RoleOption && !option.Selected && !option.Disabled && value == "" && !strings.Contains(option.Name, "{{") {
				value = option.Name
			}
		}
		if value == "" {
			return wording.Prefixed("Tap ", v.PhraseFor(e))
		}
	}
	step, _ := planner.StepFor(v.Screen, e, value)
	return step
}
