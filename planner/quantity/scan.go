package quantity

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

const (
	space = `[ \x{a0}\x{2007}\x{2009}\x{202f}]`
	// Marks of writing direction stand between a sign and its number in many locales.
	marks  = `[\x{200e}\x{200f}\x{61c}]*`
	gap    = marks + space + `?` + marks
	minus  = `[-\x{2010}-\x{2013}\x{2212}\x{fe63}\x{ff0d}]`
	symbol = `(?:(?i:[a-z]{1,3})\$|(?i:[a-z]{2})¥|\p{Sc})`
	// mostDigits keeps the arithmetic quick on a text of any size. Longer runs are identifiers.
	mostDigits = 40
	// reach is how many bytes before or after its digits a part of a quantity can lie.
	reach = 24
)

var (
	grouped      = regexp.MustCompile(`^\d{1,3}(?:(?:` + space + `|['’])\d{3})+(?:[.,]\d+)?\b`)
	plain        = regexp.MustCompile(`^\.?\d+(?:[.,:]\d+)*`)
	signBefore   = regexp.MustCompile(`(` + minus + `)` + marks + `(` + space + `?)` + marks + `$`)
	signAfter    = regexp.MustCompile(`^` + marks + minus + `(?:$|\n|` + gap + `\p{Sc})`)
	unitBefore   = regexp.MustCompile(`(` + symbol + `|\b[A-Za-z]{3})` + gap + `$`)
	unitAfter    = regexp.MustCompile(`^` + gap + `(%|` + symbol + `|[A-Za-z]{3}\b)`)
	scaleAfter   = regexp.MustCompile(`^(?:(?i:k|m|b|bn|mn)|` + space + `(?:K|M|B|(?i:bn|mn|thousand|million|billion|lakh|crore)))\b|^[万億亿]`)
	digitsFollow = regexp.MustCompile(`^\.?\d`)
)

// All lists the quantities of a text, from left to right.
func All(text string) []Quantity {
	var all []Quantity
	for from := 0; ; {
		at := strings.IndexAny(text[from:], "0123456789")
		if at < 0 {
			return all
		}
		s := scanner{text: text, floor: from, start: from + at}
		all = append(all, s.scan())
		from = s.end
	}
}

// scanner grows a quantity outward from its first digit.
type scanner struct {
	text string
	// floor is where the quantity before it ended.
	floor, start, end int
	negative          bool
}

func (s *scanner) left() string  { return s.text[max(s.floor, s.start-reach):s.start] }
func (s *scanner) right() string { return s.text[s.end:min(len(s.text), s.end+reach)] }

func (s *scanner) scan() Quantity {
	var q Quantity
	digits := s.digits()
	q.Values = values(digits)
	scale := s.scale()
	s.sign(true)
	if q.before = s.currency(); q.before != "" {
		s.sign(false)
	}
	if trailing := signAfter.FindString(s.right()); trailing != "" && !s.negative && strings.ContainsAny(digits, ".,") {
		_, size := utf8.DecodeRuneInString(trailing)
		s.negative, s.end = true, s.end+size
	}
	if q.Unit = q.before; q.Unit == "" {
		q.Unit = s.unit()
	}
	// A currency after its number is the continental way, in which "1,500" has three decimals.
	if q.Money() && q.before == "" && oneComma.MatchString(digits) {
		q.Values = append(q.Values, rational(strings.Replace(digits, ",", ".", 1)))
	}
	q.Values = scaled(q.Values, scale, q.Money())
	eitherSign := s.brackets(q.Money() || twoDecimals.MatchString(digits) && q.Unit == "")
	for _, value := range q.Values {
		if eitherSign {
			q.Values = append(q.Values, new(big.Rat).Neg(value))
		} else if s.negative {
			value.Neg(value)
		}
	}
	if q.figure = digits + scales[strings.ToLower(scale)].letter; s.negative {
		q.figure = "-" + q.figure
	}
	q.Text, q.Start = s.text[s.start:s.end], s.start
	return q
}

// digits takes the number itself, and returns it without the spaces and apostrophes that group it.
func (s *scanner) digits() string {
	if before, ok := strings.CutSuffix(s.left(), "."); ok && !endsInWord(before) && !strings.HasSuffix(before, ".") {
		s.start-- // ".5"
	}
	rest := s.text[s.start:]
	found := grouped.FindString(rest)
	if found == "" || endsInWord(s.text[:s.start]) {
		found = plain.FindString(rest)
	}
	s.end = s.start + len(found)
	return strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, found)
}

func (s *scanner) scale() string {
	found := scaleAfter.FindString(s.right())
	if next, _ := utf8.DecodeRuneInString(s.text[s.end+len(found):]); found == "" || found[len(found)-1] < utf8.RuneSelf && unicode.IsLetter(next) {
		return ""
	}
	s.end += len(found)
	return strings.TrimSpace(found)
}

// sign takes a minus. A dash after a word or number only joins or divides: "A-4", "10-20", "Tea - $3".
// Next to the digits, it may also follow a currency: "$-5".
func (s *scanner) sign(atDigits bool) {
	parts := signBefore.FindStringSubmatch(s.left())
	if parts == nil || s.negative {
		return
	}
	at := s.start - len(parts[0])
	before := s.text[:at]
	lead := strings.TrimRightFunc(before, func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
	afterUnit := atDigits && currencyAtEnd(s.text[s.floor:at]) != ""
	switch {
	case afterUnit, parts[1] == "−" && (s.floor == 0 || len(lead) > s.floor):
	case parts[2] != "" && !opens(lead), parts[2] == "" && (endsInWord(before) || at == s.floor && at > 0):
		return
	}
	s.start, s.negative = at, true
}

func (s *scanner) currency() string {
	found := currencyAtEnd(s.left())
	s.start -= len(found)
	return unitOf(found)
}

// currencyAtEnd is the currency that a text ends in, with the space after it.
func currencyAtEnd(text string) string {
	text = text[max(0, len(text)-reach):]
	parts := unitBefore.FindStringSubmatch(text)
	switch {
	case parts == nil || !isUnit(parts[1]):
		return ""
	case endsInWord(text[:len(text)-len(parts[0])]): // "Total$5"
		return strings.TrimLeftFunc(parts[0], unicode.IsLetter)
	}
	return parts[0]
}

func (s *scanner) unit() string {
	parts := unitAfter.FindStringSubmatch(s.right())
	// In "2 $5.00", the currency is the next number's.
	if parts == nil || !isUnit(parts[1]) || parts[1] != "%" && digitsFollow.MatchString(s.text[s.end+len(parts[0]):]) {
		return ""
	}
	s.end += len(parts[0])
	return unitOf(parts[1])
}

// isUnit takes three letters for a currency only if they are a code and no word.
func isUnit(found string) bool {
	if len(found) != 3 || strings.ContainsFunc(found, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return true
	}
	_, err := currency.ParseISO(found)
	return err == nil && !codesThatAreWords[strings.ToLower(found)]
}

func unitOf(found string) string {
	return strings.ToLower(strings.TrimFunc(found, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }))
}

// brackets takes an accountant's minus: "($30.00)". After a word they may as well be an aside, as in "Express ($5.00)".
func (s *scanner) brackets(money bool) (eitherSign bool) {
	if !money || s.negative || !strings.HasSuffix(s.left(), "(") || !strings.HasPrefix(s.right(), ")") {
		return false
	}
	s.start, s.end = s.start-1, s.end+1
	s.negative = opens(strings.TrimRight(s.text[:s.start], " \u00a0"))
	return !s.negative
}

// opens reports whether what follows the text is the start of a value.
func opens(text string) bool {
	text = strings.TrimRight(text, "\u200e\u200f\u061c")
	return text == "" || strings.ContainsAny(text[len(text)-1:], ":=(\n")
}

func endsInWord(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}
