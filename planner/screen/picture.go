package screen

import "context"

// Picture is what a picture check compares with a baseline.
type Picture struct {
	// Name is the baseline's.
	Name string
	// Subject is what the step calls the thing, for messages.
	Subject string
	// Area is the part of the screen to compare. Empty means all of it.
	Area    Rect
	Ignored []Ignored
}

// Ignored is an area that a picture check leaves out, and what it is called.
type Ignored struct {
	Name string
	Area Rect
}

// Camera is a Driver that knows what on its display is not the app's own.
type Camera interface {
	// Shoot is Screenshot, with no caret if that can be hidden, and the areas that the system draws.
	Shoot(ctx context.Context) (png []byte, system []Rect, err error)
}
