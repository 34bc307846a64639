// Package grounder walks through a step's clauses, and turns each into an action or a verdict.
package grounder

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Result is the answer to the current clause, with the readings that it was chosen from.
type Result struct {
	match.Result
	// Reading is the one that was chosen, and Readings are all that act on an element.
	Reading  Reading
	Readings []Reading
	// Free means that the clause is of no known form, and is left to a model if its words are not on screen.
	Free bool
	// Unfinished is the first later part of the step that no rule fits.
	Unfinished string
}

// Walk goes through one step's clauses, each on the screen as it is by then.
type Walk struct {
	step    *grammar.Step
	invalid error
	test    Test
	place   grammar.Place

	// captured holds what this step has set, and it the element that its last clause was about.
	captured map[string]string
	it       *screen.Element
	// begun is a clause that is partly done: opened, or done some of its times.
	begun  *grammar.Clause
	opened bool
	times  int
	loop   loop
}

// Test is what a step knows of the test that it is in. Each part may be nil.
type Test struct {
	// Vars fills in {{env:…}}, {{random:…}} and {{date:…}}.
	Vars func(name string) (string, bool)
	// Mask hides secrets in a text, as they are hidden on the screens.
	Mask    func(string) string
	History *check.History
	// It is what the step before was about.
	It *screen.Element
	// Check means that the step has to be one.
	Check bool
}

// NewWalk starts a step.
func NewWalk(text string, test Test) *Walk {
	if test.History == nil {
		test.History = &check.History{}
	}
	w := &Walk{test: test, it: test.It}
	parse := grammar.Parse
	if test.Check {
		parse = grammar.ParseCheck
	}
	if w.step, w.invalid = parse(text); w.invalid == nil {
		w.place = w.step.Start()
	}
	return w
}

// Done reports whether no clause is left.
func (w *Walk) Done() bool { return w.invalid == nil && w.step.Ends(w.place) }

// NeedsModel reports whether some part of what is left fits no rule.
func (w *Walk) NeedsModel() bool {
	if w.invalid != nil {
		return false
	}
	_, unparsed := w.step.Likeliest(w.place)
	return unparsed != ""
}

// Clause is the current clause as it reads without a screen, or the words that no rule fits.
func (w *Walk) Clause() string {
	text, _ := w.current()
	return text
}

// Skip passes over Clause, which something else has carried out.
func (w *Walk) Skip() {
	if w.invalid == nil {
		_, next := w.current()
		w.moveTo(next)
	}
}

func (w *Walk) current() (string, grammar.Place) {
	switch {
	case w.invalid != nil:
		return "", w.place
	case w.begun != nil:
		return w.begun.Text, w.begun.Next
	case w.Done() || len(w.step.At(w.place)) == 0:
		return w.step.Sentence(w.place)
	}
	clauses, _ := w.step.Likeliest(w.place)
	return clauses[0].Text, clauses[0].Next
}

func (w *Walk) moveTo(next grammar.Place) {
	w.place, w.begun, w.opened, w.times, w.loop = next, nil, false, 0, loop{}
}

// Advance takes note that a result's action was performed, or its pass accepted.
func (w *Walk) Advance(r Result) {
	c := r.Reading.clause
	if c == nil {
		return
	}
	if r.Target != nil {
		w.it = r.Target
	}
	if r.Variable != "" {
		if w.captured == nil {
			w.captured = map[string]string{}
		}
		w.captured[r.Variable] = r.Value
	}
	switch {
	case r.Opening:
		w.begun, w.opened, w.loop = c, true, r.Reading.grounding.next
	case w.times+1 < c.Times && r.Outcome == match.Act:
		w.begun, w.opened = c, false
		w.times++
	default:
		w.moveTo(c.Next)
	}
}

// Ground answers the current clause. It changes nothing. extras may be nil.
func (w *Walk) Ground(ctx context.Context, s *screen.Screen, extras check.Extras) Result {
	return w.ground(ctx, match.NewPage(s), extras)
}

func (w *Walk) ground(ctx context.Context, p *match.Page, extras check.Extras) Result {
	if w.invalid != nil {
		message := w.invalid.Error()
		return Result{Result: match.Result{Outcome: match.Invalid, Message: strings.ToUpper(message[:1]) + message[1:]}}
	}
	clauses := w.step.At(w.place)
	if w.begun != nil {
		clauses = []*grammar.Clause{w.begun}
	}
	if len(clauses) == 0 {
		text := w.Clause()
		return Result{Result: match.Result{Outcome: match.Unparsed, Check: w.test.Check || grammar.IsCheck(text), Message: unreadable(text)}}
	}
	results := make([]Result, len(clauses))
	var readings []Reading
	for i, c := range clauses {
		if results[i] = w.grounding(p, c, extras).resolve(ctx); c.Verb.Touches() && !w.opened && c.Ahead == nil && c.Target != nil {
			readings = append(readings, results[i].Reading)
		}
	}
	r := best(results)
	r.Readings = readings
	r.Free = !slices.ContainsFunc(clauses, func(c *grammar.Clause) bool { return !c.IsFree() })
	if at := slices.IndexFunc(readings, func(other Reading) bool { return other.clause == r.Reading.clause }); at > 0 {
		readings[0], readings[at] = readings[at], readings[0]
	}
	_, r.Unfinished = w.step.Likeliest(r.Reading.clause.Next)
	return r
}

func unreadable(clause string) string {
	return fmt.Sprintf("%q is not a step that tapfarm can read without a model", clause)
}

// best chooses among the readings of a clause.
func best(results []Result) Result {
	winner := 0
	for i, r := range results {
		// A negative check passes on words that were read wrongly, so it has to hold however they are read.
		if r.Outcome == match.Pass && r.Negative && r.Check && r.Reading.clause.Verb != grammar.FieldErrors && slices.ContainsFunc(results, func(o Result) bool {
			return o.Negative && o.Outcome == match.Mismatch && !o.Unsure && o.Reading.Text == r.Reading.Text
		}) {
			results[i].Rank = -1
		}
		if (r.Outcome == match.Pass || r.Target != nil) && r.Reading.clause.Verb == grammar.Claim && slices.ContainsFunc(results, func(o Result) bool { return o.refutes(r) }) {
			results[i].Rank = -1
		}
		// A check on a list is not met by a text that has the same words.
		if r.Outcome == match.Pass && !r.Reading.clause.Listed && slices.ContainsFunc(results, func(o Result) bool {
			return o.Reading.clause.Listed && o.Outcome == match.Mismatch && o.Reading.Text == r.Reading.Text
		}) {
			results[i].Rank = -1
		}
		lead := results[i].Rank - results[winner].Rank
		// Of readings that all came to nothing, the shortest makes the clearest message.
		if lead > 0 || lead == 0 && r.Rank == 0 && r.Reading.clause.Ahead == nil && len(r.Reading.Text) < len(results[winner].Reading.Text) {
			winner = i
		}
	}
	return results[winner]
}

// refutes reports whether a reading of known form found its subject, and found it otherwise than the step says.
func (r Result) refutes(claim Result) bool {
	c := r.Reading.clause
	if c.Sum != nil && r.Outcome != match.Pass && r.Rank >= check.RankMismatch {
		return true
	}
	if c.Verb == grammar.HasValue {
		if r.Outcome != match.Mismatch || r.Target == nil || !c.HasPlainValue() {
			return false
		}
		g := r.Reading.grounding
		caption := strings.EqualFold(strings.TrimSuffix(r.Target.Name, ":"), r.Reading.Label) && !g.IsTitle(g.Of(r.Target))
		return (caption || c.NamesItsSubject()) && (caption && claim.Unsure || strings.ContainsAny(c.Value, "0123456789") || c.Op != grammar.Equals && (caption || claim.Unsure || c.Op != grammar.Contains) || c.Op == grammar.Equals && (c.Quoted || c.Value != strings.ToLower(c.Value)))
	}
	return r.Outcome == match.Mismatch && !r.Unsure && c.Verb.Checks() && (c.Verb != grammar.Visible || !c.Negated || r.Target == nil)
}

// grounding is one reading of a clause on one page.
type grounding struct {
	match.Finder
	*grammar.Clause
	walk   *Walk
	extras check.Extras
	unset  string
	// next is how far a loop will have come after this round.
	next loop
}

func (w *Walk) grounding(p *match.Page, c *grammar.Clause, extras check.Extras) *grounding {
	g := &grounding{Finder: match.Finder{Page: p, It: w.it, Strict: c.Verb.Checks() && c.Verb != grammar.ScrollTo, Spelled: c.Literal}, Clause: c, walk: w, extras: extras}
	g.Fill = g.shown
	return g
}

func (g *grounding) resolve(ctx context.Context) Result {
	var r match.Result
	switch {
	case g.Verb.Checks():
		r = check.Judge(ctx, &g.Finder, g.Clause, check.Context{Extras: g.extras, History: g.walk.test.History, Unmasked: g.typed})
		if r.Outcome == match.Pass && g.Also != nil {
			r = g.also(ctx, r)
		}
	case g.Until != nil:
		r = g.until(ctx)
	case g.Ahead != nil && g.Find(g.Ahead, match.Touching).Tied == 0:
		r = match.Result{Outcome: match.Absent, Message: "No " + g.Describe(g.Ahead) + " on screen", Rank: -1}
	default:
		if r = g.act(); r.Rank > 0 {
			r.Rank = max(1, r.Rank-g.Doubt*match.OffAddress)
		}
	}
	if g.Fold != "" && g.walk.loop.rounds > 0 && r.Outcome == match.Absent {
		r = match.Result{Outcome: match.Pass, Rank: 1} // "Show more" has become "Show less"
	}
	if g.Optional && r.Outcome == match.Absent && !g.Blank() {
		r = match.Result{Outcome: match.Pass, Negative: true, Rank: 1}
	}
	return g.signed(r)
}

// also judges the second half of "… is visible and enabled", once the first has passed.
func (g *grounding) also(ctx context.Context, first match.Result) match.Result {
	r := g.judgeAll(ctx, g.Also)
	r.Negative, r.Rank = r.Negative || first.Negative, max(r.Rank, check.RankMismatch+2)
	return r
}

func (g *grounding) judgeAll(ctx context.Context, readings []*grammar.Clause) match.Result {
	results := make([]Result, len(readings))
	for i, c := range readings {
		results[i] = g.walk.grounding(g.Page, c, g.extras).resolve(ctx)
	}
	return best(results).Result
}

// signed completes a result with what every result of this reading has.
func (g *grounding) signed(r match.Result) Result {
	if g.unset != "" {
		r = match.Result{Outcome: match.Invalid, Message: "The variable " + g.unset + " is not set", Rank: 2 * match.GradeExact}
	}
	t := r.Called
	if t.Label == "" {
		t = match.Principal(g.Target)
	}
	r.Timeout = g.Timeout
	return Result{Result: r, Reading: Reading{Key: g.Key, Text: g.Text, Label: t.Label, Quoted: t.Quoted, Positional: t.Positional(), clause: g.Clause, grounding: g}}
}

// The third group is a made-up value, which Vars knows by all that stands between the braces.
var template = regexp.MustCompile(`\{\{(?:\s*(env|secret)\s*:\s*([^{}\s]+)\s*|(\s*(?:random|date)\s*:[^{}]*))\}\}`)

// Variables lists the variables that a step reads.
func Variables(text string) []string {
	var names []string
	for _, parts := range template.FindAllStringSubmatch(text, -1) {
		if parts[1] == "env" && !slices.Contains(names, parts[2]) {
			names = append(names, parts[2])
		}
	}
	return names
}

// typed fills in the variables of an action's text. The runner fills in secrets, at the last moment.
func (g *grounding) typed(text string) string { return g.expand(text, false) }

// shown fills in a text that is compared with the screen, where secrets are masked.
func (g *grounding) shown(text string) string {
	if text = g.expand(text, true); g.walk.test.Mask != nil {
		return g.walk.test.Mask(text)
	}
	return text
}

func (g *grounding) expand(text string, masked bool) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return template.ReplaceAllStringFunc(text, func(written string) string {
		parts := template.FindStringSubmatch(written)
		if parts[1] == "secret" {
			if masked {
				return "[secret:" + parts[2] + "]"
			}
			return written
		}
		name := parts[2] + parts[3]
		value, ok := g.walk.captured[name]
		if !ok && g.walk.test.Vars != nil {
			value, ok = g.walk.test.Vars(name)
		}
		if !ok {
			g.unset = name
		}
		return value
	})
}

// Reading is one way to read the current clause.
type Reading struct {
	// Key is the clause with its spelling evened out and its value blanked, and Text the clause as written.
	Key, Text string
	// Label is how it names its target, with templates unexpanded.
	Label              string
	Quoted, Positional bool

	clause    *grammar.Clause
	grounding *grounding
}

// Accepts reports whether the reading's action can be done to an element of the screen that it was grounded on.
func (r Reading) Accepts(e *screen.Element) bool { return r.On(e).Outcome == match.Act }

// On is the reading's action on another element of that screen.
func (r Reading) On(e *screen.Element) Result {
	g := r.grounding
	n := g.Of(e)
	if kind := g.purpose().Kind(); kind != nil && !kind(n) && g.Verb != grammar.Choose && g.Verb != grammar.Upload && (g.Verb != grammar.Assign || !layout.IsChoice(n)) {
		if n = g.Only(n, kind); n == nil {
			return g.signed(match.Result{Outcome: match.Absent, Message: e.String() + " is not that kind of control"})
		}
	}
	return g.signed(g.actOn(n))
}
