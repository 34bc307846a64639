package android

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const (
	tick        = 20 * time.Millisecond // the server injects events at this interval
	maxSequence = time.Minute
)

// The kinds of event, in the order in which the server injects those of one tick.
const (
	fingerDown = iota
	fingerUp
	fingerMove
)

// motion is one event of a finger.
type motion struct {
	when time.Duration
	kind int
	at   handset.Point
}

// inTicks rounds milliseconds up to whole ticks.
func inTicks(milliseconds float64) time.Duration {
	return time.Duration(math.Ceil(milliseconds/float64(tick.Milliseconds()))) * tick
}

// lengthOf is how long the server takes over a sequence: it also waits out the last tick.
func lengthOf(sequence wire.Sequence) time.Duration {
	length := tick
	for _, action := range sequence.Actions {
		length += inTicks(action.Duration)
	}
	return length
}

// motionsOf lays a finger's actions out in time, as the server's ActionsTokenizer does.
func motionsOf(finger wire.Sequence, screen handset.Box) ([]motion, error) {
	var motions []motion
	var now time.Duration
	var at handset.Point
	placed, down := false, false
	last := map[int]time.Duration{fingerDown: -1, fingerUp: -1}
	for _, action := range finger.Actions {
		duration := inTicks(action.Duration)
		switch action.Type {
		case "pause":
			now += duration
		case "pointerDown", "pointerUp":
			kind := pick(action.Type == "pointerDown", fingerDown, fingerUp)
			if !placed || last[kind] == now || down && kind == fingerDown {
				return nil, wire.Invalid("invalid argument", fmt.Sprintf("'%s' at %s needs a position, and a pause after the one before", action.Type, now))
			}
			motions, last[kind], down = append(motions, motion{now, kind, at}), now, kind == fingerDown
		case "pointerMove":
			to := handset.Point{X: action.X / scale, Y: action.Y / scale}
			if action.Origin == "pointer" {
				to = handset.Point{X: at.X + to.X, Y: at.Y + to.Y}
			} else if action.Origin != nil && action.Origin != "viewport" {
				return nil, wire.Invalid("invalid argument", "simphone takes no element as an origin")
			}
			if !screen.Has(to) {
				return nil, errNotInjected
			}
			// The first move, and one that takes no time, only say where the finger is.
			if placed && duration > 0 {
				start := pick(last[fingerDown] == now || last[fingerUp] == now, now+tick, now)
				motions = append(motions, moves(at, to, start, now+duration)...)
			}
			now, at, placed = now+duration, to, true
		default:
			return nil, wire.Invalid("invalid argument", "Unexpected action item type '"+action.Type+"'")
		}
	}
	return motions, nil
}

// moves has an event for each tick. The first of several is still at the start.
func moves(from, to handset.Point, start, end time.Duration) []motion {
	steps := int((end - start) / tick)
	motions := []motion{{start, fingerMove, pick(steps <= 1, to, from)}}
	for step := 2; step <= steps; step++ {
		part := float64(step) / float64(steps)
		at := handset.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
		motions = append(motions, motion{start + time.Duration(step-1)*tick, fingerMove, at})
	}
	return motions
}

// injected is what the server's ActionsExecutor makes of motions: the events of
// one tick are sorted by kind, and all take the place of the first.
func injected(motions []motion) []motion {
	motions = slices.Clone(motions)
	for i := 1; i < len(motions); i++ {
		if motions[i].when == motions[i-1].when {
			motions[i].at = motions[i-1].at
		}
	}
	slices.SortStableFunc(motions, func(a, b motion) int { return cmp.Or(cmp.Compare(a.when, b.when), a.kind-b.kind) })
	return motions
}
