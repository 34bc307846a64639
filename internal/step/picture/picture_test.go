package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// line is a line of text on white. across and down move it by 64ths of a pixel.
type line struct {
	text         string
	size         float64
	grey         uint8
	medium       bool
	across, down fixed.Int26_6
}

func (l line) draw(t *testing.T) *Picture {
	file := goregular.TTF
	if l.medium {
		file = gomedium.TTF
	}
	typeface, err := opentype.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: l.size, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	p := New(image.White, image.Rect(0, 0, int(l.size)*len(l.text), 2*int(l.size)), Notes{})
	pen := font.Drawer{Dst: p.Pixels, Src: image.NewUniform(color.Gray{Y: l.grey}), Face: face, Dot: fixed.P(4, int(1.4*l.size))}
	pen.Dot = pen.Dot.Add(fixed.Point26_6{X: l.across, Y: l.down})
	pen.DrawString(l.text)
	return p
}

var sizes = []float64{11, 15, 36}

func TestAntiAliasingIsTolerated(t *testing.T) {
	for _, size := range sizes {
		for _, by := range []fixed.Point26_6{{X: 8}, {X: 16}, {Y: 16}, {X: -8, Y: 8}} {
			plain := line{text: "Total: $1,234.56 for 7890 quick brown foxes", size: size, grey: 0x22}
			moved := plain
			moved.across, moved.down = by.X, by.Y
			before, after := plain.draw(t), moved.draw(t)
			if bytes.Equal(before.Pixels.Pix, after.Pixels.Pix) {
				t.Fatal("the pixels are the same")
			}
			if d := Compare(before, after); d != nil {
				t.Errorf("size %v, moved by %v: %v", size, by, d.Changed())
			}
		}
	}
}

func TestEveryDigitIsToldFromEveryOther(t *testing.T) {
	const marks = "0123456789.,"
	for _, size := range sizes {
		for _, grey := range []uint8{0x22, 0xbb} {
			for i := range marks {
				for j := range i {
					// The second is also drawn a little aside, so that the digit has to be found among noise.
					if Compare(line{text: "$" + marks[i:i+1], size: size, grey: grey}.draw(t), line{text: "$" + marks[j:j+1], size: size, grey: grey, across: 8}.draw(t)) == nil {
						t.Errorf("size %v, grey %x: %c passes for %c", size, grey, marks[i], marks[j])
					}
				}
			}
		}
	}
}

func TestColorWeightAndPlaceAreNoAntiAliasing(t *testing.T) {
	for _, size := range sizes {
		for name, change := range map[string]func(*line){
			"color": func(l *line) { l.grey += 0x11 }, "weight": func(l *line) { l.medium = true },
			"right": func(l *line) { l.across = 64 }, "down": func(l *line) { l.down = 64 },
		} {
			plain := line{text: "Total", size: size, grey: 0x22}
			changed := plain
			if change(&changed); Compare(plain.draw(t), changed.draw(t)) == nil {
				t.Errorf("size %v: a change of %s passes", size, name)
			}
		}
	}
}

// boxes is a white picture with black boxes.
func boxes(notes Notes, areas ...image.Rectangle) *Picture {
	p := New(image.White, image.Rect(0, 0, 200, 200), Notes{})
	for _, area := range areas {
		draw.Draw(p.Pixels, area, image.Black, image.Point{}, draw.Src)
	}
	return New(p.Pixels, p.Pixels.Rect, notes)
}

func TestAMaskHidesOnlyWhatBothPicturesMask(t *testing.T) {
	short, long, elsewhere, tall := image.Rect(0, 0, 40, 20), image.Rect(0, 0, 90, 20), image.Rect(0, 100, 40, 120), image.Rect(0, 0, 200, 200)
	masked := func(kind MaskKind, area image.Rectangle) *Picture {
		return boxes(Notes{Masks: []Mask{{Kind: kind, Area: area}}}, area)
	}
	for name, c := range map[string]struct {
		before, after *Picture
		alike         bool
	}{
		"an ignored part is longer":   {masked(Ignored, short), masked(Ignored, long), true},
		"a part is newly ignored":     {boxes(Notes{}, short), masked(Ignored, short), true},
		"a handle has gone":           {masked(System, short), boxes(Notes{}), true},
		"a part is no longer ignored": {masked(Ignored, short), boxes(Notes{}), false},
		"an ignored part has moved":   {masked(Ignored, short), masked(Ignored, elsewhere), false},
		"an ignored part covers all":  {masked(Ignored, short), masked(Ignored, tall), false},
		"a secret has appeared":       {boxes(Notes{}), masked(Secret, short), false},
		"the keyboard has appeared":   {boxes(Notes{}), masked(Keyboard, short), false},
	} {
		if alike := Compare(c.before, c.after) == nil; alike != c.alike {
			t.Errorf("%s: alike is %v", name, alike)
		}
	}
}

func TestACaretIsNoChangeButALetterIs(t *testing.T) {
	field := func(name string) Notes {
		return Notes{Elements: []Element{{Name: name, Area: image.Rect(0, 0, 200, 40), Caret: true}}}
	}
	bar := image.Rect(50, 8, 52, 32)
	if d := Compare(boxes(field("a")), boxes(field("a"), bar)); d != nil {
		t.Errorf("a caret: %v", d.Changed())
	}
	for name, after := range map[string]*Picture{
		"the letter l": boxes(field("al"), bar), "a wide mark": boxes(field("a"), image.Rect(50, 8, 62, 32)),
		"a border": boxes(field("a"), image.Rect(0, 0, 2, 40)), "a bar elsewhere": boxes(field("a"), bar.Add(image.Pt(0, 100))),
	} {
		if Compare(boxes(field("a")), after) == nil {
			t.Errorf("%s passes for a caret", name)
		}
	}
}

func TestChangesAreNamed(t *testing.T) {
	at := func(y, width int) image.Rectangle { return image.Rect(10, y, 10+width, y+10) }
	drawn := func(elements ...Element) *Picture {
		var areas []image.Rectangle
		for _, e := range elements {
			areas = append(areas, e.Area)
		}
		return boxes(Notes{Elements: append(elements, Element{Name: "list", Area: image.Rect(0, 0, 200, 200), Holds: true})}, areas...)
	}
	before := drawn(Element{Name: "same", Area: at(0, 20)}, Element{Name: "$8", Area: at(30, 20)}, Element{Name: "Save", Area: at(60, 20)}, Element{Name: "icon", Area: at(90, 20)})
	after := drawn(Element{Name: "same", Area: at(0, 20)}, Element{Name: "$18", Area: at(30, 30)}, Element{Name: "Save", Area: at(64, 20)}, Element{Name: "Help", Area: at(120, 20)})
	want := []string{"$18 (was $8)", "Save (moved)", "icon (gone)", "Help (new)"}
	if got := Compare(before, after).Changed(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	smaller := New(image.White, image.Rect(0, 0, 200, 199), Notes{})
	if got := Compare(boxes(Notes{}), smaller).Changed(); !slices.Equal(got, []string{"its size (200×199, was 200×200)"}) {
		t.Errorf("got %q", got)
	}
}

func encoded(t testing.TB, p *Picture) []byte {
	data, err := p.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

var noted = boxes(Notes{Masks: []Mask{{Ignored, "the date", image.Rect(1, 2, 30, 40)}}, Elements: []Element{{Name: "é", Area: image.Rect(0, 0, 9, 9), Holds: true}}}, image.Rect(50, 50, 60, 60))

func TestAFileKeepsItsNotesAndAnyPNGWillDo(t *testing.T) {
	if read, err := Decode(encoded(t, noted)); err != nil || !reflect.DeepEqual(read, noted) {
		t.Errorf("it came back otherwise: %v", err)
	}
	for _, other := range []draw.Image{image.NewGray(noted.Pixels.Rect), image.NewRGBA64(noted.Pixels.Rect)} {
		var file bytes.Buffer
		draw.Draw(other, other.Bounds(), noted.Pixels, image.Point{}, draw.Src)
		if err := png.Encode(&file, other); err != nil {
			t.Fatal(err)
		}
		if read, err := Decode(file.Bytes()); err != nil || Compare(read, noted) != nil {
			t.Errorf("%T differs: %v", other, err)
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	var huge bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&huge, image.NewPaletted(image.Rect(0, 0, 5000, 4001), color.Palette{color.Black})); err != nil {
		t.Fatal(err)
	}
	for cause, data := range map[string][]byte{
		"not a PNG": []byte("\xff\xd8\xff\xe0 a JPEG"), "git lfs pull": []byte("version https://git-lfs.github.com/spec/v1\n"),
		"damaged": encoded(t, noted)[:400], "limit is 20 million": huge.Bytes(),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	if _, err := notesIn(bytes.Replace(encoded(t, noted), []byte(`"version":1`), []byte(`"version":2`), 1)); err == nil || !strings.Contains(err.Error(), "newer tapfarm") {
		t.Errorf("a later format: %v", err)
	}
}

func FuzzNotes(f *testing.F) {
	f.Add(encoded(f, noted))
	f.Fuzz(func(_ *testing.T, data []byte) {
		if len(data) < signatureSize {
			return
		}
		if notes, err := notesIn(data); err == nil {
			if d := Compare(boxes(notes), noted); d != nil {
				d.Changed()
			}
		}
	})
}
