package grammar

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/screen"
)

// mostErased bounds "Erase 5 characters".
const mostErased = 10_000

// directInputRules work the keyboard and the screen as they are, with no search for a label.
var directInputRules = []rule{
	only("type|enter|insert <1value> at the? cursor|caret", func(m *match) *Clause {
		return withValue(&Clause{Verb: Insert}, m.get("value"))
	}),
	only("erase the_last? <1count> character|characters", func(m *match) *Clause {
		if n, ok := number(m.get("count")[0]); ok && n > 0 && n <= mostErased {
			return &Clause{Verb: Erase, Value: strconv.Itoa(n)}
		}
		return nil
	}),
	only("take a|the? screenshot named|called|as? <1name>", func(m *match) *Clause {
		if !m.get("name").quoted() && !m.said("named", "called", "as") {
			return nil
		}
		return direct(func(a []string) screen.Action { return screen.Photograph{Name: a[0]} }, "name")(m)
	}),
	only("add <1count> to the variable <1name>", func(m *match) *Clause {
		if _, err := strconv.Atoi(m.text("count")); err != nil || !variableName.MatchString(m.text("name")) {
			return nil
		}
		return &Clause{Verb: Remember, Args: []string{m.text("name")}, Value: m.text("count"), Relative: true}
	}),
	only("$doubletap at <point>", touchAt(DoubleTap)),
	only("$doubletap on? <target> at <point>", touchAt(DoubleTap)),
	only("$longpress at <point>", touchAt(LongPress)),
	only("$longpress on? <target> at <point>", touchAt(LongPress)),
	only("tap|click at <point>", touchAt(Tap)),
	only("tap|click on? <target> at <point>", touchAt(Tap)),
	only("swipe from <point> to <end> in <time>", swipeBetween),
	only("swipe from <point> to <end>", swipeBetween),
}

// Spot is a place in an area: by coordinates from its corner, or by shares of its size.
type Spot struct {
	X, Y    float64
	Percent bool
}

// In is the spot's point, which for 100% is still inside area.
func (s Spot) In(area screen.Rect) screen.Point {
	if s.Percent {
		s.X = min(s.X*float64(area.Width())/100, float64(area.Width()-1))
		s.Y = min(s.Y*float64(area.Height())/100, float64(area.Height()-1))
	}
	return screen.Point{X: area.Left + int(s.X), Y: area.Top + int(s.Y)}
}

var spotForm = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?)(%?) ?, ?(\d{1,5}(?:\.\d+)?)(%?)$`)

func spotOf(ts tokens) (Spot, bool) {
	parts := spotForm.FindStringSubmatch(strings.Join(strings.Fields(ts.raw()), " "))
	if parts == nil || parts[2] != parts[4] {
		return Spot{}, false
	}
	x, _ := strconv.ParseFloat(parts[1], 64) // the form admits only numbers
	y, _ := strconv.ParseFloat(parts[3], 64)
	return Spot{x, y, parts[2] != ""}, parts[2] == "" || max(x, y) <= 100
}

// touchAt takes a target only by a pattern, since a label may end in "at 1,500".
func touchAt(v Verb) func(*match) *Clause {
	return func(m *match) *Clause {
		spot, ok := spotOf(m.get("point"))
		c := &Clause{Verb: v, Spots: []Spot{spot}, Target: targets(m.get("target"))}
		if !ok || c.Target != nil && c.Selector() == nil {
			return nil
		}
		return c
	}
}

const longestSwipe = time.Minute

func swipeBetween(m *match) *Clause {
	from, hasStart := spotOf(m.get("point"))
	to, hasEnd := spotOf(m.get("end"))
	lasting, timed := Duration(m.text("time"))
	if !hasStart || !hasEnd || m.get("time") != nil && (!timed || lasting > longestSwipe) {
		return nil
	}
	return &Clause{Verb: Swipe, Spots: []Spot{from, to}, Lasting: lasting}
}
