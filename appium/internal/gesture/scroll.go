package gesture

import (
	"slices"

	"tapfarm/planner/screen"
)

const (
	strokeTime = 300
	restTime   = 140 // longer than the 100 ms over which both systems measure a fling
)

// Lengths in density-independent points.
const (
	sideEdge   = 32  // the back gesture
	topEdge    = 64  // the status bar and the notification shade
	bottomEdge = 56  // the home gesture and the navigation bar
	shortest   = 24  // anything near the touch slop would be a tap
	safePull   = 100 // pull-to-refresh needs 128 or more
)

// Surface is a display at one moment.
type Surface struct {
	Bounds, Keyboard screen.Rect
	// Density is the number of screen units in a density-independent point.
	Density float64
}

func (s Surface) units(points int) int { return int(float64(points) * s.Density) }

// Clear is the part of area where a moving finger reaches the app: off the
// system's gesture edges, and above the keyboard.
func (s Surface) Clear(area screen.Rect) screen.Rect {
	safe := screen.Rect{
		Left: s.Bounds.Left + s.units(sideEdge), Top: s.Bounds.Top + s.units(topEdge),
		Right: s.Bounds.Right - s.units(sideEdge), Bottom: s.Bounds.Bottom - s.units(bottomEdge),
	}
	if !s.Keyboard.Empty() {
		safe.Bottom = min(safe.Bottom, s.Keyboard.Top)
	}
	clear := area.Intersect(safe)
	// The system takes only movement away from an edge, so a strip that lies
	// wholly along one (a row of tabs) can still be moved along it.
	shown := area.Intersect(s.Bounds)
	if clear.Width() <= 0 {
		clear.Left, clear.Right = shown.Left, shown.Right
	} else if clear.Height() <= 0 && shown.Intersect(s.Keyboard).Empty() && shown.Width() > shown.Height() {
		clear.Top, clear.Bottom = shown.Top, shown.Bottom
	}
	return clear
}

// Scroll shows more of what lies toward a side of area: distance more, or
// most of area for 0, and never more than that. It is nil when a finger has no room.
//
// Each stroke needs a request of its own. Android's server plays a touch before a lift
// that falls in the same tick, which turns chained strokes into taps.
func (s Surface) Scroll(area screen.Rect, toward screen.Direction, distance int) [][]Source {
	area = s.Clear(area)
	finger, least := opposite(toward), s.units(shortest)
	room := span(area, finger) * 7 / 10
	if area.Empty() || room < least {
		return nil
	}
	if distance <= 0 {
		distance = room
	}
	distance = min(max(distance, least), room)
	// Nothing tells whether a list is at its top, so no downward stroke is long enough to refresh it.
	strokes := 1
	if toward == screen.Up {
		strokes = (distance-1)/s.units(safePull) + 1
	}
	from, to := line(area, finger, distance/strokes)
	// The finger creeps over its last unit: older Androids fling after a plain pause, which sends no events.
	almost := screen.Point{X: to.X + sign(from.X-to.X), Y: to.Y + sign(from.Y-to.Y)}
	stroke := fingers([]Step{move(from, 0), down(), move(almost, strokeTime/min(strokes, 3)), move(to, restTime), up()})
	return slices.Repeat([][]Source{stroke}, strokes)
}

// line is a path of that length through the middle of area.
func line(area screen.Rect, finger screen.Direction, length int) (from, to screen.Point) {
	var dx, dy int
	switch finger {
	case screen.Up:
		dy = -length
	case screen.Down:
		dy = length
	case screen.Left:
		dx = -length
	case screen.Right:
		dx = length
	}
	centre := area.Center()
	from = screen.Point{X: centre.X - dx/2, Y: centre.Y - dy/2}
	return from, screen.Point{X: from.X + dx, Y: from.Y + dy}
}

func span(area screen.Rect, along screen.Direction) int {
	if along == screen.Left || along == screen.Right {
		return area.Width()
	}
	return area.Height()
}

func opposite(d screen.Direction) screen.Direction {
	switch d {
	case screen.Up:
		return screen.Down
	case screen.Left:
		return screen.Right
	case screen.Right:
		return screen.Left
	}
	return screen.Up
}

func sign(n int) int { return max(-1, min(1, n)) }
