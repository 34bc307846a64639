package check

import (
	"regexp"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
)

// compareTyped compares a field's content, in which punctuation counts, and case too if the step quotes it.
func compareTyped(op grammar.Op, found, expected string, quoted bool) bool {
	if op >= grammar.Above {
		return compareShown(op, found, expected)
	}
	found, expected = strings.Join(strings.Fields(found), " "), strings.Join(strings.Fields(expected), " ")
	if !quoted {
		found, expected = strings.ToLower(found), strings.ToLower(expected)
	}
	if op == grammar.Contains && expected != "" && words.Worded(expected) {
		return strings.Contains(found, expected) && words.Has(words.Normal(found), words.Normal(expected))
	}
	return compareExactly(op, found, expected)
}

func compareExactly(op grammar.Op, found, expected string) bool {
	switch op {
	case grammar.Equals:
		return found == expected
	case grammar.Contains:
		return strings.Contains(found, expected) && (expected != "" || found == "")
	case grammar.StartsWith:
		return strings.HasPrefix(found, expected)
	case grammar.EndsWith:
		return strings.HasSuffix(found, expected)
	}
	return compareShown(op, found, expected)
}

// compareShown compares displayed text by whole words and whole numbers.
func compareShown(op grammar.Op, found, expected string) bool {
	text, wanted := words.Normal(found), words.Normal(expected)
	have, isAmount := amount(text)
	want, wantsAmount := amount(wanted)
	switch op {
	case grammar.Equals:
		// "Total is 40" holds for "$40.00", but "$40" does not for "€40".
		bare := wantsAmount && number.ReplaceAllString(wanted, "") == ""
		return words.Same(text, wanted) || isAmount && wantsAmount && have == want &&
			(bare && strings.Count(text, " ") <= 2 || number.ReplaceAllString(text, "") == number.ReplaceAllString(wanted, ""))
	case grammar.Contains:
		return says(text, wanted) > 0
	case grammar.StartsWith:
		return strings.HasPrefix(text+" ", wanted+" ")
	case grammar.EndsWith:
		return strings.HasSuffix(" "+text, " "+wanted)
	}
	return isAmount && wantsAmount && order(op, have, want)
}

func order(op grammar.Op, have, want float64) bool {
	switch op {
	case grammar.Above:
		return have > want
	case grammar.Below:
		return have < want
	case grammar.AtLeast:
		return have >= want
	case grammar.AtMost:
		return have <= want
	}
	return have == want
}

var (
	number    = regexp.MustCompile(`-?\d[\d.,:]*`)
	thousands = regexp.MustCompile(`^-?\d{1,3}(,\d{3})+(\.\d+)?$`)
	decimal   = regexp.MustCompile(`^-?(0|[1-9]\d*)([.,]\d\d?|\.\d{4,})?$`)
)

// amount is the one number in a normal text. "1.200" is none: it is 1.2 or 1200, by country.
func amount(normal string) (float64, bool) {
	if !strings.ContainsAny(normal, "0123456789") {
		return 0, false
	}
	all := number.FindAllString(normal, 2)
	if len(all) != 1 {
		return 0, false
	}
	digits := all[0]
	if thousands.MatchString(digits) {
		digits = strings.ReplaceAll(digits, ",", "")
	} else if !decimal.MatchString(digits) {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if strings.HasPrefix(normal, "- ") {
		value = -value
	}
	return value, err == nil
}
