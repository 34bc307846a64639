package grammar

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/quantity"
)

// Sum is arithmetic in a check: an operation on two smaller sums, or one operand.
type Sum struct {
	// Op is one of + - * /, or Round. It is 0 for an operand.
	Op          byte
	Left, Right *Sum
	Decimals    int
	// Text is an operand as written. Label, if set, is the clause that reads its value from the screen.
	Text  string
	Label *Clause
}

// Round is the Op that rounds Left to Decimals.
const Round = 'r'

const mostDecimals = 10

var (
	signs       = lexiconOf(map[byte]string{'+': "+, plus", '-': "-, −, minus", '*': "*, ×, times, multiplied by", '/': "/, ÷, divided by"})
	sumOf       = phrasesOf("the sum of, sum of")
	anyTemplate = regexp.MustCompile(`\{\{[^}]*\}\}`)
	decimals    = phrasesOf("decimal, decimals, decimal place, decimal places, places")
)

// sumIn reads a value as a sum, or is nil. listed means that it is worded "the sum of A, B and C".
func sumIn(ts tokens) (sum *Sum, listed bool) {
	ts, places := withoutRounding(ts)
	_, n := sumOf.prefix(ts)
	parts, ok := partsOf(ts[n:], n > 0)
	if listed = n > 0; !ok || len(parts) < 3 || !listed && looksLikeText(ts, parts) {
		return nil, false
	}
	if sum = parts.additions(); sum == nil || len(parts) > 0 || sum.Op == 0 {
		return nil, false
	}
	if places >= 0 {
		sum = &Sum{Op: Round, Left: sum, Decimals: places}
	}
	return sum, listed
}

// withoutRounding cuts off "rounded to 2 decimals". places is -1 if that is not there.
func withoutRounding(ts tokens) (_ tokens, places int) {
	at := slices.IndexFunc(ts, func(t token) bool { return t.word == "rounded" })
	if at < 1 || len(ts) < at+3 || ts[at+1].word != "to" {
		return ts, -1
	}
	if rest := ts[at+2:]; rest.key() == "cents" {
		return ts[:at], 2
	} else if n, ok := number(rest[0]); ok && n <= mostDecimals && decimals[rest[1:].key()] {
		return ts[:at], n
	}
	return ts, -1
}

// looksLikeText is true of a score, a range or a date in plain figures: "3 - 1", "2 / 5".
func looksLikeText(ts tokens, all parts) bool {
	return !slices.ContainsFunc(all, func(p part) bool {
		return p.mark != 0 && p.mark != '-' && p.mark != '/' || p.mark == 0 && !isFigure(p.words)
	}) &&
		slices.ContainsFunc(ts, func(t token) bool { return t.raw == "-" || t.raw == "/" })
}

func isFigure(ts tokens) bool {
	_, whole := quantity.Whole(ts.text())
	return whole && !strings.Contains(ts.raw(), "{{")
}

// part is an operator or a bracket, or else the words of an operand.
type part struct {
	mark  byte
	words tokens
}

type parts []part

// partsOf divides a value at its operators. In a list, which must have come to its "and", commas and that word add.
func partsOf(ts tokens, listed bool) (all parts, ok bool) {
	ok = !listed
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		op, n := signs.prefix(ts[i:])
		switch {
		case listed && (t.word == "," || t.word == "and"):
			if ok = t.word == "and"; i == 0 || ts[i-1].word != "," {
				all = append(all, part{mark: '+'})
			}
		case t.isMark() || t.word == "and" || t.word == "or":
			return nil, false
		case n > 0:
			all, i = append(all, part{mark: op}), i+n-1
		case t.word == "of" && i > 0 && strings.HasSuffix(ts[i-1].raw, "%"):
			all = append(all, part{mark: '*'})
		default:
			all = all.withWord(t)
		}
	}
	return all, ok
}

// withWord adds a word of an operand, and the brackets that group around it. Those of "($5.00)" are its sign.
func (all parts) withWord(t token) parts {
	opened := strings.Count(t.raw, "(") - strings.Count(t.raw, ")")
	for ; opened > 0 && t.raw[0] == '('; opened-- {
		all, t.raw = append(all, part{mark: '('}), t.raw[1:]
	}
	closed := 0
	for ; closed < -opened && strings.HasSuffix(t.raw, ")"); closed++ {
		t.raw = t.raw[:len(t.raw)-1]
	}
	if word := lex(t.raw); len(word) == 1 {
		word[0].space = t.space
		if len(all) == 0 || all[len(all)-1].mark != 0 {
			all = append(all, part{})
		}
		all[len(all)-1].words = append(all[len(all)-1].words, word[0])
	}
	return append(all, slices.Repeat(parts{{mark: ')'}}, closed)...)
}

func (all *parts) take(marks string) (mark byte) {
	if len(*all) > 0 && strings.IndexByte(marks, (*all)[0].mark) >= 0 {
		mark, *all = (*all)[0].mark, (*all)[1:]
	}
	return mark
}

func (all *parts) additions() *Sum { return all.chain("+-", all.products) }
func (all *parts) products() *Sum  { return all.chain("*/", all.operand) }

func (all *parts) chain(ops string, next func() *Sum) *Sum {
	sum := next()
	for sum != nil {
		op := all.take(ops)
		if op == 0 {
			break
		}
		if sum = (&Sum{Op: op, Left: sum, Right: next()}); sum.Right == nil {
			return nil
		}
	}
	return sum
}

func (all *parts) operand() *Sum {
	if all.take("(") != 0 {
		if sum := all.additions(); all.take(")") != 0 {
			return sum
		}
		return nil
	}
	if len(*all) == 0 || (*all)[0].mark != 0 {
		return nil
	}
	words := (*all)[0].words
	*all = (*all)[1:]
	sum := &Sum{Text: words.text()}
	if strings.HasPrefix(sum.Text, "({{") && strings.HasSuffix(sum.Text, "}})") {
		sum.Text = sum.Text[1 : len(sum.Text)-1]
	}
	if _, figure := quantity.Whole(anyTemplate.ReplaceAllString(sum.Text, "1")); figure {
		return sum
	}
	if sum.Label = (&Clause{Verb: Remember, Args: []string{""}, Target: targets(words)}); sum.Label.Target == nil {
		return nil
	}
	sum.Label.Attribute, sum.Label.Other = ownerOf(words)
	return sum
}

// HasLabel reports whether any operand is to be read from the screen.
func (s *Sum) HasLabel() bool {
	return s != nil && (s.Label != nil || s.Left.HasLabel() || s.Right.HasLabel())
}

// compareSum reads "{{env:A}} + {{env:B}} is 5", which needs no screen.
func compareSum(m *match) *Clause {
	left := m.get("left")
	if !strings.Contains(left.raw(), "{{") {
		return nil
	}
	sum, _ := sumIn(left)
	if sum == nil || sum.HasLabel() || m.get("value")[0].word == "not" {
		return nil
	}
	return expecting(&Clause{Verb: Compare, Args: []string{left.raw()}, Summed: sum}, m)
}
