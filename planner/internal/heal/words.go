package heal

import (
	"fmt"
	"slices"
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
	if word, changes := words.Conflict(withoutHarmlessNouns(was), withoutHarmlessNouns(now)); changes {
		return changesMeaning(word)
	}
	return ""
}

func withoutHarmlessNouns(name string) string {
	l, all := vocabulary(), wordsOf(name)
	if len(all) < 2 || !l.verb[all[0]] || slices.Contains(all, "and") {
		return name
	}
	return strings.Join(append(all[:1:1], slices.DeleteFunc(all[1:], func(word string) bool { return l.nounToo[word] })...), " ")
}

func changesMeaning(word string) string { return fmt.Sprintf("%q changes the meaning", word) }

// synonymous is the grounder's likeness, except that "Following" is a state
// where "Follow" was an action, and that "from" is not "to".
func synonymous(a, b string) bool {
	a, b = words.Normal(a), words.Normal(b)
	return a+"ing" != b && b+"ing" != a && words.Has(a, "from") == words.Has(b, "from") && slices.Equal(words.Concepts(a), words.Concepts(b))
}

// reversed reports whether the two sides of a "to" have changed places: "Savings to Current".
func reversed(a, b string) bool {
	from, to, directed := words.Around(words.Normal(a), "to")
	nowFrom, nowTo, still := words.Around(words.Normal(b), "to")
	return directed && still && shareWord(to, nowFrom) && shareWord(from, nowTo) && !shareWord(to, nowTo)
}

// misleads reports whether two names only look as if they meant the same.
func misleads(a, b string) bool {
	a, b = words.Normal(a), words.Normal(b)
	addsTo := func(a, b string) bool {
		list, found := strings.CutPrefix(a, "add to ")
		return found && synonymous(b, "add "+list) && !words.Has(b, "to")
	}
	friends := vocabulary().falseFriends
	return a != b && shareLine(friends[a], friends[b]) || addsTo(a, b) || addsTo(b, a)
}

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
