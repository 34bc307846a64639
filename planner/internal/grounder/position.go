package grounder

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// toward finds the nearest candidates on one side of the anchor, or all on that side for an ordinal to count.
func (f *finder) toward(heads []candidate, a *node, t grammar.Target) []candidate {
	box, span := a.Bounds, a.thing().Bounds
	end := 1 << 30
	if t.Relation == grammar.Under && a.owner == nil && a.worded {
		_, end = f.section(a, &f.nodes[0])
	}
	var aligned, others []candidate
	distance := func(c candidate) int { return along(t.Relation, box, c.node.Bounds) }
	for _, c := range heads {
		b := c.node.Bounds
		switch {
		case c.node.holds(a) || distance(c) < 0 || b.Top > end:
		case t.Relation == grammar.LeftOf || t.Relation == grammar.RightOf:
			if sameLine(b, span) {
				aligned = append(aligned, c)
			}
		case t.Relation >= grammar.After || sameColumn(b, span) || t.Ordinal != 0:
			aligned = append(aligned, c)
		default:
			others = append(others, c)
		}
	}
	// A caption is narrow, so what is under it need not be in its column.
	if len(aligned) == 0 || a.owner == nil && t.Label == "" && !f.web() {
		aligned = append(aligned, others...)
	}
	if t.Ordinal != 0 || len(aligned) == 0 {
		return aligned
	}
	best := slices.MaxFunc(aligned, func(x, y candidate) int { return x.score - y.score }).score
	aligned = slices.DeleteFunc(aligned, func(c candidate) bool { return c.score <= best-offInert })
	nearest := distance(slices.MinFunc(aligned, func(x, y candidate) int { return distance(x) - distance(y) }))
	aligned = slices.DeleteFunc(aligned, func(c candidate) bool { return distance(c) > nearest+max(4, box.Height()/4) })
	if straight := slices.DeleteFunc(slices.Clone(aligned), func(c candidate) bool { return !sameColumn(c.node.Bounds, box) }); len(straight) > 0 {
		return straight
	}
	return aligned
}

// lineLength puts the next line further away than anything on this one.
const lineLength = 1 << 14

// along is how far b lies from a in a direction, or -1 if it lies elsewhere.
func along(relation grammar.Relation, a, b screen.Rect) int {
	middle := b.Center()
	switch {
	case relation == grammar.After && sameLine(a, b):
		return along(grammar.RightOf, a, b)
	case relation == grammar.Before && sameLine(a, b):
		return along(grammar.LeftOf, a, b)
	case relation == grammar.After && middle.Y >= a.Bottom:
		return lineLength*(1+max(0, b.Top-a.Bottom)/8) + b.Left
	case relation == grammar.Before && middle.Y < a.Top:
		return lineLength*(2+max(0, a.Top-b.Bottom)/8) - b.Right
	case relation == grammar.Under && middle.Y >= a.Bottom:
		return max(0, b.Top-a.Bottom)
	case relation == grammar.Over && middle.Y < a.Top:
		return max(0, a.Top-b.Bottom)
	case relation == grammar.RightOf && middle.X >= a.Right:
		return max(0, b.Left-a.Right)
	case relation == grammar.LeftOf && middle.X < a.Left:
		return max(0, a.Left-b.Right)
	}
	return -1
}

// nth counts in reading order among the candidates that match about as well as the best.
func (f *finder) nth(all []candidate, t grammar.Target) []candidate {
	if !f.web() && slices.ContainsFunc(all, func(c candidate) bool { return c.node.Reach == screen.Reachable }) {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.node.Reach == screen.OffScreen })
	}
	// "The first note" is neither the title "Notes" nor the button "Add note".
	if items := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		first, _, _ := strings.Cut(c.text.text, " ")
		return t.Noun != grammar.Heading && c.node.Role == screen.RoleHeading && c.grade < gradeExact || c.grade < gradeSynonym && words.IsCommand(first) && !words.Has(words.Normal(t.Label), first)
	}); len(items) > 0 || t.Noun == grammar.Anything {
		all = items
	}
	all = peers(all, abs(t.Ordinal))
	inReadingOrder(all)
	at := t.Ordinal - 1
	if t.Ordinal < 0 {
		at = len(all) + t.Ordinal
	}
	if t.Relation == grammar.Over || t.Relation == grammar.LeftOf || t.Relation == grammar.Before {
		at = len(all) - 1 - at
	}
	if at < 0 || at >= len(all) {
		return nil
	}
	return all[at : at+1]
}

// peers is the best group of equally good candidates. An ordinal implies several, so a lone best one, such as a title, is passed over.
func peers(all []candidate, least int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return b.score - a.score })
	group := func(from int) []candidate {
		to := from
		for to < len(all) && all[to].score > all[from].score-offOtherLine {
			to++
		}
		return all[from:to]
	}
	best := group(0)
	if len(best) == 1 && (best[0].node.owner == nil || least > 1) {
		if next := group(1); len(next) > 1 {
			return next
		}
	}
	return best
}

func inReadingOrder(all []candidate) {
	slices.SortStableFunc(all, func(a, b candidate) int { return a.node.Bounds.Top - b.node.Bounds.Top })
	for from := 0; from < len(all); {
		to := from + 1
		for to < len(all) && sameLine(all[from].node.Bounds, all[to].node.Bounds) {
			to++
		}
		slices.SortStableFunc(all[from:to], func(a, b candidate) int { return a.node.Bounds.Left - b.node.Bounds.Left })
		from = to
	}
}

// inRegion keeps the candidates that lie furthest toward a side or corner.
func (f *finder) inRegion(all []candidate, region grammar.Region) []candidate {
	all = distinct(all)
	width, height := f.Bounds.Width(), f.Bounds.Height()
	// away is in thousandths of the screen from the named edges.
	away := func(c candidate) (down, across int) {
		at := c.node.Bounds.Center()
		x, y := 1000*(at.X-f.Bounds.Left)/max(width, 1), 1000*(at.Y-f.Bounds.Top)/max(height, 1)
		if region&grammar.Top != 0 {
			down = y
		} else if region&grammar.Bottom != 0 {
			down = 1000 - y
		}
		if region&grammar.Left != 0 {
			across = x
		} else if region&grammar.Right != 0 {
			across = 1000 - x
		}
		return down, across
	}
	total := func(c candidate) int { down, across := away(c); return 2*down + across }
	// With no twin to be told from, a thing has to be where the step says.
	lone, byKind := len(all) == 1 && !f.web(), len(all) > 0 && all[0].why == "its kind"
	all = slices.DeleteFunc(all, func(c candidate) bool {
		down, across := away(c)
		return byKind && (down > 400 || across > 500) || lone && max(down, across) > 600 || !f.web() && c.node.Reach == screen.OffScreen
	})
	if len(all) == 0 {
		return nil
	}
	best := slices.MaxFunc(all, func(a, b candidate) int { return cmp.Compare(a.score, b.score) }).score
	all = slices.DeleteFunc(all, func(c candidate) bool { return c.score < best-offInert })
	least := total(slices.MinFunc(all, func(a, b candidate) int { return total(a) - total(b) }))
	return slices.DeleteFunc(all, func(c candidate) bool { return total(c) > least+30 })
}

func scrolls(c candidate) bool {
	for n := c.node; n != nil; n = n.parent {
		if n.Scrollable {
			return true
		}
	}
	return false
}
