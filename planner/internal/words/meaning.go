package words

import (
	"slices"
	"strings"
)

// Conflict is the check that every inexact match must pass. It reports a word
// by which found means something other than wanted: a negation, an opposite,
// another number, or a drastic word that only one of them has.
func Conflict(wanted, found string) (word string, changes bool) {
	wanted, found = Normal(wanted), Normal(found)
	concept, changes := ConflictOf(Concepts(wanted), Concepts(found))
	for _, written := range strings.Fields(found + " " + wanted) {
		if changes && slices.Contains(Concepts(written), concept) {
			return written, true
		}
	}
	return concept, changes
}

// ConflictOf is Conflict for texts already turned into Concepts.
func ConflictOf(wanted, found []string) (concept string, changes bool) {
	added, lost := lacking(found, wanted), lacking(wanted, found)
	for _, a := range added {
		for _, l := range lost {
			if opposed(a, l) || isDigit(a[0]) && isDigit(l[0]) {
				return a, true
			}
		}
	}
	for _, word := range slices.Concat(added, lost) {
		if negations[word] || drastic[word] {
			return word, true
		}
	}
	for _, l := range lost {
		if isDigit(l[0]) {
			return l, true
		}
	}
	return "", false
}

// lacking is the words of a that b does not have.
func lacking(a, b []string) []string {
	var missing []string
	for _, word := range a {
		if !slices.Contains(b, word) {
			missing = append(missing, word)
		}
	}
	return missing
}

var rivals = indexRivals()

// indexRivals maps a concept to the groups of opposites that it is in.
func indexRivals() map[string][]int {
	index := map[string][]int{}
	for i, group := range opposites {
		for name := range strings.SplitSeq(group, ", ") {
			concept := strings.Join(Concepts(Normal(name)), "")
			index[concept] = append(index[concept], i)
		}
	}
	return index
}

func opposed(a, b string) bool {
	for _, prefix := range negatingPrefixes {
		if len(a) > 2 && len(b) > 2 && (a == prefix+b || b == prefix+a) {
			return true
		}
	}
	return slices.ContainsFunc(rivals[a], func(group int) bool { return slices.Contains(rivals[b], group) })
}

// Negates reports whether one of the concepts is a negation.
func Negates(concepts []string) bool {
	return slices.ContainsFunc(concepts, func(concept string) bool { return negations[concept] })
}

// HasOpposite reports whether a word is one of a set of choices that exclude each other, as "online" is.
func HasOpposite(word string) bool { return len(rivals[strings.Join(Concepts(word), "")]) > 0 }
