package grounder

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// offCommand keeps a verb read as a label below the same words read as a gesture.
const offCommand = 3

// command taps the control that a verb names: "Log out", "Delete milk", "Dismiss the alert".
func (g *grounding) command() match.Result {
	verb, object := g.Args[0], g.shown(g.Args[1])
	found := g.controls(slices.DeleteFunc(slices.Clone(g.Target), func(t grammar.Target) bool { return t.Label == "" || t.Noun != grammar.Anything }))
	if found.Tied > 0 && g.IsTitle(found.Candidates[0].Node) {
		found = match.Finding{}
	}
	if found.Score() < match.GradeSynonym && g.Other != nil && !g.Spelled {
		if forItem := g.forItem(verb); forItem.Score() > found.Score() && (forItem.Tied == 1 || found.Tied == 0) {
			found = forItem
		}
	}
	if found.Tied == 0 && !g.Spelled {
		if found = g.implied(verb, object); found.Tied == 0 && strings.EqualFold(verb, "add") {
			if box := g.extra(); box != nil {
				return match.Result{Outcome: match.Act, Action: screen.Set{Control: box.Element, On: true}, Target: box.Element, Rank: match.LeastScore}
			}
		}
	}
	if g.Parts != nil && (found.Tied != 1 || g.walk.loop.rounds > 0) {
		return g.inParts()
	}
	r := g.onFound(g.closerOfWhole(verb, object, found), g.Target)
	if g.Guess && r.Outcome == match.Absent {
		return match.Result{Outcome: match.Unparsed, Message: unreadable(g.Text)}
	}
	if r.Rank > 0 {
		r.Rank -= offCommand
	}
	if r.Outcome == match.Absent && object == "" && strings.EqualFold(verb, "refresh") && g.Web() {
		return untargeted(screen.Refresh{})
	}
	return r
}

// inParts does a command for one of its objects, and leaves the next for the next round.
func (g *grounding) inParts() match.Result {
	at := g.walk.loop.rounds
	r := g.walk.grounding(g.Page, g.Parts[at], g.extras).command()
	if at < len(g.Parts)-1 {
		r = g.again(r, strconv.Itoa(at), 0, "")
	}
	return r
}

// implied finds the control for a command that no label spells whole.
func (g *grounding) implied(verb, object string) (found match.Finding) {
	if at := lastIndexFold(object, " to "); at > 0 && g.isAbout(verb, object[:at]) {
		found = g.controls([]grammar.Target{{Label: verb + object[at:]}}) // "Add it to my cart"
		if choice := object[at+len(" to "):]; found.Tied == 0 && g.HasLayer() && g.holdsName(choice) {
			found = g.controls([]grammar.Target{{Label: choice, Literal: true}}) // "Add it to Focus", in a sheet that asks where
		}
	}
	if found.Tied == 0 && g.isAbout(verb, object) {
		if found = g.controls([]grammar.Target{{Label: verb}}); found.Tied == 0 || found.Candidates[0].Grade < match.GradeSynonym && object != "" {
			found = g.answer(verb, object, found)
		}
	}
	if found.Tied == 0 && slices.Equal(words.Concepts(words.Normal(verb)), []string{"edit"}) {
		found = g.controls([]grammar.Target{{Label: "switch " + object, Literal: true}, {Label: "select " + object, Literal: true}, {Label: "choose " + object, Literal: true}})
	}
	if how, rest, _ := strings.Cut(strings.ToLower(object), " "); found.Tied == 0 && means[how] {
		found = g.controls(grammar.Targets(rest)) // "Pay with the gift card" is a choice among ways to pay
	}
	if found.Tied == 0 && openers[strings.ToLower(verb)] {
		found = g.toOpen(verb)
	}
	if found.Tied == 0 {
		found = g.spelledOut(verb, object)
	}
	return found
}

// extra is the box that "Add a signature" ticks, on a screen with no Add of its own.
func (g *grounding) extra() *layout.Node {
	box, ok := g.Find(g.Other, match.Toggling).Single()
	if !ok || box.Grade < match.GradePart || box.Node.Checked || box.Node.Role == screen.RoleRadio || len(g.Matches("add", match.Letters)) > 0 {
		return nil
	}
	return box.Node
}

// spelledOut finds the control whose words are all in a command that has plain words to spare: "Load more" for "Load more messages".
// A label of one word will do only where it leads on, or comes with an amount.
func (g *grounding) spelledOut(verb, object string) match.Finding {
	said := words.Normal(verb + " " + object)
	if g.holdsName(object) || strings.ContainsAny(object, `0123456789"`) || words.Negates(strings.Fields(said)) {
		return match.Finding{}
	}
	var all []match.Candidate
	for _, t := range g.Texts {
		label := slices.DeleteFunc(strings.Fields(t.Text), func(word string) bool { return layout.IsNumber(word) || !words.Worded(word) || words.IsStopWord(word) })
		if len(label) == 0 || !t.Available() || t.Owner == nil || layout.IsField(t.Owner) {
			continue
		}
		if slices.Contains(label, "all") && strings.Count(said, " ") > strings.Count(t.Text, " ")+1+strings.Count(said, " the ") {
			continue // "Delete all" does more than "delete all completed items"
		}
		_, spelled := words.Inflected(said, strings.Join(label, " "), true)
		_, leads := words.Inflected(strings.ToLower(verb), label[0], true)
		concept := strings.Join(words.Concepts(label[0]), "")
		leads = leads || (concept == "next" || concept == "previous") && words.Has(said, "to the "+label[0])
		onward := objectless[concept] || strings.ContainsAny(t.Text, "0123456789") && strings.HasPrefix(object, "the ")
		if spelled && (leads && (len(label) > 1 || onward) || len(label) > 1 && starters[strings.ToLower(verb)] && !layout.IsToggle(t.Owner)) {
			all = append(all, match.Candidate{Node: t.Owner, Text: t, Grade: match.GradePart, Score: match.GradeSynonymPart, Why: "text"})
		}
	}
	return g.Rank(all, grammar.Target{})
}

// toOpen is the row or button that a command's object names. A mere place, such as the Profile tab, edits nothing.
func (g *grounding) toOpen(verb string) match.Finding {
	found := g.controls(slices.DeleteFunc(slices.Clone(g.Other), func(t grammar.Target) bool { return t.Label == "" && t.Ordinal == 0 }))
	c, ok := found.Single()
	if !ok {
		return match.Finding{}
	}
	edits := slices.Equal(words.Concepts(words.Normal(verb)), []string{"edit"})
	if c.Grade < match.GradeSynonym || layout.IsToggle(c.Node) || edits && g.IsTab(c.Node) {
		return match.Finding{}
	}
	found.Candidates[0].Grade, found.Candidates[0].Score = match.GradeSynonym, min(c.Score, match.GradeSynonymPart)
	return found
}

// controls is find, for when a mere text will not do.
func (g *grounding) controls(readings []grammar.Target) match.Finding {
	found := g.Find(readings, match.Touching)
	if found.Tied > 0 && (found.Candidates[0].Node.Owner != nil || g.Platform == screen.IOS && found.Candidates[0].Grade >= match.GradeSynonym && found.Candidates[0].Node.Role != screen.RoleHeading) &&
		!layout.IsField(found.Candidates[0].Node) {
		return found
	}
	found = g.BestOf(readings, match.Touching, match.Meanings)
	return g.Rank(slices.DeleteFunc(found.Candidates, func(c match.Candidate) bool { return c.Node.Owner == nil || layout.IsField(c.Node) }), found.Target)
}

// forItem finds the verb's control in the row or card that the object names.
func (g *grounding) forItem(verb string) match.Finding {
	if first, _, _ := strings.Cut(strings.ToLower(g.Args[1]), " "); means[first] {
		return match.Finding{}
	}
	readings := []grammar.Target{{Label: verb, Relation: grammar.Within, Anchor: g.Other}}
	if keeps[strings.ToLower(verb)] {
		for _, label := range [...]string{"favorite", "heart", "bookmark"} {
			readings = append(readings, grammar.Target{Label: label, Noun: grammar.Icon, Relation: grammar.Within, Anchor: g.Other})
		}
	}
	// "Add Cobalt Mug to the cart" is "Add to cart" for the mug, and "Remove milk from the list" is "Remove" for it.
	object := g.Args[1]
	for _, preposition := range [...]string{" to ", " from ", " as "} {
		if at := lastIndexFold(object, preposition); at > 0 {
			item := grammar.Targets(object[:at])
			readings = append(readings, grammar.Target{Label: verb + object[at:], Relation: grammar.Within, Anchor: item})
			if preposition == " as " {
				readings = append(readings, grammar.Target{Label: verb + object[at+len(" as"):], Literal: true, Relation: grammar.Within, Anchor: item})
			}
			if place := strings.ToLower(object[strings.LastIndexByte(object, ' ')+1:]); preposition == " from " || words.IsFiller(place) || grammar.IsBasket(place) {
				readings = append(readings, grammar.Target{Label: verb, Literal: true, Relation: grammar.Within, Anchor: item})
			}
		}
	}
	// "Increase the quantity of the mug" is the mug's Increase.
	if at := lastIndexFold(object, "quantity of "); at >= 0 {
		readings = append(readings, grammar.Target{Label: verb, Relation: grammar.Within, Anchor: grammar.Targets(object[at+len("quantity of "):])})
	}
	// "Mark Ada present" is "Mark present" for Ada.
	if at := strings.LastIndexByte(object, ' '); at > 0 && len(readings) == 1 {
		readings = append(readings, grammar.Target{Label: verb + object[at:], Literal: true, Relation: grammar.Within, Anchor: grammar.Targets(object[:at])})
	}
	return g.controls(readings)
}

func lastIndexFold(text, part string) int {
	at := len(text) - len(part)
	for at >= 0 && !strings.EqualFold(text[at:at+len(part)], part) {
		at--
	}
	return at
}

// isAbout reports whether a command's object only says what the screen or its dialog is about anyway.
func (g *grounding) isAbout(verb, object string) bool {
	var topic []string
	texts := g.Texts
	if dialogs := g.All(grammar.Dialog); len(dialogs) > 0 {
		texts = g.TextsIn(dialogs[len(dialogs)-1])
	}
	for _, t := range texts {
		if t.Owner == nil && t.Available() && (layout.InsideDialog(t) || g.IsTitle(t) || t.Bounds.Bottom < g.Bounds.Bottom/6) && len(topic) < 200 {
			topic = append(topic, words.Concepts(t.Text)...)
		}
	}
	concepts := words.Concepts(words.Normal(object))
	// "Remove the song" is the one Remove there is, but "Add a song" is not whatever Add there is.
	if rest, definite := strings.CutPrefix(strings.ToLower(object), "the "); definite && grammar.IsContent(rest) || len(concepts) == 1 && strings.HasPrefix(rest, "this ") || strings.EqualFold(verb, "submit") && slices.Contains(concepts, "form") {
		return true
	}
	return !slices.ContainsFunc(concepts, func(word string) bool { return !objects[word] && !slices.Contains(topic, word) })
}

// answer finds the button of a dialog that means yes or no.
func (g *grounding) answer(verb, object string, otherwise match.Finding) match.Finding {
	meaning := strings.Join(words.Concepts(words.Normal(verb)), "")
	if meaning == "submit" {
		return g.submitButton(otherwise)
	}
	if len(g.All(grammar.Dialog)) == 0 && (g.Web() || object == "" || len(g.Texts) > layout.MostTextsInControl && g.Texts[0].Bounds.Top <= g.Bounds.Bottom/3) {
		return otherwise
	}
	for _, label := range answers[meaning] {
		found := g.controls([]grammar.Target{{Label: label}})
		// OK only dismisses a dialog that offers nothing else.
		agrees := meaning == "close" && (label == "ok" || label == "done") && len(g.All(grammar.Button)) > 1
		if found.Tied > 0 && found.Candidates[0].Grade >= match.GradeSynonym && found.Score() > match.GradePart && !agrees {
			found.Candidates[0].Grade = match.GradeSynonym
			return found
		}
	}
	if meaning == "confirm" && otherwise.Tied == 0 {
		return g.besideCancel()
	}
	return otherwise
}

// besideCancel is the other button of a dialog whose two are Cancel and the thing itself.
func (g *grounding) besideCancel() match.Finding {
	cancel, ok := g.controls([]grammar.Target{{Label: "cancel"}, {Label: "keep"}, {Label: "not now"}}).Single()
	var others []match.Candidate
	for _, n := range g.All(grammar.Button) {
		if ok && n != cancel.Node && len(g.TextsIn(n)) > 0 && n.Text != "close" && (layout.InsideDialog(n) || !layout.InsideDialog(cancel.Node)) {
			others = append(others, match.Candidate{Node: n, Text: n, Grade: match.GradeSynonym, Score: match.GradeSynonymPart, Why: "the dialog's other button"})
		}
	}
	return g.Rank(others, grammar.Target{})
}

// submitButton is the one button of a web page's one form, or the one after a phone's fields that says it sends them.
func (g *grounding) submitButton(otherwise match.Finding) match.Finding {
	var buttons []match.Candidate
	for _, form := range g.All(grammar.Section) {
		for i := range g.Within(form) {
			if n := &g.Nodes[form.Index+i]; layout.Tag(form.Element) == "form" && n.Role == screen.RoleButton && n.Available() && n.Worded && !match.NotBack[n.Text] || n.Text == "save" && n.Role == screen.RoleButton {
				buttons = append(buttons, match.Candidate{Node: n, Text: n, Grade: match.GradeSynonym, Score: match.GradeSynonymPart, Why: "the form's button"})
			}
		}
	}
	if fields := g.All(grammar.Field); len(buttons) == 0 && len(fields) > 0 {
		for _, n := range g.All(grammar.Button) {
			if texts := g.TextsIn(n); len(texts) > 0 && n.Bounds.Top >= fields[len(fields)-1].Bounds.Bottom && !g.IsTab(n) && n.Role != screen.RoleText {
				if concepts := words.Concepts(texts[0].Text); len(concepts) > 0 && submitters[concepts[0]] && !strings.Contains(texts[0].Text, " with ") && (len(concepts) == 1 || 2*n.Bounds.Width() > g.Bounds.Width()) {
					buttons = append(buttons, match.Candidate{Node: n, Text: n, Grade: match.GradeSynonym, Score: match.GradeSynonymPart, Why: "the form's button"})
				}
			}
		}
	}
	if len(buttons) == 0 {
		return otherwise
	}
	return g.Rank(buttons, grammar.Target{})
}

// holdsName reports whether some of the words are written as a label is. In a step that is all capitals, none are.
func (g *grounding) holdsName(text string) bool {
	return text != strings.ToLower(text) && g.Text != strings.ToUpper(g.Text)
}
