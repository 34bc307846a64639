package check

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// rankClaim lets a reading of known form outdo a claim, if it passes too.
const rankClaim = rankPass - 1

// sighting is a fact of a claim, and the texts that show it.
type sighting struct {
	grammar.Fact
	in []*layout.Node
}

// claim judges a statement in free words. Every word of it has to be accounted for:
// as one that only links or reports, or by the screen, within one item, dialog or message.
func (k *checker) claim() match.Result {
	k = k.asOnScreen()
	var facts []sighting
	for i, fact := range k.Facts {
		fact.Text = k.Fill(fact.Text)
		if in := k.showingFact(fact); len(in) > 0 {
			facts = append(facts, sighting{fact, in})
		} else if !k.mayBeUnseen(i) {
			return match.Result{Outcome: match.Absent, Message: "Nothing on screen says " + quoted(fact.Text), Near: k.Closest(fact.Text), Rank: 1}
		}
	}
	// What a step puts before its verb only says where to look.
	lead := slices.IndexFunc(facts, func(f sighting) bool { return f.Literal && !f.Number })
	if lead < 0 {
		lead = slices.IndexFunc(facts, func(f sighting) bool { return !f.Number || len(facts) == 1 && len(f.Text) > 3 })
	}
	if lead < 0 || len(facts) < len(k.Facts) && !slices.ContainsFunc(facts, func(f sighting) bool { return !f.Describes }) {
		return match.Result{Outcome: match.Absent, Message: "Cannot tell what on screen " + quoted(k.Value) + " is about", Rank: 1}
	}
	r := match.Result{Outcome: match.Absent, Rank: 1}
	for _, anchor := range facts[lead].in[:min(len(facts[lead].in), match.MostAnchors)] {
		scope := k.scopeOf(anchor, len(facts) == 1)
		missing := k.unproven(facts, scope)
		if missing == "" {
			missing = k.saidOfAnother(facts, anchor, scope)
		}
		if missing == "" && k.Asserts && scope.Parent == nil && !k.IsTitle(anchor) {
			missing = k.onlyInItems(facts)
		}
		if missing == "" && !k.isAtPlace(anchor) {
			r.Message = anchor.String() + " is not at that place in a list"
		} else if missing == "" {
			r = k.inSight([]match.Candidate{{Node: anchor}}, nil)
			r.Rank, r.Unsure = min(r.Rank, rankClaim), isScattered(facts, anchor, scope)
			return r
		}
		if r.Message == "" {
			r.Message = anchor.String() + " is not shown with " + quoted(missing)
		}
	}
	return r
}

// asOnScreen spells facts as the screen does. A name gets the words in lower case that follow it there too: the "kettle" of "the Steel kettle quantity".
func (k *checker) asOnScreen() *checker {
	clause := *k.Clause
	clause.Facts = slices.Clone(k.Facts)
	for i := len(clause.Facts) - 1; i > 0; i-- {
		name, rest := &clause.Facts[i-1], &clause.Facts[i]
		for name.Literal && !name.Number && !rest.Literal && rest.Joined && rest.Text != "" {
			word, more, _ := strings.Cut(rest.Text, " ")
			if len(k.saying(k.Fill(name.Text)+" "+word)) == 0 {
				break
			}
			name.Text, rest.Text = name.Text+" "+word, more
		}
	}
	for i, fact := range clause.Facts {
		// "A 40-minute swim" shows as "40 minutes" or "40 min".
		if figure, unit, _ := strings.Cut(fact.Text, "-"); fact.Number && len(unit) > 3 && !words.HasDigit(unit) && len(k.saying(fact.Text)) == 0 {
			forms := []string{figure + " " + unit + "s", figure + " " + unit[:3], figure + " " + unit[:3] + "s"}
			if at := slices.IndexFunc(forms, func(form string) bool { return len(k.saying(form)) > 0 }); at >= 0 {
				clause.Facts[i].Text = forms[at]
			}
		}
	}
	clause.Facts = slices.DeleteFunc(clause.Facts, func(f grammar.Fact) bool { return f.Text == "" })
	return &checker{Finder: k.Finder, Clause: &clause, Context: k.Context}
}

// onlyInItems is a name that only the rows of a list show, which lead to other things than the subject, or "".
func (k *checker) onlyInItems(facts []sighting) string {
	for _, f := range facts {
		if f.Literal && !slices.ContainsFunc(f.in, func(n *layout.Node) bool {
			return n.Owner == nil || !k.IsRow(n.Owner) || len(k.CollectionWith(n).Items) < 2 || k.Texts[n.Owner.TextsBefore].Text == f.Toward
		}) && f.Toward != "" {
			return f.Text
		}
	}
	return ""
}

// isScattered reports whether a claim's words were found only here and there on the screen.
func isScattered(facts []sighting, anchor, scope *layout.Node) bool {
	if scope.Parent == nil {
		scope = anchor
	}
	return slices.ContainsFunc(facts, func(f sighting) bool { return !slices.ContainsFunc(f.in, scope.Holds) })
}

func (k *checker) isAtPlace(t *layout.Node) bool {
	if k.Place == 0 {
		return true
	}
	items := k.CollectionWith(t).Items
	at := slices.Index(items, k.ItemOf(t))
	return at >= 0 && (k.Place == at+1 || k.Place == at-len(items))
}

func quoted(text string) string { return `"` + shorten(text) + `"` }

func negates(text string) bool { return words.Negates(strings.Fields(words.Normal(text))) }

// mayBeUnseen is true of the words for an unlabelled attribute, as in "quantity 2", and of a subject such as "the order" whose
// predicate has a name of its own. A subject that has only a number said of it must be found: "the total is 5" is not any 5.
func (k *checker) mayBeUnseen(i int) bool {
	fact := k.Facts[i]
	if fact.Literal || negates(fact.Text) {
		return false
	}
	last := words.Stem(words.Normal(fact.Text[strings.LastIndexByte(fact.Text, ' ')+1:]))
	if !fact.Describes {
		return !strings.Contains(fact.Text, " ") && (grammar.IsAttribute(last) && i+1 < len(k.Facts) && k.Facts[i+1].Literal || k.namesSort(i))
	}
	// "15/80" is written in a form of its own, and is no other amount's twin.
	distinct := slices.ContainsFunc(k.Facts[i+1:], func(f grammar.Fact) bool { return f.Number && len(quantity.All(f.Text)) > 1 })
	superlative := strings.HasSuffix(last, "est")
	return distinct || k.namesSort(i) || (grammar.IsContent(last) || (k.Spoken || k.Other != nil) && !superlative) && !strings.Contains(fact.Text, " ") && slices.ContainsFunc(k.Facts[i+1:], func(f grammar.Fact) bool { return !f.Number })
}

// namesSort is true of the noun in "the Checking balance" and in "Checking has a balance of $5", which says what sort of thing a name or its amount is.
func (k *checker) namesSort(i int) bool {
	fact, said := k.Facts[i], " "+words.Normal(k.Value)+" "
	word := words.Normal(fact.Text)
	if i == 0 || strings.Contains(word, " ") || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || !k.Facts[i-1].Literal || k.Facts[i-1].Number {
		return false
	}
	ofAmount := i+1 < len(k.Facts) && isMoney(k.Facts[i+1].Text) && strings.Contains(said, " "+word+" of ")
	return ofAmount || fact.Joined && (grammar.IsContent(word) || fact.Describes)
}

// showingFact lists the innermost texts that show a fact and do not negate it.
func (k *checker) showingFact(fact grammar.Fact) []*layout.Node {
	var all []*layout.Node
	negated := negates(k.Value) || strings.Contains(strings.ToLower(k.Value), "out of ")
	if fact.Literal {
		lenient := *k
		lenient.absence = negated && !fact.Number // the claim's own negation has to be found as well, in the same text
		for _, c := range lenient.saying(fact.Text) {
			all = append(all, c.Node)
		}
	} else {
		for _, t := range k.Texts {
			if said, ok := words.Inflected(t.Text, words.Normal(fact.Text), k.mayInflect(fact, t)); ok && (negated || !words.Denies(t.Name, said)) && (fact.Describes || !k.Asserts || !asks(t)) {
				all = append(all, t)
			}
		}
	}
	couldSpeak := k.speakers()
	all = slices.DeleteFunc(all, func(n *layout.Node) bool {
		return !n.Available() || k.Spoken && !k.isSpeech(n) || !couldSpeak(n) || k.goesOtherWay(fact, n) || k.Arrives && k.onlyLeads(n) || k.Other != nil && !layout.InsideDialog(n) && !k.MayHideDialog() && !k.HasLayer()
	})
	var innermost []*layout.Node
	for i, n := range all {
		if i+1 == len(all) || !n.Holds(all[i+1]) {
			innermost = append(innermost, n)
		}
	}
	return innermost
}

// mayInflect reports whether a text may have a fact's verb in another form. What is to be deleted is not yet "deleted".
func (k *checker) mayInflect(fact grammar.Fact, t *layout.Node) bool {
	done := strings.Contains(fact.Text+" ", "ed ") && !strings.Contains(strings.ToLower(k.Value), "being ")
	return !done && (t.Owner == nil || t.Owner.Role != screen.RoleButton || k.IsRow(t.Owner))
}

var otherWay = map[string]string{"from": "to", "to": "from"}

// goesOtherWay is true of a name that stands under "To", where the claim says "from" it, and the other way round.
func (k *checker) goesOtherWay(fact grammar.Fact, t *layout.Node) bool {
	other := otherWay[fact.Toward]
	return other != "" && (t.TextsBefore > 0 && k.Texts[t.TextsBefore-1].Text == other || strings.HasPrefix(t.Text, other+" "+words.Normal(fact.Text)))
}

// scopeOf is the item, control, dialog or message that a text is part of, or else the whole screen.
func (k *checker) scopeOf(t *layout.Node, alone bool) *layout.Node {
	if alone {
		return t
	}
	if item := k.ItemOf(t); item != nil {
		return item
	}
	if t.Owner != nil && (len(k.TextsIn(t.Owner)) > 1 || words.HasDigit(t.Owner.Text)) {
		return t.Owner
	}
	for scope := t; scope.Parent != nil; scope = scope.Parent {
		if scope.Role == screen.RoleDialog || scope.Role == screen.RoleToast || k.IsTab(scope) || len(k.TextsIn(scope)) > 1 && k.IsItem(scope, t) {
			return scope
		}
	}
	return &k.Nodes[0]
}

// unproven is the first fact that scope does not bear out, or "".
func (k *checker) unproven(facts []sighting, scope *layout.Node) string {
	within := make([][]*layout.Node, len(facts))
	for i, fact := range facts {
		within[i] = slices.DeleteFunc(slices.Clone(fact.in), func(n *layout.Node) bool {
			return !scope.Holds(n) || scope.Parent == nil && k.IsTab(n.Thing()) && !n.Thing().Selected
		})
		if len(within[i]) == 0 && i+1 < len(facts) && k.headsColumn(fact, facts[i+1], scope) {
			continue
		}
		if len(within[i]) == 0 && k.namesOtherCard(fact, scope) {
			return fact.Text
		}
		if len(within[i]) == 0 && (fact.Number || !k.isPlace(fact, scope)) && (!fact.Describes || k.isFigureOf(facts, i)) {
			if scope = k.widened(scope, facts, i); scope == nil {
				return fact.Text
			}
			return k.unproven(facts, scope)
		}
	}
	for i, fact := range facts {
		negation := !fact.Literal && negates(fact.Text)
		if negation && i > 0 && !slices.ContainsFunc(within[i], func(n *layout.Node) bool { return slices.Contains(within[i-1], n) || k.ItemOf(n) != nil }) {
			return fact.Text
		}
		if negation && i == 0 && len(facts) > 1 && !strings.Contains(fact.Text, " ") && !slices.ContainsFunc(within[0], func(n *layout.Node) bool { return slices.Contains(within[1], n) }) {
			return fact.Text
		}
		if fact.Number && !k.isBound(facts, within, i, scope) {
			return fact.Text
		}
	}
	if slices.ContainsFunc(slices.Concat(within...), func(t *layout.Node) bool { return words.Reversed(words.Normal(k.Value), t.Text) }) {
		return k.Value
	}
	return ""
}

// headsColumn reports whether a word stands over the cell of a table's row that shows the next fact: "has category Toys".
func (k *checker) headsColumn(head, value sighting, row *layout.Node) bool {
	return row.Role == screen.RoleRow && slices.ContainsFunc(head.in, func(h *layout.Node) bool {
		return h.Index < row.Index && layout.InRow(h) && k.ItemOf(h) == nil && slices.ContainsFunc(value.in, func(cell *layout.Node) bool { return row.Holds(cell) && layout.SameColumn(h.Bounds, cell.Bounds) })
	})
}

// namesOtherCard is true of a subject that stands only in other cards than the one that scope is in.
func (k *checker) namesOtherCard(subject sighting, scope *layout.Node) bool {
	return subject.Describes && k.CardOf(scope) != nil && !slices.ContainsFunc(subject.in, func(n *layout.Node) bool {
		card := k.CardOf(n)
		return card == nil || card.Holds(scope)
	})
}

// widened is the screen, for a fact that stands outside a row which is only a caption and its value, as a summary's rows are.
func (k *checker) widened(scope *layout.Node, facts []sighting, missing int) *layout.Node {
	if scope.Parent == nil || len(k.TextsIn(scope)) > 2 || scope.Owner != nil || k.Only(scope, layout.IsOwner) != nil || facts[missing].Number && !k.isCaptioned(facts, missing) {
		return nil
	}
	if facts[missing].Literal && !facts[missing].Number && !k.isCaptioned(facts, missing) && slices.ContainsFunc(facts[missing].in, func(n *layout.Node) bool { return k.ItemOf(n) != nil }) && facts[0].Literal {
		return nil // "Ada is Admin" is not borne out by Bo's row
	}
	return &k.Nodes[0]
}

// isCaptioned reports whether the fact before one is its caption in lower case, as "total" is in "Ada, with a total of 5".
func (*checker) isCaptioned(facts []sighting, i int) bool { return i > 0 && !facts[i-1].Literal }

func (*checker) isFigureOf(facts []sighting, i int) bool {
	return i+1 < len(facts) && facts[i+1].Number
}

// isPlace reports whether a fact names the page or the list that scope is in.
func (k *checker) isPlace(fact sighting, scope *layout.Node) bool {
	return slices.ContainsFunc(fact.in, func(n *layout.Node) bool {
		if n.Owner != nil {
			return n.Owner.Selected
		}
		top, bottom := k.Section(n, &k.Nodes[0])
		return k.ItemOf(n) == nil && (k.IsTitle(n) || n.Role == screen.RoleHeading) && n.Index < scope.Index && scope.Bounds.Top >= top && scope.Bounds.Top < bottom
	})
}

// isBound reports whether a number stands with the words that the claim puts next to it.
// Anywhere within an item will do only for a number whose neighbours in the claim caption no other.
func (k *checker) isBound(facts []sighting, within [][]*layout.Node, i int, scope *layout.Node) bool {
	number, captioned := facts[i], false
	neighbours := []int{i - 1}
	if i+1 < len(facts) && facts[i+1].Joined && !facts[i+1].Number {
		neighbours = []int{i + 1} // "3 nights"
	}
	for _, at := range neighbours {
		if at < 0 || facts[at].Number {
			continue
		}
		for _, caption := range within[at] {
			c := match.Candidate{Node: caption, Text: caption, Why: "text"}
			if slices.Contains(within[i], caption) && (len(quantity.All(caption.Name)) == 1 && len(k.TextsIn(caption)) <= 1 && !facts[at].Describes || words.Has(wordsOf(caption.Name), wordsOf(number.Text+" "+facts[at].Text)) || words.Has(wordsOf(caption.Name), wordsOf(facts[at].Text+" "+number.Text)) || at < i && facts[at].Literal) {
				return true
			}
			values := k.valuesOf(c, caption.Name, grammar.Equals)
			leading, trailing := k.extraWords(c, facts[at].Text)
			longer := len(leading)+len(trailing) > 0
			if at < i && !longer && slices.ContainsFunc(values, func(value string) bool {
				return compareShown(grammar.Contains, value, number.Text) == yes
			}) {
				return true
			}
			captioned = captioned || longer && len(k.TextsIn(scope)) <= 2 && !words.HasDigit(facts[at].Text) || !facts[at].Literal && (at > i || slices.ContainsFunc(values, words.HasDigit) || words.HasDigit(caption.Text))
		}
	}
	return !captioned && (scope.Parent != nil || len(number.Text) > 2 && !isMoney(number.Text)) && slices.ContainsFunc(within[i], func(n *layout.Node) bool {
		return words.Has(wordsOf(k.currentText(n)+" "+n.Value), wordsOf(number.Text))
	})
}
