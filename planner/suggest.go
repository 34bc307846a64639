package planner

import (
	"context"

	"tapfarm/planner/screen"
)

// Suggestions are up to three whole steps to write instead of one that was refused on a screen. In each, only
// the refused clause differs, and it resolves there. None names an opposite or a destructive control, or expects another value.
func (s *Step) Suggestions(ctx context.Context, on *screen.Screen) []string {
	return s.walk.Suggest(ctx, on)
}

// Remainder is what is left to do of a text that replaces this step: all of it, less the clauses at its start that are done.
func (s *Step) Remainder(text string) string { return s.walk.Remainder(text) }
