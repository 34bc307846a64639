package screen

import "encoding/json"

// Point is a position in the coordinates that taps use: pixels on Android,
// points on iOS, CSS pixels of the viewport on the web. Its JSON is [x, y].
type Point struct{ X, Y int }

// Rect is an area in the same coordinates as Point. Right and Bottom lie just
// outside it. Its JSON is [left, top, right, bottom].
type Rect struct{ Left, Top, Right, Bottom int }

// Width is negative for the inverted bounds that real dumps contain.
func (r Rect) Width() int { return r.Right - r.Left }

// Height is negative for the inverted bounds that real dumps contain.
func (r Rect) Height() int { return r.Bottom - r.Top }

// Empty reports whether r holds no point.
func (r Rect) Empty() bool { return r.Width() <= 0 || r.Height() <= 0 }

// Area is 0 for an empty rectangle.
func (r Rect) Area() int {
	if r.Empty() {
		return 0
	}
	return r.Width() * r.Height()
}

// Center is the middle of r.
func (r Rect) Center() Point { return Point{(r.Left + r.Right) / 2, (r.Top + r.Bottom) / 2} }

// Contains reports whether a touch at p lands in r.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.Left && p.X < r.Right && p.Y >= r.Top && p.Y < r.Bottom
}

// Intersect is the area that r and o share; it is Empty when they share none.
func (r Rect) Intersect(o Rect) Rect {
	return Rect{max(r.Left, o.Left), max(r.Top, o.Top), min(r.Right, o.Right), min(r.Bottom, o.Bottom)}
}

// MarshalJSON writes [x, y].
func (p Point) MarshalJSON() ([]byte, error) { return json.Marshal([2]int{p.X, p.Y}) }

// UnmarshalJSON reads [x, y].
func (p *Point) UnmarshalJSON(data []byte) error {
	var v [2]int
	err := json.Unmarshal(data, &v)
	*p = Point{v[0], v[1]}
	return err
}

// MarshalJSON writes [left, top, right, bottom].
func (r Rect) MarshalJSON() ([]byte, error) {
	return json.Marshal([4]int{r.Left, r.Top, r.Right, r.Bottom})
}

// UnmarshalJSON reads [left, top, right, bottom].
func (r *Rect) UnmarshalJSON(data []byte) error {
	var v [4]int
	err := json.Unmarshal(data, &v)
	*r = Rect{v[0], v[1], v[2], v[3]}
	return err
}
