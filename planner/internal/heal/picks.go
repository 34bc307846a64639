package heal

import (
	"slices"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Rejected is the objection to a heal that a person turned down.
const Rejected = "this heal was rejected"

// Named describes an element by the text in it that a step called it by.
func Named(page *identity.Page, e *screen.Element, called string) identity.Sighting {
	wanted := concepts(called)
	shared := func(text string) int {
		return len(slices.DeleteFunc(concepts(text), func(concept string) bool { return !slices.Contains(wanted, concept) }))
	}
	seen := page.Describe(slices.MaxFunc(page.UnitsOf(e), func(a, b *screen.Element) int {
		return shared(page.Glance(a).Title()) - shared(page.Glance(b).Title())
	}))
	if seen.Hint != "" && shared(seen.Caption) < max(shared(seen.Hint), 1) {
		seen.Caption = ""
	}
	return seen
}

// Rejects reports whether a person turned this element down as the target.
func (t Target) Rejects(id identity.Identity) bool {
	return slices.ContainsFunc(t.Rejected, func(rejected identity.Identity) bool { return Equal(rejected, id) })
}

// Forbids is the objection to a model's pick, or "". A model may know that
// unlike words mean the same, but may not pass over a word that changes the meaning.
func (t Target) Forbids(page *identity.Page, picked identity.Sighting) string {
	if t.Rejects(picked.Identity) {
		return Rejected
	}
	if t.Accepted.Role == "" && t.Called == "" {
		// A goal takes many steps, so only what undoes or opposes it is ruled out.
		word, opposed := words.Conflict(t.withoutStrayNumbers(t.Clause), t.withoutStrayNumbers(picked.Title()))
		if opposed && !words.HasDigit(word) && slices.Contains(wordsOf(picked.Title()), word) {
			return changesMeaning(word)
		}
		return ""
	}
	if t.Accepted.Role == "" {
		t.Accepted = identity.Identity{Role: picked.Role, Name: t.Called}
	}
	if found := t.judge(page, picked); found.Decisive {
		return found.Objection
	}
	return ""
}

// Opposed reports whether a control has a label's words but for one that turns their meaning: a hard stop.
func Opposed(page *identity.Page, label string) bool {
	return slices.ContainsFunc(page.Units, func(unit *screen.Element) bool {
		id := page.Glance(unit)
		return !id.Inert && shareWord(label, id.Title()) && conflict(label, id.Title()) != ""
	})
}
