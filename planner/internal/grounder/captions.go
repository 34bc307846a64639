package grounder

import (
	"slices"

	"tapfarm/planner/screen"
)

// neighbourhood is how many elements away, in document order, a caption may be from its control.
const neighbourhood = 40

// Caption is the text beside or above a field or switch that names it, or "".
func Caption(s *screen.Screen, e *screen.Element) string { return Captioner(s)(e) }

// Captioner is Caption for many elements of one screen.
func Captioner(s *screen.Screen) func(*screen.Element) string {
	p := newPage(s)
	return func(e *screen.Element) string {
		if captions := p.captionsOf(p.of(e)); len(captions) > 0 {
			return captions[0].Name
		}
		return ""
	}
}

// captionsOf lists the texts that name a control, the main one first.
func (p *page) captionsOf(control *node) []*node {
	known, ok := p.captions[control]
	if !ok {
		known = p.findCaptions(control)
		if p.captions == nil {
			p.captions = map[*node][]*node{}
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

func (p *page) findCaptions(control *node) []*node {
	var near []*node
	for i := max(0, control.Index-neighbourhood); i <= min(len(p.nodes)-1, control.last+neighbourhood); i++ {
		t := &p.nodes[i]
		if t.worded && t != control && t.Role != screen.RoleImage && (isField(control) || isToggle(control) || !control.holds(t)) && (t.Reach == screen.Covered) == (control.Reach == screen.Covered) &&
			(t.owner == nil || t.owner.holds(control) || isToggle(control) && isPlain(t.owner) && t.owner.parent == control.parent) {
			near = append(near, t)
		}
	}
	if row := p.ownRow(control, near); row != nil {
		return row
	}
	var best *node
	var bestRank [3]int
	for _, t := range near {
		place := p.placeOf(t, control)
		// The nearest in the tree wins, then the likeliest place, then the nearest on the screen.
		rank := [3]int{-commonAncestor(control, t).Index, place, gap(t.Bounds, control.Bounds)}
		if place != placeNone && (best == nil || slices.Compare(rank[:], bestRank[:]) < 0) {
			best, bestRank = t, rank
		}
	}
	if best == nil {
		return nil
	}
	return slices.DeleteFunc(near, func(t *node) bool {
		if isToggle(control) && bestRank[1] != placeAbove {
			// A title and its summary stand one above the other, beside their switch.
			return t != best && (abs(t.Bounds.Left-best.Bounds.Left) > 2 || t.parent != best.parent || abs(t.textsBefore-best.textsBefore) > 1 ||
				!sameLine(t.Bounds, control.Bounds) && (t.Index > best.Index || gap(t.Bounds, best.Bounds) > t.Bounds.Height()/4))
		}
		// "Password" and "(required)" may be two texts on one line.
		return t != best && (bestRank[1] != placeAbove && bestRank[1] != placeInside || !sameLine(t.Bounds, best.Bounds) || p.placeOf(t, control) != bestRank[1])
	})
}

// ownRow is the texts of a small container that holds this toggle and no other.
func (p *page) ownRow(control *node, near []*node) []*node {
	if !isToggle(control) {
		return nil
	}
	for row := control; row != nil && row.last-row.Index <= neighbourhood; row = row.parent {
		texts := slices.DeleteFunc(slices.Clone(near), func(t *node) bool { return !row.holds(t) || onOrOff[t.text] })
		if len(texts) == 0 {
			continue
		}
		alone := !slices.ContainsFunc(p.within(row), func(n node) bool { return isToggle(&n) && !n.holds(control) && !control.holds(&n) })
		flat := slices.ContainsFunc(texts, func(t *node) bool {
			return gap(screen.Rect{Top: t.Bounds.Top, Bottom: t.Bounds.Bottom}, screen.Rect{Top: control.Bounds.Top, Bottom: control.Bounds.Bottom}) > control.Bounds.Height()/2
		})
		if alone && (row.Role == screen.RoleRow || row.owner == row || len(texts) <= 3 && !flat) {
			return texts
		}
		break
	}
	return nil
}

func (p *page) placeOf(t, control *node) int {
	a, b := t.Bounds, control.Bounds
	switch {
	case control.holds(t) || b.Contains(a.Center()) && a.Area() < b.Area():
		return placeInside
	case t.holds(control):
		if len(p.textsIn(t)) <= 2 && a.Height() < 3*b.Height() {
			return placeLeading
		}
	case p.separated(t, control):
	case sameLine(a, b):
		before := a.Center().X < b.Center().X
		boxFirst := control.Role == screen.RoleCheckbox || control.Role == screen.RoleRadio
		switch {
		case before != boxFirst && (before || gap(a, b) < 3*b.Height()):
			return placeLeading
		case before || isToggle(control) && gap(a, b) < 3*b.Height():
			return placeTrailing
		}
	case a.Center().Y < b.Top && (sameColumn(a, b) || commonAncestor(t, control).last-commonAncestor(t, control).Index < 8):
		reach := 2*a.Height() + b.Height()/2
		if control.Name != "" && p.web() {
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
func (p *page) separated(t, control *node) bool {
	a, b := t.Bounds, control.Bounds
	for i := min(t.Index, control.Index) + 1; i < max(t.Index, control.Index); i++ {
		other := &p.nodes[i]
		if other.Role != control.Role || other.holds(control) || control.holds(other) || other.Reach == screen.Hidden {
			continue
		}
		if c := other.Bounds; sameLine(a, b) && sameLine(c, b) || sameColumn(c, b) && c.Center().Y > a.Top && c.Center().Y < b.Top {
			return true
		}
	}
	return false
}

// captioned finds the controls of a kind that a text names, with what it costs to go by that text.
func (p *page) captioned(t *node, is func(*node) bool, yield func(control *node, off int)) {
	for i := max(0, t.Index-neighbourhood); i <= min(len(p.nodes)-1, t.last+neighbourhood); i++ {
		control := &p.nodes[i]
		if !is(control) {
			continue
		}
		switch at := slices.Index(p.captionsOf(control), t); {
		case at == 0:
			yield(control, offFirstLine)
		case at > 0:
			yield(control, offSecondary)
		}
	}
}
