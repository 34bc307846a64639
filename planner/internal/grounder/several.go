package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

var codeWords = words.Set("code otp pin passcode")

// typeCode fills a line of boxes that take one character each. It is false where the step or the screen is not about such a code.
func (g *grounding) typeCode(found match.Finding) (match.Result, bool) {
	code := []rune(g.typed(g.Value))
	boxes := g.CodeBoxes(len(code))
	if boxes == nil || strings.Contains(string(code), "{{") {
		return match.Result{}, false
	}
	named := slices.ContainsFunc(strings.Fields(words.Normal(match.Principal(g.Target).Label)), func(word string) bool { return codeWords[word] })
	if found.Tied > 0 && !slices.Contains(boxes, found.Candidates[0].Node) || found.Tied == 0 && g.Target != nil && !named {
		return match.Result{}, false
	}
	at := g.walk.loop.rounds
	r := match.Result{Outcome: match.Act, Action: screen.Type{Field: boxes[at].Element, Text: string(code[at])}, Target: boxes[at].Element, Rank: rankWidget}
	if at < len(code)-1 {
		r = g.again(r, strconv.Itoa(at), 0, "")
	}
	return r, true
}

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

// unfold expands or collapses n, unless it is so already.
func (g *grounding) unfold(n *layout.Node) match.Result {
	header := g.FoldOf(n)
	if header != nil && header.Fold == g.Fold {
		return match.Result{Outcome: match.Pass, Target: header.Element, Rank: rankWidget}
	}
	if header == nil {
		header = n
	}
	return match.Result{Outcome: match.Act, Action: screen.Tap{At: header.Touch}, Target: header.Element}
}
