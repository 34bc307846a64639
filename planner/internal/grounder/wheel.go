package grounder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// dial turns a picker's wheels until they show the clause's value. It is false if no wheels on screen could.
func (g *grounding) dial() (match.Result, bool) {
	wheels := g.Wheels()
	if len(wheels) == 0 {
		return match.Result{}, false
	}
	text := g.shown(g.Value)
	wanted := layout.Dial(wheels, text, time.Now())
	if c, ok := g.Find(g.Target, match.Choosing).Single(); ok && !g.walk.opened || ok && g.walk.loop.rounds > 0 {
		at := slices.IndexFunc(wheels, func(w layout.Wheel) bool { return w.Holds(c.Node) || c.Node.Holds(w.Node) })
		if at < 0 && (layout.IsChoice(c.Node) || layout.IsField(c.Node)) && !g.HasLayer() && g.walk.loop.rounds == 0 {
			return match.Result{}, false // the step is about another control
		}
		if at >= 0 && (wanted == nil || !slices.ContainsFunc(wanted, func(part string) bool { return part != "" && part != text })) {
			if len(wheels[at].Options) == 0 {
				return match.Result{}, false // it takes its value directly
			}
			wheels, wanted = wheels[at:at+1], []string{text}
		}
	}
	if wanted == nil {
		return match.Result{}, false
	}
	// A month's days depend on the month, and February's on the year, so the day comes last.
	for _, days := range [...]bool{false, true} {
		for i, w := range wheels {
			if wanted[i] != "" && !w.Shows(wanted[i]) && days == (len(wanted[i]) <= 2) {
				return g.again(g.turn(w, wanted[i]), showing(wheels), 0, fmt.Sprintf("The wheel stays at %q, short of %q", w.Current, wanted[i])), true
			}
		}
	}
	return match.Result{Outcome: match.Pass, Rank: rankWidget}, true
}

func showing(wheels []layout.Wheel) string {
	texts := make([]string, len(wheels))
	for i, w := range wheels {
		texts[i] = w.Current
	}
	return strings.Join(texts, " ")
}

// turn taps the wanted option, or the one in reach that is furthest toward it.
func (g *grounding) turn(w layout.Wheel, wanted string) match.Result {
	if len(w.Options) == 0 {
		return match.Result{Outcome: match.Act, Action: screen.Select{Control: w.Element, Option: wanted}, Target: w.Element, Rank: rankWidget}
	}
	now, goal := w.Find(w.Current), w.Find(wanted)
	if goal < 0 && !g.Web() {
		from, counts := layout.OptionNumber(w.Current)
		to, _ := layout.OptionNumber(wanted)
		if goal = len(w.Options) - 1; counts && to < from {
			goal = 0
		}
	}
	for at := goal; min(goal, now) >= 0 && at != now; at += cmp.Compare(now, goal) {
		// A wheel curves away at its ends, where a touch may miss.
		if option := w.Options[at]; option.Reach == screen.Reachable && 5*layout.Abs(option.Touch.Y-w.Bounds.Center().Y) < 2*w.Bounds.Height() {
			return tapOn(option)
		}
	}
	if goal >= 0 && now >= 0 && goal != now {
		// Its options lie under a mask that takes the touches, so it is dragged by one option at a time.
		from, pitch := w.Bounds.Center(), w.Options[now+cmp.Compare(goal, now)].Bounds.Top-w.Options[now].Bounds.Top
		return match.Result{Outcome: match.Act, Action: screen.Drag{From: from, To: screen.Point{X: from.X, Y: from.Y - pitch}}, Rank: rankWidget}
	}
	return match.Result{Outcome: match.Mismatch, Message: fmt.Sprintf("The wheel that shows %q cannot be turned to %q", w.Current, wanted), Rank: rankWidget}
}
