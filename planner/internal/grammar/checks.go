package grammar

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/words"
)

// verify is the carry after a check: the next clause may be a check without saying so.
const verify = "verify"

// readCheck reads what follows "verify". told says that the words are known to be
// a check, and bare that they may be no more than a text to look for.
func readCheck(ts tokens, told, bare bool) []*Clause {
	ts = trimMarks(ts)
	if len(ts) == 0 {
		return nil
	}
	if namesPicture(ts) {
		return readPicture(ts)
	}
	if plain := retoldCheck(ts); plain != nil && plain.key() != ts.key() {
		clauses := readCheck(plain, told, false)
		for _, c := range clauses {
			c.Key = ts.key()
		}
		return clauses
	}
	clauses := applyRules(checkRules, ts)
	if !told && !slices.ContainsFunc(ts, func(t token) bool { return t.word == "should" || t.word == "must" }) {
		// "Pick whichever is cheapest" is no check.
		clauses = slices.DeleteFunc(clauses, func(c *Clause) bool { return c.open || describesAChoice(ts) })
	}
	clauses = slices.Concat(contrasted(ts, told), tailed(ts, told), shared(ts, told), coordinated(ts, told), clauses)
	for _, c := range clauses {
		c.open = false
	}
	if bare || told && len(clauses) > 0 {
		text := visible(ts, nil)
		text.trailing = true
		if text.open = len(clauses) == 0; !text.open {
			// The whole may be a sentence on the screen: "Verify Your order is confirmed".
			text.Target, text.Each = []Target{labelled(ts)}, nil
			if ts[0].word == "the" && len(ts) > 3 {
				text.Target = append(text.Target, labelled(ts[1:]))
			}
		}
		clauses = append(clauses, text)
	}
	if c := claim(ts); c != nil && !slices.ContainsFunc(clauses, isPlainCheck) && (told && (bare || ts[0].word == "the") || isStatementOnly(ts)) {
		clauses = append(clauses, c)
	}
	for _, c := range clauses {
		c.carry = verify
	}
	return clauses
}

// isStatementOnly reports whether words could not as well be an order.
func isStatementOnly(ts tokens) bool {
	return !startsWithVerb(ts) && !describesAChoice(ts) && (!startsWithCommand(ts) || looksLikeSubject(ts))
}

// looksLikeSubject tells "Order #12 is Shipped" from the command "Order the mug".
func looksLikeSubject(ts tokens) bool {
	return len(ts) > 2 && (reporting[ts[1].word] && !sortsOfPlace[ts[1].word] || strings.ContainsAny(ts[1].raw, "0123456789") || ts[1].capitalised() && slices.ContainsFunc(ts[2:min(len(ts), 5)], func(t token) bool { return t.word == "is" }))
}

// describesAChoice reports an order such as "Get the one that costs least", whose second verb states no fact.
func describesAChoice(ts tokens) bool {
	return (startsWithCommand(ts) || goalVerbs[ts[0].word]) && !looksLikeSubject(ts) && slices.ContainsFunc(ts, func(t token) bool { return !t.quoted && relatives[t.word] })
}

var relatives = words.Set("that which whichever whatever who whose")

var predicates = expand("$be|$shows|$state|$shown|not|no_longer")

// isPredicate reports whether the words say something of a subject that they do not name.
func isPredicate(ts tokens) bool {
	for _, p := range predicates {
		if ts.spells(p) {
			// "Show the menu" and "Open Settings" are commands, and "Active is selected" has its own subject.
			if len(p) == 1 && (states[p[0]] != "" || trailers[p[0]] || slices.Contains(statusWords, p[0])) {
				return len(ts) == 1 && !startsWithCommand(ts)
			}
			return !startsWithVerb(ts) && !startsWithCommand(ts) || strings.HasSuffix(p[0], "s")
		}
	}
	return false
}

// coordinated reads two checks of one subject: "Save is visible and enabled".
func coordinated(ts tokens, told bool) []*Clause {
	for i := 2; i < len(ts)-1; i++ {
		if rest := ts[i+1:]; (ts[i].word == "and" || ts[i].word == "but" || ts[i].word == ",") && isPredicate(rest) {
			firsts := slices.DeleteFunc(readCheck(ts[:i], told, false), func(c *Clause) bool { return c.subject == nil })
			if len(firsts) == 0 {
				return nil
			}
			if first := rest[0].word; states[first] != "" || trailers[first] || first == "not" || first == "no" {
				rest = supply("is", rest)
			}
			also := readCheck(join(firsts[0].subject, rest), true, false)
			if len(also) == 0 {
				return nil
			}
			for _, c := range firsts {
				c.Also, c.Key, c.trailing = also, ts.key(), also[0].trailing
			}
			return firsts
		}
	}
	return nil
}

var checkRules = slices.Concat([]rule{
	only("the? page|screen|app to? $is|has|have? finished|fully|finish? load|loaded|loading|settle|ready", verb(Visible)),
	only("the? app|application $is|has launched|started|running|open|opened", verb(Visible)),
	only("the? loading to? finish|finishes|end|ends|complete|completes|stop|stops|is_done|is_over|is_complete|is_finished|has_finished", verb(Visible)),
	only("the? current|page|browser? url|address|path $be|$compare|changes_to|change_to <value>", page(PageURL)),
	only("the? url <1value>", page(PageURL)),
	only("$iam on|at|redirected_to|taken_to|navigated_to <1value>", func(m *match) *Clause {
		if !address.MatchString(m.text("value")) {
			return nil
		}
		return withValue(&Clause{Verb: PageURL, Negated: m.negated()}, m.get("value"))
	}),
	only("the? page|browser|document|tab|window title $be|$compare <value>", page(PageTitle)),

	only("$thereis? no $log error|errors $be? logged|reported|shown|present?", noErrors),
	only("$thereis? no errors|exceptions $be? logged|reported|shown? in|to the? $log", noErrors),
	only("the? $log has|shows|contains no errors", noErrors),
	only("$thereis? no failed|failing network? requests", noErrors),
	only("no network? requests failed|fail", noErrors),
	only("the? $log $compare <value>", logged),
	only("a|the|no? network|api|http? <1method> request|call to|for <1url> $outcome twice?", request),
	only("a|the|no? network|api|http? request|call to|for <1url> $outcome", request),
	only("a|the|no? network|api|http? <1method> request|call to|for <1url> $returned status? <1status>", request),
	only("a|the|no? network|api|http? request|call to|for <1url> $returned status? <1status>", request),
	only("the|a? cookie|$storage key|item|named? <1name> $exists", stored),
	only("the|a? <1name> cookie $exists", stored),
	only("the? $storage has|contains|does_not_contain|does_not_have the? key|item? <1name>", stored),
	only("the? cookie|$storage key|item? <1name> $be|$compare <value>", stored),
	only("the? <1name> cookie $be|$compare <value>", stored),
	only("the? variable|value_of? <1left> $be|$compare <value>", compare),
	only("<left> $be|$compare <value>", compareSum),
}, listRules, markRules, []rule{
	only("<target> $be? $shown|$appears $bound? <1count> time|times", count),
	only("<target> $be? $shown|$appears $bound? once|twice", count),
	on("$thereis|$isee|i_have|we_have|the_user_has $bound? <1count> <target> $be? $shown? $onscreen?", count),
	on("$bound? <1count> <target> $be|$remains|$appears $shown|left|remaining? $onscreen|again?", count),
	on("$bound? <1count> <target> $be|$remains|$appears $shown|left|remaining? in|on|under <place>", count),
	on("$thereis|$isee $bound? <1count> <target> $shown|left|remaining? in|on|under <place>", count),
	on("<place> $shows $bound? <1count> <target> left|remaining?", count),
	on("$bound? <1count> <target> has|have|shows|show a|an|the? <with>", countWith),
	on("<place> $shows|costs <1value> <1target>", measured),
	only("the? number|count of <target> $is|$compare <1count>", count),
	only("<target> $is|$comes $shown? right|directly|immediately|just? before|above|after|below <other>", order),
	only("<target> $is|$comes $shown? between <other> and <last>", func(m *match) *Clause {
		if figure.MatchString(m.text("other")) && figure.MatchString(m.text("last")) {
			return inRange(m)
		}
		after := &Clause{Verb: Order, Target: targets(m.get("target")), Other: targets(m.get("last"))}
		return &Clause{Verb: Order, Target: targets(m.get("other")), Other: after.Target, Also: []*Clause{after}}
	}),
	only("<target> $is followed by <other>", order),
	on("<place> $shows <target> followed by <other>", func(m *match) *Clause {
		if noun, _ := nouns.suffix(m.get("place")); noun != List && noun != Screen {
			return nil
		}
		return order(m)
	}),

	only("neither <target> $be turned|switched? $state", neither(state)),
	only("neither <target> $be $shown $onscreen?", neither(presence)),
	on("$thereis|$isee no <target> $shown? $onscreen?", none),
	on("no <target> $is|$appears $shown? $onscreen?", none),
	only("the? presence|visibility|existence|absence of <target>", presence),
	only("the password $be visible|shown|revealed|readable|unmasked|hidden in_plain_text|in_clear_text|as_plain_text|again?", func(m *match) *Clause {
		return &Clause{Verb: InState, State: Masked, Value: "masked", Target: Targets("the password field"), Negated: m.negated() == m.said("hidden")}
	}),
	only("<target> can|cannot|cant be tapped|clicked|pressed", func(m *match) *Clause {
		return &Clause{Verb: InState, State: Enabled, Value: "tappable", Target: targets(m.get("target")), Negated: m.negated()}
	}),
	only("<target> $be $shown|$gone $onscreen?", presence),
	only("<target> $appears|$vanishes $onscreen?", presence),
	only("<target> $be $onscreen", presence),
	on("the <target> $remains $onscreen?", presence),
	only("<target> $be $shown|$gone <place>", presence),
	only("<target> $appears|$vanishes <place>", presence),
	only("$isee|$iamon|$thereis <target> $shown? $onscreen?", presence),
	only("the? page|screen|app $shows <target>", presence),
	only("all|both of? the? <1count> <1target> $be turned|switched? $state", allInState),
	only("<target> $be the only <1thing> checked|ticked|selected", onlyInState),
	only("<target> $be the only <1thing> checked|ticked|selected in|under <place>", onlyInState),
	only("<target> $be the only checked|ticked|selected <1thing>", onlyInState),
	on("$bound? <1count> <1target> $be turned|switched|marked|marked_as? $state", countInState),
	on("no <1target> $be turned|switched|marked|marked_as? $state", countInState),
	only("only|just <target> $be turned|switched? $state", onlyInState),
	only("<target> $be turned|switched|toggled|set_to|marked|marked_as? $state by_default?", state),
	only("<target> has|have collapsed|expanded", state),
	on("<target> $be $state in|on|under <place>", stateInPlace),
	on("<place> $shows <target> as? selected|checked|ticked|highlighted|chosen|disabled", stateInPlace),
	only("<target> $be in the? on|off|checked|unchecked|enabled|disabled|selected position|state", state),
	only("<target> $be the? currently? selected|active|chosen|highlighted tab|segment|option|item|one|choice|button|filter|day|date", state),
	only("the? currently? selected|active|current|chosen|highlighted tab|option|item|choice $be <target>", state),
	only("<target> has|have|should_have|does_not_have the? focus", state),
	only("<target> not? $shown|$gone", headline),
	on("<target> not? enabled|disabled|checked|unchecked|selected", headlineState),
	on("<target> $be in|inside|within|under|next_to|beside <other>", placed),
	on("<place> $shows <target>", holding),
	on("<value> $be the <target>", ranked),
	on("<target> $shows only|just|exactly <value>", func(m *match) *Clause {
		if noun, _ := nouns.suffix(m.get("target")); noun != Field && noun != Box {
			return nil
		}
		return withValue(&Clause{Verb: HasValue, Target: targets(m.get("target")), Negated: m.negated()}, m.get("value"))
	}),
	on("<target> has|have a|an <1name> of <value>", attribute),
	on("$valueof? <target> $compare $thetext? <value>", value),
	on("<target> $be at <1value>", func(m *match) *Clause {
		if !figure.MatchString(m.text("value")) {
			return nil
		}
		return value(m)
	}),
	on("$valueof? <target> $be set_to? <value>", value),
})

func visible(subject, place tokens) *Clause {
	if len(subject) > 2 && (subject[0].word == "both" || subject[0].word == "either") {
		subject = subject[1:]
	}
	c := &Clause{Verb: Visible, Target: targets(subject), Other: targets(place)}
	has := func(word string) bool {
		return slices.ContainsFunc(subject, func(t token) bool { return t.word == word })
	}
	c.Any = has("or") && !has("and")
	parts := items(subject)
	// "The Save and Cancel buttons": the last noun belongs to each.
	for _, part := range parts {
		if last := len(part) - 1; last > 0 && pluralNoun(part[last]) != Anything {
			part = part[:last]
		}
		readings := targets(part)
		for i := range readings {
			// "Add or edit languages" does not hold for any text with "add".
			readings[i].Literal = readings[i].Literal || c.Any && !readings[i].Quoted
		}
		c.Each = append(c.Each, readings)
	}
	c.Plural = slices.ContainsFunc(subject, func(t token) bool { return t.quoted || t.word == "or" || t.word == "nor" })
	return c
}

func pluralNoun(t token) Noun {
	if !strings.HasSuffix(t.word, "s") {
		return Anything
	}
	return nouns[words.Stem(t.word)]
}

var invitingWords = words.Set("all more less everything")

// invites is true of "See all" and the like, which are the labels of links and no checks.
func invites(ts tokens) bool {
	return len(ts) == 2 && ts[0].word == "see" && !ts[1].quoted && invitingWords[ts[1].word]
}

func presence(m *match) *Clause {
	subject, place := m.get("target"), m.get("place")
	if place != nil {
		if _, n := relations.prefix(place); n > 0 && n < len(place) {
			place = place[n:]
		} else if _, n := asides.prefix(place); n == len(place) && place[0].word != "first" {
			place = nil
		} else {
			return nil
		}
	}
	// A copula or "not" that the subject took belongs to another reading.
	if _, n := copulas.suffix(subject); n > 0 && n < len(subject) || subject[0].word == "no" && m.said("there", "see") && len(subject) > 1 && isAbsence(subject[1:]) {
		return nil
	}
	if invites(m.all) {
		return nil
	}
	c := visible(subject, place)
	if m.said("present") {
		c.Value = "present"
	} else if m.said("available") {
		c.Value = "available"
	}
	if subject[0].word == "one" && len(subject) > 1 {
		c.Target = []Target{labelled(subject)} // anything else is a count
	}
	// A dialog that is open is visible, but a status that is Open has that value.
	if m.said("is", "are", "be") && m.said(statusWords...) && !slices.ContainsFunc(c.Target, func(t Target) bool { return t.Noun != Anything && t.Noun != Row }) {
		return nil
	}
	c.Negated, c.Opens = m.negated() != m.said(goneWords...), m.said("open", "opened", "close", "closed", "dismissed")
	c.Arrives, c.Spoken = !c.Negated && arrives(m, subject), len(subject) > 2 && articles[subject[0].word] && subject[len(subject)-1].word == "message"
	several := m.said("are", "arent", "were", "disappear") && !m.said("disappears")
	c.Plural, c.General = c.Plural || several, several && c.Each == nil
	return c
}

var whereabouts = expand("$iamon")

// arrives reports whether a check says that its subject has opened: "the policy opens", "I am on Help", "the menu is shown".
func arrives(m *match, subject tokens) bool {
	noun, n := nouns.suffix(subject)
	comes := m.said("appear", "pop", "slide", "come")
	return m.said("open", "opened", "load", "loaded") || slices.ContainsFunc(whereabouts, m.all.spells) || len(subject) > 1 && (subject[len(subject)-1].word == "view" || subject[0].word == "page") ||
		noun == Menu && (comes || articles[subject[0].word] && len(subject) == n+1) || noun == Select && m.said("appear") && subject[len(subject)-1].word == "picker"
}

// headline reads "Receipt displayed", which has no verb, and leaves "Mark Ada as absent" to be a command.
func headline(m *match) *Clause {
	subject := m.get("target")
	if last := subject[len(subject)-1].word; last == "as" || subject[0].word == "mark" {
		return nil
	}
	c := presence(m)
	if c != nil {
		c.open = startsWithCommand(subject) && !slices.ContainsFunc(c.Target, func(t Target) bool { return t.Noun != Anything })
	}
	return c
}

func headlineState(m *match) *Clause {
	if _, n := copulas.suffix(m.get("target")); n > 0 {
		return nil
	}
	c := state(m)
	c.open = true
	return c
}

// isAbsence tells "no error" from a label such as "No results", which has to be on the screen.
func isAbsence(subject tokens) bool {
	noun, _ := nouns.suffix(subject)
	if noun == Anything {
		noun = pluralNoun(subject[len(subject)-1])
	}
	return slices.ContainsFunc(subject, func(t token) bool { return t.quoted || words.IsErrorWord(t.word) }) ||
		noun != Anything && noun != Text && noun != Heading && noun != Row && noun != List && noun != Screen
}

func none(m *match) *Clause {
	subject := m.get("target")
	if _, n := copulas.suffix(subject); n > 0 || m.negated() && m.said("not") || !isAbsence(subject) && !m.said("there") {
		return nil
	}
	if subject[0].word == "longer" && len(subject) > 1 {
		subject = subject[1:]
	}
	if _, n := trailers.suffix(subject); n > 0 {
		return nil
	}
	c := visible(subject, nil)
	if len(subject) > 1 && isKind(subject[len(subject)-1].word) {
		c.Target = append(c.Target, targets(supply("the", subject))...) // "no Weekly plan" is about Weekly
	}
	// "No prices" are each a price.
	if one := singular(subject); one.text() != subject.text() {
		c.Target = slices.Concat(c.Target, targets(supply("the", one)), asItems(one))
	}
	c.Negated, c.Plural, c.General, c.Opens = true, true, c.Each == nil && !subject[0].capitalised(), m.said("open")
	return c
}

func state(m *match) *Clause {
	subject := m.get("target")
	all := len(subject) > 1 && subject[0].word == "all" && pluralNoun(subject[len(subject)-1]) != Anything
	if all {
		subject = supply("the", singular(slices.DeleteFunc(slices.Clone(subject[1:]), func(t token) bool { return t.word == "the" })))
	}
	if m.said("tab", "segment") && nouns[subject[len(subject)-1].word] != Tab {
		subject = join(subject, lex("tab")) // and not the title that it leads to
	}
	c := visible(subject, nil)
	c.Verb, c.Negated, c.General = InState, m.negated(), all
	for i := len(m.all) - 1; c.State == "" && i >= 0; i-- {
		if m.slotAt(i) == "" {
			c.State, c.Value = states[m.all[i].word], m.all[i].word
		}
	}
	if m.said("unselected", "deselected", "filled", "collapsed", "folded") {
		c.Negated = !c.Negated
	}
	return c
}

// neither denies a check of each of two subjects.
func neither(read func(*match) *Clause) func(*match) *Clause {
	return func(m *match) *Clause {
		c := read(m)
		if c == nil || m.negated() || !slices.ContainsFunc(m.get("target"), func(t token) bool { return t.word == "nor" }) {
			return nil
		}
		c.Negated = !c.Negated
		return c
	}
}

// allInState reads "all three switches are off".
func allInState(m *match) *Clause {
	n, counted := number(m.get("count")[0])
	noun := pluralNoun(m.get("target")[0])
	if !counted || noun == Anything || m.negated() {
		return nil
	}
	c := state(m)
	c.Target, c.General = []Target{{Noun: noun, Definite: true}}, true
	c.Also = []*Clause{{Verb: Count, Target: c.Target, Value: strconv.Itoa(n)}}
	return c
}

// onlyInState reads "only Mail is on". Other is the place in which no other may be.
func onlyInState(m *match) *Clause {
	c := state(m)
	_, counts := number(m.get("target")[0])
	if c.Negated || items(m.get("target")) != nil || counts && !articles[m.get("target")[0].word] {
		return nil
	}
	if c.Alone, c.Other = true, targets(m.get("place")); c.Other != nil {
		c.Target = anchored(slices.DeleteFunc(c.Target, Target.Positional), Within, c.Other)
	}
	return c
}

// countInState reads "two tasks are checked".
func countInState(m *match) *Clause {
	c := count(m)
	if c == nil || !c.General {
		return nil
	}
	in := state(m)
	if m.all[0].word == "no" && !slices.ContainsFunc(m.all[1:], func(t token) bool { return slices.Contains(negators, t.word) }) {
		c.Value, c.Negated, in.Negated = "0", false, !in.Negated
	}
	if c.Negated || in.Negated || in.Value == "active" || !slices.Contains([]State{On, Off, Done, Selected}, in.State) {
		return nil
	}
	c.State = in.State
	return c
}

// stateInPlace reads "Copy is disabled in the menu" and "the picker has Tea selected".
func stateInPlace(m *match) *Clause {
	c, place := state(m), m.get("place")
	if noun, _ := nouns.suffix(place); noun != Select {
		c.Target = anchored(slices.DeleteFunc(c.Target, Target.Positional), Within, targets(place))
	}
	if _, n := copulas.suffix(place); n > 0 || c.Each != nil || figure.MatchString(m.get("target")[0].raw) && m.slotAt(0) == "place" {
		return nil // "the bar shows 2 items selected"
	}
	return c
}

// holding reads "the dialog has a Delete button", where what is shown is a control and not a text.
func holding(m *match) *Clause {
	subject := m.get("target")
	noun, _ := nouns.suffix(subject)
	if noun == Anything {
		noun = pluralNoun(subject[len(subject)-1])
	}
	lacks := subject[0].word == "no"
	if place, _ := nouns.suffix(m.get("place")); (place == Dialog || place == Menu) && noun == Anything && areNames(items(subject)) {
		noun = Element // "the sheet offers Copy, Move and Cancel"
	}
	if _, n := copulas.suffix(m.get("place")); n > 0 || noun == Anything || noun == Text || noun == Row || noun.Holds() || lacks && (len(subject) < 3 || m.negated()) {
		return nil
	}
	if lacks {
		subject = subject[1:]
	}
	c := visible(subject, m.get("place"))
	c.Negated = lacks || m.negated()
	return c
}

func areNames(all []tokens) bool {
	return all != nil && !slices.ContainsFunc(all, func(ts tokens) bool { return !ts[0].capitalised() && !ts[0].quoted || len(ts) > longestPhrase })
}

// ranked reads "Milk is the first item" as "the first item shows Milk".
func ranked(m *match) *Clause {
	subject := m.get("target")
	if _, n := ordinalOf(subject); n == 0 || n == len(subject) || nouns[subject[n].word] == Anything && !IsContent(subject[n].word) {
		return nil
	}
	return withValue(&Clause{Verb: HasValue, Op: Contains, Negated: m.negated(), Target: targets(supply("the", subject))}, m.get("value"))
}

func placed(m *match) *Clause {
	c := visible(m.get("target"), m.get("other"))
	c.Negated = m.negated()
	return c
}

func operator(m *match) Op {
	for _, known := range operators {
		if m.said(known.words...) {
			return known.op
		}
	}
	return Equals
}

func expecting(c *Clause, m *match) *Clause {
	expected := m.get("value")
	if op := operator(m); (c.Verb == HasValue || c.Verb == Compare) && (op == Equals || op >= Above) {
		var listed bool
		if c.Sum, listed = sumIn(expected); c.Sum != nil {
			c.open = listed // after "the sum of A and B", an "and" adds to it
		} else if (op >= Above || m.said("equal", "same", "match")) && len(expected) <= longestPhrase && expected[0].word == "the" {
			c.Sum = (&parts{{words: expected}}).operand() // "less than the subtotal"
		}
	}
	// These words belong to a longer keyword, which another match has taken.
	if _, n := operatorTails.prefix(expected); n > 0 && n < len(expected) || len(expected) > 1 && expected[len(expected)-1].quoted && items(expected) == nil && c.Sum == nil {
		return nil
	}
	c.Op, c.Negated = operator(m), m.negated()
	if len(expected) == 1 && expected[0].pattern && m.said("match") {
		c.Pattern = Pattern(expected[0].raw)
	}
	for _, part := range items(expected) {
		c.Values = append(c.Values, part.text())
	}
	return withValue(c, expected)
}

func value(m *match) *Clause {
	subject := m.get("target")
	if _, n := copulas.suffix(subject); n > 0 {
		return nil
	}
	op := operator(m)
	c := &Clause{Verb: HasValue, Target: targets(subject), open: op == Equals && !m.said("value", "equal", "with") && !isStatement(subject, m.get("value"))}
	c.Hint = slices.ContainsFunc(m.all[:len(m.all)-len(m.get("value"))], func(t token) bool { return t.word == "placeholder" || t.word == "hint" })
	c.Target = append(c.Target, unqualified(subject)...)
	c.Attribute, c.Other = ownerOf(subject)
	c.Speaker = speakerOf(subject)
	return expecting(c, m)
}

// attribute reads "Milk has a price of $2" as "the price of Milk is $2".
func attribute(m *match) *Clause {
	subject := join(m.get("name"), supply("of", m.get("target")))
	name, owner := ownerOf(subject)
	if owner == nil {
		return nil
	}
	return withValue(&Clause{Verb: HasValue, Op: Equals, Target: targets(subject), Other: owner, Attribute: name}, m.get("value"))
}

// isStatement tells "Opacity is 80%", which needs no "verify", from a goal that happens to hold an "is".
func isStatement(subject, value tokens) bool {
	return len(subject) <= longestPhrase+1 && !goalVerbs[subject[0].word] && !refusals[subject[0].word] && (value.quoted() || len(value) <= 2 && strings.ContainsAny(value.raw(), "0123456789"))
}

// unqualified reads "the current balance" and "the balance shown" as the balance.
func unqualified(subject tokens) []Target {
	if articles[subject[0].word] {
		subject = subject[1:]
	}
	switch last := len(subject) - 1; {
	case last < 1:
	case last == 1 && nouns[subject[1].word] >= Button && nouns[subject[1].word] <= Row: // "the chosen option" is not any option
	case qualifiers[subject[0].word]:
		return targets(supply("the", subject[1:]))
	case trailers[subject[last].word]:
		return targets(supply("the", subject[:last]))
	}
	return nil
}

// ownerOf is the item in "Ada's email", "the price of the mug" and "the mug price", whose attributes often have no label.
func ownerOf(subject tokens) (attribute string, owner []Target) {
	if articles[subject[0].word] {
		subject = subject[1:]
	}
	last := len(subject) - 1
	switch {
	case last > 1 && attributes[subject[0].word] && (subject[1].word == "of" || subject[1].word == "for"):
		return subject[0].word, targets(subject[2:])
	case last > 0 && attributes[subject[last].word]:
		return subject[last].word, Targets(strings.TrimSuffix(strings.TrimSuffix(subject[:last].raw(), "'s"), "’s"))
	}
	return "", nil
}

func page(v Verb) func(*match) *Clause {
	return func(m *match) *Clause {
		if m.said("address") && !address.MatchString(m.text("value")) || m.get("value")[0].word == "not" {
			return nil
		}
		return expecting(&Clause{Verb: v}, m)
	}
}

func compare(m *match) *Clause {
	left := m.text("left")
	if m.said("variable") && variableName.MatchString(left) {
		left = "{{env:" + left + "}}"
	}
	_, trailer := trailers.prefix(m.get("value"))
	_, isState := states[m.get("value")[0].word]
	if !strings.HasPrefix(left, "{{") || trailer > 0 || isState && m.text("value") != "empty" || m.get("value")[0].word == "not" {
		return nil
	}
	if _, n := relations.prefix(m.get("value")); n > 0 {
		return nil
	}
	c := expecting(&Clause{Verb: Compare, Args: []string{left}}, m)
	if c != nil && !c.Quoted && c.Value == "empty" {
		c.Value = ""
	}
	return c
}

func count(m *match) *Clause {
	c := &Clause{Verb: Count, Value: "1", Op: operator(m), Negated: m.negated(), Other: targets(m.get("place"))}
	c.Listed = m.said("listed") || slices.ContainsFunc(c.Other, func(t Target) bool { return t.Noun == List })
	if c.Op == Contains {
		c.Op = Equals
	}
	subject := m.get("target")
	if given := m.get("count"); given != nil {
		n, ok := number(given[0])
		if c.Value = strconv.Itoa(n); strings.HasPrefix(given[0].raw, "{{") && !m.said("see") {
			c.Value = given[0].raw
		} else if !ok || articles[given[0].word] {
			return nil
		}
	} else if m.said("twice") {
		c.Value = "2"
	}
	if slices.ContainsFunc(subject, func(t token) bool { return t.word == "are" || t.word == "is" }) || len(subject) == 1 && states[subject[0].word] != "" {
		return nil // "2 selected" is a text
	}
	_, copula := copulas.suffix(subject)
	last := subject[len(subject)-1].word
	if _, trailer := trailers.suffix(subject); copula > 0 || trailer > 0 || subject[0].word == "-" || len(subject) > 1 && m.get("place") != nil && (last == "left" || last == "remaining") && m.slotAt(len(m.all)-1) != "" && !m.said("show", "say", "read") {
		return nil
	}
	if m.said("time", "once", "twice") {
		c.Target = targets(subject)
		return c
	}
	one := singular(subject)
	c.General = !subject[0].capitalised()
	c.Target, c.Args = append(targets(one), asItems(one)...), []string{subject.text()}
	if last := len(one) - 1; last > 0 && one[0].capitalised() && !one[last].capitalised() && nouns[one[last].word] == Anything && isPlural(subject) {
		c.Target = append(c.Target, labelled(one[:last])) // "two Corner Coffee payments"
	}
	if last := &c.Target[len(c.Target)-1]; c.General && m.said("listed", "found", "left", "remain", "remaining") {
		last.Topic = "" // whatever they are called, these are the list's items
	}
	return c
}

// countWith reads "two products have a Remove button". Each holds what the items that count have to show.
func countWith(m *match) *Clause {
	c := count(m)
	if c == nil || len(m.get("target")) > 1 || c.Negated || !c.General {
		return nil
	}
	c.Target, c.Args, c.Each = []Target{{Noun: Item, Thing: words.Stem(m.get("target")[0].word)}}, nil, [][]Target{targets(m.get("with"))}
	return c
}

// measured reads "Eclair has 262 calories" as the table's cell in that row and column.
func measured(m *match) *Clause {
	if !words.HasDigit(m.text("value")) || m.negated() {
		return nil
	}
	cell := Target{Label: m.text("target"), Relation: Within, Anchor: targets(m.get("place"))}
	return withValue(&Clause{Verb: HasValue, Target: []Target{cell}, InTable: true}, m.get("value"))
}

// singular names one of several things: "4 Delete buttons" are each a Delete button.
func singular(ts tokens) tokens {
	ts = slices.Clone(ts)
	for i, t := range ts {
		if stem := words.Stem(t.word); stem != t.word && strings.HasSuffix(t.word, "s") {
			if _, n := relations.prefix(ts[i+1:]); i == len(ts)-1 || n > 0 {
				ts[i].word, ts[i].raw, ts[i].text = stem, stem, stem
				break
			}
		}
	}
	return ts
}

// inRange reads "the total is between $10 and $20", ends included.
func inRange(m *match) *Clause {
	if m.negated() {
		return nil
	}
	c := withValue(&Clause{Verb: HasValue, Op: AtLeast, Target: targets(m.get("target"))}, m.get("other"))
	c.Also = []*Clause{withValue(&Clause{Verb: HasValue, Op: AtMost, Target: c.Target}, m.get("last"))}
	return c
}

// figure is an amount, to which "above" and "below" compare.
var figure = regexp.MustCompile(`^[-\p{Sc}]*\d[\d.,]*\s?[%\p{Sc}]?$`)

func order(m *match) *Clause {
	if m.negated() || m.said("above", "below") && figure.MatchString(m.text("other")) {
		return nil
	}
	if subject := m.get("target"); len(subject) > 1 && subject[len(subject)-1].word == "now" {
		return nil
	}
	c := &Clause{Verb: Order, Target: targets(m.get("target")), Other: targets(m.get("other")), Adjacent: m.said("right", "directly", "immediately", "just", "followed")}
	if m.said("after", "below") {
		c.Target, c.Other = c.Other, c.Target
	}
	return c
}

// The Args of a Logged clause are the log's source, a request's method and URL, and a status or level.
func noErrors(m *match) *Clause {
	return &Clause{Verb: Logged, Negated: true, Args: []string{logSource(m), "", "", "error"}}
}

func logged(m *match) *Clause {
	return expecting(&Clause{Verb: Logged, Args: []string{logSource(m), "", "", ""}}, m)
}

func logSource(m *match) string {
	switch {
	case m.said("network", "requests"):
		return "network"
	case m.said("device", "logcat"):
		return "device"
	}
	return "console"
}

func request(m *match) *Clause {
	method, status := strings.ToUpper(m.text("method")), m.text("status")
	if method != "" && !httpMethods[method] {
		return nil
	}
	if m.said("failed", "fail") {
		status = "error"
	} else if m.said("succeeded", "succeed", "successful") {
		status = "ok"
	}
	return &Clause{Verb: Logged, Negated: m.negated(), Plural: m.said("twice"), Args: []string{"network", method, m.text("url"), status}}
}

func stored(m *match) *Clause {
	c := &Clause{Verb: Stored, Args: []string{"local storage item", m.text("name")}}
	if m.said("cookie") {
		c.Args[0] = "cookie"
	}
	if m.get("value") == nil {
		c.On, c.Negated = true, m.negated() != m.said(goneWords...)
		return c
	}
	if m.get("value")[0].word == "not" {
		return nil
	}
	return expecting(c, m)
}

// IsCheck reports whether words that no rule fits were meant as a check.
func IsCheck(text string) bool {
	ts := lex(text)
	_, n := checkVerbs.prefix(ts)
	return n > 0 || slices.ContainsFunc(ts, func(t token) bool { return t.word == "should" })
}
