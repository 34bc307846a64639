package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

func (k *checker) hasValue() match.Result {
	if cell := k.cell(); cell != nil {
		return k.judgeTexts(cell, []string{k.currentText(cell)}, false)
	}
	if k.InTable {
		return match.Result{Outcome: match.Absent, Message: "No table on screen has such a row and column", Rank: -1}
	}
	if r, ok := k.dialled(); ok {
		return r
	}
	if k.Speaker == grammar.ADialogsTitle {
		if title := k.dialogTitle(); title != nil {
			return k.judgeTexts(title, []string{k.currentText(title)}, false)
		}
	}
	found := k.valueSubject()
	if c, ok := found.Single(); ok && found.Target.Noun == grammar.Anything && k.Op == grammar.Contains && c.Node.Selected && k.IsTab(c.Node) && hasLetter(k.Value) && !k.Negated {
		return k.judgeTexts(nil, k.contentTexts(), false) // the chosen tab names the screen
	}
	found = k.namedValue(found)
	if c, ok := found.Single(); ok && found.Target.Label == "" && found.Target.Ordinal != 0 && k.Op == grammar.Equals && !words.HasDigit(k.Value) && len(k.TextsIn(c.Node)) > 0 && !layout.IsField(c.Node) {
		// "The first result is Madrid" names the item, whatever else it shows.
		named := *k.Clause
		named.Op = grammar.Contains
		k = &checker{Finder: k.Finder, Clause: &named, Context: k.Context}
	}
	r := k.valueIn(found)
	if r.Outcome == match.Pass || r.Outcome == match.Ambiguous && k.Op == grammar.Equals && words.HasDigit(k.Value) || found.Tied > 0 && (found.Grade() >= match.GradeSpelling && (found.Candidates[0].Why == "text" || found.Tied == 1 && found.Candidates[0].Text.Worded && found.Target.Noun == grammar.Anything) || layout.IsField(found.Candidates[0].Node)) {
		return r
	}
	if owner, ok := k.namedItem(k.Find(k.Other, match.Locating)).Single(); ok && found.Tied == 0 && k.Op == grammar.Equals {
		return k.attribute(owner)
	}
	if texts, ok := k.described(); ok && (!k.Negated || found.Tied == 0) {
		if general := k.judgeTexts(nil, texts, false); general.Outcome == match.Pass || found.Tied == 0 {
			return general
		}
	}
	return r
}

// valueSubject finds what a value is asked of: a field or a list rather than its caption.
func (k *checker) valueSubject() match.Finding {
	// "The last message" is in the list, although the field under that is called Message.
	if items := slices.DeleteFunc(slices.Clone(k.Target), func(t grammar.Target) bool {
		return t.Noun != grammar.Item || t.Ordinal == 0 || t.Thing != "message" || len(k.CollectionOf(t.Thing).Items) == 0
	}); len(items) > 0 {
		return k.Find(items, match.Locating)
	}
	found := k.Find(k.Target, match.Locating)
	if field := k.Find(k.Target, match.Typing); field.Tied > 0 && field.Grade() >= found.Grade() && field.Score() > found.Score()-match.OffInert && !k.hasOwnText(found) {
		found = field
	} else if list := k.Find(k.Target, match.Choosing); list.Tied > 0 && list.Grade() >= found.Grade() {
		found = list
	}
	switch c, ok := found.Single(); {
	case ok && found.Target.Noun == grammar.Anything && len(found.Candidates) > 1 && found.Candidates[1].Grade >= c.Grade && k.IsTab(c.Node):
		return k.Rank(found.Candidates[1:], found.Target) // a tab that shares its name with a figure's caption has no value to give
	case ok && found.Target.Quoted && c.Why == "place":
		return match.Finding{} // quoted words have to be on screen
	}
	return found
}

// attribute judges what an item shows with no label of its own, such as its price.
func (k *checker) attribute(item match.Candidate) match.Result {
	texts := slices.DeleteFunc(k.attributesOf(item), func(text string) bool { return text == item.Text.Name && len(match.Lines(text)) == 0 })
	if amount, ok := amountIn(texts, k.Attribute); ok && (unitsOf[k.Attribute] != nil || moneyAttributes[k.Attribute]) {
		if _, bare := quantity.Whole(k.Fill(k.Value)); bare {
			texts = nil
		}
		texts = append(texts, amount.Text)
	}
	if priced := moneyAttributes[k.Attribute]; priced && slices.ContainsFunc(texts, isMoney) || !priced && !isMoney(k.Fill(k.Value)) {
		texts = slices.DeleteFunc(texts, func(text string) bool { return isMoney(text) != priced })
	}
	if len(texts) == 0 {
		return match.Result{Outcome: match.Absent, Message: fmt.Sprintf("%s shows no %s", item.Text, k.Attribute), Rank: 1}
	}
	return k.judgeTexts(item.Node, texts, false)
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
		r := k.judgeTexts(c.Node, append(k.valuesOf(c, k.Label(found.Target), k.Op), k.restOfCard(c, found.Target)...), layout.IsField(c.Node))
		if first := found.Candidates[0].Text; i > 0 && r.Outcome != verdict.Outcome && (k.Negated || c.Text.Class == first.Class && c.Text.ID == first.ID && layout.Depth(c.Text) == layout.Depth(first) && (found.Target.Label != "" || found.Target.Noun == grammar.Row && isMoney(k.Value))) {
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

// restOfCard is all that a subject's card shows, where the step asks about the card, or denies something of the name that it leads with.
func (k *checker) restOfCard(c match.Candidate, t grammar.Target) []string {
	card := k.CardOf(c.Text)
	if card == nil || layout.IsField(c.Node) || k.Op > grammar.Contains {
		return nil
	}
	leads := k.titleOf(card) == match.FirstLine(c.Text.Name)
	if t.Noun == grammar.Row && k.Op == grammar.Contains || k.Negated && leads && (k.Op == grammar.Contains || !words.HasDigit(k.Value)) {
		return slices.DeleteFunc(k.linesOf(card), func(line string) bool { return line == c.Text.Name })
	}
	return nil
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
	// Plain words after a label are its value, or the rest of another label. Either way, the value is nowhere else.
	text := k.currentText(t)
	before, after, found := aroundLabel(text, label)
	inline := inlineValue(before, after)
	if byName && len(k.extraAfter(t, label)) > 0 && op != grammar.Contains {
		return []string{inline}
	}
	if byName && k.inTable(t, n) {
		return k.withRival(nextTo(t, k.Onward(), k.TextsIn(n)))
	}
	if stacked := stackedValues(t.Name, label, op); byName && stacked != nil {
		add(stacked...)
		return values
	}
	switch {
	case !byName && found && words.HasDigit(inline) && !words.Worded(strings.TrimSpace(before)) && len(k.extraAfter(t, label)) == 0:
		add(text, inline) // its id is its caption's word, too
	case !byName || op == grammar.Contains && t.Text != words.Normal(label):
		add(text)
	case n.Role == screen.RoleButton:
		add(text, inline)
	case found:
		add(inline)
	}
	if byName {
		add(ownLines(text, label)...)
	}
	scope := n
	if !byName {
		scope = t
	}
	for _, inner := range k.TextsIn(scope) {
		if inner.Text != t.Text && inner.Available() && (inner != n || !byName) {
			if add(k.currentText(inner)); !k.History.isOwnInput(inner) {
				add(inner.Value)
			}
		}
	}
	if !byName {
		return values
	}
	if layout.IsChoice(n) && len(values) == 0 {
		t = n
	}
	return k.valuesAround(t, values, op)
}

func (k *checker) extraAfter(t *layout.Node, label string) []string {
	_, trailing := k.extraWords(match.Candidate{Text: t, Why: "text"}, label)
	return trailing
}

// valuesAround adds the texts outside a label that go with it.
func (k *checker) valuesAround(label *layout.Node, values []string, op grammar.Op) []string {
	var more []string
	if len(values) == 0 {
		for _, near := range k.neighbours(label, op) {
			if near.Value == "" {
				more = append(more, k.withRival(near)...)
			} else if op != grammar.Contains || !k.History.isOwnInput(near) {
				more = append(more, near.Value)
			}
		}
	}
	more = append(more, k.companions(label)...)
	// An item's amount may stand anywhere in it.
	if item := k.ItemOf(label); item != nil && isMoney(k.Fill(k.Value)) && !slices.ContainsFunc(slices.Concat(values, more), isMoney) && k.isTitleOf(item, label) {
		more = append(more, slices.DeleteFunc(k.linesOf(item), func(line string) bool { return !isMoney(line) })...)
	}
	for _, text := range more {
		if text != "" && !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	return values
}

// isTitleOf reports whether an item's title is the label, or the label and its price.
func (k *checker) isTitleOf(item, label *layout.Node) bool {
	rest, ok := strings.CutPrefix(k.titleOf(item), match.FirstLine(label.Name))
	_, priced := quantity.Whole(strings.TrimSpace(rest))
	return ok && (rest == "" || priced && isMoney(rest))
}

// inlineValue is what a text has besides its label: the "-$5" of "Balance: -$5", and the "121" of "121 followers".
func inlineValue(before, after string) string {
	after = strings.TrimSpace(afterLabel.ReplaceAllString(after, ""))
	if words.Worded(after) && (!strings.HasSuffix(after, ":") || len(contentWords(after)) > 0) {
		return after
	}
	if words.HasDigit(before) {
		return strings.TrimSpace(before)
	}
	return ""
}

// afterLabel is what stands between a label and its value: an aside, a colon, a dash with a space after it, or "is".
var afterLabel = regexp.MustCompile(`^\s*(?:\([^)]*\pL[^)]*\))?\s*(?:[:=#,：]|[-–—]\s|is\s|are\s)?`)

// ownLines are the parts of a joined text that may be a label's value. Those after another label's colon are that one's.
func ownLines(text, label string) []string {
	var all []string
	for _, line := range match.Lines(text) {
		before, _, _ := strings.Cut(text, line)
		caption, isValue := strings.CutSuffix(strings.TrimSpace(before), ":")
		if (!isValue || words.Has(words.Normal(caption[strings.LastIndexAny(caption, ":,|\n")+1:]), words.Normal(label))) && words.Has(wordsOf(text), wordsOf(line)) {
			all = append(all, line)
		}
	}
	return all
}

// withRival is a value, with the amount that follows it closely, as a sale price follows the old one.
func (k *checker) withRival(value *layout.Node) []string {
	texts := []string{k.currentText(value)}
	if next := nextTo(value, k.Onward(), k.Texts[value.TextsBefore:min(len(k.Texts), value.TextsBefore+3)]); next != nil && next.Available() {
		if q, ok := quantity.Whole(k.currentText(next)); ok && q.Money() && (texts[0] == "" || layout.Gap(value.Bounds, next.Bounds) <= value.Bounds.Height()) {
			texts = append(texts, q.Text)
		}
	}
	return texts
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

// stackedValues picks a label's value from a text that joins several lines, as Flutter makes of a whole card.
func stackedValues(text, label string, op grammar.Op) []string {
	all := strings.Split(text, "\n")
	at := slices.IndexFunc(all, func(line string) bool { return words.Same(words.Normal(line), words.Normal(label)) })
	own := slices.IndexFunc(all, func(line string) bool { return figureAfter(words.Normal(label), words.Normal(line)) != "" })
	switch last := len(all) - 1; {
	case at < 0 && own >= 0 && last >= mostLinesInRow: // "Gold (80)" among other such lines
		_, after, _ := aroundLabel(all[own], label)
		return []string{strings.Trim(after, " :()")}
	case at < 0 || last == 0:
		return nil
	case op == grammar.Contains && (at == 0 || last < mostLinesInRow):
		return append(slices.Delete(all, at, at+1), text)
	case at == last, at > 0 && words.HasDigit(all[0]) && words.HasDigit(all[at-1]) && at%2 == 1:
		return all[at-1 : at]
	case at == 0 && last < mostLinesInRow:
		return all[1:]
	}
	return all[at+1 : at+2]
}

// mostLinesInRow tells a row, whose lines are all about one thing, from a card of several.
const mostLinesInRow = 5
