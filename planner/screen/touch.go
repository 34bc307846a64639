package screen

import "time"

// Action is something done to a screen, an app or a device. Each verb is a
// small type of its own; a Driver switches on the type.
type Action interface {
	// Verb is the action's name in JSON output and messages, such as "long_press".
	Verb() string
}

// Direction is a side of the screen.
type Direction string

// The directions.
const (
	Up    Direction = "up"
	Down  Direction = "down"
	Left  Direction = "left"
	Right Direction = "right"
)

// Tap touches or clicks At, Count times in quick succession (0 means once).
type Tap struct {
	At    Point
	Count int
	// Target is what At was worked out for, if anything. A driver that can hit-tests it
	// at the moment of the press, and answers ErrNotPerformed if something else is there.
	Target *Element `json:"-"`
}

// LongPress holds a touch.
type LongPress struct {
	At     Point
	Target *Element `json:"-"` // as in Tap
}

// RightClick opens a context menu.
type RightClick struct {
	At     Point
	Target *Element `json:"-"` // as in Tap
}

// Hover moves the pointer.
type Hover struct{ At Point }

// Drag holds at From, moves, and lets go at To.
type Drag struct {
	From, To Point
	// Finger makes a browser that emulates a phone use a touch, and not its mouse.
	Finger bool `json:",omitempty"`
}

// Type replaces the content of Field with Text. A nil Field types into
// whatever has the focus, and clears nothing.
type Type struct {
	Field *Element
	Text  string
}

// Clear empties Field.
type Clear struct{ Field *Element }

// Set states the wanted position of a switch or checkbox. The runner turns it
// into one Tap, or into nothing when Control is there already.
type Set struct {
	Control *Element
	On      bool
}

// Select chooses Option in a control that takes a value directly: an HTML
// select, a picker wheel or a slider. Other lists are opened and tapped.
type Select struct {
	Control *Element
	Option  string
}

// Upload gives files to a file input, or to the chooser that Control opens.
type Upload struct {
	Control *Element
	Paths   []string
}

// Press presses a key, named as the DOM names it ("Enter", "ArrowDown",
// "Control+a"), or a phone's "Home", "VolumeUp", "VolumeDown" or "Power".
type Press struct{ Key string }

// Scroll shows more of what lies toward a side of Container (nil is the page),
// with no fling. Distance 0 means most of the container's size.
type Scroll struct {
	Container *Element
	Toward    Direction
	Distance  int
}

// Reveal scrolls straight to an element that the screen lists as OffScreen.
// A driver that cannot answers Unsupported, and the runner scrolls step by step.
type Reveal struct{ Target *Element }

// Swipe flicks a finger across Area in a direction.
type Swipe struct {
	Area   Rect
	Finger Direction
	// Along is the finger's exact way, if the step gives one.
	Along *Stroke `json:",omitempty"`
}

// Stroke is a finger's straight way. For is how long it takes; 0 is a swipe's usual time.
type Stroke struct {
	From, To Point
	For      time.Duration
}

// Photograph keeps a screenshot with the step's result, under a name. The runner performs it.
type Photograph struct{ Name string }

// Pinch zooms in or out over Area.
type Pinch struct {
	Area   Rect
	ZoomIn bool
}

// Copy puts Text on the clipboard.
type Copy struct{ Text string }

// Paste types the clipboard into Field, or into the focused field when nil.
type Paste struct{ Field *Element }

// HideKeyboard dismisses the soft keyboard, and does nothing when none is shown.
type HideKeyboard struct {
	// Automatic means that no step asked for it, so nothing may be pressed that could submit a form.
	Automatic bool `json:",omitempty"`
	// LastResort allows a tap on an empty spot, since nothing else has freed the target.
	LastResort bool `json:",omitempty"`
}

func (Tap) Verb() string          { return "tap" }
func (LongPress) Verb() string    { return "long_press" }
func (RightClick) Verb() string   { return "right_click" }
func (Hover) Verb() string        { return "hover" }
func (Drag) Verb() string         { return "drag" }
func (Type) Verb() string         { return "type" }
func (Clear) Verb() string        { return "clear" }
func (Set) Verb() string          { return "set" }
func (Select) Verb() string       { return "select" }
func (Upload) Verb() string       { return "upload" }
func (Press) Verb() string        { return "press" }
func (Scroll) Verb() string       { return "scroll" }
func (Reveal) Verb() string       { return "reveal" }
func (Swipe) Verb() string        { return "swipe" }
func (Photograph) Verb() string   { return "screenshot" }
func (Pinch) Verb() string        { return "pinch" }
func (Copy) Verb() string         { return "copy" }
func (Paste) Verb() string        { return "paste" }
func (HideKeyboard) Verb() string { return "hide_keyboard" }
