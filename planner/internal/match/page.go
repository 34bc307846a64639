// Package match finds the elements that a phrase names: it lists the candidates, notes the features and vetoes of each, and ranks them.
package match

import (
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Page is a screen's layout, with what has been worked out about its names.
type Page struct {
	*layout.Page
	names   [][]name // by element
	phrases map[string]*words.Phrase
	ids     map[string][2]string
	hits    map[hitsKey][]Hit
}

// NewPage prepares a screen for one or more clauses.
func NewPage(s *screen.Screen) *Page { return &Page{Page: layout.New(s), hits: map[hitsKey][]Hit{}} }
