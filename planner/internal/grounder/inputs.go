package grounder

import (
	"context"
	"iter"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/screen"
)

// Ahead answers each clause that is left on one screen, as if none of them changed it. The walk stays where it is.
func (w *Walk) Ahead(ctx context.Context, s *screen.Screen) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for ahead, p := *w, match.NewPage(s); !ahead.Done(); {
			r := ahead.ground(ctx, p, nil)
			if !yield(r) || r.Reading.clause == nil {
				return
			}
			ahead.moveTo(r.Reading.clause.Next)
		}
	}
}

// ControlChecked is the control whose value or position a check is about, or nil.
func (r Result) ControlChecked() *screen.Element {
	c := r.Reading.clause
	if c == nil || c.Verb != grammar.HasValue && (c.Verb != grammar.InState || !holdingStates[c.State]) {
		return nil
	}
	g := r.Reading.grounding
	named := g.Find(c.Target, match.Locating)
	for _, purpose := range [...]match.Purpose{match.Typing, match.Choosing, match.Toggling} {
		found := g.Find(c.Target, purpose)
		if control, ok := found.Single(); ok && found.Grade() >= named.Grade() {
			return control.Node.Element
		}
	}
	return nil
}

// holdingStates say what a control holds, as "enabled" and "focused" do not.
var holdingStates = map[grammar.State]bool{grammar.On: true, grammar.Off: true, grammar.Selected: true, grammar.Empty: true, grammar.Done: true}

// LeavesAlone reports whether an action is sure not to send off or replace what control holds.
func (r Result) LeavesAlone(control *screen.Element) bool {
	switch action := r.Action.(type) {
	case screen.Type, screen.Clear, screen.Set, screen.Select:
		return r.Target != nil && r.Target != control && !r.Opening
	case screen.Press:
		return action.Key == "Tab"
	case screen.HideKeyboard, grammar.Pause:
		return true
	}
	return false
}

// Picks reports whether the result is a tap that chooses a value, and which control was tapped to show the options.
func (r Result) Picks() (list *screen.Element, picks bool) {
	c := r.Reading.clause
	if _, taps := r.Action.(screen.Tap); !taps || c == nil || r.Opening || r.Target == nil {
		return nil, false
	}
	if walk := r.Reading.grounding.walk; walk.opened {
		list = walk.it
	}
	return list, c.Verb == grammar.Choose || c.Verb == grammar.Assign || c.Verb == grammar.Turn
}

// OnContent reports whether a check, which rests on target, is about what the page shows or answered.
func (r Reading) OnContent(target *screen.Element) bool {
	if r.clause == nil {
		return false
	}
	switch r.clause.Verb {
	case grammar.PageURL, grammar.Compare, grammar.Stored, grammar.Remember:
		return false
	case grammar.Visible:
		return target != nil // "the page has loaded" is true of any page
	}
	return true
}
