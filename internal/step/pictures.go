package step

import (
	"context"
	"regexp"

	"tapfarm/internal/step/ocr"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// A canvas of less than a twentieth of the screen is an icon or a chart's mark, and is not read.
const smallestCanvasShare = 20

// drawnByTheApp matches the classes of views that paint their own content.
var drawnByTheApp = regexp.MustCompile(`(?i)^canvas\b|SurfaceView$|TextureView$|UnityPlayer$`)

// canvases are the large areas whose text, if they have any, is not in the tree.
func canvases(s *screen.Screen) (areas []*screen.Element) {
	blank := s.Blank()
	for _, e := range s.Elements {
		large := e.Bounds.Intersect(s.Bounds).Area()*smallestCanvasShare > s.Bounds.Area()
		if len(e.Children) == 0 && e.Reach == screen.Reachable && large && (blank || e.Role == screen.RoleWebView || drawnByTheApp.MatchString(e.Class)) {
			areas = append(areas, e)
		}
	}
	return areas
}

// unlabelled are the controls that have no text in the tree, yet the shape to hold some.
func unlabelled(s *screen.Screen) (controls []*screen.Element) {
	// The words that show through an invisible cover are those of what it covers.
	covers := map[*screen.Element]bool{}
	for _, e := range s.Elements {
		covers[e.Cover] = covers[e.Cover] || e.Name != ""
	}
	for _, e := range s.Elements {
		if e.Clickable && !covers[e] && len(e.Children) == 0 && e.Reach == screen.Reachable && e.Role != screen.RoleField && !e.Checkable &&
			e.Name+e.Label+e.Value == "" && 2*e.Bounds.Width() > 3*e.Bounds.Height() {
			controls = append(controls, e)
		}
	}
	return controls
}

// needsPicture reports whether the clause's answer may lie in text that only a picture shows.
func (c *clause) needsPicture() bool {
	if c.reader != nil || c.decision.Reason == planner.Unparsed {
		return false
	}
	denied := c.decision.Kind == planner.Pass && c.decision.Negative
	if !denied && (c.noOCR || !unresolved(c.decision)) || !c.watch.reacted(restlessLimit) && c.watch.sinceAction() < restlessLimit {
		return false
	}
	if len(canvases(c.Screen())) == 0 && (denied || c.watch.quietFor() < c.watch.settle || len(unlabelled(c.Screen())) == 0) {
		return false
	}
	c.noOCR = !ocr.Installed()
	return denied || !c.noOCR // a canvas that cannot be read proves no absence
}

// readPicture adds the text of a screenshot to the areas that have none. It keeps doing
// so for later reads until such areas are gone, so that one read compares with the next.
func (s *Session) readPicture(ctx context.Context, seen *screen.Screen) *screen.Screen {
	areas := append(unlabelled(seen), canvases(seen)...)
	if len(areas) == 0 || s.noOCR && len(canvases(seen)) == 0 {
		s.reader = nil
		return seen
	}
	if s.noOCR {
		seen.Incomplete = "it has a canvas, and reading one needs tesseract on PATH"
		return seen
	}
	png, err := s.driver.Screenshot(ctx)
	var phrases []ocr.Phrase
	if err == nil {
		phrases, err = s.reader.Read(ctx, png, seen.Bounds)
	}
	if err != nil {
		seen.Incomplete = "its picture could not be read: " + err.Error()
		return seen
	}
	for _, phrase := range phrases {
		at := phrase.Bounds.Center()
		for _, area := range areas {
			if area.Bounds.Contains(at) && !seen.Keyboard.Contains(at) {
				area.Children = append(area.Children, &screen.Element{
					Role: screen.RoleText, Name: phrase.Text, Class: "ocr", Bounds: phrase.Bounds, Touch: at,
					Clickable: true, Disabled: area.Disabled,
				})
				break
			}
		}
	}
	enriched := *seen
	enriched.Elements, enriched.Source = screen.New(seen.Platform, seen.Bounds, seen.Root).Elements, nil
	return &enriched
}
