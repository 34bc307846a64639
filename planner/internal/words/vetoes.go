package words

import (
	"slices"
	"strings"
)

// Veto is a difference between two labels that nothing makes up for.
type Veto uint8

// The vetoes.
const (
	NoVeto      Veto = iota
	Negation         // "Don't save"
	Opposite         // "Sign out" for "Sign in"
	Reversal         // "EUR to USD" for "USD to EUR"
	OtherNumber      // "Plan 2" for "Plan 1"
	OtherForm        // "Following" for "Follow"
	Destructive      // "Delete all" for "Delete"
)

// Conflict reports the word, as it is written, by which found means something other than wanted.
func Conflict(wanted, found string) (word string, changes bool) {
	c := Compare(NewPhrase(Normal(wanted)), NewPhrase(Normal(found)))
	return c.Written(c.Word), c.Veto != NoVeto
}

// Written is the word of either label that a concept stands for.
func (c Comparison) Written(concept string) string {
	for written := range strings.FieldsSeq(c.Found.Normal + " " + c.Wanted.Normal) {
		if slices.Contains(Concepts(written), concept) {
			return written
		}
	}
	return concept
}

// ConflictOf is Conflict for texts already turned into Concepts.
func ConflictOf(wanted, found []string) (concept string, changes bool) {
	veto, concept := vetoOf(lacking(wanted, found), lacking(found, wanted))
	return concept, veto != NoVeto
}

func (c *Comparison) findVeto() {
	// The "report" of "Sales report" reports nobody.
	things := func(concepts []string, in *Phrase) []string {
		return slices.DeleteFunc(slices.Clone(concepts), func(word string) bool {
			return nounsToo[word] && in.Concepts[0] != word && !Has(in.Normal, "and "+word)
		})
	}
	c.Veto, c.Word = vetoOf(things(c.Lost, c.Wanted), things(c.Gained, c.Found))
	if c.Veto == NoVeto && c.Likeness == Part && Negates(c.Found.Stems) && !Negates(c.Wanted.Stems) {
		c.Veto, c.Word = Negation, "not" // it is part of a concept, as in "Not now"
	}
}

func vetoOf(lost, gained []string) (Veto, string) {
	for _, g := range gained {
		for _, l := range lost {
			if opposed(g, l) {
				return Opposite, g
			} else if isDigit(g[0]) && isDigit(l[0]) {
				return OtherNumber, g
			}
		}
	}
	for _, word := range slices.Concat(gained, lost) {
		if negations[word] {
			return Negation, word
		} else if drastic[word] {
			return Destructive, word
		}
	}
	if at := slices.IndexFunc(lost, func(word string) bool { return isDigit(word[0]) }); at >= 0 {
		return OtherNumber, lost[at]
	}
	return NoVeto, ""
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

func opposed(a, b string) bool {
	for _, prefix := range negatingPrefixes {
		if len(a) > 2 && len(b) > 2 && (a == prefix+b || b == prefix+a) {
			return true
		}
	}
	return opposites.together(a, b)
}

// derived reports whether a text has the word only in a longer form with another meaning, as "following" is of "follow".
func derived(text, word string) bool {
	found := false
	for other := range strings.SplitSeq(text, " ") {
		switch ending, ok := strings.CutPrefix(other, word); {
		case !ok:
		case ending == "" || ending == "s":
			return false
		case strings.HasPrefix(ending, "ing") || strings.HasPrefix(ending, "ion"):
			found = true
		}
	}
	return found
}

// Reversed reports whether two normal texts have the same word on opposite sides of a "to" or "from".
func Reversed(a, b string) bool {
	crosses := func(side, same, other string) bool {
		return slices.ContainsFunc(strings.Fields(side), func(word string) bool { return !stopWords[word] && Has(other, word) && !Has(same, word) })
	}
	return slices.ContainsFunc(pivots, func(pivot string) bool {
		beforeA, afterA, inA := Around(a, pivot)
		if !inA {
			return false
		}
		beforeB, afterB, inB := Around(b, pivot)
		return inB && crosses(beforeA, beforeB, afterB) && crosses(afterA, afterB, beforeB)
	})
}

// Negates reports whether one of the concepts is a negation.
func Negates(concepts []string) bool {
	return slices.ContainsFunc(concepts, func(concept string) bool { return negations[concept] })
}

// HasOpposite reports whether a word is one of a set of choices that exclude each other, as "online" is.
func HasOpposite(word string) bool { return opposites[strings.Join(Concepts(word), " ")] != nil }

// IsDrastic reports whether a concept changes what a control does, whatever stands beside it.
func IsDrastic(concept string) bool { return drastic[concept] }
