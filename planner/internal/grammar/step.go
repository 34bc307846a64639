// Package grammar reads a step into clauses. A label may hold "and", "in" or a
// verb, so it keeps every reading of the words and lets the screen choose.
package grammar

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Limits on a step, far above real ones.
const (
	MaxLength = 4000 // characters
	MaxWords  = 400  // a quotation counts as one
	// longestClause bounds the words that one clause may span, and mostJoints the "and"s and commas among them.
	longestClause = 80
	mostJoints    = 12
)

// Step is a step's text, read as far as it is asked about.
type Step struct {
	tokens   tokens
	readings map[Place][]*Clause
	// onlyChecks leaves out the readings that act.
	onlyChecks bool
}

// Place is a point between two clauses.
type Place struct {
	at    int
	carry string
}

// Parse refuses only a step that is empty, over a limit or has a bad pattern. Words that no rule fits have no readings.
func Parse(text string) (*Step, error) {
	if utf8.RuneCountInString(text) > MaxLength {
		return nil, fmt.Errorf("the step is longer than %d characters", MaxLength)
	}
	s := &Step{tokens: lex(spellOutLogin(spellOutSignUp(text))), readings: map[Place][]*Clause{}}
	if len(s.tokens) > MaxWords {
		return nil, fmt.Errorf("the step has more than %d words", MaxWords)
	}
	if s.Ends(s.Start()) {
		return nil, errors.New("the step is empty")
	}
	return s, s.badPattern()
}

// Start is the place of the first clause.
func (s *Step) Start() Place { return Place{at: s.pastJoint(s.tokens.numbering())} }

// Ends reports whether nothing is left at p.
func (s *Step) Ends(p Place) bool { return p.at >= len(s.tokens) }

// Sentence is the text from p up to the next certain end of a clause, and the place after it.
func (s *Step) Sentence(p Place) (string, Place) {
	for end := p.at + 1; end < len(s.tokens); end++ {
		if next := s.pastJoint(end); next > end && s.certain(end, next) {
			return s.tokens[p.at:end].raw(), Place{at: next}
		}
	}
	return s.tokens[min(p.at, len(s.tokens)):].raw(), Place{at: len(s.tokens)}
}

func (s *Step) endOfSentence(from int) int {
	for end := from + 1; end < len(s.tokens); end++ {
		if next := s.pastJoint(end); next > end && (s.certain(end, next) || pivots[s.tokens[next-1].word]) {
			return end
		}
	}
	return len(s.tokens)
}

// Likeliest is the clauses from p on as they read without a screen, and the first words that no rule fits.
func (s *Step) Likeliest(p Place) (clauses []*Clause, unparsed string) {
	for !s.Ends(p) {
		readings := s.At(p)
		if len(readings) == 0 {
			text, next := s.Sentence(p)
			if p = next; unparsed == "" {
				unparsed = text
			}
			continue
		}
		shortest := readings[0]
		for _, c := range readings {
			if c.Ahead == nil && (shortest.Ahead != nil || c.Next.at < shortest.Next.at) {
				shortest = c
			}
		}
		if shortest.Guess && unparsed == "" {
			unparsed = shortest.Text
		}
		clauses, p = append(clauses, shortest), shortest.Next
	}
	return clauses, unparsed
}

// pastJoint skips the marks and words, such as ", and then", that join two clauses.
func (s *Step) pastJoint(at int) int {
	for at < len(s.tokens) {
		_, length := joints.prefix(s.tokens[at:])
		// The check in "Tap Cart to verify the total" is a clause, and no mere purpose.
		if _, n := purposeChecks.prefix(s.tokens[at:]); n > 0 && at+n < len(s.tokens) {
			length = slices.IndexFunc(s.tokens[at:], func(t token) bool { return t.word == "to" }) + 1
		}
		if length == 0 {
			break
		}
		at += length
	}
	return at
}

// certain reports whether a joint ends a clause even if no rule fits what follows.
func (s *Step) certain(end, next int) bool {
	return next == len(s.tokens) || slices.ContainsFunc(s.tokens[end:next], func(t token) bool { return fullStops[t.word] }) ||
		goalVerbs[s.tokens[next].word] || startsWithVerb(s.tokens[next:]) || s.onlyChecks && startsWithVerb(pastOpenings(s.tokens[next:]))
}

// split is an earlier place where the words of a longer reading could have been divided.
type split struct {
	at int
	// firm means that the words before it are a whole clause, or that a verb follows.
	firm bool
	// ordered means that a verb follows.
	ordered bool
}

// At lists the readings of the clause that starts at p, the longest first.
func (s *Step) At(p Place) []*Clause {
	if known, ok := s.readings[p]; ok {
		return known
	}
	var all []*Clause
	var splits []split
	for end, seen := p.at+1, 0; end <= min(len(s.tokens), p.at+longestClause) && seen <= mostJoints; end++ {
		next := s.pastJoint(end)
		if next == end && end < len(s.tokens) || next == len(s.tokens) && end < next && !s.tokens[end].isMark() {
			continue
		}
		seen++
		var kept []*Clause
		firm, divides := next < len(s.tokens) && startsWithVerb(s.tokens[next:]), false
		for _, c := range s.read(s.tokens[p.at:end], p.carry) {
			if s.continues(c, end, next) && survives(c, splits) {
				kept = append(kept, c)
				divides, firm = divides || c.Ahead == nil, firm || !c.open && c.Ahead == nil
			}
		}
		if len(splits) > 0 && !splits[0].firm && slices.ContainsFunc(kept, func(c *Clause) bool { return !c.open && c.Verb == Type }) {
			all = nil // "Type Buy milk and add eggs in Notes" has one value
		}
		if all = append(kept, all...); divides {
			splits = append(splits, split{end, firm, next < len(s.tokens) && startsWithVerb(s.tokens[next:]) && !s.tokens[next].capitalised()})
		}
		end = max(end, next)
	}
	s.readings[p] = all
	return all
}

// continues sets where the step goes on after c, and reports whether it can.
func (s *Step) continues(c *Clause, end, next int) bool {
	c.Next = Place{next, c.carry}
	if c.carry != verify && end < next && s.tokens[end].word == "." {
		c.Next.carry = "" // a new sentence has its own verb
	}
	if s.Ends(c.Next) {
		return true
	}
	if c.Verb.Checks() && c.open && !startsWithVerb(s.tokens[next:]) && !s.certain(end, next) {
		return false // in "Verify A and B are hidden", A is no check of its own
	}
	if c.Verb.Checks() && c.trailing && (c.Op == Contains || c.Verb == Visible) && startsWithCommand(s.tokens[next:]) && !s.certain(end, next) {
		return false // in "The dialog shows Cancel and Delete", Delete is no command
	}
	if c.Verb == Claim && !s.certain(end, next) && !pivots[s.tokens[next-1].word] && !isSentence(s.tokens[next:s.endOfSentence(next)]) {
		return false // what follows says more of the same thing
	}
	if s.tokens[end].word == "and" && awaitsAnd(c.Text) || s.picturesGoOn(c, end, next) {
		return false
	}
	if s.listGoesOn(c, end, next) {
		return false
	}
	if s.tokens[end].word == ">" && c.Verb != Tap {
		return false
	}
	rest := s.At(c.Next)
	if !slices.ContainsFunc(rest, func(c *Clause) bool { return !c.Guess }) {
		c.Literal = true
		return s.certain(end, next)
	}
	borrowed := rest[len(rest)-1]
	if len(s.At(Place{at: next})) == 0 && borrowed.Verb.Touches() && borrowed.value == nil && !s.plainlyListed(end, next) {
		c.Ahead, c.Literal = borrowed.Target, true
	}
	return true
}

// listGoesOn reports whether a joint stands within a list of names, some of which read as commands.
func (s *Step) listGoesOn(c *Clause, end, next int) bool {
	rest := s.tokens[next:s.endOfSentence(next)]
	if next != end+1 || fullStops[s.tokens[end].word] {
		return false
	}
	// "… has Cancel and Confirm buttons"
	if c.Verb.Checks() && c.trailing || c.Verb == Command && c.Args[1] == "" {
		at := slices.IndexFunc(rest, func(t token) bool { return pluralNoun(t) != Anything })
		if at > 0 && at <= 2 && (rest[0].capitalised() && !rest[at].capitalised() && pluralNoun(rest[at]) <= Option || at == 1 && pluralNoun(rest[at]) == Button) {
			return true
		}
	}
	if c.Verb != Command || s.certain(end, next) {
		return false
	}
	// "Renew passport and Book flights are shown" asks for no renewal.
	if !articles[rest[0].word] && (c.Args[1] != "" || rest[0].capitalised()) && slices.ContainsFunc(rest, func(t token) bool { return t.word == "are" }) {
		return true
	}
	// "Add Milk and Tea to the cart"
	return c.Args[1] != "" && !startsWithCommand(rest) && !slices.ContainsFunc(lex(c.Text), func(t token) bool { return t.word == "to" || t.word == "from" }) &&
		slices.ContainsFunc(rest, func(t token) bool { return t.word == "to" || t.word == "from" }) && claimVerb(rest) < 0
}

// isSentence reports whether words have a subject and a predicate of their own.
func isSentence(ts tokens) bool {
	return claim(ts) != nil || ts[0].capitalised() && slices.ContainsFunc(readCheck(ts, false, false), func(c *Clause) bool { return c.Verb == InState })
}

// plainlyListed reports whether what follows a joint is surely another target for the same verb.
func (s *Step) plainlyListed(end, next int) bool {
	rest, _ := s.Sentence(Place{at: next})
	return s.tokens[next].quoted || s.tokens[end].word == ">" ||
		slices.ContainsFunc(s.tokens[end:next], func(t token) bool { return t.word == "then" }) && len(lex(rest)) <= 2
}

// awaitsAnd is true of a clause that stops halfway through "between A and B".
func awaitsAnd(text string) bool {
	ts := lex(text)
	at := slices.IndexFunc(ts, func(t token) bool { return t.word == "between" && !t.quoted })
	return at > 1 && !slices.ContainsFunc(ts[at:], func(t token) bool { return t.word == "and" }) && slices.ContainsFunc(ts[:at], func(t token) bool { return articles[t.word] })
}

// survives decides whether a reading may run over places where the step could have been divided.
// A label may, because the screen will confirm it. A typed value or a negative check has no such proof.
func survives(c *Clause, splits []split) bool {
	for _, sp := range splits {
		inValue := slices.ContainsFunc(c.value, func(t token) bool { return t.at == sp.at })
		switch {
		case c.Verb.Checks() && (!sp.firm || c.Also != nil && c.Negated && len(c.subject) > 0 && sp.at > c.subject[len(c.subject)-1].at):
		case c.Verb.Checks() && (c.Negated || c.Verb == Remember), c.Verb == Direct, c.Optional:
			return false
		case !c.Verb.Checks() && inValue && (c.Verb != Choose && (sp.firm || c.open) || c.Verb == Choose && sp.ordered):
			return false
		default:
			c.Literal, c.Each, c.Values = c.Literal || !inValue || c.Verb == Choose, nil, nil
		}
	}
	return true
}
