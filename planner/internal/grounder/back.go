package grounder

import (
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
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
