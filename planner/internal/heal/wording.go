package heal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
)

// likeness is how far a new name keeps the meaning of the accepted one.
type likeness int

const (
	unrelated  likeness = iota
	stretched           // words were added or dropped, or only a picture is left
	reworded            // kin phrases
	equivalent          // synonyms, or only light words differ
	identical
)

// wording compares what two elements are called. For unrelated names, it says why if it can.
func (t Target) wording(now identity.Identity) (likeness, string) {
	was := t.Accepted
	before, after := was.Title(), t.asAccepted(now).Title()
	switch {
	case before != "" && slices.Equal(wordsOf(before), wordsOf(after)) && (hasLetter(before) || identity.Fold(before) == identity.Fold(after)):
		return identical, ""
	case slices.ContainsFunc(t.Aliases, func(alias string) bool { return identity.Fold(alias) == identity.Fold(after) }):
		return equivalent, ""
	case !hasLetter(after):
		return t.pictured(before, now)
	}
	if !words.HasDigit(t.Called) && !graveVerbs[wordsOf(after)[0]] {
		if before, after = withoutCount(before), withoutCount(after); t.AnyCount && slices.Equal(wordsOf(before), wordsOf(after)) {
			return identical, ""
		}
	}
	if t.Grounded {
		before, after = t.withoutStrayNumbers(before), t.withoutStrayNumbers(after)
		if t.AnyCount && slices.Equal(wordsOf(before), wordsOf(after)) {
			return identical, ""
		}
	}
	return t.meaning(t.restate(before), t.restate(after), now)
}

// meaning compares two names that are not the same words.
func (t Target) meaning(before, after string, now identity.Identity) (likeness, string) {
	meant := before
	if !hasLetter(before) {
		meant = t.Called
	}
	if shown := t.otherSign(now); shown != "" {
		return unrelated, fmt.Sprintf("its picture means %q", shown)
	}
	best, why := t.compare(before, after, now)
	switch {
	case best > unrelated:
	case t.confirms(meant, after, now):
		return reworded, ""
	case misleads(words.Normal(meant), words.Normal(after)):
		return unrelated, "it does not mean " + quoted(meant)
	case hasLetter(meant) && t.differ(meant, after).Veto != words.NoVeto:
		return t.paraphrased(meant, after, now), cmp.Or(why, conflict(meant, after))
	default:
		best = t.paraphrased(before, after, now)
	}
	return max(best, t.byOtherNames(before, after, now)), why
}

// byOtherNames compares a new name with what else the control was known by: it may now show one of those.
func (t Target) byOtherNames(before, after string, now identity.Identity) likeness {
	was, best := t.Accepted, unrelated
	others := []string{was.Label, was.Hint, t.Called}
	if !hasLetter(before) {
		others = append(others, pictureWords(before, was.Icon)...)
	}
	for _, name := range others {
		if name == "" || strings.EqualFold(name, was.Title()) {
			continue
		}
		if found, _ := t.compare(t.restate(name), after, now); found >= reworded {
			best = max(best, reworded)
		}
	}
	// The symbol that it has kept says what its new label does.
	if isSign(was.Name) && was.Name == now.Name && best == unrelated {
		for _, name := range pictureWords(was.Name, "") {
			if found, _ := t.compare(name, after, now); found > unrelated {
				best = stretched
			}
		}
	}
	for _, name := range [...]string{spoken(was.ID), spoken(lastSegment(was.Link))} {
		if found, _ := t.compare(name, after, now); found >= equivalent {
			best = max(best, stretched)
		}
	}
	if !hasLetter(before) && was.Link != "" && was.Link == now.Link {
		best = max(best, stretched)
	}
	return best
}

// asAccepted drops a caption unless the accepted identity kept one: the text beside a field with a hint is often not about it.
// The same holds once the accepted caption has moved into the hint.
func (t Target) asAccepted(now identity.Identity) identity.Identity {
	was := t.Accepted
	if now.Hint == "" || now.Caption == "" {
		return now
	}
	if was.Caption == "" || now.Hint != was.Hint && shareWord(was.Caption, now.Hint) && !shareWord(was.Caption, now.Caption) {
		now.Caption = ""
	}
	return now
}

// pictured judges a control that shows no words. Its picture decides if that is
// known; else its id or link has to say what the accepted name said.
func (t Target) pictured(before string, now identity.Identity) (likeness, string) {
	was := t.Accepted
	shown := pictureWords(now.Title(), now.Icon)
	meanings := []string{before, t.Called}
	if !hasLetter(before) {
		if before == now.Title() && was.Icon == now.Icon && was.ID == now.ID && was.Link == now.Link {
			if before+was.Icon+was.ID+was.Link == "" && !t.Grounded {
				return stretched, "" // two blanks are equal, which says little
			}
			return identical, ""
		}
		if words.HasDigit(before) && !t.Grounded || words.HasDigit(t.Called) {
			return unrelated, "the number differs"
		}
		meanings = append(pictureWords(before, was.Icon), t.Called)
		if before+was.Icon == "" {
			meanings = append(meanings, spoken(was.ID))
		}
	}
	means := func(name string) bool {
		return slices.ContainsFunc(meanings, func(meaning string) bool { return t.depicts(name, meaning) })
	}
	switch {
	case slices.ContainsFunc(shown, means):
		return reworded, ""
	case len(shown) > 0:
		return unrelated, fmt.Sprintf("its picture means %q", shown[0])
	case means(spoken(now.ID)), was.Link != "" && was.Link == now.Link:
		return stretched, ""
	case before == "" && was.Icon == "" && now.Title() == "" && t.Grounded:
		return stretched, ""
	}
	return unrelated, "nothing says what it does"
}

// otherSign returns what a labelled control's new symbol means, if that is not what its old one or its label did.
func (t Target) otherSign(now identity.Identity) string {
	was := t.Accepted
	if !isSign(was.Name) || !isSign(now.Name) || was.Name == now.Name {
		return ""
	}
	shown := pictureWords(now.Name, "")
	for _, meaning := range append(pictureWords(was.Name, ""), was.Label) {
		if slices.ContainsFunc(shown, func(picture string) bool { return t.depicts(picture, meaning) }) {
			return ""
		}
	}
	return cmp.Or(shown...)
}

func isSign(name string) bool { return name != "" && isSymbol(name) }

// depicts reports whether a picture's or id's words could stand for a name: they hold its verb, or all that matters of it.
func (t Target) depicts(picture, name string) bool {
	if !hasLetter(picture) || !hasLetter(name) || conflict(t.withoutStrayNumbers(name), picture) != "" {
		return false
	}
	d := t.differ(t.withoutStrayNumbers(name), picture)
	// A cart alone is the usual picture for adding to it, but not for emptying it.
	lost := slices.DeleteFunc(d.Lost, func(word string) bool { return word == "add" })
	return d.shared && (d.Likeness != words.Kin || saysAll(d.now[:1], name)) && !slices.ContainsFunc(slices.Concat(lost, d.Gained), func(word string) bool { return qualifiers[word] || verbs[word] })
}

// withoutStrayNumbers drops the numbers that the step did not ask for, such as the count on a badge.
func (t Target) withoutStrayNumbers(name string) string {
	if words.HasDigit(t.Called) {
		return name
	}
	kept := slices.DeleteFunc(wordsOf(name), func(word string) bool { return !hasLetter(word) })
	return cmp.Or(strings.Join(kept, " "), name)
}

var count = regexp.MustCompile(`(?i)\(\d+\+?\)|\b\d+\+? (` + strings.Join(strings.Fields(countWords), "|") + `)\b`)

// withoutCount drops a badge from a name: "Cart (2)", "Inbox, 3 unread".
func withoutCount(name string) string {
	if !words.HasDigit(name) {
		return name
	}
	if rest := count.ReplaceAllString(name, ""); hasLetter(rest) {
		return rest
	}
	return name
}

func lastSegment(link string) string { return link[strings.LastIndexAny(link, "/#")+1:] }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
