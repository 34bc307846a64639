package match

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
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
	// Unsure marks a Mismatch for want of evidence either way, and a Pass whose evidence is scattered.
	Unsure bool
	// Opening marks an action after which the clause goes on, such as the tap that opens a list.
	Opening bool
	// Variable and Value are what a Pass captures.
	Variable, Value string
	// Picture is set for a picture check whose parts were found. The Outcome is Invalid to all but the runner.
	Picture *screen.Picture

	Message    string
	Near       []string
	Candidates []Explained
	Toward     screen.Direction
	Timeout    time.Duration

	// Called is the reading of the phrase that found Target.
	Called grammar.Target

	// Rank compares the readings of one clause.
	Rank int
	// covered means that waiting may help and scrolling will not.
	covered bool
}

// Searchable reports whether scrolling might change the result.
func (r Result) Searchable() bool { return r.Outcome == Absent && !r.covered }

// Explained is an element that came into question, and why it scored as it did.
type Explained struct {
	Element *screen.Element
	Score   int
	Why     string
}

// mostShown bounds the candidates in a message or an explanation.
const mostShown = 5

// Explained lists the best candidates, with each feature's part in their scores.
func (f Finding) Explained() []Explained {
	all := make([]Explained, min(len(f.Candidates), 2*mostShown))
	for i := range all {
		c := f.Candidates[i]
		all[i] = Explained{c.Node.Element, max(c.Score, 0), cmp.Or(c.Features.String(), c.Why)}
		if c.Text != c.Node && c.Text.Name != "" {
			all[i].Why += " (" + c.Text.String() + ")"
		}
	}
	return all
}

func (c Candidate) Match() Match {
	switch {
	case c.Grade >= GradeSpelling && !strings.HasPrefix(c.Why, "class"):
		return Exact
	case c.Grade == GradePart:
		return Partial
	}
	return Alike
}

// Refusal explains a finding with no single winner.
func (f *Finder) Refusal(found Finding, readings []grammar.Target) Result {
	if grammar.SelectorIn(readings) != nil {
		return f.Unselected(readings[0])
	}
	what := f.Describe(readings)
	if found.Tied > 1 {
		r := Result{Outcome: Ambiguous, Candidates: found.Explained(), Rank: found.Score()}
		r.Message = fmt.Sprintf("%d things on screen could be %s", found.Tied, what)
		for _, c := range found.Candidates[:min(found.Tied, mostShown)] {
			r.Near = append(r.Near, f.inContext(c.Node))
		}
		r.Near = toldApart(r.Near, found.Candidates)
		return r
	}
	r := Result{Outcome: Absent, Message: "No " + what + " on screen"}
	label := f.Label(Principal(readings))
	for _, h := range f.Matches(label, Letters) {
		if h.Node.Reach == screen.Reachable && h.Node.Owner == nil && !f.Strict && f.OnlyHeads(h.Node) && !Principal(readings).Positional() && layout.CaptionedKind(Principal(readings).Noun) == nil {
			r.Message = fmt.Sprintf("%s is only a title here. To touch it anyway, write: the %s title", what, what)
		}
		if h.Node.Reach == screen.Covered {
			r.Message, r.covered = what+" is covered", true
			if h.Node.Cover != nil {
				r.Message += " by " + h.Node.Cover.String()
			}
		}
	}
	r.Near = f.Closest(label)
	if t := Principal(readings); t.Label != "" && !f.Strict {
		beaten := slices.DeleteFunc(f.weighed(t, found.purpose, Meanings), func(c Candidate) bool { return c.Score >= score.None.Weight() })
		sortAndCount(beaten)
		r.Candidates = Finding{Candidates: beaten}.Explained()
	}
	return r
}

// toldApart adds its place to each name that another candidate has too.
func toldApart(names []string, candidates []Candidate) []string {
	told := slices.Clone(names)
	for i, name := range names {
		if slices.Contains(names[:i], name) || slices.Contains(names[i+1:], name) {
			at := candidates[i].Node.Bounds.Center()
			told[i] += fmt.Sprintf(" at %d,%d", at.X, at.Y)
		}
	}
	return told
}

// inContext names an element together with a text near it, which tells it from its twins.
func (p *Page) inContext(n *layout.Node) string {
	for scope := n.Parent; scope != nil; scope = scope.Parent {
		for _, t := range p.TextsIn(scope) {
			if !n.Holds(t) && t.Text != n.Text && t.Owner != n.Owner || t.Owner == nil && !n.Holds(t) && t.Text != n.Text {
				return n.String() + " near " + strconv.Quote(FirstLine(t.Name))
			}
		}
	}
	return n.String()
}

func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if runes := []rune(line); len(runes) > 40 {
		return string(runes[:39]) + "…"
	}
	return line
}

// Principal is the reading of a phrase that a person would give: without its article and noun, and split at a preposition only around a quotation.
func Principal(readings []grammar.Target) grammar.Target {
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

func (f *Finder) Describe(readings []grammar.Target) string {
	t := Principal(readings)
	what := strconv.Quote(f.Label(t))
	if t.Label == "" && len(readings) > 0 {
		what = strconv.Quote(f.Label(readings[0]))
	}
	if t.Anchor != nil {
		what += " by " + f.Describe(t.Anchor)
	}
	return what
}

// Closest lists what shares the most letter pairs with the label.
func (p *Page) Closest(label string) []string {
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
	var best []Candidate
	for _, t := range p.Texts {
		shared := 0
		for i := 0; i+1 < len(t.Text); i++ {
			if word, bit := pair(t.Text, i); wanted[word]&(1<<bit) != 0 {
				shared++
			}
		}
		likeness := 200 * min(shared, len(normal)) / (len(t.Text) + len(normal))
		if likeness < 30 || t.OnKeyboard || slices.ContainsFunc(best, func(c Candidate) bool { return c.Text.Text == t.Text }) {
			continue
		}
		shown := t
		if t.Owner != nil && t.Owner.Title() == t.Name {
			shown = t.Owner
		}
		at, _ := slices.BinarySearchFunc(best, likeness, func(c Candidate, likeness int) int { return 2*(likeness-c.Score) - 1 })
		best = slices.Insert(best, at, Candidate{Node: shown, Text: t, Score: likeness})
		best = best[:min(len(best), 3)]
	}
	near := make([]string, len(best))
	for i, c := range best {
		near[i] = c.Node.String()
	}
	return near
}
