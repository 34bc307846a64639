package words

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed synonyms.txt
var table string

// groups lists the lines of one section of the table, each as its phrases.
func groups(section string) [][]string {
	_, body, _ := strings.Cut(table, "\n["+section+"]\n")
	body, _, _ = strings.Cut(body, "\n[")
	var all [][]string
	for line := range strings.SplitSeq(body, "\n") {
		if line != "" && line[0] != '#' {
			all = append(all, strings.Split(line, ", "))
		}
	}
	return all
}

// mapping reads a section whose lines are "these, phrases: those, phrases".
func mapping(section string) map[string][]string {
	all := map[string][]string{}
	for _, group := range groups(section) {
		from, to, _ := strings.Cut(strings.Join(group, ", "), ": ")
		for key := range strings.SplitSeq(from, ", ") {
			all[key] = strings.Split(to, ", ")
		}
	}
	return all
}

// synonym is a run of stems and the concept that it stands for.
type synonym struct {
	stems   []string
	concept string
}

var (
	// synonyms holds every name of [same] under its first stem, the longest first.
	synonyms   = indexSynonyms()
	onlyBeside = mapping("beside")
	senses     = mapping("senses")
	measures   = mapping("units")
	opposites  = indexGroups("opposites")

	// Only healing needs these.
	kin          = sync.OnceValue(func() groupIndex { return indexGroups("kin") })
	kinVerbs     = sync.OnceValue(func() groupIndex { return indexGroups("kin verbs") })
	kinNames     = sync.OnceValue(func() groupIndex { return indexGroups("kin names") })
	falseFriends = sync.OnceValue(func() [][]string { return groups("false friends") })
	topics       = sync.OnceValue(func() groupIndex { return indexGroups("topics") })
)

func indexSynonyms() map[string][]synonym {
	index := map[string][]synonym{}
	for _, names := range groups("same") {
		concept := strings.Join(allStems(Normal(names[0])), "")
		for _, name := range names {
			stems := allStems(Normal(name))
			index[stems[0]] = append(index[stems[0]], synonym{stems, concept})
			if joined := strings.Join(stems, ""); len(stems) == 2 && isASCII(joined) {
				index[joined] = append(index[joined], synonym{[]string{joined}, concept})
			}
		}
	}
	for _, list := range index {
		slices.SortStableFunc(list, func(a, b synonym) int { return len(b.stems) - len(a.stems) })
	}
	return index
}

// groupIndex gives the groups that a phrase is in, by its concepts.
type groupIndex map[string][]int

func indexGroups(section string) groupIndex {
	index := groupIndex{}
	for i, group := range groups(section) {
		for _, phrase := range group {
			key := strings.Join(Concepts(Normal(phrase)), " ")
			index[key] = append(index[key], i)
			if onlyBeside[phrase] != nil && key != phrase {
				index[phrase] = append(index[phrase], i) // as it is among other words
			}
		}
	}
	return index
}

// together reports whether two phrases share a group.
func (index groupIndex) together(a, b string) bool {
	return slices.ContainsFunc(index[a], func(group int) bool { return slices.Contains(index[b], group) })
}

// Akin reports whether two concepts are the same, or are swapped for one another by apps.
func Akin(a, b string) bool { return a == b || kin().together(a, b) }

// SameTopic reports whether one sort of screen deals with both concepts, as a library's does with loans and books.
func SameTopic(a, b string) bool { return topics().together(a, b) }

// FalseFriends reports whether two normal texts are different controls when an app shows one in place of the other.
func FalseFriends(a, b string) bool {
	return a != b && slices.ContainsFunc(falseFriends(), func(group []string) bool { return slices.Contains(group, a) && slices.Contains(group, b) })
}

// Measure is what a unit measures, as "weight" for "kg", or "".
func Measure(unit string) string { return strings.Join(measures[unit], "") }
