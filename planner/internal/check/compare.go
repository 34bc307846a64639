package check

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/quantity"
)

// answer is the result of a comparison. What is unsure fails both a check and its negation.
type answer uint8

const (
	no answer = iota
	unsure
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// compareTyped compares a field's content, in which punctuation counts, and case too if the step quotes it.
func compareTyped(op grammar.Op, found, expected string, quoted bool) answer {
	found, expected = strings.Join(strings.Fields(found), " "), strings.Join(strings.Fields(expected), " ")
	if op >= grammar.Above {
		return compareAmounts(op, found, expected)
	}
	if !quoted && op == grammar.Equals && quantity.SameDay(found, expected) {
		return yes
	}
	if !quoted {
		found, expected = strings.ToLower(found), strings.ToLower(expected)
	}
	exactly := compareExactly(op, found, expected)
	if exactly == yes && op == grammar.Contains && words.Worded(expected) && !words.Has(wordsOf(found), wordsOf(expected)) {
		return unsure
	}
	return exactly
}

func compareExactly(op grammar.Op, found, expected string) answer {
	switch op {
	case grammar.Equals:
		return answerOf(found == expected)
	case grammar.Contains:
		return answerOf(strings.Contains(found, expected) && (expected != "" || found == ""))
	case grammar.StartsWith:
		return answerOf(strings.HasPrefix(found, expected))
	case grammar.EndsWith:
		return answerOf(strings.HasSuffix(found, expected))
	}
	return compareAmounts(op, found, expected)
}

// compareShown compares displayed text by whole words and whole quantities.
func compareShown(op grammar.Op, found, expected string) answer {
	if op >= grammar.Above {
		return compareAmounts(op, found, expected)
	}
	if strings.TrimSpace(expected) == "" {
		return answerOf(strings.TrimSpace(found) == "") // any text would contain it
	}
	text, wanted := wordsOf(found), wordsOf(expected)
	holds := words.Same(text, wanted)
	switch op {
	case grammar.Equals:
		if quantity.SameDay(found, expected) {
			return yes
		}
		if _, isAmount := quantity.One(expected); !holds && isAmount && words.HasDigit(found) {
			return compareAmounts(op, found, expected)
		}
		// Which words of a text are the value is a guess, and a wrong one must not make "is not" pass.
		if !holds && words.Has(text, wanted) && !words.Denies(found, words.Normal(expected)) {
			return unsure
		}
		return answerOf(holds)
	case grammar.Contains:
		holds = holds || words.Has(text, wanted)
	case grammar.StartsWith:
		holds = strings.HasPrefix(text+" ", wanted+" ")
	case grammar.EndsWith:
		holds = strings.HasSuffix(" "+text, " "+wanted)
	}
	if holds && words.Denies(found, words.Normal(expected)) || !holds && op == grammar.Contains && words.Has(words.Normal(found), words.Normal(expected)) {
		return unsure
	}
	return answerOf(holds)
}

// mostUnitWords is how many words may follow a number that a step gives alone: "3 new messages".
const mostUnitWords = 2

// compareAmounts compares two texts of one quantity each. "Total is 40" holds for "$40.00", but "$40" does not for "€40".
func compareAmounts(op grammar.Op, found, expected string) answer {
	want, ok := quantity.One(expected)
	if !ok {
		return unsure
	}
	lead, tail := around(expected, want)
	return compareWith(op, found, want, lead, tail)
}

// isUnit reports whether the words after a number leave its value as it is.
func isUnit(tail string) bool {
	return strings.Count(tail, " ") < mostUnitWords && !slices.ContainsFunc(strings.Fields(tail), func(word string) bool { return signWords[word] })
}

func compareWith(op grammar.Op, found string, want quantity.Quantity, wantedLead, wantedTail string) answer {
	have, ok := quantity.One(found)
	if !ok {
		return unsure
	}
	lead, tail := around(found, have)
	sameWords := lead == wantedLead && (slices.Equal(words.Stems(tail), words.Stems(wantedTail)) || wantedTail == "" && isUnit(tail))
	order, sure := have.Compare(want)
	if !sure || !sameWords || want.Unit != "" && want.Unit != have.Unit {
		return unsure
	}
	return answerOf(ordered(op, order))
}

// around gives the words on either side of a text's quantity.
func around(text string, q quantity.Quantity) (lead, tail string) {
	worded := func(part string) string {
		if part = words.Normal(part); hasLetter(part) {
			return part
		}
		return ""
	}
	return worded(text[:q.Start]), worded(text[q.End():])
}

func compareCounts(op grammar.Op, have, want int) bool { return ordered(op, cmp.Compare(have, want)) }

func ordered(op grammar.Op, order int) bool {
	switch op {
	case grammar.Above:
		return order > 0
	case grammar.Below:
		return order < 0
	case grammar.AtLeast:
		return order >= 0
	case grammar.AtMost:
		return order <= 0
	}
	return order == 0
}
