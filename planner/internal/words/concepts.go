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
		case strings.HasSuffix(word, "ctions"):
			return Stem(word[:n-1])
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

// Concepts is Stems with every synonym, translation and icon replaced by one word for them all.
func Concepts(text string) []string { return conceptsOf(allStems(text)) }

func conceptsOf(stems []string) []string {
	concepts := make([]string, 0, len(stems))
	for i := 0; i < len(stems); {
		concept, length := stems[i], 1
		for _, p := range synonyms[stems[i]] {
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
	return !narrow || len(among) == 1 && company[0] == "alone" || slices.ContainsFunc(among, func(other string) bool { return slices.Contains(company, other) })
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

// IsCommand reports whether a concept is something that a control does, as "delete" is.
func IsCommand(concept string) bool { return commands[concept] }

// IsFiller reports whether a step may add the word to a label without naming another thing.
func IsFiller(concept string) bool { return fillers[concept] }

// IsStopWord reports whether a word only joins others, as "of" does.
func IsStopWord(word string) bool { return stopWords[word] }

// IsStock reports whether a normal text is one of the stock labels of user interfaces, such as "history".
func IsStock(text string) bool {
	concepts := Concepts(text)
	return len(concepts) == 1 && (fillers[concepts[0]] || commands[concepts[0]] || slices.ContainsFunc(synonyms[concepts[0]], func(p synonym) bool { return len(p.stems) == 1 }))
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

// IsPicture reports whether a label says what an icon looks like, and so is not the text of anything.
func IsPicture(label string) bool { return pictures[strings.Join(Concepts(Normal(label)), " ")] }
