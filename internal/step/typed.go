package step

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"tapfarm/planner/screen"
)

// submitKeys may send a field's text off and empty it, or move to the next field.
const submitKeys = "\n\t"

var oneTimeCode = regexp.MustCompile(`^\d{4,8}$`)

// typed is a text in a field. An empty one is a field that was cleared.
type typed struct {
	// field is as it was before the text was last typed.
	field *screen.Element
	// masked is text as a screen shows it, which differs if it holds a secret.
	text, masked string
	retyped      bool
}

func (t *typed) control(on *screen.Screen) *screen.Element {
	now := counterpart(t.field, on)
	if now != nil && isEmpty(now) && t.text != "" && (now.Disabled || now.Reach == screen.Covered) {
		return nil // the app has taken the text, and moved on
	}
	return now
}

func isEmpty(field *screen.Element) bool { return field.Value == "" && !field.Filled }

func (t *typed) holds(now *screen.Element, on *screen.Screen) bool {
	switch {
	case t.text == "":
		return !now.Filled && onlyFormatting(now.Value)
	case strings.ContainsAny(t.text, submitKeys):
		parts := strings.FieldsFunc(t.masked, func(r rune) bool { return strings.ContainsRune(submitKeys, r) })
		if now.Secure || isEmpty(now) || len(parts) > 0 && sameValue(parts[0], now.Value) {
			return true
		}
	case now.Secure:
		// Platforms count an emoji as one dot or as two.
		return now.Length == utf8.RuneCountInString(t.text) || now.Length == len(utf16.Encode([]rune(t.text))) || t.spreadOverBoxes(on)
	}
	return sameValue(t.masked, strings.ReplaceAll(now.Value, reformatted, "]")) || t.spreadOverBoxes(on) || t.becameChips(now, on)
}

// spreadOverBoxes recognises a code that went into a row of single-character fields.
func (t *typed) spreadOverBoxes(on *screen.Screen) bool {
	var boxes strings.Builder
	for _, e := range on.Elements {
		if e.Role == screen.RoleField && utf8.RuneCountInString(e.Value) == 1 {
			boxes.WriteString(e.Value)
		} else if e.Secure && e.Length == 1 {
			boxes.WriteString("•")
		}
	}
	return utf8.RuneCountInString(boxes.String()) > 1 && sameValue(t.text, boxes.String())
}

// becameChips recognises a field that turns what was typed into tags beside it.
func (t *typed) becameChips(now *screen.Element, on *screen.Screen) bool {
	shows := func(root *screen.Element, text string) (times int) {
		for e := range root.Descendants() {
			if e.Role != screen.RoleField && e.Role != screen.RoleOption && strings.EqualFold(strings.Trim(e.Name, "#×✕ "), text) {
				times++
			}
		}
		return times
	}
	parts := strings.FieldsFunc(t.masked, func(r rune) bool { return r == ',' || r == ';' })
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool {
		part = strings.TrimSpace(part)
		return part != "" && part != strings.TrimSpace(now.Value) && shows(on.Root, part) <= shows(rootOf(t.field), part)
	})
}

// submittedCode reports whether the text may be a one-time code that the app has taken out of the field.
func (t *typed) submittedCode(now *screen.Element) bool {
	return isEmpty(now) && oneTimeCode.MatchString(t.text)
}

// patience is none for a field that shows something new. One that does not may only lag behind.
func (t *typed) patience(now *screen.Element, c *clause) time.Duration {
	if !isEmpty(now) && (now.Value != t.field.Value || now.Length != t.field.Length) {
		return 0
	}
	return c.watch.settle
}

// retry types once more, because phones drop characters, but never what the app may have taken already.
func (t *typed) retry(now *screen.Element) screen.Action {
	taken := isEmpty(now) && contentDigest(rootOf(now)) != contentDigest(rootOf(t.field))
	if t.retyped || taken || strings.ContainsAny(t.text, submitKeys) || now.Disabled || now.Reach != screen.Reachable {
		return nil
	}
	t.retyped, t.field = true, now
	if t.text == "" {
		return screen.Clear{Field: now}
	}
	return screen.Type{Field: now, Text: t.text}
}

func (t *typed) failure(now *screen.Element, c *clause) *Failure {
	twice := ""
	if t.retyped {
		twice = ", after typing it twice"
	}
	switch {
	case now.Secure:
		return notKeptf("%s holds %d characters, not %d%s", now, now.Length, utf8.RuneCountInString(t.text), twice)
	case t.text == "":
		return notKeptf("%s holds %q after it was cleared", now, now.Value)
	case t.masked != t.text:
		// What is left of a secret may be too short to be recognised as one.
		now.Value, c.Screen().Source = t.masked, nil
		return notKeptf("%s did not keep all of %s%s", now, t.masked, twice)
	}
	return notKeptf("%s holds %q, not %q%s", now, now.Value, t.text, twice)
}
