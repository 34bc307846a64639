package words

import (
	"regexp"
	"slices"
	"strings"
)

// clauseEnd is punctuation past which a negation does not reach.
var clauseEnd = regexp.MustCompile(`[.,](?:\s|$)|[;!?\n•·|。，！？]|\s[-–—]\s|\s(?:but|so|unless|until|or else)\s`)

var (
	// deniesWhatFollows finds a negation whose reach is the rest of its clause, or an empty search that echoes its query.
	deniesWhatFollows = regexp.MustCompile(`(?:^| )(?:not|never|cannot|(?:ca|wo|do|does|did|is|are|was|were|has|have|could|would|should)nt|unable|nothing|neither|nor|no longer|` +
		`(?:fail|fails|failed|failure|impossible|refused) to|(?:error|problem|trouble) (?:while |when )?\w+ing|(?:no|0|zero)(?: \w+){1,3} (?:for|match|matches|matching|matched|named|called|with|containing)|` +
		`nicht|keine?|nie|não|pas|nunca|không|не)(?: |$)`)
	// deniesItsSubject finds the predicate in "Milk could not be added".
	deniesItsSubject = regexp.MustCompile(`^(?:\d+ )?(?:(?:is|are|was|were|has|have|had|does|do|did|could|will) )?` +
		`(?:not|never|cannot|no longer|failed|unsuccessful|(?:ca|wo|does|did|is|are|was|were|has|have|could)nt)(?: |$)`)
	// newLabel is a capital negation in mid-text, which starts a label that was joined on: "Wi-Fi Not connected".
	newLabel = regexp.MustCompile(`(\S) (Not|Never|No|Failed|Cannot) (\p{Ll})`)
)

// Denies reports whether a text has a normal phrase only where it negates it:
// "Order could not be placed" says neither "placed" nor "order".
func Denies(text, phrase string) bool {
	var all []string
	var clauseOf []int
	for i, clause := range clauseEnd.Split(newLabel.ReplaceAllString(text, "$1\n$2 $3"), -1) {
		for word := range strings.FieldsSeq(Normal(clause)) {
			all, clauseOf = append(all, word), append(clauseOf, i)
		}
	}
	wanted, denied := strings.Fields(phrase), false
	// The "No" of "Order No 1234" is a number's, and the figure of "Not sent: 3" is not denied.
	figure := !slices.ContainsFunc(wanted, func(word string) bool { return !isDigit(word[0]) && Worded(word) })
	for from := 0; len(wanted) > 0 && from+len(wanted) <= len(all); from++ {
		to := from + len(wanted)
		if !slices.Equal(all[from:to], wanted) {
			continue
		}
		start, end := from, to
		for start > 0 && clauseOf[start-1] == clauseOf[from] && from-start < longestReach {
			start--
		}
		for end < len(all) && clauseOf[end] == clauseOf[to-1] && end-to < longestReach {
			end++
		}
		adjacent := start < from && negations[all[from-1]] && (!figure || all[from-1] != "no") || !figure && from-start == 2 && all[start] == "out" && all[start+1] == "of"
		earlier := deniesWhatFollows.MatchString(strings.Join(all[start:from], " ")) && (!figure || !strings.Contains(text, ": "))
		if !adjacent && !earlier && !deniesItsSubject.MatchString(strings.Join(all[to:end], " ")) {
			return false
		}
		denied = true
	}
	return denied
}

// longestReach is how many words away a negation may stand.
const longestReach = 12
