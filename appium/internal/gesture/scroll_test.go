package gesture

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"tapfarm/planner/screen"
)

type stroke struct {
	from, to screen.Point
	// The last move before the finger lifts.
	lastLength, lastTime int
}

// strokesOf takes one stroke from each request.
func strokesOf(requests [][]Source) (strokes []stroke) {
	for _, sources := range requests {
		var now stroke
		for _, step := range sources[0].Actions {
			switch step["type"] {
			case "pointerMove":
				to := screen.Point{X: step["x"].(int), Y: step["y"].(int)}
				now.lastLength, now.lastTime, now.to = length(now.to, to), step["duration"].(int), to
			case "pointerDown":
				now.from = now.to
			}
		}
		strokes = append(strokes, now)
	}
	return strokes
}

func length(a, b screen.Point) int { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) }

func TestScrollsStayInsideTheContainerAndNeitherFlingNorRefresh(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		density := rapid.IntRange(1, 4).Draw(t, "density")
		points := func(label string, least, most int) int { return density * rapid.IntRange(least, most).Draw(t, label) }
		s := Surface{Bounds: screen.Rect{Right: points("width", 320, 1300), Bottom: points("height", 320, 1300)}, Density: float64(density)}
		if rapid.Bool().Draw(t, "keyboard") {
			s.Keyboard = screen.Rect{Top: s.Bounds.Bottom * 6 / 10, Right: s.Bounds.Right, Bottom: s.Bounds.Bottom}
		}
		area := screen.Rect{Left: points("left", -50, 400), Top: points("top", -500, 900)}
		area.Right, area.Bottom = area.Left+points("wide", 0, 1400), area.Top+points("tall", 0, 3000)
		toward := rapid.SampledFrom([]screen.Direction{screen.Up, screen.Down, screen.Left, screen.Right}).Draw(t, "toward")

		sources := s.Scroll(area, toward, points("distance", 0, 2000))
		if sources == nil {
			return
		}
		for _, stroke := range strokesOf(sources) {
			for _, p := range []screen.Point{stroke.from, stroke.to} {
				if !area.Contains(p) || !s.Bounds.Contains(p) || s.Keyboard.Contains(p) {
					t.Fatalf("%v is outside the free part of %v", p, area)
				}
			}
			from, dx, dy := stroke.from, stroke.to.X-stroke.from.X, stroke.to.Y-stroke.from.Y
			right := map[screen.Direction]bool{screen.Up: dy > 0, screen.Down: dy < 0, screen.Left: dx > 0, screen.Right: dx < 0}
			switch edge := 24 * density; {
			case !right[toward]:
				t.Fatalf("%v does not scroll %s", stroke, toward)
			case dx > 0 && from.X < edge, dx < 0 && from.X > s.Bounds.Right-edge, dy > 0 && from.Y < edge, dy < 0 && from.Y > s.Bounds.Bottom-edge:
				t.Fatalf("%v is a system gesture", stroke)
			case length(from, stroke.to) < 16*density:
				t.Fatalf("%v could be a tap", stroke)
			case dy >= 128*density:
				t.Fatalf("%v would pull to refresh", stroke)
			case stroke.lastLength > 1 || stroke.lastTime < 100:
				t.Fatalf("%v ends in a fling", stroke)
			}
		}
	})
}

func TestScrollDistances(t *testing.T) {
	phone := Surface{Bounds: screen.Rect{Right: 400, Bottom: 920}, Density: 1}
	for name, c := range map[string]struct {
		area           screen.Rect
		toward         screen.Direction
		distance, want int
	}{
		"most of the page":          {phone.Bounds, screen.Down, 0, 560},
		"as far as asked":           {phone.Bounds, screen.Down, 200, 200},
		"back, in short strokes":    {phone.Bounds, screen.Up, 300, 300},
		"tabs along the top edge":   {screen.Rect{Top: 20, Right: 400, Bottom: 60}, screen.Right, 100, 100},
		"no room in a clipped list": {screen.Rect{Top: 850, Right: 400, Bottom: 2000}, screen.Down, 0, 0},
	} {
		got := 0
		if sources := phone.Scroll(c.area, c.toward, c.distance); sources != nil {
			for _, stroke := range strokesOf(sources) {
				got += length(stroke.from, stroke.to)
			}
		}
		if got != c.want {
			t.Errorf("%s: moved %d, want %d", name, got, c.want)
		}
	}
}
