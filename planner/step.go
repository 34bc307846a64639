package planner

import (
	"context"

	"tapfarm/planner/screen"
)

// Input is one step as it is written, with its templates unexpanded.
type Input struct {
	Text string
	// File and Line are where it stands. Without File, that is the test's own.
	File string
	Line int
	Vars func(name string) (string, bool)
	// NoHeal fails the step if it would be healed.
	NoHeal bool
	// Condition marks the check of an `if`, which may be false and so is in no lock.
	Condition bool
	Capture   *Capture
}

// Capture takes a value from the screen once the step's clauses are done.
type Capture struct{ Variable, Method, Pattern, Selector, Description string }

// Step is one step on its way down the ladder.
type Step struct{}

// Begin starts a step.
func (p *Planner) Begin(Input) *Step { return &Step{} }

// Finished reports whether no clause is left.
func (s *Step) Finished() bool { return false }

// Decide refuses every step until the ladder has a grounder.
func (s *Step) Decide(context.Context, Situation) Decision {
	return Decision{Kind: Refuse, Reason: Unparsed, Message: "This build has no grounder"}
}

// Advance takes note that a decision was carried out.
func (s *Step) Advance(Decision, *screen.Screen) {}
