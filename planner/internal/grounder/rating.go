package grounder

import (
	"slices"
	"strconv"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

var starWords = words.Set("star stars rate rating ratingbar")

// rate taps the nth of a line of stars.
func (g *grounding) rate() match.Result {
	nth, _ := strconv.Atoi(g.Value)
	var lines []match.Candidate
	for i := 0; i < len(g.Nodes); i++ {
		if n := &g.Nodes[i]; n.Available() && len(g.starsIn(n)) >= nth {
			lines, i = append(lines, match.Candidate{Node: n, Text: n, Grade: match.GradeExact, Score: match.GradeExact}), n.Last
		}
	}
	if len(lines) > 1 && g.Target != nil {
		lines = g.Related(lines, grammar.Target{Relation: grammar.Within, Anchor: g.Target})
	}
	if len(lines) != 1 {
		return g.tapper().onFound(g.controls([]grammar.Target{{Label: g.Value + " stars", Literal: true}}), []grammar.Target{{Label: g.Value + " stars"}})
	}
	line := lines[0].Node
	star := g.starsIn(line)[nth-1]
	r := tapOn(line)
	// The left half of a star may give half of one.
	r.Action = screen.Tap{At: screen.Point{X: star.Left + star.Width()*3/4, Y: star.Center().Y}}
	return r
}

// starsIn lists the places of the stars that n is a line of: five or more small things of one size, which are called stars.
func (g *grounding) starsIn(n *layout.Node) []screen.Rect {
	const usual = 5
	b := n.Bounds
	if n.Last-n.Index > 2*layout.Neighbourhood || b.Empty() {
		return nil
	}
	var stars []screen.Rect
	for _, child := range n.Children {
		if c := child.Bounds; c.Height() > 8 && c.Width() > 8 && c.Width() < 2*c.Height() && (len(stars) == 0 || layout.SameLine(c, stars[0]) && c.Left > stars[len(stars)-1].Center().X) {
			stars = append(stars, c)
		}
	}
	if len(n.Children) == 0 && b.Width() > 3*b.Height() { // Android draws them all in one view
		for i := range usual {
			stars = append(stars, screen.Rect{Left: b.Left + b.Width()*i/usual, Top: b.Top, Right: b.Left + b.Width()*(i+1)/usual, Bottom: b.Bottom})
		}
	}
	called := func(inner layout.Node) bool {
		return inner.IDWords(starWords, true) || len(n.Children) > 0 && (words.Has(inner.Text, "★") || words.Has(inner.Text, "☆") || words.Has(inner.Text, "stars") || words.Has(inner.Text, "star"))
	}
	takesTouches := slices.ContainsFunc(g.Within(n), func(inner layout.Node) bool {
		return inner.Owner != nil && !inner.Owner.Disabled && n.Holds(inner.Owner)
	})
	if len(stars) < usual || len(stars) > 2*usual || !takesTouches || !slices.ContainsFunc(g.Within(n), called) {
		return nil
	}
	return stars
}
