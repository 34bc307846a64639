package source

import "tapfarm/planner/screen"

// deepestCard bounds the levels that rebuilding cards adds to a tree.
const deepestCard = 4

// rebuildCards undoes React Native's flattening, which lists a card as an empty view and its content as the siblings after it.
func rebuildCards(n *node) {
	var open []*node
	kept := n.children[:0]
	for _, child := range n.children {
		for len(open) > 0 && !covers(open[len(open)-1], child) {
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			kept = append(kept, child)
		} else {
			card := open[len(open)-1]
			card.children = append(card.children, child)
		}
		if isBackground(child) && child.Bounds != n.Bounds && len(open) < deepestCard {
			open = append(open, child)
		} else {
			rebuildCards(child)
		}
	}
	n.children = kept
}

func isBackground(n *node) bool {
	return len(n.children) == 0 && n.Class == "android.view.ViewGroup" && n.Role == screen.RoleGroup && n.Name == "" && !n.Clickable && !n.invisible
}

func covers(card, n *node) bool {
	return !n.Bounds.Empty() && n.Bounds.Intersect(card.Bounds) == n.Bounds && n.drawOrder >= card.drawOrder
}
