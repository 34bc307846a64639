package secrets

import (
	"maps"
	"slices"
	"strings"
)

// Masker turns secrets into [secret:NAME], in any letter case or encoding. It is
// safe for concurrent use, and a nil Masker masks nothing.
type Masker struct {
	byFirstByte [256][]*form
	// starts has a bit for each pair of bytes that a form can begin with, so
	// that nearly every position of a text costs one lookup.
	starts [1 << 16 / 64]uint64
}

// NewMasker masks values, given by name. With none it returns nil.
func NewMasker(values map[string]string) *Masker { return (*Masker)(nil).With("secret", values, 1) }

// With is a Masker that also turns values into [kind:NAME], except those of fewer than shortest bytes.
func (m *Masker) With(kind string, values map[string]string, shortest int) *Masker {
	var wider Masker
	if m != nil {
		wider = *m
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if len(values[name]) < shortest {
			continue
		}
		for _, f := range formsOf("["+kind+":"+name+"]", values[name]) {
			wider.index(f)
		}
		// A reference stays whole, though the secret be "password" or "secret".
		for _, written := range []string{"{{" + kind + ":" + name + "}}", "{{totp:" + name + "}}"} {
			wider.index(&form{pieces: [][]string{{lowered(written)}}, mask: written, exact: written})
		}
		m = &wider
	}
	return m
}

func (m *Masker) index(f *form) {
	for _, spelling := range f.pieces[0] {
		first, seconds := spelling[0], []string{spelling[1:]}
		if len(spelling) == 1 && len(f.pieces) > 1 {
			seconds = f.pieces[1]
		}
		if !slices.Contains(m.byFirstByte[first], f) {
			m.byFirstByte[first] = append(slices.Clip(m.byFirstByte[first]), f) // the list may be another Masker's too
		}
		for _, rest := range seconds {
			from, to := 0, 255
			if rest != "" {
				from, to = int(rest[0]), int(rest[0])
			}
			for pair := int(first)<<8 | from; pair <= int(first)<<8|to; pair++ {
				m.starts[pair/64] |= 1 << (pair % 64)
			}
		}
	}
}

// Mask returns text without secrets. Text that has none is returned as it is, with no allocation.
func (m *Masker) Mask(text string) string {
	if m == nil {
		return text
	}
	masked, _, _ := m.scan(text, 0, true)
	return masked
}

// Shows reports whether text holds a secret or its mask: whether an element
// with that text must be blacked out of a screenshot.
func (m *Masker) Shows(text string) bool {
	return m != nil && strings.Contains(m.Mask(text), "[secret:")
}

// scan masks text, whose first hidden bytes an earlier mask already stands
// for. Unless final, it stops where a secret may be cut off, and returns the
// rest with the count of its bytes that are hidden. Every position is tried,
// so that secrets which overlap leave no part of either.
func (m *Masker) scan(text string, hidden int, final bool) (masked, rest string, restHidden int) {
	var out strings.Builder
	done, at := hidden, 0
	for ; at < len(text); at++ {
		if at+1 < len(text) {
			if pair := uint(lower(text[at]))<<8 | uint(lower(text[at+1])); m.starts[pair/64]&(1<<(pair%64)) == 0 {
				continue
			}
		}
		length, mask, cut := m.longest(text[at:])
		if cut && !final {
			break
		}
		if length > 0 && at+length > done {
			out.WriteString(text[min(done, at):at])
			out.WriteString(mask)
			done = at + length
		}
	}
	if done == 0 {
		return text[:at], text[at:], 0
	}
	out.WriteString(text[min(done, at):at])
	return out.String(), text[at:], max(0, done-at)
}

func (m *Masker) longest(text string) (length int, mask string, cut bool) {
	for _, f := range m.byFirstByte[lower(text[0])] {
		n, isCut := f.match(text)
		cut = cut || isCut
		if n > length || n == length && text[:n] == f.exact {
			length, mask = n, f.mask
		}
	}
	return length, mask, cut
}
