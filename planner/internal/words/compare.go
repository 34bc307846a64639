package words

import (
	"slices"
	"strings"
)

// Phrase is a label prepared for comparison.
type Phrase struct {
	Normal          string
	Stems, Concepts []string
	// marks has a bit for how each stem and concept starts.
	marks uint64
}

// NewPhrase prepares a normal text.
func NewPhrase(normal string) *Phrase {
	all := allStems(normal)
	p := &Phrase{Normal: normal, Concepts: conceptsOf(all), marks: mark(normal)}
	p.Stems = dropStopWords(all)
	for _, list := range [...][]string{p.Stems, p.Concepts} {
		for _, word := range list {
			p.marks |= mark(word)
		}
	}
	return p
}

// mark picks a bit by a text's first two letters.
func mark(text string) uint64 {
	if text == "" {
		return 0
	}
	hash := uint(text[0]) * 11
	if rest := strings.TrimPrefix(text[1:], " "); rest != "" {
		hash += uint(rest[0])
	}
	return 1 << (hash % 64)
}

// MayShare is a quick test. Phrases that fail it have no word or synonym in common.
func (p *Phrase) MayShare(other *Phrase) bool { return p.marks&other.marks != 0 }

// Spaced is false for scripts whose every character is a word here, so that their order is all that gives them meaning.
func (p *Phrase) Spaced() bool {
	return !strings.ContainsFunc(p.Normal, func(r rune) bool { return r >= 0x2e80 && r < 0xa000 || r >= 0xe00 && r < 0xe80 })
}

// Likeness is how close a label is to the wanted one.
type Likeness uint8

// The degrees of likeness, from the least.
const (
	Unlike      Likeness = iota
	SynonymPart          // it has the wanted words or their synonyms, and more
	Part                 // it has the wanted words, and more
	Kin                  // see Loosely
	Misspelt
	Synonym
	Reordered
	SameWords // but for accents, endings and articles
	SameLetters
)

// Comparison is how a label differs from the wanted one.
type Comparison struct {
	Wanted, Found *Phrase
	Likeness      Likeness
	// Lost are the concepts that only the wanted label has, and Gained those that only the other has.
	Lost, Gained []string
	// Veto is why the two cannot mean the same however alike they are, and Word is the concept to blame.
	Veto Veto
	Word string
}

// Compare is the one comparison of two labels, for matching a step to a screen and for healing.
func Compare(wanted, found *Phrase) Comparison {
	c := Comparison{Wanted: wanted, Found: found, Likeness: likeness(wanted, found)}
	switch {
	case c.Likeness == SameLetters:
	case Reversed(wanted.Normal, found.Normal):
		c.Veto = Reversal
	case len(wanted.Stems) == 1 && (derived(found.Normal, wanted.Normal) || len(found.Stems) == 1 && derived(wanted.Normal, found.Normal)):
		c.Veto, c.Word = OtherForm, wanted.Stems[0]
	case c.Likeness < Kin:
		c.Lost, c.Gained = lacking(wanted.Concepts, found.Concepts), lacking(found.Concepts, wanted.Concepts)
		c.findVeto()
	}
	return c
}

func likeness(a, b *Phrase) Likeness {
	if len(a.Stems) == 0 || len(b.Stems) == 0 {
		return Unlike
	}
	anyOrder := func(words []string) bool {
		return a.Spaced() && !slices.ContainsFunc(words, func(word string) bool { return isDigit(word[0]) })
	}
	switch {
	case Same(a.Normal, b.Normal):
		return SameLetters
	case sameRun(a.Stems, b.Stems) && keepsAccents(a, b):
		return SameWords
	case len(a.Stems) == len(b.Stems) && Subset(a.Stems, b.Stems) && anyOrder(a.Stems) && keepsAccents(a, b):
		return Reordered
	case Subset(a.Stems, b.Stems) && !keepsAccents(a, b):
		return Unlike
	case slices.Equal(a.Concepts, b.Concepts), len(a.Concepts) == len(b.Concepts) && Subset(a.Concepts, b.Concepts) && Subset(b.Concepts, a.Concepts) && anyOrder(a.Concepts):
		return Synonym
	case slip(a.Normal, b.Normal):
		return Misspelt
	case Subset(a.Stems, b.Stems) && (a.Spaced() || Has(b.Normal, a.Normal)):
		return Part
	case Subset(a.Concepts, b.Concepts) && a.Spaced():
		return SynonymPart
	}
	return Unlike
}

func sameRun(a, b []string) bool {
	return a[0][0] == b[0][0] && (slices.Equal(a, b) || len(a) != len(b) && Same(strings.Join(a, " "), strings.Join(b, " ")))
}

// keepsAccents holds a label to the accents that were written. A step may leave them off, but one that has them means them.
func keepsAccents(wanted, found *Phrase) bool {
	return isASCII(wanted.Normal) || !slices.ContainsFunc(strings.Fields(wanted.Normal), func(word string) bool {
		return Plain(word) != word && !strings.Contains(found.Normal, word)
	})
}

// Subset reports whether whole has each of the words, of which there must be some.
func Subset(part, whole []string) bool {
	return len(part) > 0 && !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
}

// shortestSlip keeps "form" from "from" and "trial" from "trail".
const shortestSlip = 7

// slip reports whether two normal texts differ only inside a long word, by two letters swapped, a letter doubled or a vowel dropped.
// Other edits too often make another word: "contact", "contract".
func slip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(b)-len(a) > 1 || i == len(b) || !isASCII(b) || b[i] < 'a' {
		return false
	}
	start := strings.LastIndexByte(b[:i], ' ') + 1
	word, _, _ := strings.Cut(b[start:], " ")
	switch {
	case len(word) < shortestSlip || i < start+2:
		return false
	case len(a) < len(b):
		return a[i:] == b[i+1:] && (b[i] == b[i-1] || strings.IndexByte("aeiou", b[i]) >= 0 && i+2 < start+len(word))
	}
	return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

// Loosely also pairs off the phrases that apps swap for one another, as "Place order" and "Complete purchase".
// Light concepts are left out of a whole name that is not in the table with them. With commands, the labels' first words may be verbs.
func (c Comparison) Loosely(light func(concept string) bool, commands bool) Comparison {
	if c.Likeness >= Kin || c.Veto == Reversal {
		return c
	}
	whole := func(p *Phrase) string {
		if name := strings.Join(p.Concepts, " "); kinNames()[name] != nil {
			return name
		}
		return strings.Join(slices.DeleteFunc(slices.Clone(p.Concepts), light), " ")
	}
	if kinNames().together(whole(c.Wanted), whole(c.Found)) {
		return Comparison{Wanted: c.Wanted, Found: c.Found, Likeness: Kin}
	}
	before := len(c.Lost) + len(c.Gained)
	c.pairOff(kin(), runs(c.Wanted.Concepts, len(c.Wanted.Concepts)), runs(c.Found.Concepts, len(c.Found.Concepts)))
	if commands && slices.ContainsFunc(c.Wanted.Concepts[min(1, len(c.Wanted.Concepts)):], func(object string) bool { return !stopWords[object] && !slices.Contains(c.Lost, object) }) {
		c.pairOff(kinVerbs(), runs(c.Wanted.Concepts, 1), runs(c.Found.Concepts, 1))
	}
	if len(c.Lost)+len(c.Gained) < before {
		c.Likeness = Kin
		c.findVeto()
	}
	return c
}

// longestKin is the most concepts in a phrase of the table.
const longestKin = 4

// runs lists the phrases that start among the first few concepts, the longest first.
func runs(concepts []string, starts int) (all [][]string) {
	for size := longestKin; size > 0; size-- {
		for at := 0; at < starts && at+size <= len(concepts); at++ {
			all = append(all, concepts[at:at+size])
		}
	}
	return all
}

// pairOff takes the phrases that share a group out of Lost and Gained. No word serves in two pairs.
func (c *Comparison) pairOff(index groupIndex, wanted, found [][]string) {
	for _, a := range wanted {
		key := strings.Join(a, " ")
		if index[key] == nil {
			continue
		}
		for _, b := range found {
			if index.together(key, strings.Join(b, " ")) && Subset(a, slices.Concat(c.Lost, b)) && Subset(b, slices.Concat(c.Gained, a)) {
				c.Lost, c.Gained = lacking(c.Lost, a), lacking(c.Gained, b)
			}
		}
	}
}
