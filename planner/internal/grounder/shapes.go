package grounder

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// isPasswordEye is true of the one nameless button at the end of a password field.
func (p *page) isPasswordEye(n *node) bool {
	if n.owner != n || n.ID != "" || n.Label != "" || isField(n) || len(p.textsIn(n)) > 0 {
		return false
	}
	for i := n.Index - 1; i > max(0, n.Index-6); i-- {
		if other := &p.nodes[i]; other.Secure {
			return sameLine(other.Bounds, n.Bounds) && n.Bounds.Left > other.Bounds.Center().X && gap(other.Bounds, n.Bounds) < n.Bounds.Width() && n.Bounds.Width() < 2*n.Bounds.Height()
		} else if other.owner == other && !other.holds(n) {
			break
		}
	}
	return false
}

// isFloatingButton is true of a square control that floats in a phone's lower right corner, clear of its edges and of any row.
func (p *page) isFloatingButton(n *node) bool {
	b, width := n.Bounds, p.Bounds.Width()
	return n.owner == n && (strings.HasSuffix(n.Class, "FloatingActionButton") || !p.web() && abs(b.Width()-b.Height()) <= 2 && !scrolls(candidate{node: n}) &&
		b.Width() > width/8 && b.Width() < width/4 && b.Left > width*2/3 && b.Right < p.Bounds.Right && b.Top > p.Bounds.Bottom*2/3)
}

// steppers are the controls on either side of a bare number, if they are a minus and a plus or say nothing at all.
func (p *page) steppers(count *node) (minus, plus *node) {
	if !isNumber(count.text) || strings.Contains(strings.TrimSuffix(count.text, " %"), " ") || len(count.Children) > 0 {
		return nil, nil
	}
	step := func(at int) *node {
		if at <= 0 || at >= len(p.nodes) || p.nodes[at].owner == nil || p.nodes[at].owner.holds(count) {
			return nil
		}
		control := p.nodes[at].owner
		said := words.Concepts(words.Normal(p.nodes[at].Name + " " + p.nodes[at].Label + " " + words.OfID(control.ID)))
		mute := !slices.ContainsFunc(said, words.IsStock) && len(p.textsIn(control)) == 0 && !isField(control) && gap(control.Bounds, count.Bounds) < control.Bounds.Width()
		if sameLine(control.Bounds, count.Bounds) && (mute || slices.ContainsFunc(said, func(c string) bool { return stepSigns[c] })) {
			return control
		}
		return nil
	}
	minus, plus = cmp.Or(step(count.Index-1), step(count.Index-2)), cmp.Or(step(count.Index+1), step(count.Index+2))
	if minus == nil || plus == nil || minus.Bounds.Left >= plus.Bounds.Left {
		return nil, nil
	}
	return minus, plus
}

func (p *page) isStepperCount(n *node) bool {
	minus, _ := p.steppers(n)
	return minus != nil
}

// stepOf is "increase" or "decrease" for a wordless control beside a stepper's number.
func (p *page) stepOf(n *node) string {
	if n.owner != n || len(p.textsIn(n)) > 0 {
		return ""
	}
	for _, count := range p.texts[max(0, n.textsBefore-1):min(len(p.texts), n.textsBefore+1)] {
		switch minus, plus := p.steppers(count); n {
		case minus:
			return "decrease"
		case plus:
			return "increase"
		}
	}
	return ""
}
