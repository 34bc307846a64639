package grammar

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tapfarm/planner/internal/words"
)

// read returns every reading of ts as one clause. carry is the verb that it may borrow from the clause before.
func read(ts tokens, carry string) []*Clause {
	if carry == verify && len(ts) > 1 && ts[0].word == "not" && (ts[1].quoted || ts[1].capitalised()) {
		c := visible(ts[1:], nil) // "… but not Bo"
		c.Negated, c.Text, c.Key, c.carry = true, ts.raw(), ts.key(), verify
		return []*Clause{c}
	}
	if carry == verify && isPredicate(ts) {
		return nil // "… and shows 3" belongs to the check before it, and asks for no tap
	}
	clauses := readModified(ts, carry)
	if short := withoutAside(ts); len(short) < len(ts) {
		// A touch has this reading among those of its target. A check may shed an "again", and no purpose.
		_, aside := asides.suffix(ts)
		unread := len(clauses) == 0
		clauses = append(clauses, slices.DeleteFunc(readModified(short, carry), func(c *Clause) bool {
			return aside == 0 && (c.Verb.Checks() || c.value != nil) || !unread && (aside == 0 || c.Verb != Turn && (!c.Verb.Checks() || c.Negated || ts[len(ts)-1].capitalised() || ts[len(ts)-1].word == "first"))
		})...)
	}
	if len(clauses) == 0 && carry != "" && carry != verify && !goalVerbs[ts[0].word] && !startsWithVerb(ts) {
		clauses = slices.DeleteFunc(readModified(supply(carry, ts), ""), func(c *Clause) bool { return c.open && !c.labelFirst || c.carry != carry })
	}
	for _, c := range clauses {
		c.Text = ts.raw()
	}
	return withPatternsRead(clauses, ts)
}

// supply puts words that a clause leaves out in front of it.
func supply(words string, ts tokens) tokens {
	supplied := lex(words)
	for i := range supplied {
		supplied[i].at = -1
	}
	return join(supplied, ts)
}

func join(parts ...tokens) tokens {
	var all tokens
	for _, part := range parts {
		if all = append(all, part...); len(part) > 0 {
			all[len(all)-len(part)].space = " "
		}
	}
	return all
}

// readModified takes off what may follow any clause: a repeat, a condition or a time limit.
func readModified(ts tokens, carry string) []*Clause {
	if _, n := conditions.suffix(ts); n > 0 && n < len(ts) {
		clauses := slices.DeleteFunc(readModified(trimMarks(ts[:len(ts)-n]), carry), func(c *Clause) bool { return !c.Verb.Touches() })
		for _, c := range clauses {
			c.Optional = true
		}
		return clauses
	}
	if rest := withoutCircumstance(ts); len(rest) < len(ts) {
		return readModified(rest, carry)
	}
	if rest, limit := cutTimeout(ts); limit > 0 {
		clauses := readModified(rest, carry)
		for _, c := range clauses {
			c.Timeout = limit
		}
		if len(clauses) > 0 {
			return clauses
		}
	}
	if loop := readLoop(ts, carry); len(loop) > 0 {
		return loop
	}
	clauses := readLed(ts, carry)
	if times, n := repeats(ts); n > 0 && n < len(ts) && !slices.ContainsFunc(clauses, func(c *Clause) bool { return c.Verb.Checks() || c.Verb == Type }) {
		clauses = slices.DeleteFunc(clauses, func(c *Clause) bool { c.Literal = true; return !c.Verb.Touches() })
		for _, c := range readLed(ts[:len(ts)-n], carry) {
			c.Times = times
			clauses = append(clauses, c)
		}
	}
	return clauses
}

// withoutCircumstance takes off words that ask for nothing more: "without typing anything", "when asked," and "with the form still blank".
func withoutCircumstance(ts tokens) tokens {
	comma := slices.IndexFunc(ts, token.isMark)
	without := slices.IndexFunc(ts, func(t token) bool { return t.word == "without" })
	omits := without >= 0 && without+1 < len(ts) && omissions[ts[without+1].word]
	with := slices.IndexFunc(ts, func(t token) bool { return t.word == "with" || t.word == "leaving" || t.word == "while" })
	switch {
	case comma > 1 && comma+1 < len(ts) && (omits && without == 0 || ts[0].word == "when" && (ts[1].word == "asked" || ts[1].word == "prompted")):
		return ts[comma+1:]
	case omits && without > 0 && comma < 0:
		return ts[:without]
	case omits && comma == without-1 && comma > 0:
		return ts[:comma]
	case with > 1 && len(ts)-with > 2 && states[ts[len(ts)-1].word] == Empty && (ts[0].is("tap") || ts[0].is("press") || ts[0].is("click") || ts[0].is("hit")):
		return trimMarks(ts[:with])
	}
	return ts
}

// readLed reads past openings such as "the user".
func readLed(ts tokens, carry string) []*Clause {
	if len(ts) > 2 && isPersona(ts) {
		ts = supply("the user", ts[1:])
	}
	if plain := retoldCheck(ts); plain != nil && plain.key() != ts.key() {
		return readCheck(ts, false, false)
	}
	if plain := retoldAction(ts); plain != nil {
		ts = plain
	}
	if len(ts) > 2 && ts[0].word == "try" && !ts[1].capitalised() && imperative(ts[1:])[0].word != ts[1].word {
		ts = imperative(ts[1:])
	}
	if means := meansOf(ts); means != nil {
		return readBare(means, carry)
	}
	if ts[0].word == "just" && len(ts) > 1 && !startsWithVerb(ts[1:]) {
		if checks := readCheck(ts, false, false); len(checks) > 0 {
			return checks
		}
	}
	for rest := ts; len(rest) > 0; {
		_, n := openings.prefix(rest)
		if n < 2 && (startsWithVerb(rest) || len(rest) < len(ts) && relaunches[rest[0].word] || len(rest) < len(ts) && startsWithCommand(rest)) {
			return readBare(rest, carry)
		}
		if n == 0 {
			break
		}
		if rest = trimMarks(rest[n:]); ts[0].word == "given" && len(rest) > 0 && len(rest) == len(ts)-1 && !startsWithVerb(rest) {
			if checks := readCheck(rest, false, false); len(checks) > 0 {
				return checks
			}
		}
	}
	return readPlaced(ts, carry)
}

// readPlaced moves a leading place to the end: "in the dialog, tap Cancel".
func readPlaced(ts tokens, carry string) []*Clause {
	_, n := relations.prefix(ts)
	for i := n + 1; n > 0 && i < len(ts); i++ {
		if startsWithVerb(ts[i:]) && !articles[ts[i-1].word] {
			if clauses := readBare(join(ts[i:], trimMarks(ts[:i])), carry); len(clauses) > 0 {
				return clauses
			}
		}
	}
	return readBare(ts, carry)
}

// isPersona reports whether a clause starts with the name of who does it: "Alice clicks Save".
func isPersona(ts tokens) bool {
	verb := ts[1].word
	sees := verb == "sees" || verb == "should" && (ts[2].word == "see" || len(ts) > 3 && ts[2].word == "not" && ts[3].word == "see")
	_, opening := openings.prefix(ts)
	return nouns[ts[0].word] == Anything && !ts[0].quoted && !ts[1].capitalised() && opening == 0 && !startsWithVerb(ts) && !startsWithCommand(ts) && !articles[ts[0].word] && (personalVerbs[verb] || sees)
}

// personalVerbs are those that only a person can be the subject of. A screen scrolls and a menu opens, too.
var personalVerbs = words.Set("taps clicks presses types enters selects chooses picks swipes fills")

// meansOf is the "tapping Cancel" of "Dismiss the dialog by tapping Cancel", in which the rest only says why.
func meansOf(ts tokens) tokens {
	if _, n := checkVerbs.prefix(ts); n > 1 || n == 1 && !hesitantVerbs[ts[0].word] {
		return nil
	}
	for i := 1; i < len(ts)-2 && !ts[i].isMark() && ts[i].word != "and"; i++ {
		if _, isMeans := verbForms[strings.ToLower(ts[i+1].raw)]; isMeans && ts[i].word == "by" && !refusals[ts[0].word] {
			return withOwner(ts[i+1:], ts[1:i])
		}
	}
	return nil
}

// withOwner makes "its" in a means that of the object: "Remove Milk by tapping its cross" is about Milk, whatever the last target was.
func withOwner(means, object tokens) tokens {
	at := slices.IndexFunc(means, func(t token) bool { return t.word == "its" || t.word == "their" })
	if noun, _ := nouns.suffix(object); at < 0 || len(object) == 0 || pronouns[object[0].word] && len(object) == 1 {
		return means
	} else if noun.Holds() {
		return join(means[:at], supply("the", means[at+1:]))
	}
	if object[0].word == "a" || object[0].word == "an" {
		object = object[1:]
	}
	return join(means[:at], supply("the", means[at+1:]), supply("of", object))
}

func readBare(ts tokens, carry string) []*Clause {
	if _, n := checkVerbs.prefix(ts); n > 0 && n < len(ts) {
		sure := !hesitantVerbs[ts[0].word] || n > 1
		asks := ts[n-1].word == "whether" // a question is no text to look for
		checks := readCheck(ts[n:], true, sure && !asks)
		if sure {
			return checks
		}
		return append(checks, asLiteral(applyRules(actionRules, ts), len(checks) > 0)...)
	}
	var checks []*Clause
	if carry == verify || !startsWithVerb(ts) || expectsState(ts) {
		checks = readCheck(ts, carry == verify, false)
	}
	actions := applyRules(actionRules, ts)
	if len(actions) > 0 && actions[0].Verb == Direct && actions[0].Args == nil && !ts[0].is("wait") {
		// "Clear cookies" may be the label of a button.
		actions = append(actions, &Clause{Verb: Tap, Key: ts.key(), Target: []Target{{Label: ts.text(), Noun: Button}}})
	}
	return append(checks, asLiteral(actions, len(checks) > 0)...)
}

// expectsState is true of "Remember me should be checked", whose subject starts like an order.
func expectsState(ts tokens) bool {
	last := len(ts) - 1
	should := slices.IndexFunc(ts, func(t token) bool { return t.word == "should" })
	return should > 0 && should <= longestPhrase && last-should <= 3 && ts[last-1].word == "be" && (states[ts[last].word] != "" || trailers[ts[last].word]) &&
		!slices.ContainsFunc(ts, func(t token) bool { return joints[t.word] || t.quoted })
}

// asLiteral keeps an action that could also be a check from going ahead on anything but an exact label.
func asLiteral(clauses []*Clause, contested bool) []*Clause {
	if !contested {
		return clauses
	}
	return slices.DeleteFunc(clauses, func(c *Clause) bool { c.Literal = true; return !c.Verb.Touches() || c.open })
}

func applyRules(rules []rule, ts tokens) []*Clause {
	var clauses []*Clause
	for i := range rules {
		before := len(clauses)
		if clauses = rules[i].apply(ts, clauses); rules[i].final && len(clauses) > before {
			break
		}
	}
	return clauses
}

func startsWithVerb(ts tokens) bool {
	return len(ts) > 0 && (sureVerbs[ts[0].word] || sureVerbs[strings.TrimSuffix(ts[0].word, "s")] || sureVerbs[strings.TrimSuffix(ts[0].word, "es")])
}

func startsWithCommand(ts tokens) bool { return slices.ContainsFunc(commandVerbs, ts.startsWith) }

func trimMarks(ts tokens) tokens {
	for len(ts) > 0 && ts[0].isMark() {
		ts = ts[1:]
	}
	for len(ts) > 0 && ts[len(ts)-1].isMark() {
		ts = ts[:len(ts)-1]
	}
	return ts
}

// mostRepeats bounds "tap + 500 times".
const mostRepeats = 100

// repeats reads a closing "twice", "3 times" or "two more times".
func repeats(ts tokens) (times, length int) {
	last := len(ts) - 1
	if ts[last].word == "twice" {
		return 2, 1
	}
	if length = 2; last > 1 && ts[last-1].word == "more" {
		length++
	}
	if last > 0 && ts[last].is("time") {
		if n, ok := number(ts[len(ts)-length]); ok && n > 0 && n <= mostRepeats && (length > 2 || ts[last].word == "times") {
			return n, length
		}
	}
	return 0, 0
}

func number(t token) (int, bool) {
	if n, ok := numbers[t.word]; ok {
		return n, true
	}
	n, err := strconv.Atoi(t.word)
	return n, err == nil && n >= 0
}

// cutTimeout removes "within 5 seconds" from the end, or "up to 30s" after "wait".
func cutTimeout(ts tokens) (tokens, time.Duration) {
	for i := 1; i < len(ts); i++ {
		if i > 2 && i < len(ts)-5 {
			continue
		}
		_, n := timeLimits.prefix(ts[i:])
		for length := 2; n > 0 && length > 0; length-- {
			end := i + n + length
			if end > len(ts) || end < len(ts) && !ts[0].is("wait") {
				continue
			}
			if limit, ok := Duration(ts[i+n : end].raw()); ok {
				return join(ts[:i], ts[end:]), limit
			}
		}
	}
	return ts, 0
}

// longestWait bounds a duration in a step.
const longestWait = time.Hour

// Duration reads "500ms", "2.5 seconds" or "a minute".
func Duration(text string) (time.Duration, bool) {
	text = strings.ToLower(text)
	amount, unit, spaced := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	if at := strings.IndexFunc(text, unicode.IsLetter); !spaced && at > 0 {
		amount, unit = text[:at], text[at:]
	}
	count, err := strconv.ParseFloat(amount, 64)
	if n, ok := numbers[amount]; ok {
		count, err = float64(n), nil
	}
	length := count * float64(timeUnits[unit])
	return time.Duration(length), err == nil && length > 0 && length <= float64(longestWait)
}
