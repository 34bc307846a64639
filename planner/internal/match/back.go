package match

import (
	"slices"
	"strings"

	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// IOSBackButton is the first button of a navigation bar, which bears the previous screen's title.
func (p *Page) IOSBackButton() *layout.Node {
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Role == screen.RoleButton && n.Reach == screen.Reachable && n.Parent != nil && strings.HasSuffix(n.Parent.Class, "NavigationBar") &&
			n.Bounds.Left <= 20 && !slices.ContainsFunc(p.namesOf(n), func(name name) bool {
			return slices.ContainsFunc(name.Concepts, func(c string) bool { return NotBack[c] })
		}) {
			return n
		}
	}
	return nil
}

// drawerButton is the nameless first button of the bar of an Android screen that has a side menu.
func (p *Page) drawerButton() *layout.Node {
	inDrawerLayout := false
	for i := range p.Nodes {
		n := &p.Nodes[i]
		inDrawerLayout = inDrawerLayout || strings.HasSuffix(n.Class, "DrawerLayout")
		if inDrawerLayout && strings.HasSuffix(n.Class, "ImageButton") && n.Reach == screen.Reachable && n.Bounds.Left < n.Bounds.Width()/2 && n.Bounds.Top < p.Bounds.Bottom/10 && len(p.namesOf(n)) == 0 {
			return n
		}
	}
	return nil
}
