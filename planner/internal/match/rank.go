package match

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Distinct keeps one candidate for each thing on the screen, in document order.
// A control and the wrappers around it are one thing.
func Distinct(all []Candidate) []Candidate {
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Or(a.Node.Index-b.Node.Index, b.Score-a.Score) })
	kept := all[:0]
	for _, c := range all {
		if len(kept) == 0 {
			kept = append(kept, c)
			continue
		}
		outer := &kept[len(kept)-1]
		switch {
		case outer.Node == c.Node:
		case !outer.Node.Holds(c.Node) && (outer.Node.Bounds != c.Node.Bounds || c.Node.Bounds.Empty() || outer.Node.Role != c.Node.Role && c.Node.Owner != nil && outer.Node.Owner != nil):
			kept = append(kept, c)
		case c.Score <= outer.Score-margin:
		case c.Score < outer.Score+margin && layout.IsToggle(c.Node) && !layout.IsToggle(outer.Node) && outer.Node.Owner == outer.Node:
			// A row and its switch have one name, and a tap is for the row.
		default:
			c.Score, c.Grade = max(c.Score, outer.Score), max(c.Grade, outer.Grade)
			*outer = c
		}
	}
	return kept
}

// Rank orders the candidates and counts those that tie for first.
func (f *Finder) Rank(all []Candidate, t grammar.Target) Finding {
	all = Distinct(all)
	slices.SortStableFunc(all, func(a, b Candidate) int { return b.Score - a.Score })
	tied := 0
	for tied < len(all) && rivals(all[0], all[tied]) {
		tied++
	}
	prefer := func(better func(c Candidate) bool) {
		if tied < 2 {
			return
		}
		var yes, no []Candidate
		for _, c := range all[:tied] {
			if better(c) {
				yes = append(yes, c)
			} else {
				no = append(no, c)
			}
		}
		if len(yes) > 0 {
			copy(all, append(yes, no...))
			tied = len(yes)
		}
	}
	prefer(func(c Candidate) bool { return c.Node.Owner != nil })
	prefer(func(c Candidate) bool { return layout.InsideDialog(c.Node) })
	prefer(func(c Candidate) bool {
		return t.Noun == grammar.Button && c.Node.Role == screen.RoleButton || t.Noun == grammar.Link && c.Node.Role == screen.RoleLink ||
			t.Noun == grammar.Tab && f.IsTab(c.Node)
	})
	// A search bar that only opens the real one is still no icon.
	prefer(func(c Candidate) bool {
		return (t.Noun == grammar.Field || t.Noun == grammar.Box) && !layout.IsToggle(all[0].Node) && !layout.IsToggle(all[1].Node) && (layout.IsField(c.Node) || c.Node.Bounds.Width() > 3*c.Node.Bounds.Height())
	})
	if tied == 2 && all[0].Node.Owner == nil && f.SubtitleOf(all[0].Node) == all[1].Node {
		tied = 1
	}
	prefer(func(c Candidate) bool { return c.Node.Bounds.Right > 0 })                                             // not in a closed side panel
	prefer(func(c Candidate) bool { return layout.IsNumber(c.Text.Text) && c.Node.Bounds.Left < f.Bounds.Right }) // nor in the month that waits to slide in
	// A phone shows what it shows, but which part of a web page is in view is an accident.
	prefer(func(c Candidate) bool { return !f.Web() && c.Node.Reach == screen.Reachable })
	if tied > 1 && leadsSomewhere(all[0].Node.Link) && !slices.ContainsFunc(all[:tied], func(c Candidate) bool { return c.Node.Link != all[0].Node.Link }) {
		prefer(func(c Candidate) bool { return c.Node.Reach == screen.Reachable })
		tied = 1
	}
	return Finding{all, tied, t}
}

// rivals reports whether next is too close to the best to choose. Of two controls that
// both have the label among other words, it is an accident which has the shorter text.
func rivals(best, next Candidate) bool {
	bothInPart := best.Why == "text" && next.Why == "text" && best.Grade == GradePart && next.Grade == GradePart && next.Node.Owner != nil
	return next.Score > best.Score-margin || bothInPart && next.Score >= best.Score-offOtherLine
}

func leadsSomewhere(link string) bool {
	return link != "" && !strings.HasSuffix(link, "#") && !strings.HasSuffix(link, "#!") && !strings.HasPrefix(link, "javascript:")
}
