package explore

import (
	"slices"
	"strings"

	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// maxCorrections is how many times a persona changes its values for one form.
const maxCorrections = 3

// correct reads a form's complaints as a person would, and notes a better value for each field that one names or follows.
func (w *walker) correct(o moveResult) {
	f := o.form
	if w.corrected[f.Key] == maxCorrections {
		return
	}
	changed := false
	for _, e := range o.after.Texts() {
		if view.IsControl(e) || len(e.Name) > 160 || !vocab.Failure.In(e.Name) && !vocab.List("should, needs, enter, only").In(e.Name) {
			continue
		}
		field := complainedOf(e, o.after, f)
		if field == nil {
			continue
		}
		if better := persona.AskedFor(e.Name, persona.ValueFor(o.before.Label(field), view.InputOf(field), persona.Normal)); better != "" && w.corrections[view.KeyOf(field)] != better {
			w.corrections[view.KeyOf(field)], changed = better, true
		}
	}
	if changed {
		w.corrected[f.Key]++
	}
}

func complainedOf(complaint *screen.Element, v *view.View, f *view.Form) *screen.Element {
	if at := slices.IndexFunc(f.Fields, func(field *screen.Element) bool {
		return field.Title() != "" && strings.Contains(wording.Spaced(complaint.Name), wording.Spaced(field.Title()))
	}); at >= 0 {
		return f.Fields[at]
	}
	for _, e := range v.Elements[max(complaint.Index-2, 0):complaint.Index] {
		if e.Role == screen.RoleField {
			return e
		}
	}
	return nil
}
