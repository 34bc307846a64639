package heal

import (
	"slices"
	"strings"
	"sync"

	"tapfarm/planner/internal/words"
)

// lexicon is the vocabulary, indexed.
type lexicon struct {
	// kin and kinNames give the lines of their tables that a phrase is in.
	kin, kinNames, kinVerbs, falseFriends map[string][]int
	nounVerb                              map[string]string

	leading, making, assent, carrier, topical, nounToo, rowNoun  map[string]bool
	filler, light, viewing, choosing, note, qualifier, connector map[string]bool
	verb, grave, leaving, plainObject, plainHead, plainList      map[string]bool
}

var vocabulary = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		filler: words.Set(fillers), light: words.Set(lightWords + " " + leadingWords), viewing: words.Set(viewingWords), choosing: words.Set(choosingWords),
		note: words.Set(notes), qualifier: words.Set(qualifiers + " " + topicalQualifiers), connector: words.Set(connectors),
		verb: words.Set(verbs), grave: words.Set(graveVerbs), leaving: words.Set(leavingVerbs),
		plainObject: words.Set(plainObjects), plainHead: words.Set(plainHeads), plainList: words.Set(plainLists),
		leading: words.Set(leadingWords), making: words.Set(makingVerbs), assent: words.Set(assents), carrier: words.Set(carriers),
		topical: words.Set(topicalQualifiers), nounToo: words.Set(nounsToo), rowNoun: words.Set(rowNouns), nounVerb: map[string]string{},
	}
	for line := range strings.Lines(strings.TrimSpace(verbNouns)) {
		forms := strings.Fields(line)
		for _, noun := range forms[1:] {
			l.nounVerb[noun] = forms[0]
		}
	}
	whole := func(phrase []string) string { return strings.Join(phrase, " ") }
	l.kinVerbs, l.falseFriends = linesOf(kinVerbs, whole), linesOf(falseFriends, whole)
	l.kin = linesOf(kinTerms, func(phrase []string) string { return strings.Join(l.content(phrase), " ") })
	l.kinNames = linesOf(kinNames, l.gist)
	return l
})

func linesOf(table string, key func(phrase []string) string) map[string][]int {
	lines := map[string][]int{}
	for line, phrases := range strings.Split(strings.TrimSpace(table), "\n") {
		for phrase := range strings.SplitSeq(phrases, ", ") {
			at := key(strings.Fields(phrase))
			lines[at] = append(lines[at], line)
		}
	}
	return lines
}

// gist is a name with its synonyms made equal. "To" and "from" stay, as they may be all that tells two fields apart.
func (l *lexicon) gist(name []string) string {
	gist := strings.Join(words.Concepts(strings.Join(name, " ")), " ")
	if len(name) > 0 && name[0] == "to" {
		return "to " + gist
	}
	return gist
}

// kindred reports whether two whole names share a line of kinNames, with or without their light words.
func (l *lexicon) kindred(a, b string) bool {
	lines := func(name string) []int {
		all := slices.DeleteFunc(wordsOf(name), isSymbol)
		if own := l.kinNames[l.gist(all)]; own != nil {
			return own
		}
		return l.kinNames[l.gist(slices.DeleteFunc(all, func(word string) bool { return l.light[word] || l.filler[word] }))]
	}
	return shareLine(lines(a), lines(b))
}

func shareLine(a, b []int) bool {
	return slices.ContainsFunc(a, func(line int) bool { return slices.Contains(b, line) })
}

// content drops the words that add nothing, unless there are no others.
func (l *lexicon) content(all []string) []string {
	var kept []string
	for i, word := range all {
		joins := word == "to" && i > 0 && i < len(all)-1
		implied := word == "new" && len(kept) > 0 && l.making[kept[len(kept)-1]]
		if !l.filler[word] && !joins && !implied {
			kept = append(kept, word)
		}
	}
	if len(kept) == 0 {
		return all
	}
	return kept
}

const longestPhrase = 4

// terms splits a name into its phrases and words. A phrase stays whole, so
// "email address" shares nothing with "address". A repeat is dropped: hidden text often echoes a label.
func (l *lexicon) terms(name string) []string {
	var terms []string
	all := wordsOf(name)
	if len(all) > 1 && all[0] == "+" && hasLetter(all[1]) {
		all[0] = "add"
	}
	for rest := l.content(all); len(rest) > 0; {
		size := min(longestPhrase, len(rest))
		for size > 1 && l.kin[singular(strings.Join(rest[:size], " "))] == nil && l.kin[strings.Join(rest[:size], " ")] == nil {
			size--
		}
		if term := strings.Join(rest[:size], " "); !slices.Contains(terms, term) || words.HasDigit(term) {
			terms = append(terms, term)
		}
		rest = rest[size:]
	}
	return terms
}

// alike reports whether two terms differ at most in number or spacing.
func alike(a, b string) bool {
	return singular(a) == singular(b) || !words.HasDigit(a) && strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
}

// misspelt reports whether a long word has lost a vowel or one of a double letter,
// or had two letters swapped, inside it. Other edits too often make another word: "contact", "contract".
func misspelt(word, typo string) bool {
	const shortest = 7
	if len(word) < shortest || words.HasDigit(word) || strings.Contains(word, " ") {
		return false
	}
	for i := 2; i < len(word)-1; i++ {
		droppable := strings.IndexByte("aeiou", word[i]) >= 0 || word[i] == word[i-1]
		if droppable && typo == word[:i]+word[i+1:] || typo == word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:] {
			return true
		}
	}
	return false
}

func singular(term string) string {
	if stem, found := strings.CutSuffix(term, "ies"); found && len(stem) > 2 {
		return stem + "y"
	}
	if len(term) > 3 && !strings.HasSuffix(term, "ss") && term != "news" {
		return strings.TrimSuffix(term, "s")
	}
	return term
}

func (l *lexicon) related(a, b string) bool {
	lines := func(term string) []int {
		if own := l.kin[term]; own != nil {
			return own
		}
		return l.kin[singular(term)]
	}
	return shareLine(lines(a), lines(b)) || misspelt(a, b) || misspelt(b, a)
}

// acts reports whether a term opens with a verb of the given list.
func acts(term string, verbs map[string]bool) bool {
	first, _, _ := strings.Cut(term, " ")
	return verbs[first]
}

// difference is what is left of two names once their common terms are paired off.
type difference struct {
	was, now     []string // all the terms
	lost, gained []string
	// shared counts the pairs that carry meaning, and reworded says that one of them is only kin.
	shared   int
	reworded bool
	// shuffled means that the pairs stand in another order.
	shuffled bool
}

func (l *lexicon) differ(was, now string) difference {
	d := difference{was: l.terms(was), now: l.terms(now)}
	d.lost, d.gained = slices.Clone(d.was), slices.Clone(d.now)
	common := func(terms, others []string) []string {
		return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(others, term) })
	}
	d.shuffled = !slices.Equal(common(d.was, d.now), common(d.now, d.was))
	for round, pairs := range [...]func(a, b string) bool{alike, synonymous, l.related} {
		d.lost = slices.DeleteFunc(d.lost, func(term string) bool {
			at := slices.IndexFunc(d.gained, func(other string) bool { return pairs(term, other) })
			if at < 0 {
				return false
			}
			d.gained = slices.Delete(d.gained, at, at+1)
			d.reworded = d.reworded || round == 2
			if !l.light[term] || len(d.was) == 1 || len(d.now) == 1 {
				d.shared++
			}
			return true
		})
	}
	if d.shared > 0 {
		l.pairVerbs(&d)
		d.lost, d.gained = l.weighty(d.lost, d.gained, d.was), l.weighty(d.gained, d.lost, d.now)
	}
	return d
}

// pairVerbs pairs off two opening verbs that do the same to the object which the names share.
func (l *lexicon) pairVerbs(d *difference) {
	if len(d.lost) == 1 && len(d.gained) == 1 && d.lost[0] == d.was[0] && d.gained[0] == d.now[0] && shareLine(l.kinVerbs[d.was[0]], l.kinVerbs[d.now[0]]) {
		d.lost, d.gained, d.reworded = nil, nil, true
	}
}

func (l *lexicon) isLight(term string) bool { return l.light[term] || l.light[singular(term)] }

// weighty is terms without the light ones, and without notes and symbols unless the other name has its own.
func (l *lexicon) weighty(terms, others, name []string) []string {
	aside := func(term string) bool { return l.note[term] || isSymbol(term) }
	traded := slices.ContainsFunc(others, aside)
	// "Open" after another verb is a state.
	state := func(term string) bool { return term == "open" && slices.Index(name, term) > 0 && l.leading[name[0]] }
	kept := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return l.isLight(term) && !state(term) || aside(term) && !traded })
	if slices.Equal(kept, []string{"and"}) {
		return nil
	}
	return kept
}

// actions lists the terms of a name that stand where a verb does, and are one.
func (l *lexicon) actions(terms []string) []string {
	var found []string
	leading := true
	for _, term := range terms {
		if leading && !l.light[term] && acts(term, l.verb) {
			found = append(found, term)
		}
		leading = term == "and" || term == "yes" || leading && (l.light[term] || isSymbol(term))
	}
	return found
}

func isSymbol(word string) bool { return !words.Worded(word) }
