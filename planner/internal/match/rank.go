package match

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Distinct keeps one candidate for each thing on the screen, in document order.
// A control and the wrappers around it are one thing.
func Distinct(all []Candidate) []Candidate {
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Or(a.Node.Index-b.Node.Index, b.Score-a.Score) })
	kept, lead := all[:0], score.Lead.Weight()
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
		case c.Score <= outer.Score-lead:
		case c.Score < outer.Score+lead && layout.IsToggle(c.Node) && !layout.IsToggle(outer.Node) && outer.Node.Owner == outer.Node:
			// A row and its switch have one name, and a tap is for the row.
		default:
			if c.Grade = max(c.Grade, outer.Grade); outer.Score > c.Score {
				c.Score, c.Features = outer.Score, outer.Features
			}
			*outer = c
		}
	}
	return kept
}

// Rank orders the candidates and counts those that tie for first.
func (f *Finder) Rank(all []Candidate, t grammar.Target) Finding {
	all = Distinct(all)
	tied := sortAndCount(all)
	for _, against := range tieBreakers {
		holds := func(c Candidate) bool { return against.holds(f, c.Node, all[:tied], t) }
		if tied < 2 || !slices.ContainsFunc(all[:tied], func(c Candidate) bool { return !holds(c) }) {
			continue
		}
		for i := range tied {
			if holds(all[i]) {
				all[i].add(against.feature)
			}
		}
		tied = sortAndCount(all[:tied])
	}
	if tied > 1 && leadsSomewhere(all[0].Node.Link) && !slices.ContainsFunc(all[:tied], func(c Candidate) bool { return c.Node.Link != all[0].Node.Link }) {
		inSight := max(0, slices.IndexFunc(all[:tied], func(c Candidate) bool { return c.Node.Reach == screen.Reachable }))
		all[0], all[inSight], tied = all[inSight], all[0], 1 // links to one place are one choice
	}
	return Finding{Candidates: all, Tied: tied, Target: t}
}

func sortAndCount(all []Candidate) (tied int) {
	slices.SortStableFunc(all, func(a, b Candidate) int { return b.Score - a.Score })
	for tied < len(all) && rivals(all[0], all[tied]) {
		tied++
	}
	return tied
}

// tieBreakers are the features that count against a candidate only when a close rival lacks them, in their order.
var tieBreakers = []struct {
	feature score.Feature
	holds   func(f *Finder, n *layout.Node, tied []Candidate, t grammar.Target) bool
}{
	{score.NoControl, func(_ *Finder, n *layout.Node, _ []Candidate, _ grammar.Target) bool { return n.Owner == nil }},
	{score.OutsideDialog, func(_ *Finder, n *layout.Node, _ []Candidate, _ grammar.Target) bool { return !layout.InsideDialog(n) }},
	{score.OtherRole, (*Finder).lacksRole},
	{score.Subtitle, func(f *Finder, n *layout.Node, tied []Candidate, _ grammar.Target) bool {
		return len(tied) == 2 && n.Owner == nil && f.SubtitleOf(tied[0].Node) == n
	}},
	{score.PartOfAnother, func(_ *Finder, n *layout.Node, tied []Candidate, _ grammar.Target) bool {
		return n.Owner != nil && n.Owner.Worded && n.Owner.Text != n.Text && slices.ContainsFunc(tied, func(c Candidate) bool {
			return c.Node.Owner != nil && c.Node.Owner != c.Node && c.Node.Owner.Class == n.Owner.Class && c.Node.Owner.Text == n.Text
		})
	}},
	{score.ItsPicture, (*Finder).picturesRival},
	{score.OutOfSight, (*Finder).outOfSight},
}

func (f *Finder) lacksRole(n *layout.Node, tied []Candidate, t grammar.Target) bool {
	switch t.Noun {
	case grammar.Button:
		return n.Role != screen.RoleButton
	case grammar.Link:
		return n.Role != screen.RoleLink
	case grammar.Tab:
		return !f.IsTab(n)
	case grammar.Field, grammar.Box: // a search bar that only opens the real one is still no icon
		return !layout.IsToggle(tied[0].Node) && !layout.IsToggle(tied[1].Node) && !layout.IsField(n) && n.Bounds.Width() <= 3*n.Bounds.Height()
	}
	return false
}

// mostTextsByPicture tells the card around a picture, where the app marks none, from a section.
const mostTextsByPicture = 8

// picturesRival is true of a picture that bears the name which its own item also shows in words.
func (f *Finder) picturesRival(n *layout.Node, tied []Candidate, t grammar.Target) bool {
	isImage := func(n *layout.Node) bool { return n.Role == screen.RoleImage }
	texts := f.TextsIn(n)
	if t.Noun == grammar.Icon || len(tied) > MostAnchors || len(texts) == 0 || !isImage(texts[len(texts)-1]) {
		return false
	}
	card := n
	for card.Parent != nil && len(f.TextsIn(card.Parent)) <= mostTextsByPicture {
		card = card.Parent
	}
	if own := f.CardOf(n); own != nil {
		card = own
	}
	return slices.ContainsFunc(tied, func(c Candidate) bool {
		theirs := f.TextsIn(c.Node)
		return len(theirs) > 0 && !isImage(theirs[len(theirs)-1]) && c.Text.Text == texts[0].Text && card.Holds(c.Node)
	})
}

// outOfSight is true in a closed side panel, and in the month that waits to slide in.
// A phone shows what it shows, but which other part of a web page is in view is an accident.
func (f *Finder) outOfSight(n *layout.Node, tied []Candidate, _ grammar.Target) bool {
	return n.Bounds.Right <= 0 || layout.IsNumber(tied[0].Text.Text) && n.Bounds.Left >= f.Bounds.Right || !f.Web() && n.Reach != screen.Reachable
}

// rivals reports whether next is too close to the best to choose. Of two controls that
// both have the label among other words, it is an accident which has the shorter text.
func rivals(best, next Candidate) bool {
	bothInPart := best.Why == "text" && next.Why == "text" && best.Grade == GradePart && next.Grade == GradePart && next.Node.Owner != nil
	return next.Score > best.Score-score.Lead.Weight() || bothInPart && next.Score >= best.Score-nearly
}

func leadsSomewhere(link string) bool {
	return link != "" && !strings.HasSuffix(link, "#") && !strings.HasSuffix(link, "#!") && !strings.HasPrefix(link, "javascript:")
}
