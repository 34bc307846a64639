package grounder

import (
	"slices"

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
		return match.Result{Outcome: match.Act, Action: screen.Tap{At: n.Touch}, Target: n.Element}
	}
	toggle := header
	if inner := slices.IndexFunc(g.Within(header), func(n layout.Node) bool { return n.Role == screen.RoleButton }); header.Role == screen.RoleOption && inner > 0 && !g.Nodes[header.Index+inner].Worded {
		toggle = &g.Nodes[header.Index+inner] // a tap on a tree's item may only choose it
	}
	r := match.Result{Outcome: match.Act, Action: screen.Tap{At: toggle.Touch}, Target: toggle.Element}
	if !header.Holds(n) {
		return r
	}
	return g.again(r, string(header.Fold), 0, header.String()+" is still "+string(header.Fold))
}
