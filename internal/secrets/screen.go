package secrets

import (
	"strings"

	"tapfarm/planner/screen"
)

// maxBoxes is the most fields that one secret is looked for across, as a PIN is typed into a row of boxes.
const maxBoxes = 32

// Screen masks every text of s, and reports whether an element displays a secret.
func (m *Masker) Screen(s *screen.Screen) (shown bool) {
	if m == nil {
		return false
	}
	m.maskBoxes(s)
	s.Rewrite(m.Mask)
	for _, e := range s.Elements {
		if Displayed(e) {
			return true
		}
	}
	return false
}

// Displayed reports whether an element of a masked screen has a secret in its text.
func Displayed(e *screen.Element) bool {
	for _, text := range [...]string{e.Name, e.Label, e.Value, e.Hint} {
		if strings.Contains(text, "[secret:") {
			return true
		}
	}
	return false
}

// maskBoxes masks each of a run of fields that together hold a secret.
func (m *Masker) maskBoxes(s *screen.Screen) {
	var fields []*screen.Element
	var all strings.Builder
	for _, e := range s.Elements {
		if e.Role == screen.RoleField && e.Value != "" {
			fields = append(fields, e)
			all.WriteString(e.Value)
		}
	}
	for rest, first := all.String(), 0; first < len(fields); first++ {
		left, mask, _ := m.longest(rest)
		length, end := left, first
		for ; left > 0 && end < first+maxBoxes; end++ {
			left -= len(fields[end].Value)
		}
		if left != 0 || end-first < 2 {
			rest = rest[len(fields[first].Value):]
			continue
		}
		for _, box := range fields[first:end] {
			box.Value = mask
		}
		rest, first, s.Source = rest[length:], end-1, nil
	}
}
