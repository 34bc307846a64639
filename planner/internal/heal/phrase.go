package heal

import (
	"slices"
	"strings"
	"sync"

	"tapfarm/planner/internal/words"
)

// lexicon is the vocabulary, indexed.
type lexicon struct {
	kin                                              map[string][]int // a phrase's lines of rewordings
	filler, light, qualifier, connector, verb, grave map[string]bool
}

var vocabulary = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		kin: map[string][]int{}, filler: words.Set(fillers), light: words.Set(lightWords), qualifier: words.Set(qualifiers),
		connector: words.Set(connectors), verb: words.Set(verbs), grave: words.Set(graveVerbs),
	}
	for line, phrases := range strings.Split(rewordings, "\n") {
		for phrase := range strings.SplitSeq(phrases, ", ") {
			key := strings.Join(l.content(strings.Fields(phrase)), " ")
			l.kin[key] = append(l.kin[key], line)
		}
	}
	return l
})

// content drops the words that add nothing, unless there are no others.
func (l *lexicon) content(all []string) []string {
	var kept []string
	for i, word := range all {
		joins := word == "to" && i > 0 && i < len(all)-1
		implied := word == "new" && len(kept) > 0 && (kept[len(kept)-1] == "add" || kept[len(kept)-1] == "create")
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
	for rest := l.content(wordsOf(name)); len(rest) > 0; {
		size := min(longestPhrase, len(rest))
		for size > 1 && l.kin[strings.Join(rest[:size], " ")] == nil {
			size--
		}
		if term := strings.Join(rest[:size], " "); !slices.Contains(terms, term) || hasDigit(term) {
			terms = append(terms, term)
		}
		rest = rest[size:]
	}
	return terms
}

// alike reports whether two terms differ at most in number or spacing.
func alike(a, b string) bool {
	return singular(a) == singular(b) || !hasDigit(a) && strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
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
	others := lines(b)
	return slices.ContainsFunc(lines(a), func(line int) bool { return slices.Contains(others, line) })
}

// acts reports whether a term opens with a verb of the given list.
func acts(term string, verbs map[string]bool) bool {
	first, _, _ := strings.Cut(term, " ")
	return verbs[first]
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// difference is what is left of two names once their common terms are paired off.
type difference struct {
	was, now     []string // all the terms
	lost, gained []string
	// shared counts the pairs that carry meaning, and reworded says that one of them is only kin.
	shared   int
	reworded bool
}

func (l *lexicon) differ(was, now string) difference {
	d := difference{was: l.terms(was), now: l.terms(now)}
	d.lost, d.gained = slices.Clone(d.was), slices.Clone(d.now)
	for round, pairs := range [...]func(a, b string) bool{alike, synonymous, l.related} {
		d.lost = slices.DeleteFunc(d.lost, func(term string) bool {
			at := slices.IndexFunc(d.gained, func(other string) bool { return pairs(term, other) })
			if at < 0 {
				return false
			}
			d.gained = slices.Delete(d.gained, at, at+1)
			d.reworded = d.reworded || round == 2
			if !l.light[term] || len(d.was) == 1 {
				d.shared++
			}
			return true
		})
	}
	if d.shared > 0 {
		isLight := func(term string) bool { return l.light[term] || l.light[singular(term)] }
		d.lost, d.gained = slices.DeleteFunc(d.lost, isLight), slices.DeleteFunc(d.gained, isLight)
	}
	return d
}
