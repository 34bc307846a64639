package wire

import (
	"context"
	"math"
	"strconv"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
)

// Elements serves the element commands that both platforms have.
type Elements struct {
	Server *Server
	Unit   float64 // of coordinates, to a point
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
	return nil, NotFound("no such element", "An element could not be located on the page using the given search parameters")
}

// Focused matches the field that has the focus.
func Focused(e *Element) bool { return e.View.Focused }

// Mount adds finding, clicking, clearing and attributes.
func (s Elements) Mount() {
	first := func(ctx context.Context, matches func(*Element) bool) (any, error) {
		found, err := s.First(ctx, matches)
		if err != nil {
			return nil, err
		}
		return s.reference(found), nil
	}
	// A find searches the tree, so it is as slow as a read.
	find := func(pattern string, handle func(context.Context, *Request) (any, error)) {
		s.Server.Route(pattern, func(ctx context.Context, r *Request) (any, error) {
			if err := handset.Sleep(ctx, s.Server.phone.Faults().ReadLatency); err != nil {
				return nil, err
			}
			return handle(ctx, r)
		})
	}
	find("GET /element/active", func(ctx context.Context, _ *Request) (any, error) { return first(ctx, Focused) })
	find("POST /element", func(ctx context.Context, r *Request) (any, error) {
		matches, err := s.Matcher(r)
		if err != nil {
			return nil, err
		}
		return first(ctx, matches)
	})
	find("POST /elements", func(ctx context.Context, r *Request) (any, error) {
		matches, err := s.Matcher(r)
		if err != nil {
			return nil, err
		}
		tree, err := s.Tree(ctx)
		if err != nil {
			return nil, err
		}
		references := []Object{}
		for _, found := range tree.Find(matches) {
			references = append(references, s.reference(found))
		}
		return references, nil
	})
	s.Route("POST /click", func(ctx context.Context, _ *Request, e *Element) (any, error) {
		return nil, s.Server.phone.Touch(ctx, handset.Tap(e.View.Shown.Centre()))
	})
	s.Route("POST /clear", func(ctx context.Context, _ *Request, e *Element) (any, error) {
		return nil, s.Server.phone.SetText(ctx, e.View, "")
	})
	s.Route("GET /rect", func(_ context.Context, _ *Request, e *Element) (any, error) { return s.rect(e), nil })
	s.Route("GET /attribute/{name}", func(_ context.Context, r *Request, e *Element) (any, error) {
		return e.Get(r.PathValue("name")), nil
	})
}

func (s Elements) rect(e *Element) Object {
	box := e.View.Shown
	round := func(points float64) float64 { return math.Round(points * s.Unit) }
	return Object{"x": round(box.X), "y": round(box.Y), "width": round(box.W), "height": round(box.H)}
}

// reference names an element in an answer.
func (s Elements) reference(e *Element) Object {
	id := strconv.FormatInt(e.View.ID, 10)
	reference := Object{"ELEMENT": id, "element-6066-11e4-a52e-4f735466cecf": id}
	settings := s.Server.Settings()
	if wanted, _ := settings["elementResponseAttributes"].(string); settings["shouldUseCompactResponses"] == false && strings.Contains(wanted, "rect") {
		reference["rect"] = s.rect(e)
	}
	return reference
}
