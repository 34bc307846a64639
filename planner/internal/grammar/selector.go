package grammar

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// Selector names elements by patterns. Unlike a label it has one reading, no synonyms and no healing.
type Selector struct {
	Text, ID Pattern
	// States says what the element must be, or must not be.
	States map[State]bool
	// Ordinal counts from 1, or from -1 at the end. 0 takes the first control, or else the first match.
	Ordinal int
	Links   []Tie
}

// Tie links a selector to another.
type Tie struct {
	Kind LinkKind
	To   *Selector
}

// LinkKind is how an element stands to another, in the tree or on the screen.
type LinkKind uint8

// The kinds of link.
const (
	Inside LinkKind = iota + 1
	Containing
	ParentOf
	Lower
	Higher
	FurtherLeft
	FurtherRight
)

var (
	links = lexiconOf(map[LinkKind]string{
		Inside: "inside, in, within", Containing: "containing", ParentOf: "directly containing", Lower: "below, under", Higher: "above",
		FurtherLeft: "left of, to the left of", FurtherRight: "right of, to the right of",
	})
	selectorStates = map[string]struct {
		state State
		is    bool
	}{
		"enabled": {Enabled, true}, "disabled": {Enabled, false}, "checked": {On, true}, "unchecked": {On, false},
		"selected": {Selected, true}, "unselected": {Selected, false}, "focused": {Focused, true}, "unfocused": {Focused, false},
	}
	// beforePatterns are the words after which a slash may open a pattern. After others, as in "Go to /cart", it starts a path.
	beforePatterns = words.Set("tap click press hold hover on over verify assert expect that for until and then the id inside in into within containing below under above of " +
		"remember clear drag toggle off match matches see are last")
	// selectingVerbs take a selector for their target.
	selectingVerbs = []Verb{Looks, Tap, DoubleTap, LongPress, RightClick, Hover, Type, Clear, Turn, Toggle, Drag, Paste, Press, Scroll, Swipe, Pinch, Copy, ScrollTo, Remember, Visible, InState, HasValue, Order, Looks}
)

// Pattern is a regular expression as it is written, with its slashes and templates.
type Pattern string

var templates = regexp.MustCompile(`\{\{\s*\w+\s*:[^{}]*\}\}`)

// Matcher tests whole texts against the pattern, ignoring case. A text that equals the pattern matches too, so that /Total (net)/ needs
// no escapes. fill gives a template's value, which may be a pattern itself or a plain text such as "$8.75".
func (p Pattern) Matcher(fill func(string) string) (func(text string) bool, error) {
	source := strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(string(p[1 : len(p)-1]))
	var empty string
	plain := templates.ReplaceAllStringFunc(source, fill)
	escaped := templates.ReplaceAllStringFunc(source, func(template string) string {
		value := fill(template)
		if value == "" {
			empty = template
		}
		return regexp.QuoteMeta(value)
	})
	if empty != "" {
		return nil, fmt.Errorf("%s is empty, so %s would prove nothing", empty, p)
	}
	whole, err := compileWhole(escaped)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid pattern: %w", p, err)
	}
	nested := whole
	// A masked secret would read as a class of letters.
	if plain != escaped && !strings.Contains(plain, "[secret:") {
		if expression, err := compileWhole(plain); err == nil {
			nested = expression
		}
	}
	matches := func(text string) bool {
		return text == plain || text == string(p) || whole.MatchString(text) || nested != whole && nested.MatchString(text)
	}
	return func(text string) bool {
		return matches(text) || strings.Contains(text, "\n") && matches(strings.ReplaceAll(text, "\n", " "))
	}, nil
}

func compileWhole(source string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(source); err != nil { // "a)(b" would be valid inside a group
		return nil, err
	}
	if strings.LastIndex(source, `\Q`) > strings.LastIndex(source, `\E`) {
		source += `\E`
	}
	return regexp.Compile(`(?ism)\A(?:` + source + `)\z`)
}

// badPattern is the fault of the step's first pattern that is not valid.
func (s *Step) badPattern() error {
	for _, t := range s.tokens {
		if t.pattern {
			if _, err := Pattern(t.raw).Matcher(func(string) string { return "1" }); err != nil {
				return err
			}
		}
	}
	return nil
}

// patternLength is the length of the /pattern/ that rest starts with, or 0.
func patternLength(before tokens, rest string) int {
	if len(rest) < 3 || rest[0] != '/' || rest[1] == ' ' || rest[1] == '/' || !leadsToPattern(before) {
		return 0
	}
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '/':
			if after := strings.TrimLeft(rest[i+1:], ".,;"); after == "" || isSpace(rune(after[0])) {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

func leadsToPattern(before tokens) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1:]
	if last[0].word == "to" {
		return slices.ContainsFunc(before[max(0, len(before)-3):], func(t token) bool { return t.word == "scroll" || t.pattern })
	}
	_, ordinal := ordinalOf(last)
	_, state := selectorStates[last[0].word]
	return beforePatterns[last[0].word] || last[0].isMark() || ordinal > 0 || state
}

func hasPattern(ts tokens) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.pattern })
}

// selectorOf reads "the second enabled /Add.*/ inside the element with id /cart/". Every link is the first element's.
func selectorOf(ts tokens) *Selector {
	if !hasPattern(ts) {
		return nil
	}
	s, rest := selectorHead(ts)
	for s != nil && len(rest) > 0 {
		kind, n := links.prefix(rest)
		var to *Selector
		if to, rest = selectorHead(rest[n:]); n == 0 || to == nil {
			return nil
		}
		s.Links = append(s.Links, Tie{kind, to})
	}
	return s
}

func selectorHead(ts tokens) (*Selector, tokens) {
	s := &Selector{States: map[State]bool{}}
	if len(ts) > 1 && articles[ts[0].word] {
		ts = ts[1:]
	}
	if len(ts) > 1 {
		var n int
		if s.Ordinal, n = ordinalOf(ts); s.Ordinal > 0 && ts[min(n, len(ts)-1)].word == "last" {
			s.Ordinal, n = -s.Ordinal, n+1
		}
		ts = ts[min(n, len(ts)):]
	}
	for ; len(ts) > 0 && selectorStates[ts[0].word].state != ""; ts = ts[1:] {
		wanted := selectorStates[ts[0].word]
		s.States[wanted.state] = wanted.is
	}
	switch {
	case len(ts) > 0 && ts[0].pattern:
		s.Text = Pattern(ts[0].raw)
	case len(ts) == 0 || ts[0].word != "element":
		return nil, nil
	}
	if ts = ts[1:]; len(ts) > 2 && ts.spells(phrase{"with", "id"}) && ts[2].pattern {
		s.ID, ts = Pattern(ts[2].raw), ts[3:]
	}
	return s, ts
}

// Selector is the clause's target, if that is named by patterns.
func (c *Clause) Selector() *Selector { return SelectorIn(c.Target) }

// SelectorIn is the selector that a phrase was read as, or nil.
func SelectorIn(readings []Target) *Selector {
	if len(readings) == 0 {
		return nil
	}
	return readings[0].Selector
}

// withPatternsRead drops the readings that would take a pattern for a label's words.
func withPatternsRead(clauses []*Clause, ts tokens) []*Clause {
	if !hasPattern(ts) {
		return clauses
	}
	stray := func(readings []Target) bool {
		return SelectorIn(readings) == nil && slices.ContainsFunc(readings, func(t Target) bool {
			return slices.ContainsFunc(ts, func(p token) bool { return p.pattern && strings.Contains(t.Label, p.raw) })
		})
	}
	return slices.DeleteFunc(clauses, func(c *Clause) bool {
		if c.Selector() != nil {
			c.Each = nil
			return !slices.Contains(selectingVerbs, c.Verb) || c.Verb == Visible && c.Other != nil || c.Verb == HasValue && hasPattern(c.value) && c.Pattern == ""
		}
		return c.Verb == Claim || stray(c.Target) || stray(c.Other) || c.Verb.Checks() && len(c.value) > 1 && hasPattern(c.value)
	})
}
