package explore

import (
	"net/url"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// forbids reports whether working e could do harm that the request has not allowed.
func (x *exploration) forbids(e *screen.Element, v *view) bool {
	if x.request.AllowDestructive {
		return false
	}
	words := said(e)
	if address := addressOf(e.Link); address != v.address {
		words += " . " + address
	}
	// A cross closes a panel, but in a row it takes the row away.
	if strings.Contains(words, "🗑") || within(e, screen.RoleRow) && slices.Contains([]string{"×", "✕", "✖", "✖️", "❌", "x", "X"}, e.Title()) {
		return true
	}
	if destructive.in(words) || ordering.in(words) && !x.goal.buys {
		return true
	}
	// "Yes" does what its dialog asks about.
	if v.dialog != nil && holds(v.dialog, e) && !retreat.in(words) {
		question := textIn(v.dialog)
		return destructive.in(question) || irreversible.in(question)
	}
	return false
}

// forbidsForm also covers Enter, which works a form's first button, and forms that take a card or ask to be sure.
func (x *exploration) forbidsForm(f *form, v *view) bool {
	if x.request.AllowDestructive {
		return false
	}
	if f.submit != nil && x.forbids(f.submit, v) {
		return true
	}
	for e := range f.box.Descendants() {
		if e.Role == screen.RoleButton && !inOtherRow(e, f.fields[0]) && (f.submit == nil || e.Index < f.submit.Index) && e.Reach != screen.Hidden && x.forbids(e, v) {
			return true
		}
	}
	return slices.ContainsFunc(f.fields, func(field *screen.Element) bool {
		return paymentFields.in(v.label(field)) || destructive.in(v.label(field))
	})
}

// leaves reports whether a link leads off the allowed origins, or out of the browser.
func (x *exploration) leaves(link string) bool {
	if link == "" || strings.HasPrefix(link, "javascript:") {
		return false
	}
	parsed, err := url.Parse(link)
	return err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || x.allow(link) != nil
}
