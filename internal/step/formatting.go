package step

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tapfarm/planner/quantity"
)

const (
	// separators are what an input mask puts between the characters of a number or a code, and in its empty places.
	separators = " -–/.,:()_+"
	bullets    = "•●∙*"
)

var (
	// Keyboards and editors put typographic marks in place of plain ones.
	plainMarks = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "—", "--", "…", "...")
	lowerWord  = regexp.MustCompile(`\p{Ll}{3}|@`)
	// A phone field adds a country code of up to three digits.
	countryCode = regexp.MustCompile(`^\+\d{0,3}$`)
	twelveHours = regexp.MustCompile(`(?i)(\d{1,2})((?::\d\d)*)\s*([ap])\.?m\b\.?`)
	dateToken   = regexp.MustCompile(`\d+|\pL+`)
	dateFiller  = regexp.MustCompile(`^(st|nd|rd|th|t|of|at|(mon|tue|wed|thu|fri|sat|sun)\pL*)$`)
)

// sameValue reports whether a field that shows got holds want, up to formatting that keeps its meaning.
func sameValue(want, got string) bool {
	if sameWords(want, got) || sameWords(want, strings.TrimLeft(got, "@#")) || want != "" && want == strings.TrimLeft(got, "0") {
		return true
	}
	if strings.ContainsAny(got, bullets) && !strings.ContainsAny(want, bullets) {
		return sameUnderBullets(essence(want), got)
	}
	if wanted, ok := quantity.Whole(want); ok && !strings.HasPrefix(got, "+") {
		if shown, ok := quantity.One(got); ok {
			return sameAmount(wanted, shown) && isAmountAlone(shown, got)
		}
		if strings.ContainsAny(want, ".,-") {
			return false // its sign or its decimal mark is part of it
		}
	}
	return sameCode(want, got) || sameMoment(want, got)
}

// sameWords leaves out letter case, the length of spaces, and the style of quotation marks.
func sameWords(a, b string) bool {
	plain := func(text string) string {
		text = without(plainMarks.Replace(text), func(r rune) bool { return unicode.Is(unicode.Cf, r) })
		return strings.Join(strings.Fields(text), " ")
	}
	return strings.EqualFold(plain(a), plain(b))
}

// hasWords reports whether part stands in text as whole words.
func hasWords(text, part string) bool {
	spaced := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isAlphanumeric(r) }), " ") + " "
	}
	return strings.Contains(spaced(text), spaced(part))
}

func sameAmount(a, b quantity.Quantity) bool {
	return (a.Unit == "" || b.Unit == "" || a.Unit == b.Unit) && slices.ContainsFunc(a.Values, func(value *big.Rat) bool {
		return slices.ContainsFunc(b.Values, func(other *big.Rat) bool { return value.Cmp(other) == 0 })
	})
}

// isAmountAlone allows a unit after the amount, as in "5 kg", but no leftover text around it.
func isAmountAlone(amount quantity.Quantity, text string) bool {
	after := text[amount.End():]
	return essence(text[:amount.Start]) == "" && (essence(after) == "" || strings.IndexFunc(after, unicode.IsSpace) == 0)
}

// sameUnderBullets compares what a partly hidden value still shows: "•••• 4242", or one bullet for each character.
func sameUnderBullets(want, got string) bool {
	shown := []rune(strings.ToLower(without(got, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(bullets, r) })))
	if letters := []rune(want); len(letters) == len(shown) {
		return slices.EqualFunc(letters, shown, func(w, s rune) bool { return w == s || strings.ContainsRune(bullets, s) })
	}
	end := strings.TrimLeft(string(shown), bullets)
	return end != "" && strings.HasSuffix(want, end)
}

// sameCode compares phone, card and licence numbers, whose separators a field may add, change or drop.
// In words and addresses they count: "Mary Ann" is not "MaryAnn".
func sameCode(want, got string) bool {
	bare := func(text string) string {
		return strings.ToLower(without(text, func(r rune) bool { return strings.ContainsRune(separators, r) || unicode.IsSpace(r) }))
	}
	wanted, shown := bare(want), bare(got)
	switch {
	case wanted == "":
		return false
	case !strings.ContainsFunc(want, unicode.IsDigit):
		return strings.EqualFold(want, strings.NewReplacer("-", "", "_", "").Replace(got)) // "ABCD-EFGH"
	case lowerWord.MatchString(want) && wanted != strings.ToLower(want):
		return false
	case strings.ContainsAny(want, ".,:") && !slices.Equal(groups(want), groups(got)):
		return false // "1.2.3" is not "123"
	case strings.HasPrefix(got, "+") && !strings.HasPrefix(want, "+") && wanted != shown:
		code, found := strings.CutSuffix(shown, strings.TrimPrefix(wanted, "0"))
		return found && countryCode.MatchString("+"+code)
	}
	return wanted == shown
}

func groups(text string) []string { return dateToken.FindAllString(strings.ToLower(text), -1) }

// sameMoment compares two ways to write a date or a time. Their parts may
// be in another order only if the year has moved or the month is a word.
func sameMoment(want, got string) bool {
	a, layoutA := momentParts(want)
	b, layoutB := momentParts(got)
	if layoutA != layoutB {
		slices.Sort(a)
		slices.Sort(b)
	}
	return len(a) > 0 && slices.Equal(a, b)
}

// momentParts lists the numbers of a date or a time, less its zeros, and says where a leading year or a month's name stands.
func momentParts(text string) (parts []int, layout string) {
	const noon, century = 12, 100
	text = twelveHours.ReplaceAllStringFunc(text, func(written string) string {
		found := twelveHours.FindStringSubmatch(written)
		hour, _ := strconv.Atoi(found[1])
		if hour %= noon; strings.EqualFold(found[3], "p") {
			hour += noon
		}
		return strconv.Itoa(hour) + found[2] + ":00"
	})
	tokens := groups(text)
	for i, token := range tokens {
		number, err := strconv.Atoi(token)
		switch month := monthNamed(token); {
		case len(tokens) < 2:
			return nil, ""
		case err == nil && len(token) <= 2:
		case err == nil && len(token) == 4 && (strings.HasPrefix(token, "19") || strings.HasPrefix(token, "20")):
			if number %= century; i == 0 {
				layout += "year first"
			}
		case month > 0:
			number, layout = month, layout+"month at "+strconv.Itoa(i)
		case !dateFiller.MatchString(token):
			return nil, ""
		}
		if number > 0 {
			parts = append(parts, number)
		}
	}
	return parts, layout
}

func monthNamed(word string) int {
	const shortest = len("jan")
	for month := time.January; month <= time.December && len(word) >= shortest; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

// onlyFormatting reports whether a value is what a mask shows in an empty field: "(___) ___", "$0.00", "+1".
func onlyFormatting(value string) bool {
	return strings.Trim(essence(value), "0") == "" || strings.HasPrefix(value, "+") && countryCode.MatchString("+"+essence(value))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// essence is the letters and digits of a value, in lower case.
func essence(text string) string {
	return strings.ToLower(without(text, func(r rune) bool { return !isAlphanumeric(r) }))
}

func without(text string, unwanted func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, unwanted), "")
}
