package grammar

import (
	"slices"
	"strings"
)

// rule is a way to word a clause. In its pattern, items are separated by spaces:
//
//	tap|click_on   one of these words or phrases
//	$tap           one of the phrases of that class in the vocabulary
//	the?           an item that may be left out
//	<target>       one or more tokens; <1name> takes exactly one
type rule struct {
	items []item
	// build turns a match into a clause, or declines it by returning nil.
	build func(m *match) *Clause
	// final keeps later rules from reading the same words differently.
	final bool
}

type item struct {
	phrases    []phrase
	firstWords map[string]bool // with the endings that token.is allows
	optional   bool
	slot       string
	single     bool
}

func on(pattern string, build func(*match) *Clause) rule {
	r := rule{build: build}
	for _, word := range strings.Fields(pattern) {
		if _, known := compiled[word]; !known {
			compiled[word] = compile(word)
		}
		r.items = append(r.items, compiled[word])
	}
	return r
}

// compiled shares items between rules, which keeps the program's start short. Only that start writes to it.
var compiled = map[string]item{}

func compile(word string) item {
	var it item
	if name, isSlot := strings.CutPrefix(word, "<"); isSlot {
		it.slot, it.single = strings.CutPrefix(strings.TrimSuffix(name, ">"), "1")
		return it
	}
	word, it.optional = strings.CutSuffix(word, "?")
	it.phrases, it.firstWords = expand(word), map[string]bool{}
	for _, p := range it.phrases {
		if !it.firstWords[p[0]] {
			it.firstWords[p[0]], it.firstWords[p[0]+"s"], it.firstWords[p[0]+"es"] = true, true, true
		}
	}
	return it
}

// only is on, for a wording that can mean nothing else.
func only(pattern string, build func(*match) *Clause) rule {
	r := on(pattern, build)
	r.final = true
	return r
}

func expand(alternatives string) []phrase {
	var phrases []phrase
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if class, ok := strings.CutPrefix(alternative, "$"); ok {
			phrases = append(phrases, expand(strings.ReplaceAll(strings.ReplaceAll(classes[class], ", ", "|"), " ", "_"))...)
		} else {
			phrases = append(phrases, strings.Split(alternative, "_"))
		}
	}
	slices.SortStableFunc(phrases, func(a, b phrase) int { return len(b) - len(a) })
	return phrases
}

// match is one way in which a rule fits some tokens.
type match struct {
	all   tokens
	slots []slot
}

type slot struct {
	name     string
	from, to int
}

// mostMatches bounds the work on a clause that repeats a keyword many times.
const mostMatches = 8

// mayFit is false unless ts has the first word of a phrase of every item that the rule needs.
func (r *rule) mayFit(ts tokens) bool {
	for i := range r.items {
		it, among := &r.items[i], ts
		if i == 0 {
			among = ts[:1]
		}
		if it.slot == "" && !it.optional && !slices.ContainsFunc(among, it.startsAt) {
			return false
		}
	}
	return true
}

func (it *item) startsAt(t token) bool { return it.firstWords[t.word] }

// apply appends a clause for each way in which the rule fits ts.
func (r *rule) apply(ts tokens, clauses []*Clause) []*Clause {
	if !r.mayFit(ts) {
		return clauses
	}
	m := &match{all: ts}
	room := mostMatches
	m.fit(r.items, 0, func() bool {
		if c := r.build(m); c != nil {
			c.Key, c.subject, c.trailing = m.key(), m.get("target"), m.slotAt(len(ts)-1) != ""
			clauses = append(clauses, c)
			room--
		}
		return room > 0
	})
	return clauses
}

// fit calls found for every way to match items from token at on, until it returns false.
func (m *match) fit(items []item, at int, found func() bool) bool {
	if len(items) == 0 {
		return at < len(m.all) || found()
	}
	it := &items[0]
	if it.slot != "" {
		for to := at + 1; to <= len(m.all) && (!it.single || to == at+1); to++ {
			m.slots = append(m.slots, slot{it.slot, at, to})
			more := m.fit(items[1:], to, found)
			m.slots = m.slots[:len(m.slots)-1]
			if !more {
				return false
			}
		}
		return true
	}
	if at == len(m.all) || !it.startsAt(m.all[at]) {
		return !it.optional || m.fit(items[1:], at, found)
	}
	for _, p := range it.phrases {
		if (m.all[at:].spells(p) || at == 0 && m.all.startsWith(p)) && !m.fit(items[1:], at+len(p), found) {
			return false
		}
	}
	return !it.optional || m.fit(items[1:], at, found)
}

func (m *match) get(name string) tokens {
	for _, s := range m.slots {
		if s.name == name {
			return m.all[s.from:s.to]
		}
	}
	return nil
}

func (m *match) text(name string) string { return m.get(name).text() }

func (m *match) slotAt(i int) string {
	for _, s := range m.slots {
		if s.from <= i && i < s.to {
			return s.name
		}
	}
	return ""
}

// said reports whether one of the words matched a keyword of the pattern, outside every slot.
func (m *match) said(words ...string) bool {
	for i, t := range m.all {
		if slices.ContainsFunc(words, t.is) && m.slotAt(i) == "" {
			return true
		}
	}
	return false
}

func (m *match) negated() bool { return m.said(negators...) }

// key is the clause with its value blanked, so that a stored plan serves every value.
func (m *match) key() string {
	for _, s := range m.slots {
		if s.name == "value" {
			return strings.TrimSpace(m.all[:s.from].key() + " _ " + m.all[s.to:].key())
		}
	}
	return m.all.key()
}
