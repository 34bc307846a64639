package grammar

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a quotation or a mark between clauses.
type token struct {
	text   string // as written, without the quotes
	raw    string // as written
	space  string // what stands before it
	word   string // the form that keywords are compared with; "" for a quotation
	quoted bool
	// pattern marks a regular expression between slashes.
	pattern bool
	at      int // its place in the step, or -1 for a word that the grammar supplied
}

type tokens []token

// lex splits a step. A template stays inside one token, so that it is never read as grammar.
func lex(text string) tokens {
	all := make(tokens, 0, 8)
	for {
		rest := strings.TrimLeftFunc(text, isSpace)
		if rest == "" {
			return all
		}
		t := token{space: text[:len(text)-len(rest)], at: len(all)}
		if strings.Contains(t.space, "\n") && len(all) > 0 && !all[len(all)-1].isMark() {
			t.text, t.word = "", "\n"
		} else if length := argumentsLength(all, rest); length > 0 {
			t.text, t.raw, t.word = rest[:length], rest[:length], rest[:length]
		} else if inner, length, ok := quotation(rest); ok {
			t.text, t.raw, t.quoted = inner, rest[:length], true
		} else if length := patternLength(all, rest); length > 0 {
			t.text, t.raw, t.word, t.pattern = rest[:length], rest[:length], rest[:length], true
		} else {
			t.raw = rest[:wordLength(rest)]
			t.text, t.word = t.raw, keyword(t.raw)
		}
		all, text = append(all, t), rest[len(t.raw):]
	}
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func keyword(raw string) string {
	word := strings.ToLower(raw)
	if len(word) > 1 && strings.ContainsAny(word, "'’:!") {
		word = strings.TrimRight(strings.ReplaceAll(strings.ReplaceAll(word, "'", ""), "’", ""), ":!")
	}
	if verb, ok := verbForms[word]; ok {
		return verb
	}
	if word == "" {
		return raw
	}
	return word
}

// quotation reads a quoted text at the start of rest. A closing mark inside a word is an apostrophe.
func quotation(rest string) (inner string, length int, ok bool) {
	opening, size := utf8.DecodeRuneInString(rest)
	closers, isQuote := quotes[opening]
	if !isQuote {
		return "", 0, false
	}
	for i, r := range rest[size:] {
		if !strings.ContainsRune(closers, r) {
			continue
		}
		end := size + i + utf8.RuneLen(r)
		after := strings.TrimLeft(rest[end:], ".,;:!?)")
		if next, _ := utf8.DecodeRuneInString(after); after == "" || isSpace(next) || rest[end] == ',' {
			return rest[size : size+i], end, true
		}
	}
	return "", 0, false
}

// wordLength leaves a closing comma or full stop to be a token of its own.
func wordLength(rest string) int {
	end := 0
	for end < len(rest) {
		if strings.HasPrefix(rest[end:], "{{") {
			if length := strings.Index(rest[end:], "}}"); length >= 0 {
				end += length + 2
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(rest[end:])
		if isSpace(r) {
			break
		}
		end += size
	}
	word := rest[:end]
	switch {
	case end > 1 && word[0] == ',':
		return 1
	case end > 1 && strings.ContainsRune(",;", rune(word[end-1])):
		return end - 1
	case end > 1 && word[end-1] == '.' && word[end-2] != '.' && (end == len(rest) || !abbreviations[strings.ToLower(word[:end-1])]):
		return end - 1
	}
	return end
}

func (t token) isMark() bool { return marks[t.word] }

// is compares a token with a keyword, allowing for the -s of "the user taps".
func (t token) is(keyword string) bool {
	ending, ok := strings.CutPrefix(t.word, keyword)
	return ok && (ending == "" || len(keyword) > 2 && (ending == "s" || ending == "es"))
}

// raw is the tokens as they were written.
func (ts tokens) raw() string {
	if len(ts) == 1 {
		return ts[0].raw
	}
	var out strings.Builder
	for i, t := range ts {
		if i > 0 {
			out.WriteString(t.space)
		}
		out.WriteString(t.raw)
	}
	return out.String()
}

// text is raw, less the quotes around a lone quotation.
func (ts tokens) text() string {
	if ts.quoted() {
		return ts[0].text
	}
	return ts.raw()
}

func (ts tokens) quoted() bool { return len(ts) == 1 && ts[0].quoted }

// key is the tokens in a form that spacing, case and quote style do not change.
func (ts tokens) key() string {
	parts := make([]string, 0, len(ts))
	for _, t := range ts {
		if t.quoted {
			parts = append(parts, `"`+strings.ToLower(strings.Join(strings.Fields(t.text), " "))+`"`)
		} else if !t.isMark() {
			parts = append(parts, t.word)
		}
	}
	return strings.Join(parts, " ")
}

var listNumber = regexp.MustCompile(`^(?i)(step\s*#?\d+\s*[:.)-]|\d+[.)])$`)

// numbering is the length of a "3." or "Step 3:" before a step.
func (ts tokens) numbering() int {
	for n := min(3, len(ts)-1); n > 0 && !ts[0].quoted && (ts[0].word[0] <= '9' || ts[0].word == "step"); n-- {
		if listNumber.MatchString(ts[:n].raw()) {
			return n
		}
	}
	return 0
}

// phrase is a run of keywords.
type phrase []string

// startsWith allows an -s on the first word, which is a verb.
func (ts tokens) startsWith(p phrase) bool {
	return len(ts) >= len(p) && ts[0].is(p[0]) && ts[1:].spells(p[1:])
}

func (ts tokens) spells(p phrase) bool {
	if len(ts) < len(p) {
		return false
	}
	for i, word := range p {
		if ts[i].word != word {
			return false
		}
	}
	return true
}

// lexicon maps phrases, written with single spaces, to what they mean.
type lexicon[T any] map[string]T

const longestPhrase = 4

// prefix finds the longest phrase that ts starts with; its length is 0 if there is none.
func (l lexicon[T]) prefix(ts tokens) (meaning T, length int) {
	for n := min(len(ts), longestPhrase); n > 0; n-- {
		if meaning, ok := l.lookup(ts[:n]); ok {
			return meaning, n
		}
	}
	return meaning, 0
}

// suffix finds the longest phrase that ts ends with.
func (l lexicon[T]) suffix(ts tokens) (meaning T, length int) {
	for n := min(len(ts), longestPhrase); n > 0; n-- {
		if meaning, ok := l.lookup(ts[len(ts)-n:]); ok {
			return meaning, n
		}
	}
	return meaning, 0
}

func (l lexicon[T]) lookup(ts tokens) (T, bool) {
	var buffer [64]byte
	key := buffer[:0]
	for i, t := range ts {
		if i > 0 {
			key = append(key, ' ')
		}
		key = append(key, t.word...)
	}
	meaning, ok := l[string(key)]
	return meaning, ok
}

// lexiconOf turns a table from each meaning to its comma-separated phrases round.
func lexiconOf[T comparable](table map[T]string) lexicon[T] {
	l := lexicon[T]{}
	for meaning, phrases := range table {
		for p := range strings.SplitSeq(phrases, ", ") {
			l[p] = meaning
		}
	}
	return l
}

func phrasesOf(list string) lexicon[bool] { return lexiconOf(map[bool]string{true: list}) }

// capitalised reports whether a word is written as a label is: "Orders", and not "orders" or "ORDERS".
func (t token) capitalised() bool {
	return t.raw != strings.ToLower(t.raw) && t.raw != strings.ToUpper(t.raw)
}
