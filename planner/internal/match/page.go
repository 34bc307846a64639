// Package match finds the elements that a phrase names, and ranks them.
package match

import (
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Page is a screen's layout, with what has been worked out about its names.
type Page struct {
	*layout.Page
	names   [][]name // by element
	phrases map[string]*phrase
	ids     map[string][2]string
	topics  map[string]bool
	hits    map[hitsKey][]Hit
}

// NewPage prepares a screen for one or more clauses.
func NewPage(s *screen.Screen) *Page { return &Page{Page: layout.New(s), topics: map[string]bool{}} }
