package handset

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"tapfarm/internal/testkit/simphone/chrome"
)

// Screenshot is a PNG of the whole screen, in pixels: the page, and the system's views over it.
func (p *Phone) Screenshot(ctx context.Context) ([]byte, error) {
	p.ui.Lock()
	defer p.ui.Unlock()
	scene, err := p.scene(ctx)
	if err != nil {
		return nil, err
	}
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13 * p.Model.Scale, DPI: 72})
	if err != nil {
		return nil, err
	}
	c := canvas{scale: p.Model.Scale, face: face}
	c.image = image.NewRGBA(c.pixels(scene.Size))
	c.fill(c.image.Rect, 0x30)
	if scene.App == "" {
		c.paint(scene.Content)
	} else if page, err := p.capture(ctx); err == nil {
		draw.Draw(c.image, c.pixels(scene.Safe), page, image.Point{}, draw.Src)
	} else if unlessBlocked(err) != nil {
		return nil, err
	}
	if scene.Modal != nil && scene.Modal.Kind != "dialog" { // the page draws its own
		c.paint(scene.Modal)
	}
	c.paint(scene.Keyboard)
	c.paint(scene.Prompt)
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, c.image)
	return out.Bytes(), err
}

func (p *Phone) capture(ctx context.Context) (image.Image, error) {
	var scrolled [2]float64
	if err := p.app.run(ctx, &scrolled, "scrolled"); err != nil {
		return nil, err
	}
	area := p.safeArea()
	clip := chrome.Params{"x": scrolled[0], "y": scrolled[1], "width": area.W, "height": area.H, "scale": p.Model.Scale}
	var shot struct{ Data []byte }
	if err := p.app.page.Call(ctx, "Page.captureScreenshot", chrome.Params{"clip": clip, "optimizeForSpeed": true}, &shot); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(shot.Data))
}

type canvas struct {
	image *image.RGBA
	scale float64
	face  font.Face
}

func (c canvas) pixels(b Box) image.Rectangle {
	return image.Rect(int(b.X*c.scale), int(b.Y*c.scale), int((b.X+b.W)*c.scale), int((b.Y+b.H)*c.scale))
}

func (c canvas) fill(area image.Rectangle, grey uint8) {
	draw.Draw(c.image, area, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}

// paint draws the system's views as plain boxes with their words.
func (c canvas) paint(root *View) {
	for view := range root.All() {
		if view.Shown.Empty() {
			continue
		}
		area := c.pixels(view.Shown)
		c.fill(area, 0xdd)
		if view.Clickable {
			c.fill(area.Inset(3), 0xff)
		}
		text := cmp.Or(view.Text, view.Value)
		pen := font.Drawer{Dst: c.image, Src: image.Black, Face: c.face}
		pen.Dot = fixed.P((area.Min.X+area.Max.X-pen.MeasureString(text).Round())/2, (area.Min.Y+area.Max.Y)/2+int(4*c.scale))
		pen.DrawString(text)
	}
}
