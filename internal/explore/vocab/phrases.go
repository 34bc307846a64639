package vocab

import (
	"strings"
	"unicode"

	"tapfarm/internal/explore/wording"
)

// Phrases is a list of phrases in the form that spaced gives them.
type Phrases []string

func List(list string) Phrases { return strings.Split(list, ", ") }

// Find is the first phrase that text holds as whole words, or "".
func (v Phrases) Find(text string) string {
	text = wording.Spaced(text)
	for _, phrase := range v {
		// These scripts do not set words apart.
		unspaced := unicode.In([]rune(phrase)[0], unicode.Han, unicode.Hangul)
		if strings.Contains(text, " "+phrase+" ") || unspaced && strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}

func (v Phrases) In(text string) bool { return v.Find(text) != "" }
