package grammar

import "slices"

var (
	// contrasts bring in what does not hold.
	contrasts = phrasesOf("instead of, in place of, rather than, and not, but not")
	// echoes end a sentence that borrows its predicate from the one before. They are true where they turn it round.
	echoes = lexiconOf(map[bool]string{
		true:  "is not, are not, isnt, arent, should not, shouldnt, should not be, does not, doesnt, do not, dont, has not, no longer is, no longer does",
		false: "is too, are too, does too, is as well, does as well, should be too, still is, still does",
	})
)

// contrasted reads a check with a second half that has no predicate of its own: "A is selected instead of B", and "A has a badge and B does not".
func contrasted(ts tokens, told bool) []*Clause {
	turned, echo := echoes.suffix(ts)
	for i := 2; i < len(ts)-1-echo; i++ {
		_, n := contrasts.prefix(ts[i:])
		if echo > 0 {
			_, n = joints.prefix(ts[i:])
		}
		if n == 0 || i+n >= len(ts)-echo || ts[i+n].isMark() || joints[ts[i+n].word] {
			continue
		}
		other := ts[i+n : len(ts)-echo]
		firsts := slices.DeleteFunc(readCheck(ts[:i], told, false), func(c *Clause) bool { return c.subject == nil || c.Negated && echo == 0 })
		for _, c := range firsts {
			c.Key, c.Also, c.trailing = ts.key(), secondHalf(c, trimMarks(ts[:i]), other, echo > 0, turned || echo == 0), echo == 0
		}
		return slices.DeleteFunc(firsts, func(c *Clause) bool { return c.Also == nil })
	}
	return nil
}

func secondHalf(first *Clause, said, other tokens, echoed, turned bool) []*Clause {
	if !echoed && first.Verb != InState {
		gone := visible(other, nil)
		gone.Negated, gone.Text = true, other.raw()
		return []*Clause{gone}
	}
	end := slices.IndexFunc(said, func(t token) bool { return t == first.subject[len(first.subject)-1] })
	second := slices.DeleteFunc(readCheck(join(other, said[end+1:]), true, false), func(c *Clause) bool { return c.Verb != first.Verb || c.open })
	for _, c := range second {
		c.Negated, c.Text = c.Negated != turned, other.raw()
	}
	if len(second) == 0 {
		return nil
	}
	return second
}

// tailed reads a check whose tail is a check of the same list: "Two trips are listed, both Confirmed", and "Milk is gone, leaving three items".
func tailed(ts tokens, told bool) []*Clause {
	for i := 2; i < len(ts)-1; i++ {
		var tail tokens
		switch word, rest := ts[i].word, ts[i+1:]; {
		case ts[i-1].word == "," && (word == "both" || word == "all" || word == "each") && (rest[0].capitalised() || rest[0].quoted):
			tail = supply("every item shows", rest)
		case ts[i-1].word == "," && word == "with" && endsWithPlace(rest):
			_, n := listEnds.suffix(rest)
			tail = join(rest[:len(rest)-n], lex("is"), rest[len(rest)-n:])
		case word == "leaving":
			tail = join(rest, lex("are left"))
		case ts[i-1].word == "and" && word == "the" && len(rest) > 2 && rest[0].word == "other":
			if tail = rest[1:]; len(rest) == 3 || copulas[rest[2].word] {
				tail = join(rest[1:2], lex("items"), rest[2:])
			}
			i--
		default:
			continue
		}
		also := readCheck(tail, true, false)
		firsts := slices.DeleteFunc(readCheck(trimMarks(ts[:i]), told, false), func(c *Clause) bool { return len(also) == 0 || c.Also != nil })
		for _, c := range firsts {
			c.Key, c.Also = ts.key(), also
		}
		return firsts
	}
	return nil
}

func endsWithPlace(ts tokens) bool {
	_, n := listEnds.suffix(ts)
	return n > 0 && n < len(ts)
}

// shared reads "A and B both have a badge" and "A, B and C are all $0" as the same check of each.
func shared(ts tokens, told bool) []*Clause {
	at := slices.IndexFunc(ts, func(t token) bool { return t.word == "both" || t.word == "all" && !t.capitalised() })
	if at < 3 || at+1 >= len(ts) {
		return nil
	}
	subjects, predicate := items(ts[:at]), ts[at+1:]
	if ts[at-1].word == "are" {
		subjects, predicate = items(ts[:at-1]), supply("is", predicate)
	} else if len(predicate) < 2 || !reporting[predicate[0].word] && !reporting[predicate[0].word+"s"] {
		return nil
	}
	if len(subjects) > mostJoints || slices.ContainsFunc(ts[:at], func(t token) bool { return t.word == "or" || t.word == "nor" }) {
		return nil
	}
	var rest []*Clause
	for i, subject := range slices.Backward(subjects) {
		clauses := slices.DeleteFunc(readCheck(join(subject, predicate), told || i > 0, false), func(c *Clause) bool { return c.Also != nil && rest != nil })
		if len(clauses) == 0 {
			return nil
		}
		for _, c := range clauses {
			if c.Key = ts.key(); rest != nil {
				c.Also = rest
			}
		}
		rest = clauses
	}
	return rest
}
