package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// rankUntargeted is the rank of an action that names no element: under an exact label, over a loose one.
const rankUntargeted = 75

func (g *grounding) purpose() purpose {
	switch g.Verb {
	case grammar.Type, grammar.Assign, grammar.Clear, grammar.Paste:
		return typing
	case grammar.Turn, grammar.Toggle:
		return toggling
	case grammar.Upload:
		return uploading
	case grammar.Copy, grammar.Scroll, grammar.Swipe, grammar.Pinch:
		return locating
	}
	return touching
}

func untargeted(action screen.Action) Result {
	return Result{Outcome: Act, Action: action, rank: rankUntargeted}
}

func (g *grounding) act() Result {
	switch {
	case g.walk.opened && g.Then != nil:
		return untargeted(g.Then)
	case g.Verb == grammar.Direct:
		return g.direct()
	case g.Verb == grammar.Choose || g.Verb == grammar.Assign:
		return g.choose()
	case g.Verb == grammar.Command:
		return g.command()
	case g.Verb == grammar.Press:
		return g.press()
	case g.Verb == grammar.Back:
		if way := g.controls(g.Other); way.tied == 1 && way.grade() >= gradeSpelling && !g.web() {
			return g.tapper().onFound(way, g.Other)
		}
		if back := g.backControl(); back != nil && !g.web() && !g.On {
			return Result{Outcome: Act, Action: screen.Tap{At: back.Touch}, Target: back.Element, rank: rankUntargeted}
		}
		return untargeted(screen.Back{})
	case g.Target == nil:
		return g.anywhere()
	}
	found := g.find(g.Target, g.purpose())
	if found.tied == 0 && g.Verb == grammar.Upload || found.tied == 0 && g.Verb == grammar.Toggle {
		found = g.find(g.Target, touching)
	}
	if c, ok := found.single(); ok && g.Reveals && isField(c.node) {
		found = finding{}
	}
	if found.tied == 0 && g.Verb == grammar.Turn {
		return g.turnByButton()
	}
	return g.onFound(found, g.Target)
}

// onFound acts on a finding's winner, or says why there is none.
func (g *grounding) onFound(found finding, readings []grammar.Target) Result {
	c, ok := found.single()
	if !ok {
		return g.refusal(found, readings)
	}
	r := g.actOn(c.node)
	if r.Outcome == Act {
		r.Match, r.Candidates, r.rank = c.match(), found.explained(), c.score
		t := found.target
		r.Reading = Reading{Label: t.Label, Quoted: t.Quoted, Positional: t.Positional()}
		if t.Label == "" {
			r.Reading.Label = principal(readings).Label
		}
	}
	return r
}

func (g *grounding) actOn(n *node) Result {
	r := Result{Outcome: Act, Target: n.Element, Opening: g.Then != nil}
	switch g.Verb {
	case grammar.DoubleTap:
		r.Action = screen.Tap{At: n.Touch, Count: max(g.Taps, 2)}
	case grammar.LongPress:
		r.Action = screen.LongPress{At: n.Touch}
	case grammar.RightClick:
		r.Action = screen.RightClick{At: n.Touch}
	case grammar.Hover:
		r.Action = screen.Hover{At: n.Touch}
	case grammar.Type:
		r.Action = screen.Type{Field: n.Element, Text: g.typed(g.Value)}
	case grammar.Choose, grammar.Assign:
		return g.chooseIn(n)
	case grammar.Clear:
		r.Action = screen.Clear{Field: n.Element}
	case grammar.Paste:
		r.Action = screen.Paste{Field: n.Element}
	case grammar.Turn:
		r.Action = screen.Set{Control: n.Element, On: g.On}
		if n.Role == screen.RoleRadio && g.On {
			r.Action = screen.Tap{At: n.Touch}
		}
	case grammar.Drag:
		return g.drag(n)
	case grammar.Upload:
		paths := make([]string, len(g.Values))
		for i, path := range g.Values {
			paths[i] = g.typed(path)
		}
		r.Action = screen.Upload{Control: n.Element, Paths: paths}
	case grammar.Copy:
		r.Action = screen.Copy{Text: g.contentOf(n)}
	case grammar.Scroll, grammar.Swipe, grammar.Pinch:
		return g.gesture(n)
	default:
		r.Action = screen.Tap{At: n.Touch}
	}
	return r
}

func (g *grounding) direct() Result {
	args := make([]string, len(g.Args))
	for i, arg := range g.Args {
		args[i] = g.typed(arg)
	}
	if g.IfAddress && !grammar.IsAddress(args[0]) {
		return Result{Outcome: Absent, Message: strconv.Quote(args[0]) + " is not an address", rank: -1}
	}
	action, err := g.Build(args)
	if err != nil {
		return Result{Outcome: Invalid, Message: "Cannot read the step: " + err.Error(), rank: rankUntargeted}
	}
	if _, reloads := action.(screen.Refresh); reloads && !g.web() {
		button := []grammar.Target{{Label: "refresh"}}
		return g.tapper().onFound(g.controls(button), button)
	}
	r := untargeted(action)
	if r.Opening = g.Then != nil; g.IfAddress {
		r.rank = gradeExact + 1 // above a link that shows the same address
	}
	return r
}

// anywhere does an action whose clause names no element.
func (g *grounding) anywhere() Result {
	switch g.Verb {
	case grammar.Copy:
		return untargeted(screen.Copy{Text: g.typed(g.Value)})
	case grammar.Paste:
		return untargeted(screen.Paste{})
	case grammar.Upload:
		var inputs []candidate
		for i := range g.nodes {
			if n := &g.nodes[i]; isFileInput(n) {
				inputs = append(inputs, candidate{n, n, gradeExact, scoreNoun, "its kind"})
			}
		}
		return g.onFound(g.rank(inputs, grammar.Target{}), []grammar.Target{{Label: "file input"}})
	case grammar.Type:
		return g.typeSomewhere()
	}
	return g.gesture(nil)
}

// typeSomewhere types into the focused field, else the one just tapped, else the only one.
func (g *grounding) typeSomewhere() Result {
	fields := g.all(grammar.Field)
	r := Result{Outcome: Absent, Message: "No field has the focus: say which one to type into"}
	switch at := slices.IndexFunc(fields, func(n *node) bool { return n.Focused }); {
	case at >= 0:
		r = g.actOn(fields[at])
	case len(g.previous(typing)) == 1:
		r = g.actOn(g.previous(typing)[0].node)
	case len(fields) == 1:
		r = g.actOn(fields[0])
	case !g.Keyboard.Empty():
		r = untargeted(screen.Type{Text: g.typed(g.Value)})
	}
	if r.Outcome == Act {
		r.rank = leastScore
	}
	return r
}

func (g *grounding) press() Result {
	if g.Target != nil && !g.walk.opened {
		found := g.find(g.Target, typing)
		c, ok := found.single()
		if !ok {
			return g.refusal(found, g.Target)
		}
		if !c.node.Focused {
			return Result{Outcome: Act, Action: screen.Tap{At: c.node.Touch}, Target: c.node.Element, Opening: true, rank: c.score}
		}
	}
	// iOS lists its keys, and takes no key press but a touch on them.
	for i := range g.nodes {
		if n := &g.nodes[i]; n.onKeyboard && n.Reach == screen.Reachable && g.Platform == screen.IOS && (softKeys[g.Value][n.text] || softKeys[g.Value][strings.ToLower(n.ID)]) {
			return Result{Outcome: Act, Action: screen.Tap{At: n.Touch}, Target: n.Element, rank: rankUntargeted}
		}
	}
	if g.Value == "Backspace" && !g.web() && len(g.matches("0", letters)) > 0 && len(g.matches("9", letters)) > 0 {
		if c, ok := g.find([]grammar.Target{{Label: "backspace"}}, touching).single(); ok { // the app's own number pad
			return Result{Outcome: Act, Action: screen.Tap{At: c.node.Touch}, Target: c.node.Element, rank: rankUntargeted}
		}
	}
	return untargeted(screen.Press{Key: g.Value})
}

// gesture scrolls, swipes or pinches over n, or over the screen if n is nil.
func (g *grounding) gesture(n *node) Result {
	r := untargeted(nil)
	area := g.Bounds
	if n != nil {
		for row := n; row != nil && g.Verb == grammar.Swipe && (g.Direction == screen.Left || g.Direction == screen.Right); row = row.parent {
			if row.Role == screen.RoleRow || row.Scrollable || row.Bounds.Width() > g.Bounds.Width()*3/4 {
				n = row
				break
			}
		}
		area, r.Target = n.Bounds.Intersect(g.Bounds), n.Element
	}
	switch g.Verb {
	case grammar.Swipe:
		r.Action = screen.Swipe{Area: area, Finger: g.Direction}
	case grammar.Pinch:
		r.Action = screen.Pinch{Area: area, ZoomIn: g.On}
	default:
		scroll := screen.Scroll{Toward: g.Direction, Container: g.scroller(n)}
		if g.On {
			scroll.Distance = -1
		}
		r.Action, r.Target = scroll, nil
	}
	return r
}

// scroller is the scrolling container that n is, holds, heads or lies in.
func (p *page) scroller(n *node) *screen.Element {
	for scope := n; scope != nil; scope = scope.parent {
		if scope.Scrollable {
			return scope.Element
		}
		if inner := p.only(scope, func(n *node) bool { return n.Scrollable }); inner != nil && (scope == n || scope == n.parent) {
			return inner.Element
		}
	}
	return nil
}

func (g *grounding) drag(from *node) Result {
	if from.Role == screen.RoleSlider {
		return Result{Outcome: Act, Target: from.Element, Action: screen.Select{Control: from.Element, Option: g.typed(g.Value)}}
	}
	found := g.find(g.Other, locating)
	to, ok := found.single()
	if !ok {
		return g.refusal(found, g.Other)
	}
	if to.node.Reach != screen.Reachable && from.Reach == screen.Reachable {
		return Result{Outcome: Mismatch, Message: to.node.String() + " is " + string(to.node.Reach) + ", so nothing can be dragged to it"}
	}
	return Result{Outcome: Act, Target: from.Element, Action: screen.Drag{From: from.Touch, To: to.node.Touch}}
}

// turnByButton handles "Enable notifications" and "Check out" where that is the label of a button.
func (g *grounding) turnByButton() Result {
	tap := g.tapper()
	tap.literal = true
	whole := []grammar.Target{{Label: g.Text}}
	if found := tap.find(whole, touching); found.tied > 0 && found.candidates[0].node.owner != nil {
		return tap.onFound(found, whole)
	}
	// A row may have buttons for its positions.
	positions := []grammar.Target{{Label: "off"}, {Label: "turn off"}, {Label: "disable"}}
	if g.On {
		positions = []grammar.Target{{Label: "on"}, {Label: "turn on"}, {Label: "enable"}}
	}
	if g.On && g.Value == "done" {
		positions = []grammar.Target{{Label: "done"}, {Label: "complete"}, {Label: "mark done"}, {Label: "mark as done"}, {Label: "mark complete"}, {Label: "mark as complete"}}
	}
	for i := range positions {
		positions[i].Relation, positions[i].Anchor = grammar.Beside, g.Target
	}
	if c, ok := tap.controls(positions).single(); ok && c.grade == gradeExact && c.node.owner != nil && len(g.textsIn(c.node)) <= 2 && g.secondary(hit{node: c.text, source: "text"}) == 0 && !strings.Contains(c.text.Name, "\n") && 2*c.node.Bounds.Width() < g.Bounds.Width() {
		return tap.onFound(finding{candidates: []candidate{c}, tied: 1}, g.Target)
	}
	return g.refusal(finding{}, g.Target)
}
