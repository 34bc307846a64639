package picture

import (
	"bytes"
	"image"
)

const (
	// noise is the most that rounding and dithering change a channel, of 255.
	noise = 3
	// edgeShare lets a blurred edge differ by a fifth of its contrast, which is what moving it by a third of a pixel does.
	// Moving a hairline by a whole pixel makes a quarter, and a digit's missing stroke more.
	edgeShare = 5
	// tintReach is how far around a pixel differences are summed: far enough to take in both sides of a stroke.
	tintReach = 3
	// leastTint is the least sum that counts, so that one stray pixel is no colour.
	leastTint = 8 * noise
)

// changes marks the pixels that differ by more than anti-aliasing. The pictures have one size.
func changes(a, b *image.RGBA) *image.Alpha {
	marks := image.NewAlpha(a.Rect)
	for y := range a.Rect.Dy() {
		from, to := y*a.Stride, (y+1)*a.Stride
		if bytes.Equal(a.Pix[from:to], b.Pix[from:to]) {
			continue
		}
		for x := range a.Rect.Dx() {
			for c := range 3 {
				if at := from + 4*x + c; abs(int(a.Pix[at])-int(b.Pix[at])) > noise && changed(channel{a, c}, channel{b, c}, x, y) {
					marks.Pix[y*marks.Stride+x] = marked
					break
				}
			}
		}
	}
	return marks
}

const marked = 0xff

// changed judges a pixel that differs. Anti-aliasing moves a little ink across an edge. It adds none and makes no new colour.
func changed(a, b channel, x, y int) bool {
	moved := abs(a.blurred(x, y) - b.blurred(x, y))
	if moved > noise && (moved*edgeShare > a.contrast(x, y) || moved*edgeShare > b.contrast(x, y)) {
		return true
	}
	if b.brackets(a.at(x, y), x, y) && a.brackets(b.at(x, y), x, y) {
		return false
	}
	// A thin stroke that has moved is lighter on one side and darker on the other. One in another colour or weight is not.
	net, gross := 0, 0
	for dy := -tintReach; dy <= tintReach; dy++ {
		for dx := -tintReach; dx <= tintReach; dx++ {
			d := a.at(x+dx, y+dy) - b.at(x+dx, y+dy)
			net, gross = net+d, gross+abs(d)
		}
	}
	return gross >= leastTint && 10*abs(net) > 9*gross
}

// channel is the red, green or blue of a picture.
type channel struct {
	*image.RGBA
	index int
}

// at repeats the picture's edge beyond it.
func (c channel) at(x, y int) int {
	return int(c.Pix[min(max(y, 0), c.Rect.Max.Y-1)*c.Stride+4*min(max(x, 0), c.Rect.Max.X-1)+c.index])
}

func (c channel) blurred(x, y int) int {
	row := func(y int) int { return c.at(x-1, y) + 2*c.at(x, y) + c.at(x+1, y) }
	return (row(y-1) + 2*row(y) + row(y+1)) / 16
}

func (c channel) span(x, y, reach int) (low, high int) {
	low = 0xff
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			v := c.at(x+dx, y+dy)
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

func (c channel) contrast(x, y int) int {
	low, high := c.span(x, y, 2)
	return high - low
}

// brackets reports whether a value is a mix of the pixel and its neighbours.
func (c channel) brackets(value, x, y int) bool {
	low, high := c.span(x, y, 1)
	return low-noise <= value && value <= high+noise
}

func abs(n int) int { return max(n, -n) }

// extent is the smallest rectangle around the marks within an area.
func extent(marks *image.Alpha, area image.Rectangle) (found image.Rectangle) {
	area = area.Intersect(marks.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := marks.Pix[marks.PixOffset(area.Min.X, y):][:area.Dx()]
		if first := bytes.IndexByte(row, marked); first >= 0 {
			found = found.Union(image.Rect(area.Min.X+first, y, area.Min.X+bytes.LastIndexByte(row, marked)+1, y+1))
		}
	}
	return found
}

func fill(marks *image.Alpha, area image.Rectangle, value uint8) {
	area = area.Intersect(marks.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := marks.Pix[marks.PixOffset(area.Min.X, y):][:area.Dx()]
		for x := range row {
			row[x] = value
		}
	}
}
