package check

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// neighbours are the texts that a label stands for: the rest of its table row, the next on its line, the one below it, or its section.
func (k *checker) neighbours(label *layout.Node, op grammar.Op) []*layout.Node {
	scope := label
	for !k.IsItem(scope, label) && !slices.ContainsFunc(k.TextsIn(scope), func(t *layout.Node) bool { return t.Text != label.Text }) {
		scope = scope.Parent
	}
	others := slices.DeleteFunc(slices.Clone(k.TextsIn(scope)), func(t *layout.Node) bool {
		return t.Text == label.Text || t.Holds(label) || !t.Available() || t.Role == screen.RoleImage && t.Owner == t
	})
	if op == grammar.Contains {
		for row := label; row != nil; row = row.Parent {
			if row.Role == screen.RoleRow && len(k.TextsIn(row)) <= 2*layout.MostTextsInControl {
				return k.TextsIn(row)
			}
		}
		if label.Role == screen.RoleHeading {
			_, end := k.Section(label, scope)
			return slices.DeleteFunc(others, func(t *layout.Node) bool { return t.Index < label.Index || t.Bounds.Top >= end })
		}
	}
	if len(others) == 1 && !layout.Twins(label, others[0]) {
		return others
	}
	// Of a line of choices, the value is the chosen one.
	others = slices.DeleteFunc(others, func(t *layout.Node) bool {
		return t.Owner != nil && t.Owner != label.Owner && !t.Owner.Selected && !t.Owner.Checked && len(others) > 2 && (k.isOneOfSeveral(t.Owner) || t.Owner.Checkable || t.Owner.Role == screen.RoleButton)
	})
	right, stacked := nextTo(label, k.Onward(), others), figureOf(label, others)
	switch {
	case stacked != nil && (right == nil || !words.HasDigit(right.Text) && figureOf(right, others) != nil):
		return []*layout.Node{stacked} // a line of tiles, each with its figure
	case right != nil:
		return []*layout.Node{right}
	}
	if under := nextTo(label, grammar.Under, others); under != nil {
		return []*layout.Node{under}
	}
	return nil
}

// isOneOfSeveral is true of a control with another beside it on its line.
func (k *checker) isOneOfSeveral(control *layout.Node) bool {
	near := k.Texts[max(0, control.TextsBefore-2):min(len(k.Texts), control.TextsBefore+len(k.TextsIn(control))+2)]
	return slices.ContainsFunc(near, func(t *layout.Node) bool {
		return t.Owner != nil && t.Owner != control && layout.SameLine(t.Bounds, control.Bounds)
	})
}

// figureOf is the number that stands just over or under a label.
func figureOf(label *layout.Node, texts []*layout.Node) *layout.Node {
	over, under := nextTo(label, grammar.Over, texts), nextTo(label, grammar.Under, texts)
	if over != nil && (under == nil || layout.Gap(over.Bounds, label.Bounds) < layout.Gap(under.Bounds, label.Bounds)) {
		under = over
	}
	if under == nil || !words.HasDigit(under.Text) || strings.Count(under.Text, " ") > 2 {
		return nil
	}
	return under
}

// nextTo is the nearest text on the label's line, or close by in its column.
func nextTo(label *layout.Node, side grammar.Relation, texts []*layout.Node) *layout.Node {
	var nearest *layout.Node
	for _, t := range texts {
		distance := layout.Along(side, label.Bounds, t.Bounds)
		inLine := layout.SameColumn(t.Bounds, label.Bounds) && distance <= label.Bounds.Height()
		if side == grammar.RightOf || side == grammar.LeftOf {
			inLine = layout.SameLine(t.Bounds, label.Bounds)
		}
		if inLine && distance >= 0 && !t.Holds(label) && (nearest == nil || distance < layout.Along(side, label.Bounds, nearest.Bounds)) {
			nearest = t
		}
	}
	return nearest
}

// companions are the texts that go with a label whatever else it shows: its row's amount and its subtitle.
func (k *checker) companions(label *layout.Node) []string {
	var texts []string
	if figure := k.figureInRow(label); figure != nil {
		texts = k.withRival(figure)
	}
	if subtitle := k.SubtitleOf(label); subtitle != nil {
		texts = append(append(texts, k.currentText(subtitle)), ownLines(k.currentText(subtitle), "")...)
	}
	return texts
}

// figureInRow is the amount at the far end of the small row that a label starts, or nil.
func (k *checker) figureInRow(label *layout.Node) *layout.Node {
	row := label
	for row.Parent != nil && len(k.TextsIn(row.Parent)) <= 3 && row.Role != screen.RoleRow {
		row = row.Parent
	}
	figure := nextTo(label, k.Onward(), k.TextsIn(row))
	if figure == nil || !figure.Available() || strings.ContainsFunc(figure.Text, unicode.IsLetter) {
		return nil
	}
	return figure
}

// inTable reports whether a label is one of several in a card that each have their own figure.
func (k *checker) inTable(label, card *layout.Node) bool {
	texts := k.TextsIn(card)
	texts = texts[:min(len(texts), layout.Neighbourhood)]
	paired := func(t *layout.Node) bool {
		right := nextTo(t, k.Onward(), texts)
		return t != card && !layout.IsNumber(t.Text) && right != nil && words.HasDigit(right.Text)
	}
	return paired(label) && slices.ContainsFunc(texts, func(t *layout.Node) bool { return !layout.SameLine(t.Bounds, label.Bounds) && paired(t) })
}
