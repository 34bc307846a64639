package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// offCommand keeps a verb read as a label below the same words read as a gesture.
const offCommand = 3

// command taps the control that a verb names: "Log out", "Delete milk", "Dismiss the alert".
func (g *grounding) command() Result {
	verb, object := g.Args[0], g.shown(g.Args[1])
	button := []grammar.Target{{Label: verb}}
	found := g.controls(slices.DeleteFunc(slices.Clone(g.Target), func(t grammar.Target) bool { return t.Label == "" || t.Noun != grammar.Anything }))
	if found.tied > 0 && g.isTitle(found.candidates[0].node) {
		found = finding{}
	}
	if found.score() < gradeSynonym && g.Other != nil && !g.literal {
		if forItem := g.forItem(verb); forItem.score() > found.score() && (forItem.tied == 1 || found.tied == 0) {
			found = forItem
		}
	}
	if at := lastIndexFold(object, " to "); found.tied == 0 && !g.literal && at > 0 && g.isAbout(verb, object[:at]) {
		found = g.controls([]grammar.Target{{Label: verb + object[at:]}}) // "Add it to my cart"
	}
	if found.tied == 0 && !g.literal && g.isAbout(verb, object) {
		if found = g.controls(button); found.tied == 0 || found.candidates[0].grade < gradeSynonym && object != "" {
			found = g.answer(verb, object, found)
		}
	}
	if concepts := words.Concepts(words.Normal(verb)); found.tied == 0 && !g.literal && len(concepts) == 1 && concepts[0] == "edit" {
		found = g.controls([]grammar.Target{{Label: "switch " + object, Literal: true}, {Label: "select " + object, Literal: true}, {Label: "choose " + object, Literal: true}})
	}
	if found.tied == 0 && !g.literal && openers[strings.ToLower(verb)] {
		found = g.toOpen(verb)
	}
	r := g.onFound(found, g.Target)
	if r.rank > 0 {
		r.rank -= offCommand
	}
	if r.Outcome == Absent && object == "" && strings.EqualFold(verb, "refresh") && g.web() {
		return untargeted(screen.Refresh{})
	}
	return r
}

// toOpen is the row or button that a command's object names. A mere place, such as the Profile tab, edits nothing.
func (g *grounding) toOpen(verb string) finding {
	found := g.controls(slices.DeleteFunc(slices.Clone(g.Other), func(t grammar.Target) bool { return t.Label == "" && t.Ordinal == 0 }))
	c, ok := found.single()
	if !ok {
		return finding{}
	}
	edits := slices.Equal(words.Concepts(words.Normal(verb)), []string{"edit"})
	if c.grade < gradeSynonym || isToggle(c.node) || edits && g.isTab(c.node) {
		return finding{}
	}
	found.candidates[0].grade, found.candidates[0].score = gradeSynonym, min(c.score, gradeSynonymPart)
	return found
}

// controls is find, for when a mere text will not do.
func (g *grounding) controls(readings []grammar.Target) finding {
	found := g.find(readings, touching)
	if found.tied > 0 && (found.candidates[0].node.owner != nil || g.Platform == screen.IOS && found.candidates[0].grade >= gradeSynonym && found.candidates[0].node.Role != screen.RoleHeading) &&
		!isField(found.candidates[0].node) {
		return found
	}
	found = g.bestOf(readings, touching, meanings)
	return g.rank(slices.DeleteFunc(found.candidates, func(c candidate) bool { return c.node.owner == nil || isField(c.node) }), found.target)
}

// forItem finds the verb's control in the row or card that the object names.
func (g *grounding) forItem(verb string) finding {
	if first, _, _ := strings.Cut(strings.ToLower(g.Args[1]), " "); means[first] {
		return finding{}
	}
	readings := []grammar.Target{{Label: verb, Relation: grammar.Within, Anchor: g.Other}}
	// "Add Cobalt Mug to the cart" is "Add to cart" for the mug, and "Remove milk from the list" is "Remove" for it.
	object := g.Args[1]
	for _, preposition := range [...]string{" to ", " from ", " as "} {
		if at := lastIndexFold(object, preposition); at > 0 {
			item := grammar.Targets(object[:at])
			readings = append(readings, grammar.Target{Label: verb + object[at:], Relation: grammar.Within, Anchor: item})
			if preposition == " as " {
				readings = append(readings, grammar.Target{Label: verb + object[at+len(" as"):], Literal: true, Relation: grammar.Within, Anchor: item})
			}
			if preposition == " from " || words.IsFiller(strings.ToLower(object[strings.LastIndexByte(object, ' ')+1:])) || strings.HasSuffix(strings.ToLower(object), "cart") {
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
	texts := g.texts
	if dialogs := g.all(grammar.Dialog); len(dialogs) > 0 {
		texts = g.textsIn(dialogs[len(dialogs)-1])
	}
	for _, t := range texts {
		if t.owner == nil && t.available() && (insideDialog(t) || g.isTitle(t) || t.Bounds.Bottom < g.Bounds.Bottom/6) && len(topic) < 200 {
			topic = append(topic, words.Concepts(t.text)...)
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
func (g *grounding) answer(verb, object string, otherwise finding) finding {
	meaning := strings.Join(words.Concepts(words.Normal(verb)), "")
	if meaning == "submit" {
		return g.submitButton(otherwise)
	}
	if len(g.all(grammar.Dialog)) == 0 && (g.web() || object == "" || len(g.texts) > mostTextsInControl && g.texts[0].Bounds.Top <= g.Bounds.Bottom/3) {
		return otherwise
	}
	for _, label := range answers[meaning] {
		found := g.controls([]grammar.Target{{Label: label}})
		// OK only dismisses a dialog that offers nothing else.
		agrees := meaning == "close" && (label == "ok" || label == "done") && len(g.all(grammar.Button)) > 1
		if found.tied > 0 && found.candidates[0].grade >= gradeSynonym && found.score() > gradePart && !agrees {
			found.candidates[0].grade = gradeSynonym
			return found
		}
	}
	if meaning == "confirm" && otherwise.tied == 0 {
		return g.besideCancel()
	}
	return otherwise
}

// besideCancel is the other button of a dialog whose two are Cancel and the thing itself.
func (g *grounding) besideCancel() finding {
	cancel, ok := g.controls([]grammar.Target{{Label: "cancel"}}).single()
	var others []candidate
	for _, n := range g.all(grammar.Button) {
		if ok && n != cancel.node && len(g.textsIn(n)) > 0 && n.text != "close" && (insideDialog(n) || !insideDialog(cancel.node)) {
			others = append(others, candidate{n, n, gradeSynonym, gradeSynonymPart, "the dialog's other button"})
		}
	}
	return g.rank(others, grammar.Target{})
}

// submitButton is the one button of a web page's one form, or the one after a phone's fields that says it sends them.
func (g *grounding) submitButton(otherwise finding) finding {
	var buttons []candidate
	for _, form := range g.all(grammar.Section) {
		for i := range g.within(form) {
			if n := &g.nodes[form.Index+i]; tag(form.Element) == "form" && n.Role == screen.RoleButton && n.available() && n.worded && !notBack[n.text] || n.text == "save" && n.Role == screen.RoleButton {
				buttons = append(buttons, candidate{n, n, gradeSynonym, gradeSynonymPart, "the form's button"})
			}
		}
	}
	if fields := g.all(grammar.Field); len(buttons) == 0 && len(fields) > 0 {
		for _, n := range g.all(grammar.Button) {
			if texts := g.textsIn(n); len(texts) > 0 && n.Bounds.Top >= fields[len(fields)-1].Bounds.Bottom && !g.isTab(n) && n.Role != screen.RoleText {
				if concepts := words.Concepts(texts[0].text); len(concepts) > 0 && submitters[concepts[0]] && !strings.Contains(texts[0].text, " with ") && (len(concepts) == 1 || 2*n.Bounds.Width() > g.Bounds.Width()) {
					buttons = append(buttons, candidate{n, n, gradeSynonym, gradeSynonymPart, "the form's button"})
				}
			}
		}
	}
	if len(buttons) == 0 {
		return otherwise
	}
	return g.rank(buttons, grammar.Target{})
}
