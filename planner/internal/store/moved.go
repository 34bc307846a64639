package store

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A test's lock, memory and cache are kept under its path or id. When that changes they must follow it,
// or its next pass would accept whatever its steps then match. They are recognised by the steps that they hold.

// Owner is a test, as far as it takes to tell which stored plan is its own.
type Owner struct {
	ID, File string
	Steps    []string
}

// Move says that a test takes over the plans that were kept under another name.
type Move struct {
	Test Owner
	// From is a file's absolute path, or in the cache a test's id.
	From string
	// abandoned means that no test has a use for From any more.
	abandoned bool
}

// Tree lists what a project holds. Its functions are called only if some test may have moved.
type Tree struct {
	// Locks are the paths of all lock files.
	Locks func() []string
	// Tests are all the tests. complete is false if some could not be loaded.
	Tests func() (tests []Owner, complete bool)
}

// storage is one kind of place in which plans are kept by name.
type storage interface {
	nameOf(test Owner) string
	names() []string
	// clauses are the distinct steps of the plans under a name.
	clauses(name string) []string
	move(moves []Move) error
}

// FollowMoves gives renamed and moved tests their locks and accepted targets, if any of the tests lacks its own.
func (s Store) FollowMoves(tests []Owner, tree Tree) (done []Move, _ error) {
	var accepted storage = targetFiles{s}
	if s.Memory == "" && s.Cache != "" {
		accepted = cachedPlans(s)
	}
	if s.Memory != "" || s.Cache != "" {
		// A test whose accepted targets are in place has not moved, and looking for locks walks the whole project.
		if tests = lacking(accepted, tests); len(tests) == 0 {
			return nil, nil
		}
	}
	for _, place := range []storage{lockFiles{s, tree.Locks}, accepted} {
		if len(findMoves(place, tests, tree)) == 0 {
			continue
		}
		if err := s.exclusively(func() error {
			moves := findMoves(place, tests, tree) // again, since a parallel run may have made them
			done = append(done, moves...)
			return place.move(moves)
		}); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// MovedLocks finds the locks that tests have left behind, and changes nothing.
func (s Store) MovedLocks(tests []Owner, tree Tree) []Move {
	return findMoves(lockFiles{s, tree.Locks}, tests, tree)
}

// lacking picks the tests that have no plan, or one with steps that are not theirs.
func lacking(place storage, tests []Owner) []Owner {
	return slices.DeleteFunc(slices.Clone(tests), func(test Owner) bool {
		own := place.clauses(place.nameOf(test))
		return len(own) > 0 && wordsOfTest(test).count(wordsOfEach(own)) == len(own)
	})
}

func findMoves(place storage, selected []Owner, tree Tree) []Move {
	if selected = lacking(place, selected); len(selected) == 0 {
		return nil
	}
	plans := map[string][][]string{}
	for _, name := range place.names() {
		plans[name] = wordsOfEach(place.clauses(name))
	}
	if len(match(place, plans, selected)) == 0 {
		return nil
	}
	// Only the whole project can say whether a plan still has its test, and which others may claim it.
	all, complete := tree.Tests()
	moves := match(place, plans, append(all, selected...))
	for i := range moves {
		moves[i].abandoned = moves[i].abandoned && complete
	}
	return moves
}

// match gives a test the plan that shares most steps with it, if those are at least half
// of that plan's, and more than the plan shares with its owner or the test with its own.
func match(place storage, plans map[string][][]string, tests []Owner) (moves []Move) {
	owners, words, kept := map[string]Owner{}, map[string]testWords{}, map[string]int{}
	for _, test := range tests {
		if name := place.nameOf(test); words[name].steps == nil {
			owners[name], words[name] = test, wordsOfTest(test)
			kept[name] = words[name].count(plans[name])
		}
	}
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(plans)), func(name string) bool { return kept[name] == len(plans[name]) })
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		if kept[name] > 0 && kept[name] == len(plans[name]) {
			continue
		}
		best, bestRank := "", []int{}
		for _, other := range free {
			shared := words[name].count(plans[other])
			if 2*shared < len(plans[other]) || shared <= kept[other] || shared <= kept[name] {
				continue
			}
			// The rows of a table, and copies of a test, have the same steps. Their names tell them apart.
			if rank := []int{shared, -len(plans[other]), likeness(name, other)}; slices.Compare(rank, bestRank) > 0 {
				best, bestRank = other, rank
			}
		}
		if best != "" {
			_, owned := owners[best]
			moves = append(moves, Move{Test: owners[name], From: best, abandoned: !owned})
		}
	}
	return moves
}

// likeness counts the words that two names share.
func likeness(a, b string) (shared int) {
	others := wordsOf(b)
	for _, word := range wordsOf(a) {
		if at := slices.Index(others, word); at >= 0 {
			shared, others = shared+1, slices.Delete(others, at, at+1)
		}
	}
	return shared
}

// testWords are the words of each of a test's steps.
type testWords struct {
	steps [][]string
	has   map[string]bool
}

func wordsOfTest(test Owner) testWords {
	t := testWords{wordsOfEach(test.Steps), map[string]bool{}}
	for _, word := range slices.Concat(t.steps...) {
		t.has[word] = true
	}
	return t
}

// count is how many of the clauses stand in the test. A stored clause is part of a step, without its value.
func (t testWords) count(clauses [][]string) (found int) {
	for _, clause := range clauses {
		missing := slices.ContainsFunc(clause, func(word string) bool { return !t.has[word] })
		if !missing && slices.ContainsFunc(t.steps, func(step []string) bool { return inOrder(clause, step) }) {
			found++
		}
	}
	return found
}

func inOrder(some, all []string) bool {
	for _, word := range all {
		if len(some) > 0 && some[0] == word {
			some = some[1:]
		}
	}
	return len(some) == 0
}

func wordsOfEach(texts []string) [][]string {
	each := make([][]string, len(texts))
	for i, text := range texts {
		each[i] = wordsOf(text)
	}
	return each
}

var (
	apostrophes = strings.NewReplacer("'", "", "’", "")
	ending      = regexp.MustCompile(`(?:p?ing|p?ed|es|s|e)$`)
)

// wordsOf evens out what a stored clause does not keep: case, marks, and the form of a verb, as in "tapping".
func wordsOf(text string) []string {
	words := strings.FieldsFunc(apostrophes.Replace(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for i, word := range words {
		words[i] = strings.TrimRight(ending.ReplaceAllString(word, ""), "ps")
	}
	return words
}
