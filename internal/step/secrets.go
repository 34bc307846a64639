package step

import (
	"context"
	"slices"
	"strings"

	"tapfarm/internal/secrets"
	"tapfarm/internal/step/ocr"
	"tapfarm/planner/screen"
)

// A field's text is a piece of a secret if they have this many characters in a row in common.
const shortestPiece = 4

// These end the mask of a secret that its field has lost characters of, or has added some to.
const (
	inPart      = ", in part]"
	reformatted = ", changed]"
)

// exposure is what a session knows of secrets on its screen.
type exposure struct {
	shown  bool
	typed  []typedSecret
	listen func(field *screen.Element, text string)
	alert  func()
}

// typedSecret is a field, other than a password's, and the text with a secret that was typed into it.
type typedSecret struct {
	field *screen.Element
	text  string
}

// Hide masks one more secret from now on.
func (s *Session) Hide(name, value string) {
	s.masker = s.masker.With("secret", map[string]string{name: value}, 1)
}

// OnType has listen told of each text just before it is typed, with its field. Nil ends that.
func (s *Session) OnType(listen func(field *screen.Element, text string)) { s.exposure.listen = listen }

// OnSecret has alert called at each read from the first that shows a secret.
func (s *Session) OnSecret(alert func()) { s.exposure.alert = alert }

// ShowedSecret reports whether a secret has been on screen, up to now.
func (s *Session) ShowedSecret(ctx context.Context) bool {
	if s.masker != nil && !s.exposure.shown && !s.watch.fresh() {
		_ = s.observe(ctx) // an app that has crashed still has its video
	}
	return s.exposure.shown
}

// focused is the field that text goes to when a step names none, or nil.
func (s *Session) focused() *screen.Element {
	if now := s.Screen(); now != nil {
		for _, e := range now.Elements {
			if e.Focused && e.Role == screen.RoleField {
				return e
			}
		}
	}
	return nil
}

// noteSecret keeps track of the fields that hold a secret, before an action is performed.
func (s *Session) noteSecret(action screen.Action) {
	typing, ok := action.(screen.Type)
	if !ok || s.Screen() == nil {
		return
	}
	field := typing.Field
	if field == nil {
		field = s.focused()
	} else { // its text is replaced
		s.exposure.typed = slices.DeleteFunc(s.exposure.typed, func(old typedSecret) bool { return counterpart(old.field, s.Screen()) == field })
	}
	if field != nil && s.exposure.listen != nil {
		s.exposure.listen(field, typing.Text)
	}
	if field != nil && !field.Secure && s.masker.Shows(typing.Text) {
		s.exposure.shown, s.exposure.typed = true, append(s.exposure.typed, typedSecret{field, typing.Text})
	}
}

// mask hides the secrets of a screen, and what is left of one in a field that has cut, formatted or edited it.
func (s *Session) mask(seen *screen.Screen) {
	s.exposure.shown = s.masker.Screen(seen) || s.exposure.shown
	if s.exposure.shown && s.exposure.alert != nil {
		s.exposure.alert()
	}
	for _, typed := range s.exposure.typed {
		field := counterpart(typed.field, seen)
		if field == nil || secrets.Displayed(field) || !sharePiece(essence(field.Value), essence(typed.text)) {
			continue
		}
		masked := s.masker.Mask(typed.text)
		if !sameValue(typed.text, field.Value) {
			masked = strings.ReplaceAll(masked, "]", inPart)
		} else if essence(field.Value) != essence(typed.text) {
			masked = strings.ReplaceAll(masked, "]", reformatted)
		}
		left := field.Value
		seen.Rewrite(func(text string) string { return strings.ReplaceAll(text, left, masked) })
		seen.Source = nil // it has the text escaped
	}
}

func sharePiece(a, b string) bool {
	for at := 0; at+shortestPiece <= len(b); at++ {
		if strings.Contains(a, b[at:at+shortestPiece]) {
			return true
		}
	}
	return false
}

// secretAreas are the parts of a screenshot of the latest screen that may show a secret.
func (s *Session) secretAreas(ctx context.Context, png []byte) (areas []screen.Rect, err error) {
	now := s.Screen()
	areas = secretElements(now)
	if len(canvases(now)) == 0 || !ocr.Installed() {
		return areas, nil
	}
	phrases, err := new(ocr.Reader).Read(ctx, png, now.Bounds)
	for _, phrase := range phrases {
		if s.masker.Shows(phrase.Text) {
			areas = append(areas, phrase.Bounds)
		}
	}
	return areas, err
}

// secretElements are the areas of the elements that may show a secret.
func secretElements(s *screen.Screen) (areas []screen.Rect) {
	for _, e := range s.Elements {
		// A password is never read, so one that "show password" has revealed looks like any other.
		if e.Secure && (e.Focused || e.Filled) || secrets.Displayed(e) {
			areas = append(areas, e.Bounds)
		}
	}
	return areas
}
