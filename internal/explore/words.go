package explore

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// vocabulary is a list of phrases in the form that spaced gives them.
type vocabulary []string

func phrases(list string) vocabulary { return strings.Split(list, ", ") }

// find is the first phrase that text holds as whole words, or "".
func (v vocabulary) find(text string) string {
	text = spaced(text)
	for _, phrase := range v {
		// These scripts do not set words apart.
		unspaced := unicode.In([]rune(phrase)[0], unicode.Han, unicode.Hangul)
		if strings.Contains(text, " "+phrase+" ") || unspaced && strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}

func (v vocabulary) in(text string) bool { return v.find(text) != "" }

var (
	hump    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	numbers = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{16,}\b|\d+`)
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(hump.ReplaceAllString(text, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func spaced(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }

func slug(text string) string { return strings.Join(wordsOf(text), "-") }

// shape is text without what differs between two things of a kind.
func shape(text string) string { return numbers.ReplaceAllString(text, "N") }

func brief(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// quote sets an app's text in a step.
func quote(text string) string { return marked(plain(text)) }

// plain ends text before a template, so that an app or a model cannot make a step read a secret or run a script.
func plain(text string) string {
	text, _, _ = strings.Cut(firstLine(text), "{{")
	text, _, _ = strings.Cut(text, "»")
	return text
}

// marked puts quotation marks that text does not hold around it.
func marked(text string) string {
	if strings.ContainsAny(text, `"“”`) {
		return "«" + text + "»"
	}
	return `"` + text + `"`
}

// goal is what the personas are after, as words to look for.
type goal struct {
	// own are the goal's words, and related those that mean the same.
	own, related vocabulary
	// shows is a quotation in the goal: the text that proves it reached.
	shows string
	buys  bool
}

var sought = regexp.MustCompile(`(?i)\b(?:see|sees|until|shows?|says)\s+["“]([^"”]+)["”]`)

func readGoal(text string) goal {
	g := goal{buys: buying.in(text)}
	if parts := sought.FindStringSubmatch(text); parts != nil {
		g.shows = parts[1]
	}
	for _, group := range synonyms {
		if group.in(text) {
			g.related = append(g.related, group...)
		}
	}
	if g.buys {
		g.related = append(g.related, purchase...)
	}
	for _, word := range wordsOf(text) {
		partOfPhrase := slices.ContainsFunc(g.related, func(phrase string) bool { return slices.Contains(strings.Fields(phrase), word) })
		if !slices.Contains(fillers, word) && !partOfPhrase && len(word) > 1 {
			g.own = append(g.own, word)
		}
	}
	return g
}

// match is how much text speaks of the goal, from 0 to 1.
func (g goal) match(text string) (score float64) {
	if g.related.in(text) {
		score = 0.7
	}
	said := wordsOf(text)
	for _, word := range g.own {
		if slices.ContainsFunc(said, func(other string) bool { return strings.TrimSuffix(other, "s") == strings.TrimSuffix(word, "s") }) {
			score += 0.5
		}
	}
	return min(score, 1)
}
