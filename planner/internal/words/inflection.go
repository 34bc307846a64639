package words

import (
	"slices"
	"strings"
)

// Inflected reports whether a normal text has all the words of a phrase, in any order, and returns the first as the text has it.
// With loosely, a verb may be in another form: "refund" is in "You will be refunded".
func Inflected(text, phrase string, loosely bool) (first string, ok bool) {
	have := strings.Fields(text)
	for _, wanted := range strings.Fields(phrase) {
		at := slices.IndexFunc(have, func(word string) bool {
			return word == wanted || negations[word] && negations[wanted] || len(word) > 2 && word[0] == wanted[0] && (Stem(Plain(word)) == Stem(Plain(wanted)) || loosely && root(word) == root(wanted))
		})
		if at < 0 {
			return "", false
		}
		if first == "" {
			first = have[at]
		}
	}
	return first, first != ""
}

// root takes off the endings of an English verb.
func root(word string) string {
	word = Stem(word)
	for _, ending := range [...]string{"ing", "ed", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) > 2 {
			word = rest
			break
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		return word[:n-1]
	}
	return word
}
