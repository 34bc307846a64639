package wire

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
)

var errNoSuchElement = NotFound("no such element", "An element could not be located on the page using the given search parameters")

// Elements serves the element commands that both platforms have.
type Elements struct {
	Server *Server
	Unit   float64 // of coordinates, to a point
	Cost   Cost
	// Text is what an element answers when asked for its text.
	Text func(*Element) string
	// Tree reads the screen.
	Tree func(context.Context) (*Element, error)
	// Matcher understands a find request.
	Matcher func(*Request) (func(*Element) bool, error)
}

// Route adds a command on one element, such as "POST /click".
func (s Elements) Route(pattern string, handle func(context.Context, *Request, *Element) (any, error)) {
	method, path, _ := strings.Cut(pattern, " ")
	s.Server.Route(method+" /element/{id}"+path, func(ctx context.Context, r *Request) (any, error) {
		tree, err := s.Tree(ctx)
		if err != nil {
			return nil, err
		}
		found := tree.Find(func(e *Element) bool { return strconv.FormatInt(e.View.ID, 10) == r.PathValue("id") })
		if len(found) == 0 {
			return nil, NotFound("stale element reference", "The element does not exist in DOM anymore")
		}
		return handle(ctx, r, found[0])
	})
}

// First is the first element on the screen that matches.
func (s Elements) First(ctx context.Context, matches func(*Element) bool) (*Element, error) {
	tree, err := s.Tree(ctx)
	if err != nil {
		return nil, err
	}
	if found := tree.Find(matches); len(found) > 0 {
		return found[0], nil
	}
	return nil, errNoSuchElement
}

// Focused matches the field that has the focus.
func Focused(e *Element) bool { return e.View.Focused }

// search lists what a find request matches, and takes as long as that would.
func (s Elements) search(ctx context.Context, r *Request) ([]*Element, error) {
	if err := s.Server.phone.Delay(ctx, s.Server.phone.Faults().FindLatency); err != nil {
		return nil, err
	}
	tree, err := s.Tree(ctx)
	if err != nil {
		return nil, err
	}
	switch {
	case r.Method == http.MethodGet: // the active element
		return tree.Find(func(e *Element) bool { return Focused(e) || e.Get("focused") == "true" }), nil
	case r.Body.Strategy == "xpath":
		return s.byXPath(ctx, tree, r.Body.Selector)
	case r.Body.Using == "xpath":
		return s.byXPath(ctx, tree, fmt.Sprint(r.Body.Value))
	}
	matches, err := s.Matcher(r)
	if err != nil {
		return nil, err
	}
	return tree.Find(matches), nil
}

// Query adds a command that asks an element for something, such as "GET /text".
// That is one call to the app, where a find makes several.
func (s Elements) Query(pattern string, answer func(*Request, *Element) any) {
	s.Route(pattern, func(ctx context.Context, r *Request, e *Element) (any, error) {
		return answer(r, e), s.Server.phone.Delay(ctx, s.Server.phone.Faults().FindLatency/3)
	})
}

// Mount adds finding, clicking, clearing and attributes.
func (s Elements) Mount() {
	first := func(ctx context.Context, r *Request) (any, error) {
		found, err := s.search(ctx, r)
		if len(found) == 0 {
			return nil, cmp.Or(err, errNoSuchElement)
		}
		return s.reference(found[0]), nil
	}
	s.Server.Route("GET /element/active", first)
	s.Server.Route("POST /element", first)
	s.Server.Route("POST /elements", func(ctx context.Context, r *Request) (any, error) {
		found, err := s.search(ctx, r)
		references := []Object{}
		for _, e := range found {
			references = append(references, s.reference(e))
		}
		return references, err
	})
	s.Route("POST /click", func(ctx context.Context, _ *Request, e *Element) (any, error) {
		return nil, s.Server.phone.Touch(ctx, handset.Tap(e.View.Shown.Centre()))
	})
	s.Route("POST /clear", func(ctx context.Context, _ *Request, e *Element) (any, error) {
		return nil, s.Server.phone.SetText(ctx, e.View, "")
	})
	s.Query("GET /text", func(_ *Request, e *Element) any { return s.Text(e) })
	s.Query("GET /rect", func(_ *Request, e *Element) any { return s.rect(e) })
	s.Query("GET /attribute/{name}", func(r *Request, e *Element) any { return e.Get(r.PathValue("name")) })
}

func (s Elements) rect(e *Element) Object {
	// Android's server gives the same whole numbers here as in its source.
	var left, top, right, bottom int
	if _, err := fmt.Sscanf(e.Get("bounds"), "[%d,%d][%d,%d]", &left, &top, &right, &bottom); err == nil {
		return Object{"x": left, "y": top, "width": right - left, "height": bottom - top}
	}
	box := e.View.Shown
	round := func(points float64) float64 { return math.Round(points * s.Unit) }
	return Object{"x": round(box.X), "y": round(box.Y), "width": round(box.W), "height": round(box.H)}
}

// reference names an element in an answer.
func (s Elements) reference(e *Element) Object {
	id := strconv.FormatInt(e.View.ID, 10)
	reference := Object{"ELEMENT": id, "element-6066-11e4-a52e-4f735466cecf": id}
	settings := s.Server.Settings()
	if settings["shouldUseCompactResponses"] != false {
		return reference
	}
	wanted, _ := settings["elementResponseAttributes"].(string)
	for field := range strings.SplitSeq(wanted, ",") {
		switch field = strings.TrimSpace(field); {
		case field == "rect":
			reference[field] = s.rect(e)
		case field == "text":
			reference[field] = s.Text(e)
		case field == "enabled", field == "displayed", field == "selected", strings.HasPrefix(field, "attribute/"):
			reference[field] = e.Get(strings.TrimPrefix(field, "attribute/"))
		}
	}
	return reference
}
