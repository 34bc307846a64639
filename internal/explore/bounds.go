package explore

import (
	"net/url"
	"slices"
	"strings"

	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/planner/screen"
)

// forbids reports whether working e could do harm that the request has not allowed.
func (x *exploration) forbids(e *screen.Element, v *view.View) bool {
	if x.request.AllowDestructive {
		return false
	}
	words := view.Words(e)
	if address := view.AddressOf(e.Link); address != v.Address {
		words += " . " + address
	}
	// A cross closes a panel, but in a row it takes the row away.
	if strings.Contains(words, "🗑") || view.Within(e, screen.RoleRow) && slices.Contains([]string{"×", "✕", "✖", "✖️", "❌", "x", "X"}, e.Title()) {
		return true
	}
	if vocab.Destructive.In(words) || vocab.Ordering.In(words) && !x.goal.Buys {
		return true
	}
	// "Yes" does what its dialog asks about.
	if v.Dialog != nil && view.Contains(v.Dialog, e) && !vocab.Backward.In(words) {
		question := view.TextIn(v.Dialog)
		return vocab.Destructive.In(question) || vocab.Irreversible.In(question)
	}
	return false
}

// forbidsForm also covers Enter, which works a form's first button, and forms that take a card or ask to be sure.
func (x *exploration) forbidsForm(f *view.Form, v *view.View) bool {
	if x.request.AllowDestructive {
		return false
	}
	if f.Submit != nil && x.forbids(f.Submit, v) {
		return true
	}
	for e := range f.Box.Descendants() {
		if e.Role == screen.RoleButton && !view.InOtherRow(e, f.Fields[0]) && (f.Submit == nil || e.Index < f.Submit.Index) && e.Reach != screen.Hidden && x.forbids(e, v) {
			return true
		}
	}
	return slices.ContainsFunc(f.Fields, func(field *screen.Element) bool {
		return vocab.PaymentFields.In(v.Label(field)) || vocab.Destructive.In(v.Label(field))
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
