package grounder

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// distinct keeps one candidate for each thing on the screen, in document order.
// A control and the wrappers around it are one thing.
func distinct(all []candidate) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.node.Index-b.node.Index, b.score-a.score) })
	kept := all[:0]
	for _, c := range all {
		if len(kept) == 0 {
			kept = append(kept, c)
			continue
		}
		outer := &kept[len(kept)-1]
		switch {
		case outer.node == c.node:
		case !outer.node.holds(c.node) && (outer.node.Bounds != c.node.Bounds || c.node.Bounds.Empty() || outer.node.Role != c.node.Role && c.node.owner != nil && outer.node.owner != nil):
			kept = append(kept, c)
		case c.score <= outer.score-margin:
		case c.score < outer.score+margin && isToggle(c.node) && !isToggle(outer.node) && outer.node.owner == outer.node:
			// A row and its switch have one name, and a tap is for the row.
		default:
			c.score, c.grade = max(c.score, outer.score), max(c.grade, outer.grade)
			*outer = c
		}
	}
	return kept
}

// rank orders the candidates and counts those that tie for first.
func (f *finder) rank(all []candidate, t grammar.Target) finding {
	all = distinct(all)
	slices.SortStableFunc(all, func(a, b candidate) int { return b.score - a.score })
	tied := 0
	for tied < len(all) && rivals(all[0], all[tied]) {
		tied++
	}
	prefer := func(better func(c candidate) bool) {
		if tied < 2 {
			return
		}
		var yes, no []candidate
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
	prefer(func(c candidate) bool { return c.node.owner != nil })
	prefer(func(c candidate) bool { return insideDialog(c.node) })
	prefer(func(c candidate) bool {
		return t.Noun == grammar.Button && c.node.Role == screen.RoleButton || t.Noun == grammar.Link && c.node.Role == screen.RoleLink ||
			t.Noun == grammar.Tab && f.isTab(c.node)
	})
	// A search bar that only opens the real one is still no icon.
	prefer(func(c candidate) bool {
		return (t.Noun == grammar.Field || t.Noun == grammar.Box) && !isToggle(all[0].node) && !isToggle(all[1].node) && (isField(c.node) || c.node.Bounds.Width() > 3*c.node.Bounds.Height())
	})
	if tied == 2 && all[0].node.owner == nil && f.subtitleOf(all[0].node) == all[1].node {
		tied = 1
	}
	prefer(func(c candidate) bool { return c.node.Bounds.Right > 0 }) // not in a closed side panel
	// A phone shows what it shows, but which part of a web page is in view is an accident.
	prefer(func(c candidate) bool { return !f.web() && c.node.Reach == screen.Reachable })
	if tied > 1 && leadsSomewhere(all[0].node.Link) && !slices.ContainsFunc(all[:tied], func(c candidate) bool { return c.node.Link != all[0].node.Link }) {
		prefer(func(c candidate) bool { return c.node.Reach == screen.Reachable })
		tied = 1
	}
	return finding{all, tied, t}
}

// rivals reports whether next is too close to the best to choose. Of two controls that
// both have the label among other words, it is an accident which has the shorter text.
func rivals(best, next candidate) bool {
	bothInPart := best.why == "text" && next.why == "text" && best.grade == gradePart && next.grade == gradePart && next.node.owner != nil
	return next.score > best.score-margin || bothInPart && next.score >= best.score-offOtherLine
}

func insideDialog(n *node) bool {
	for ; n != nil; n = n.parent {
		if n.Role == screen.RoleDialog {
			return true
		}
	}
	return false
}

func leadsSomewhere(link string) bool {
	return link != "" && !strings.HasSuffix(link, "#") && !strings.HasSuffix(link, "#!") && !strings.HasPrefix(link, "javascript:")
}
