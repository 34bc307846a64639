package match

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Selected lists what a selector matches, in the order of choice. It takes in the whole of a web page, but only what a phone shows.
func (f *Finder) Selected(s *grammar.Selector) ([]*layout.Node, error) {
	all, err := f.bearing(s)
	for _, link := range s.Links {
		anchors, anchorErr := f.Selected(link.To)
		err = cmp.Or(err, anchorErr)
		all = linked(all, link.Kind, anchors, s.Text == "" && s.ID == "")
	}
	if s.Ordinal == 0 {
		slices.SortStableFunc(all, func(a, b *layout.Node) int { return preference(a) - preference(b) })
		return all, err
	}
	slices.SortStableFunc(all, func(a, b *layout.Node) int { return cmp.Or(a.Bounds.Top-b.Bounds.Top, a.Bounds.Left-b.Bounds.Left) })
	at := s.Ordinal - 1
	if s.Ordinal < 0 {
		at = len(all) + s.Ordinal
	}
	if at < 0 || at >= len(all) {
		return nil, err
	}
	return all[at : at+1], err
}

// preference puts what is covered last and what is out of view before it, and among the rest a control first.
func preference(n *layout.Node) int {
	order := map[screen.Reach]int{screen.OffScreen: 2, screen.Covered: 4}[n.Reach]
	if !n.Clickable && n.Owner != n {
		order++
	}
	return order
}

// bearing lists the innermost elements that have a selector's text, id and states, in document order.
func (f *Finder) bearing(s *grammar.Selector) ([]*layout.Node, error) {
	text, textErr := f.Matcher(s.Text)
	id, idErr := f.Matcher(s.ID)
	if err := cmp.Or(textErr, idErr); err != nil {
		return nil, err
	}
	var all []*layout.Node
	for i := range f.Nodes {
		n := &f.Nodes[i]
		hasText := s.Text == "" || slices.ContainsFunc([]string{n.Name, n.Label, n.Value, n.Hint}, func(own string) bool { return own != "" && text(own) })
		hasID := s.ID == "" || n.ID != "" && (id(n.ID) || id(n.ID[strings.LastIndexByte(n.ID, '/')+1:]))
		if !hasText || !hasID || !inStates(n, s.States) || !f.drawn(f.Shown(n)) {
			continue
		}
		if last := len(all) - 1; last >= 0 && s.Text+s.ID != "" && all[last].Holds(n) {
			all = all[:last]
		}
		all = append(all, n)
	}
	return all, nil
}

// Matcher is a pattern's test with the variables filled in, or nil for no pattern.
func (f *Finder) Matcher(p grammar.Pattern) (func(string) bool, error) {
	if p == "" {
		return nil, nil
	}
	return p.Matcher(func(template string) string { return f.Label(grammar.Target{Label: template}) })
}

func (f *Finder) drawn(n *layout.Node) bool {
	return n.Reach != screen.Hidden && (n.Reach != screen.OffScreen || f.Web())
}

// Shown is n or, for a container that is not within reach itself, the first thing in it that is.
func (f *Finder) Shown(n *layout.Node) *layout.Node {
	for i := n.Index; i <= n.Last; i++ {
		if f.Nodes[i].Reach == screen.Reachable {
			return &f.Nodes[i]
		}
	}
	return n
}

// inStates reads the state of a control off its label too, where the platform keeps the two apart.
func inStates(n *layout.Node, wanted map[grammar.State]bool) bool {
	for state, is := range wanted {
		holds := !n.Disabled && !n.Thing().Disabled
		switch state {
		case grammar.On:
			holds = n.Checked || n.Thing().Checked
		case grammar.Selected:
			holds = n.Selected || n.Thing().Selected
		case grammar.Focused:
			holds = n.Focused
		}
		if holds != is {
			return false
		}
	}
	return true
}

// mostLinked bounds the anchors that each element is compared with.
const mostLinked = 200

// linked keeps the elements that stand so to some anchor. Sides compare top or left edges, and need no alignment.
func linked(all []*layout.Node, kind grammar.LinkKind, anchors []*layout.Node, nearestFirst bool) []*layout.Node {
	anchors = anchors[:min(len(anchors), mostLinked)]
	distance := map[*layout.Node]int{}
	all = slices.DeleteFunc(all, func(n *layout.Node) bool {
		for _, anchor := range anchors {
			if a, b := n.Bounds.Center(), anchor.Bounds.Center(); stands(n, kind, anchor) {
				away := 1 + (a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)
				distance[n] = min(cmp.Or(distance[n], away), away)
			}
		}
		return distance[n] == 0
	})
	if nearestFirst && kind >= grammar.Lower {
		slices.SortStableFunc(all, func(a, b *layout.Node) int { return distance[a] - distance[b] })
	}
	return all
}

func stands(n *layout.Node, kind grammar.LinkKind, anchor *layout.Node) bool {
	switch kind {
	case grammar.Inside:
		return anchor.Holds(n)
	case grammar.Containing:
		return n != anchor && n.Holds(anchor)
	case grammar.ParentOf:
		return anchor.Parent == n
	case grammar.Lower:
		return n.Bounds.Top > anchor.Bounds.Top
	case grammar.Higher:
		return n.Bounds.Top < anchor.Bounds.Top
	case grammar.FurtherLeft:
		return n.Bounds.Left < anchor.Bounds.Left
	}
	return n.Bounds.Left > anchor.Bounds.Left
}

// findSelected takes a selector's first match that serves the purpose. Several matches are no tie.
func (f *Finder) findSelected(t grammar.Target, w Purpose) Finding {
	all, _ := f.Selected(t.Selector) // Unselected reports a bad pattern
	for _, n := range all {
		control := f.Shown(n)
		if kind := w.Kind(); kind != nil && !kind(control) {
			if control = f.Only(n, kind); control == nil {
				continue
			}
		}
		return Finding{Candidates: []Candidate{{Node: control, Text: n, Grade: GradeExact, Score: GradeExact, Why: "its pattern"}}, Tied: 1, Target: t}
	}
	return Finding{}
}

// Unselected explains a selector that matches nothing. No scrolling follows: a step says where it scrolls.
func (f *Finder) Unselected(t grammar.Target) Result {
	if _, err := f.Selected(t.Selector); err != nil {
		return Result{Outcome: Invalid, Message: err.Error(), Rank: GradeExact}
	}
	r := Result{Outcome: Absent, Message: "Nothing on screen matches " + f.Label(t), Rank: 1, covered: true}
	if t.Selector.Text != "" {
		r.Near = f.Closest(f.Label(grammar.Target{Label: string(t.Selector.Text)}))
	}
	return r
}
