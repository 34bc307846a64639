package vocab

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/explore/wording"
)

// Goal is what the personas are after, as words to look for.
type Goal struct {
	// Own are the goal's words, and related those that mean the same.
	Own, related Phrases
	// Shows is a quotation in the goal: the text that proves it reached.
	Shows string
	Buys  bool
}

var sought = regexp.MustCompile(`(?i)\b(?:see|sees|until|shows?|says)\s+["“]([^"”]+)["”]`)

// ReadGoal picks the words out of a goal that a user wrote.
func ReadGoal(text string) Goal {
	g := Goal{Buys: buying.In(text)}
	if parts := sought.FindStringSubmatch(text); parts != nil {
		g.Shows = parts[1]
	}
	for _, group := range synonyms {
		if group.In(text) {
			g.related = append(g.related, group...)
		}
	}
	if g.Buys {
		g.related = append(g.related, purchase...)
	}
	for _, word := range wording.WordsOf(text) {
		partOfPhrase := slices.ContainsFunc(g.related, func(phrase string) bool { return slices.Contains(strings.Fields(phrase), word) })
		if !slices.Contains(fillers, word) && !partOfPhrase && len(word) > 1 {
			g.Own = append(g.Own, word)
		}
	}
	return g
}

// Match is how well text matches the goal's words, from 0 to 1.
func (g Goal) Match(text string) (score float64) {
	if g.related.In(text) {
		score = 0.7
	}
	said := wording.WordsOf(text)
	for _, word := range g.Own {
		if slices.ContainsFunc(said, func(other string) bool { return strings.TrimSuffix(other, "s") == strings.TrimSuffix(word, "s") }) {
			score += 0.5
		}
	}
	return min(score, 1)
}
