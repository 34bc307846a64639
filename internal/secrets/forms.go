package secrets

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A form is one way that a secret shows up: a sequence of pieces, each with
// several spellings. Encoders disagree on which characters to escape, so each
// character is matched on its own instead of listing whole encoded strings.
type form struct {
	pieces [][]string
	mask   string
}

// A shorter run of base64 would match unrelated data too often.
const minBase64 = 6

var namedEscapes = map[rune][]string{
	' ':  {"+", "\u00a0", "&nbsp;"},
	'"':  {`\"`, `\\\"`, "&quot;", `""`},
	'\'': {`\'`, "&apos;", `'\''`, "''"},
	'\\': {`\\`, `\\\\`},
	'/':  {`\/`},
	'&':  {"&amp;"},
	'<':  {"&lt;"},
	'>':  {"&gt;"},
	'\n': {`\n`, `\\n`, "\r\n", " "},
	'\r': {`\r`, `\\r`},
	'\t': {`\t`, `\\t`, " "},
	'\b': {`\b`},
	'\f': {`\f`},
}

func formsOf(mask, value string) []*form {
	// The mask is a form of itself, so that masking twice changes nothing.
	forms := []*form{{pieces: [][]string{{mask}}, mask: mask}, {pieces: spell(value, nil), mask: mask}}
	// A screen collapses white space.
	if trimmed := strings.Join(strings.Fields(value), " "); trimmed != value && trimmed != "" {
		forms = append(forms, &form{pieces: spell(trimmed, nil), mask: mask})
	}
	urlSafe := map[rune]string{'+': "-", '/': "_"}
	for _, run := range base64Runs(value) {
		forms = append(forms, &form{pieces: spell(run, urlSafe), mask: mask})
	}
	return forms
}

// base64Runs lists value encoded alone, and the characters that it alone
// decides at each of the three places where it can start inside longer data.
func base64Runs(value string) []string {
	runs := []string{base64.StdEncoding.EncodeToString([]byte(value)), base64.RawStdEncoding.EncodeToString([]byte(value))}
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
		runs = append(runs, encoded[(shift*8+5)/6:(shift+len(value))*8/6])
	}
	slices.Sort(runs)
	return slices.DeleteFunc(slices.Compact(runs), func(run string) bool { return len(run) < minBase64 })
}

// spell splits text into runs of letters and digits, which no encoder changes, and other characters.
func spell(text string, also map[rune]string) [][]string {
	var pieces [][]string
	for text != "" {
		size := len(text) - len(strings.TrimLeftFunc(text, isAlphanumeric))
		if size > 0 {
			pieces = append(pieces, []string{text[:size]})
		} else {
			var r rune
			r, size = utf8.DecodeRuneInString(text)
			piece := spellings(r, text[:size])
			if other, ok := also[r]; ok {
				piece = append(piece, other)
			}
			pieces = append(pieces, piece)
		}
		text = text[size:]
	}
	return pieces
}

func isAlphanumeric(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// spellings lists r as URL, JSON, XML and HTML encoders write it, once or twice over.
func spellings(r rune, raw string) []string {
	all := append([]string{raw, fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#%03d;", r)}, namedEscapes[r]...)
	units := utf16.Encode([]rune{r})
	all = append(all, each("&#%d;", units))
	for _, hex := range []string{"x", "X"} {
		all = append(all,
			each("%%%02"+hex, []byte(raw)), each("%%25%02"+hex, []byte(raw)), each(`\x%02`+hex, []byte(raw)),
			each(`\u%04`+hex, units), each(`\\u%04`+hex, units), fmt.Sprintf("&#x%"+hex+";", r))
	}
	for _, spelling := range all {
		if len(spelling) > 1 && spelling[0] == '&' { // XML inside JSON, or inside XML
			all = append(all, `\u0026`+spelling[1:], "&amp;"+spelling[1:])
		}
	}
	for _, escape := range namedEscapes[r] { // JSON or a form inside a URL
		all = append(all, each("%%%02X", []byte(escape)))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func each[T byte | uint16](format string, units []T) string {
	var out strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&out, format, unit)
	}
	return out.String()
}

// match is the length of the longest spelling of f that text starts with, or
// 0. cut reports that text ends inside what may yet become one.
func (f *form) match(text string) (length int, cut bool) {
	var a, b [8]int
	ends, next := append(a[:0], 0), b[:0]
	for _, piece := range f.pieces {
		for _, at := range ends {
			rest := text[at:]
			for _, spelling := range piece {
				if len(rest) < len(spelling) {
					cut = cut || strings.HasPrefix(spelling, rest)
				} else if rest[0] == spelling[0] && rest[:len(spelling)] == spelling && !slices.Contains(next, at+len(spelling)) {
					next = append(next, at+len(spelling))
				}
			}
		}
		if len(next) == 0 {
			return 0, cut
		}
		ends, next = next, ends[:0]
	}
	return slices.Max(ends), cut
}
