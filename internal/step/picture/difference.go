package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
)

// Difference is where two pictures differ.
type Difference struct {
	before, after *Picture
	// shown is after with the masks of both, and marks has its changed pixels.
	shown *image.RGBA
	marks *image.Alpha
}

// Compare returns nil for pictures that look alike.
func Compare(before, after *Picture) *Difference {
	was, is := before.Pixels.Rect, after.Pixels.Rect
	whole, common, masks := was.Union(is), was.Intersect(is), Notes{Masks: shared(before, after)}
	d := &Difference{before: before, after: after, shown: New(after.Pixels, whole, masks).Pixels}
	d.marks = changes(New(before.Pixels, whole, masks).Pixels, d.shown)
	fill(d.marks, image.Rect(common.Max.X, 0, whole.Max.X, whole.Max.Y), marked)
	fill(d.marks, image.Rect(0, common.Max.Y, whole.Max.X, whole.Max.Y), marked)
	d.dropCaret()
	if extent(d.marks, whole).Empty() {
		return nil
	}
	return d
}

// caretShape is how many times taller than wide a caret is, at least.
const caretShape = 5

// dropCaret forgets one thin bar inside a field whose text has stayed as it was. The rest of the field is still compared.
func (d *Difference) dropCaret() {
	for _, field := range d.after.Elements {
		if !field.Caret || d.before.Elements != nil && !slices.ContainsFunc(d.before.Elements, field.isStill) {
			continue
		}
		if bar := extent(d.marks, field.Area); !bar.Empty() && bar.Dy() >= caretShape*bar.Dx() && bar.Dy() < field.Area.Dy() {
			fill(d.marks, bar, 0)
			return
		}
	}
}

func (e Element) isStill(other Element) bool { return e.Name == other.Name && e.Area == other.Area }

var (
	changedColor = color.RGBA{0xe0, 0x00, 0x50, 0xff}
	haloColor    = color.NRGBA{0xff, 0xc8, 0x00, 0x60}
	fadeColor    = color.NRGBA{0xff, 0xff, 0xff, 0xb0}
)

// Picture shows the later picture faded, with each changed pixel in red on a patch of yellow that a thumbnail still shows.
func (d *Difference) Picture() *Picture {
	const patchesAlong = 60
	p := New(d.shown, d.shown.Rect, Notes{})
	whole := p.Pixels.Rect
	draw.Draw(p.Pixels, whole, image.NewUniform(fadeColor), image.Point{}, draw.Over)
	side := max(8, max(whole.Dx(), whole.Dy())/patchesAlong)
	for y := 0; y < whole.Max.Y; y += side {
		for x := 0; x < whole.Max.X; x += side {
			if patch := image.Rect(x, y, x+side, y+side); !extent(d.marks, patch.Inset(-side/2)).Empty() {
				draw.Draw(p.Pixels, patch, image.NewUniform(haloColor), image.Point{}, draw.Over)
			}
		}
	}
	draw.DrawMask(p.Pixels, whole, image.NewUniform(changedColor), image.Point{}, d.marks, image.Point{}, draw.Over)
	return p
}
