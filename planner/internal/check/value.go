package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

func (k *checker) hasValue() match.Result {
	found := k.Find(k.Target, match.Locating)
	if field := k.Find(k.Target, match.Typing); field.Tied > 0 && field.Grade() >= found.Grade() && field.Score() > found.Score()-match.OffInert {
		found = field
	} else if list := k.Find(k.Target, match.Choosing); list.Tied > 0 && list.Grade() >= found.Grade() {
		found = list
	}
	// A tab that shares its name with a figure's caption has no value to give.
	if c, ok := found.Single(); ok && found.Target.Noun == grammar.Anything && len(found.Candidates) > 1 && found.Candidates[1].Grade >= c.Grade && k.IsTab(c.Node) {
		found = k.Rank(found.Candidates[1:], found.Target)
	}
	r := k.valueIn(found)
	if r.Outcome == match.Pass || found.Tied > 0 && (found.Grade() >= match.GradeSpelling && (found.Candidates[0].Why == "text" || found.Tied == 1 && found.Candidates[0].Text.Worded && found.Target.Noun == grammar.Anything) || layout.IsField(found.Candidates[0].Node)) {
		return r
	}
	if owner, ok := k.Find(k.Other, match.Locating).Single(); ok && found.Tied == 0 && k.Op == grammar.Equals {
		return k.judgeTexts(owner.Node, k.attributesOf(owner), false)
	}
	if texts, ok := k.described(); ok && (!k.Negated || found.Tied == 0) {
		if general := k.judgeTexts(nil, texts, false); general.Outcome == match.Pass || found.Tied == 0 {
			return general
		}
	}
	return r
}

// attributesOf lists the other lines of the row or card that an item's name stands in.
func (k *checker) attributesOf(item match.Candidate) []string {
	card := item.Node
	for card.Parent != nil && len(k.TextsIn(card)) < 2 && !strings.Contains(card.Name, "\n") {
		card = card.Parent
	}
	texts := k.TextsIn(card)
	if len(texts) > layout.MostTextsInControl/2 && card.Owner != card && !k.IsRow(card) && !k.HasLikeSibling(card) {
		texts = k.neighbours(item.Text, grammar.Equals)
	}
	var all []string
	for _, t := range texts {
		if t.Available() {
			all = append(append(all, t.Name), match.Lines(t.Name)...)
		}
	}
	return all
}

// valueIn judges the subjects that tie. Twins have to agree; a heading and a row of one name need not.
func (k *checker) valueIn(found match.Finding) match.Result {
	if found.Tied == 0 {
		return k.Refusal(found, k.Target)
	}
	var verdict match.Result
	for i, c := range found.Candidates[:min(found.Tied, match.MostAnchors)] {
		if k.Hint && layout.IsField(c.Node) && found.Tied == 1 {
			return k.judgeTexts(c.Node, []string{cmp.Or(c.Node.Hint, c.Node.Value)}, false)
		}
		if c.Node.Secure {
			return mismatch(c.Node, "%s holds a password, which tapfarm never reads", c.Node)
		}
		r := k.judgeTexts(c.Node, k.valuesOf(c, k.Label(found.Target), k.Op), layout.IsField(c.Node))
		if first := found.Candidates[0].Text; i > 0 && r.Outcome != verdict.Outcome && (k.Negated || c.Text.Class == first.Class && c.Text.ID == first.ID && layout.Depth(c.Text) == layout.Depth(first) && found.Target.Label != "") {
			r = k.Refusal(found, k.Target)
			r.Rank = RankMismatch
			return r
		}
		if i == 0 || r.Outcome == match.Pass {
			verdict = r
		}
	}
	return verdict
}

// described lists the texts that a subject such as "the greeting" or "the title" may be, when it names no element.
func (k *checker) described() ([]string, bool) {
	at := slices.IndexFunc(k.Target, func(t grammar.Target) bool {
		generic := !slices.ContainsFunc(words.Stems(words.Normal(t.Label)), func(w string) bool { return !describers[w] })
		return generic && !t.Quoted && (!t.Literal || t.Label == "") && !t.Positional() && (t.Label != "" && t.Noun == grammar.Anything || t.Noun == grammar.Text || t.Noun == grammar.Heading ||
			t.Noun == grammar.Toast || t.Noun == grammar.Screen || t.Noun == grammar.Dialog && !k.Web() || t.Noun == grammar.List && t.Label == "" && len(k.All(grammar.List)) == 0)
	})
	if at < 0 {
		return nil, false
	}
	title := slices.ContainsFunc(k.Target, func(t grammar.Target) bool { return t.Noun == grammar.Heading || t.Noun == grammar.TopBar })
	var texts []string
	for _, t := range k.Texts {
		isTitle := t.Role == screen.RoleHeading || !k.Web() && t.Owner == nil && (t.Bounds.Top < k.Bounds.Bottom/4 || t == k.Texts[0]) ||
			!k.Web() && t.Bounds.Bottom < k.Bounds.Bottom/8 && t.IDWords(match.TitleWords, false)
		if t.Available() && !t.OnKeyboard && (isTitle || !title) && (k.Web() || t.Reach != screen.OffScreen) {
			texts = append(texts, t.Name)
		}
	}
	if title && k.Title != "" {
		texts = append(texts, k.Title)
	}
	return texts, true
}

// judgeTexts compares what a subject shows with the expected value, or with each of a list of them.
func (k *checker) judgeTexts(n *layout.Node, texts []string, typed bool) match.Result {
	has := func(expected string) bool {
		expected = k.Fill(expected)
		return slices.ContainsFunc(texts, func(text string) bool {
			if typed {
				return compareTyped(k.Op, text, expected, k.Quoted)
			}
			// Which words of a text are the value is a guess, and a wrong one must not make "is not" pass.
			return compareShown(k.Op, text, expected) || k.Negated && k.Op == grammar.Equals && compareShown(grammar.Contains, text, expected)
		})
	}
	holds := has(k.Value)
	if !holds && k.Values != nil && k.Op == grammar.Contains {
		holds = !slices.ContainsFunc(k.Values, func(v string) bool { return has(v) == k.Negated }) != k.Negated
	}
	expected := strconv.Quote(k.Fill(k.Value))
	switch {
	case holds != k.Negated && k.Negated && (n == nil || len(texts) == 0):
		return k.ifComplete(pass(n))
	case holds != k.Negated:
		return pass(n)
	case k.Negated:
		return mismatch(n, "%s shows %s", k.Describe(k.Target), expected)
	case n == nil || len(texts) > 3:
		return match.Result{Outcome: match.Absent, Message: k.Describe(k.Target) + " does not show " + expected, Near: k.Closest(k.Fill(k.Value)), Rank: 1}
	case len(texts) == 0:
		return mismatch(n, "%s shows no value, not %s", n, expected)
	}
	return mismatch(n, "%s shows %q, not %s%s", n, strings.Join(slices.Compact(texts), " "), boundWords[k.Op], expected)
}

// valuesOf lists the texts that a subject shows as its value: in it, after its label, beside it or under it.
func (k *checker) valuesOf(c match.Candidate, label string, op grammar.Op) []string {
	n, t := c.Node, k.ownText(c.Text, label)
	if layout.IsField(n) {
		return []string{n.Value}
	}
	var values []string
	add := func(texts ...string) {
		values = append(values, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
	add(n.Value)
	byName := strings.HasPrefix(c.Why, "text")
	if byName && k.inTable(t, n) {
		return []string{nextTo(t, grammar.RightOf, k.TextsIn(n)).Name}
	}
	if stacked := stackedValues(t.Name, label, op); byName && stacked != nil {
		add(stacked...)
		return values
	}
	if before, after, found := words.Around(t.Text, words.Normal(label)); !byName || op == grammar.Contains && t.Text != words.Normal(label) || n.Role == screen.RoleButton {
		add(t.Name)
	} else if found && (hasDigit(before+after) || op == grammar.Contains || len(match.Lines(t.Name)) > 0 || after != "") {
		add(strings.TrimPrefix(after, "is "), before)
	}
	if byName {
		add(match.Lines(t.Name)...)
	}
	scope := n
	if !byName {
		scope = t
	}
	for _, inner := range k.TextsIn(scope) {
		if inner.Text != t.Text && inner.Available() && (inner != n || !byName) {
			add(inner.Name, inner.Value)
		}
	}
	if byName && len(values) == 0 {
		if layout.IsChoice(n) {
			t = n
		}
		for _, near := range k.neighbours(t, op) {
			add(cmp.Or(near.Value, near.Name))
		}
	}
	if byName {
		add(slices.DeleteFunc(k.companions(t), func(text string) bool { return slices.Contains(values, text) })...)
	}
	return values
}

// ownText goes from a label that joins its children's, as React Native makes them, to the child that has the wanted one.
func (k *checker) ownText(joined *layout.Node, label string) *layout.Node {
	wanted := words.Normal(label)
	for _, t := range k.TextsIn(joined) {
		if t.Text == wanted {
			return t
		}
	}
	return joined
}

// inTable reports whether a label is one of several in a card that each have their own figure.
func (k *checker) inTable(label, card *layout.Node) bool {
	texts := k.TextsIn(card)
	texts = texts[:min(len(texts), layout.Neighbourhood)]
	paired := func(t *layout.Node) bool {
		right := nextTo(t, grammar.RightOf, texts)
		return t != card && !layout.IsNumber(t.Text) && right != nil && hasDigit(right.Text)
	}
	return paired(label) && slices.ContainsFunc(texts, func(t *layout.Node) bool { return !layout.SameLine(t.Bounds, label.Bounds) && paired(t) })
}

// companions are the texts that go with a label whatever else it shows: its row's amount and its subtitle.
func (k *checker) companions(label *layout.Node) []string {
	var texts []string
	if figure := k.figureInRow(label); figure != nil {
		texts = append(texts, figure.Name)
	}
	if subtitle := k.SubtitleOf(label); subtitle != nil {
		texts = append(append(texts, subtitle.Name), match.Lines(subtitle.Name)...)
	}
	return texts
}

// figureInRow is the amount at the far end of the small row that a label starts, or nil.
func (k *checker) figureInRow(label *layout.Node) *layout.Node {
	row := label
	for row.Parent != nil && len(k.TextsIn(row.Parent)) <= 3 && row.Role != screen.RoleRow {
		row = row.Parent
	}
	figure := nextTo(label, grammar.RightOf, k.TextsIn(row))
	if figure == nil || !figure.Available() || strings.ContainsFunc(figure.Text, unicode.IsLetter) {
		return nil
	}
	return figure
}

// stackedValues picks a label's value from a text that joins several lines, as Flutter makes of a whole card.
func stackedValues(text, label string, op grammar.Op) []string {
	all := strings.Split(text, "\n")
	at := slices.IndexFunc(all, func(line string) bool { return words.Same(words.Normal(line), words.Normal(label)) })
	switch last := len(all) - 1; {
	case at < 0 || last == 0:
		return nil
	case op == grammar.Contains && (at == 0 || last < mostLinesInRow):
		return append(slices.Delete(all, at, at+1), text)
	case at == last, at > 0 && hasDigit(all[0]) && hasDigit(all[at-1]) && at%2 == 1:
		return all[at-1 : at]
	case at == 0 && last < mostLinesInRow:
		return all[1:]
	}
	return all[at+1 : at+2]
}

// mostLinesInRow tells a row, whose lines are all about one thing, from a card of several.
const mostLinesInRow = 5

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// neighbours are the texts that a label stands for: the rest of its table row, the next on its line, the one below it, or its section.
func (k *checker) neighbours(label *layout.Node, op grammar.Op) []*layout.Node {
	scope := label
	for scope.Parent != nil && !slices.ContainsFunc(k.TextsIn(scope), func(t *layout.Node) bool { return t.Text != label.Text }) {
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
	right, stacked := nextTo(label, grammar.RightOf, others), figureOf(label, others)
	switch {
	case stacked != nil && (right == nil || !hasDigit(right.Text) && figureOf(right, others) != nil):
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
	if under == nil || !hasDigit(under.Text) || strings.Count(under.Text, " ") > 2 {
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
		if side == grammar.RightOf {
			inLine = layout.SameLine(t.Bounds, label.Bounds)
		}
		if inLine && distance >= 0 && !t.Holds(label) && (nearest == nil || distance < layout.Along(side, label.Bounds, nearest.Bounds)) {
			nearest = t
		}
	}
	return nearest
}
