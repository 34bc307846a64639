package grounder

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// choose gives a control a value: directly where it takes one, else by tapping the option, after opening its list if need be.
func (g *grounding) choose() Result {
	option := g.Other
	if option == nil {
		option = []grammar.Target{{Label: g.Value, Quoted: g.Quoted}}
	}
	if g.walk.opened {
		return g.pickOpened(option)
	}
	control := g.find(g.Target, choosing)
	if field := g.find(g.Target, typing); g.Verb == grammar.Assign && field.score() > control.score() {
		control = field
	}
	if c, ok := control.single(); ok && (takesValue(g.page, c.node) || isField(c.node)) && (c.grade >= gradeSynonym || g.inPlain(option).tied == 0) {
		return g.onFound(control, g.Target)
	}
	if found := g.inPlain(option); found.tied > 0 {
		return g.tapper().onFound(found, option)
	}
	if control.tied == 0 {
		control = g.opener()
	}
	return g.onFound(control, g.Target)
}

// inPlain finds an option that is already in view by its label: a radio button, a chip, a menu item.
func (g *grounding) inPlain(option []grammar.Target) finding {
	placed := make([]grammar.Target, 0, len(option))
	for _, t := range option {
		if t.Relation == grammar.Unrelated {
			t.Relation, t.Anchor = grammar.Within, g.Target
			placed = append(placed, t)
		}
	}
	found := g.find(placed, touching)
	if c, ok := found.single(); ok && (c.node.Role == screen.RoleSelect || isField(c.node) || c.grade < gradePart || c.node.owner == nil && g.Platform == screen.Android && !inRow(c.node) && g.marksControls()) {
		return finding{}
	}
	return found
}

// opener is the control that shows a list when tapped.
func (g *grounding) opener() finding {
	found := g.find(g.Target, touching)
	c, ok := found.single()
	if !ok || c.node.owner != nil {
		return found
	}
	var captioned []candidate
	g.captioned(c.text, func(n *node) bool { return n.owner == n }, func(control *node, _ int) {
		captioned = append(captioned, candidate{control, c.text, c.grade, c.score, c.why})
	})
	if len(captioned) == 0 {
		return found
	}
	return g.rank(captioned, found.target)
}

// takesValue is true of the controls that a driver sets without opening them.
func takesValue(p *page, n *node) bool {
	return n.Role == screen.RoleSlider || n.Role == screen.RoleSelect && (p.web() && tag(n.Element) == "select" || n.Class == "XCUIElementTypePickerWheel")
}

func (g *grounding) chooseIn(n *node) Result {
	r := Result{Outcome: Act, Target: n.Element}
	switch {
	case takesValue(g.page, n):
		r.Action = screen.Select{Control: n.Element, Option: g.typed(g.Value)}
	case isField(n) && g.Verb == grammar.Assign:
		r.Action = screen.Type{Field: n.Element, Text: g.typed(g.Value)}
	default:
		r.Action, r.Opening = screen.Tap{At: n.Touch}, true
	}
	return r
}

// pickOpened finds the option in the list that the clause has opened.
func (g *grounding) pickOpened(option []grammar.Target) Result {
	wheels := slices.DeleteFunc(g.all(grammar.Select), func(n *node) bool { return g.web() || !takesValue(g.page, n) })
	if len(wheels) == 1 {
		return g.chooseIn(wheels[0])
	}
	found := g.find(option, touching)
	// The control that was opened may show the same value as its option.
	opener := g.walk.it
	rest := slices.DeleteFunc(slices.Clone(found.candidates), func(c candidate) bool {
		return c.node.Bounds == opener.Bounds && c.node.Role == opener.Role || c.node.Role == screen.RoleSelect || isField(c.node)
	})
	if options := slices.DeleteFunc(slices.Clone(rest), func(c candidate) bool { return c.node.Role != screen.RoleOption }); len(options) > 0 {
		rest = options
	}
	return g.tapper().onFound(g.rank(rest, found.target), option)
}

// tapper is this grounding with a tap for its action.
func (g *grounding) tapper() *grounding {
	tap := *g
	tap.Clause = &grammar.Clause{Verb: grammar.Tap}
	return &tap
}
