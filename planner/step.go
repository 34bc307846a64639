package planner

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/screen"
)

// Input is one step as it is written, with its templates unexpanded.
type Input struct {
	Text string
	// File and Line are where it stands. Without File, that is the test's own.
	File string
	Line int
	// Twins are the lines at which the test has this same step.
	Twins []int
	Vars  func(name string) (string, bool)
	// Mask hides secrets in the step's words as they are hidden on the screens. It may be nil.
	Mask func(string) string
	// Following holds the steps that are sure to run after this one.
	Following []string
	// NoHeal fails the step if it would be healed.
	NoHeal bool
	// Check reads the step as a check, whatever its words, so that it never acts on the app.
	Check   bool
	Capture *Capture
}

// Capture takes a value from the screen once the step's clauses are done.
type Capture struct{ Variable, Method, Pattern, Selector, Description string }

// Step walks one step's clauses down the ladder.
type Step struct {
	planner  *Planner
	input    Input
	walk     *grounder.Walk
	captured bool
	clause   progress
	// unproven is set from a doubtful tap until the app has answered it.
	unproven *unproven
}

// progress is what has happened within the current clause.
type progress struct {
	began time.Time
	busy  bool
	// opened means that its list has been opened, so what it touches now is a value and not a target.
	opened bool
	// healing means that a wait has ended in a heal, which need not be waited for again.
	healing bool
	procedure
}

// Begin starts a step.
func (p *Planner) Begin(input Input) *Step {
	input.File = cmp.Or(input.File, p.options.File)
	lookup := input.Vars
	input.Vars = func(name string) (string, bool) {
		if lookup == nil {
			return "", false
		}
		value, ok := lookup(name)
		if ok {
			p.values[name] = value
		}
		return value, ok
	}
	return &Step{planner: p, input: input, walk: p.walk(input.Text, input), clause: progress{began: time.Now()}}
}

func (p *Planner) walk(text string, input Input) *grounder.Walk {
	return grounder.NewWalk(text, grounder.Test{Vars: input.Vars, Mask: input.Mask, History: &p.history, It: p.it, Check: input.Check})
}

// Finished reports whether no clause is left.
func (s *Step) Finished() bool {
	return s.walk.Done() && s.unproven == nil && (s.input.Capture == nil || s.captured)
}

// Decide answers the current clause on one screen.
func (s *Step) Decide(ctx context.Context, situation Situation) Decision {
	if err := s.planner.unreadable; err != nil {
		return Decision{Kind: Refuse, Rung: ByLock, Reason: Drifted, Message: "The accepted targets cannot be read: " + err.Error()}
	}
	s.clause.busy = s.clause.busy || situation.Screen.Busy
	s.planner.history.Saw(situation.Screen)
	t := &deciding{Step: s, Situation: situation}
	if s.unproven != nil {
		return t.prove()
	}
	if s.walk.Done() {
		return t.capture(ctx)
	}
	t.result = t.ground(ctx, s.walk)
	switch goal := s.planner.recall(s.walk.Clause()); {
	case s.clause.underway():
		return t.pursue(ctx, goal)
	case t.result.Outcome == match.Unparsed && t.result.Check, t.result.Free && t.result.Check && t.leavesToModel(goal):
		return t.judge(ctx, goal)
	case t.result.Outcome == match.Unparsed && t.result.Free && s.planner.options.Model == nil && !hasPlan(goal.accepted):
		return Decision{Kind: Wait, Rung: ByGrounder, Reason: Unparsed, Message: t.result.Message} // a control with those words may yet come
	case t.result.Outcome == match.Unparsed, len(goal.accepted.Moves) > 0 && !t.result.Check && (t.result.Free || len(t.result.Readings) == 0):
		return t.pursue(ctx, goal)
	case t.result.Check, t.result.Reading.ByPattern():
		return t.literal()
	case t.result.Outcome == match.Act && t.result.Target != nil:
		return t.confirm(ctx)
	case t.result.Outcome == match.Absent && !s.clause.opened && len(t.result.Readings) > 0:
		return t.search(ctx)
	}
	return t.literal()
}

// leavesToModel reports whether a statement in free words is for a model to judge, or for its stored verdict.
func (t *deciding) leavesToModel(goal known) bool {
	judged := goal.accepted.Judged != ""
	return judged && t.planner.options.Locked || t.result.Outcome != match.Pass && (judged || t.planner.options.Model != nil && t.Stalled)
}

// Advance takes note that a decision's action was performed, or its pass accepted.
func (s *Step) Advance(d Decision, _ *screen.Screen) {
	s.planner.it = cmp.Or(d.Target, s.planner.it)
	if d.Kind == Act {
		s.planner.history.Did(d.Action)
	}
	if d.commit != nil {
		d.commit()
	}
}

// deciding is what is known while one decision is made: the step, the screen, and what its words match there.
type deciding struct {
	*Step
	Situation
	result  grounder.Result
	indexed *identity.Page
}

func (t *deciding) ground(ctx context.Context, walk *grounder.Walk) grounder.Result {
	if t.Extras == nil {
		return walk.Ground(ctx, t.Screen, nil)
	}
	return walk.Ground(ctx, t.Screen, t.Extras)
}

func (t *deciding) page() *identity.Page {
	if t.indexed == nil {
		t.indexed = identity.NewPage(t.Screen)
		t.indexed.MadeUp = t.planner.madeUp()
	}
	return t.indexed
}

// literal passes on the grounder's word for a clause that has no identity to keep, as no assertion has.
func (t *deciding) literal() Decision {
	d := decision(t.result)
	if d.Kind != Act && d.Kind != Pass && d.Kind != Compare {
		return d
	}
	k := t.planner.recall(cmp.Or(t.result.Reading.Key, t.walk.Clause()))
	if t.planner.options.Locked {
		if k.source != ByLock && !t.clause.opened {
			return t.unlocked("has no entry for this step")
		}
		d.Rung = ByLock
	}
	return t.commit(d, t.result, &visit{known: k, did: lock.Entry{Step: k.key.Step}})
}

// commit makes advancing on d move the walk past result, and put v on the trail.
func (t *deciding) commit(d Decision, result grounder.Result, v *visit) Decision {
	d.commit = func() {
		t.walk.Advance(result)
		if t.clause.opened && v.did.Target == nil {
			v = nil
		}
		t.endClause(v)
		t.clause.opened = result.Opening
	}
	return d
}

func (t *deciding) endClause(v *visit) {
	if v != nil {
		v.screen = cmp.Or(t.clause.from, t.screenTitle())
		v.waited, v.busy = time.Since(t.clause.began), t.clause.busy
		t.planner.add(v)
	}
	t.clause = progress{began: time.Now()}
}

func (t *deciding) screenTitle() string {
	return t.blanker("").Blank(identity.Title(t.Screen, t.planner.madeUp()))
}

func (t *deciding) unlocked(problem string) Decision {
	return Decision{
		Kind: Refuse, Rung: ByLock, Reason: Drifted, Note: "Run once with --update-lock, and review the change",
		Message: fmt.Sprintf("%s %s on %s", filepath.Base(t.planner.options.lockPath()), problem, t.planner.options.Platform),
	}
}

// mayHeal is false where drift has to fail.
func (t *deciding) mayHeal() bool {
	return !t.planner.options.Strict && !t.planner.options.Locked && !t.input.NoHeal
}

func (t *deciding) fill(text string) string { return identity.Fill(text, t.input.Vars) }

// madeUp lists the made-up values so far. It also takes note of them as variables, since the app may show one that only a request has read.
func (p *Planner) madeUp() (values identity.MadeUp) {
	if p.options.MadeUp != nil {
		for name, value := range p.options.MadeUp {
			p.values[name], values = value, append(values, value)
		}
	}
	return values
}

// shortestStray is the shortest value that is taken for a variable's when the clause does not read it: "1" is everywhere.
const shortestStray = 4

// blanker holds the variables whose values may show in a target of the clause with this key.
func (t *deciding) blanker(key string) identity.Parameters {
	values := identity.Parameters{}
	t.planner.madeUp()
	for name, value := range t.planner.values {
		read := strings.Contains(key, identity.Placeholder(name))
		if read || len(value) >= shortestStray && !strings.Contains(identity.Fold(key), identity.Fold(value)) {
			values[name] = value
		}
	}
	return values
}

func (t *deciding) capture(ctx context.Context) Decision {
	want := t.input.Capture
	d := Decision{Kind: Pass, Rung: ByGrounder, commit: func() { t.captured = true }}
	if want.Method == "ai" {
		answer, instead := t.ask(ctx, Question{Clause: want.Description, Read: want.Description})
		switch {
		case instead != nil:
			return *instead
		case answer.Reply != Done:
			return Decision{Kind: Wait, Rung: ByModel, Reason: Absent, Message: "The model found no " + want.Description, Note: answer.Why}
		}
		d.Rung, d.Capture = ByModel, &Variable{want.Variable, answer.Value}
		return d
	}
	value, err := check.Capture(t.Screen, want.Method, want.Pattern, want.Selector)
	if err != nil {
		return Decision{Kind: Wait, Rung: ByGrounder, Reason: Absent, Message: err.Error()}
	}
	d.Capture = &Variable{want.Variable, value}
	return d
}
