package grammar

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// Fact is a stretch of a claim that has to be on the screen.
type Fact struct {
	Text string
	// Literal marks a name, a number or a quotation, which must stand there as it is written. Other words may be inflected.
	Literal, Number bool
	// Describes marks words that say what sort of thing shows the rest, as "the banner" does. They need not be on screen.
	Describes bool
	// Joined means that no word stands between it and the fact before it.
	Joined bool
	// Toward is the "from", "to" or "by" that stands before it.
	Toward string
}

var (
	// reporting are the verbs of a claim, which say only that the screen shows something.
	reporting = words.Set("is are was were be been has have should must will shows show says say reads read states state displays display appears appear lists list offers offer " +
		"contains contain includes include mentions mention asks ask tells tell told asked warns warn warned confirms confirm reports report announces announce advertises promises promise " +
		"indicates indicate explains explain names gives carries carry bears gets see sees stays stay remains remain opens pops comes costs starts begins changes becomes turns switches")
	// linking words join a claim's facts and add none.
	linking = words.Set("the a an its their your my his her this that it they there you we i user now still also already again being shown listed displayed visible present marked tagged " +
		"labelled labeled captioned titled named called priced included saying showing reading asking confirming stating and with of for as at in on to about from by both up back too well just , - – — : " +
		"going made new set having along plus whether if can")
	// sortsOfPlace say where a claim's facts stand.
	sortsOfPlace = words.StemSet("app screen page view message toast snackbar banner notice notification confirmation dialog alert popup prompt sheet modal form list menu card row item " +
		"entry line tab badge tag chip label text word title heading header counter summary detail receipt section panel result note hint button field error warning status slide player bar " +
		"footer calendar table picker dropdown popover drawer")
	// speakers are what a claim may say is addressed to the user, which a control's label is not.
	speakers = words.StemSet("message toast snackbar notice notification confirmation error warning asked told warned")
	pivots   = words.Set("but while whereas")
)

// claim reads a statement in free words, such as "Order 12 is listed as Shipped, paid with Cash". It is nil for anything else.
func claim(ts tokens) *Clause {
	verb := claimVerb(ts)
	if verb < 1 {
		return nil
	}
	c := &Clause{Verb: Claim, Key: ts.key(), Value: ts.text(), trailing: true}
	ts, verb, c.Place = cutPlace(ts, verb)
	c.Speaker, c.Arrives = speakerOf(ts[:verb]), namesAPlace(ts, verb)
	if in := slices.IndexFunc(ts, func(t token) bool { return t.word == "in" || t.word == "among" }); in > verb && c.Speaker == AnyText && speakerOf(ts[in+1:]) == AList {
		c.Speaker = AList
	}
	joined := false
	for i, t := range ts {
		if i > verb+1 && bringsInName(ts, i) || bringsInFigure(ts, i) {
			continue
		}
		fact := c.factAt(ts, i, verb, joined)
		if last := len(c.Facts) - 1; fact.Number && i > 1 && ts[i-1].word == "of" && last >= 0 && c.Facts[last].Number && c.Facts[last].Text == ts[i-2].text {
			c.Facts[last].Text += " of " + fact.Text // "3 of 6" is one figure
			joined = true
			continue
		}
		if !fact.Literal {
			c.Spoken = c.Spoken || speakers[words.Stem(t.word)]
			if nouns[t.word] == Dialog && i < verb {
				c.Other = []Target{{Noun: Dialog}}
			}
		}
		if fact.Text != "" {
			fact.Joined = joined
			c.addFact(fact, joined && !t.quoted && !ts[i-1].quoted)
		}
		joined = fact.Text != ""
	}
	if len(c.Facts) == 0 {
		return nil
	}
	if ts[0].word == "both" && verb > 1 && isPlural(ts[:verb]) && items(ts[:verb]) == nil {
		one := singular(ts[1:verb])
		c.Also = []*Clause{{Verb: Count, Op: AtLeast, Value: "2", General: true, Target: append(targets(one), asItems(one)...)}}
	}
	c.Asserts = !c.Spoken && !slices.ContainsFunc(ts[verb:], func(t token) bool { return reporting[t.word] && !being[t.word] && !t.capitalised() })
	return c
}

// factAt is factOf, for a word whose neighbours matter.
func (c *Clause) factAt(ts tokens, i, verb int, joined bool) Fact {
	t := ts[i]
	fact := factOf(t, i, verb)
	switch {
	case i < len(ts)-1 || i <= verb || fact.Text != "":
	case c.Speaker >= ATitle && joined && sortsOfPlace[t.word] && nouns[t.word] == Anything:
		fact = Fact{Text: t.text, Literal: true} // "the title is Order summary"
	case i == verb+1 && linking[t.word] && (strings.HasSuffix(t.word, "ed") || t.word == "new") && !trailers[t.word]:
		fact.Text = t.text // "Ada is tagged"
	}
	if i > 0 && (ts[i-1].word == "from" || ts[i-1].word == "to" || ts[i-1].word == "by") {
		fact.Toward = ts[i-1].word
	}
	return fact
}

var being = words.Set("is are was were be been has have should must will becomes gets stays remains")

// namesAPlace is true of "the details of Ada are shown", "the chat with Ada opens" and "the app switches to Help".
func namesAPlace(ts tokens, verb int) bool {
	if nouns[ts[verb-1].word] == Screen && (ts[verb].word == "opens" || ts[verb].word == "switches" || ts[verb].word == "changes") {
		return true
	}
	return slices.ContainsFunc(ts[1:verb], token.capitalised) && (ts[verb].word == "opens" || slices.ContainsFunc(ts[:verb], func(t token) bool {
		return !t.capitalised() && (nouns[t.word] == Screen || t.is("detail") || t.word == "view")
	}) && !slices.ContainsFunc(ts[verb:], token.capitalised))
}

// claimVerb is the place of a claim's verb, or -1 for words that are no claim: a condition, a choice, or a check of a state.
func claimVerb(ts tokens) int {
	if len(ts) < 2 || len(ts) > longestClaim || refusals[ts[0].word] || ts[0].word == "when" ||
		slices.ContainsFunc(ts, func(t token) bool {
			return pivots[t.word] || t.word == "or" || fullStops[t.word] || t.quoted && t.text == ""
		}) {
		return -1
	}
	if _, echo := echoes.suffix(ts); echo > 0 || copulas[ts[len(ts)-1].word] && !ts[len(ts)-1].capitalised() {
		return -1 // its predicate is in the sentence before
	}
	last, counted := ts[len(ts)-1], strings.ContainsAny(ts[len(ts)-2].raw, "0123456789")
	if !last.capitalised() && !last.quoted && !counted && (states[last.word] != "" && last.word != "empty" || trailing[last.word]) {
		return -1
	}
	if ts[0].word == "no" && len(ts) > 2 && !slices.ContainsFunc(ts, func(t token) bool { return reporting[t.word] }) {
		return 1 // "No products match"
	}
	for i, t := range ts {
		speaks := i == 2 && articles[ts[0].word] && speakers[ts[1].word] && strings.HasSuffix(t.word, "s") && !t.capitalised() && len(ts) > 3 // "a message thanks you"
		if speaks || reporting[t.word] && !t.capitalised() && !sortsOfPlace[t.word] || strings.HasSuffix(t.word, "s") && articles[ts[0].word] && bringsInFigure(ts, i) {
			return i
		}
	}
	return -1
}

// qualifying are the verbs that change what a figure means. Any other only says that the figure is there.
var qualifying = words.StemSet("exceed surpass beat top lack omit exclude hide lose miss drop fall rise gain increase decrease reduce grow shrink add subtract deduct save owe " +
	"differ reject refuse deny precede follow replace minus plus less times was exceeding excluding lacking missing losing saving owing replacing following adding")

// bringsInFigure is true of a verb that stands between its subject and a number: "the account holds $5", "the card ending 4821", "… and needs 160 g".
func bringsInFigure(ts tokens, i int) bool {
	if i < 2 || i+1 == len(ts) || ts[i].capitalised() || !words.HasDigit(ts[i+1].raw) || qualifying[words.Stem(ts[i].word)] || reporting[ts[i].word] {
		return false
	}
	finite := strings.HasSuffix(ts[i].word, "s") && words.Stem(ts[i].word) != ts[i].word && (ts[i-1].word == "and" || !slices.ContainsFunc(ts, func(t token) bool { return reporting[t.word] && !sortsOfPlace[t.word] }))
	return (finite || strings.HasSuffix(ts[i].word, "ing")) && !articles[ts[i-1].word] && !words.HasDigit(ts[i-1].raw)
}

// bringsInName is true of a further participle that only leads to a name: "…, paid with Cash".
func bringsInName(ts tokens, i int) bool {
	return i+2 < len(ts) && (ts[i-1].isMark() || ts[i-1].word == "and") && !ts[i].capitalised() && strings.HasSuffix(ts[i].word, "d") &&
		slices.Contains([]string{"with", "by", "via"}, ts[i+1].word) && ts[i+2].capitalised()
}

// factOf is what the word at i adds to a claim. It has no Text if that is nothing.
func factOf(t token, i, verb int) Fact {
	if owner, owns := strings.CutSuffix(strings.ReplaceAll(t.text, "’", "'"), "'s"); owns && i < verb && !t.quoted {
		t.text, t.word = owner, strings.ToLower(owner)
	}
	plain := linking[t.word] || i < verb && regions[t.word] != 0 && t.word != "left" || sortsOfPlace[words.Stem(t.word)]
	acronym := len(t.raw) > 1 && t.raw == strings.ToUpper(t.raw) && t.raw != t.word
	name := t.quoted || acronym || t.capitalised() && (i > 0 || !plain && t.word != "no")
	number := !t.quoted && (strings.ContainsAny(t.raw, "0123456789") || strings.Contains(t.raw, "{{"))
	if !name && !number && (plain || reporting[t.word] || t.isMark()) {
		return Fact{}
	}
	return Fact{Text: strings.Trim(t.text, "():;!?"), Literal: name || number, Number: number, Describes: i < verb && !name && !number && t.word != "no"}
}

// addFact runs words of one sort together, where they may.
func (c *Clause) addFact(fact Fact, mayJoin bool) {
	if last := len(c.Facts) - 1; mayJoin && c.Facts[last].Literal == fact.Literal && !fact.Number && !c.Facts[last].Number {
		c.Facts[last].Text += " " + fact.Text
		c.Facts[last].Describes = c.Facts[last].Describes && fact.Describes
		return
	}
	c.Facts = append(c.Facts, fact)
}

var listEnds = lexiconOf(map[int]string{
	1: "at the top, at the top of the list, on top, first, first in the list", -1: "at the bottom, at the bottom of the list, at the end, at the end of the list, last, last in the list",
})

// cutPlace takes out the words that give an item's place in its list: "the first entry is…", "… appears at the top".
func cutPlace(ts tokens, verb int) (rest tokens, verbAt, place int) {
	if place, n := listEnds.suffix(ts); n > 0 && len(ts)-n > verb {
		return ts[:len(ts)-n], verb, place
	}
	place, n := listEnds.prefix(ts[verb+1:])
	if ts[verb+1+n:].spells([]string{"of", "the", "list"}) {
		n += 3
	}
	if place != 0 && verb+1+n < len(ts) && (ts[verb+1+n].isMark() || ts[verb+1+n].word == "with" || ts[verb+1+n].word == "as") {
		return join(ts[:verb+1], ts[verb+1+n:]), verb, place
	}
	if ts[0].word != "the" || verb != 3 {
		return ts, verb, 0
	}
	if place, _ = ordinalOf(ts[1:2]); regions[ts[1].word] == Top {
		place = 1
	} else if regions[ts[1].word] == Bottom {
		place = -1
	}
	if place == 0 {
		return ts, verb, 0
	}
	return join(ts[:1], ts[verb:]), 1, place
}

const longestClaim = 32

// trailing words at the end of a statement are its predicate: "Wi-Fi is on", "the sheet is up".
var trailing = words.Set("on in up set to")

// IsAttribute reports whether a word names something that an item shows with no label, such as its price.
func IsAttribute(word string) bool { return attributes[word] }

// HasPlainValue reports whether the clause's value is one name, number or quotation, and no sentence about one.
func (c *Clause) HasPlainValue() bool {
	return len(c.value) == 1 || !slices.ContainsFunc(c.value, func(t token) bool {
		return t.isMark() || !t.capitalised() && (linking[t.word] || reporting[t.word] || sortsOfPlace[t.word])
	})
}

// isPlainCheck is true of a reading that has all the words in a known form, so that no freer one is needed, or may pass in its place.
func isPlainCheck(c *Clause) bool {
	short := len(c.subject) > 0 && !slices.ContainsFunc(c.subject[1:], func(t token) bool {
		return !t.capitalised() && (reporting[t.word] && !sortsOfPlace[t.word] || t.isMark() || t.word == "of" || t.word == "for" || t.word == "with" || t.word == "saying" || t.word == "about")
	})
	switch c.Verb {
	case Visible:
		return short && (c.Other == nil || c.Negated || slices.ContainsFunc(c.Other, func(t Target) bool { return t.Label == "" && t.Noun >= Dialog && t.Noun <= BottomBar }))
	case HasValue:
		if !short || c.Op != Equals || !c.HasPlainValue() {
			return false
		}
		// "The Checking balance" is a name and a word for its amount, and "Order #12" an item that shows several things.
		last := c.subject[len(c.subject)-1]
		item := strings.ContainsAny(last.raw, "0123456789") && !last.quoted || !last.quoted && !last.capitalised() && slices.ContainsFunc(c.subject[1:], token.capitalised)
		return !item && (c.Quoted || c.Value != strings.ToLower(c.Value) || strings.ContainsAny(c.Value, "0123456789"))
	}
	return false
}

// IsFree is true of a reading that no rule of known form stands behind.
func (c *Clause) IsFree() bool { return c.Verb == Claim || c.Guess }

// NamesItsSubject is false where the subject is only a sort of place, as in "the button reads…".
func (c *Clause) NamesItsSubject() bool {
	return slices.ContainsFunc(c.subject, func(t token) bool {
		return t.capitalised() && t.word != "the" || !linking[t.word] && !sortsOfPlace[t.word]
	})
}
