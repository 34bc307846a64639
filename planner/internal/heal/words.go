package heal

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/words"
)

func wordsOf(text string) []string { return strings.Fields(words.Normal(text)) }

// without is the words of text that other lacks.
func without(text, other string) string {
	others := wordsOf(other)
	return strings.Join(slices.DeleteFunc(wordsOf(text), func(word string) bool { return slices.Contains(others, word) }), " ")
}

func concepts(text string) []string { return words.Concepts(words.Normal(text)) }

// conflict is the grounder's meaning check, as an objection or "".
func conflict(was, now string) string {
	if word, changes := words.Conflict(was, now); changes {
		return changesMeaning(word)
	}
	return ""
}

func changesMeaning(word string) string { return quoted(word) + " changes the meaning" }

func quoted(text string) string { return strconv.Quote(text) }

func isSymbol(word string) bool { return !words.Worded(word) }

// pictureWords lists what a symbol, or the words of an icon, may stand for.
func pictureWords(symbol, icon string) []string {
	var meanings []string
	for _, picture := range [...]string{words.Normal(symbol), words.Split(icon)} {
		picture = strings.Join(slices.DeleteFunc(strings.Fields(picture), words.HasDigit), " ")
		concept := strings.Join(words.Concepts(picture), " ")
		if hasLetter(concept) {
			meanings = append(meanings, concept)
		}
		meanings = slices.Concat(meanings, words.Senses(picture), words.Senses(concept))
	}
	return meanings
}

// spoken is what an id or a path says, without numbers and the words for the widget.
func spoken(id string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(words.OfID(id)), words.HasDigit), " ")
}

func shareWord(a, b string) bool {
	others := concepts(b)
	return slices.ContainsFunc(concepts(a), func(concept string) bool { return slices.Contains(others, concept) })
}
