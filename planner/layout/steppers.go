package layout

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
)

// Stepper is a number between a minus and a plus.
type Stepper struct{ Minus, Count, Plus *Node }

// Shown is the stepper's number, as a text or as a field's content.
func (s Stepper) Shown() string { return cmp.Or(s.Count.Value, s.Count.Name) }

// Steppers lists those of the screen.
func (p *Page) Steppers() []Stepper {
	if p.steppers == nil {
		p.steppers = []Stepper{}
		for i := range p.Nodes {
			if s := p.stepperAround(&p.Nodes[i]); s.Count != nil {
				p.steppers = append(p.steppers, s)
			}
		}
	}
	return p.steppers
}

// stepperReach is how many elements from its number a stepper's button may be, past wrappers and the parts of an icon.
const stepperReach = 7

func (p *Page) stepperAround(count *Node) Stepper {
	shown := count.Text
	if IsField(count) {
		shown = count.Value
	}
	if !IsNumber(shown) || strings.Count(shown, " ") > 1 || len(count.Children) > 0 || !count.Available() {
		return Stepper{}
	}
	minus, plus := p.stepButton(count, -1), p.stepButton(count, 1)
	if minus == nil || plus == nil || minus.Bounds.Left >= plus.Bounds.Left {
		return Stepper{}
	}
	return Stepper{minus, count, plus}
}

// stepButton is the nearest control on one side of a number, if it is a minus or a plus or says nothing at all.
func (p *Page) stepButton(count *Node, side int) *Node {
	for at := count.Index + side; at > 0 && at < len(p.Nodes) && Abs(at-count.Index) <= stepperReach; at += side {
		n := &p.Nodes[at]
		control := n.Owner
		if control == nil || control.Holds(count) {
			if n.Worded && !n.Holds(count) {
				return nil
			}
			continue
		}
		said := words.Concepts(words.Normal(n.Name + " " + control.Name + " " + control.Label + " " + words.OfID(control.ID)))
		mute := !slices.ContainsFunc(said, words.IsStock) && len(p.TextsIn(control)) == 0 && !IsField(control) && Gap(control.Bounds, count.Bounds) < control.Bounds.Width()
		if SameLine(control.Bounds, count.Bounds) && (mute || slices.ContainsFunc(said, func(c string) bool { return stepSigns[c] })) {
			return control
		}
		return nil
	}
	return nil
}

// IsStepperCount reports whether n is a stepper's number.
func (p *Page) IsStepperCount(n *Node) bool {
	return slices.ContainsFunc(p.Steppers(), func(s Stepper) bool { return s.Count == n })
}

// StepOf is "increase" or "decrease" for a wordless control beside a stepper's number.
func (p *Page) StepOf(n *Node) string {
	if n.Owner != n || len(p.TextsIn(n)) > 0 {
		return ""
	}
	for _, s := range p.Steppers() {
		switch n {
		case s.Minus:
			return "decrease"
		case s.Plus:
			return "increase"
		}
	}
	return ""
}

// CodeBoxes is the one line of small fields that take a character each, or nil.
func (p *Page) CodeBoxes() []*Node {
	const fewest = 4
	var found, line []*Node
	for _, n := range append(p.All(grammar.Field), nil) {
		small := n != nil && 2*n.Bounds.Width() < 3*n.Bounds.Height()
		if !small || len(line) > 0 && !SameLine(n.Bounds, line[0].Bounds) {
			if len(line) >= fewest {
				if found != nil {
					return nil
				}
				found = line
			}
			line = nil
		}
		if small {
			line = append(line, n)
		}
	}
	return found
}
