package secrets

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// A form is one way that a secret shows up: a sequence of pieces, each with
// several spellings. Encoders disagree on which characters to escape, so each
// character is matched on its own instead of listing whole encoded strings.
// Spellings have their ASCII letters in lower case, and match either case.
type form struct {
	pieces [][]string
	mask   string
	// exact settles which of two secrets it is, when they differ only by case.
	exact string
}

// A shorter run of base64 would match unrelated data too often.
const minBase64 = 6

// A number of this many digits, such as a card's, is often shown in groups.
const minGrouped = 8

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
	forms := []*form{{pieces: [][]string{{lowered(mask)}}, mask: mask, exact: mask}}
	// Changing the case can change more than each letter: ß becomes SS, and in Turkish i becomes İ.
	texts := []string{value}
	for _, tongue := range []language.Tag{language.Und, language.Turkish} {
		texts = append(texts, cases.Upper(tongue).String(value), cases.Lower(tongue).String(value))
	}
	known := map[string]bool{"": true}
	for _, text := range texts {
		// A screen collapses white space.
		for _, shown := range []string{text, strings.Join(strings.Fields(text), " ")} {
			if !known[lowered(shown)] {
				known[lowered(shown)] = true
				forms = append(forms, &form{pieces: spell(shown), mask: mask, exact: shown})
			}
		}
	}
	if len(value) >= minGrouped && strings.Trim(value, "0123456789") == "" {
		forms = append(forms, &form{pieces: spellGrouped(value), mask: mask})
	}
	for _, text := range texts[:3] {
		for _, run := range base64Runs(text) {
			if !known[run] {
				known[run] = true
				forms = append(forms, &form{pieces: spellBase64(run), mask: mask, exact: run})
			}
		}
	}
	return forms
}

func spellGrouped(digits string) [][]string {
	pieces := [][]string{{digits[:1]}}
	for digit := range strings.SplitSeq(digits[1:], "") {
		pieces = append(pieces, []string{digit, " " + digit, "-" + digit, "\u00a0" + digit})
	}
	return pieces
}

func lower(b byte) byte {
	if b-'A' < 26 {
		return b + 'a' - 'A'
	}
	return b
}

// lowered changes only ASCII letters, so that no byte moves.
func lowered(text string) string {
	out := []byte(text)
	for i, b := range out {
		out[i] = lower(b)
	}
	return string(out)
}

// base64Pieces are the spellings of each character of base64: in either alphabet, and at the start of a new line.
var base64Pieces = sync.OnceValue(func() [][]string {
	pieces := make([][]string, utf8.RuneSelf)
	for _, r := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=" {
		pieces[r] = spell(string(r))[0]
		if other, ok := map[rune]string{'+': "-", '/': "_"}[r]; ok {
			pieces[r] = append(pieces[r], other)
		}
		for _, lineBreak := range []string{"\n", "\r\n", `\n`, `\r\n`} {
			pieces[r] = append(pieces[r], lineBreak+lowered(string(r)))
		}
	}
	return pieces
})

func spellBase64(run string) [][]string {
	pieces := make([][]string, len(run))
	for i := range run {
		pieces[i] = base64Pieces()[run[i]]
	}
	// A break before the first character is no part of the secret.
	pieces[0] = slices.DeleteFunc(slices.Clone(pieces[0]), func(spelling string) bool {
		return strings.Contains(spelling, "\n") || strings.Contains(spelling, `\n`)
	})
	return pieces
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
func spell(text string) [][]string {
	var pieces [][]string
	for text != "" {
		size := len(text) - len(strings.TrimLeftFunc(text, isAlphanumeric))
		if size > 0 {
			pieces = append(pieces, []string{lowered(text[:size])})
		} else {
			var r rune
			r, size = utf8.DecodeRuneInString(text)
			piece := spellings(r, text[:size])
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				piece = append(piece, spellings(other, string(other))...)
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
	all = append(all,
		each("%%%02x", []byte(raw)), each("%%25%02x", []byte(raw)), each(`\x%02x`, []byte(raw)),
		each(`\u%04x`, units), each(`\\u%04x`, units), fmt.Sprintf("&#x%x;", r))
	for _, spelling := range all {
		if len(spelling) > 1 && spelling[0] == '&' { // XML inside JSON, or inside XML
			all = append(all, `\u0026`+spelling[1:], "&amp;"+spelling[1:])
		}
	}
	for _, escape := range namedEscapes[r] { // JSON or a form inside a URL
		all = append(all, each("%%%02x", []byte(escape)))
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
				same := 0
				for same < len(rest) && same < len(spelling) && lower(rest[same]) == spelling[same] {
					same++
				}
				if same < len(spelling) {
					cut = cut || same == len(rest)
				} else if !slices.Contains(next, at+same) {
					next = append(next, at+same)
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
