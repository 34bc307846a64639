package planner

import (
	"context"

	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/screen"
)

// Next is what a test does after an input.
type Next int

// The things that may come next.
const (
	ChecksNothing Next = iota
	ChecksOther        // its next check is about something else
	ChecksControl      // its next check says what the control should hold
)

// Next looks ahead from the current clause, past other inputs and checks of other controls' values. It changes nothing.
func (s *Step) Next(ctx context.Context, on *screen.Screen, control *screen.Element) Next {
	walks := []*grounder.Walk{s.walk}
	for _, text := range s.input.Following {
		walks = append(walks, s.planner.walk(text, s.input))
	}
	next := ChecksNothing
	for _, walk := range walks {
		for r := range walk.Ahead(ctx, on) {
			switch subject := r.ControlChecked(); {
			case subject == control:
				return ChecksControl
			case subject != nil:
				next = ChecksOther
			case r.Check:
				return ChecksOther
			case !r.LeavesAlone(control):
				return next
			}
		}
	}
	return next
}
