package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// choose gives a control a value: directly where it takes one, else by tapping the option, after opening its list if need be.
func (g *grounding) choose() match.Result {
	option := g.Other
	if option == nil {
		option = []grammar.Target{{Label: g.Value, Quoted: g.Quoted}}
	}
	if r, ok := g.dial(); ok {
		return r
	}
	if at := g.walk.loop.rounds; g.Each != nil && g.walk.opened && g.Find(option, match.Touching).Tied == 0 && g.walk.loop.goal == 0 {
		return g.pickOneOf(at)
	}
	if g.Slides {
		return g.slider(g.Find(g.Target, match.Choosing))
	}
	if r := g.pickDate(g.Value); r.Outcome == match.Act || g.walk.loop.rounds > 0 {
		return r
	}
	if g.walk.opened {
		return g.pickOpened(option)
	}
	control := g.Find(g.Target, match.Choosing)
	if field := g.Find(g.Target, match.Typing); g.Verb == grammar.Assign && field.Score() > control.Score() {
		control = field
	}
	if _, sets := g.position(); sets {
		if box := g.Find(g.Target, match.Toggling); box.Tied == 1 && layout.IsToggle(box.Candidates[0].Node) && box.Candidates[0].Node.Role != screen.RoleRadio && box.Grade() >= control.Grade() {
			return g.onFound(box, g.Target)
		}
	}
	if c, ok := control.Single(); ok && (takesValue(g.Page, c.Node) || layout.IsField(c.Node)) && (c.Grade >= match.GradeSynonym || g.inPlain(option).Tied == 0) {
		return g.onFound(control, g.Target)
	}
	saysList := slices.ContainsFunc(g.Target, func(t grammar.Target) bool { return t.Noun == grammar.Select })
	if found := g.inPlain(option); found.Tied == 1 || found.Tied > 1 && !saysList {
		return g.tapper().onFound(found, option)
	}
	if control.Tied == 0 {
		control = g.opener()
	}
	if control.Tied == 0 {
		control = g.listOffering()
	}
	if found := g.offered(option); found.Tied == 1 && (control.Tied == 0 || control.Candidates[0].Node.Owner == nil) {
		return g.tapper().onFound(found, option)
	}
	return g.onFound(control, g.Target)
}

// listOffering is the one drop-down that has the value among its options, where the page gives it no label that a step could use.
func (g *grounding) listOffering() match.Finding {
	var lists []match.Candidate
	value, said := words.Normal(g.shown(g.Value)), words.Stems(words.Normal(match.Principal(g.Target).Label))
	for _, list := range g.All(grammar.Select) {
		called := slices.ContainsFunc(words.Stems(words.OfID(list.ID)), func(stem string) bool { return slices.Contains(said, stem) })
		if list.Name == "" && (called || g.CaptionsOf(list) == nil) && slices.ContainsFunc(g.Within(list), func(n layout.Node) bool { return n.Role == screen.RoleOption && n.Text == value }) {
			lists = append(lists, match.Candidate{Node: list, Text: list, Grade: match.GradeSynonym, Score: match.GradeSynonymPart, Why: "its options"})
		}
	}
	return g.Rank(lists, grammar.Target{})
}

// fromOnlyList is "Choose France" on a screen with one list, whose options no read can see.
func (g *grounding) fromOnlyList(option string) (match.Result, bool) {
	lists := g.All(grammar.Select)
	if len(lists) != 1 || !takesValue(g.Page, lists[0]) || !g.holdsName(option) || g.Spelled {
		return match.Result{}, false
	}
	list, inexact := lists[0].Element, match.Candidate{Grade: match.GradePart}.Match()
	return match.Result{Outcome: match.Act, Target: list, Action: screen.Select{Control: list, Option: g.typed(option)}, Rank: match.LeastScore, Match: inexact}, true
}

// inPlain finds an option that is already in view by its label: a radio button, a chip, a menu item.
func (g *grounding) inPlain(option []grammar.Target) match.Finding {
	placed := make([]grammar.Target, 0, len(option))
	for _, t := range option {
		if t.Relation == grammar.Unrelated {
			t.Relation, t.Anchor = grammar.Within, g.Target
			placed = append(placed, t)
		}
	}
	found := g.Find(placed, match.Touching)
	if c, ok := found.Single(); ok && (c.Node.Role == screen.RoleSelect || layout.IsField(c.Node) || c.Grade < match.GradePart || c.Node.Owner == nil && g.Platform == screen.Android && !layout.InRow(c.Node) && g.MarksControls()) {
		return match.Finding{}
	}
	return found
}

// offered finds an option by its exact label among a dialog's or a group's choices, whatever the step calls the choice.
func (g *grounding) offered(option []grammar.Target) match.Finding {
	found := g.BestOf(option, match.Touching, match.Letters)
	c, ok := found.Single()
	what := match.Principal(g.Target)
	if !ok || g.Spelled || what.Quoted || strings.Count(what.Label, " ") > 2 || words.Has(what.Label, "and") {
		return match.Finding{}
	}
	isChoice := c.Node.Role == screen.RoleRadio || c.Node.Role == screen.RoleOption || c.Node.Owner != nil && (g.HasLayer() || arranging[strings.ToLower(what.Label)])
	if !isChoice || g.holdsName(what.Label) && !arranging[strings.ToLower(what.Label)] {
		return match.Finding{}
	}
	return found
}

// slider sets the one that the step names, or else the one in the card or section that it names.
func (g *grounding) slider(found match.Finding) match.Result {
	places := slices.DeleteFunc(slices.Clone(g.Target), func(t grammar.Target) bool { return t.Label == "" })
	for i := range places {
		places[i].Noun = grammar.Anything
	}
	if c, ok := found.Single(); !ok || c.Node.Role != screen.RoleSlider {
		found = g.Find([]grammar.Target{{Noun: grammar.Slider, Relation: grammar.Within, Anchor: places}}, match.Choosing)
	}
	if found.Tied == 0 {
		if r, ok := g.onTrack(places); ok {
			return r
		}
		return noWidget("No slider for " + g.Describe(g.Target) + " on screen")
	}
	r := g.onFound(found, g.Target)
	r.Rank = rankWidget
	return r
}

// opener is the control that shows a list when tapped.
func (g *grounding) opener() match.Finding {
	found := g.Find(g.Target, match.Touching)
	c, ok := found.Single()
	if !ok || c.Node.Owner != nil {
		return found
	}
	var captioned []match.Candidate
	g.Captioned(c.Text, func(n *layout.Node) bool { return n.Owner == n }, func(control *layout.Node, _ bool) {
		captioned = append(captioned, match.Candidate{Node: control, Text: c.Text, Grade: c.Grade, Score: c.Score, Why: c.Why})
	})
	if len(captioned) == 0 {
		return found
	}
	return g.Rank(captioned, found.Target)
}

// takesValue is true of the controls that a driver sets without opening them.
func takesValue(p *match.Page, n *layout.Node) bool {
	return n.Role == screen.RoleSlider || n.Role == screen.RoleSelect && (p.Web() && layout.Tag(n.Element) == "select" || n.Class == "XCUIElementTypePickerWheel")
}

// positions are the values that a form's table gives a switch or a checkbox.
var positions = map[string]bool{"on": true, "yes": true, "true": true, "checked": true, "off": false, "no": false, "false": false, "unchecked": false}

// position reads `Set Newsletter to "yes"`.
func (g *grounding) position() (on, sets bool) {
	on, sets = positions[strings.ToLower(g.Value)]
	return on, sets && g.Verb == grammar.Assign
}

func (g *grounding) chooseIn(n *layout.Node) match.Result {
	r := match.Result{Outcome: match.Act, Target: n.Element}
	switch on, sets := g.position(); {
	case sets && layout.IsToggle(n) && n.Role != screen.RoleRadio:
		r.Action = screen.Set{Control: n.Element, On: on}
	case takesValue(g.Page, n):
		r.Action = screen.Select{Control: n.Element, Option: g.textFor(n)}
	case layout.IsField(n) && g.Verb == grammar.Assign:
		r.Action = screen.Type{Field: n.Element, Text: g.textFor(n)}
	default:
		r.Action, r.Opening = screen.Tap{At: n.Touch}, true
	}
	return r
}

// pickOpened finds the option in the list that the clause has opened.
func (g *grounding) pickOpened(option []grammar.Target) match.Result {
	found := g.Find(option, match.Touching)
	// The control that was opened may show the same value as its option.
	opener := g.walk.it
	rest := slices.DeleteFunc(slices.Clone(found.Candidates), func(c match.Candidate) bool {
		return c.Node.Bounds == opener.Bounds && c.Node.Role == opener.Role || c.Node.Role == screen.RoleSelect || layout.IsField(c.Node)
	})
	if options := slices.DeleteFunc(slices.Clone(rest), func(c match.Candidate) bool { return c.Node.Role != screen.RoleOption }); len(options) > 0 {
		rest = options
	}
	return g.tapper().onFound(g.Rank(rest, found.Target), option)
}

// pickOneOf chooses one of the values of "Select Apples and Bananas from Fruit", and leaves the next for the next round.
func (g *grounding) pickOneOf(at int) match.Result {
	r := g.pickOpened(g.Each[at])
	if r.Outcome == match.Act && r.Target.Checkable {
		r.Action = screen.Set{Control: r.Target, On: true}
	}
	if at < len(g.Each)-1 {
		r = g.again(r, strconv.Itoa(at), 0, "")
	}
	return r
}

// tapper is this grounding with a tap for its action.
func (g *grounding) tapper() *grounding {
	tap := *g
	tap.Clause = &grammar.Clause{Verb: grammar.Tap}
	return &tap
}
