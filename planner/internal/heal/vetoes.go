package heal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// veto is the evidence, apart from its name, that a candidate is another control, or "".
func (t Target) veto(page *identity.Page, f Finding, otherRow string) string {
	switch was, seen := t.Accepted, f.Sighting; {
	case t.Rejects(seen.Identity):
		return Rejected
	case otherRow != "":
		return otherRow
	case t.leftSection(seen):
		return "the target was under " + quoted(was.Section)
	case t.asksOtherwise(page, seen):
		return "the dialog was about " + quoted(was.Section)
	case t.traded(page, seen):
		return "it has traded names with another control"
	case t.wasBeside(page, seen, f.features.Total()):
		return "it was already there, beside the target"
	case was.Family() == identity.Typed && was.Input != seen.Input && !f.Same && specific(was.Input) && specific(seen.Input):
		return fmt.Sprintf("it takes %s, not %s", seen.Input, was.Input)
	}
	return ""
}

func specific(input string) bool { return input != "" && input != "text" && input != "search" }

// wasBeside reports whether a candidate is more like one of the known look-alikes than like the target.
func (t Target) wasBeside(page *identity.Page, now identity.Sighting, total int) bool {
	if now.Identity == t.Accepted {
		return false
	}
	return slices.ContainsFunc(t.Not, func(other identity.Identity) bool {
		found, _ := Target{Accepted: other, Grounded: t.Grounded}.wording(now.Identity)
		if found == identical && t.toldFrom(page, other, now) {
			return false
		}
		// Its place is no defence: with the target gone, a look-alike inherits the target's neighbours.
		if found == identical && other.ID == now.ID && other.Role == now.Role && !Equal(other, t.Accepted) {
			return true
		}
		return found > unrelated && evidence(other, now, found).Total() > total
	})
}

// toldFrom reports whether a candidate still has what told the target from a look-alike with the same words:
// its own spelling, or standing in a row or in none, as a row's "×" and the "×" of the panel around it do.
func (t Target) toldFrom(page *identity.Page, other identity.Identity, now identity.Sighting) bool {
	switch title := identity.Fold(t.Accepted.Title()); {
	case title != identity.Fold(other.Title()):
		return title == identity.Fold(now.Title())
	case other.Row == "":
		return t.Accepted.Row != "" && now.Row != ""
	}
	// A control that has lost its last twin may no longer seem to be in a row.
	return t.Accepted.Row == "" && now.Row == "" && (now.Repeated || !page.Says(other.Row))
}

// row reports whether a candidate has left the accepted row, and objects if that makes it another control.
func (t Target) row(page *identity.Page, seen identity.Sighting) (moved bool, objection string) {
	was := t.Accepted
	switch {
	case was.Row == "" || inRow(was.Row, seen):
		return false, ""
	case seen.Row == "" && words.Has(words.Normal(seen.Title()), words.Normal(was.Row)):
		return false, "" // its name now says its row, and the wording answers for the rest of that name
	case t.namesRow() && (seen.Row != "" || !page.Says(was.Row)):
		// The step's words may also fit a row that is only like the accepted one.
		if same, annotated := t.sameRow(seen); same {
			return annotated, ""
		}
	case t.Grounded && t.namesRow() && page.SaysBeside(seen.Control, was.Row):
		return false, "" // the last row of a list no longer looks like a row
	case t.Grounded && t.AnyRow:
		// Rows may come in any order, but the accepted one must not have lost its control.
		if !page.Says(was.Row) || t.rowKeepsControl(page) {
			return false, ""
		}
	case seen.Row == "":
		if t.Grounded || !was.Repeated && !seen.Repeated {
			return false, ""
		}
	case t.Grounded && !page.Says(was.Row):
		return true, ""
	}
	return true, fmt.Sprintf("the target was in %q", was.Row)
}

// namesRow reports whether the step picks its row by a word of the row's title.
func (t Target) namesRow() bool {
	_, clause, _ := strings.Cut(t.Clause, " ") // past the verb
	said, own := wordsOf(clause), wordsOf(t.Called)
	if t.Accepted.Title() != "" && strings.ContainsAny(t.Called, `"“`) {
		own = wordsOf(t.Accepted.Title()) // it was called by a whole phrase, row and all
	}
	return !t.Varies && slices.ContainsFunc(wordsOf(t.Accepted.Row), func(word string) bool {
		return slices.Contains(said, word) && !slices.Contains(own, word) && !words.IsStopWord(word) && !qualifiers[word]
	})
}

// sameRow reports whether a text of the candidate's row is the accepted title but for numbers
// that the step does not name, or, which is a change to review, but for light words, notes or a badge.
func (t Target) sameRow(seen identity.Sighting) (same, annotated bool) {
	said := wordsOf(t.Clause)
	lasting := func(text string) string {
		return strings.Join(slices.DeleteFunc(wordsOf(text), func(word string) bool { return !hasLetter(word) && !slices.Contains(said, word) }), " ")
	}
	title := lasting(t.Accepted.Row)
	texts := seen.RowTexts
	if seen.Row == "" {
		texts = append([]string{seen.Section}, seen.Nearby...)
	}
	for _, text := range texts {
		if lasting(text) == title {
			return true, false
		}
		d := t.differ(title, lasting(badge.ReplaceAllString(text, "")))
		// The title may have been run together with what stood next to it.
		joined := t.Accepted.After != "" && lasting(text) == title+" "+lasting(t.Accepted.After)
		same = same || joined || d.unchanged() && !spellsSymbol(without(lasting(text), title)) && d.Veto == words.NoVeto && d.Likeness != words.Kin && d.Likeness != words.Misspelt
	}
	return same, true
}

// spellsSymbol is true of the "Plus" that makes another plan of one, although it passes for an ornament in a button's name.
func spellsSymbol(gained string) bool {
	return slices.ContainsFunc(wordsOf(gained), func(word string) bool { return !isSymbol(word) && slices.ContainsFunc(concepts(word), isSymbol) })
}

var badge = regexp.MustCompile(`(?i)[(\[](` + strings.Join(strings.Fields(rowBadges), "|") + `)!?[)\]]`)

// leftSection reports whether a candidate stands outside the section that the step names.
func (t Target) leftSection(seen identity.Sighting) bool {
	section := words.Normal(t.Accepted.Section)
	if t.Grounded || section == words.Normal(seen.Section) {
		return false
	}
	own := concepts(t.Called + " " + t.Accepted.Title())
	_, clause, _ := strings.Cut(t.Clause, " ") // past the verb
	return slices.ContainsFunc(concepts(section), func(concept string) bool {
		return slices.Contains(concepts(clause), concept) && !slices.Contains(own, concept) && !slices.Contains(concepts(seen.Section), concept)
	})
}

// traded reports whether the accepted control still has its id and its place, under another name,
// while its name has gone to a control that has neither. Numbered ids follow places, and so prove nothing.
func (t Target) traded(page *identity.Page, seen identity.Sighting) bool {
	was := t.Accepted
	inPlace := func(now identity.Identity) bool { return now.After == was.After || now.Before == was.Before }
	if was.ID == "" || seen.ID == "" || seen.ID == was.ID || was.Repeated || words.HasDigit(was.ID) || inPlace(seen.Identity) {
		return false
	}
	return slices.ContainsFunc(page.Units, func(unit *screen.Element) bool {
		if holder := page.Glance(unit); holder.ID != was.ID || holder.Role != was.Role || holder.Role != seen.Role {
			return false
		}
		holder := page.Describe(unit)
		found, _ := t.wording(holder.Identity)
		// Only a former neighbour's name shows a trade. A new one may be a control that was put in its place.
		neighbour := strings.EqualFold(holder.Title(), was.After) || strings.EqualFold(holder.Title(), was.Before)
		return found == unrelated && neighbour && inPlace(holder.Identity)
	})
}

// asksOtherwise reports whether the candidate's dialog asks the accepted question about something else:
// about everything, or about another thing on the screen than the one that the last clause chose.
func (t Target) asksOtherwise(page *identity.Page, seen identity.Sighting) bool {
	if !strings.Contains(t.Accepted.Within, "dialog") || !strings.Contains(seen.Within, "dialog") {
		return false
	}
	lost, gained := without(t.Accepted.Section, seen.Section), without(seen.Section, t.Accepted.Section)
	if gained == "" || gained == words.Normal(seen.Section) {
		return false
	}
	return words.Has(gained, "all") || words.Has(words.Normal(t.Earlier), lost) && !words.Has(words.Normal(t.Earlier), gained) && page.Says(gained)
}

func (t Target) rowKeepsControl(page *identity.Page) bool {
	return slices.ContainsFunc(page.Units, func(unit *screen.Element) bool {
		found, _ := t.wording(page.Glance(unit))
		return found > unrelated && inRow(t.Accepted.Row, page.Describe(unit))
	})
}

func inRow(title string, seen identity.Sighting) bool {
	words := wordsOf(title)
	// A card that has grown, or lost its fellows, is a section under the same title.
	if seen.Row == "" && slices.Equal(words, wordsOf(seen.Section)) || seen.Family() == identity.Toggled && slices.Equal(words, wordsOf(seen.Title())) {
		return true
	}
	return slices.ContainsFunc(seen.RowTexts, func(text string) bool { return slices.Equal(words, wordsOf(text)) })
}
