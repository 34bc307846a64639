package check

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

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
	bar := k.Op == grammar.Contains && slices.ContainsFunc(k.Target, func(t grammar.Target) bool { return t.Noun == grammar.TopBar })
	couldSpeak := k.speakers()
	var texts []string
	for _, t := range k.Texts {
		isTitle := k.heads(t) || !k.Web() && t.Owner == nil && (t.Bounds.Top < k.Bounds.Bottom/4 || t == k.Texts[0]) ||
			!k.Web() && t.Bounds.Bottom < k.Bounds.Bottom/8 && t.IDWords(match.TitleWords, false)
		inBar := bar && t.Reach == screen.Reachable && t.Bounds.Bottom < k.Bounds.Bottom/8 && (t.Owner == nil || words.HasDigit(k.Value))
		if t.Available() && !t.OnKeyboard && (isTitle || inBar || !title) && (title || couldSpeak(t)) && !k.isAnothers(t, k.Target[at]) && (k.Web() || t.Reach != screen.OffScreen) {
			texts = append(texts, k.currentText(t))
		}
	}
	if title && k.Title != "" {
		texts = append(texts, k.Title)
	}
	return texts, true
}

// isAnothers is true of a price or a name in a list of offers, and of a link where the step asks which page this is.
func (k *checker) isAnothers(t *layout.Node, subject grammar.Target) bool {
	label := words.Normal(subject.Label)
	switch {
	case k.Negated:
		return false
	case moneyAttributes[words.Stem(label)], strings.HasSuffix(label, "name"), grammar.IsNoun(label) && isMoney(k.Value) && k.Speaker == grammar.AnyText:
		return k.amongPriced(t)
	}
	return k.Op == grammar.Equals && slices.ContainsFunc(k.Target, func(t grammar.Target) bool { return t.Noun == grammar.Screen }) && k.onlyLeads(t)
}

// contentTexts are what the screen shows besides its tabs.
func (k *checker) contentTexts() (texts []string) {
	for _, t := range k.Texts {
		if t.Available() && !t.OnKeyboard && !k.IsTab(t.Thing()) && (k.Web() || t.Reach != screen.OffScreen) {
			texts = append(texts, k.currentText(t))
		}
	}
	return texts
}

// amongPriced reports whether a text is in one of several items that each offer something for a price.
func (k *checker) amongPriced(t *layout.Node) bool {
	items := k.CollectionWith(t).Items
	return len(items) > 1 && !slices.ContainsFunc(items[:2], func(item *layout.Node) bool { return !slices.ContainsFunc(k.linesOf(item), isMoney) })
}
