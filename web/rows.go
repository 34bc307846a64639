package web

import (
	"encoding/json"
	"strconv"
	"strings"

	"tapfarm/planner/screen"
)

// row is one element as observe.js writes it.
type row struct {
	Parent                                                   int // a row's index; -1 at the top
	Ref, Cover                                               int64
	Role                                                     screen.Role
	Reach                                                    screen.Reach
	Name, Label, Value, Hint, ID, Class, Link, Input, States string
	Struck                                                   []string
	Length                                                   int
	Bounds                                                   [4]int
	Touch                                                    *[2]int
	// Frame is where a frame of another origin lies, to be handed to its own script.
	Frame json.RawMessage
}

func (r *row) element(frameKey string) *screen.Element {
	is := func(state string) bool { return strings.Contains(r.States, state) }
	e := &screen.Element{
		Role: r.Role, Name: r.Name, Label: r.Label, Value: r.Value, Hint: r.Hint,
		ID: r.ID, Class: r.Class, Link: r.Link, Input: r.Input,
		Disabled: is("disabled"), Clickable: is("clickable"), Checkable: is("checkable"), Checked: is("checked"),
		Selected: is("selected"), Focused: is("focused"), Secure: is("secure"), Filled: is("filled"), Scrollable: is("scrollable"),
		Invalid: is("invalid"), Alert: is("alert"), Red: is("red"), Struck: r.Struck,
		Mixed: is("mixed"), Revealed: is("revealed"), Length: r.Length,
		Bounds: screen.Rect{Left: r.Bounds[0], Top: r.Bounds[1], Right: r.Bounds[2], Bottom: r.Bounds[3]},
		Reach:  r.Reach, Ref: frameKey + "/" + strconv.FormatInt(r.Ref, 10),
	}
	for _, fold := range [...]screen.Fold{screen.Expanded, screen.Collapsed} {
		if is(string(fold)) {
			e.Fold = fold
		}
	}
	if e.Touch = e.Bounds.Center(); r.Touch != nil {
		e.Touch = screen.Point{X: r.Touch[0], Y: r.Touch[1]}
	}
	return e
}

// link hangs the rows' elements under host, and returns them in the rows' order.
func link(host *screen.Element, rows []row, frameKey string) []*screen.Element {
	elements := make([]*screen.Element, len(rows))
	byRef := make(map[int64]*screen.Element, len(rows))
	for i := range rows {
		r, parent := &rows[i], host
		if r.Parent >= 0 && r.Parent < i {
			parent = elements[r.Parent]
		}
		elements[i] = r.element(frameKey)
		parent.Children = append(parent.Children, elements[i])
		// A line of an element's text may share its ref, and comes after it.
		if r.Ref != 0 && byRef[r.Ref] == nil {
			byRef[r.Ref] = elements[i]
		}
	}
	for i, e := range elements {
		e.Cover = byRef[rows[i].Cover]
	}
	for _, e := range elements {
		if strings.HasPrefix(e.Class, "iframe") {
			inheritCover(e)
		}
	}
	return elements
}

// inheritCover puts all of a frame's content under what covers the frame.
func inheritCover(frame *screen.Element) {
	if frame.Reach != screen.Covered {
		return
	}
	for inner := range frame.Descendants() {
		if inner.Reach != screen.Hidden {
			inner.Reach, inner.Cover = screen.Covered, frame.Cover
		}
	}
}
