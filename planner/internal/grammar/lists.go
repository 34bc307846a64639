package grammar

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// listRules read checks on a whole collection. The Args of their clauses hold the word for its items, such as "orders".
var listRules = []rule{
	on("only|just <value> $is|$remains $shown|left|remaining? $onscreen?", onlyThese),
	on("only|just <value> $is|$remains $shown|left|remaining? in|on|under <place>", onlyThese),
	on("<value> $is $shown and nothing|nothing_else|no_others|no_more", onlyThese),
	on("<value> $is $shown on_its_own|alone|by_itself", onlyThese),
	on("<value> $is the only <place> $shown|left|remaining?", onlyThese),
	on("<place> $shows only|just|exactly|nothing_but <value>", onlyThese),
	on("<place> only $shows <value>", onlyThese),
	on("<place> $is|$shows <value>", func(m *match) *Clause {
		if place := m.get("place"); items(m.get("value")) == nil || trailers[m.get("value")[0].word] || pluralNoun(place[len(place)-1]) != Row && (!m.said("are") || !isPlural(place)) || m.negated() {
			return nil
		}
		return onlyThese(m)
	}),

	on("<place> $is|$shows $shown? in the? following? order <value>", sequence),
	on("<place> $is|$shows <value> ,? in that|this order", sequence),
	on("<value> $is|$appears $shown? in that|this order", sequence),
	on("the? new? order $is|$shows <value>", sequence),
	on("the? order of <place> $is <value>", sequence),
	on("<place> starts|begins|ends|should_start|should_begin|should_end with <value>", func(m *match) *Clause {
		place := m.get("place")
		if c := listed(Sequence, m); c != nil && (nouns[place[len(place)-1].word] == List || isPlural(place) && len(c.Each) > 1) {
			if c.Place, c.Listed = 1, true; m.said("end") {
				c.Place = -1
			}
			return c
		}
		return nil
	}),
	on("<place> go_up|go_down|rise|fall|increase|decrease|ascend|descend from_top_to_bottom|down_the_list|down_the_page?", func(m *match) *Clause {
		c := &Clause{Verb: Sorted, Op: Above, Args: []string{""}, Attribute: words.Stem(thingOf(m.get("place")))}
		if m.said("up", "rise", "increase", "ascend") {
			c.Op = Below
		}
		if !attributes[c.Attribute] || !isPlural(m.get("place")) {
			return nil
		}
		return c
	}),
	on("<place> $is|$appears|run|go sorted|ordered|arranged|$shown? <how>", sorted),

	on("<value> $is|comes|$appears|moves $shown? $place", inPosition),
	on("<value> first|second|third|last", func(m *match) *Clause {
		c := inPosition(m)
		if c != nil {
			c.open = true // only after a check: "Milk comes first and Tea last"
		}
		return c
	}),
	on("<value> $is|comes|$appears|moves $shown? $place in|of|on <place>", inPosition),

	on("every|each|each_of_the|all|all_the|all_of_the <place> $shown? $is|$compare|cost <value>", every),
	on("none_of_the <place> $shown? $is|$compare|cost <value>", every),
}

func isPlural(ts tokens) bool {
	last := ts[len(ts)-1]
	return !last.quoted && strings.HasSuffix(last.word, "s") && words.Stem(last.word) != last.word
}

// thingOf is the word by which a phrase calls the items of a list: the "orders" of "the list of orders shown".
func thingOf(ts tokens) string {
	ts = slices.DeleteFunc(slices.Clone(ts), func(t token) bool {
		return articles[t.word] || trailers[t.word] || nouns[t.word].Holds() && t.word != "results" || t.word == "of"
	})
	for i := range ts {
		if _, n := relations.prefix(ts[i:]); n > 0 && i > 0 {
			ts = ts[:i]
			break
		}
	}
	if len(ts) == 0 {
		return ""
	}
	return words.Normal(ts[len(ts)-1].text)
}

// whichList is the words of a place that are neither grammar nor a general word for a list or its items.
func whichList(place tokens) (which []string) {
	for _, t := range place {
		_, relation := relations.prefix(tokens{t})
		if relation == 0 && !t.isMark() && !linking[t.word] && !trailing[t.word] && nouns[t.word] == Anything && pluralNoun(t) == Anything && t.word != "remaining" && t.word != "displayed" && t.word != "sorted" && t.word != "filtered" {
			which = append(which, t.text)
		}
	}
	return which
}

func listed(v Verb, m *match) *Clause {
	value := trimMarks(m.get("value"))
	if len(value) == 0 || m.negated() {
		return nil
	}
	c := withValue(&Clause{Verb: v, Args: []string{thingOf(m.get("place"))}, Target: targets(m.get("place")), Which: whichList(m.get("place"))}, value)
	parts := items(value)
	if parts == nil {
		parts = []tokens{value}
	}
	for _, part := range parts {
		readings := targets(part)
		if last := len(part) - 1; last > 0 && len(parts) > 1 && isPlural(part) && !part[last].capitalised() {
			readings = append(readings, targets(part[:last])...) // "the lentil and tomato soups"
		}
		c.Each = append(c.Each, readings)
	}
	return c
}

// onlyThese also reads "only open orders are listed", which says something of each order.
func onlyThese(m *match) *Clause {
	value := m.get("value")
	if _, counts := number(value[0]); counts && !articles[value[0].word] || m.slotAt(len(m.all)-1) == "place" && saysMore(m.get("place")) {
		return nil
	}
	c := listed(Only, m)
	if c == nil || len(c.Each) > 1 || len(value) < 2 || !isPlural(value) || value[len(value)-1].capitalised() {
		return c
	}
	if value[0].word == "the" && len(value) > 2 {
		value = value[1:]
	}
	return withValue(&Clause{Verb: Every, Op: Contains, Args: []string{thingOf(value)}}, value[:len(value)-1])
}

func sequence(m *match) *Clause {
	if c := listed(Sequence, m); c != nil && len(c.Each) > 1 {
		return c
	}
	return nil
}

// orders are the ways to say how a list is sorted. An empty key leaves it to the rest of the step.
var orders = []struct {
	wording *regexp.Regexp
	key     string
	op      Op
}{
	{regexp.MustCompile(`\b(?:reverse alphabetical\w*|z (?:to )?a)\b`), "name", Above},
	{regexp.MustCompile(`\b(?:alphabetical\w*|a (?:to )?z)\b`), "name", Below},
	{regexp.MustCompile(`\b(?:(?:newest|latest|most recent) (?:first|to|at the top|on top)|reverse chronological\w*)\b`), "date", Above},
	{regexp.MustCompile(`\b(?:(?:oldest|earliest|soonest) (?:first|to|at the top|on top)|chronological\w*)\b`), "date", Below},
	{regexp.MustCompile(`\bcheapest (?:first|to)\b`), "price", Below},
	{regexp.MustCompile(`\b(?:most expensive|dearest|priciest) (?:first|to)\b`), "price", Above},
	{regexp.MustCompile(`\b(?:best|top|highest) rated first\b`), "rating", Above},
	{regexp.MustCompile(`\b(?:ascending|increasing|(?:low|lowest|smallest|shortest|nearest)(?: \w+)? (?:first|to))\b`), "", Below},
	{regexp.MustCompile(`\b(?:descending|decreasing|(?:high|highest|largest|biggest|longest)(?: \w+)? (?:first|to))\b`), "", Above},
}

var sortKey = regexp.MustCompile(`\b(?:by|of) (?:their |the )?(\w+)|\b(price|date|rating|name|amount|title|time)s?\b`)

// sorted sets Op to how each item's key compares with the next one's, or leaves it Equals if either way will do.
func sorted(m *match) *Clause {
	how, thing := words.Normal(m.text("how")), thingOf(m.get("place"))
	c := &Clause{Verb: Sorted, Args: []string{thing}, Which: whichList(m.get("place"))}
	for _, known := range orders {
		if known.wording.MatchString(how) {
			c.Attribute, c.Op = known.key, known.op
			break
		}
	}
	if key := sortKey.FindStringSubmatch(how + " " + thing); key != nil && c.Attribute == "" {
		c.Attribute = key[1] + key[2]
	}
	if m.negated() || c.Op == Equals && (!m.said("sorted", "ordered", "arranged") || !strings.HasPrefix(how, "by ") || strings.Count(how, " ") > 1) {
		return nil
	}
	return c
}

// inPosition reads "Milk is first in the list" as "the first item shows Milk".
func inPosition(m *match) *Clause {
	place := 1
	for i := range m.all {
		if ordinal, n := ordinals.prefix(m.all[i:]); n > 0 && m.slotAt(i) == "" {
			place = ordinal
		}
	}
	if m.said("bottom", "end") {
		place = -1
	}
	if _, n := copulas.suffix(m.get("value")); n > 0 || saysMore(m.get("place")) || slices.ContainsFunc(m.get("place"), func(t token) bool { return nouns[t.word] == Screen }) {
		return nil
	}
	subject := Target{Noun: Item, Ordinal: place, Thing: thingOf(m.get("place"))}
	if name := m.get("place"); slices.ContainsFunc(name, func(t token) bool { return t.quoted || t.capitalised() && !articles[t.word] && nouns[t.word] != List }) {
		subject.Relation, subject.Anchor = Within, append(targets(name), targets(join(name, lex("list")))...)
	}
	return withValue(&Clause{Verb: HasValue, Op: Contains, Negated: m.negated(), Target: []Target{subject}, Which: whichList(m.get("place"))}, unadorned(m.get("value")))
}

// saysMore is true of a list's name that runs on into another fact: "the list as a Swim".
func saysMore(place tokens) bool {
	return slices.ContainsFunc(place, func(t token) bool {
		return t.isMark() || !t.capitalised() && slices.Contains([]string{"as", "with", "at", "showing", "marked", "dated", "priced"}, t.word)
	})
}

// unadorned is the name in "the Milk row".
func unadorned(ts tokens) tokens {
	if len(ts) < 2 || ts[0].word != "the" || ts[0].capitalised() && ts[0].at > 0 {
		return ts
	}
	if last := ts[len(ts)-1]; len(ts) > 2 && !last.capitalised() && (nouns[last.word] == Row || IsContent(last.word)) {
		return ts[1 : len(ts)-1]
	}
	return ts[1:]
}

// every sets Attribute where the value is a sort of thing, as in "every row has a price", and Other where it is a control.
func every(m *match) *Clause {
	value, place := m.get("value"), m.get("place")
	_, isState := states[value[0].word]
	_, tail := operatorTails.prefix(value)
	if _, relation := relations.prefix(value); relation > 0 && figure.MatchString(value[relation:].text()) {
		return nil // "under $20" is the comparison's
	}
	if _, trailer := trailers.prefix(value); isState || trailer > 0 || tail > 0 && tail < len(value) || value[0].word == "not" {
		return nil
	}
	if _, counts := number(place[0]); counts || len(place) > 2*longestPhrase {
		return nil
	}
	c := withValue(&Clause{Verb: Every, Op: operator(m), Negated: m.negated() != m.said("none"), Args: []string{thingOf(place)}, Which: whichList(place)}, value)
	if c.Op == Equals {
		c.Op = Contains
	}
	if len(value) > 1 && (articles[value[0].word] || value[0].word == "its" || value[0].word == "their") {
		if withValue(c, value[1:]); len(value) == 2 && !value[1].quoted {
			c.Attribute = words.Stem(value[1].word)
		}
		c.Other = targets(value)
	}
	return c
}
