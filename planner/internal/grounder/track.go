package grounder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

var trackWords = words.Set("slider range seekbar")

// tracks lists the sliders that have no such role: flat, wide things whose class or id says what they are.
func (g *grounding) tracks() (all []match.Candidate) {
	for i := 0; i < len(g.Nodes); i++ {
		if n := &g.Nodes[i]; n.Available() && n.Bounds.Width() > 4*n.Bounds.Height() && !n.Bounds.Empty() && len(g.TextsIn(n)) <= 2 && n.IDWords(trackWords, g.Web()) {
			all, i = append(all, match.Candidate{Node: n, Text: n, Grade: match.GradeExact, Score: match.GradeExact}), n.Last
		}
	}
	return all
}

// onTrack sets such a slider by touching its track. It has no range to compute with, so a number is found by halving, with an eye on the one shown beside it.
func (g *grounding) onTrack(places []grammar.Target) (match.Result, bool) {
	all := g.tracks()
	if len(all) > 1 || len(places) > 0 && !slices.ContainsFunc(g.Target, func(t grammar.Target) bool { return t.Label == "" }) {
		all = g.Related(all, grammar.Target{Relation: grammar.Within, Anchor: places})
	}
	wanted, isNumber := quantity.One(g.shown(g.Value))
	if len(all) != 1 || !isNumber || len(wanted.Values) == 0 {
		return match.Result{}, false
	}
	track := all[0].Node
	tapAt := func(x int) match.Result {
		r := tapOn(track)
		r.Action = screen.Tap{At: screen.Point{X: max(track.Bounds.Left+1, min(x, track.Bounds.Right-1)), Y: track.Bounds.Center().Y}}
		return r
	}
	shown, ok := g.figureBy(track)
	if strings.HasSuffix(g.Value, "%") && (!ok || !strings.HasSuffix(shown.Text, "%")) {
		share, _ := wanted.Values[0].Float64()
		return tapAt(track.Bounds.Left + int(float64(track.Bounds.Width())*share/100)), true
	}
	if !ok {
		return match.Result{}, false
	}
	side, last := wanted.Values[0].Cmp(shown.Values[0]), g.walk.loop
	x, stride := track.Bounds.Center().X, track.Bounds.Width()>>(last.rounds+1)
	switch {
	case side == 0:
		return match.Result{Outcome: match.Pass, Rank: rankWidget}, true
	case last.rounds > 2 && track.Bounds.Width()>>(last.rounds-2) == 0:
		return match.Result{Outcome: match.Mismatch, Message: fmt.Sprintf("The slider comes no nearer to %s than %s", wanted.Text, shown.Text), Rank: rankWidget}, true
	case last.rounds > 0:
		x = last.goal + side*max(stride, 1)
	}
	return g.again(tapAt(x), strconv.Itoa(last.rounds), x, ""), true
}

// figureBy is the one number in the text that is nearest to a track.
func (g *grounding) figureBy(track *layout.Node) (quantity.Quantity, bool) {
	near := slices.DeleteFunc(slices.Clone(g.Texts[max(0, track.TextsBefore-2):min(len(g.Texts), track.TextsBefore+2)]), func(t *layout.Node) bool {
		return !words.HasDigit(t.Text) || layout.Gap(t.Bounds, track.Bounds) > 2*track.Bounds.Height()+t.Bounds.Height()
	})
	if len(near) == 0 || len(near) > 1 && !near[0].Holds(near[len(near)-1]) {
		return quantity.Quantity{}, false
	}
	q, ok := quantity.One(near[0].Name)
	return q, ok && len(q.Values) > 0
}
