package grounder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Outcome is what became of a clause on one screen.
type Outcome uint8

// The outcomes.
const (
	Absent Outcome = iota
	Act
	Pass
	Ambiguous
	Mismatch // a check that does not hold
	Unparsed
	Invalid // no screen can help: an unset variable, a step over a limit
)

// Match is how closely the step's words fit the target.
type Match uint8

// The kinds of match.
const (
	Exact   Match = iota
	Partial       // the step's words, among others or in an id
	Alike         // a synonym or an icon
)

// Result is the grounder's answer to the current clause.
type Result struct {
	Outcome Outcome
	Action  screen.Action
	Target  *screen.Element
	Match   Match
	// Check marks an assertion, and Negative one that something is not so.
	Check, Negative bool
	// Final marks a Mismatch that no later screen can change.
	Final bool
	// Opening marks an action after which the clause goes on, such as the tap that opens a list.
	Opening bool
	// Variable and Value are what a Pass captures.
	Variable, Value string

	Message    string
	Near       []string
	Candidates []Candidate
	Toward     screen.Direction
	Timeout    time.Duration

	// Reading is the one that was chosen, and Readings are all that act on an element.
	Reading  Reading
	Readings []Reading
	// Unfinished is the first later part of the step that no rule fits.
	Unfinished string

	// rank compares the readings of one clause.
	rank int
	// covered means that waiting may help and scrolling will not.
	covered bool
}

// Searchable reports whether scrolling might change the result.
func (r Result) Searchable() bool { return r.Outcome == Absent && !r.covered }

// Candidate is an element that came into question, and why it scored as it did.
type Candidate struct {
	Element *screen.Element
	Score   int
	Why     string
}

// mostShown bounds the candidates in a message or an explanation.
const mostShown = 5

func (f finding) explained() []Candidate {
	all := make([]Candidate, min(len(f.candidates), 2*mostShown))
	for i := range all {
		c := f.candidates[i]
		all[i] = Candidate{c.node.Element, c.score, c.explain()}
	}
	return all
}

func (c candidate) explain() string {
	how := "synonym among other words"
	switch {
	case strings.HasPrefix(c.why, "its ") || strings.HasPrefix(c.why, "the "):
		return c.why
	case c.grade == gradeExact:
		how = "exact"
	case c.grade >= gradeSpelling:
		how = "other spelling"
	case c.grade >= gradeSynonym:
		how = "synonym"
	case c.grade > gradeSynonymPart:
		how = "among other words"
	}
	why := how + ": " + c.why
	if c.text != c.node && c.text.Name != "" {
		why += " of " + c.text.String()
	}
	if c.node.owner == nil {
		why += "; not marked as a control"
	}
	return why
}

func (c candidate) match() Match {
	switch {
	case c.grade >= gradeSpelling && !strings.HasPrefix(c.why, "class"):
		return Exact
	case c.grade == gradePart:
		return Partial
	}
	return Alike
}

// refusal explains a finding with no single winner.
func (f *finder) refusal(found finding, readings []grammar.Target) Result {
	what := f.describe(readings)
	if found.tied > 1 {
		r := Result{Outcome: Ambiguous, Candidates: found.explained(), rank: found.score()}
		r.Message = fmt.Sprintf("%d things on screen could be %s", found.tied, what)
		for _, c := range found.candidates[:min(found.tied, mostShown)] {
			r.Near = append(r.Near, f.inContext(c.node))
		}
		return r
	}
	r := Result{Outcome: Absent, Message: "No " + what + " on screen"}
	label := f.label(principal(readings))
	for _, h := range f.matches(label, letters) {
		if h.node.Reach == screen.Reachable && h.node.owner == nil && !f.strict && f.onlyHeads(h.node) && !principal(readings).Positional() {
			r.Message = fmt.Sprintf("%s is only a title here. To touch it anyway, write: the %s title", what, what)
		}
		if h.node.Reach == screen.Covered {
			r.Message, r.covered = what+" is covered", true
			if h.node.Cover != nil {
				r.Message += " by " + h.node.Cover.String()
			}
		}
	}
	r.Near = f.closest(label)
	return r
}

// inContext names an element together with a text near it, which tells it from its twins.
func (p *page) inContext(n *node) string {
	for scope := n.parent; scope != nil; scope = scope.parent {
		for _, t := range p.textsIn(scope) {
			if !n.holds(t) && t.text != n.text && t.owner != n.owner || t.owner == nil && !n.holds(t) && t.text != n.text {
				return n.String() + " near " + strconv.Quote(firstLine(t.Name))
			}
		}
	}
	return n.String()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if runes := []rune(line); len(runes) > 40 {
		return string(runes[:39]) + "…"
	}
	return line
}

// principal is the reading of a phrase that a person would give: without its article and noun, and split at a preposition only around a quotation.
func principal(readings []grammar.Target) grammar.Target {
	var best grammar.Target
	for _, t := range readings {
		switch {
		case t.Quoted && !t.Literal, t.ByID:
			return t
		case t.Label != "" && !t.Literal && !t.Positional() && (best.Label == "" || best.Noun == grammar.Anything && t.Noun != grammar.Anything && !t.Noun.Holds()):
			best = t
		}
	}
	return best
}

func (f *finder) describe(readings []grammar.Target) string {
	t := principal(readings)
	what := strconv.Quote(f.label(t))
	if t.Anchor != nil {
		what += " by " + f.describe(t.Anchor)
	}
	return what
}

// closest lists what shares the most letter pairs with the label.
func (p *page) closest(label string) []string {
	var wanted [64]uint64
	pair := func(text string, i int) (word, bit uint) {
		h := uint(text[i])*67 + uint(text[i+1])
		return h / 64 % 64, h % 64
	}
	normal := words.Normal(label)
	for i := 0; i+1 < len(normal); i++ {
		word, bit := pair(normal, i)
		wanted[word] |= 1 << bit
	}
	var best []candidate
	for _, t := range p.texts {
		shared := 0
		for i := 0; i+1 < len(t.text); i++ {
			if word, bit := pair(t.text, i); wanted[word]&(1<<bit) != 0 {
				shared++
			}
		}
		likeness := 200 * min(shared, len(normal)) / (len(t.text) + len(normal))
		if likeness < 30 || t.onKeyboard || slices.ContainsFunc(best, func(c candidate) bool { return c.text.text == t.text }) {
			continue
		}
		shown := t
		if t.owner != nil && t.owner.Title() == t.Name {
			shown = t.owner
		}
		at, _ := slices.BinarySearchFunc(best, likeness, func(c candidate, likeness int) int { return 2*(likeness-c.score) - 1 })
		best = slices.Insert(best, at, candidate{node: shown, text: t, score: likeness})
		best = best[:min(len(best), 3)]
	}
	near := make([]string, len(best))
	for i, c := range best {
		near[i] = c.node.String()
	}
	return near
}
