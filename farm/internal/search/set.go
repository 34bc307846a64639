package search

import (
	"slices"
	"sort"
)

// A set holds positions as bits, 64 to a word, and leaves out the words that have none.
// So a term of one job takes one word, and two common terms are compared 64 jobs at a time.
type set struct {
	term  string
	words []word // by number
}

type word struct{ number, bits uint64 }

// findWord returns where the word with this number is, or belongs.
func findWord(words []word, number uint64) (at int, found bool) {
	if at = len(words) - 1; at < 0 || words[at].number != number { // it is mostly the last
		at = sort.Search(len(words), func(i int) bool { return words[i].number >= number })
	}
	return at, at < len(words) && words[at].number == number
}

func (s *set) add(position uint64) {
	at, found := findWord(s.words, position/64)
	if !found {
		s.words = slices.Insert(s.words, at, word{number: position / 64})
	}
	s.words[at].bits |= 1 << (position % 64)
}

func (s *set) remove(position uint64) {
	if at, found := findWord(s.words, position/64); found {
		if s.words[at].bits &^= 1 << (position % 64); s.words[at].bits == 0 {
			s.words = slices.Delete(s.words, at, at+1)
		}
	}
}
