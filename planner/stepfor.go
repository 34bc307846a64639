package planner

import (
	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/screen"
)

// StepFor is the shortest step that works an element and resolves to no other on its screen: it taps
// it, turns a switch to its other position, or puts text into a field or select. ok is false if there is no such wording.
func StepFor(s *screen.Screen, e *screen.Element, text string) (step string, ok bool) {
	return grounder.StepFor(s, e, text)
}
