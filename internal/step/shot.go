package step

import (
	"bytes"
	"context"
	"image"
	"math"
	"slices"
	"strconv"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step/picture"
	"tapfarm/planner/screen"
)

// shot is one picture for a picture check.
type shot struct {
	*picture.Picture
	// screenshot is the driver's, with no masks, and display is its decoded form. Neither is ever saved.
	screenshot []byte
	display    *image.RGBA
}

// takeShot pictures what the decision names. last, which may be nil, saves decoding the same screenshot again.
func (c *clause) takeShot(ctx context.Context, last *shot) (*shot, error) {
	camera, ok := c.driver.(screen.Camera)
	if !ok {
		return nil, &screen.UnsupportedError{What: "compare a picture", Why: "this driver cannot tell the system's bars from the app"}
	}
	on, taken := c.Screen(), &shot{}
	var system []screen.Rect
	err := limited(ctx, "take a screenshot", func(ctx context.Context) (err error) {
		taken.screenshot, system, err = camera.Shoot(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	if last != nil && bytes.Equal(last.screenshot, taken.screenshot) {
		taken.display = last.display
	} else if decoded, err := picture.Decode(taken.screenshot); err == nil {
		taken.display = decoded.Pixels
	} else {
		return nil, failf(result.Unsupported, "The screenshot cannot be compared: %v", err)
	}
	secret, err := c.secretsAround(ctx, taken.screenshot)
	if err != nil {
		return nil, err
	}
	want := c.decision.Picture
	f := newFraming(on.Bounds, taken.display.Rect, want.Area)
	notes := picture.Notes{Masks: slices.Concat(f.masks(picture.System, "", system...), f.masks(picture.Keyboard, "", on.Keyboard), f.masks(picture.Secret, "", secret...))}
	for _, part := range want.Ignored {
		notes.Masks = append(notes.Masks, f.masks(picture.Ignored, part.Name, part.Area)...)
	}
	if len(notes.Masks) > picture.MaxNotes {
		return nil, failf(result.Unsupported, "The picture has more than %d masks", picture.MaxNotes)
	}
	notes.Elements = f.elements(on, notes.Masks, c.options.Baselines.Mask)
	taken.Picture = picture.New(taken.display, f.crop, notes)
	return taken, nil
}

// secretsAround is where a secret was just before a screenshot, or is just after it.
func (s *Session) secretsAround(ctx context.Context, screenshot []byte) ([]screen.Rect, error) {
	if s.masker == nil {
		return secretElements(s.Screen()), nil
	}
	areas, err := s.secretAreas(ctx, screenshot)
	if err == nil {
		err = s.observe(ctx)
	}
	for _, area := range secretElements(s.Screen()) {
		if !slices.Contains(areas, area) {
			areas = append(areas, area)
		}
	}
	return areas, err
}

// framing turns tap coordinates into the pixels of the part of a screenshot that is compared.
type framing struct {
	view           screen.Rect
	scaleX, scaleY float64
	crop           image.Rectangle
}

func newFraming(view screen.Rect, display image.Rectangle, area screen.Rect) framing {
	f := framing{view: view, scaleX: float64(display.Dx()) / float64(view.Width()), scaleY: float64(display.Dy()) / float64(view.Height()), crop: display}
	if !area.Empty() {
		// The size is rounded apart from the place, so that it is the same wherever the element stands.
		corner := f.pixels(area).Min
		size := image.Pt(int(math.Round(float64(area.Width())*f.scaleX)), int(math.Round(float64(area.Height())*f.scaleY)))
		f.crop = image.Rectangle{Min: corner, Max: corner.Add(size)}.Intersect(display)
	}
	return f
}

// pixels rounds outwards, and leaves out what is beyond the crop.
func (f framing) pixels(r screen.Rect) image.Rectangle {
	if r.Empty() {
		return image.Rectangle{}
	}
	all := image.Rect(
		int(math.Floor(float64(r.Left-f.view.Left)*f.scaleX)), int(math.Floor(float64(r.Top-f.view.Top)*f.scaleY)),
		int(math.Ceil(float64(r.Right-f.view.Left)*f.scaleX)), int(math.Ceil(float64(r.Bottom-f.view.Top)*f.scaleY)))
	return all.Intersect(f.crop).Sub(f.crop.Min)
}

func (f framing) masks(kind picture.MaskKind, name string, areas ...screen.Rect) (masks []picture.Mask) {
	for _, r := range areas {
		if !r.Empty() && kind != picture.System { // bounds are rounded, and a letter's edge may lie outside them
			r = screen.Rect{Left: r.Left - 1, Top: r.Top - 1, Right: r.Right + 1, Bottom: r.Bottom + 1}
		}
		if area := f.pixels(r); !area.Empty() {
			masks = append(masks, picture.Mask{Kind: kind, Name: name, Area: area})
		}
	}
	return masks
}

// elements lists what can be named in the picture. What a mask hides is left out, text and all.
func (f framing) elements(s *screen.Screen, masks []picture.Mask, mask func(string) string) (noted []picture.Element) {
	places := map[*screen.Element]int{}
	for _, e := range s.Elements {
		area := f.pixels(e.Bounds)
		// The id of a layout that fills the screen tells a reader nothing.
		nameless := e.Parent == nil || e.Role == screen.RoleGroup && (e.Title() == "" || e.Title() == e.ID && e.Bounds.Area() > s.Bounds.Area()/2)
		if nameless || area.Empty() || e.Reach == screen.Hidden || len(noted) == picture.MaxNotes ||
			slices.ContainsFunc(masks, func(m picture.Mask) bool { return area.In(m.Area) }) {
			continue
		}
		name := e.String()
		if e.Value != "" {
			const longestValue = 80
			value := []rune(mask(e.Value))
			name += " with " + strconv.Quote(string(value[:min(len(value), longestValue)]))
		}
		for outer := range e.Ancestors() {
			if at, ok := places[outer]; ok {
				noted[at].Holds = true
				break
			}
		}
		// A browser hides its caret itself, and iOS does not say which field has the focus.
		caret := e.Role == screen.RoleField && (s.Platform == screen.IOS || s.Platform == screen.Android && e.Focused)
		places[e], noted = len(noted), append(noted, picture.Element{Name: mask(name), Area: area, Caret: caret})
	}
	return noted
}
