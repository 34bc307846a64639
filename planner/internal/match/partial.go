package match

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// mostAsideWords is how many more words than the label a control's description may have. Past that, it only mentions them.
const mostAsideWords = 3

func extraWords(name, label string) int { return strings.Count(name, " ") - strings.Count(label, " ") }

// partial weighs a name that has the label's words and more.
func (p *Page) partial(n *layout.Node, c words.Comparison, called name, grade int, fit score.Feature) (int, score.Set) {
	wanted, field := c.Wanted, n.Role == screen.RoleField
	oneWord, inOneRun := len(wanted.Stems) == 1, words.Has(called.Normal, wanted.Normal)
	long := len(called.Stems) > 3*len(wanted.Stems)+4
	var features score.Set
	features.AddIf(score.LongName, long)
	features.AddIf(score.Scattered, !oneWord && !inOneRun)
	features.AddIf(score.OnlyMentioned, long && (oneWord || !inOneRun) || called.aside && extraWords(called.Normal, wanted.Normal) > mostAsideWords)
	features.AddIf(score.ShowsOther, called.unseen && oneWord && p.showsOwnLabel(n))
	// "Confirm password" is not "Password".
	features.AddIf(score.AnotherName, !field && namesAnother(wanted, called) || slices.Contains(c.Gained, "confirm") && !called.unseen && n.Role != screen.RoleButton)

	verb := leadingCommand(called.Phrase)
	switch {
	case field || !slices.Contains(c.Gained, verb) || layout.IsNumber(wanted.Normal) || called.Stems[0] == wanted.Stems[0] || words.Has(called.Normal, "or "+wanted.Normal):
	case mildCommands[verb] || called.Stems[0] == "change" || n.Checkable:
		features.Add(score.MildVerb)
	default:
		grade, fit = gradeObject, score.ObjectOfVerb
	}
	features.Add(fit)
	return grade, features
}

func (p *Page) showsOwnLabel(n *layout.Node) bool {
	// A badge's number is no label.
	return n.Owner != nil && slices.ContainsFunc(p.TextsIn(n.Owner), func(t *layout.Node) bool {
		return strings.Trim(t.Text, "0123456789+ ") != "" || n.Owner.Bounds.Width() > 2*n.Owner.Bounds.Height()
	}) && n.Role != screen.RoleField && n.Role != screen.RoleImage && n.Role != screen.RoleSwitch
}

// namesAnother reports whether a name's further words make it that of another control.
func namesAnother(wanted *words.Phrase, called name) bool {
	want, have := wanted.Concepts, called.Concepts
	if len(want) == 1 {
		// "Log in with Google" is not Log in, and "4 or more items" is not More.
		return entrances[want[0]] && words.Has(called.Normal, "with") && !words.Has(wanted.Normal, "with") ||
			len(have) > 3 && !called.unseen && (words.IsCommand(want[0]) || vagueLabels[want[0]])
	}
	// "Delete all read messages" is not "Delete all messages".
	if all, at := slices.Index(want, "all")+1, slices.Index(have, "all")+1; all > 0 && at > 0 && all < len(want) && at < len(have) && have[at] != want[all] {
		return true
	}
	// "Set time zone" is not "Set time": one of the label's words has become part of another.
	return !words.Subset(want, have) && !words.Has(called.Normal, wanted.Normal) && len(have) <= len(want)
}

// mayBePart says whether a reworded label may match among a name's other words, which is two steps from what was written.
func mayBePart(sense, called name) bool {
	switch {
	case len(sense.Concepts) != 1:
		return true
	case sense.features.Has(score.WithoutFiller):
		return !words.IsCommand(sense.Concepts[0])
	}
	return called.unseen || called.Concepts[0] == sense.Concepts[0] || len(called.Concepts) <= 3 || !words.Worded(sense.Normal)
}

// asWorded weighs an inexact match against the way in which the step names its target.
func (f *Finder) asWorded(h Hit, t grammar.Target, w Purpose) (features score.Set) {
	label, n, partial := words.Normal(f.Label(t)), h.Node, h.Grade < GradeSynonym
	if h.Grade == GradeExact {
		return features
	}
	// "The first session" is not the first whose small print has that word.
	features.AddIf(score.NotOneOfMany, picksOne(t) && !countable(n, label) || partial && f.countsItems(t, label))
	switch {
	case !partial:
	case h.Grade == gradeObject && (w == Touching || w == Locating && n.Thing().Role == screen.RoleButton):
		features.AddIf(score.AnotherName, t.Noun != grammar.Button && t.Noun != grammar.Icon && t.Noun != grammar.Link)
	case w == Touching && h.Source != "id":
		features.AddIf(score.OnlyMentioned, h.Source == "text" && isLinkInSentence(n, t))
		features.AddIf(score.AnotherName, !strings.Contains(label, " ") && f.needsWholeName(n, t, label))
	}
	return features
}

// needsWholeName reports whether a label of one word may not be a part of n's name. The real one may be further down.
func (f *Finder) needsWholeName(n *layout.Node, t grammar.Target, word string) bool {
	before, after, found := words.Around(n.Text, word)
	bare, command := t.Noun == grammar.Anything, words.IsCommand(word)
	switch {
	case found && !strings.ContainsFunc(before+after, unicode.IsLetter):
		return false // a badge
	case bare && before != "" && words.IsFiller(words.Stem(word)) && !words.IsCommand(before):
		return true // "Sound settings" is not Settings
	case bare && before != "" && after == "" && command && f.IsRow(n.Thing()):
		return true // nor is the row "Security update" Update
	}
	// One quoted word is a whole label, and "Send" is never the box "Send me a copy".
	return t.Quoted && bare && !t.Positional() || layout.IsToggle(n.Thing()) && command
}

// isLinkInSentence reports whether a target is a link within a phone's text, which the tree gives no place of its own.
// A touch in the middle of that text would tick its box, or follow another of its links.
func isLinkInSentence(n *layout.Node, t grammar.Target) bool {
	if n.Role == screen.RoleLink || layout.CaptionedKind(t.Noun) != nil || extraWords(n.Text, t.Label) <= mostAsideWords {
		return false
	}
	if layout.IsToggle(n.Thing()) {
		return t.Noun == grammar.Link
	}
	return n.Role == screen.RoleText && n.Owner == n && t.Noun != grammar.Row && !strings.Contains(n.Name, "\n") && (words.Has(n.Text, "and") || words.Has(n.Text, "or"))
}

// picksOne is true of a target that chooses among several of a sort, by number or by place.
func picksOne(t grammar.Target) bool {
	return t.Ordinal != 0 || t.Region != 0 || t.Relation >= grammar.Under && grammar.IsContent(strings.TrimPrefix(words.Normal(t.Label), "the "))
}

// countsItems reports whether the label is a word for the items of the screen's list, and not one of their texts.
func (f *Finder) countsItems(t grammar.Target, label string) bool {
	if t.Ordinal != 0 {
		return f.Lists(label) && len(f.CollectionOf(label).Items) > 1
	}
	return t.Region == 0 && picksOne(t) && len(f.All(grammar.Item)) > 1
}

// countable rules out what an ordinal cannot mean: "last week" is not This Week, and "the first song" is not Songs.
func countable(n *layout.Node, label string) bool {
	wanted := strings.TrimPrefix(label, "the ")
	first, _, _ := strings.Cut(n.Text, " ")
	if concepts := words.Concepts(first); len(concepts) == 1 && words.IsCommand(concepts[0]) && !slices.Contains(words.Concepts(wanted), concepts[0]) && grammar.IsContent(wanted) {
		return false
	}
	return !placeWords[first] && !words.Has(n.Text, wanted+"s")
}
