package grounder

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

func (g *grounding) hasValue() Result {
	found := g.find(g.Target, locating)
	if field := g.find(g.Target, typing); field.tied > 0 && field.grade() >= found.grade() && field.score() > found.score()-offInert {
		found = field
	} else if list := g.find(g.Target, choosing); list.tied > 0 && list.grade() >= found.grade() {
		found = list
	}
	// A tab that shares its name with a figure's caption has no value to give.
	if c, ok := found.single(); ok && found.target.Noun == grammar.Anything && len(found.candidates) > 1 && found.candidates[1].grade >= c.grade && g.isTab(c.node) {
		found = g.rank(found.candidates[1:], found.target)
	}
	r := g.valueIn(found)
	if r.Outcome == Pass || found.tied > 0 && (found.grade() >= gradeSpelling && (found.candidates[0].why == "text" || found.tied == 1 && found.candidates[0].text.worded && found.target.Noun == grammar.Anything) || isField(found.candidates[0].node)) {
		return r
	}
	if owner, ok := g.find(g.Other, locating).single(); ok && found.tied == 0 && g.Op == grammar.Equals {
		return g.judgeTexts(owner.node, g.attributesOf(owner), false)
	}
	if texts, ok := g.described(); ok && (!g.Negated || found.tied == 0) {
		if general := g.judgeTexts(nil, texts, false); general.Outcome == Pass || found.tied == 0 {
			return general
		}
	}
	return r
}

// attributesOf lists the other lines of the row or card that an item's name stands in.
func (g *grounding) attributesOf(item candidate) []string {
	card := item.node
	for card.parent != nil && len(g.textsIn(card)) < 2 && !strings.Contains(card.Name, "\n") {
		card = card.parent
	}
	texts := g.textsIn(card)
	if len(texts) > mostTextsInControl/2 && card.owner != card && !g.isRow(card) && !g.hasLikeSibling(card) {
		texts = g.neighbours(item.text, grammar.Equals)
	}
	var all []string
	for _, t := range texts {
		if t.available() {
			all = append(append(all, t.Name), lines(t.Name)...)
		}
	}
	return all
}

// valueIn judges the subjects that tie. Twins have to agree; a heading and a row of one name need not.
func (g *grounding) valueIn(found finding) Result {
	if found.tied == 0 {
		return g.refusal(found, g.Target)
	}
	var verdict Result
	for i, c := range found.candidates[:min(found.tied, mostAnchors)] {
		if g.Hint && isField(c.node) && found.tied == 1 {
			return g.judgeTexts(c.node, []string{cmp.Or(c.node.Hint, c.node.Value)}, false)
		}
		if c.node.Secure {
			return mismatch(c.node, "%s holds a password, which tapfarm never reads", c.node)
		}
		r := g.judgeTexts(c.node, g.valuesOf(c, g.label(found.target), g.Op), isField(c.node))
		if first := found.candidates[0].text; i > 0 && r.Outcome != verdict.Outcome && (g.Negated || c.text.Class == first.Class && c.text.ID == first.ID && depth(c.text) == depth(first) && found.target.Label != "") {
			r = g.refusal(found, g.Target)
			r.rank = rankMismatch
			return r
		}
		if i == 0 || r.Outcome == Pass {
			verdict = r
		}
	}
	return verdict
}

// described lists the texts that a subject such as "the greeting" or "the title" may be, when it names no element.
func (g *grounding) described() ([]string, bool) {
	at := slices.IndexFunc(g.Target, func(t grammar.Target) bool {
		generic := !slices.ContainsFunc(words.Stems(words.Normal(t.Label)), func(w string) bool { return !describers[w] })
		return generic && !t.Quoted && (!t.Literal || t.Label == "") && !t.Positional() && (t.Label != "" && t.Noun == grammar.Anything || t.Noun == grammar.Text || t.Noun == grammar.Heading ||
			t.Noun == grammar.Toast || t.Noun == grammar.Screen || t.Noun == grammar.Dialog && !g.web() || t.Noun == grammar.List && t.Label == "" && len(g.all(grammar.List)) == 0)
	})
	if at < 0 {
		return nil, false
	}
	title := slices.ContainsFunc(g.Target, func(t grammar.Target) bool { return t.Noun == grammar.Heading || t.Noun == grammar.TopBar })
	var texts []string
	for _, t := range g.texts {
		isTitle := t.Role == screen.RoleHeading || !g.web() && t.owner == nil && (t.Bounds.Top < g.Bounds.Bottom/4 || t == g.texts[0]) ||
			!g.web() && t.Bounds.Bottom < g.Bounds.Bottom/8 && t.idWords(titleWords, false)
		if t.available() && !t.onKeyboard && (isTitle || !title) && (g.web() || t.Reach != screen.OffScreen) {
			texts = append(texts, t.Name)
		}
	}
	if title && g.Title != "" {
		texts = append(texts, g.Title)
	}
	return texts, true
}

// judgeTexts compares what a subject shows with the expected value, or with each of a list of them.
func (g *grounding) judgeTexts(n *node, texts []string, typed bool) Result {
	has := func(expected string) bool {
		expected = g.shown(expected)
		return slices.ContainsFunc(texts, func(text string) bool {
			if typed {
				return compareTyped(g.Op, text, expected, g.Quoted)
			}
			// Which words of a text are the value is a guess, and a wrong one must not make "is not" pass.
			return compareShown(g.Op, text, expected) || g.Negated && g.Op == grammar.Equals && compareShown(grammar.Contains, text, expected)
		})
	}
	holds := has(g.Value)
	if !holds && g.Values != nil && g.Op == grammar.Contains {
		holds = !slices.ContainsFunc(g.Values, func(v string) bool { return has(v) == g.Negated }) != g.Negated
	}
	expected := strconv.Quote(g.shown(g.Value))
	switch {
	case holds != g.Negated && g.Negated && (n == nil || len(texts) == 0):
		return g.ifComplete(pass(n))
	case holds != g.Negated:
		return pass(n)
	case g.Negated:
		return mismatch(n, "%s shows %s", g.describe(g.Target), expected)
	case n == nil || len(texts) > 3:
		return Result{Outcome: Absent, Message: g.describe(g.Target) + " does not show " + expected, Near: g.closest(g.shown(g.Value)), rank: 1}
	case len(texts) == 0:
		return mismatch(n, "%s shows no value, not %s", n, expected)
	}
	return mismatch(n, "%s shows %q, not %s%s", n, strings.Join(slices.Compact(texts), " "), boundWords[g.Op], expected)
}

// valuesOf lists the texts that a subject shows as its value: in it, after its label, beside it or under it.
func (g *grounding) valuesOf(c candidate, label string, op grammar.Op) []string {
	n, t := c.node, g.ownText(c.text, label)
	if isField(n) {
		return []string{n.Value}
	}
	var values []string
	add := func(texts ...string) {
		values = append(values, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
	add(n.Value)
	byName := strings.HasPrefix(c.why, "text")
	if byName && g.inTable(t, n) {
		return []string{nextTo(t, grammar.RightOf, g.textsIn(n)).Name}
	}
	if stacked := stackedValues(t.Name, label, op); byName && stacked != nil {
		add(stacked...)
		return values
	}
	if before, after, found := words.Around(t.text, words.Normal(label)); !byName || op == grammar.Contains && t.text != words.Normal(label) || n.Role == screen.RoleButton {
		add(t.Name)
	} else if found && (hasDigit(before+after) || op == grammar.Contains || len(lines(t.Name)) > 0 || after != "") {
		add(strings.TrimPrefix(after, "is "), before)
	}
	if byName {
		add(lines(t.Name)...)
	}
	scope := n
	if !byName {
		scope = t
	}
	for _, inner := range g.textsIn(scope) {
		if inner.text != t.text && inner.available() && (inner != n || !byName) {
			add(inner.Name, inner.Value)
		}
	}
	if byName && len(values) == 0 {
		if isChoice(n) {
			t = n
		}
		for _, near := range g.neighbours(t, op) {
			add(cmp.Or(near.Value, near.Name))
		}
	}
	if byName {
		add(slices.DeleteFunc(g.companions(t), func(text string) bool { return slices.Contains(values, text) })...)
	}
	return values
}

// ownText goes from a label that joins its children's, as React Native makes them, to the child that has the wanted one.
func (p *page) ownText(joined *node, label string) *node {
	wanted := words.Normal(label)
	for _, t := range p.textsIn(joined) {
		if t.text == wanted {
			return t
		}
	}
	return joined
}

// inTable reports whether a label is one of several in a card that each have their own figure.
func (p *page) inTable(label, card *node) bool {
	texts := p.textsIn(card)
	texts = texts[:min(len(texts), neighbourhood)]
	paired := func(t *node) bool {
		right := nextTo(t, grammar.RightOf, texts)
		return t != card && !isNumber(t.text) && right != nil && hasDigit(right.text)
	}
	return paired(label) && slices.ContainsFunc(texts, func(t *node) bool { return !sameLine(t.Bounds, label.Bounds) && paired(t) })
}

// companions are the texts that go with a label whatever else it shows: its row's amount and its subtitle.
func (p *page) companions(label *node) []string {
	var texts []string
	if figure := p.figureInRow(label); figure != nil {
		texts = append(texts, figure.Name)
	}
	if subtitle := p.subtitleOf(label); subtitle != nil {
		texts = append(append(texts, subtitle.Name), lines(subtitle.Name)...)
	}
	return texts
}

// figureInRow is the amount at the far end of the small row that a label starts, or nil.
func (p *page) figureInRow(label *node) *node {
	row := label
	for row.parent != nil && len(p.textsIn(row.parent)) <= 3 && row.Role != screen.RoleRow {
		row = row.parent
	}
	figure := nextTo(label, grammar.RightOf, p.textsIn(row))
	if figure == nil || !figure.available() || strings.ContainsFunc(figure.text, unicode.IsLetter) {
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
func (g *grounding) neighbours(label *node, op grammar.Op) []*node {
	scope := label
	for scope.parent != nil && !slices.ContainsFunc(g.textsIn(scope), func(t *node) bool { return t.text != label.text }) {
		scope = scope.parent
	}
	others := slices.DeleteFunc(slices.Clone(g.textsIn(scope)), func(t *node) bool {
		return t.text == label.text || t.holds(label) || !t.available() || t.Role == screen.RoleImage && t.owner == t
	})
	if op == grammar.Contains {
		for row := label; row != nil; row = row.parent {
			if row.Role == screen.RoleRow && len(g.textsIn(row)) <= 2*mostTextsInControl {
				return g.textsIn(row)
			}
		}
		if label.Role == screen.RoleHeading {
			_, end := g.section(label, scope)
			return slices.DeleteFunc(others, func(t *node) bool { return t.Index < label.Index || t.Bounds.Top >= end })
		}
	}
	if len(others) == 1 && !twins(label, others[0]) {
		return others
	}
	// Of a line of choices, the value is the chosen one.
	others = slices.DeleteFunc(others, func(t *node) bool {
		return t.owner != nil && t.owner != label.owner && !t.owner.Selected && !t.owner.Checked && len(others) > 2 && (g.isOneOfSeveral(t.owner) || t.owner.Checkable || t.owner.Role == screen.RoleButton)
	})
	right, stacked := nextTo(label, grammar.RightOf, others), figureOf(label, others)
	switch {
	case stacked != nil && (right == nil || !hasDigit(right.text) && figureOf(right, others) != nil):
		return []*node{stacked} // a line of tiles, each with its figure
	case right != nil:
		return []*node{right}
	}
	if under := nextTo(label, grammar.Under, others); under != nil {
		return []*node{under}
	}
	return nil
}

// isOneOfSeveral is true of a control with another beside it on its line.
func (p *page) isOneOfSeveral(control *node) bool {
	near := p.texts[max(0, control.textsBefore-2):min(len(p.texts), control.textsBefore+len(p.textsIn(control))+2)]
	return slices.ContainsFunc(near, func(t *node) bool { return t.owner != nil && t.owner != control && sameLine(t.Bounds, control.Bounds) })
}

// figureOf is the number that stands just over or under a label.
func figureOf(label *node, texts []*node) *node {
	over, under := nextTo(label, grammar.Over, texts), nextTo(label, grammar.Under, texts)
	if over != nil && (under == nil || gap(over.Bounds, label.Bounds) < gap(under.Bounds, label.Bounds)) {
		under = over
	}
	if under == nil || !hasDigit(under.text) || strings.Count(under.text, " ") > 2 {
		return nil
	}
	return under
}

// nextTo is the nearest text on the label's line, or close by in its column.
func nextTo(label *node, side grammar.Relation, texts []*node) *node {
	var nearest *node
	for _, t := range texts {
		distance := along(side, label.Bounds, t.Bounds)
		inLine := sameColumn(t.Bounds, label.Bounds) && distance <= label.Bounds.Height()
		if side == grammar.RightOf {
			inLine = sameLine(t.Bounds, label.Bounds)
		}
		if inLine && distance >= 0 && !t.holds(label) && (nearest == nil || distance < along(side, label.Bounds, nearest.Bounds)) {
			nearest = t
		}
	}
	return nearest
}

// contentOf is the one text that an element holds.
func (p *page) contentOf(n *node) string {
	if isField(n) || isChoice(n) {
		return n.Value
	}
	if texts := p.textsIn(n); len(texts) > 0 {
		return texts[0].Name
	}
	return n.Value
}
