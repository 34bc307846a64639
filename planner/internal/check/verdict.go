package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
)

// judgeTexts compares what a subject shows with the expected value. n is nil if the texts are all of the screen's.
func (k *checker) judgeTexts(n *layout.Node, texts []string, typed bool) match.Result {
	if k.Pattern != "" {
		return k.judgePattern(n, k.Describe(k.Target), texts...)
	}
	value := k.Fill(k.Value)
	holds := k.anyOf(texts, value, typed)
	// Where the subject shows no single amount, "{{env:PAGE}} / 5" is a text like any other.
	if k.Sum != nil && holds != yes && n != nil && slices.ContainsFunc(texts, isAmount) {
		r := k.judgeSum(k.Describe(k.Target), texts)
		r.Target = n.Element
		return r
	}
	if holds != yes && k.Values != nil && k.Op == grammar.Contains {
		each := make([]answer, len(k.Values))
		for i, part := range k.Values {
			each[i] = k.anyOf(texts, k.Fill(part), typed)
		}
		if holds = slices.Min(each); k.Negated {
			holds = slices.Max(each)
		}
	}
	expected, shown := strconv.Quote(value), shorten(summary(n, texts))
	if a, b, torn := rivals(texts, value); torn && n != nil && k.Op != grammar.Contains && (holds == yes || k.Negated) {
		return mismatch(n, "%s shows both %q and %q, and there is no telling which is its value. To allow either, write: contains %s", n, a, b, expected)
	}
	switch {
	case k.Negated && holds == yes:
		return mismatch(n, "%s shows %s", k.Describe(k.Target), expected)
	case k.Negated && !typed && !k.excludes(n, texts, value, holds):
		return cannotTell(n, "%s shows %q, which does not say whether it is %s%s. Check for the value that it should show", k.Describe(k.Target), shown, boundWords[k.Op], expected)
	case k.Negated && holds == unsure && typed:
		return mismatch(n, "%s holds %q", k.Describe(k.Target), shown)
	case k.Negated && (n == nil || len(texts) == 0):
		return k.ifComplete(pass(n))
	case k.Negated || holds == yes:
		return pass(n)
	case n == nil || len(texts) > 3:
		return match.Result{Outcome: match.Absent, Message: k.Describe(k.Target) + " does not show " + expected, Near: k.Closest(value), Rank: 1}
	case len(texts) == 0:
		return match.Result{Outcome: match.Absent, Message: n.String() + " shows no value, not " + expected, Rank: RankMismatch}
	}
	r := mismatch(n, "%s shows %q, not %s%s", n, shown, boundWords[k.Op], expected)
	if q, ok := quantity.One(shown); ok && len(q.Values) > 1 {
		r.Message += ". " + q.Text + " can be read in two ways: compare it as it is written"
	}
	return r
}

// summary joins a subject's texts for a message, each once. Of its own name, the value is enough.
func summary(n *layout.Node, texts []string) string {
	var kept []string
	for _, text := range texts {
		repeats := len(kept) > 0 && n != nil && strings.Contains(n.Name, kept[0]) && strings.Contains(n.Name, text) &&
			(!words.HasDigit(text) || strings.Contains(kept[0], text))
		if !repeats && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, " ")
}

func (k *checker) anyOf(texts []string, expected string, typed bool) answer {
	best := no
	for _, text := range texts {
		if typed {
			best = max(best, compareTyped(k.Op, text, expected, k.Quoted))
		} else if words.HasDigit(text) || !words.HasDigit(expected) || k.Op < grammar.Above {
			best = max(best, compareShown(k.Op, text, expected))
		}
	}
	return best
}

// excludes reports whether texts that do not match a value are evidence against it. They have to be a value of its kind:
// "Shipped" says that an order is not cancelled, and "-$2.00" does not say that a discount is not applied.
func (k *checker) excludes(n *layout.Node, texts []string, value string, holds answer) bool {
	isPredicate := !k.Quoted && k.Op == grammar.Equals && k.nameIn(value) == "" && !words.HasDigit(value)
	switch {
	case n == nil:
		whole := wordsOf(value)
		return !isPredicate && k.Op < grammar.Above && !slices.ContainsFunc(texts, func(text string) bool { return words.Has(words.Normal(text), whole) || words.Has(wordsOf(text), whole) })
	case holds == unsure, !k.Quoted && described.MatchString(words.Normal(value)) && k.anyOf(texts, described.ReplaceAllString(words.Normal(value), ""), false) != no:
		return false
	case k.Op == grammar.Contains:
		// "The Default tag" would never stand there in those words, and "a discount" in none that are known.
		name := words.Normal(k.nameIn(value))
		return k.Quoted || !described.MatchString(words.Normal(value)) || name != "" && !slices.ContainsFunc(texts, func(text string) bool { return words.Has(words.Normal(text), name) })
	}
	captioned := slices.ContainsFunc(k.Target, func(t grammar.Target) bool {
		return words.Has(words.Normal(t.Label), "status") || words.Has(words.Normal(t.Label), "state")
	})
	return slices.ContainsFunc(texts, func(text string) bool {
		if isPredicate {
			_, opposes := words.Conflict(words.Normal(value), words.Normal(text))
			return opposes && words.HasOpposite(words.Normal(value)) || isStatus(text, captioned)
		}
		return words.HasDigit(text) == words.HasDigit(value)
	})
}

var described = regexp.MustCompile(`^(?:an?|any|the|its) `)

// isStatus is true of a short text that says what state something is in: "Shipped", "Not connected", "Off".
// A word such as "Open" or "Lunch" is one only under a caption that says so.
func isStatus(text string, captioned bool) bool {
	all := strings.Fields(words.Normal(text))
	return len(all) <= 3 && !words.HasDigit(text) && slices.ContainsFunc(all, func(word string) bool {
		return stateWords[word] || captioned && words.HasOpposite(word) || len(word) > 4 && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "able"))
	})
}

// rivals finds two different amounts among a subject's texts, either of which the expected value could be about.
func rivals(texts []string, expected string) (first, second string, found bool) {
	want, ok := quantity.Whole(expected)
	if !ok {
		return "", "", false
	}
	var seen []quantity.Quantity
	for _, text := range texts {
		q, ok := quantity.Whole(text)
		if !ok || want.Unit != "" && q.Unit != want.Unit {
			continue
		}
		for _, other := range seen {
			if order, sure := q.Compare(other); other.Unit == q.Unit && (order != 0 || !sure) {
				return other.Text, q.Text, true
			}
		}
		seen = append(seen[:min(len(seen), mostUnits)], q)
	}
	return "", "", false
}

// mostUnits keeps that search linear: texts that agree with all before them can differ only in their units.
const mostUnits = 8
