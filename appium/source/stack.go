package source

import "tapfarm/planner/screen"

const (
	bands = 64
	// deepestSearch bounds a hit test, so that thousands of piled controls cost no more than a few.
	deepestSearch = 128
)

// stack finds the topmost of many rectangles at a point. They are pushed from the bottom up.
type stack struct {
	height int
	bands  [bands][]layer
}

type layer struct {
	node *node
	area screen.Rect
}

func (s *stack) band(y int) int { return max(0, min(y*bands/max(s.height, 1), bands-1)) }

func (s *stack) push(n *node, area screen.Rect) {
	for b := s.band(area.Top); b <= s.band(area.Bottom-1); b++ {
		s.bands[b] = append(s.bands[b], layer{n, area})
	}
}

// top is the last node at p that was drawn after the given place, or nil.
func (s *stack) top(p screen.Point, after int) *node {
	return s.topWhere(p, after, func(*node) bool { return true })
}

// topWhere is top among the wanted nodes.
func (s *stack) topWhere(p screen.Point, after int, wanted func(*node) bool) *node {
	layers := s.bands[s.band(p.Y)]
	for i := len(layers) - 1; i >= max(0, len(layers)-deepestSearch) && layers[i].node.first > after; i-- {
		if layers[i].area.Contains(p) && wanted(layers[i].node) {
			return layers[i].node
		}
	}
	return nil
}
