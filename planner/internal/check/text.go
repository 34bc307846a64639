package check

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// wordsOf is a text's normal form with each quantity kept whole, so that "45.00" is no word of "-$45.00".
func wordsOf(text string) string {
	if !words.HasDigit(text) {
		return words.Normal(text)
	}
	var whole strings.Builder
	from := 0
	for _, q := range quantity.All(text) {
		before, _ := utf8.DecodeLastRuneInString(text[:q.Start])
		if len(q.Values) > 0 && strings.Trim(q.Text, "0123456789") != "" && (!unicode.IsLetter(before) || q.Money()) {
			whole.WriteString(text[from:q.Start] + " " + q.Words())
			if from = q.End(); !words.HasDigit(q.Text[len(q.Text)-1:]) {
				whole.WriteByte(' ')
			}
		}
	}
	return words.Normal(whole.String() + text[from:])
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

var (
	lonePrefix = regexp.MustCompile(`^[-−–(]?\s?\p{Sc}?$`)
	// looseDecimals are cents that a price sets in a smaller type: "$70 .00".
	looseDecimals = regexp.MustCompile(`(\d) ([.,]\d\d)\b`)
	loneSuffix    = regexp.MustCompile(`^(?:[.,]\d+)?\s?[\p{Sc}%KM)]?$`)
)

// fullText is n's text with the sign, currency or decimals that the app draws as elements of their own beside it.
func (k *checker) fullText(n *layout.Node) string {
	if !words.HasDigit(n.Name) {
		return n.Name
	}
	name := n.Name
	if strings.Contains(name, " .") || strings.Contains(name, " ,") {
		name = looseDecimals.ReplaceAllString(name, "$1$2")
	}
	if len(n.Children) > 0 {
		return name
	}
	beside := func(step int, part *regexp.Regexp) (text string) {
		for at, last := n.Index+step, n; at > 0 && at < len(k.Nodes); at += step {
			next := &k.Nodes[at]
			if next.Name == "" || next.Owner != n.Owner || next.Reach != n.Reach || !layout.SameLine(next.Bounds, n.Bounds) ||
				layout.Gap(next.Bounds, last.Bounds) > n.Bounds.Height()/2 || !part.MatchString(next.Name) {
				break
			}
			if last = next; step < 0 {
				text = next.Name + text
			} else {
				text += next.Name
			}
		}
		return text
	}
	if n.Last+1 < len(k.Nodes) && k.Nodes[n.Last+1].Name == "+" {
		return name // the count of a stepper
	}
	return beside(-1, lonePrefix) + name + beside(1, loneSuffix)
}

// currentText is fullText without the amounts that are struck out.
func (k *checker) currentText(n *layout.Node) string {
	text := k.fullText(n)
	for _, struck := range n.Struck {
		if words.HasDigit(struck) {
			text = strings.Replace(text, struck, "", 1)
		}
	}
	return strings.TrimSpace(text)
}

// says grades how a normal text has a phrase.
func says(text, phrase string) int {
	switch {
	case text == "":
	case words.Same(text, phrase):
		return match.GradeExact
	case words.Has(text, phrase):
		return match.GradePart
	}
	return 0
}

// sought is a phrase that a check looks for, in normal form and with its quantities whole.
type sought struct{ normal, whole, digits string }

func seek(label string) sought { return sought{words.Normal(label), wordsOf(label), digitsOf(label)} }

// digitsOf is a text's digits from 1 to 9, which are the same however a quantity is written.
func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '1' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// in grades a text. What only might be the phrase is enough to fail a negative check, and too little to pass a positive one.
func (k *checker) in(text, normal string, phrase sought) int {
	if text == "" {
		return 0
	}
	if normal == "" {
		normal = words.Normal(text)
	}
	grade := says(normal, phrase.normal)
	if words.HasDigit(phrase.normal) && words.HasDigit(text) && (grade == 0 || !k.absence) && (grade > 0 || strings.Contains(digitsOf(text), phrase.digits)) {
		grade = says(wordsOf(text), phrase.whole)
	}
	if grade == match.GradePart && !k.absence && words.Denies(text, phrase.normal) {
		k.doubt("Those words stand only in %q, which negates them", shorten(text))
		return 0
	}
	return grade
}

// saying lists the elements whose shown text has the phrase, also where it runs on from one text into the next on its line.
func (k *checker) saying(label string) []match.Candidate {
	var all []match.Candidate
	phrase := seek(label)
	for i := range k.Nodes {
		n := &k.Nodes[i]
		if n.Reach == screen.Hidden || n.OnKeyboard {
			continue
		}
		text := n.Name
		if words.HasDigit(label) {
			text = k.fullText(n)
		}
		grade := k.in(text, n.Text, phrase)
		if grade > 0 && !k.absence && k.misstates(n, phrase) {
			grade = 0
		}
		if k.in(n.Label, "", phrase) > grade && k.trustsLabel(n) {
			grade = k.in(n.Label, "", phrase)
		}
		if k.in(n.Value, "", phrase) > grade && k.trustsValue(n) {
			grade = k.in(n.Value, "", phrase)
		}
		if n.Role == screen.RoleField && n.Value == "" && !n.Filled {
			grade = max(grade, k.in(n.Hint, "", phrase))
		}
		if grade == 0 && n.Worded && k.runsOn(n, phrase.normal) {
			grade = match.GradeExact
		}
		if grade > 0 {
			all = append(all, match.Candidate{Node: n, Text: n, Grade: grade, Score: grade, Why: "text"})
		}
	}
	return all
}

// trustsLabel is false of a hidden label on something that shows words of its own.
func (k *checker) trustsLabel(n *layout.Node) bool {
	if k.absence || !hasLetter(n.Text) && !n.LabelIsStale() {
		return true
	}
	k.doubt("%s has those words only as a hidden label", n)
	return false
}

func (k *checker) trustsValue(n *layout.Node) bool {
	if k.absence || !k.History.isOwnInput(n) {
		return true
	}
	k.doubt("Those words are only in %s, where the test typed them. To check the field, write: Verify %q is %q", n, n.Title(), n.Value)
	return false
}

// misstates reports whether a container's name has the phrase although it does not show it:
// phones join a field's content onto its ancestors, and keep a description that the text inside has left behind.
func (k *checker) misstates(n *layout.Node, phrase sought) bool {
	if len(n.Children) == 0 || n.Last-n.Index > 4*layout.Neighbourhood {
		return false
	}
	for i := n.Index + 1; i <= n.Last; i++ {
		if inner := &k.Nodes[i]; inner.Value != "" && says(words.Normal(inner.Value), phrase.normal) > 0 && !k.trustsValue(inner) {
			return true
		}
	}
	texts := k.TextsIn(n)
	if len(texts) == 2 && texts[0] == n && layout.Contradicts(n.Text, texts[1].Text) {
		k.doubt("%s has those words only as a hidden label, and shows %q", n, texts[1].Name)
		return true
	}
	return false
}

func (k *checker) runsOn(first *layout.Node, phrase string) bool {
	rest, ok := strings.CutPrefix(phrase, first.Text)
	last := first
	for _, next := range k.Texts[first.TextsBefore+1:] {
		if !ok || !strings.HasPrefix(rest, " ") {
			return false
		}
		if next.Text == last.Text && last.Holds(next) {
			continue
		}
		if next.Reach != first.Reach || next.Owner != nil && last.Owner != nil && next.Owner != last.Owner && !last.Owner.Holds(next) && !next.Owner.Holds(last) ||
			!layout.SameLine(next.Bounds, last.Bounds) && (next.Parent != last.Parent || len(k.TextsIn(next.Parent)) > 3) {
			return false
		}
		text := next.Text
		if words.HasDigit(text) && !k.absence && negativeAmong(k.currentText(next)) != negativeAmong(rest) {
			return false
		}
		if rest = rest[1:]; strings.HasPrefix(text+" ", rest+" ") {
			return k.absence || !words.HasDigit(rest) || words.Has(wordsOf(k.fullText(next)), wordsOf(rest))
		}
		rest, ok = strings.CutPrefix(rest, text)
		last = next
	}
	return false
}

func negativeAmong(text string) bool {
	return slices.ContainsFunc(quantity.All(text), func(q quantity.Quantity) bool { return len(q.Values) > 0 && q.Values[0].Sign() < 0 })
}

// longestQuote is the most characters of a screen's text that a message repeats.
const longestQuote = 120

func shorten(text string) string {
	if runes := []rune(text); len(runes) > longestQuote {
		return string(runes[:longestQuote-1]) + "…"
	}
	return text
}
