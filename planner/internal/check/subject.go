package check

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
)

var aside = regexp.MustCompile(`\([^)]*\)`)

// aroundLabel cuts a text at a label, and keeps the punctuation of both sides.
func aroundLabel(text, label string) (before, after string, found bool) {
	wanted := words.Stems(words.Normal(label))
	spans := wordSpans.FindAllStringIndex(text, -1)
	for from := 0; from < len(spans) && len(wanted) > 0; from++ {
		for to := from; to < min(len(spans), from+2*len(wanted)+1); to++ {
			if part := words.Normal(text[spans[from][0]:spans[to][1]]); words.Same(part, words.Normal(label)) || slices.Equal(words.Stems(part), wanted) {
				return text[:spans[from][0]], text[spans[to][1]:], true
			}
		}
	}
	return "", "", false
}

var wordSpans = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}\p{N}'’]+|[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\P{L}]+`)

// extraWords are the words by which a candidate's name is longer than the label, before it and after it.
// They end at punctuation and at a number, which start a value or another name.
func (k *checker) extraWords(c match.Candidate, label string) (leading, trailing []string) {
	name := c.Text.Name
	switch source, _, _ := strings.Cut(c.Why, ","); source {
	case "label":
		name = c.Text.Label
	case "hint":
		name = c.Text.Hint
	case "text":
	default:
		return nil, nil
	}
	if slices.Equal(words.Concepts(words.Normal(name)), words.Concepts(words.Normal(label))) || slices.ContainsFunc(match.Lines(name), func(line string) bool {
		return words.Same(words.Normal(line), words.Normal(label))
	}) {
		return nil, nil
	}
	if !strings.Contains(label, "(") {
		name = aside.ReplaceAllString(name, "")
	}
	before, after, found := aroundLabel(name, label)
	if !found {
		wanted := words.Stems(words.Normal(label))
		return slices.DeleteFunc(contentWords(name), func(word string) bool { return slices.Contains(wanted, word) }), nil
	}
	if at := strings.IndexAny(after, nameEnds); at >= 0 {
		after = after[:at]
	}
	return contentWords(before[strings.LastIndexAny(before, nameEnds)+1:]), contentWords(after)
}

const nameEnds = ":,\n|0123456789"

func contentWords(text string) []string {
	return slices.DeleteFunc(words.Stems(words.Normal(text)), func(word string) bool {
		return !hasLetter(word) || labelPadding[word] || words.IsFiller(word) || words.IsStopWord(word)
	})
}

// mostCompound is the most words that make another name of a label, as "calling" does of "Wi-Fi". More make a sentence.
const mostCompound = 2

// named drops the candidates for which isOther says that their longer name is another thing's, and finds the best of the rest.
func (k *checker) named(found match.Finding, isOther func(c match.Candidate, leading, trailing []string) bool) match.Finding {
	label := k.Label(found.Target)
	if label == "" || found.Target.Ordinal != 0 {
		return found
	}
	kept := slices.DeleteFunc(slices.Clone(found.Candidates), func(c match.Candidate) bool {
		leading, trailing := k.extraWords(c, label)
		if len(leading)+len(trailing) == 0 || !isOther(c, leading, trailing) {
			return false
		}
		k.doubt("%s has a longer label. If that is meant, write it whole", c.Text)
		return true
	})
	if len(kept) == len(found.Candidates) {
		return found
	}
	return k.Rank(kept, found.Target)
}

// namedControl keeps the controls that bear the label, or a sentence about it: "the terms checkbox".
func (k *checker) namedControl(found match.Finding) match.Finding {
	return k.named(found, func(_ match.Candidate, leading, trailing []string) bool {
		return len(leading)+len(trailing) <= mostCompound && found.Target.Noun != grammar.Checkbox || found.Target.Noun == grammar.Anything && !found.Target.Definite
	})
}

// namedItem keeps the items whose name ends in the label: "Oat milk" may be called Milk, and "Milk chocolate" may not.
func (k *checker) namedItem(found match.Finding) match.Finding {
	expected := words.Stems(words.Normal(k.Fill(k.Value)))
	return k.named(found, func(_ match.Candidate, _, trailing []string) bool {
		return len(trailing) > 0 && len(trailing) <= mostCompound && !slices.Contains(expected, trailing[0])
	})
}

// namedValue keeps what a value may be asked of. Words after a caption are read as its value, so they need no veto here.
func (k *checker) namedValue(found match.Finding) match.Finding {
	if found.Tied > 0 && (layout.IsField(found.Candidates[0].Node) || layout.IsChoice(found.Candidates[0].Node)) {
		return k.namedControl(found)
	}
	if k.Op == grammar.Contains || found.Target.Noun == grammar.Row {
		return k.namedItem(found)
	}
	return k.named(found, func(_ match.Candidate, leading, _ []string) bool {
		return len(leading) > 0 && !words.HasDigit(k.Label(found.Target)) // "#17" is all that tells "Order #17" from others
	})
}

// attributesOf lists the other lines of the row or card that an item's name stands in.
func (k *checker) attributesOf(item match.Candidate) []string {
	card := item.Node
	for !k.IsItem(card, item.Text) && len(k.TextsIn(card)) < 2 && !strings.Contains(card.Name, "\n") {
		card = card.Parent
	}
	texts := k.TextsIn(card)
	if len(texts) > layout.MostTextsInControl/2 && card.Owner != card && !k.IsRow(card) && !k.HasLikeSibling(card) {
		texts = k.neighbours(item.Text, grammar.Equals)
	}
	var all []string
	for _, t := range texts {
		if t.Available() {
			all = append(append(all, k.currentText(t)), match.Lines(k.currentText(t))...)
		}
	}
	return all
}

// cell finds the text of a table that a column's head and a row's name pick out: "Shipped for Nuts".
// It is nil if the subject is not of that form.
func (k *checker) cell() *layout.Node {
	for _, t := range k.Target {
		if t.Label == "" || t.Relation != grammar.Within || t.Ordinal != 0 {
			continue
		}
		head, ok := k.BestOf([]grammar.Target{{Label: t.Label}}, match.Locating, match.Letters).Single()
		row, named := k.BestOf(t.Anchor, match.Locating, match.Letters).Single()
		if !ok || !named {
			continue
		}
		if head.Text.Bounds.Top > row.Text.Bounds.Top {
			head, row = row, head
		}
		if cell := k.crossing(head.Text, row.Text); cell != nil {
			return cell
		}
	}
	return nil
}

// crossing is the one text that is under head and on the line of row, if both have others beside them as in a table.
func (k *checker) crossing(head, row *layout.Node) *layout.Node {
	if layout.SameColumn(head.Bounds, row.Bounds) || layout.SameLine(head.Bounds, row.Bounds) {
		return nil
	}
	var cells []*layout.Node
	headed := false
	for _, t := range k.Texts {
		if !t.Available() || len(k.TextsIn(t)) > 1 {
			continue
		}
		headed = headed || t != head && layout.SameLine(t.Bounds, head.Bounds)
		if layout.SameLine(t.Bounds, row.Bounds) && layout.SameColumn(t.Bounds, head.Bounds) {
			cells = append(cells, t)
		}
	}
	if len(cells) != 1 || !headed {
		return nil
	}
	return cells[0]
}
