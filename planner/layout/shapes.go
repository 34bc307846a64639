package layout

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// IsPasswordEye is true of the one nameless button at the end of a password field.
func (p *Page) IsPasswordEye(n *Node) bool {
	if n.Owner != n || n.ID != "" || n.Label != "" || IsField(n) || len(p.TextsIn(n)) > 0 {
		return false
	}
	for i := n.Index - 1; i > max(0, n.Index-6); i-- {
		if other := &p.Nodes[i]; other.Secure {
			return SameLine(other.Bounds, n.Bounds) && n.Bounds.Left > other.Bounds.Center().X && Gap(other.Bounds, n.Bounds) < n.Bounds.Width() && n.Bounds.Width() < 2*n.Bounds.Height()
		} else if other.Owner == other && !other.Holds(n) {
			break
		}
	}
	return false
}

// IsFloatingButton is true of a square control that floats in a phone's lower right corner, clear of its edges and of any row.
func (p *Page) IsFloatingButton(n *Node) bool {
	b, width := n.Bounds, p.Bounds.Width()
	return n.Owner == n && (strings.HasSuffix(n.Class, "FloatingActionButton") || !p.Web() && Abs(b.Width()-b.Height()) <= 2 && !Scrolls(n) &&
		b.Width() > width/8 && b.Width() < width/4 && b.Left > width*2/3 && b.Right < p.Bounds.Right && b.Top > p.Bounds.Bottom*2/3)
}

// steppers are the controls on either side of a bare number, if they are a minus and a plus or say nothing at all.
func (p *Page) steppers(count *Node) (minus, plus *Node) {
	if !IsNumber(count.Text) || strings.Contains(strings.TrimSuffix(count.Text, " %"), " ") || len(count.Children) > 0 {
		return nil, nil
	}
	step := func(at int) *Node {
		if at <= 0 || at >= len(p.Nodes) || p.Nodes[at].Owner == nil || p.Nodes[at].Owner.Holds(count) {
			return nil
		}
		control := p.Nodes[at].Owner
		said := words.Concepts(words.Normal(p.Nodes[at].Name + " " + p.Nodes[at].Label + " " + words.OfID(control.ID)))
		mute := !slices.ContainsFunc(said, words.IsStock) && len(p.TextsIn(control)) == 0 && !IsField(control) && Gap(control.Bounds, count.Bounds) < control.Bounds.Width()
		if SameLine(control.Bounds, count.Bounds) && (mute || slices.ContainsFunc(said, func(c string) bool { return stepSigns[c] })) {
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

func (p *Page) IsStepperCount(n *Node) bool {
	minus, _ := p.steppers(n)
	return minus != nil
}

// StepOf is "increase" or "decrease" for a wordless control beside a stepper's number.
func (p *Page) StepOf(n *Node) string {
	if n.Owner != n || len(p.TextsIn(n)) > 0 {
		return ""
	}
	for _, count := range p.Texts[max(0, n.TextsBefore-1):min(len(p.Texts), n.TextsBefore+1)] {
		switch minus, plus := p.steppers(count); n {
		case minus:
			return "decrease"
		case plus:
			return "increase"
		}
	}
	return ""
}
