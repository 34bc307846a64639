package grounder

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// backControl is the button that leads to the previous screen, if the screen shows one.
func backControl(p *match.Page) *layout.Node {
	f := (&match.Finder{Page: p}).Find([]grammar.Target{{Label: "back"}}, match.Touching)
	if c, ok := f.Single(); ok && c.Node.Owner != nil && c.Node.Reach == screen.Reachable && c.Node.Bounds.Top < p.Bounds.Bottom/5 &&
		(c.Grade >= match.GradeSynonym && c.Score > match.GradeSynonymPart || c.Why == "id" && c.Node.Bounds.Right < p.Bounds.Width()/4) {
		return c.Node
	}
	return p.IOSBackButton()
}

// underToast reports whether the tab that leads back to a place is there, under a message that will go.
func (g *grounding) underToast(place []grammar.Target) bool {
	return g.Layer(grammar.Toast) != nil && slices.ContainsFunc(place, func(t grammar.Target) bool {
		return t.Label != "" && slices.ContainsFunc(g.Texts, func(n *layout.Node) bool {
			return n.Owner != nil && n.Reach == screen.Covered && n.Text == words.Normal(g.Label(t))
		})
	})
}
