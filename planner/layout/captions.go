package layout

import (
	"slices"

	"tapfarm/planner/screen"
)

// Neighbourhood is how many elements away, in document order, a caption may be from its control.
const Neighbourhood = 40

// CaptionsOf lists the texts that name a control, the main one first.
func (p *Page) CaptionsOf(control *Node) []*Node {
	known, ok := p.captions[control]
	if !ok {
		known = p.findCaptions(control)
		if p.captions == nil {
			p.captions = map[*Node][]*Node{}
		}
		p.captions[control] = known
	}
	return known
}

// Where a caption can be, the likeliest first.
const (
	placeInside = iota
	placeLeading
	placeTrailing
	placeAbove
	placeNone
)

func (p *Page) findCaptions(control *Node) []*Node {
	var near []*Node
	for i := max(0, control.Index-Neighbourhood); i <= min(len(p.Nodes)-1, control.Last+Neighbourhood); i++ {
		t := &p.Nodes[i]
		if t.Worded && t != control && t.Role != screen.RoleImage && (IsField(control) || IsToggle(control) || !control.Holds(t)) && (t.Reach == screen.Covered) == (control.Reach == screen.Covered) &&
			(t.Owner == nil || t.Owner.Holds(control) || IsToggle(control) && IsPlain(t.Owner) && t.Owner.Parent == control.Parent) {
			near = append(near, t)
		}
	}
	if row := p.ownRow(control, near); row != nil {
		return row
	}
	var best *Node
	var bestRank [3]int
	for _, t := range near {
		place := p.placeOf(t, control)
		// The nearest in the tree wins, then the likeliest place, then the nearest on the screen.
		rank := [3]int{-commonAncestor(control, t).Index, place, Gap(t.Bounds, control.Bounds)}
		if place != placeNone && (best == nil || slices.Compare(rank[:], bestRank[:]) < 0) {
			best, bestRank = t, rank
		}
	}
	if best == nil {
		return nil
	}
	return slices.DeleteFunc(near, func(t *Node) bool {
		if IsToggle(control) && bestRank[1] != placeAbove {
			// A title and its summary stand one above the other, beside their switch.
			return t != best && (Abs(t.Bounds.Left-best.Bounds.Left) > 2 || t.Parent != best.Parent || Abs(t.TextsBefore-best.TextsBefore) > 1 ||
				!SameLine(t.Bounds, control.Bounds) && (t.Index > best.Index || Gap(t.Bounds, best.Bounds) > t.Bounds.Height()/4))
		}
		// "Password" and "(required)" may be two texts on one line.
		return t != best && (bestRank[1] != placeAbove && bestRank[1] != placeInside || !SameLine(t.Bounds, best.Bounds) || p.placeOf(t, control) != bestRank[1])
	})
}

// ownRow is the texts of a small container that holds this toggle and no other.
func (p *Page) ownRow(control *Node, near []*Node) []*Node {
	if !IsToggle(control) {
		return nil
	}
	for row := control; row != nil && row.Last-row.Index <= Neighbourhood; row = row.Parent {
		texts := slices.DeleteFunc(slices.Clone(near), func(t *Node) bool { return !row.Holds(t) || onOrOff[t.Text] })
		if len(texts) == 0 {
			continue
		}
		alone := !slices.ContainsFunc(p.Within(row), func(n Node) bool { return IsToggle(&n) && !n.Holds(control) && !control.Holds(&n) })
		flat := slices.ContainsFunc(texts, func(t *Node) bool {
			return Gap(screen.Rect{Top: t.Bounds.Top, Bottom: t.Bounds.Bottom}, screen.Rect{Top: control.Bounds.Top, Bottom: control.Bounds.Bottom}) > control.Bounds.Height()/2
		})
		if alone && (row.Role == screen.RoleRow || row.Owner == row || len(texts) <= 3 && !flat) {
			return texts
		}
		break
	}
	return nil
}

func (p *Page) placeOf(t, control *Node) int {
	a, b := t.Bounds, control.Bounds
	switch {
	case control.Holds(t) || b.Contains(a.Center()) && a.Area() < b.Area():
		return placeInside
	case t.Holds(control):
		if len(p.TextsIn(t)) <= 2 && a.Height() < 3*b.Height() {
			return placeLeading
		}
	case p.separated(t, control):
	case SameLine(a, b):
		before := a.Center().X < b.Center().X
		boxFirst := control.Role == screen.RoleCheckbox || control.Role == screen.RoleRadio
		switch {
		case before != boxFirst && (before || Gap(a, b) < 3*b.Height()):
			return placeLeading
		case before || IsToggle(control) && Gap(a, b) < 3*b.Height():
			return placeTrailing
		}
	case a.Center().Y < b.Top && (SameColumn(a, b) || commonAncestor(t, control).Last-commonAncestor(t, control).Index < 8):
		reach := 2*a.Height() + b.Height()/2
		if control.Name != "" && p.Web() {
			return placeNone // the page has said what its label is
		} else if control.Name != "" || control.Hint != "" {
			reach = min(a.Height(), b.Height()) + b.Height()/4
		}
		if b.Top-a.Bottom <= reach {
			return placeAbove
		}
	}
	return placeNone
}

// separated reports whether another control of the same kind lies between a text and a control.
func (p *Page) separated(t, control *Node) bool {
	a, b := t.Bounds, control.Bounds
	for i := min(t.Index, control.Index) + 1; i < max(t.Index, control.Index); i++ {
		other := &p.Nodes[i]
		if other.Role != control.Role || other.Holds(control) || control.Holds(other) || other.Reach == screen.Hidden {
			continue
		}
		if c := other.Bounds; SameLine(a, b) && SameLine(c, b) || SameColumn(c, b) && c.Center().Y > a.Top && c.Center().Y < b.Top {
			return true
		}
	}
	return false
}

// Captioned finds the controls of a kind that a text names, and says whether it is their main caption.
func (p *Page) Captioned(t *Node, is func(*Node) bool, yield func(control *Node, main bool)) {
	for i := max(0, t.Index-Neighbourhood); i <= min(len(p.Nodes)-1, t.Last+Neighbourhood); i++ {
		control := &p.Nodes[i]
		if !is(control) {
			continue
		}
		if at := slices.Index(p.CaptionsOf(control), t); at >= 0 {
			yield(control, at == 0)
		}
	}
}
