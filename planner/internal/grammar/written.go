package grammar

import "strings"

// Cut is the step's text before p, and from p on.
func (s *Step) Cut(p Place) (before, rest string) {
	rest = s.tokens[min(p.at, len(s.tokens)):].raw()
	return strings.TrimSuffix(s.tokens.raw(), rest), rest
}

// Span finds a label in a clause's text, and returns the text on either side of it and its quotes.
// With whole, it also leaves out the label's article and noun: the "the" and "button" of "the Save button".
func Span(clause, label string, whole bool) (before, after string, found bool) {
	ts := lex(clause)
	for from := len(ts) - 1; from > 0; from-- {
		for to := from + 1; to <= len(ts); to++ {
			if !strings.EqualFold(ts[from:to].text(), label) {
				continue
			}
			if whole && from > 1 && articles[ts[from-1].word] {
				from--
			}
			if whole && to < len(ts) && namesKind(ts[to]) {
				to++
			}
			if to < len(ts) {
				after = ts[to].space + ts[to:].raw()
			}
			return ts[:from].raw() + " ", after, true
		}
	}
	return "", "", false
}

// namesKind is true of a word such as "button".
func namesKind(t token) bool {
	for _, reading := range Targets(`"x" ` + t.raw) {
		if reading.Label == "x" && reading.Noun != Anything {
			return true
		}
	}
	return false
}
