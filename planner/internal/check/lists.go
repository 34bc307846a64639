package check

import (
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// wholeList judges a check on all the items of a collection.
func (k *checker) wholeList() match.Result {
	list := k.CollectionOf(k.Args[0])
	if named := k.ListAt(k.Target); len(named.Items) > 0 {
		list = named
	} else if len(k.Each) > 0 {
		list = k.listWith(k.Each[0], list)
	}
	if len(list.Items) == 0 {
		return match.Result{Outcome: match.Absent, Message: "No one list on screen could be meant. Name the texts that it should show", Rank: 1}
	}
	var r match.Result
	switch k.Verb {
	case grammar.Only:
		r = k.only(list.Items)
	case grammar.Sequence:
		r = k.sequence(list.Items)
	case grammar.Sorted:
		r = k.sorted(list.Items)
	default:
		r = k.every(list.Items)
	}
	if r.Outcome == match.Pass && (k.Verb == grammar.Only || k.Place < 0) && !k.Whole(list) {
		return cannotTell(nil, "The list may go on past the screen, so there is no telling what else it has")
	}
	if r.Outcome == match.Mismatch {
		r.Rank = rankOffSight // it says more than a reading that takes the words for a label
	}
	return r
}

// otherList is a word by which the step picks its list, and which the screen does not bear out, or "".
// A plain word such as "history" need not be on screen, unless it is that of a link or tab that is not open.
func (k *checker) otherList() string {
	for _, word := range k.Which {
		normal, leads := words.Normal(k.Fill(word)), false
		shown := words.Has(words.Normal(k.Title), normal) || k.IsCalled(k.CollectionOf(normal), words.Stem(normal)) || slices.ContainsFunc(k.Texts, func(t *layout.Node) bool {
			if _, has := words.Inflected(t.Text, normal, false); !has || !t.Available() {
				return false
			}
			away := k.ItemOf(t) == nil && k.onlyLeads(t)
			leads = leads || away && t.Text == normal && k.IsTab(t.Thing()) && k.marksSelection(t.Thing())
			return !away || !k.marksSelection(t.Thing()) && k.IsTab(t.Thing())
		})
		if !shown && normal != "" && (leads || k.nameIn(word) != "" && !grammar.IsContent(normal) || strings.HasSuffix(normal, "ed")) {
			return word
		}
	}
	return ""
}

// listWith is the collection that has an item, or else the usual one.
func (k *checker) listWith(item []grammar.Target, usual layout.Collection) layout.Collection {
	if len(k.itemsWith(usual.Items, item)) > 0 {
		return usual
	}
	// A list of one has nothing to be like, and a list that the screen does not lead with may be the one meant.
	for _, list := range k.Collections() {
		if len(k.itemsWith(list.Items, item)) > 0 {
			return list
		}
	}
	if seen := k.sightings(item); len(seen) > 0 && len(usual.Items) == 0 && k.Verb == grammar.Only && len(k.Each) == 1 && seen[0].Node.Thing().Role != screen.RoleButton {
		return layout.Collection{Items: []*layout.Node{seen[0].Node.Thing()}}
	}
	return usual
}

// itemsWith lists the places of the items that show a subject. Those that have it as a whole text outdo those that mention it.
func (k *checker) itemsWith(items []*layout.Node, subject []grammar.Target) []int {
	seen := k.sightings(subject)
	if t := match.Principal(subject); t.Quoted { // "Milk chocolate" is another item than "Milk"
		seen = slices.DeleteFunc(seen, func(c match.Candidate) bool {
			more := len(k.extraAfter(c.Text, k.Label(t)))
			return more > 0 && more <= mostCompound
		})
	}
	for _, least := range [...]int{match.GradeSpelling, 0} {
		var places []int
		for i, item := range items {
			if slices.ContainsFunc(seen, func(c match.Candidate) bool { return item.Holds(c.Node) && c.Grade >= least }) {
				places = append(places, i)
			}
		}
		if len(places) > 0 {
			return places
		}
	}
	return nil
}

func (k *checker) titleOf(item *layout.Node) string {
	texts := k.TextsIn(item)
	at := max(0, slices.IndexFunc(texts, func(t *layout.Node) bool {
		return t.Role != screen.RoleImage && len(t.Text) > 2 && hasLetter(t.Text) && len(k.TextsIn(t)) == 1
	}))
	return match.FirstLine(texts[at].Name)
}

func (k *checker) only(items []*layout.Node) match.Result {
	named := make([]bool, len(items))
	for _, subject := range k.Each {
		places := k.itemsWith(items, subject)
		if len(places) == 0 {
			return mismatch(nil, "The list has no %s", k.Describe(subject))
		}
		for _, at := range places {
			named[at] = true
		}
	}
	if at := slices.Index(named, false); at >= 0 {
		return mismatch(items[at], "The list also has %q", k.titleOf(items[at]))
	}
	if len(items) == 1 {
		return k.ifComplete(pass(items[0])) // the next step may call it "it"
	}
	return k.ifComplete(pass(nil))
}

func (k *checker) sequence(items []*layout.Node) match.Result {
	last := -1
	for i, subject := range k.Each {
		places := k.itemsWith(items, subject)
		at := slices.IndexFunc(places, func(place int) bool { return place > last })
		switch {
		case len(places) == 0:
			return mismatch(nil, "The list has no %s", k.Describe(subject))
		case at < 0:
			return mismatch(items[places[0]], "%s does not come after %s", k.Describe(subject), k.Describe(k.Each[i-1]))
		}
		if want := map[int]int{1: i, -1: len(items) - len(k.Each) + i}[k.Place]; k.Place != 0 && places[at] != want {
			return mismatch(items[places[at]], "%s is number %d in the list, not %d", k.Describe(subject), places[at]+1, want+1)
		}
		last = places[at]
	}
	return pass(nil)
}

// linesOf are the texts of an item, with joined ones taken apart.
func (k *checker) linesOf(item *layout.Node) []string {
	var lines []string
	for _, t := range k.TextsIn(item) {
		if text := k.currentText(t); t.Available() && text != "" {
			lines = append(lines, strings.Split(text, "\n")...)
		}
	}
	return slices.Compact(lines)
}

func (k *checker) every(items []*layout.Node) match.Result {
	var controls []match.Candidate
	if k.Other != nil {
		controls = k.sightings(k.Other)
	}
	term := k.searchTerm()
	for _, item := range items {
		has := k.hasAttribute(item, term)
		if slices.ContainsFunc(controls, func(c match.Candidate) bool { return item.Holds(c.Node) }) {
			has = yes
		}
		if has != answerOf(!k.Negated) {
			return mismatch(item, "%q shows %q", k.titleOf(item), shorten(strings.Join(k.linesOf(item), ", ")))
		}
	}
	r := pass(nil)
	r.Negative = true // an item that breaks the rule may still be on its way
	return r
}

// searchTerm is the expected value if a field holds it, or "". What a search box holds may be a part of a word.
func (k *checker) searchTerm() string {
	term := words.Normal(k.Fill(k.Value))
	if k.Op != grammar.Contains || !slices.ContainsFunc(k.All(grammar.Field), func(f *layout.Node) bool { return words.Normal(f.Value) == term }) {
		return ""
	}
	return term
}

func (k *checker) hasAttribute(item *layout.Node, term string) answer {
	lines, expected := k.linesOf(item), k.Fill(k.Value)
	if want, ok := quantity.One(expected); ok && k.Op >= grammar.Above {
		key := words.Stem(k.Args[0])
		if want.Money() {
			key = "price"
		}
		if amount, found := amountIn(lines, key); found {
			return compareAmounts(k.Op, amount.Text, want.Text)
		}
		return unsure
	}
	if has, known := hasKind(lines, k.Attribute); known {
		return answerOf(has)
	}
	if k.Attribute == "name" || k.Attribute == "title" {
		return answerOf(slices.ContainsFunc(lines, hasLetter))
	}
	if term != "" {
		return answerOf(slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(words.Normal(line), term) }))
	}
	return k.anyOf(lines, expected, false)
}

// isEmpty judges "the list is empty" and "the cart is empty", whose subject is no field.
func (k *checker) isEmpty(subject []grammar.Target) match.Result {
	thing := words.Normal(match.Principal(subject).Label)
	list := k.CollectionOf(thing[strings.LastIndexByte(thing, ' ')+1:])
	says := k.saysEmpty(grammar.Target{}) || k.saysEmpty(grammar.Target{Label: thing}) || slices.ContainsFunc(k.Texts, func(t *layout.Node) bool {
		return t.Available() && t.Owner == nil && strings.HasPrefix(t.Text, "no ") && strings.Count(t.Text, " ") < 6
	})
	switch {
	case len(list.Items) > 0 && !says && k.Negated:
		return pass(nil)
	case len(list.Items) > 0 && (!says || k.IsCalled(list, words.Stem(thing))):
		return mismatch(list.Items[0], "The list has %s, the first of them %q", plural(len(list.Items), "item"), k.titleOf(list.Items[0]))
	case k.Negated:
		return cannotTell(nil, "No list with items is on screen")
	case says || len(k.Collections()) == 0 && k.History.ever("a list", func(s *screen.Screen) bool { return len(layout.New(s).Collections()) > 0 }) && k.showsPlace(subject):
		return k.ifComplete(pass(nil))
	}
	return cannotTell(nil, "Nothing on screen shows that %s is empty. Check a text that it shows when it is", k.Describe(subject))
}

func (k *checker) showsPlace(subject []grammar.Target) bool {
	return slices.ContainsFunc(subject, func(t grammar.Target) bool { return t.Label == "" }) || len(k.sightings(subject)) > 0
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
