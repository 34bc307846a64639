package grammar

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/words"
)

// A phrase is split at no more than mostSplits prepositions, and its anchors no deeper than deepestAnchor.
const (
	mostSplits    = 4
	deepestAnchor = 2
)

// Targets lists the readings of a phrase that names an element.
func Targets(text string) []Target { return targets(lex(text)) }

func targets(ts tokens) []Target {
	ts = trimMarks(ts)
	if s := selectorOf(ts); s != nil {
		return []Target{{Label: ts.raw(), Quoted: true, Selector: s}}
	}
	all := related(ts, deepestAnchor)
	for i := 1; i < len(ts) && nouns[ts[len(ts)-1].word] == Row; i++ {
		if _, n := rowEnds.prefix(ts[i:]); n > 0 && i+n < len(ts) {
			all = append(all, related(join(ts[:i], supply("in", ts[i+n:])), deepestAnchor)...)
		}
	}
	// "The sheet that slides up" is the sheet.
	if _, n := newcomers.suffix(ts); n > 0 && n < len(ts) && nouns[ts[len(ts)-n-1].word] != Anything {
		all = append(all, related(ts[:len(ts)-n], deepestAnchor)...)
	}
	for _, plain := range withoutBrackets(ts) {
		all = append(all, related(plain, deepestAnchor)...)
	}
	if short := withoutAside(ts); len(short) < len(ts) {
		for _, t := range related(short, deepestAnchor) {
			_, aside := asides.suffix(ts)
			// "The pencil button" is an icon's name whatever follows it, and a bare word may be the start of a label.
			t.Literal, t.Shortened = t.Literal || !t.Definite || t.Noun != Button && t.Noun != Icon, aside == 0
			all = append(all, t)
		}
	}
	return all
}

// withoutBrackets rewords a phrase whose brackets give a place, or another name for the same icon.
// Other brackets are part of a label: "English (Canada)".
func withoutBrackets(ts tokens) []tokens {
	from := slices.IndexFunc(ts, func(t token) bool { return strings.HasPrefix(t.raw, "(") })
	to := slices.IndexFunc(ts, func(t token) bool { return strings.HasSuffix(t.raw, ")") })
	if from < 1 || to < from {
		return nil
	}
	before, inner, after := ts[:from], lex(strings.Trim(ts[from:to+1].raw(), "()")), ts[to+1:]
	if len(inner) == 0 {
		return nil
	}
	if _, n := relations.prefix(inner); n > 0 && n < len(inner) {
		return []tokens{join(before, after, inner)}
	}
	if regionOf(inner) != 0 {
		return []tokens{join(before, after, supply("at", inner))}
	}
	noun, _ := nouns.suffix(inner)
	if outer, _ := nouns.suffix(join(before, after)); noun == Icon || noun == Button || outer == Icon || !words.Worded(words.Normal(inner.text())) {
		return []tokens{join(before, after), join(inner, after)}
	}
	return nil
}

// withoutAside drops a closing "again", or a purpose such as "to open the menu".
func withoutAside(ts tokens) tokens {
	if _, n := asides.suffix(ts); n > 0 && n < len(ts) {
		return trimMarks(ts[:len(ts)-n])
	}
	for i := 1; i < len(ts)-1; i++ {
		if ts[i].word == "using" && i+2 < len(ts) && (ts[i+1].word == "its" || ts[i+1].word == "the") && nouns[ts[i+2].word] != Anything && i+3 == len(ts) {
			return ts[:i]
		}
		if ts[i].word == "so" && ts[i+1].word == "that" && i+3 < len(ts) && (pronouns[ts[i+2].word] || ts[i+3].word == "can") {
			return ts[:i]
		}
		if ts[i].word == "to" && (startsWithCommand(ts[i+1:]) || startsWithVerb(ts[i+1:]) || purposes[ts[i+1].word]) {
			if head := simple(ts[:i]); slices.ContainsFunc(head, func(t Target) bool { return t.Label == "" }) && !pronouns[ts[len(ts)-1].word] {
				break // "the link to create an account" is named by its purpose
			}
			if i > 2 && ts[i-2].word == "in" && ts[i-1].word == "order" {
				i -= 2
			}
			return ts[:i]
		}
	}
	return ts
}

func related(ts tokens, depth int) []Target {
	if len(ts) == 0 {
		return nil
	}
	all := simple(ts)
	splits := 0
	for i := 1; i < len(ts)-1 && depth > 0 && splits < mostSplits; i++ {
		relation, n := relations.prefix(ts[i:])
		if _, phrasal := phrasalVerbs.lookup(ts[i-1 : i+1]); n == 0 || i+n == len(ts) || phrasal {
			continue
		}
		splits++
		head, rest := ts[:i], ts[i+n:]
		if _, n := connectives.suffix(head); n < len(head) {
			head = head[:len(head)-n]
		}
		if region := regionOf(ts[i:]); region != 0 {
			all = append(all, countedFrom(inRegion(related(head, depth-1), region, rest), ts[i].word)...)
			break
		}
		if and := slices.IndexFunc(rest, func(t token) bool { return t.word == "and" }); relation == Between && and > 0 {
			for _, t := range anchored(simple(head), relation, simple(rest[:and])) {
				t.Second = simple(rest[and+1:])
				all = append(all, t)
			}
		} else if relation != Between {
			all = append(all, anchored(heads(head, relation, ts[i].word), relation, related(rest, depth-1))...)
		}
		i += n - 1
	}
	if depth > 0 && splits == 0 {
		all = append(all, compound(ts)...)
	}
	return all
}

// inRegion puts targets in a region, which may be that of a container: "at the top of the dialog".
func inRegion(all []Target, region Region, place tokens) []Target {
	of := slices.IndexFunc(place, func(t token) bool { return t.word == "of" })
	for i := range all {
		if all[i].Region = region; all[i].Relation == Unrelated && of >= 0 {
			all[i].Relation, all[i].Anchor = Within, simple(place[of+1:])
		}
	}
	return all
}

// countedFrom reads the side in "the second box from the bottom" as the end to count from. A corner also says which line.
func countedFrom(all []Target, preposition string) []Target {
	for i, t := range all {
		switch {
		case preposition != "from" || t.Ordinal == 0:
		case t.Region == Top:
			all[i].Region = 0
		case t.Region == Bottom && t.Ordinal > 0:
			all[i].Region, all[i].Ordinal = 0, -t.Ordinal
		case t.Region == Top|Left || t.Region == Bottom|Left:
			all[i].Region &^= Left
		case t.Region == Top|Right || t.Region == Bottom|Right:
			all[i].Region, all[i].Ordinal = t.Region&^Right, -t.Ordinal
		}
	}
	return all
}

// heads reads what stands before a relation. A word for content will do for a row only where a direction or a sender picks one.
func heads(ts tokens, relation Relation, preposition string) []Target {
	all := simple(ts)
	if len(ts) == 2 && articles[ts[0].word] && (IsContent(ts[1].word) || letters[ts[1].word]) && (relation >= Under || preposition == "from") {
		all = append(all, Target{Noun: Item})
	}
	return all
}

// IsContent reports whether a word is a general one for what lists hold, such as "song".
func IsContent(word string) bool {
	return contents[words.Stem(word)] || contents[strings.TrimSuffix(word, "s")]
}

// IsNoun reports whether words name a kind of element, as "text field" does.
func IsNoun(text string) bool { return nouns[strings.ToLower(text)] != Anything }

func isKind(word string) bool { return kinds[word] || contents[word] }

func anchored(heads []Target, relation Relation, anchor []Target) []Target {
	for i := range heads {
		heads[i].Relation, heads[i].Anchor = relation, anchor
	}
	return heads
}

// compound reads "Ada's Edit button" and "the milk delete icon", where the anchor comes first.
func compound(ts tokens) []Target {
	if ts[0].word == "its" && len(ts) > 1 {
		return anchored(simple(supply("the", ts[1:])), Within, []Target{{It: true}})
	}
	definite := articles[ts[0].word]
	if definite {
		ts = ts[1:]
	}
	for i := 0; i < len(ts)-1; i++ {
		for _, ending := range [...]string{"'s", "’s", "'S", "’S"} {
			if owner, ok := strings.CutSuffix(ts[i].raw, ending); ok && !ts[i].quoted && owner != "" {
				owned := simple(ts[i+1:])
				if i == len(ts)-2 && IsContent(ts[i+1].word) {
					owned = append(owned, Target{Noun: Row})
				}
				return anchored(owned, Within, simple(join(ts[:i], lex(owner))))
			}
		}
	}
	noun, n := nouns.suffix(ts)
	if at := len(ts) - n - 1; at > 0 && (noun == Button || noun == Icon || noun == Link) && startsWithCommand(ts[at:]) {
		return []Target{{Label: ts[at].text, Noun: noun, Relation: Within, Anchor: simple(ts[:at])}}
	} else if at > 0 && (definite || n > 0) && !noun.Holds() && !narrows(ts[0]) {
		return []Target{{Label: ts[at].text, Noun: noun, Literal: true, Repeated: true, Relation: Within, Anchor: simple(ts[:at])}}
	}
	return nil
}

// regionOf reads "at the top right of the screen" and the like.
func regionOf(ts tokens) Region {
	var region Region
	for i, t := range ts {
		if side, ok := regions[t.word]; ok {
			region |= side
		} else if t.word == "of" && region != 0 {
			if whole := simple(ts[i+1:]); !slices.ContainsFunc(whole, func(t Target) bool { return t.Label == "" && t.Noun.Holds() }) {
				return 0
			}
			break
		} else if !regionWords[t.word] {
			return 0
		}
	}
	return region
}

// simple reads a phrase with no anchor: article, ordinal, label and noun.
func simple(ts tokens) []Target {
	if len(ts) == 0 {
		return nil
	}
	if pronouns[ts[0].word] && len(ts) == 1 {
		return []Target{{Label: ts.text(), Literal: true, Noun: Button}, {It: true}}
	}
	if _, n := sameOnes.prefix(ts); n > 0 && n == len(ts)-1 && (nouns[ts[n].word] == List || nouns[ts[n].word] == Section) {
		return []Target{{Label: ts.text(), Literal: true}, {It: true, Noun: List}}
	}
	if len(ts) > 2 && len(ts) <= 4 && ts[0].word == "the" && ts[1].word == "same" && (len(ts) == 3 || nouns[ts[3].word] != Anything) {
		return []Target{{Label: ts.text(), Literal: true}, {It: true}}
	}
	if len(ts) == 2 && ts[0].word == "that" && (IsContent(ts[1].word) || nouns[ts[1].word] != Anything && !nouns[ts[1].word].Holds()) {
		return []Target{{Label: ts.text(), Literal: true}, {It: true}}
	}
	var all []Target
	definite := articles[ts[0].word] && len(ts) > 1
	if definite {
		whole := labelled(ts)
		whole.Literal = true
		all, ts = append(all, whole), ts[1:]
	}
	for _, t := range named(ts) {
		t.Literal = t.Literal || takesObject(ts, t, definite)
		// With no article, "Tap Link" is after a label and not after whatever link there is.
		t.Literal, t.Definite = t.Literal || t.Label == "" && !definite, definite
		all = append(all, t)
	}
	all = append(all, described(ts, definite)...)
	all = append(all, counted(ts, definite)...)
	if _, err := strconv.Atoi(ts[len(ts)-1].word); err == nil && len(ts) == 2 && (kinds[ts[0].word] || ts[0].word == "page") {
		all = append(all, Target{Label: ts[1].text, Literal: true, Noun: Button}) // in a calendar, a pager or a line of sizes
	}
	if noun, n := nouns.prefix(ts); n > 0 && n == len(ts)-1 && noun != Key {
		// With a capital, "Item 2" is a label.
		if place, err := strconv.Atoi(strings.TrimPrefix(ts[n].word, "#")); err == nil && place > 0 && (noun == Row || noun == Tab || ts[n].word[0] == '#') && ts[0].raw == ts[0].word {
			all = append(all, Target{Noun: noun, Ordinal: place, Numbered: ts[n-1].word})
		}
	}
	return all
}

// takesObject is true of a reading whose noun may be the object of its label: "Add product" may be a plain Add, but is not "Add customer".
func takesObject(ts tokens, t Target, definite bool) bool {
	if t.Quoted || len(ts) < 2 || t.Label != ts[0].text || !startsWithCommand(ts) {
		return false
	}
	switch t.Noun {
	case Anything, Button, Field, Box:
		return false
	case Screen, Dialog:
		return !definite
	case Row, Text:
		return true
	}
	return len(ts) > 2 || !definite && ts[1].word != "icon"
}

// counted reads a phrase that starts with its place: "second Delete button", "top right icon".
func counted(ts tokens, definite bool) []Target {
	ordinal, n := ordinalOf(ts)
	rest, region := ts[n:], Region(0)
	if n == 0 {
		rest, region = cutRegion(ts)
	}
	if _, whole := nouns.lookup(ts); whole {
		return nil // "the top bar" is no field at the top
	}
	// "First name" and "left arrow" are names, and count nothing.
	if len(rest) == 0 || len(rest) == len(ts) || len(words.Concepts(words.Normal(ts[:len(ts)-len(rest)+1].raw()))) == 1 && ts[0].word != "this" {
		return nil
	}
	all := named(rest)
	if ordinal != 0 {
		all = append(all, asItems(rest)...)
	}
	if len(rest) > 1 && ordinal != 0 {
		all = append(all, slices.DeleteFunc(described(rest, true), Target.Positional)...)
	}
	for i := range all {
		all[i].Ordinal, all[i].Region = ordinal, region
		// "Top stories" may pick one of two Stories, but is not the only one.
		if !definite && all[i].Noun == Anything && region != 0 {
			all[i].Literal, all[i].Repeated = true, true
		}
	}
	return all
}

// asItems reads a word as the name for what a list holds: "song", or "hotel card".
func asItems(ts tokens) []Target {
	word := ts[0].word
	switch {
	case ts[0].quoted || len(ts) > 2 || len(ts) == 2 && (nouns[ts[1].word] != Row || ts[0].capitalised() || narrows(ts[0])):
		return nil
	case IsContent(word):
		return []Target{{Noun: Item, Thing: word}}
	case ts[0].capitalised() && len(ts) == 1, len(ts) == 2 && (strings.HasSuffix(word, "ed") || strings.HasPrefix(word, "un")):
		return nil // "a second Milk" and "the unread items" are not any of the list's
	case nouns[word] == Anything || word == "message":
		return []Target{{Noun: Item, Thing: word, Topic: word}}
	}
	return nil
}

// described reads a label among words that only say what sort of thing bears it: "the Sunset album", "the error message 'Too short'".
func described(ts tokens, definite bool) []Target {
	describes := func(t token) bool {
		return isKind(t.word) || looks[t.word] || sorts[t.word] || nouns[t.word] != Anything
	}
	var all []Target
	add := func(label, around tokens) {
		t := labelled(label)
		t.Literal = !t.Quoted
		if t.Noun, _ = nouns.suffix(around); t.Noun == Row {
			t.Noun = Anything
		}
		all = append(all, t)
	}
	if at := slices.IndexFunc(ts, func(t token) bool { return t.quoted }); at >= 0 {
		around := slices.DeleteFunc(join(ts[:at], ts[at+1:]), func(t token) bool { return namings[t.word] && t.word != "to" && t.word != "for" })
		// After an article, any plain words before the quotation describe it: the empty state "No notes".
		free := definite && at == len(ts)-1 && at <= longestPhrase
		if len(around) > 0 && !slices.ContainsFunc(around, func(t token) bool { return !describes(t) && (!free || narrows(t)) }) {
			add(ts[at:at+1], around)
		}
		return all
	}
	last := len(ts) - 1
	if _, n := ordinalOf(ts); definite && last > n {
		all = withoutLastWord(ts)
	}
	if at := slices.IndexFunc(ts, token.capitalised); definite && at > 1 && at <= 3 && at < last && !slices.ContainsFunc(ts[at:], func(t token) bool { return !t.capitalised() }) &&
		!slices.ContainsFunc(ts[:at], func(t token) bool { return narrows(t) || nouns[t.word] != Anything }) {
		add(ts[at:], nil) // a name of several words, after what it is: "the delivery address Mill Lane"
	}
	if definite && last > 1 && nouns[ts[last].word] == Row && IsContent(ts[last-1].word) && ts[0].capitalised() {
		all = append(all, labelled(ts[:last-1])) // "the Luigi restaurant card"
	}
	for n := 1; n <= min(2, last) && describes(ts[n-1]); n++ {
		_, naming := namings.prefix(ts[n:])
		switch rest := ts[n+naming:]; {
		case looks[ts[n-1].word]:
			all = append(all, withoutLooks(ts[n:], definite)...)
		case len(rest) == 0 || nouns[rest[0].word] != Anything || joints[rest[0].word] || ts[n].word == "to" || ts[n].word == "for":
		case naming > 0 || definite && !words.IsStock(words.Normal(rest.raw())): // "the order history" is not History
			add(rest, ts[:n])
			all[len(all)-1].Kinded = naming == 0 && all[len(all)-1].Noun != Anything && all[len(all)-1].Noun != Button
		}
	}
	return all
}

// withoutLooks reads what follows a colour or a shape. An icon may then go by its meaning, and anything else only by its letters.
func withoutLooks(ts tokens, definite bool) []Target {
	all := slices.DeleteFunc(named(ts), func(t Target) bool { return t.Label == "" || t.Noun == Anything })
	for i, t := range all {
		all[i].Literal = !definite || t.Noun != Button && t.Noun != Icon
	}
	return all
}

// withoutLastWord reads a phrase whose last word may say what its label is of: "the Sunset album".
func withoutLastWord(ts tokens) []Target {
	last, t := ts[len(ts)-1], labelled(ts[:len(ts)-1])
	stock := words.IsStock(words.Normal(t.Label))
	switch {
	case isKind(last.word):
		t.Literal = stock || !IsContent(last.word) // an item is often called by a word of its title
		return []Target{t}
	case nouns[last.word] != Anything:
		return nil
	case len(ts) > 2 && !last.capitalised() && !slices.ContainsFunc(ts[:len(ts)-1], func(t token) bool { return !t.capitalised() }) && !startsWithCommand(ts):
		t.Literal = true // a name of several words, and what sort of thing bears it: "the Iron Gym payment"
		return []Target{t}
	case stock:
		return []Target{{Label: t.Label, Topic: last.word, Literal: true}}
	}
	// "The Rear camera" may be the Rear beside "Camera:".
	return []Target{{Label: t.Label, Topic: last.word}, {Label: t.Label, Literal: true, Relation: Beside, Anchor: []Target{{Label: last.text, Literal: true}}}}
}

// narrows is true of a word that says which element is meant, or which of its controls.
func narrows(t token) bool {
	alone := tokens{t}
	_, ordinal := ordinalOf(alone)
	_, relation := relations.prefix(alone)
	return t.quoted || ordinal > 0 || relation > 0 || regions[t.word] != 0 || states[t.word] != "" && t.word != "empty" || joints[t.word] ||
		slices.Contains(negators, t.word) || startsWithCommand(alone) && t.word != "empty" || t.word == "next" || t.word == "other"
}

func cutRegion(ts tokens) (tokens, Region) {
	var region Region
	for len(ts) > 1 && regions[ts[0].word] != 0 {
		ts, region = ts[1:], region|regions[ts[0].word]
	}
	if region != 0 && len(ts) > 1 && ts[0].word == "corner" {
		ts = ts[1:]
	}
	return ts, region
}

func ordinalOf(ts tokens) (ordinal, length int) {
	if ordinal, n := ordinals.prefix(ts); n > 0 {
		return ordinal, n
	}
	word := ts[0].word
	if len(word) > 2 && slices.Contains([]string{"st", "nd", "rd", "th"}, word[len(word)-2:]) {
		if n, err := strconv.Atoi(word[:len(word)-2]); err == nil && n > 0 {
			return n, 1
		}
	}
	return 0, 0
}

// ofNoun is the reading of a phrase as a label and a noun, with what the noun's own words add.
func ofNoun(phrase, label tokens, noun Noun) Target {
	t := labelled(label)
	t.Noun = noun
	t.Picture = noun == Icon && pictures[phrase[len(phrase)-1].word]
	t.Floating = noun == Button && len(label) == 0 && (phrase[0].word == "floating" || phrase[0].word == "fab")
	return t
}

// named reads a label with a noun before or after it, or either alone.
func named(ts tokens) []Target {
	if _, n := idWords.prefix(ts); n > 0 && n == len(ts)-1 {
		return []Target{labelled(ts), {Label: ts[n].text, ByID: true}}
	}
	all := []Target{labelled(ts)}
	if id, ok := strings.CutPrefix(ts[0].raw, "#"); ok && len(ts) == 1 && id != "" {
		all = append(all, Target{Label: id, ByID: true})
	}
	add := func(label tokens, noun Noun) { all = append(all, ofNoun(ts, label, noun)) }
	for n := min(len(ts), 3); n > 0; n-- {
		if noun, ok := nouns.lookup(ts[len(ts)-n:]); ok {
			rest := ts[:len(ts)-n]
			add(rest, noun)
			if _, again := nouns.suffix(rest); again > 0 && again < len(rest) && rest[:len(rest)-again].quoted() {
				add(rest[:len(rest)-again], noun)
			}
		}
	}
	if noun, n := nouns.prefix(ts); n > 0 && n < len(ts) && !joints[ts[n].word] {
		rest := ts[n:]
		_, naming := namings.prefix(rest)
		if _, id := idWords.prefix(rest[naming:]); id > 0 && naming+id == len(rest)-1 {
			return append(all, Target{Label: rest[len(rest)-1].text, ByID: true, Noun: noun})
		}
		_, related := relations.prefix(rest)
		if len(rest) == 1 {
			naming, related = 0, 0 // "the text About"
		}
		if naming < len(rest) && (naming > 0 || related == 0 && (noun != Row || rest.quoted() || !words.IsStock(words.Normal(rest.raw())))) {
			add(rest[naming:], noun)
			t := &all[len(all)-1]
			t.Literal = naming == 0 && !rest.quoted()
			t.Kinded = t.Literal && noun != Button && noun != Element
		}
	}
	if label, noun := called(ts); label != nil {
		add(label, noun)
	}
	// An unknown noun after a quotation says nothing more: the "Sunset" album.
	if len(ts) == 2 && ts[0].quoted && len(all) == 1 && !ts[1].quoted {
		add(ts[:1], Anything)
	}
	return all
}

// called reads "the search box labelled Address" as the box Address.
func called(ts tokens) (label tokens, noun Noun) {
	at := slices.IndexFunc(ts, func(t token) bool { return callings[t.word] && !t.capitalised() })
	if at < 2 || at > longestPhrase || at == len(ts)-1 {
		return nil, Anything
	}
	if noun, n := nouns.suffix(ts[:at]); n > 0 && (n < at && !narrows(ts[0]) || ts[0].word == "search") {
		return ts[at+1:], noun
	}
	return nil, Anything
}

func labelled(ts tokens) Target {
	label := ts.text()
	if len(ts) > 1 {
		label = strings.Join(strings.Fields(label), " ")
	}
	return Target{Label: label, Quoted: ts.quoted() || strings.Contains(label, "{{")}
}

// items splits a list at its commas and "and"s. It is nil for a single item.
func items(ts tokens) []tokens {
	var all []tokens
	start := 0
	for i := 0; i <= len(ts); i++ {
		if i < len(ts) && ts[i].word != "," && ts[i].word != "and" && ts[i].word != "or" && ts[i].word != "nor" {
			continue
		}
		if i > start {
			all = append(all, ts[start:i])
		}
		start = i + 1
	}
	if len(all) < 2 {
		return nil
	}
	return all
}
