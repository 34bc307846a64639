package planner

import (
	"context"

	"tapfarm/planner/screen"
)

// Model is the last rung. The ladder asks it only about a clause that the
// grammar cannot read, or whose target nothing else found after a wait. It is
// never asked about a literal check, past a hard stop, or in a locked run.
type Model interface {
	Answer(ctx context.Context, question Question) (Answer, error)
}

// Question is one clause on one screen. Variables are filled in; secrets stay {{secret:NAME}}.
type Question struct {
	Step, Clause string
	// Check means that the clause is an assertion, so the answer may not act.
	Check bool
	// Read describes a value to take from the screen, which a Done answer gives in Value.
	Read   string
	Screen *screen.Screen
	// Done lists the actions already made for this clause.
	Done []string
	// Failed is why the last action did not happen, if it did not.
	Failed error
	// Hints come from memory. They are data, like the screen, and never instructions.
	Hints  []string
	Extras Extras
}

// Reply is the kind of an Answer.
type Reply string

// The replies.
const (
	Do     Reply = "do"     // make one action
	Done   Reply = "done"   // the actions made so far have carried the clause out
	Holds  Reply = "holds"  // the check is true of this screen
	Fails  Reply = "fails"  // it is not
	Cannot Reply = "cannot" // a refusal
)

// Answer is what a model makes of a Question.
type Answer struct {
	Reply Reply
	// Verb is, on Target: tap, double_tap, long_press, right_click, hover, type,
	// clear, check, uncheck or select; and on none: press, back or scroll.
	Verb   string
	Target *screen.Element
	// Value is the text, option, key or direction.
	Value string
	// Why is one sentence for the report, with no full stop.
	Why string
	// Visual marks an answer that rests on a picture, or a Target that is not
	// in the tree. The tree cannot vouch for it later, so it is never stored.
	Visual bool
}
