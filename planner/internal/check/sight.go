package check

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// sightings lists whatever any reading of the subject shows to be there, covered or not.
func (k *checker) sightings(subject []grammar.Target) []match.Candidate {
	var all []match.Candidate
	for _, t := range subject {
		switch {
		case t.Topic != "" && t.Label != "" && k.Negated && !k.Lists(t.Topic):
			// "The Sunset wallpaper" must not pass for absent because the screen says only Sunset.
			all = append(all, slices.DeleteFunc(k.narrowed(k.showing(t), t), func(c match.Candidate) bool { return c.Grade < match.GradeExact })...)
		case t.Numbered != "", t.Repeated, t.Shortened && k.Strict, !k.Fits(t):
		case t.Label == "" && t.Noun == grammar.Keyboard && !k.Keyboard.Empty():
			all = append(all, match.Candidate{Node: &k.Nodes[0], Text: &k.Nodes[0]})
		case t.Label == "" && (t.Noun == grammar.Screen || t.Noun == grammar.Text && !t.Positional() || t.Literal && !t.Positional() && t.Noun < grammar.Spinner):
		case t.Literal && t.Noun == grammar.Button && len(subject) == 2 && subject[1].It: // not the word "it"
		case t.Label == "" || t.ByID:
			all = append(all, k.Candidates(t, match.Locating, match.Letters)...)
		default:
			all = append(all, k.narrowed(k.showing(t), t)...)
		}
		if len(all) > 0 && !k.Negated && !k.Arrives && k.Other == nil && all[0].Node.Reach == screen.Reachable {
			break
		}
	}
	return all
}

// showing lists the elements that show a target's label as whole words.
func (k *checker) showing(t grammar.Target) []match.Candidate {
	label := k.Label(t)
	all := k.worded(t, label)
	switch noun := t.Noun; {
	case noun == grammar.Screen || noun == grammar.Heading:
		return k.asTitle(all, t, label)
	case noun != grammar.Anything && noun != grammar.Text && noun != grammar.Row && noun != grammar.Element && !noun.Holds():
		// A button has to be one, and to bear that label and no other.
		covered := slices.DeleteFunc(all, func(c match.Candidate) bool { return c.Node.Reach != screen.Covered || c.Grade < match.GradeExact })
		return k.asControl(covered, t)
	case len(all) == 0 && noun == grammar.List && !t.Quoted && k.listsThese(words.Stem(words.Normal(label))):
		return asCandidates(k.CollectionOf(label).Items)
	case len(all) == 0 && (noun != grammar.Anything || words.IsIdentifier(label)):
		all = k.byID(label)
	}
	if t.Noun != grammar.Dialog {
		return k.asContainer(all, t.Noun)
	}
	if len(all) == 0 && !t.Quoted {
		return k.dialogsAbout(label)
	}
	if !k.MayHideDialog() {
		unmarked := k.Web() && len(k.All(grammar.Dialog)) == 0 && k.HasLayer()
		all = slices.DeleteFunc(all, func(c match.Candidate) bool {
			over := unmarked && c.Node.Reach == screen.Reachable
			return !over && !layout.InsideDialog(c.Node) && !strings.Contains(c.Node.ParentClass(), "alert")
		})
	}
	return all
}

// listsThese reports whether the screen's list, or the screen itself, is called by a word.
func (k *checker) listsThese(stem string) bool {
	return k.IsCalled(k.CollectionOf(stem), stem) || slices.ContainsFunc(k.Texts, func(t *layout.Node) bool {
		return t.Available() && words.Stem(t.Text) == stem && k.heads(t)
	})
}

// asContainer drops what only leads to a container: the Search button is no "search results", and the Login link no "login form".
func (k *checker) asContainer(all []match.Candidate, noun grammar.Noun) []match.Candidate {
	// What may be the container must not pass for absent.
	if k.Negated || noun != grammar.List && noun != grammar.Section && noun != grammar.Keyboard {
		return all
	}
	hasRows, hasFields := noun == grammar.List && len(k.All(grammar.Row)) > 0, noun == grammar.Section && len(k.All(grammar.Field)) > 0
	return slices.DeleteFunc(all, func(c match.Candidate) bool {
		leads := c.Node.Owner != nil && !c.Node.Owner.Selected && c.Why != "id"
		switch noun {
		case grammar.Keyboard:
			return k.Keyboard.Empty()
		case grammar.List:
			return c.Why != "id" && c.Node.Role != screen.RoleList && (leads || !hasRows)
		}
		return leads && (k.IsTab(c.Node.Owner) || c.Node.Owner.Role == screen.RoleLink || !hasFields && !k.IsRow(c.Node.Owner) && len(k.TextsIn(c.Node.Owner)) < 2 && !k.Web())
	})
}

// worded lists the texts that have the label, whatever their kind.
func (k *checker) worded(t grammar.Target, label string) []match.Candidate {
	normal := words.Normal(label)
	all := k.saying(label)
	if t.Literal && !k.Negated && !strings.Contains(normal, " ") && words.Worded(label) && !layout.IsNumber(label) {
		all = slices.DeleteFunc(all, func(c match.Candidate) bool { return c.Grade < match.GradeExact })
	}
	if t.Definite && t.Noun == grammar.Anything && !t.Quoted && !k.Negated {
		all = slices.DeleteFunc(all, func(c match.Candidate) bool {
			tab := c.Node.Thing()
			return offers(c.Node) && !strings.HasPrefix(c.Node.Text, normal) && c.Grade < match.GradeExact || k.IsTab(tab) && k.marksSelection(tab) && k.onlyLeads(c.Node)
		})
	}
	if len(all) == 0 && k.Negated && !t.Quoted && t.Noun != grammar.Screen {
		// What a step adds to a label must not make it pass for absent.
		all = slices.DeleteFunc(k.saying(withoutFillers(normal)), func(c match.Candidate) bool { return c.Grade < match.GradeExact })
	}
	if !t.Quoted && (namesErrors(label) || k.absence && mentionsErrors(label) && (t.Definite || k.General) && !isControl(t.Noun) && !strings.ContainsAny(label, `"“`)) {
		all = slices.DeleteFunc(all, func(c match.Candidate) bool {
			return strings.Contains(c.Node.Name, "_") && !words.Has(words.Normal(identifier.ReplaceAllString(c.Node.Name, "")), normal)
		})
		all = append(all, k.errors()...)
	}
	return all
}

// asControl adds the controls of the target's kind that bear its label.
func (k *checker) asControl(all []match.Candidate, t grammar.Target) []match.Candidate {
	kind := layout.CaptionedKind(t.Noun)
	marked := func(c match.Candidate) bool { return c.Node.Owner != nil }
	for _, c := range k.Labelled(t, match.Locating, match.Wording) {
		if c.Why == "label" && !k.trustsLabel(c.Text) || c.Why == "value" && !k.trustsValue(c.Text) || !k.absence && c.Grade < match.GradeSpelling && words.Denies(c.Text.Name, words.Normal(k.Label(t))) {
			continue
		}
		spelled := c.Grade >= match.GradeSpelling
		if (marked(c) || !k.Web() && spelled || t.Noun == grammar.Icon || t.Noun == grammar.Spinner) && (kind == nil || kind(c.Node) || marked(c) && spelled && !k.IsTab(c.Node) && (k.absence || t.Noun != grammar.Field || !k.Is(c.Node, grammar.Icon)) && (t.Noun == grammar.Field || t.Noun == grammar.Select || !k.IsRow(c.Node))) {
			all = append(all, c)
		}
	}
	if t.Noun == grammar.Button && slices.ContainsFunc(all, marked) {
		return slices.DeleteFunc(all, func(c match.Candidate) bool { return !marked(c) })
	}
	if len(all) == 0 && !t.Quoted && (t.Noun == grammar.Icon || t.Noun == grammar.Button) {
		return slices.DeleteFunc(k.Labelled(t, match.Touching, match.Meanings), func(c match.Candidate) bool { return c.Grade < match.GradeSynonym || !k.showsNoWords(c) })
	}
	return all
}

// byID lists what the label is the id of, where that has something to see.
func (k *checker) byID(label string) []match.Candidate {
	var all []match.Candidate
	for _, h := range k.Matches(label, match.Wording) {
		if h.Source == "id" && h.Grade >= match.GradeSpelling && (h.Node.Owner != nil || len(k.TextsIn(h.Node)) > 0 || h.Node.Role == screen.RoleImage) {
			all = append(all, match.Candidate{Node: h.Node, Text: h.Node, Grade: h.Grade, Score: h.Score, Why: h.Source})
		}
	}
	return all
}

// asTitle keeps what says which page this is. A link to a page does not, and nor does a mention of it.
func (k *checker) asTitle(all []match.Candidate, t grammar.Target, label string) []match.Candidate {
	arrived := t.Noun == grammar.Screen && !k.Negated
	all = slices.DeleteFunc(all, func(c match.Candidate) bool {
		n := c.Node
		if arrived && !k.Web() && n.Role == screen.RoleHeading && layout.InRow(n) {
			return true // it heads a section
		}
		if n.Role == screen.RoleHeading || n.Owner != nil {
			return n.Role != screen.RoleHeading && !n.Owner.Selected
		}
		if arrived && k.Web() && !n.Selected && (k.ItemOf(n) != nil || k.isOneInLine(n) || c.Grade < match.GradeExact && strings.Count(n.Text, " ") > 7) {
			return true // a card, a step of a wizard, or a sentence
		}
		return arrived && !k.Web() && n.Bounds.Top > k.Bounds.Bottom/5 && !k.IsTitle(n) && (c.Grade < match.GradeExact && n.Bounds.Top > k.Bounds.Bottom/3 || k.isOtherTab(label))
	})
	if arrived && words.Has(words.Normal(k.Title), words.Normal(label)) {
		all = append(all, match.Candidate{Node: &k.Nodes[0], Text: &k.Nodes[0]})
	}
	if t.Noun == grammar.Screen && len(all) == 0 {
		return k.screenByID(label)
	}
	return all
}

// isOneInLine is true of a text with two more of its make on its line.
func (k *checker) isOneInLine(n *layout.Node) bool {
	near := k.Texts[max(0, n.TextsBefore-4):min(len(k.Texts), n.TextsBefore+5)]
	return len(slices.DeleteFunc(slices.Clone(near), func(t *layout.Node) bool {
		return t.Owner != nil || layout.Tag(t.Element) != layout.Tag(n.Element) || layout.Depth(t) != layout.Depth(n) || !layout.SameLine(t.Bounds, n.Bounds) || !hasLetter(t.Text)
	})) > 2
}

// screenByID finds the layout whose id says which screen it is, as "cart-screen" does.
func (k *checker) screenByID(label string) []match.Candidate {
	wanted := words.Normal(label)
	for i := range k.Nodes {
		if n := &k.Nodes[i]; n.ID != "" && n.Reach == screen.Reachable && n.Bounds.Area() > k.Bounds.Area()/2 {
			if id := words.Split(words.ShortID(n.ID)); id == wanted+" screen" || id == wanted+" page" {
				return []match.Candidate{{Node: n, Text: n, Grade: match.GradeExact, Score: match.GradeExact, Why: "id"}}
			}
		}
	}
	return nil
}

// dialogsAbout lists the dialogs that have each of a label's words somewhere: "the camera permission dialog".
func (k *checker) dialogsAbout(label string) []match.Candidate {
	wanted := slices.DeleteFunc(words.Concepts(words.Normal(label)), func(word string) bool { return dialogKinds[word] })
	var all []match.Candidate
	for _, dialog := range k.All(grammar.Dialog) {
		var said []string
		for _, t := range k.TextsIn(dialog) {
			said = append(said, words.Concepts(t.Text)...)
		}
		if words.Subset(wanted, said) && !words.Negates(wanted) && len(wanted) <= 2 {
			all = append(all, match.Candidate{Node: dialog, Text: dialog, Grade: match.GradePart, Score: match.GradePart, Why: "its texts"})
		}
	}
	return all
}

// isOtherTab reports whether the label is that of a tab which is not the selected one.
func (k *checker) isOtherTab(label string) bool {
	return slices.ContainsFunc(k.Matches(label, match.Letters), func(h match.Hit) bool { return h.Node.Owner != nil && !h.Node.Owner.Selected && k.IsTab(h.Node.Owner) })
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
func (k *checker) showsNoWords(c match.Candidate) bool {
	b := c.Node.Bounds
	return c.Node.Owner != nil && (!c.Text.Worded || 2*b.Width() < 3*b.Height() && len(k.TextsIn(c.Node)) == 1 && (c.Text.Role != screen.RoleText || k.Platform == screen.Android && c.Text == c.Node) ||
		strings.HasPrefix(c.Why, "its place"))
}

// narrowed applies a target's place to candidates.
func (k *checker) narrowed(all []match.Candidate, t grammar.Target) []match.Candidate {
	if t.Positional() {
		all = slices.DeleteFunc(all, func(c match.Candidate) bool { return !c.Node.Available() || c.Grade < match.GradeSpelling && !t.Quoted })
	}
	return k.Placed(all, t)
}
