package check

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// arrived keeps the sightings which show that a place has opened. The link, tab or row that leads there is on screen before it has.
func (k *checker) arrived(seen []match.Candidate, subject []grammar.Target) []match.Candidate {
	for _, t := range subject {
		// Where an app does not mark its chosen tab, the title tells.
		if t.Noun == grammar.Tab && t.Label != "" && !slices.ContainsFunc(seen, func(c match.Candidate) bool { return k.marksSelection(c.Node.Thing()) }) {
			seen = append(seen, slices.DeleteFunc(k.saying(k.Label(t)), func(c match.Candidate) bool { return !k.IsTitle(c.Node) && !k.InTitleBar(c.Node) })...)
		}
	}
	return slices.DeleteFunc(seen, func(c match.Candidate) bool { return k.onlyLeads(c.Node) })
}

func (k *checker) onlyLeads(n *layout.Node) bool {
	control := n.Owner
	if control == nil || n.Selected || control.Selected || control.Parent != nil && control.Parent.Selected || layout.IsField(control) || layout.InsideDialog(n) {
		return false
	}
	// A whole pane or a title bar may take touches too.
	if layout.IsPlain(control) && !k.IsTab(control) && (control.Bounds.Area() > k.Bounds.Area()/2 || n.Role == screen.RoleHeading && k.ItemOf(n) == nil || !k.IsRow(control) && control.Bounds.Bottom < k.Bounds.Bottom/6 && !k.Is(control, grammar.Icon)) {
		return false
	}
	if header := k.FoldOf(n); header != nil && header.Fold == screen.Expanded || layout.IsChoice(control) && k.Layer(grammar.Select) != nil {
		return false
	}
	k.doubt("%s only leads there", control)
	return true
}
