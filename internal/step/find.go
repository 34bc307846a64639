package step

import (
	"context"
	"slices"
	"time"

	"tapfarm/planner/screen"
)

// foundStill sees with a find, in place of a second read, that a target which one read has shown is at rest.
// A find says nothing of the rest of the screen, so it serves only where that read has left nothing else to wait for.
func (c *clause) foundStill(ctx context.Context, target *screen.Element) bool {
	w := &c.watch
	finder, can := c.driver.(screen.Finder)
	answered := w.justActed && (w.changed || w.inputShown) && !w.now.screen.Busy && w.now.screen.Incomplete == ""
	if !can || !answered || w.stale || target.Reach != screen.Reachable || target.Disabled {
		return false
	}
	sought := []*screen.Element{target}
	if s := w.now.screen; !s.Keyboard.Empty() && (w.earlier == nil || w.earlier.screen.Keyboard != s.Keyboard) {
		// It may still be sliding over the target.
		at := slices.IndexFunc(s.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleKeyboard })
		if at < 0 {
			return false
		}
		sought = []*screen.Element{s.Elements[at], target}
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	for _, e := range sought {
		if !finder.InPlace(ctx, e) {
			return false
		}
	}
	// Within one frame a moving thing looks still. And what covers the target is known from the read
	// alone, which must be no older than the start of a second read would be by now.
	age := time.Since(w.now.ended)
	return age >= frame && age < max(freshFor, w.now.ended.Sub(w.now.started))
}
