package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// rankUntargeted is the rank of an action that names no element: under an exact label, over a loose one.
const rankUntargeted = 75

func (g *grounding) purpose() match.Purpose {
	switch g.Verb {
	case grammar.Type, grammar.Assign, grammar.Clear, grammar.Paste:
		return match.Typing
	case grammar.Turn, grammar.Toggle:
		return match.Toggling
	case grammar.Upload:
		return match.Uploading
	case grammar.Copy, grammar.Scroll, grammar.Swipe, grammar.Pinch:
		return match.Locating
	}
	return match.Touching
}

func untargeted(action screen.Action) match.Result {
	return match.Result{Outcome: match.Act, Action: action, Rank: rankUntargeted}
}

func (g *grounding) act() match.Result {
	switch {
	case g.walk.opened && g.Then != nil:
		return untargeted(g.Then)
	case g.Verb == grammar.Direct:
		return g.direct()
	case g.Verb == grammar.Insert || g.Verb == grammar.Erase:
		return g.atCursor()
	case g.Spots != nil:
		return g.atSpots()
	case g.Selector() != nil && g.Verb != grammar.Press:
		return g.onFound(g.Find(g.Target, g.purpose()), g.Target)
	case g.Verb == grammar.Choose || g.Verb == grammar.Assign:
		return g.choose()
	case g.Verb == grammar.Command:
		return g.command()
	case g.Verb == grammar.Adjust:
		return g.adjust()
	case g.Verb == grammar.Rate:
		return g.rate()
	case g.Verb == grammar.PickDate && g.Direction != "":
		return g.turnMonth()
	case g.Verb == grammar.PickDate:
		if r, ok := g.dial(); ok {
			return r
		}
		return g.pickDate(g.Value)
	case g.Verb == grammar.Turn && g.Plural:
		return g.turnAll()
	case g.Verb == grammar.Reorder:
		return g.reorder()
	case g.Verb == grammar.Slide:
		return g.slide()
	case g.Verb == grammar.Dismiss:
		return g.dismiss()
	case g.Verb == grammar.Press:
		return g.press()
	case g.Verb == grammar.Back:
		if way := g.controls(g.Other); way.Tied == 1 && way.Grade() >= match.GradeSpelling && g.Handheld() {
			return g.tapper().onFound(way, g.Other)
		}
		if g.underToast(g.Other) {
			return g.Refusal(match.Finding{}, g.Other)
		}
		if back := backControl(g.Page); back != nil && g.Handheld() && !g.On {
			return match.Result{Outcome: match.Act, Action: screen.Tap{At: back.Touch}, Target: back.Element, Rank: rankUntargeted}
		}
		return untargeted(screen.Back{})
	case g.Target == nil:
		return g.anywhere()
	}
	return g.onTarget()
}

// onTarget does an action to the element that the clause names.
func (g *grounding) onTarget() match.Result {
	found := g.Find(g.Target, g.purpose())
	if g.Verb == grammar.Type {
		if r, ok := g.typeCode(found); ok {
			return r
		}
		if at := slices.IndexFunc(g.Target, func(t grammar.Target) bool { return t.Noun == grammar.Dialog && t.Label == "" && !t.Positional() }); at >= 0 && found.Tied == 0 && g.HasLayer() {
			found = g.Find([]grammar.Target{{Noun: grammar.Field, Relation: grammar.Within, Anchor: g.Target[at : at+1]}}, match.Typing)
		}
	}
	if found.Tied == 0 && g.Verb == grammar.Upload || found.Tied == 0 && g.Verb == grammar.Toggle {
		found = g.Find(g.Target, match.Touching)
	}
	if c, ok := found.Single(); ok && g.Reveals && layout.IsField(c.Node) {
		found = match.Finding{}
	}
	found = g.radioFor(found)
	if menu, ok := g.closedMenu(found); ok {
		r := g.tapper().onFound(menu, g.Target)
		r.Opening = true
		return r
	}
	if found.Tied == 0 && g.Verb == grammar.Tap && g.Args != nil {
		if r, ok := g.fromOnlyList(g.Args[0]); ok {
			return r
		}
	}
	if found.Tied == 0 && g.Verb == grammar.Turn {
		// "The message from Ada" is ticked by the box in its row.
		if box := g.Find([]grammar.Target{{Noun: grammar.Box, Relation: grammar.Within, Anchor: g.Target}}, match.Toggling); box.Tied == 1 && g.ItemOf(box.Candidates[0].Node) != nil && g.Find(g.Target, match.Locating).Target.Noun == grammar.Item {
			return g.onFound(box, g.Target)
		}
		return g.turnByButton()
	}
	return g.onFound(found, g.Target)
}

// radioFor is the radio button beside a caption that is to be selected. A page may not have tied the two together.
func (g *grounding) radioFor(found match.Finding) match.Finding {
	if c, ok := found.Single(); ok && g.Verb == grammar.Tap && g.Args != nil && c.Node.Owner == nil {
		g.Captioned(c.Node, func(n *layout.Node) bool { return n.Role == screen.RoleRadio }, func(radio *layout.Node, main bool) {
			if main && radio.Name == "" && radio.Available() && layout.SameLine(radio.Bounds, c.Node.Bounds) {
				c.Node = radio
				found.Candidates = []match.Candidate{c}
			}
		})
	}
	return found
}

// closedMenu is the button of the menu that a missing target is said to be in.
func (g *grounding) closedMenu(found match.Finding) (match.Finding, bool) {
	inMenu := slices.ContainsFunc(g.Target, func(t grammar.Target) bool {
		return t.Relation == grammar.Within && slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool { return a.Noun == grammar.Menu && a.Label == "" })
	})
	if found.Tied > 0 || !inMenu || g.Verb != grammar.Tap || g.walk.opened || g.HasLayer() {
		return match.Finding{}, false
	}
	menu := g.controls([]grammar.Target{{Label: "menu"}})
	return menu, menu.Tied == 1 && menu.Grade() >= match.GradeSynonym
}

// onFound acts on a finding's winner, or says why there is none.
func (g *grounding) onFound(found match.Finding, readings []grammar.Target) match.Result {
	c, ok := found.Single()
	if !ok {
		return g.Refusal(found, readings)
	}
	r := g.actOn(c.Node)
	if r.Outcome == match.Act {
		r.Match, r.Candidates, r.Rank = c.Match(), found.Explained(), c.Score
		if r.Called = found.Target; r.Called.Label == "" {
			r.Called.Label = match.Principal(readings).Label
		}
	}
	return r
}

func (g *grounding) actOn(n *layout.Node) match.Result {
	r := match.Result{Outcome: match.Act, Target: n.Element, Opening: g.Then != nil}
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
		r.Action = screen.Type{Field: n.Element, Text: g.textFor(n)}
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
		r.Action = screen.Copy{Text: g.ContentOf(n)}
	case grammar.Scroll, grammar.Swipe, grammar.Pinch:
		return g.gesture(n)
	default:
		if r.Action = (screen.Tap{At: n.Touch}); g.Fold != "" {
			return g.unfold(n)
		}
	}
	return r
}

func (g *grounding) direct() match.Result {
	args := make([]string, len(g.Args))
	for i, arg := range g.Args {
		args[i] = g.typed(arg)
	}
	if g.IfAddress && !grammar.IsAddress(args[0]) {
		return match.Result{Outcome: match.Absent, Message: strconv.Quote(args[0]) + " is not an address", Rank: -1}
	}
	action, err := g.Build(args)
	if err != nil {
		return match.Result{Outcome: match.Invalid, Message: "Cannot read the step: " + err.Error(), Rank: rankUntargeted}
	}
	if _, reloads := action.(screen.Refresh); reloads && !g.Web() {
		button := []grammar.Target{{Label: "refresh"}}
		return g.tapper().onFound(g.controls(button), button)
	}
	r := untargeted(action)
	if r.Opening = g.Then != nil; g.IfAddress {
		r.Rank = match.GradeExact + 1 // above a link that shows the same address
	}
	return r
}

// anywhere does an action whose clause names no element.
func (g *grounding) anywhere() match.Result {
	switch g.Verb {
	case grammar.Copy:
		return untargeted(screen.Copy{Text: g.typed(g.Value)})
	case grammar.Paste:
		return untargeted(screen.Paste{})
	case grammar.Upload:
		var inputs []match.Candidate
		for i := range g.Nodes {
			if n := &g.Nodes[i]; layout.IsFileInput(n) {
				inputs = append(inputs, match.Candidate{Node: n, Text: n, Grade: match.GradeExact, Score: match.ScoreNoun, Why: "its kind"})
			}
		}
		return g.onFound(g.Rank(inputs, grammar.Target{}), []grammar.Target{{Label: "file input"}})
	case grammar.Type:
		if r, ok := g.typeCode(match.Finding{}); ok {
			return r
		}
		return g.typeSomewhere()
	}
	return g.gesture(nil)
}

func (g *grounding) press() match.Result {
	if g.Target != nil && !g.walk.opened {
		found := g.Find(g.Target, match.Typing)
		c, ok := found.Single()
		if !ok {
			return g.Refusal(found, g.Target)
		}
		if !c.Node.Focused {
			return match.Result{Outcome: match.Act, Action: screen.Tap{At: c.Node.Touch}, Target: c.Node.Element, Opening: true, Rank: c.Score}
		}
	}
	// iOS lists its keys, and takes no key press but a touch on them.
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.OnKeyboard && n.Reach == screen.Reachable && g.Platform == screen.IOS && (softKeys[g.Value][n.Text] || softKeys[g.Value][strings.ToLower(n.ID)]) {
			return match.Result{Outcome: match.Act, Action: screen.Tap{At: n.Touch}, Target: n.Element, Rank: rankUntargeted}
		}
	}
	if g.Value == "Backspace" && !g.Web() && len(g.Matches("0", match.Letters)) > 0 && len(g.Matches("9", match.Letters)) > 0 {
		if c, ok := g.Find([]grammar.Target{{Label: "backspace"}}, match.Touching).Single(); ok { // the app's own number pad
			return match.Result{Outcome: match.Act, Action: screen.Tap{At: c.Node.Touch}, Target: c.Node.Element, Rank: rankUntargeted}
		}
	}
	return untargeted(screen.Press{Key: g.Value})
}

// gesture scrolls, swipes or pinches over n, or over the screen if n is nil.
func (g *grounding) gesture(n *layout.Node) match.Result {
	r := untargeted(nil)
	area := g.Bounds
	if g.Verb == grammar.Swipe && g.Selector() != nil {
		r.Action, r.Target = g.swipeFrom(n), n.Element
		return r
	}
	if n != nil {
		for row := n; row != nil && g.Verb == grammar.Swipe && (g.Direction == screen.Left || g.Direction == screen.Right); row = row.Parent {
			if row.Role == screen.RoleRow || row.Scrollable || row.Bounds.Width() > g.Bounds.Width()*3/4 {
				n = row
				break
			}
		}
		area, r.Target = n.Bounds.Intersect(g.Bounds), n.Element
	}
	switch g.Verb {
	case grammar.Swipe:
		if items := g.All(grammar.Item); g.On && len(items) > 0 {
			area.Top = min(max(area.Top, items[0].Bounds.Top), area.Center().Y)
		}
		r.Action = screen.Swipe{Area: area, Finger: g.Direction}
	case grammar.Pinch:
		r.Action = screen.Pinch{Area: area, ZoomIn: g.On}
	default:
		scroll := screen.Scroll{Toward: g.Direction, Container: g.Scroller(n)}
		if g.On {
			scroll.Distance = -1
		}
		r.Action, r.Target = scroll, nil
	}
	return r
}

func (g *grounding) drag(from *layout.Node) match.Result {
	if from.Role == screen.RoleSlider {
		return match.Result{Outcome: match.Act, Target: from.Element, Action: screen.Select{Control: from.Element, Option: g.typed(g.Value)}}
	}
	found := g.Find(g.Other, match.Locating)
	to, ok := found.Single()
	if !ok {
		return g.Refusal(found, g.Other)
	}
	if to.Node.Reach != screen.Reachable && from.Reach == screen.Reachable {
		return match.Result{Outcome: match.Mismatch, Message: to.Node.String() + " is " + string(to.Node.Reach) + ", so nothing can be dragged to it"}
	}
	return match.Result{Outcome: match.Act, Target: from.Element, Action: screen.Drag{From: from.Touch, To: to.Node.Touch}}
}
