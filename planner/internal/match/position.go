package match

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// toward finds the nearest candidates on one side of the anchor, or all on that side for an ordinal to count.
func (f *Finder) toward(heads []Candidate, a *layout.Node, t grammar.Target) []Candidate {
	box, span := a.Bounds, a.Thing().Bounds
	end := 1 << 30
	if t.Relation == grammar.Under && a.Owner == nil && a.Worded {
		_, end = f.Section(a, &f.Nodes[0])
	}
	var aligned, others []Candidate
	distance := func(c Candidate) int { return layout.Along(t.Relation, box, c.Node.Bounds) }
	for _, c := range heads {
		b := c.Node.Bounds
		switch {
		case c.Node.Holds(a) || distance(c) < 0 || b.Top > end:
		case t.Relation == grammar.LeftOf || t.Relation == grammar.RightOf:
			if layout.SameLine(b, span) {
				aligned = append(aligned, c)
			}
		case t.Relation >= grammar.After || layout.SameColumn(b, span) || t.Ordinal != 0:
			aligned = append(aligned, c)
		default:
			others = append(others, c)
		}
	}
	// A caption is narrow, so what is under it need not be in its column.
	if len(aligned) == 0 || a.Owner == nil && t.Label == "" && !f.Web() {
		aligned = append(aligned, others...)
	}
	if t.Ordinal != 0 || len(aligned) == 0 {
		return aligned
	}
	best := slices.MaxFunc(aligned, func(x, y Candidate) int { return x.Score - y.Score }).Score
	aligned = slices.DeleteFunc(aligned, func(c Candidate) bool { return c.Score <= best-OffInert })
	nearest := distance(slices.MinFunc(aligned, func(x, y Candidate) int { return distance(x) - distance(y) }))
	aligned = slices.DeleteFunc(aligned, func(c Candidate) bool { return distance(c) > nearest+max(4, box.Height()/4) })
	if straight := slices.DeleteFunc(slices.Clone(aligned), func(c Candidate) bool { return !layout.SameColumn(c.Node.Bounds, box) }); len(straight) > 0 {
		return straight
	}
	return aligned
}

// nth counts in reading order among the candidates that match about as well as the best.
func (f *Finder) nth(all []Candidate, t grammar.Target) []Candidate {
	if !f.Web() && slices.ContainsFunc(all, func(c Candidate) bool { return c.Node.Reach == screen.Reachable }) {
		all = slices.DeleteFunc(all, func(c Candidate) bool { return c.Node.Reach == screen.OffScreen })
	}
	// "The first note" is neither the title "Notes" nor the button "Add note".
	if items := slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool {
		first, _, _ := strings.Cut(c.Text.Text, " ")
		return t.Noun != grammar.Heading && c.Node.Role == screen.RoleHeading && c.Grade < GradeExact || c.Grade < GradeSynonym && words.IsCommand(first) && !words.Has(words.Normal(t.Label), first)
	}); len(items) > 0 || t.Noun == grammar.Anything {
		all = items
	}
	all = peers(all, layout.Abs(t.Ordinal))
	f.InReadingOrder(all)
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
	// People count the icons of one set. Where another sort stands in between, there is no telling which they mean.
	counted := all[:at+1]
	if t.Ordinal < 0 {
		counted = all[at:]
	}
	if t.Noun == grammar.Icon && t.Label == "" && t.Relation == grammar.Unrelated && t.Region == 0 && slices.ContainsFunc(counted, func(c Candidate) bool {
		return 4*layout.Abs(c.Node.Bounds.Width()-all[at].Node.Bounds.Width()) > all[at].Node.Bounds.Width()
	}) {
		return counted
	}
	return all[at : at+1]
}

// peers is the best group of equally good candidates. An ordinal implies several, so a lone best one, such as a title, is passed over.
func peers(all []Candidate, least int) []Candidate {
	slices.SortStableFunc(all, func(a, b Candidate) int { return b.Score - a.Score })
	group := func(from int) []Candidate {
		to := from
		for to < len(all) && all[to].Score > all[from].Score-nearly {
			to++
		}
		return all[from:to]
	}
	best := group(0)
	if len(best) == 1 && (best[0].Node.Owner == nil || least > 1) {
		if next := group(1); len(next) > 1 {
			return next
		}
	}
	return best
}

// InReadingOrder sorts by line, and then in the direction of the screen's script.
func (p *Page) InReadingOrder(all []Candidate) {
	rightToLeft := p.RightToLeft()
	slices.SortStableFunc(all, func(a, b Candidate) int { return a.Node.Bounds.Top - b.Node.Bounds.Top })
	for from := 0; from < len(all); {
		to := from + 1
		for to < len(all) && layout.SameLine(all[from].Node.Bounds, all[to].Node.Bounds) {
			to++
		}
		slices.SortStableFunc(all[from:to], func(a, b Candidate) int { return a.Node.Bounds.Left - b.Node.Bounds.Left })
		if rightToLeft {
			slices.Reverse(all[from:to])
		}
		from = to
	}
}

// inRegion keeps the candidates that lie furthest toward a side or corner.
func (f *Finder) inRegion(all []Candidate, region grammar.Region) []Candidate {
	all = Distinct(all)
	width, height := f.Bounds.Width(), f.Bounds.Height()
	// away is in thousandths of the screen from the named edges.
	away := func(c Candidate) (down, across int) {
		at := c.Node.Bounds.Center()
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
	total := func(c Candidate) int { down, across := away(c); return 2*down + across }
	// With no twin to be told from, a thing has to be where the step says.
	lone, byKind := len(all) == 1 && !f.Web(), len(all) > 0 && all[0].Why == "its kind"
	all = slices.DeleteFunc(all, func(c Candidate) bool {
		down, across := away(c)
		return byKind && (down > 400 || across > 500) || lone && max(down, across) > 600 || !f.Web() && c.Node.Reach == screen.OffScreen
	})
	if len(all) == 0 {
		return nil
	}
	best := slices.MaxFunc(all, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) }).Score
	all = slices.DeleteFunc(all, func(c Candidate) bool { return c.Score < best-OffInert })
	least := total(slices.MinFunc(all, func(a, b Candidate) int { return total(a) - total(b) }))
	return slices.DeleteFunc(all, func(c Candidate) bool { return total(c) > least+30 })
}
