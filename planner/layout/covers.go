package layout

import "tapfarm/planner/screen"

// ControlsOver lists the usable controls of the layer that covers n: those in the branch of the tree
// that its cover is part of, and those that stand on a backdrop. A stray element over n has none.
func (p *Page) ControlsOver(n *Node) (controls []*Node) {
	if n.Cover == nil {
		return nil
	}
	layer := p.Of(n.Cover)
	for layer.Parent != nil && !layer.Parent.Holds(n) {
		layer = layer.Parent
	}
	backdrop := n.Cover.Bounds.Intersect(p.Bounds).Area() > p.Bounds.Area()/4
	for i := range p.Nodes {
		other := &p.Nodes[i]
		inLayer := layer.Holds(other) && !layer.Holds(n) || backdrop && n.Cover.Bounds.Contains(other.Touch)
		// A backdrop often takes taps itself, and so may a stray element.
		nameless := other.Element == n.Cover && len(p.TextsIn(other)) == 0
		if inLayer && IsOwner(other) && other.Reach == screen.Reachable && !nameless {
			controls = append(controls, other)
		}
	}
	return controls
}
