package grammar

import (
	"fmt"
	"slices"
)

// ParseCheck is Parse for a step that has to be a check, as Gherkin's Then is. It needs no "verify", and none
// of its readings acts on the app. A part that reads only as an action is refused.
func ParseCheck(text string) (*Step, error) {
	s, err := Parse(text)
	if err != nil {
		return nil, err
	}
	s.onlyChecks = true
	for p := s.Start(); !s.Ends(p); {
		if readings := s.At(p); len(readings) > 0 {
			p = readings[len(readings)-1].Next
			continue
		}
		sentence, next := s.Sentence(p)
		if isAction(lex(sentence)) {
			return nil, fmt.Errorf("a step after Then must be a check, and “%s” is an action: start its line with When or, if it is text on the screen, put it in quotes", sentence)
		}
		p = next
	}
	return s, nil
}

func (s *Step) read(ts tokens, carry string) []*Clause {
	if !s.onlyChecks {
		return read(ts, carry)
	}
	plain := read(ts, carry)
	checks := slices.DeleteFunc(slices.Clone(plain), acts)
	understood := len(checks) > 0 && (carry == verify || saysItChecks(ts) || !checks[0].Verb.Checks())
	if understood || startsWithVerb(pastOpenings(ts)) || retoldAction(ts) != nil || carry == verify && len(plain) == 0 {
		return checks
	}
	told := slices.DeleteFunc(read(supply(verify, ts), ""), acts)
	// "Log out" is no text to look for: that would pass beside the button, with nobody logged out.
	if len(checks) == 0 && isAction(ts) && !slices.ContainsFunc(told, func(c *Clause) bool { return c.subject != nil }) {
		return nil
	}
	if len(told) == 0 {
		return checks
	}
	for _, c := range told {
		c.Text = ts.raw()
	}
	return told
}

// acts is false of a check and of a pause.
func acts(c *Clause) bool {
	if c.Verb == Direct && c.Build != nil {
		action, _ := c.Build(c.Args) // one that cannot be built yet is no pause
		_, pauses := action.(Pause)
		return !pauses
	}
	return !c.Verb.Checks()
}

func isAction(ts tokens) bool {
	return !saysItChecks(ts) && startsWithVerb(pastOpenings(ts)) || slices.ContainsFunc(read(ts, ""), func(c *Clause) bool { return acts(c) && !c.Guess })
}

// saysItChecks is true of words that a "verify" before them would only hinder: "I make sure that…", "Alice sees…".
func saysItChecks(ts tokens) bool {
	_, n := checkVerbs.prefix(pastOpenings(ts))
	return n > 0 || len(ts) > 2 && isPersona(ts)
}

func pastOpenings(ts tokens) tokens {
	for {
		_, n := openings.prefix(ts)
		if n == 0 {
			return ts
		}
		ts = ts[n:]
	}
}
