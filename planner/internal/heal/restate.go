package heal

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
)

// phrasing is another way to put the names that match a pattern.
type phrasing struct {
	pattern *regexp.Regexp
	becomes string
}

func rewrite(pattern, becomes string) phrasing { return phrasing{regexp.MustCompile(pattern), becomes} }

func (p phrasing) of(name string) (string, bool) {
	if !p.pattern.MatchString(name) {
		return name, false
	}
	return p.pattern.ReplaceAllString(name, p.becomes), true
}

// restate puts a name in its plainest form, and without the title of its row, which only says where it is.
func (t Target) restate(name string) string {
	// "+ Note" adds a note, and "+ Follow" follows.
	if rest, plus := strings.CutPrefix(name, "+"); plus && hasLetter(rest) && !strings.HasPrefix(words.Normal(t.Called), words.Normal(rest)) {
		name = "add " + rest
	}
	normal := words.Normal(name)
	if before, after, found := words.Around(normal, words.Normal(t.Accepted.Row)); found && before != "" && after == "" && t.Accepted.Family() != identity.Toggled {
		name, normal = before, before
	}
	for _, p := range restatements {
		if plainer, changed := p.of(normal); changed {
			name, normal = plainer, plainer
		}
	}
	return name
}

// paraphrased judges two unlike names again, with one of them put another way.
func (t Target) paraphrased(before, after string, now identity.Identity) likeness {
	best := unrelated
	try := func(before, after string) {
		found, _ := t.compare(before, after, now)
		best = max(best, min(found, reworded))
	}
	for _, other := range t.paraphrases(before, after) {
		try(other, after)
	}
	for _, other := range t.paraphrases(after, before) {
		try(before, other)
	}
	// A field may come to take more, and not less: "Username", "Username or email".
	if one, other, either := words.Around(words.Normal(after), "or"); either && now.Family() == identity.Typed {
		try(before, one)
		try(before, other)
	}
	return best
}

// paraphrases lists the other ways to put name that may be held against rival.
func (t Target) paraphrases(name, rival string) (others []string) {
	normal := words.Normal(name)
	for _, p := range paraphrases[t.Accepted.Family()] {
		// Two names of one pattern differ in just the part that it would drop.
		other, changed := p.of(normal)
		if !changed || p.pattern.MatchString(words.Normal(rival)) {
			continue
		}
		// What it drops may be the opposite of what the rival says: "Back to payment", "Continue to payment".
		if dropped, own := without(normal, other), without(rival, other); dropped == "" || own == "" || conflict(dropped, own) == "" {
			others = append(others, other)
		}
	}
	// "Make a payment" is "Pay", and "Start parking" is "Park now". "Submit for approval" is not "Approve".
	said, rivals := slices.DeleteFunc(wordsOf(name), func(word string) bool { return words.IsStopWord(word) && !strings.HasSuffix(normal, " "+word) }), concepts(rival)
	if len(said) < 2 || !carriers[said[0]] || words.Has(normal, "for") || len(rivals) == 0 || leadingWords[rivals[0]] || slices.ContainsFunc(rivals, func(word string) bool { return viewingWords[word] }) {
		return others
	}
	if rest := strings.Join(said[1:], " "); emptyVerbs[said[0]] && slices.Equal(concepts(rest), slices.DeleteFunc(slices.Clone(rivals), isLight)) {
		return append(others, rest)
	} else if len(said) > 2 {
		return others
	}
	for _, verb := range verbsOf(said[1]) {
		if concept := concepts(verb)[0]; concept == rivals[0] || verbs[verb] && verbs[rivals[0]] && words.Akin(concept, rivals[0]) && len(rivals) <= 2 {
			others = append(others, verb)
		}
	}
	return others
}

// verbsOf lists the verbs that a word may be a form or the noun of.
func verbsOf(word string) (all []string) {
	if verbs[word] {
		all = append(all, word)
	}
	for _, endings := range nounEndings {
		if stem, found := strings.CutSuffix(word, endings[0]); found && len(stem) > 2 {
			all = append(all, stem+endings[1])
		}
	}
	return all
}

// confirms reports whether one name only says yes to the question that the other answers in its own words.
func (t Target) confirms(before, after string, now identity.Identity) bool {
	if !strings.Contains(now.Within, "dialog") || identity.Fold(now.Section) != identity.Fold(t.Accepted.Section) {
		return false
	}
	answers := func(yes, name string) bool {
		said := weighty(words.NewPhrase(words.Normal(name)))
		return assents[words.Normal(yes)] && len(said) > 0 && verbs[said[0]] && !leavingVerbs[said[0]] && saysAll(said, now.Section)
	}
	return answers(before, after) || answers(after, before)
}
