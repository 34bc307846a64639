package check

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
)

// fewestFlat is how many texts a container has before it may hold several items with no containers of their own.
const fewestFlat = 6

// saidOfAnother is a fact that a screen with no items in its tree shows only for something else than the subject, or "".
func (k *checker) saidOfAnother(facts []sighting, subject, scope *layout.Node) string {
	var fellows []*layout.Node
	for _, t := range k.Texts[max(0, subject.TextsBefore-layout.Neighbourhood):min(len(k.Texts), subject.TextsBefore+layout.Neighbourhood)] {
		if t != subject && len(k.TextsIn(scope)) > fewestFlat && scope.Holds(t) && t.Available() && isSetLike(t, subject) {
			fellows = append(fellows, t)
		}
	}
	// "Locked" stands right under another badge.
	theirs := func(n *layout.Node) bool {
		gap := layout.Gap(n.Bounds, subject.Bounds)
		return n != subject && !slices.Contains(fellows, n) && !layout.SameLine(n.Bounds, subject.Bounds) && slices.ContainsFunc(fellows, func(t *layout.Node) bool {
			near := layout.Gap(n.Bounds, t.Bounds)
			return t.Bounds.Top < n.Bounds.Top && near < t.Bounds.Height()/2 && (near < gap || n.Bounds.Top < subject.Bounds.Top)
		})
	}
	its := func(n *layout.Node) bool {
		return !theirs(n) && (k.IsTitle(n) || layout.Gap(n.Bounds, subject.Bounds) < 2*subject.Bounds.Height())
	}
	for i, fact := range facts {
		elsewhere := slices.ContainsFunc(fact.in, theirs) && !slices.ContainsFunc(fact.in, its)
		if elsewhere || fact.Number && i > 0 && hasOtherFigure(facts[i-1], fact) {
			return fact.Text
		}
	}
	return ""
}

// isSetLike reports whether two texts could be the titles of two items: of one size, in one column or line.
func isSetLike(a, b *layout.Node) bool {
	return layout.Twins(a, b) || a.Role == b.Role && a.Class == b.Class && layout.Abs(a.Bounds.Height()-b.Bounds.Height()) <= 1 && layout.SameLine(a.Bounds, b.Bounds)
}

// hasOtherFigure reports whether a caption stands alone with another number: "Level 5" outweighs "160 points to Level 6".
func hasOtherFigure(caption, figure sighting) (other bool) {
	for _, n := range caption.in {
		for line := range strings.SplitSeq(n.Name, "\n") {
			rest := figureAfter(words.Normal(caption.Text), words.Normal(line))
			if words.Has(rest, words.Normal(figure.Text)) {
				return false
			}
			other = other || rest != "" && !strings.Contains(rest, " ")
		}
	}
	return other
}

// figureAfter is the rest of a normal text that starts with a caption and a number, or "".
func figureAfter(caption, text string) string {
	if rest, ok := strings.CutPrefix(text, caption+" "); ok && layout.IsNumber(rest) {
		return rest
	}
	return ""
}
