// Package gesture writes touches and key presses as W3C action sequences.
package gesture

import (
	"cmp"
	"strconv"

	"tapfarm/planner/screen"
)

// Durations, in milliseconds.
const (
	touchTime = 40
	tapGap    = 80   // Android reads taps 40 to 300 ms apart as a double tap
	holdTime  = 1100 // above the "medium" touch-and-hold delay of 1 s
	dragTime  = 600
	flickTime = 160
	swipeTime = 400
	keyGap    = 80 // lets a code box pass the focus on
)

// Step is one action of an input source.
type Step = map[string]any

// Source is a finger or a keyboard, and what it does.
type Source struct {
	Type       string            `json:"type"`
	ID         string            `json:"id"`
	Parameters map[string]string `json:"parameters,omitempty"`
	Actions    []Step            `json:"actions"`
}

func fingers(paths ...[]Step) []Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i] = Source{"pointer", "finger" + strconv.Itoa(i+1), map[string]string{"pointerType": "touch"}, path}
	}
	return sources
}

func move(to screen.Point, ms int) Step {
	return Step{"type": "pointerMove", "duration": ms, "origin": "viewport", "x": to.X, "y": to.Y}
}
func down() Step        { return Step{"type": "pointerDown", "button": 0} }
func up() Step          { return Step{"type": "pointerUp", "button": 0} }
func pause(ms int) Step { return Step{"type": "pause", "duration": ms} }

// Tap touches a point count times, and at least once.
func Tap(at screen.Point, count int) []Source {
	path := []Step{move(at, 0), down(), pause(touchTime), up()}
	for range count - 1 {
		path = append(path, pause(tapGap), down(), pause(touchTime), up())
	}
	return fingers(path)
}

// Hold is a long press.
func Hold(at screen.Point) []Source {
	return fingers([]Step{move(at, 0), down(), pause(holdTime), up()})
}

// Drag picks something up with a long press and puts it down elsewhere.
func Drag(from, to screen.Point) []Source {
	return fingers([]Step{move(from, 0), down(), pause(holdTime), move(to, dragTime), pause(restTime), up()})
}

// Slide moves a handle that needs no long press.
func Slide(from, to screen.Point) []Source {
	return fingers([]Step{move(from, 0), down(), move(to, strokeTime), pause(restTime), up()})
}

// Flick crosses area quickly and lets go while moving.
func Flick(area screen.Rect, finger screen.Direction) []Source {
	from, to := line(area, finger, span(area, finger)*4/5)
	return fingers([]Step{move(from, 0), down(), move(to, flickTime), up()})
}

// Along follows a stroke and lets go while moving.
func Along(stroke screen.Stroke) []Source {
	return fingers([]Step{move(stroke.From, 0), down(), move(stroke.To, cmp.Or(int(stroke.For.Milliseconds()), swipeTime)), up()})
}

// Pinch spreads or closes two fingers along area's diagonal.
func Pinch(area screen.Rect, spread bool) []Source {
	centre := area.Center()
	finger := func(side int) []Step {
		at := func(tenths int) screen.Point {
			return screen.Point{X: centre.X + side*area.Width()*tenths/10, Y: centre.Y + side*area.Height()*tenths/10}
		}
		from, to := at(4), at(1)
		if spread {
			from, to = to, from
		}
		return []Step{move(from, 0), down(), move(to, dragTime), up()}
	}
	return fingers(finger(-1), finger(1))
}

// Keys presses the key of each character in turn.
func Keys(text string) []Source {
	var steps []Step
	for _, r := range text {
		steps = append(steps, Step{"type": "keyDown", "value": string(r)}, Step{"type": "keyUp", "value": string(r)}, pause(keyGap))
	}
	return []Source{{Type: "key", ID: "keyboard", Actions: steps}}
}
