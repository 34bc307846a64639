package match

import (
	"slices"
	"strings"
	"sync"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
)

// pooled finds the controls whose name is a part of the label, and that account for the label's other words.
func (p *Page) pooled(label string) (hits []Hit) {
	wanted := words.NewPhrase(words.Normal(label))
	if len(wanted.Concepts) < 2 || !wanted.Spaced() {
		return nil
	}
	topic := sync.OnceValue(p.topic)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Owner != n || !n.Available() || n.Last-n.Index > layout.Neighbourhood {
			continue
		}
		whole, spare := p.spareWords(n, wanted)
		// "Cancel" under "Place order?" cancels no order.
		alone := whole != nil && len(whole.Concepts) == 1 && words.IsDrastic(whole.Concepts[0])
		switch {
		case whole == nil || words.Compare(wanted, whole).Veto != words.NoVeto && len(spare) > 0:
		case len(spare) == 0:
			hits = append(hits, newHit(n, gradePooled, "texts", score.AcrossTexts))
		case !alone && !layout.IsField(n) && (words.Subset(spare, topic()) || words.Subset(spare, p.captionAbove(n, whole))):
			hits = append(hits, newHit(n, gradePooled, "texts", score.AcrossTexts, score.WithTitle))
		case len(spare) == 1 && len(whole.Concepts) > 1 && onlyDescribes(spare[0], label, wanted):
			hits = append(hits, newHit(n, gradePooled, "texts", score.AcrossTexts, score.SpareWord))
		}
	}
	return hits
}

// spareWords gives the longest name of a control that the label has whole, and the label's words that none of its names has.
func (p *Page) spareWords(control *layout.Node, wanted *words.Phrase) (whole *words.Phrase, spare []string) {
	var pool []string
	for i := control.Index; i <= control.Last; i++ {
		for _, name := range p.namesOf(&p.Nodes[i]) {
			if p.Nodes[i].Owner != control || !name.MayShare(wanted) || words.Reversed(wanted.Normal, name.Normal) {
				continue
			}
			pool = append(pool, name.Concepts...)
			if !name.unseen && words.Subset(name.Concepts, wanted.Concepts) && (whole == nil || len(name.Concepts) > len(whole.Concepts)) {
				whole = name.Phrase
			}
		}
	}
	if whole == nil {
		return nil, nil
	}
	return whole, slices.DeleteFunc(slices.Clone(wanted.Concepts), func(word string) bool { return slices.Contains(pool, word) })
}

// topic is what the top dialog's question, or else the screen's title, is about. Its verbs are left out: they may be those of a missing button.
func (p *Page) topic() []string {
	texts := p.Texts[:min(len(p.Texts), layout.Neighbourhood)]
	if dialogs := p.All(grammar.Dialog); len(dialogs) > 0 {
		texts = p.TextsIn(dialogs[len(dialogs)-1])
	}
	for _, t := range texts {
		if t.Owner == nil && t.Available() && (p.IsTitle(t) || layout.InsideDialog(t)) {
			return slices.DeleteFunc(words.Concepts(t.Text), words.IsCommand)
		}
	}
	return nil
}

// captionAbove is what the short text over a group of choices says: "Size" for "the Large size".
func (p *Page) captionAbove(choice *layout.Node, name *words.Phrase) []string {
	for _, t := range slices.Backward(p.Texts[max(0, choice.TextsBefore-layout.MostTextsInControl):choice.TextsBefore]) {
		if t.Owner == nil && strings.Count(t.Text, " ") < mostAsideWords && leadingCommand(name) == "" && !p.IsRow(choice) {
			return words.Concepts(t.Text)
		} else if t.Owner == nil {
			break
		}
	}
	return nil
}

// onlyDescribes is true of a plain word in the middle of a label, as in "Change profile photo" for "Change photo".
func onlyDescribes(word, label string, wanted *words.Phrase) bool {
	at := slices.Index(wanted.Concepts, word)
	named := !strings.Contains(label, " "+word) && label != strings.ToUpper(label) // a name has a capital
	return at > 0 && at < len(wanted.Concepts)-1 && !named && !layout.IsNumber(word) && !words.IsCommand(word) && !words.HasOpposite(word)
}
