package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"

	"tapfarm/planner/screen"
)

// BlackOut paints over areas of a PNG screenshot that shows viewport, at any
// scale. Areas and viewport are in tap coordinates. After an error the
// screenshot must be dropped, since it still shows the secret.
func BlackOut(screenshot []byte, viewport screen.Rect, areas []screen.Rect) ([]byte, error) {
	if len(areas) == 0 {
		return screenshot, nil
	}
	if viewport.Empty() {
		return nil, errors.New("black out a secret: the screen has no size")
	}
	source, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil, fmt.Errorf("black out a secret: %w", err)
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	scaleX := float64(canvas.Rect.Dx()) / float64(viewport.Width())
	scaleY := float64(canvas.Rect.Dy()) / float64(viewport.Height())
	for _, area := range areas {
		pixels := image.Rect(
			int(math.Floor(float64(area.Left-viewport.Left)*scaleX)), int(math.Floor(float64(area.Top-viewport.Top)*scaleY)),
			int(math.Ceil(float64(area.Right-viewport.Left)*scaleX)), int(math.Ceil(float64(area.Bottom-viewport.Top)*scaleY)))
		draw.Draw(canvas, pixels, image.Black, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}
