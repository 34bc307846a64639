package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// dismiss closes a dialog, sheet, menu or banner: by its own button where it has one, and else by a tap outside it.
// It ranks below the same words read as a command that finds a button.
func (g *grounding) dismiss() match.Result {
	if g.walk.loop.rounds > 0 {
		if g.Layer(grammar.Menu) == nil {
			return match.Result{Outcome: match.Pass, Rank: rankWidget}
		}
		return match.Result{Outcome: match.Mismatch, Message: "A tap outside it did not close it", Rank: rankWidget}
	}
	if !g.On {
		if r := g.closeButton(); r.Outcome == match.Act {
			return r
		}
	}
	at, ok := g.outside()
	if !ok || slices.ContainsFunc(g.Target, func(t grammar.Target) bool { return t.Noun == grammar.Toast }) {
		return match.Result{Outcome: match.Absent, Message: "Nothing lies over the page that a tap outside it would close"}
	}
	r := g.again(untargeted(screen.Tap{At: at}), "", 0, "")
	r.Rank = match.LeastScore
	return r
}

// closeButton is the only control of the thing that the step names, as a banner's cross or a notice's one button is.
func (g *grounding) closeButton() match.Result {
	if found := g.answer("close", "it", g.controls([]grammar.Target{{Label: "close"}})); found.Tied == 1 && found.Grade() >= match.GradeSynonym && g.HasLayer() {
		r := tapOn(found.Candidates[0].Node)
		r.Rank = match.LeastScore + 1
		return r
	}
	layers := slices.Concat(g.All(grammar.Dialog), g.All(grammar.Toast))
	if c, ok := g.Find(g.Target, match.Locating).Single(); ok && len(g.All(grammar.Dialog)) == 0 {
		layers = []*layout.Node{c.Node}
		for scope := c.Node; scope.Parent != nil && len(g.TextsIn(scope.Parent)) <= 3; scope = scope.Parent {
			layers = append(layers, scope.Parent)
		}
	}
	for _, layer := range layers {
		if button := g.Only(layer, layout.IsOwner); button != nil && !layout.IsField(button) && !layout.IsToggle(button) && (layout.InsideDialog(button) || len(g.TextsIn(button)) == 0) {
			r := tapOn(button)
			r.Rank = match.LeastScore + 1
			return r
		}
	}
	return match.Result{}
}

// closerOfWhole breaks a tie between a panel's cross and those of its rows, which close only their rows.
func (g *grounding) closerOfWhole(verb, object string, found match.Finding) match.Finding {
	if found.Tied < 2 || object == "" || !slices.Equal(words.Concepts(words.Normal(verb)), []string{"close"}) {
		return found
	}
	named := words.Concepts(words.Normal(object))
	var outside []match.Candidate
	for _, c := range found.Candidates[:found.Tied] {
		row := c.Node
		for row != nil && row.Role != screen.RoleRow {
			row = row.Parent
		}
		if row == nil {
			outside = append(outside, c)
		} else if slices.ContainsFunc(g.TextsIn(row), func(t *layout.Node) bool {
			return slices.ContainsFunc(words.Concepts(t.Text), func(concept string) bool { return slices.Contains(named, concept) })
		}) {
			return found
		}
	}
	// "Close the tab" may well mean a row, so the object has to be what the crosses were found by.
	if len(outside) != 1 || !strings.Contains(outside[0].Why, ", by ") {
		return found
	}
	return g.Rank(outside, found.Target)
}

// outside is the point of the screen that is furthest from what the top layer shows.
func (g *grounding) outside() (screen.Point, bool) {
	var top []screen.Rect
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if n.Reach == screen.Reachable && (n.Worded || n.Owner == n || n.Role == screen.RoleDialog) && 10*n.Bounds.Intersect(g.Bounds).Area() < 9*g.Bounds.Area() {
			top = append(top, n.Bounds)
		}
	}
	if len(top) == 0 || g.Layer(grammar.Menu) == nil {
		return screen.Point{}, false
	}
	whole := top[0]
	for _, b := range top {
		whole = screen.Rect{Left: min(whole.Left, b.Left), Top: min(whole.Top, b.Top), Right: max(whole.Right, b.Right), Bottom: max(whole.Bottom, b.Bottom)}
	}
	all := g.Bounds
	margins := []screen.Rect{
		{Left: all.Left, Top: all.Top, Right: all.Right, Bottom: whole.Top}, {Left: all.Left, Top: whole.Bottom, Right: all.Right, Bottom: all.Bottom},
		{Left: all.Left, Top: all.Top, Right: whole.Left, Bottom: all.Bottom}, {Left: whole.Right, Top: all.Top, Right: all.Right, Bottom: all.Bottom},
	}
	thickness := func(b screen.Rect) int { return min(b.Width(), b.Height()) }
	widest := slices.MaxFunc(margins, func(a, b screen.Rect) int { return thickness(a) - thickness(b) })
	return widest.Center(), thickness(widest) > all.Width()/20
}
