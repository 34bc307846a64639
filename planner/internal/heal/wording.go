package heal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/identity"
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
	before, after := titles(was, now)
	switch {
	case before != "" && slices.Equal(wordsOf(before), wordsOf(after)) && (hasLetter(before) || identity.Fold(before) == identity.Fold(after)):
		return identical, ""
	case slices.ContainsFunc(t.Aliases, func(alias string) bool { return identity.Fold(alias) == identity.Fold(after) }):
		return equivalent, ""
	case !hasLetter(after):
		return t.pictured(before, now)
	}
	if t.Grounded {
		before, after = t.withoutStrayNumbers(before), t.withoutStrayNumbers(after)
		if t.AnyCount && slices.Equal(wordsOf(before), wordsOf(after)) {
			return identical, ""
		}
	}
	meant := before
	if !hasLetter(before) {
		meant = t.Called
	}
	if why := conflict(meant, after); why != "" && hasLetter(meant) {
		return unrelated, why
	}
	best, why := t.compare(before, after, now)
	// The control had other names, and may now show one of them.
	others := []string{was.Label, was.Hint, t.Called}
	if !hasLetter(before) {
		others = append(others, pictureWords(before, was.Icon)...)
	}
	for _, name := range others {
		if found, _ := t.compare(name, after, now); found >= reworded {
			best = max(best, reworded)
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
	return best, why
}

// titles picks the names to compare. A caption counts only if the accepted
// identity kept one: the text beside a field with a hint is often not about it.
func titles(was, now identity.Identity) (before, after string) {
	if was.Caption == "" && now.Hint != "" {
		now.Caption = ""
	}
	return was.Title(), now.Title()
}

func (t Target) compare(before, after string, now identity.Identity) (likeness, string) {
	if !hasLetter(before) {
		return unrelated, ""
	}
	l := vocabulary()
	d := l.differ(before, after)
	changed := slices.Concat(d.gained, d.lost)
	switch {
	case synonymous(before, after), len(changed) == 0 && !d.reworded:
		return equivalent, ""
	case len(changed) == 0:
		return reworded, ""
	case d.shared == 0:
		return unrelated, ""
	}
	decisive := slices.IndexFunc(changed, func(term string) bool { return l.qualifier[term] || acts(term, l.verb) || hasDigit(term) })
	if decisive < 0 && (len(d.lost) == 0 || len(d.gained) == 0) && t.mayStretch(d, now) {
		return stretched, ""
	}
	// A link that starts as it did and leads where it did has only been described anew.
	if decisive < 0 && t.Accepted.Link != "" && t.Accepted.Link == now.Link && alike(d.was[0], d.now[0]) && !l.light[d.was[0]] && !acts(d.was[0], l.verb) {
		return stretched, ""
	}
	return unrelated, changesMeaning(changed[max(decisive, 0)])
}

// mayStretch reports whether words that were only added, or only dropped, leave the meaning as it was.
func (t Target) mayStretch(d difference, now identity.Identity) bool {
	l, was := vocabulary(), t.Accepted
	extra, short, witness := d.gained, d.was, was
	if len(d.lost) > 0 {
		extra, short, witness = d.lost, d.now, now
	}
	words := slices.DeleteFunc(slices.Clone(extra), func(term string) bool { return l.connector[term] })
	if len(words) == 0 {
		return false
	}
	grave := acts(short[0], l.grave)
	sources := []string{spoken(witness.ID), spoken(witness.Link), witness.Label, witness.Hint, witness.Row}
	if !grave || slices.Contains(extra, "from") {
		sources = append(sources, witness.Section)
	}
	if !grave && was.Family() == identity.Pressed {
		sources = append(sources, witness.After)
	}
	known := wordsOf(strings.Join(sources, " "))
	explained := !slices.ContainsFunc(strings.Fields(strings.Join(words, " ")), func(word string) bool {
		return !slices.ContainsFunc(known, func(other string) bool { return alike(word, other) || l.related(word, other) })
	})
	if explained || d.reworded || grave {
		return explained
	}
	// A bare verb may gain or lose its object, and a link's words matter less while it leads to the same place.
	bare := len(short) == 1 && d.was[0] == d.now[0] && len(words) == len(extra) && (acts(short[0], l.verb) || l.light[short[0]])
	return bare || was.Link != "" && was.Link == now.Link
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
		if hasDigit(before) && !t.Grounded || hasDigit(t.Called) {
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

// depicts reports whether a picture's or id's words could stand for a name: they hold its verb, or all that matters of it.
func (t Target) depicts(picture, name string) bool {
	if !hasLetter(picture) || !hasLetter(name) || conflict(t.withoutStrayNumbers(name), picture) != "" {
		return false
	}
	l := vocabulary()
	d := l.differ(t.withoutStrayNumbers(name), picture)
	decisive := func(term string) bool { return l.qualifier[term] || acts(term, l.verb) }
	// A cart alone is the usual picture for adding to it, but not for emptying it.
	lost := slices.DeleteFunc(d.lost, func(term string) bool { return term == "add" })
	return synonymous(name, picture) || d.shared > 0 && !slices.ContainsFunc(slices.Concat(lost, d.gained), decisive)
}

// withoutStrayNumbers drops the numbers that the step did not ask for, such as the count on a badge.
func (t Target) withoutStrayNumbers(name string) string {
	if hasDigit(t.Called) {
		return name
	}
	kept := slices.DeleteFunc(wordsOf(name), func(word string) bool { return !hasLetter(word) })
	return cmp.Or(strings.Join(kept, " "), name)
}

func lastSegment(link string) string { return link[strings.LastIndexAny(link, "/#")+1:] }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
