package words

import (
	"slices"
	"strings"
)

// Stem folds English plurals and long -ing and -ction forms. It errs toward leaving a word alone.
func Stem(word string) string {
	n := len(word)
	if n > 2 && n < 5 && isDigit(word[0]) && isDigit(word[n-3]) && ordinalEndings[word[n-2:]] {
		return word[:n-2] // the 25th of a month
	}
	if n < 4 || isDigit(word[0]) {
		return word
	}
	switch word[n-1] {
	case 's':
		switch {
		case unstemmed[word] || strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "us"):
			return word
		case strings.HasSuffix(word, "ies") && n > 4:
			return word[:n-3] + "y"
		case strings.HasSuffix(word, "sses") || strings.HasSuffix(word, "xes") || strings.HasSuffix(word, "ches") || strings.HasSuffix(word, "shes"):
			return word[:n-2]
		}
		return word[:n-1]
	case 'g':
		if n > 7 && strings.HasSuffix(word, "ing") && !unstemmed[word] {
			return word[:n-3]
		}
	case 'n':
		if n > 9 && strings.HasSuffix(word, "ction") && !unstemmed[word] {
			return word[:n-3]
		}
		if stem, ok := strings.CutSuffix(word, "isation"); ok {
			return stem + "ization"
		}
	}
	return word
}

// Derived reports whether a text has the word only in a longer form with another meaning, as "following" is of "follow".
func Derived(text, word string) bool {
	derived := false
	for other := range strings.SplitSeq(text, " ") {
		switch ending, ok := strings.CutPrefix(other, word); {
		case !ok:
		case ending == "" || ending == "s":
			return false
		case strings.HasPrefix(ending, "ing") || strings.HasPrefix(ending, "ion"):
			derived = true
		}
	}
	return derived
}

// Reversed reports whether two normal texts have the same word on opposite sides of a "to" or "from".
func Reversed(a, b string) bool {
	for _, pivot := range pivots {
		beforeA, afterA, inA := Around(a, pivot)
		if !inA {
			continue
		}
		beforeB, afterB, inB := Around(b, pivot)
		if inB && crosses(beforeA, beforeB, afterB) && crosses(afterA, afterB, beforeB) {
			return true
		}
	}
	return false
}

func crosses(side, same, other string) bool {
	return slices.ContainsFunc(strings.Fields(side), func(word string) bool { return !stopWords[word] && Has(other, word) && !Has(same, word) })
}

// Stems is a normal text's words without accents, endings, articles and the like.
func Stems(text string) []string { return dropStopWords(allStems(text)) }

func allStems(text string) []string {
	stems := strings.Fields(Plain(text))
	for i, word := range stems {
		stems[i] = Stem(word)
	}
	return stems
}

// dropStopWords keeps a final one, which is more likely a name ("Plan A") or part of a verb ("zoom in"), and the "to" of "To pay".
func dropStopWords(all []string) []string {
	kept := all[:0]
	for i, word := range all {
		if !stopWords[word] || i == len(all)-1 || i == 0 && word == "to" {
			kept = append(kept, word)
		}
	}
	return kept
}

// phrase is a run of stems and the concept that it stands for.
type phrase struct {
	stems   []string
	concept string
}

// phrases holds every synonym under its first stem, the longest first.
var phrases = indexPhrases(synonyms, translations)

func indexPhrases(tables ...[]string) map[string][]phrase {
	index := map[string][]phrase{}
	for _, group := range slices.Concat(tables...) {
		names := strings.Split(group, ", ")
		concept := strings.Join(allStems(Normal(names[0])), "")
		for _, name := range names {
			stems := allStems(Normal(name))
			index[stems[0]] = append(index[stems[0]], phrase{stems, concept})
			if joined := strings.Join(stems, ""); len(stems) == 2 && isASCII(joined) {
				index[joined] = append(index[joined], phrase{[]string{joined}, concept})
			}
		}
	}
	for _, list := range index {
		slices.SortStableFunc(list, func(a, b phrase) int { return len(b.stems) - len(a.stems) })
	}
	return index
}

// Concepts is Stems with every synonym, translation and icon replaced by one word for them all.
func Concepts(text string) []string { return conceptsOf(allStems(text)) }

// StemsAndConcepts is both for the work of one.
func StemsAndConcepts(text string) (stems, concepts []string) {
	all := allStems(text)
	concepts = conceptsOf(all)
	return dropStopWords(all), concepts
}

func conceptsOf(stems []string) []string {
	concepts := make([]string, 0, len(stems))
	for i := 0; i < len(stems); {
		concept, length := stems[i], 1
		for _, p := range phrases[stems[i]] {
			if len(p.stems) <= len(stems)-i && slices.Equal(p.stems, stems[i:i+len(p.stems)]) && (len(p.stems) > 1 || keepsSense(stems[i], stems)) {
				concept, length = p.concept, len(p.stems)
				break
			}
		}
		i += length
		if len(concepts) == 0 || concepts[len(concepts)-1] != concept || isDigit(concept[0]) {
			concepts = append(concepts, concept)
		}
	}
	return dropStopWords(concepts)
}

// keepsSense reports whether a word means its synonyms among these other words.
func keepsSense(word string, among []string) bool {
	company, narrow := onlyBeside[word]
	return !narrow || len(among) == 1 && company["alone"] || slices.ContainsFunc(among, func(other string) bool { return company[other] })
}

// Senses lists what a step may also mean by a word that has no one meaning, such as the "plus" or "X" button.
func Senses(text string) []string {
	// A provider's button is worded either way.
	if provider, ok := strings.CutPrefix(text, "continue with "); ok {
		return []string{"log in with " + provider}
	}
	for _, means := range [...]string{" with ", " using ", " via "} {
		if before, provider, ok := strings.Cut(text, means); ok && slices.Equal(Concepts(before), []string{"login"}) {
			return []string{"continue with " + provider}
		}
	}
	if verb, object, ok := strings.Cut(text, " "); ok && slices.Equal(Concepts(verb), []string{"delete"}) && len(Stems(object)) > 1 {
		return []string{"clear " + object}
	}
	if all, ok := senses[text]; ok {
		return all
	}
	return senses[strings.Join(dropStopWords(strings.Fields(text)), " ")]
}

// Slip reports whether two normal texts differ only by two letters swapped, or by a letter doubled, within a long word.
// Other edits too often make another word.
func Slip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(b)-len(a) > 1 || i == len(b) || !isASCII(b) || b[i] < 'a' {
		return false
	}
	start := strings.LastIndexByte(b[:i], ' ') + 1
	if word, _, _ := strings.Cut(b[start:], " "); len(word) < shortestSlip || i < start+2 {
		return false
	}
	if len(a) < len(b) {
		return b[i] == b[i-1] && a[i:] == b[i+1:]
	}
	return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

// shortestSlip keeps "form" from "from" and "trial" from "trail".
const shortestSlip = 7

// IsCommand reports whether a concept is something that a control does, as "delete" is.
func IsCommand(concept string) bool { return commands[concept] }

// IsFiller reports whether a step may add the word to a label without naming another thing.
func IsFiller(concept string) bool { return fillers[concept] }

// IsStopWord reports whether a word only joins others, as "of" does.
func IsStopWord(word string) bool { return stopWords[word] }

// IsStock reports whether a normal text is one of the stock labels of user interfaces, such as "history".
func IsStock(text string) bool {
	concepts := Concepts(text)
	return len(concepts) == 1 && (fillers[concepts[0]] || commands[concepts[0]] || slices.ContainsFunc(phrases[concepts[0]], func(p phrase) bool { return len(p.stems) == 1 }))
}

// IsErrorWord reports whether a word names a message that something went wrong.
func IsErrorWord(word string) bool { return errorWords[Stem(word)] }

// StemSet is Set, for looking up stems.
func StemSet(list string) map[string]bool {
	return Set(strings.Join(allStems(list), " "))
}

// Set makes a set of space-separated words.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}
