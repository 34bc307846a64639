package grounder

import (
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// unfold expands or collapses n, unless it is so already.
func (g *grounding) unfold(n *layout.Node) match.Result {
	header := g.FoldOf(n)
	if header != nil && header.Fold == g.Fold {
		return match.Result{Outcome: match.Pass, Target: header.Element, Rank: rankWidget}
	}
	if header == nil {
		header = n
	}
	return match.Result{Outcome: match.Act, Action: screen.Tap{At: header.Touch}, Target: header.Element}
}
