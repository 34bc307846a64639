package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// sightings lists whatever any reading of the subject shows to be there, covered or not.
func (g *grounding) sightings(subject []grammar.Target) []candidate {
	var all []candidate
	for _, t := range subject {
		switch {
		case t.Topic != "" && t.Label != "" && g.Negated && !g.lists(t.Topic):
			// "The Sunset wallpaper" must not pass for absent because the screen says only Sunset.
			all = append(all, slices.DeleteFunc(g.narrowed(g.showing(t), t), func(c candidate) bool { return c.grade < gradeExact })...)
		case t.Repeated, t.Shortened && g.strict, t.Topic != "" && !g.lists(t.Topic):
		case t.Label == "" && t.Noun == grammar.Keyboard && !g.Keyboard.Empty():
			all = append(all, candidate{node: &g.nodes[0], text: &g.nodes[0]})
		case t.Label == "" && (t.Noun == grammar.Screen || t.Noun == grammar.Text && !t.Positional() || t.Literal && !t.Positional() && t.Noun < grammar.Spinner):
		case t.Literal && t.Noun == grammar.Button && len(subject) == 2 && subject[1].It: // not the word "it"
		case t.Label == "" || t.ByID:
			all = append(all, g.candidates(t, locating, letters)...)
		default:
			all = append(all, g.narrowed(g.showing(t), t)...)
		}
		if len(all) > 0 && !g.Negated && g.Other == nil && all[0].node.Reach == screen.Reachable {
			break
		}
	}
	return all
}

// showing lists the elements that show a target's label as whole words.
func (g *grounding) showing(t grammar.Target) []candidate {
	label := g.label(t)
	all := g.worded(t, label)
	switch noun := t.Noun; {
	case noun == grammar.Screen || noun == grammar.Heading:
		return g.asTitle(all, t, label)
	case noun != grammar.Anything && noun != grammar.Text && noun != grammar.Row && noun != grammar.Element && !noun.Holds():
		// A button has to be one, and to bear that label and no other.
		covered := slices.DeleteFunc(all, func(c candidate) bool { return c.node.Reach != screen.Covered || c.grade < gradeExact })
		return g.asControl(covered, t)
	case len(all) == 0 && (noun != grammar.Anything || words.IsIdentifier(label)):
		all = g.byID(label)
	}
	if t.Noun != grammar.Dialog {
		return g.asContainer(all, t.Noun)
	}
	if len(all) == 0 && !t.Quoted {
		return g.dialogsAbout(label)
	}
	if !g.mayHideDialog() {
		all = slices.DeleteFunc(all, func(c candidate) bool {
			return !insideDialog(c.node) && !strings.Contains(c.node.parentClass(), "alert")
		})
	}
	return all
}

// asContainer drops what only leads to a container: the Search button is no "search results", and the Login link no "login form".
func (g *grounding) asContainer(all []candidate, noun grammar.Noun) []candidate {
	// What may be the container must not pass for absent.
	if g.Negated || noun != grammar.List && noun != grammar.Section && noun != grammar.Keyboard {
		return all
	}
	hasRows, hasFields := noun == grammar.List && len(g.all(grammar.Row)) > 0, noun == grammar.Section && len(g.all(grammar.Field)) > 0
	return slices.DeleteFunc(all, func(c candidate) bool {
		leads := c.node.owner != nil && !c.node.owner.Selected && c.why != "id"
		switch noun {
		case grammar.Keyboard:
			return g.Keyboard.Empty()
		case grammar.List:
			return c.why != "id" && c.node.Role != screen.RoleList && (leads || !hasRows)
		}
		return leads && (g.isTab(c.node.owner) || c.node.owner.Role == screen.RoleLink || !hasFields && !g.isRow(c.node.owner) && len(g.textsIn(c.node.owner)) < 2 && !g.web())
	})
}

// mayHideDialog is true of a phone's screen that could be a dialog which its tree does not mark: a sparse one, a sheet, or one with a covered part.
func (p *page) mayHideDialog() bool {
	return !p.web() && len(p.all(grammar.Dialog)) == 0 &&
		(len(p.texts) <= mostTextsInControl || p.texts[0].Bounds.Top > p.Bounds.Bottom/3 || slices.ContainsFunc(p.texts, func(t *node) bool { return t.Reach == screen.Covered }))
}

// worded lists the texts that have the label, whatever their kind.
func (g *grounding) worded(t grammar.Target, label string) []candidate {
	normal := words.Normal(label)
	all := g.saying(normal)
	if t.Literal && !g.Negated && !strings.Contains(normal, " ") && words.Worded(label) && !isNumber(label) {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.grade < gradeExact })
	}
	if len(all) == 0 && g.Negated && !t.Quoted && t.Noun != grammar.Screen {
		// What a step adds to a label must not make it pass for absent.
		all = slices.DeleteFunc(g.saying(withoutFillers(normal)), func(c candidate) bool { return c.grade < gradeExact })
	}
	if !t.Quoted && namesErrors(label) {
		all = append(all, g.errors()...)
	}
	return all
}

// asControl adds the controls of the target's kind that bear its label.
func (g *grounding) asControl(all []candidate, t grammar.Target) []candidate {
	kind := captionedKind(t.Noun)
	marked := func(c candidate) bool { return c.node.owner != nil }
	for _, c := range g.labelled(t, locating, wording) {
		spelled := c.grade >= gradeSpelling
		if (marked(c) || !g.web() && spelled || t.Noun == grammar.Icon || t.Noun == grammar.Spinner) && (kind == nil || kind(c.node) || marked(c) && spelled && !g.isTab(c.node) && (t.Noun == grammar.Field || t.Noun == grammar.Select || !g.isRow(c.node))) {
			all = append(all, c)
		}
	}
	if t.Noun == grammar.Button && slices.ContainsFunc(all, marked) {
		return slices.DeleteFunc(all, func(c candidate) bool { return !marked(c) })
	}
	if len(all) == 0 && !t.Quoted && (t.Noun == grammar.Icon || t.Noun == grammar.Button) {
		return slices.DeleteFunc(g.labelled(t, touching, meanings), func(c candidate) bool { return c.grade < gradeSynonym || !g.showsNoWords(c) })
	}
	return all
}

// byID lists what the label is the id of, where that has something to see.
func (p *page) byID(label string) []candidate {
	var all []candidate
	for _, h := range p.matches(label, wording) {
		if h.source == "id" && h.grade >= gradeSpelling && (h.node.owner != nil || len(p.textsIn(h.node)) > 0 || h.node.Role == screen.RoleImage) {
			all = append(all, candidate{h.node, h.node, h.grade, h.score, h.source})
		}
	}
	return all
}

// asTitle keeps what says which page this is. A link to a page does not, and nor does a mention of it.
func (g *grounding) asTitle(all []candidate, t grammar.Target, label string) []candidate {
	arrived := t.Noun == grammar.Screen && !g.Negated
	all = slices.DeleteFunc(all, func(c candidate) bool {
		n := c.node
		if arrived && !g.web() && n.Role == screen.RoleHeading && inRow(n) {
			return true // it heads a section
		}
		if n.Role == screen.RoleHeading || n.owner != nil {
			return n.Role != screen.RoleHeading && !n.owner.Selected
		}
		return arrived && !g.web() && n.Bounds.Top > g.Bounds.Bottom/5 && !g.isTitle(n) && (c.grade < gradeExact && n.Bounds.Top > g.Bounds.Bottom/3 || g.isOtherTab(label))
	})
	if arrived && words.Has(words.Normal(g.Title), words.Normal(label)) {
		all = append(all, candidate{node: &g.nodes[0], text: &g.nodes[0]})
	}
	if t.Noun == grammar.Screen && len(all) == 0 {
		return g.screenByID(label)
	}
	return all
}

// screenByID finds the layout whose id says which screen it is, as "cart-screen" does.
func (p *page) screenByID(label string) []candidate {
	wanted := words.Normal(label)
	for i := range p.nodes {
		if n := &p.nodes[i]; n.ID != "" && n.Reach == screen.Reachable && n.Bounds.Area() > p.Bounds.Area()/2 {
			if id := words.Split(words.ShortID(n.ID)); id == wanted+" screen" || id == wanted+" page" {
				return []candidate{{n, n, gradeExact, gradeExact, "id"}}
			}
		}
	}
	return nil
}

// dialogsAbout lists the dialogs that have each of a label's words somewhere: "the camera permission dialog".
func (p *page) dialogsAbout(label string) []candidate {
	wanted := slices.DeleteFunc(words.Concepts(words.Normal(label)), func(word string) bool { return dialogKinds[word] })
	var all []candidate
	for _, dialog := range p.all(grammar.Dialog) {
		var said []string
		for _, t := range p.textsIn(dialog) {
			said = append(said, words.Concepts(t.text)...)
		}
		if subset(wanted, said) && !words.Negates(wanted) && len(wanted) <= 2 {
			all = append(all, candidate{dialog, dialog, gradePart, gradePart, "its texts"})
		}
	}
	return all
}

// isOtherTab reports whether the label is that of a tab which is not the selected one.
func (g *grounding) isOtherTab(label string) bool {
	return slices.ContainsFunc(g.matches(label, letters), func(h hit) bool { return h.node.owner != nil && !h.node.owner.Selected && g.isTab(h.node.owner) })
}

func withoutFillers(normal string) string {
	for {
		at := strings.LastIndexByte(normal, ' ')
		if at < 0 || !words.IsFiller(words.Stem(normal[at+1:])) {
			return normal
		}
		normal = normal[:at]
	}
}

// showsNoWords is true of an icon. Its name is a description that no user sees, so a check need not use the same words.
func (p *page) showsNoWords(c candidate) bool {
	b := c.node.Bounds
	return c.node.owner != nil && (!c.text.worded || 2*b.Width() < 3*b.Height() && len(p.textsIn(c.node)) == 1 && (c.text.Role != screen.RoleText || p.Platform == screen.Android && c.text == c.node) ||
		strings.HasPrefix(c.why, "its place"))
}

func (n *node) parentClass() string {
	if n.parent == nil {
		return n.Class
	}
	return n.Class + " " + n.parent.Class
}

// narrowed applies a target's place to candidates.
func (g *grounding) narrowed(all []candidate, t grammar.Target) []candidate {
	if t.Positional() {
		all = slices.DeleteFunc(all, func(c candidate) bool { return !c.node.available() || c.grade < gradeSpelling && !t.Quoted })
	}
	return g.placed(all, t)
}

// saying lists the elements whose shown text has the phrase, also where it runs on from one text into the next on its line.
func (p *page) saying(phrase string) []candidate {
	var all []candidate
	for i := range p.nodes {
		n := &p.nodes[i]
		if n.Reach == screen.Hidden || n.onKeyboard {
			continue
		}
		grade := max(says(n.text, phrase), says(normalOrNothing(n.Label), phrase), says(normalOrNothing(n.Value), phrase))
		if n.Role == screen.RoleField && n.Value == "" && !n.Filled {
			grade = max(grade, says(normalOrNothing(n.Hint), phrase))
		}
		if grade == 0 && n.worded && p.runsOn(n, phrase) {
			grade = gradeExact
		}
		if grade > 0 {
			all = append(all, candidate{n, n, grade, grade, "text"})
		}
	}
	return all
}

func normalOrNothing(text string) string {
	if text == "" {
		return ""
	}
	return words.Normal(text)
}

func says(text, phrase string) int {
	switch {
	case text == "":
	case words.Same(text, phrase):
		return gradeExact
	case words.Says(text, phrase):
		return gradePart
	}
	return 0
}

func (p *page) runsOn(first *node, phrase string) bool {
	rest, ok := strings.CutPrefix(phrase, first.text)
	last := first
	for _, next := range p.texts[first.textsBefore+1:] {
		if !ok || !strings.HasPrefix(rest, " ") {
			return false
		}
		if next.text == last.text && last.holds(next) {
			continue
		}
		if next.Reach != first.Reach || next.owner != nil && last.owner != nil && next.owner != last.owner && !last.owner.holds(next) && !next.owner.holds(last) ||
			!sameLine(next.Bounds, last.Bounds) && (next.parent != last.parent || len(p.textsIn(next.parent)) > 3) {
			return false
		}
		if rest = rest[1:]; strings.HasPrefix(next.text+" ", rest+" ") {
			return true
		}
		rest, ok = strings.CutPrefix(rest, next.text)
		last = next
	}
	return false
}

func namesErrors(label string) bool {
	all := strings.Fields(words.Normal(label))
	return len(all) > 0 && slices.ContainsFunc(all, words.IsErrorWord) && !slices.ContainsFunc(all, func(w string) bool { return !words.IsErrorWord(w) && words.Stem(w) != "message" })
}

// errors lists the texts that an app marks as errors by their id or class, or words as one.
func (p *page) errors() []candidate {
	var all []candidate
	for _, t := range p.texts {
		if (t.owner == nil || strings.Count(t.text, " ") >= 3) && (t.idWords(errorClasses, p.web()) || t.parent != nil && len(p.textsIn(t.parent)) <= 3 && t.parent.idWords(errorClasses, p.web()) ||
			slices.ContainsFunc(strings.Fields(t.text), func(word string) bool { return errorTexts[word] })) {
			all = append(all, candidate{t, t, gradePart, gradePart, "its class"})
		}
	}
	return all
}
