package screen

// Picture is what a picture check compares with a baseline.
type Picture struct {
	// Name is the baseline's.
	Name string
	// Area is the part of the screen to compare. Empty means all of it.
	Area    Rect
	Ignored []Ignored
}

// Ignored is an area that a picture check leaves out, and what it is called.
type Ignored struct {
	Name string `json:"name"`
	Area Rect   `json:"area"`
}
