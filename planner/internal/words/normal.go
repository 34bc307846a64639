// Package words compares the texts of steps and screens: their spelling, their
// meaning, and what must never be taken for the same.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class uint8

const (
	gap    class = iota // space and punctuation
	silent              // leaves no trace: apostrophes, joiners, variation selectors
	letter
	digit
	single // a word by itself: a symbol, or a character of a script without spaces
)

// Normal is text in lower case with one space between its words and no
// punctuation. A number stays whole, with its sign and separators. Text that is
// nothing but punctuation, such as "-", stays as it is.
func Normal(text string) string {
	if !isASCII(text) {
		text = norm.NFKC.String(text)
	}
	var buffer [128]byte
	out := buffer[:0]
	last := gap
	for i, r := range text {
		kind := classify(r)
		if kind == gap && r != ' ' {
			if r, kind = numberPart(r, text[:i], text[i:], last); kind == digit && r == '-' {
				last = gap
			}
		}
		if kind == silent {
			continue
		}
		if kind != gap && len(out) > 0 && (last == gap || last == single || kind == single) {
			out = append(out, ' ')
		}
		switch last = kind; {
		case kind == gap:
		case r == '&':
			out = append(out, "and"...)
		default:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
	}
	if len(out) == 0 {
		return punctuation(text)
	}
	return string(out)
}

// numberPart tells the point of 2.5 and the sign of -3 from punctuation.
func numberPart(r rune, before, from string, last class) (rune, class) {
	_, size := utf8.DecodeRuneInString(from)
	next, _ := utf8.DecodeRuneInString(from[size:])
	minus := r == '-' || r == '−'
	switch {
	case last == digit && unicode.IsDigit(next) && strings.ContainsRune(".,:", r):
		return r, digit
	case !minus || before != "" && !strings.ContainsAny(before[len(before)-1:], " (:\n"):
	case unicode.IsDigit(next):
		return '-', digit
	case unicode.Is(unicode.Sc, next):
		return '-', single
	}
	return r, gap
}

func classify(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return letter
	case '0' <= r && r <= '9':
		return digit
	case r == '\'':
		return silent
	case r == '%', r == '$', r == '+', r == '&', r == '@', r == '=':
		return single
	case r < utf8.RuneSelf, r == '−', r == utf8.RuneError:
		return gap
	case r == '’', r == '‘', r == 'ʼ', unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return silent
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.S), r == 'ー':
		return single
	case unicode.IsDigit(r):
		return digit
	case unicode.In(r, unicode.L, unicode.M, unicode.N):
		return letter
	}
	return gap
}

func punctuation(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.IsPunct(r) || unicode.IsSymbol(r):
			return r
		}
		return -1
	}, text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Same reports whether two normal texts differ at most in where words are
// divided, as "wi fi" and "wifi" do. Numbers are never run together.
func Same(a, b string) bool {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		switch {
		case a[i] == b[j]:
			i, j = i+1, j+1
		case a[i] == ' ' && joinable(a, i):
			i++
		case b[j] == ' ' && joinable(b, j):
			j++
		default:
			return false
		}
	}
	return i == len(a) && j == len(b) && i > 0
}

func joinable(text string, space int) bool {
	return space > 0 && space+1 < len(text) && (!isDigit(text[space-1]) || !isDigit(text[space+1]))
}

// Around finds part as whole words in a normal text, and returns the words on either side.
func Around(text, part string) (before, after string, found bool) {
	for from := 0; part != "" && len(text)-from >= len(part); {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		at += from
		end := at + len(part)
		if (at == 0 || text[at-1] == ' ') && (end == len(text) || text[end] == ' ') {
			return text[:max(at-1, 0)], text[min(end+1, len(text)):], true
		}
		from = at + 1
	}
	return "", "", false
}

// Has reports whether part stands as whole words in a normal text.
func Has(text, part string) bool {
	_, _, found := Around(text, part)
	return found
}

// HasDigit reports whether a text has one of the digits 0 to 9.
func HasDigit(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) {
			return true
		}
	}
	return false
}

// Worded reports whether a normal text has a letter or digit, and so is more than an icon.
func Worded(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Plain removes accents from Latin, Greek and Cyrillic letters.
func Plain(text string) string {
	if isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		if plain, ok := plainLetters[r]; ok {
			return plain
		}
		return r
	}, norm.NFD.String(text)))
}
