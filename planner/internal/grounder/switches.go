package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
)

// turnAll sets each switch or box of the screen in turn.
func (g *grounding) turnAll() match.Result {
	all := g.All(g.Target[0].Noun)
	if len(all) == 0 {
		return g.Refusal(match.Finding{}, g.Target)
	}
	left := slices.DeleteFunc(all, func(n *layout.Node) bool { return n.Checked == g.On && !n.Mixed })
	if len(left) == 0 {
		return match.Result{Outcome: match.Pass, Rank: rankWidget}
	}
	r := g.actOn(left[0])
	r.Rank = rankWidget
	return g.again(r, strconv.Itoa(len(left)), 0, left[0].String()+" did not change")
}

// turnByButton handles "Enable notifications" and "Check out" where that is the label of a button.
func (g *grounding) turnByButton() match.Result {
	tap := g.tapper()
	tap.Spelled = true
	whole := []grammar.Target{{Label: g.Text}}
	if found := tap.Find(whole, match.Touching); found.Tied > 0 && found.Candidates[0].Node.Owner != nil {
		return tap.onFound(found, whole)
	}
	// A filter is a chip that is on when it is selected.
	if found := g.BestOf(g.Target, match.Touching, match.Letters); found.Tied == 1 && g.isFilter(found) {
		if chip := found.Candidates[0].Node; chip.Selected && g.On {
			return match.Result{Outcome: match.Pass, Target: chip.Element, Rank: rankWidget}
		} else if chip.Selected || g.On {
			return tap.onFound(found, g.Target)
		}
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
	if c, ok := tap.controls(positions).Single(); ok && c.Grade == match.GradeExact && c.Node.Owner != nil && len(g.TextsIn(c.Node)) <= 2 && g.Secondary(match.Hit{Node: c.Text, Source: "text"}) == 0 && !strings.Contains(c.Text.Name, "\n") && 2*c.Node.Bounds.Width() < g.Bounds.Width() {
		return tap.onFound(match.Finding{Candidates: []match.Candidate{c}, Tied: 1}, g.Target)
	}
	return g.Refusal(match.Finding{}, g.Target)
}

var chipWords = words.Set("chip filter pill")

func (g *grounding) isFilter(found match.Finding) bool {
	n := found.Candidates[0].Node
	return g.Is(n, grammar.Button) && (found.Target.Noun == grammar.Option || n.IDWords(chipWords, true) || n.Parent.IDWords(chipWords, true))
}
