package step

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// enter types a value and reads it back, because phones drop characters.
// It retypes once, and only into a field that is still there and still wrong.
func (c *clause) enter(ctx context.Context, typing screen.Type) error {
	if err := c.send(ctx, typing); err != nil || typing.Field == nil {
		return err
	}
	if typing.Field.Secure || strings.ContainsAny(typing.Text, "\n\t") {
		c.watch.echoed = true
		return nil // nothing to read, or keys that may submit and clear the field
	}
	want, old := c.masker.Mask(typing.Text), typing.Field.Value
	first, err := c.readBack(ctx, typing.Field, want, old)
	if first == nil {
		return err
	}
	if err := c.send(ctx, screen.Type{Field: first, Text: typing.Text}); err != nil {
		return err
	}
	second, err := c.readBack(ctx, first, want, first.Value)
	if second == nil {
		return err
	}
	if want != typing.Text {
		// What is left of a secret is no longer recognised as one.
		second.Value, c.Screen().Source = want, nil
		return failf(result.NoEffect, "%s did not keep all of %s, typed twice", second, want)
	}
	if second.Value == first.Value && fieldsOwnDoing(want, second.Value) {
		c.outcome.Warnings = append(c.outcome.Warnings, fmt.Sprintf("%s kept only %q of %q", second, second.Value, want))
		return nil
	}
	return failf(result.NoEffect, "%s holds %q, not %q, after typing it twice", second, second.Value, want)
}

// readBack returns the field if it has come to rest with the wrong value, else nil.
func (c *clause) readBack(ctx context.Context, field *screen.Element, want, old string) (*screen.Element, error) {
	for {
		if err := c.observe(ctx); err != nil {
			return nil, err
		}
		now := counterpart(field, c.Screen())
		switch {
		case now == nil || now.Reach == screen.Covered || now.Disabled:
			return nil, nil
		case arrived(want, now.Value, old) || spreadOverBoxes(want, c.Screen()):
			c.watch.echoed = true
			return nil, nil
		case now.Value == "" && c.watch.changed && c.watch.sinceAction() >= c.watch.settle:
			return nil, nil // the app took the value and cleared the field; sooner, the tree may only lag
		case c.watch.calm(restlessLimit) && (c.watch.sinceAction() >= c.watch.settle || now.Value != "" && now.Value != old):
			return now, nil
		}
	}
}

// arrived allows for fields that format, mask or change the case of what they are given.
func arrived(want, got, old string) bool {
	switch {
	case got == want:
		return true
	case strings.Contains(got, inPart):
		return false
	case got == old:
		return got != "" && essence(got) == essence(want)
	case old != "" && len(got) == len(old)+len(want) && strings.Contains(got, old):
		return false // the old content was not replaced
	case strings.ContainsAny(got, "•●*") && !strings.ContainsAny(want, "•●*"):
		return true
	}
	lost := subsequence(strings.ToLower(got), strings.ToLower(want)) && len(got) < len(want)
	lostInFormat := len(essence(got)) < len(essence(want)) && subsequence(essence(got), essence(want))
	return !lost && !lostInFormat
}

// spreadOverBoxes recognises a one-time code that went into a row of single-character fields.
func spreadOverBoxes(want string, s *screen.Screen) bool {
	var boxes strings.Builder
	for _, e := range s.Elements {
		if e.Role == screen.RoleField && len([]rune(e.Value)) == 1 {
			boxes.WriteString(e.Value)
		}
	}
	return len(want) > 1 && boxes.String() == want
}

// fieldsOwnDoing reports whether got is want cut to a length, or without whole kinds of character.
func fieldsOwnDoing(want, got string) bool {
	if got != "" && strings.HasPrefix(essence(want), essence(got)) && essence(want) != essence(got) {
		return true
	}
	kept := want
	for _, kind := range []func(rune) bool{unicode.IsLetter, unicode.IsDigit, unicode.IsSpace, isMark} {
		if !strings.ContainsFunc(got, kind) {
			kept = without(kept, kind)
		}
	}
	return got != "" && (kept == got || strings.TrimSpace(want) == got)
}

func isMark(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

// essence is a value less its formatting.
func essence(text string) string {
	return strings.ToLower(without(text, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }))
}

func without(text string, unwanted func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, unwanted), "")
}

func subsequence(part, whole string) bool {
	for _, r := range part {
		_, rest, found := strings.Cut(whole, string(r))
		if !found {
			return false
		}
		whole = rest
	}
	return true
}
