package secrets

import (
	"strings"

	"tapfarm/planner/screen"
)

// maxBoxes is the most elements that one secret is looked for across, as a PIN is typed into a row of boxes.
const maxBoxes = 32

// Screen masks every text of s, and reports whether an element displays a secret.
func (m *Masker) Screen(s *screen.Screen) (shown bool) {
	if m == nil {
		return false
	}
	var values, texts []*string
	for _, e := range s.Elements {
		// With a figure cut off, the rest would not be known for a secret. The label has the whole text.
		if strings.Contains(e.Name, "[cut off]") && m.Mask(e.Label) != e.Label {
			e.Name = e.Label
		}
		if e.Role == screen.RoleField && e.Value != "" {
			values = append(values, &e.Value)
		} else if e.Role == screen.RoleText && e.Name != "" {
			texts = append(texts, &e.Name)
		}
	}
	// Texts of one character are more likely a keypad or a calendar.
	if inFields, inTexts := m.maskSpread(values, 1), m.maskSpread(texts, 2); inFields || inTexts {
		s.Source = nil
	}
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

// maskSpread masks each of a run of parts that together hold a secret, if they average at least shortest bytes.
func (m *Masker) maskSpread(parts []*string, shortest int) (masked bool) {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(*part)
	}
	for rest, first := all.String(), 0; first < len(parts); first++ {
		left, mask, _ := m.longest(rest)
		length, end := left, first
		for ; left > 0 && end < first+maxBoxes; end++ {
			left -= len(*parts[end])
		}
		if count := end - first; left != 0 || count < 2 || length < count*shortest {
			rest = rest[len(*parts[first]):]
			continue
		}
		for _, part := range parts[first:end] {
			*part = mask
		}
		rest, first, masked = rest[length:], end-1, true
	}
	return masked
}
