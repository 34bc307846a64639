// Package picture compares pictures of a screen, and says what differs.
package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
)

// Picture is a screen, or a part of one, with its masks painted over. Its corner is at 0, 0.
type Picture struct {
	Pixels *image.RGBA
	Notes
}

// Notes say what a picture shows, in its own pixels. One that another program made has none.
type Notes struct {
	Masks    []Mask    `json:"masks,omitempty"`
	Elements []Element `json:"elements,omitempty"`
}

// Mask is an area that is painted over.
type Mask struct {
	Kind MaskKind `json:"kind"`
	// Name is the step's words for an ignored part.
	Name string          `json:"name,omitempty"`
	Area image.Rectangle `json:"area"`
}

// MaskKind is why an area is masked.
type MaskKind string

// The kinds of mask.
const (
	System   MaskKind = "system"
	Keyboard MaskKind = "keyboard"
	Secret   MaskKind = "secret"
	Ignored  MaskKind = "ignored"
)

// Element is something that a difference can be named after.
type Element struct {
	Name string          `json:"name"`
	Area image.Rectangle `json:"area"`
	// Holds marks one that has others inside it, and Caret a field in which a caret may blink.
	Holds bool `json:"holds,omitempty"`
	Caret bool `json:"caret,omitempty"`
}

// New copies an area of a screenshot and paints the masks over it. The notes are in the area's coordinates.
func New(screenshot image.Image, area image.Rectangle, notes Notes) *Picture {
	p := &Picture{Pixels: image.NewRGBA(image.Rectangle{Max: area.Size()}), Notes: notes}
	draw.Draw(p.Pixels, p.Pixels.Rect, screenshot, area.Min, draw.Src)
	paint(p.Pixels, notes.Masks)
	return p
}

// paint hatches the masks, so that no plain background passes for one.
func paint(pixels *image.RGBA, masks []Mask) {
	const stripe = 8
	for _, mask := range masks {
		area := mask.Area.Intersect(pixels.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				grey := uint8(0x90 + 0x18*((x+y)/stripe%2))
				pixels.SetRGBA(x, y, color.RGBA{grey, grey, grey, 0xff})
			}
		}
	}
}

// Covered is a copy of p's pixels with more masks painted over them. It has no notes.
func (p *Picture) Covered(masks []Mask) *Picture {
	return &Picture{Pixels: New(p.Pixels, p.Pixels.Rect, Notes{Masks: masks}).Pixels}
}

// Plain reports whether all that is not masked has one colour, which it returns. With nothing unmasked, that is black.
func (p *Picture) Plain() (only color.RGBA, plain bool) {
	seen := false
	for y := range p.Pixels.Rect.Dy() {
		for x := range p.Pixels.Rect.Dx() {
			c := p.Pixels.RGBAAt(x, y)
			if seen && c == only || slices.ContainsFunc(p.Masks, func(m Mask) bool { return image.Pt(x, y).In(m.Area) }) {
				continue
			}
			if seen {
				return only, false
			}
			only, seen = c, true
		}
	}
	return only, true
}

// mostGrowth is how many times taller a masked part may become. Past that it hides what used to be compared.
const mostGrowth = 3

// shared lists the masks that hold for both pictures. Any other is compared as it is painted, so that
// a keyboard or a secret that has come or gone is a difference, and so is an ignored part that has moved away.
func shared(before, after *Picture) (masks []Mask) {
	for _, pair := range [...][2]*Picture{{before, after}, {after, before}} {
		for _, m := range pair[0].Masks {
			alike := func(o Mask) bool { return o.Kind == m.Kind && o.Name == m.Name }
			stayed := slices.ContainsFunc(pair[1].Masks, func(o Mask) bool {
				return alike(o) && o.Area.Overlaps(m.Area) && m.Area.Dy() <= mostGrowth*o.Area.Dy()
			})
			newlyIgnored := m.Kind == Ignored && pair[0] == after && !slices.ContainsFunc(before.Masks, alike)
			if m.Kind == System || stayed || newlyIgnored {
				masks = append(masks, m)
			}
		}
	}
	return masks
}
