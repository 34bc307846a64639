package android

import (
	"context"
	"math"
	"slices"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

// From Android's ViewConfiguration and VelocityTracker.
const (
	touchSlop    = 8 // points
	doubleTapMin = 40 * time.Millisecond
	doubleTapMax = 300 * time.Millisecond
	speedHorizon = 100 * time.Millisecond
)

var errNotInjected = wire.Invalid("invalid element state", "Unable to perform W3C actions. Make sure your input actions chain is valid.")

// perform plays W3C actions. On a phone with an action latency, they also take as long as their ticks.
func (d *Device) perform(ctx context.Context, sequences []wire.Sequence) error {
	began, length := time.Now(), time.Duration(0)
	var typed string
	var fingers [][]handset.Stroke
	for _, sequence := range sequences {
		if length = max(length, lengthOf(sequence)); length > maxSequence {
			return wire.Invalid("invalid argument", "simphone takes actions of at most "+maxSequence.String())
		}
		for _, action := range sequence.Actions {
			if action.Type == "keyDown" {
				typed += action.Value
			}
		}
		if sequence.Type == "pointer" {
			motions, err := motionsOf(sequence, d.State(ctx).Size)
			if err != nil {
				return err
			}
			fingers = append(fingers, strokesOf(injected(motions)))
		}
	}
	if !onKeyboard(typed) {
		return wire.Invalid("invalid argument", "KeyCharacterMap.getEvents is unable to synthesize KeyEvent sequence")
	}
	if d.profile().noInjection {
		return errNotInjected
	}
	state := d.State(ctx)
	if w := d.interruption(state.Size, state.Keyboard); w != nil {
		d.answer(w, slices.Concat(fingers...))
		return nil
	}
	if err := wire.Play(ctx, d.Phone, typed, fingers); err != nil || d.Faults().ActionLatency == 0 {
		return err
	}
	return handset.Sleep(ctx, length-time.Since(began))
}

// strokesOf is what an app makes of a finger's events. A second touch ends the
// stroke under way, and a finger that is not down moves nothing.
func strokesOf(motions []motion) []handset.Stroke {
	var strokes []handset.Stroke
	var path []motion
	var lifted motion
	end := func() {
		stroke := strokeOf(path)
		if gap := path[0].when - lifted.when; len(strokes) > 0 && lifted.at == stroke.From && gap >= doubleTapMin && gap <= doubleTapMax {
			stroke.Repeat = 1
		}
		if lifted = path[len(path)-1]; lifted.kind != fingerUp { // cancelled, so neither a fling nor half of a double tap
			stroke.Speed, lifted = 0, motion{}
		}
		strokes, path = append(strokes, stroke), nil
	}
	for _, m := range motions {
		if m.kind == fingerDown && path != nil {
			end()
		}
		if m.kind == fingerDown || path != nil {
			if path = append(path, m); m.kind == fingerUp {
				end()
			}
		}
	}
	return strokes
}

func strokeOf(path []motion) handset.Stroke {
	first, last := path[0], path[len(path)-1]
	stroke := handset.Stroke{From: first.at, To: last.at, Held: last.when - first.when}
	for _, m := range path {
		if stroke.Waited = m.when - first.when; distance(first.at, m.at) > touchSlop {
			break
		}
	}
	for _, m := range path {
		if before := last.when - m.when; before > 0 && before <= speedHorizon {
			stroke.Speed = distance(m.at, last.at) / before.Seconds()
			break
		}
	}
	return stroke
}

func distance(a, b handset.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }
