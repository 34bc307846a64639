package heal

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// difference is a comparison of two names, with the light words taken out of what was lost and gained.
type difference struct {
	words.Comparison
	was, now []string // the concepts that matter
	// shared means that the names have something of weight in common.
	shared bool
}

func isLight(concept string) bool {
	return lightWords[concept] || leadingWords[concept] || isSymbol(concept)
}

func (t Target) differ(before, after string) difference {
	was, now := wordsOf(before), wordsOf(after)
	// A symbol that only one name has is an ornament: "Continue →".
	if hasLetter(before) && hasLetter(after) && slices.ContainsFunc(was, isSymbol) != slices.ContainsFunc(now, isSymbol) {
		was, now = slices.DeleteFunc(was, isSymbol), slices.DeleteFunc(now, isSymbol)
	}
	c := words.Compare(words.NewPhrase(strings.Join(was, " ")), words.NewPhrase(strings.Join(now, " "))).Loosely(isLight, t.Accepted.Family() == identity.Pressed)
	d := difference{Comparison: c, was: weighty(c.Wanted), now: weighty(c.Found)}
	kept := func(all, changed []string) bool {
		return slices.ContainsFunc(all, func(concept string) bool { return !slices.Contains(changed, concept) })
	}
	if d.shared = kept(d.was, c.Lost) && kept(c.Found.Concepts, c.Gained) || kept(d.now, c.Gained) && kept(c.Wanted.Concepts, c.Lost); !d.shared {
		return d
	}
	// A note or a symbol may come or go, but not be traded for another.
	aside := func(concept string) bool { return notes[concept] || isSymbol(concept) }
	traded := slices.ContainsFunc(c.Lost, aside) && slices.ContainsFunc(c.Gained, aside)
	that := func(changed, matter []string) []string {
		return slices.DeleteFunc(slices.Clone(changed), func(concept string) bool {
			return aside(concept) && !traded || !aside(concept) && !slices.Contains(matter, concept)
		})
	}
	d.Lost, d.Gained = that(c.Lost, d.was), that(c.Gained, d.now)
	tradable := func(word string) bool { return lightNouns[word] }
	if at := slices.IndexFunc(c.Lost, tradable); at >= 0 && len(d.Gained) > 0 {
		d.Lost = append(d.Lost, c.Lost[at])
	} else if at := slices.IndexFunc(c.Gained, tradable); at >= 0 && len(d.Lost) > 0 {
		d.Gained = append(d.Gained, c.Gained[at])
	}
	return d
}

// weighty is a name's concepts without the light ones, unless there are no others.
func weighty(name *words.Phrase) []string {
	var kept []string
	for _, concept := range name.Concepts {
		leads := leadingWords[concept] && (len(kept) == 0 && (concept != "open" || name.Concepts[0] == concept) || words.Has(name.Normal, "and continue"))
		if !lightWords[concept] && !isSymbol(concept) && (!leads || concept == "next" && words.Has(name.Normal, "next")) {
			kept = append(kept, concept)
		}
	}
	if len(kept) == 0 {
		return slices.DeleteFunc(slices.Clone(name.Concepts), func(concept string) bool { return len(name.Concepts) > 1 && isSymbol(concept) })
	}
	return kept
}

// unchanged reports whether nothing of weight was lost or gained.
func (d difference) unchanged() bool { return d.shared && len(d.Lost)+len(d.Gained) == 0 }

// shuffled reports whether the common words stand in another order.
func (d difference) shuffled() bool {
	common := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(concept string) bool { return !slices.Contains(others, concept) })
	}
	return !slices.Equal(common(d.was, d.now), common(d.now, d.was))
}

// compare says how far a new name keeps the meaning of the old one. For unrelated names, it says why if it can.
func (t Target) compare(before, after string, now identity.Identity) (likeness, string) {
	d := t.differ(before, after)
	switch {
	case !hasLetter(before) || len(d.was) == 0 || len(d.now) == 0:
		return unrelated, ""
	case d.Veto == words.Reversal:
		return unrelated, "it goes the other way"
	case d.Veto != words.NoVeto:
		return unrelated, changesMeaning(d.Written(d.Word))
	case !d.shared:
		return unrelated, ""
	case misleads(d.Wanted.Normal, d.Found.Normal):
		return unrelated, "it does not mean " + quoted(before)
	case leadsOn(before, after) && !d.unchanged():
		return stretched, ""
	}
	switch word := t.turningWord(d, now); {
	case word != "":
		return unrelated, changesMeaning(d.Written(word))
	case d.unchanged() && d.shuffled():
		return stretched, ""
	case d.unchanged() && d.Likeness == words.Kin, d.Likeness == words.Misspelt:
		return reworded, ""
	case d.unchanged():
		return equivalent, ""
	case t.keepsMeaning(d, now):
		return stretched, ""
	}
	return unrelated, changesMeaning(d.Written(slices.Concat(d.Gained, d.Lost)[0]))
}

// turningWord finds a lost or gained word that no surroundings make up for: a number, a qualifier or another verb.
func (t Target) turningWord(d difference, now identity.Identity) string {
	acts := t.Accepted.Family() != identity.Typed
	for _, word := range slices.Concat(d.Gained, d.Lost) {
		topical := topicalQualifiers[word] && (!says(word, t.Accepted.Section) || !says(word, now.Section)) && !t.losesKind(d)
		if words.HasDigit(word) || qualifiers[word] || topical || acts && (isAction(word, d.was, d.Wanted) || isAction(word, d.now, d.Found)) {
			return word
		}
	}
	for _, means := range [...]string{"with", "via", "by", "using"} {
		if !d.unchanged() && words.Has(d.Wanted.Normal, means) != words.Has(d.Found.Normal, means) {
			return means
		}
	}
	if t.Accepted.Family() != identity.Pressed {
		return ""
	}
	if word := t.nowOnlyShows(d.Wanted.Concepts, d.Found.Concepts); word != "" {
		return word
	}
	return t.nowOnlyShows(d.Found.Concepts, d.Wanted.Concepts)
}

// isAction reports whether a word is a verb, and stands where one does.
func isAction(word string, concepts []string, name *words.Phrase) bool {
	_, rest, joined := words.Around(name.Normal, "and")
	return verbs[word] && (concepts[0] == word || joined && slices.Index(words.Concepts(rest), word) == 0)
}

// nowOnlyShows returns the light word, if any, by which a button went from doing a thing to showing it: "Report", "View report".
func (t Target) nowOnlyShows(doing, showing []string) string {
	if !viewingWords[showing[0]] || slices.ContainsFunc(doing, func(word string) bool { return viewingWords[word] }) {
		return ""
	}
	if doing[0] == "select" || t.Accepted.Role == screen.RoleButton && verbs[doing[0]] && len(showing) > 1 && doing[0] == showing[1] {
		return showing[0]
	}
	return ""
}

// misleads reports whether two normal names only look as if they meant the same, as "Add to playlist" and "Add playlist" do.
func misleads(a, b string) bool {
	addsTo := func(a, b string) bool {
		list, found := strings.CutPrefix(a, "add to ")
		return found && slices.Equal(words.Concepts(b), words.Concepts("add "+list)) && !words.Has(b, "to") && !words.Has(b, "in")
	}
	plural := verbs[a] && b == a+"s" || verbs[b] && a == b+"s" // "Report", "Reports"
	return plural || words.FalseFriends(a, b) || addsTo(a, b) || addsTo(b, a)
}
