package handset

import "iter"

// Point is a place on the screen, in points (CSS pixels).
type Point struct{ X, Y float64 }

// Box is an area of the screen, in points.
type Box struct{ X, Y, W, H float64 }

// Has reports whether p lies in b.
func (b Box) Has(p Point) bool { return p.X >= b.X && p.X < b.X+b.W && p.Y >= b.Y && p.Y < b.Y+b.H }

// Centre is the middle of b.
func (b Box) Centre() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

// Empty reports whether b is too small to see.
func (b Box) Empty() bool { return b.W < 1 || b.H < 1 }

func (b Box) within(clip Box) Box {
	x, y := max(b.X, clip.X), max(b.Y, clip.Y)
	return Box{x, y, max(0, min(b.X+b.W, clip.X+clip.W)-x), max(0, min(b.Y+b.H, clip.Y+clip.H)-y)}
}

// View is a control, a text or a container, in terms that both platforms share.
// reader.js makes those of the app; those of the system are made in this package.
type View struct {
	ID       int64
	Kind     string
	Frame    Box
	Shown    Box // the part of Frame that no container cuts off
	Children []*View

	Text        string // drawn on it
	Label       string // drawn beside it
	Description string // for screen readers only
	Value       string
	Hint        string
	TestID      string
	MaxLength   int
	Position    float64 // of a slider, from 0 to 1

	Checked, Disabled, Focused, Selected, Clickable, Scrollable, Wheel, NewPassword bool
}

// All yields v and its descendants, parents first. A nil View has none.
func (v *View) All() iter.Seq[*View] {
	return func(yield func(*View) bool) { v.visit(yield) }
}

func (v *View) visit(yield func(*View) bool) bool {
	if v == nil {
		return true
	}
	if !yield(v) {
		return false
	}
	for _, child := range v.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// Editable reports whether v takes typed text.
func (v *View) Editable() bool { return v.Kind == "field" || v.Kind == "password" }

// Toggle reports whether v is on or off.
func (v *View) Toggle() bool { return v.Kind == "checkbox" || v.Kind == "radio" || v.Kind == "switch" }

func (v *View) clickableAt(p Point) *View {
	for view := range v.All() {
		if view.Clickable && !view.Disabled && view.Shown.Has(p) {
			return view
		}
	}
	return nil
}

// Scene is what the screen shows at one moment, bottom first.
type Scene struct {
	Size     Box
	Safe     Box    // between the system's bars
	App      string // in front; "" on the home screen
	Title    string
	Content  *View
	Modal    *View // a dialog or a select's list, which takes all touches
	Keyboard *View
	Prompt   *View // the system's own dialog
	Toast    string
	Blank    bool // the app has not drawn yet
	Rootless bool // the app's window gives no tree
}

// Alert is the topmost dialog, or nil.
func (s *Scene) Alert() *View {
	if s.Prompt != nil {
		return s.Prompt
	}
	if s.Modal != nil && s.Modal.Kind != "options" {
		return s.Modal
	}
	return nil
}
