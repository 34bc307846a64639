// Package planner turns a step and a screen into a decision. It does no device I/O.
package planner

import (
	"context"
	"time"

	"tapfarm/planner/screen"
)

// Kind is what the runner should do next.
type Kind string

// The kinds of decision.
const (
	// Act: perform Action. Target may still be disabled, covered or off screen:
	// getting it within reach is the runner's job.
	Act Kind = "act"
	// Pass: the current check holds on this screen.
	Pass Kind = "pass"
	// Compare: the current check holds if the screen looks like Picture's baseline.
	Compare Kind = "compare"
	// Scroll: what the clause names is not on this screen. Waiting or scrolling may bring it.
	Scroll Kind = "scroll"
	// Wait: the clause does not hold yet, and scrolling would not help.
	Wait Kind = "wait"
	// Refuse: no later screen can help.
	Refuse Kind = "refuse"
)

// Rung is the part of the ladder that made a decision.
type Rung string

// The rungs, from the cheapest and most reproducible down.
const (
	ByLock     Rung = "lock"
	ByCache    Rung = "cache"
	ByGrounder Rung = "grounder"
	ByMemory   Rung = "memory"
	ByHeal     Rung = "heal"
	ByModel    Rung = "model"
)

// Reason is why a clause did not resolve.
type Reason string

// The reasons.
const (
	Absent    Reason = "absent"
	Ambiguous Reason = "ambiguous"
	Unparsed  Reason = "unparsed"
	Mismatch  Reason = "mismatch" // a check that does not hold
	Drifted   Reason = "drift"    // a heal that is not allowed, or a missing or stale lock
)

// Decision is the answer to one clause of a step on one screen.
type Decision struct {
	Kind Kind
	Rung Rung
	// Action is set for Act.
	Action screen.Action
	// Picture is set for Compare.
	Picture *screen.Picture
	// Target is the element to touch, or the one that a check rests on, if any.
	Target *screen.Element
	// Negative marks a check that something is not there or not so.
	Negative bool
	// Check marks an assertion, and OnContent one about what the page shows, as opposed to its address or a variable.
	Check, OnContent bool
	// Inexact marks an action whose words fit Target only in part or in meaning, and Accepted one whose Target an earlier run took too.
	Inexact, Accepted bool
	// Pick marks a tap that gives a control its value.
	Pick *Pick
	// Capture marks a Pass that sets a variable.
	Capture *Variable
	// Healed says what changed, when Target is not what the step or its accepted identity names.
	Healed string

	// Reason, Message and Near explain Scroll, Wait and Refuse. Message is one
	// sentence with no full stop, such as: No "Place order" on screen.
	Reason  Reason
	Message string
	Near    []string
	// Note follows the candidates, such as: Not healed: "cancel" changes the meaning.
	Note string
	// Toward and Within say where to search, when a Scroll's step said so.
	Toward screen.Direction
	Within *screen.Element
	// Timeout is the clause's own ("wait up to 30s for…"), or 0.
	Timeout time.Duration

	// commit is what Step.Advance does with this decision.
	commit func()
}

// Pick is a choice that is made by tapping an option.
type Pick struct {
	// List is the control that was tapped to show the options, or nil if they were in view.
	List *screen.Element
}

// Variable is a value that later clauses and steps read as {{env:Name}}.
type Variable struct{ Name, Value string }

// Pause is the action of a step that asks for a fixed wait. The runner performs it.
type Pause struct{ For time.Duration }

// Verb is "wait".
func (Pause) Verb() string { return "wait" }

// Situation is what a decision is made from.
type Situation struct {
	// Screen has its secrets masked.
	Screen *screen.Screen
	// Stalled means that waiting and scrolling did not help, so that the heal
	// and model rungs may start. Without it, deciding is cheap and changes nothing.
	Stalled bool
	// Failed is why the last action of this clause verifiably did not happen.
	Failed error
	// Extras reads what is not in the tree. All of it is masked.
	// It is nil for a saved screen.
	Extras Extras
}

// Extras is the runner's way to the things that few steps need.
type Extras interface {
	screen.Logger
	screen.Storage
	Screenshot(ctx context.Context) ([]byte, error)
}
