package explore

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/screen"
)

// maxCorrections is how many times a persona changes its values for one form.
const maxCorrections = 3

var (
	digitsAsked = regexp.MustCompile(`(?i)(\d{1,2})[ -]digit`)
	leastAsked  = regexp.MustCompile(`(?i)(?:at least|minimum(?: of)?|between|min\.?) (\d{1,3})(?: and \d+)?( char| letter)?`)
)

// correct reads a form's complaints as a person would, and notes a better value for each field that one names or follows.
func (w *walker) correct(o aftermath) {
	f := o.form
	if w.corrected[f.key] == maxCorrections {
		return
	}
	changed := false
	for _, e := range o.after.texts() {
		if isControl(e) || len(e.Name) > 160 || !failure.in(e.Name) && !phrases("should, needs, enter, only").in(e.Name) {
			continue
		}
		field := complainedOf(e, o.after, f)
		if field == nil {
			continue
		}
		if better := askedFor(e.Name, valueFor(o.before.label(field), inputOf(field), plainly)); better != "" && w.corrections[keyOf(field)] != better {
			w.corrections[keyOf(field)], changed = better, true
		}
	}
	if changed {
		w.corrected[f.key]++
	}
}

func complainedOf(complaint *screen.Element, v *view, f *form) *screen.Element {
	if at := slices.IndexFunc(f.fields, func(field *screen.Element) bool {
		return field.Title() != "" && strings.Contains(spaced(complaint.Name), spaced(field.Title()))
	}); at >= 0 {
		return f.fields[at]
	}
	for _, e := range v.Elements[max(complaint.Index-2, 0):complaint.Index] {
		if e.Role == screen.RoleField {
			return e
		}
	}
	return nil
}

// askedFor is a value that meets a complaint about usual, or "".
func askedFor(complaint, usual string) string {
	least := leastAsked.FindStringSubmatch(complaint)
	switch digits := digitsAsked.FindStringSubmatch(complaint); {
	case usual == ownPassword:
	case digits != nil:
		n, _ := strconv.Atoi(digits[1])
		return strings.Repeat("1234567890", 10)[:n]
	case least != nil && least[2] != "":
		n, _ := strconv.Atoi(least[1])
		return usual + strings.Repeat("a", max(0, n-len(withUnique(usual, "12345678"))))
	case least != nil:
		return least[1]
	case phrases("number, numeric, integer, digits").in(complaint) && !phrases("letters, letter").in(complaint):
		return "5"
	case phrases("letters, alphanumeric, spaces").in(complaint):
		return "ada" + unique
	case phrases("email").in(complaint) && !strings.Contains(usual, "@"):
		return valueFor("email", "", plainly)
	}
	return ""
}
