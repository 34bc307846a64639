package grounder

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// atCursor types or erases wherever the focus is, and leaves the rest of the field alone.
func (g *grounding) atCursor() match.Result {
	at := slices.IndexFunc(g.Nodes, func(n layout.Node) bool { return n.Focused && layout.IsField(&n) })
	// iOS does not say which field has the focus, and a simulator may show no keyboard.
	if at < 0 && g.Keyboard.Empty() && (g.Platform != screen.IOS || len(g.Previous(match.Typing)) == 0) {
		return match.Result{Outcome: match.Mismatch, Message: "No field has the focus: tap one first", Rank: rankUntargeted}
	}
	if g.Verb == grammar.Insert {
		return untargeted(screen.Type{Text: g.typed(g.Value)})
	}
	count, _ := strconv.Atoi(g.Value) // the grammar has read it
	if at < 0 && g.Platform == screen.IOS {
		return untargeted(screen.Type{Text: strings.Repeat("\b", count)})
	}
	done := g.walk.loop.rounds
	if at >= 0 {
		field := g.Nodes[at].Element
		switch length := max(field.Length, utf8.RuneCountInString(field.Value)); {
		case length == 0 && !field.Filled:
			count = done + 1 // one press, which may take a tag out of the field
		case length > 0 && length <= count-done && !strings.Contains(field.Value, "[secret:"):
			return untargeted(screen.Clear{Field: field})
		}
	}
	r := untargeted(screen.Press{Key: "Backspace"})
	r.Opening, g.next = done+1 < count, loop{rounds: done + 1}
	return r
}

// atSpots touches or swipes by coordinates, within the screen or the clause's target.
func (g *grounding) atSpots() match.Result {
	r, area := untargeted(nil), g.Bounds
	if g.Target != nil {
		if r = g.onFound(g.Find(g.Target, match.Touching), g.Target); r.Outcome != match.Act {
			return r
		}
		area = r.Target.Bounds
	}
	switch at := g.Spots[0].In(area); g.Verb {
	case grammar.Swipe:
		r.Action = swipeAlong(screen.Stroke{From: at, To: g.Spots[1].In(area), For: g.Lasting}, area)
	case grammar.LongPress:
		r.Action = screen.LongPress{At: at}
	case grammar.DoubleTap:
		r.Action = screen.Tap{At: at, Count: 2}
	default:
		r.Action = screen.Tap{At: at}
	}
	return r
}

// swipeFrom starts on an element, and ends a tenth short of the screen's edge.
func (g *grounding) swipeFrom(n *layout.Node) screen.Swipe {
	near, far := grammar.Spot{X: 10, Y: 10, Percent: true}.In(g.Bounds), grammar.Spot{X: 90, Y: 90, Percent: true}.In(g.Bounds)
	stroke := screen.Stroke{From: n.Touch, To: n.Touch}
	switch g.Direction {
	case screen.Left:
		stroke.To.X = min(near.X, n.Touch.X/2)
	case screen.Right:
		stroke.To.X = max(far.X, (n.Touch.X+g.Bounds.Right)/2)
	case screen.Up:
		stroke.To.Y = min(near.Y, n.Touch.Y/2)
	default:
		stroke.To.Y = max(far.Y, (n.Touch.Y+g.Bounds.Bottom)/2)
	}
	return swipeAlong(stroke, g.Bounds)
}

func swipeAlong(stroke screen.Stroke, area screen.Rect) screen.Swipe {
	across, down := stroke.To.X-stroke.From.X, stroke.To.Y-stroke.From.Y
	swipe := screen.Swipe{Area: area, Finger: screen.Down, Along: &stroke}
	switch sideways := layout.Abs(across) > layout.Abs(down); {
	case sideways && across < 0:
		swipe.Finger = screen.Left
	case sideways:
		swipe.Finger = screen.Right
	case down < 0:
		swipe.Finger = screen.Up
	}
	return swipe
}

// ByPattern reports whether the reading's target is named by a pattern, which stands for whatever matches it and so has no identity to keep.
func (r Reading) ByPattern() bool { return r.clause != nil && r.clause.Selector() != nil }
