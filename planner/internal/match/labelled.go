package match

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

func (f *Finder) Labelled(t grammar.Target, w Purpose, l Tolerance) []Candidate {
	label := f.Label(t)
	if t.Quoted {
		l = min(l, Wording)
	}
	var hits []Hit
	if t.ByID {
		hits = f.withID(label)
	} else {
		hits = f.Matches(label, l)
	}
	if len(hits) == 0 && l == Meanings && !t.ByID {
		hits = f.pooled(label)
	}
	kind := w.Kind()
	if kind == nil {
		kind = layout.CaptionedKind(t.Noun)
	}
	var all []Candidate
	for _, h := range hits {
		if !f.admits(h, t, w) {
			continue
		}
		before := len(all)
		if kind != nil {
			f.lift(h, kind, func(control *layout.Node, off int) {
				if off >= offSecondary && h.Grade < GradeSynonym && strings.Count(h.Node.Text, " ") > strings.Count(label, " ")+mostAsideWords {
					return
				}
				if control.Available() || w == Uploading {
					all = append(all, Candidate{control, h.Node, h.Grade, h.Score - off, h.Source})
				}
			})
		}
		// Many a search bar, drop-down and checkbox is only a button.
		if len(all) == before && w.Kind() == nil && h.Node.Available() {
			all = append(all, f.asNamed(h, t, w))
		}
	}
	if len(all) == 0 && l == Meanings {
		all = f.byCustom(label, w)
	}
	return slices.DeleteFunc(all, func(c Candidate) bool { return c.Score < LeastScore })
}

// byCustom finds what has no such name, and is still what people mean by it.
func (f *Finder) byCustom(label string, w Purpose) []Candidate {
	if w == Typing && freeTexts[words.Stem(words.Normal(label))] {
		if areas := slices.DeleteFunc(f.All(grammar.Field), func(n *layout.Node) bool { return !layout.IsTextArea(n) }); len(areas) == 1 && areas[0].Name == "" {
			return []Candidate{{areas[0], areas[0], GradeSynonym, GradeSynonymPart, "its size"}}
		}
	}
	if w == Touching && slices.Equal(words.Concepts(words.Normal(label)), []string{"back"}) {
		if back := f.IOSBackButton(); back != nil {
			return []Candidate{{back, back, GradeSynonym, GradeSynonym, "its place in the navigation bar"}}
		}
	}
	return nil
}

// admits says whether a match is close enough for the way in which the step names its target.
func (f *Finder) admits(h Hit, t grammar.Target, w Purpose) bool {
	label, n := f.Label(t), h.Node
	switch {
	case h.Source == "label" && n.LabelIsStale():
		return false
	case h.Grade == GradeExact:
		return true
	case w == Touching && h.Source == "text" && h.Grade < GradeSynonym && isLinkInSentence(n, t):
		return false
	case (t.Literal || f.Spelled) && h.Grade < GradeSpelling, picksOne(t) && !countable(n, label):
		return false
	case h.Grade >= GradeSynonym:
		return true
	case t.Ordinal != 0 && f.listed(label), t.Ordinal == 0 && t.Region == 0 && picksOne(t) && len(f.All(grammar.Item)) > 1:
		return false // "the first session" is not the first whose small print has that word
	case h.Grade == gradeObject && (w == Touching || w == Locating && n.Thing().Role == screen.RoleButton):
		return t.Noun == grammar.Button || t.Noun == grammar.Icon || t.Noun == grammar.Link
	case w != Touching:
		return true
	}
	// One quoted word is a whole label, and "Send" is never the box "Send me a copy". The real one may be further down.
	normal := words.Normal(label)
	if strings.Contains(normal, " ") || h.Source == "id" {
		return true
	}
	before, after, _ := words.Around(n.Text, normal)
	if before != "" && t.Noun == grammar.Anything && words.IsFiller(words.Stem(normal)) && !words.IsCommand(before) {
		return false // "Sound settings" is not Settings
	}
	if before != "" && after == "" && t.Noun == grammar.Anything && words.IsCommand(normal) && f.IsRow(n.Thing()) {
		return false // nor is the row "Security update" Update
	}
	lone := t.Quoted && t.Noun == grammar.Anything && !t.Positional() || layout.IsToggle(n.Thing()) && words.IsCommand(normal)
	return !lone || n.Text != "" && !strings.ContainsFunc(before+after, unicode.IsLetter) && words.Has(n.Text, normal)
}

// isLinkInSentence reports whether a target is a link within a phone's text, which the tree gives no place of its own.
// A touch in the middle of that text would tick its box, or follow another of its links.
func isLinkInSentence(n *layout.Node, t grammar.Target) bool {
	if n.Role == screen.RoleLink || layout.CaptionedKind(t.Noun) != nil || strings.Count(n.Text, " ") < strings.Count(t.Label, " ")+4 {
		return false
	}
	if layout.IsToggle(n.Thing()) {
		return t.Noun == grammar.Link
	}
	return n.Role == screen.RoleText && n.Owner == n && t.Noun != grammar.Row && !strings.Contains(n.Name, "\n") && (words.Has(n.Text, "and") || words.Has(n.Text, "or"))
}

// picksOne is true of a target that chooses among several of a sort, by number or by place.
func picksOne(t grammar.Target) bool {
	return t.Ordinal != 0 || t.Region != 0 || t.Relation >= grammar.Under && grammar.IsContent(withoutArticle(t.Label))
}

func withoutArticle(label string) string { return strings.TrimPrefix(words.Normal(label), "the ") }

// countable rules out what an ordinal cannot mean: "last week" is not This Week, and "the first song" is not Songs.
func countable(n *layout.Node, label string) bool {
	wanted := withoutArticle(label)
	first, _, _ := strings.Cut(n.Text, " ")
	if concepts := words.Concepts(first); len(concepts) == 1 && words.IsCommand(concepts[0]) && !slices.Contains(words.Concepts(wanted), concepts[0]) && grammar.IsContent(wanted) {
		return false
	}
	return !placeWords[first] && !words.Has(n.Text, wanted+"s")
}

// withID lists the elements with that id. Android apps built with React Native give theirs as the label.
func (p *Page) withID(id string) []Hit {
	var hits []Hit
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.ID == id || n.Name == id && !p.Web() || n.Label == id || len(n.ID) >= len(id) && strings.EqualFold(words.ShortID(n.ID), id) {
			hits = append(hits, Hit{n, GradeExact, GradeExact, "id"})
		}
	}
	return hits
}

// lift yields the controls of a kind that a matched element stands for: itself, the one around it, the one in it, or the one that it captions.
func (f *Finder) lift(h Hit, kind func(*layout.Node) bool, yield func(control *layout.Node, off int)) {
	n := h.Node
	switch {
	case kind == nil || kind(n):
		yield(n, 0)
		return
	case n.Owner != nil && kind(n.Owner):
		yield(n.Owner, offLabel)
		return
	}
	scope := n.Thing()
	if inner := f.Only(scope, kind); inner != nil && (scope.Owner == scope || len(f.TextsIn(scope)) <= 3 || h.Source == "kind") {
		yield(inner, offFirstLine+f.Secondary(h))
		return
	}
	if n.Worded && h.Source != "kind" {
		f.Captioned(n, kind, func(control *layout.Node, main bool) {
			if main {
				yield(control, offFirstLine)
			} else {
				yield(control, offSecondary)
			}
		})
	}
}

// asNamed scores a match for a target whose kind is at most a hint.
func (f *Finder) asNamed(h Hit, t grammar.Target, w Purpose) Candidate {
	n := h.Node
	c := Candidate{n.Thing(), n, h.Grade, h.Score - f.Secondary(h), h.Source}
	if n.OnKeyboard && t.Noun != grammar.Key {
		c.Score -= offKeyboard
	}
	inert := n.Owner == nil
	switch {
	case w == Locating:
		if h.Source == "id" && t.Noun.Holds() {
			c.Node = n
		}
	case !inert && h.Source == "id" && n.Owner != n && f.Only(n, layout.IsOwner) != nil:
		c.Node = f.Only(n, layout.IsOwner) // a wrapper's id names the control in it, and not the one around it
	case !inert && t.Noun == grammar.Icon && n.Role == screen.RoleImage && n.Reach == screen.Reachable && f.IsRow(c.Node):
		c.Node = n
	case inert && !f.mayTakeTouches(h, t):
		c.Score = 0
	case inert && (n.Role == screen.RoleHeading || f.Web() || f.Is(n, grammar.TopBar) || n.Parent != nil && f.Is(n.Parent, grammar.TopBar)):
		c.Score -= offTitle
	case inert:
		c.Score -= OffInert
		// A touch on a caption does nothing, so it is meant for the control.
		f.Captioned(n, func(control *layout.Node) bool { return control.Owner == control && control.Available() }, func(control *layout.Node, main bool) {
			unnamed := control.Name == "" && control.Hint == "" && (layout.IsField(control) || layout.IsToggle(control) && len(f.TextsIn(control)) == 0)
			if main && (unnamed || layout.IsChoice(control) || layout.CaptionedKind(t.Noun) != nil && !layout.IsToggle(control) && c.Node == n) {
				c.Node = control
			}
		})
	case f.Web() && layout.IsPlain(c.Node):
		c.Node = n // a page listens on rows for what happens to their parts
	}
	c.Score -= f.offNoun(c, t, w)
	return c
}

// offNoun is what is taken off for not being the kind of thing that the step says.
func (f *Finder) offNoun(c Candidate, t grammar.Target, w Purpose) int {
	const ruledOut = GradeExact
	n, noun := c.Text, t.Noun
	inert, acting := n.Owner == nil, w != Locating
	fits := func() bool { return f.Is(n.Thing(), noun) || f.Is(n, noun) }
	switch {
	case acting && t.Kinded && (!fits() || noun == grammar.Text && !inert):
		return ruledOut
	case noun == grammar.Anything || noun == grammar.Element || noun.Holds():
		return 0
	case acting && (noun == grammar.Field && f.IsTab(c.Node) || noun == grammar.Tab && inert && !f.IsTab(n) && len(f.All(noun)) > 0):
		return ruledOut
	case noun == grammar.Text || noun == grammar.Heading:
		if inert || n.Role == screen.RoleHeading {
			return 0
		}
		return offTitle + offWrongNoun
	case fits(), noun == grammar.Field && c.Node.Bounds.Width() > f.Bounds.Width()/2 && !inert: // a search bar may only open the real one
		return 0
	case acting && noun == grammar.Icon && c.Grade < GradeSynonym && c.Node.Role == screen.RoleButton && c.Node.Worded:
		return ruledOut
	case inert && noun != grammar.Row && noun != grammar.Icon:
		if acting && f.Platform == screen.Android {
			return offTitle
		}
		return OffInert
	case layout.CaptionedKind(noun) != nil, layout.IsField(c.Node):
		return OffInert
	}
	return offWrongNoun
}

// Secondary is what is taken off for a text that is not the first in its control.
func (p *Page) Secondary(h Hit) int {
	if owner := h.Node.Owner; owner != nil && h.Source == "text" && !TitleWords[words.ShortID(h.Node.ID)] {
		for _, t := range p.TextsIn(owner) {
			if t == h.Node || t.Text == h.Node.Text || t == owner && words.Has(t.Text, h.Node.Text) && strings.HasPrefix(t.Text, h.Node.Text) {
				break
			}
			if !layout.IsNumber(t.Text) && t.Role != screen.RoleImage && t.Owner == owner && t != owner && h.Node.Worded {
				return offSecondary
			}
		}
	}
	return 0
}

// mayTakeTouches judges an element that is not marked as a control. Many are one, but a word in a title or a sentence is not.
func (f *Finder) mayTakeTouches(h Hit, t grammar.Target) bool {
	n := h.Node
	if n.Bounds.Area() > f.Bounds.Area()/3 && (t.Noun != grammar.Icon || n.Role != screen.RoleImage) || len(f.TextsIn(n)) > 4 || f.LiesUnderControls(n) || h.Grade < GradeExact && f.IsTitle(n) {
		return false
	}
	if h.Grade < GradeSpelling && strings.HasSuffix(words.Normal(t.Label), " tab") {
		return false // the reading in which "tab" is a noun decides
	}
	if t.Noun != grammar.Text && t.Noun != grammar.Heading && !t.Positional() && !t.ByID && f.OnlyHeads(n) {
		return false
	}
	wanted, have := strings.Count(words.Normal(f.Label(t)), " ")+1, strings.Count(n.Text, " ")+1
	if h.Source == "text" && have > wanted+1 && isSentence(n) && 2*wanted < have {
		return false
	}
	// Android says which views take touches, so an unmarked one needs its own name.
	if f.Platform == screen.Android && h.Grade < GradeSpelling && h.Source == "text" && !t.Positional() && !layout.InRow(n) && !n.Selected && f.MarksControls() &&
		(h.Grade < GradeSynonym || n.Role == screen.RoleText && have > 1) {
		return false
	}
	return h.Grade >= GradeSynonym || h.Source == "id" && !n.Worded || t.Ordinal != 0 || isDayOfMonth(strings.ToLower(t.Label)) || wanted > 1 && 2*wanted >= have || strings.Contains(n.Name, "\n") && wanted > 1 && len(n.Name) < longestName
}

func isDayOfMonth(label string) bool { return layout.IsNumber(label) && words.Stem(label) != label }

func isSentence(n *layout.Node) bool {
	return n.Role == screen.RoleText && !strings.Contains(n.Name, "\n") && (strings.HasSuffix(n.Name, ".") || strings.Count(n.Text, " ") >= 8)
}
