package persona

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// FieldRules are what a browser holds a field's value to, before the app sees it.
type FieldRules struct {
	Corner               screen.Point
	Pattern              string
	Min, Max, Step       string
	MinLength, MaxLength int
}

func RulesOf(field *screen.Element, all []FieldRules) FieldRules {
	at := slices.IndexFunc(all, func(r FieldRules) bool {
		x, y := r.Corner.X-field.Bounds.Left, r.Corner.Y-field.Bounds.Top
		return x*x+y*y <= 4
	})
	if at < 0 {
		return FieldRules{}
	}
	return all[at]
}

// Fit is the value nearest to the wanted one that the browser lets through.
func (r FieldRules) Fit(value string, field *screen.Element) string {
	if field.Input == "number" {
		return r.fitNumber(value)
	}
	if r.Min != "" && value < r.Min { // dates and times sort as text
		return wording.Inert(r.Min)
	} else if r.Max != "" && value > r.Max {
		return wording.Inert(r.Max)
	}
	typed := []rune(strings.ReplaceAll(value, wording.Unique, wording.HiddenToken))
	if short := min(r.MinLength, LongValue) - len(typed); short > 0 {
		value += strings.Repeat(string(typed[len(typed)-1:]), short)
	} else if r.MaxLength > 0 && len(typed) > r.MaxLength {
		value = string(typed[:r.MaxLength])
	}
	pattern, err := regexp.Compile("^(?:" + r.Pattern + ")$")
	if r.Pattern == "" || err != nil || pattern.MatchString(strings.ReplaceAll(value, wording.Unique, wording.HiddenToken)) {
		return value
	}
	if pattern.MatchString("ada" + wording.HiddenToken) {
		return "ada" + wording.Unique
	}
	tree, _ := syntax.Parse(r.Pattern, syntax.Perl) // it compiled
	for _, other := range []string{field.Hint, matching(tree)} {
		if other != "" && pattern.MatchString(other) {
			return wording.Inert(other)
		}
	}
	return value
}

func (r FieldRules) fitNumber(value string) string {
	number, _ := strconv.ParseFloat(value, 64)
	if least, err := strconv.ParseFloat(r.Min, 64); err == nil && (number < least || cmp.Or(r.Step, "1") != "1" && r.Step != "any" && number < 100) {
		return r.Min // steps count from here
	}
	if most, err := strconv.ParseFloat(r.Max, 64); err == nil && number > most {
		return r.Max
	}
	return value
}

// matching is a short text that a pattern matches.
func matching(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range "a1A" {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= r && r <= re.Rune[i+1] {
					return string(r)
				}
			}
		}
		return string(re.Rune[:min(len(re.Rune), 1)])
	case syntax.OpRepeat:
		return strings.Repeat(matching(re.Sub[0]), re.Min)
	case syntax.OpPlus, syntax.OpCapture, syntax.OpAlternate:
		return matching(re.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range re.Sub {
			text.WriteString(matching(part))
		}
		return text.String()
	}
	return ""
}
