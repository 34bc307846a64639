package grounder

import (
	"slices"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

var handleWords = words.Set("reorder drag handle handler sortable grip")

// reorder drags an item, by its handle if it has one, until it is on the wanted side of another.
func (g *grounding) reorder() match.Result {
	found := g.Find(g.Target, match.Locating)
	c, ok := found.Single()
	if !ok {
		return g.Refusal(found, g.Target)
	}
	item, list := g.ItemOf(c.Text), g.CollectionWith(c.Text)
	if item == nil {
		return noWidget(c.Text.String() + " is in no list")
	}
	other := list.Items[0]
	if g.Direction == screen.Down {
		other = list.Items[len(list.Items)-1]
	}
	if g.Other != nil {
		found = g.Find(g.Other, match.Locating)
		to, ok := found.Single()
		if !ok || !slices.Contains(list.Items, g.ItemOf(to.Text)) {
			return g.Refusal(found, g.Other)
		}
		other = g.ItemOf(to.Text)
	}
	from, goal := slices.Index(list.Items, item), slices.Index(list.Items, other)
	if g.Direction == screen.Up && from < goal {
		goal--
	} else if g.Direction == screen.Down && from > goal {
		goal++
	}
	if from == goal {
		return match.Result{Outcome: match.Pass, Rank: rankWidget}
	}
	if g.walk.loop.rounds > 0 {
		return match.Result{Outcome: match.Mismatch, Message: c.Text.String() + " was dragged, and is not where it was dropped", Rank: rankWidget}
	}
	grip := g.handleOf(item)
	place := list.Items[goal].Bounds
	// A little past the middle, since lists swap two items when their middles cross.
	drop := screen.Point{X: grip.Touch.X, Y: place.Center().Y + place.Height()/4*min(max(goal-from, -1), 1)}
	return g.again(match.Result{Outcome: match.Act, Target: grip.Element, Action: screen.Drag{From: grip.Touch, To: drop, Finger: true}, Rank: rankWidget}, "", 0, "")
}

func (g *grounding) handleOf(item *layout.Node) *layout.Node {
	for i := item.Last; i > item.Index; i-- {
		n := &g.Nodes[i]
		if n.Bounds.Width() < item.Bounds.Width()/3 && (n.IDWords(handleWords, g.Web()) || slices.ContainsFunc(words.Stems(n.Text), func(word string) bool { return handleWords[word] || word == "☰" || word == "≡" })) {
			return n
		}
	}
	return item
}

var carouselWords = words.Set("carousel swiper swipe slides slider pager viewpager viewpager2 window")

// slide swipes the screen's carousel.
func (g *grounding) slide() match.Result {
	area := g.Bounds
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.Reach == screen.Reachable && n.IDWords(carouselWords, true) && 2*n.Bounds.Width() > g.Bounds.Width() && 5*n.Bounds.Height() > n.Bounds.Intersect(g.Bounds).Width() {
			area = n.Bounds.Intersect(g.Bounds)
			break
		}
	}
	return untargeted(screen.Swipe{Area: area, Finger: g.Direction})
}
