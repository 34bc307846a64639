package match

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Labelled lists the candidates that bear the target's label and beat "none of these", wherever they are.
func (f *Finder) Labelled(t grammar.Target, w Purpose, l Tolerance) []Candidate {
	if t.Quoted && l == Meanings && (t.Noun == grammar.Icon || words.IsPicture(f.Label(t))) {
		// People quote what an icon looks like, which no tree says: the "3 dots" icon.
		if all := f.Labelled(t, w, Wording); len(all) > 0 {
			return all
		}
		return slices.DeleteFunc(aboveNone(f.weighed(t, w, l)), func(c Candidate) bool { return !f.Is(c.Node, grammar.Icon) })
	} else if t.Quoted {
		l = min(l, Wording)
	}
	all := aboveNone(f.weighed(t, w, l))
	if len(all) == 0 && l == Meanings {
		return f.byCustom(f.Label(t), w)
	}
	return all
}

func aboveNone(all []Candidate) []Candidate {
	return slices.DeleteFunc(all, func(c Candidate) bool { return c.Score < score.None.Weight() })
}

// weighed gives every element that bears the label its features.
func (f *Finder) weighed(t grammar.Target, w Purpose, l Tolerance) (all []Candidate) {
	label, kind := f.Label(t), w.Kind()
	if kind == nil {
		kind = layout.CaptionedKind(t.Noun)
	}
	for _, h := range f.hitsOf(t, l) {
		if h.Source == "label" && h.Node.LabelIsStale() || (t.Literal || f.Spelled) && h.Grade < GradeSpelling {
			continue
		}
		h.Features = h.Features.With(f.asWorded(h, t, w))
		before := len(all)
		if kind != nil {
			f.lift(h, kind, func(control *layout.Node, by score.Set) {
				aside := by.Has(score.Secondary) || by.Has(score.BySideCaption)
				by.AddIf(score.OnlyMentioned, aside && h.Grade < GradeSynonym && extraWords(h.Node.Text, label) > mostAsideWords)
				if control.Available() || w == Uploading {
					all = append(all, h.on(control, by))
				}
			})
		}
		// Many a search bar, drop-down and checkbox is only a button.
		if len(all) == before && w.Kind() == nil && h.Node.Available() {
			all = append(all, f.asNamed(h, t, w))
		}
	}
	return all
}

func (f *Finder) hitsOf(t grammar.Target, l Tolerance) []Hit {
	label := f.Label(t)
	if t.ByID {
		return f.withID(label)
	}
	hits := f.allHits(label, l)
	if l == Meanings && !slices.ContainsFunc(hits, func(h Hit) bool { return h.Score >= score.None.Weight() }) {
		return slices.Concat(hits, f.pooled(label))
	}
	return hits
}

// on makes a hit a candidate for the element that it stands for.
func (h Hit) on(n *layout.Node, more score.Set) Candidate {
	features := h.Features.With(more)
	return Candidate{n, h.Node, h.Grade, features.Total(), h.Source, features}
}

// byCustom finds what has no such name, and is still what people mean by it.
func (f *Finder) byCustom(label string, w Purpose) []Candidate {
	if w == Typing && freeTexts[words.Stem(words.Normal(label))] {
		if areas := slices.DeleteFunc(f.All(grammar.Field), func(n *layout.Node) bool { return !layout.IsTextArea(n) }); len(areas) == 1 && areas[0].Name == "" {
			return []Candidate{newHit(areas[0], GradeSynonym, "its size").on(areas[0], score.Of(score.Customary))}
		}
	}
	var button *layout.Node
	switch strings.Join(words.Concepts(words.Normal(label)), " ") {
	case "back":
		button = f.IOSBackButton()
	case "hamburger":
		button = f.drawerButton()
	}
	if w != Touching || button == nil {
		return nil
	}
	return []Candidate{newHit(button, GradeSynonym, "its place in the navigation bar").on(button, score.Of(score.Synonym))}
}

// withID lists the elements with that id. Android apps built with React Native give theirs as the label.
func (p *Page) withID(id string) []Hit {
	var hits []Hit
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.ID == id || n.Name == id && !p.Web() || n.Label == id || len(n.ID) >= len(id) && strings.EqualFold(words.ShortID(n.ID), id) {
			hits = append(hits, newHit(n, GradeExact, "id", score.SameLetters))
		}
	}
	return hits
}

// lift yields the controls of a kind that a matched element stands for: itself, the one around it, the one in it, or the one that it captions.
func (f *Finder) lift(h Hit, kind func(*layout.Node) bool, yield func(control *layout.Node, by score.Set)) {
	n, scope := h.Node, h.Node.Thing()
	switch {
	case kind == nil || kind(n):
		yield(n, score.Set{})
	case n.Owner != nil && kind(n.Owner):
		yield(n.Owner, score.Of(score.InControl))
	case f.Only(scope, kind) != nil && (scope.Owner == scope || len(f.TextsIn(scope)) <= 3 || h.Source == "kind"):
		by := score.Of(score.ByCaption)
		by.AddIf(score.Secondary, h.Source == "text" && f.isSecondary(n))
		yield(f.Only(scope, kind), by)
	case n.Worded && h.Source != "kind":
		f.Captioned(n, kind, func(control *layout.Node, main bool) {
			if main {
				yield(control, score.Of(score.ByCaption))
			} else {
				yield(control, score.Of(score.BySideCaption))
			}
		})
	}
}

// asNamed weighs a match for a target whose kind is at most a hint.
func (f *Finder) asNamed(h Hit, t grammar.Target, w Purpose) Candidate {
	n, target := h.Node, h.Node.Thing()
	var features score.Set
	features.AddIf(score.Secondary, h.Source == "text" && f.isSecondary(n))
	features.AddIf(score.OnKeyboard, n.OnKeyboard && t.Noun != grammar.Key)
	// "The icon at the top" is not a caption that says Icon.
	kind, definite := strings.CutPrefix(strings.ToLower(t.Label), "the ")
	features.AddIf(score.KindWord, w == Touching && n.Owner == nil && (definite || t.Definite) && !t.Quoted && (t.Positional() || h.Source == "id") && grammar.IsNoun(kind))
	switch {
	case w == Locating:
		if h.Source == "id" && t.Noun.Holds() {
			target = n
		}
	case n.Owner != nil:
		target = f.partToTouch(h, t)
	case !f.mayTakeTouches(h, t):
		features.Add(score.Untouchable)
	case n.Role == screen.RoleHeading || f.Web() || f.Is(n, grammar.TopBar) || n.Parent != nil && f.Is(n.Parent, grammar.TopBar):
		features.Add(score.LikeTitle)
	default:
		features.Add(score.Unmarked)
		target = f.captionedBy(n, t)
	}
	if misfit, ok := f.misfit(h, target, t, w); ok {
		features.Add(misfit)
	}
	return h.on(target, features)
}

// partToTouch is the control that a match lies in, or the part of it that is meant.
func (f *Finder) partToTouch(h Hit, t grammar.Target) *layout.Node {
	switch n := h.Node; {
	case h.Source == "id" && n.Owner != n && f.Only(n, layout.IsOwner) != nil:
		return f.Only(n, layout.IsOwner) // a wrapper's id names the control in it, and not the one around it
	case t.Noun == grammar.Icon && n.Role == screen.RoleImage && n.Reach == screen.Reachable && f.IsRow(n.Owner):
		return n
	case f.Web() && layout.IsPlain(n.Owner):
		return n // a page listens on rows for what happens to their parts
	}
	return h.Node.Owner
}

// captionedBy is the control that a plain text captions, or else the text. A touch on a caption does nothing.
func (f *Finder) captionedBy(text *layout.Node, t grammar.Target) *layout.Node {
	if icon := f.iconOf(text); icon != nil && t.Noun == grammar.Icon {
		return icon
	}
	target := text
	f.Captioned(text, func(control *layout.Node) bool { return control.Owner == control && control.Available() }, func(control *layout.Node, main bool) {
		unnamed := control.Name == "" && control.Hint == "" && (layout.IsField(control) || layout.IsToggle(control) && len(f.TextsIn(control)) == 0)
		if main && (unnamed || layout.IsChoice(control) || layout.CaptionedKind(t.Noun) != nil && !layout.IsToggle(control) && target == text) {
			target = control
		}
	})
	return target
}

// iconOf is the wordless picture that stands right before or above a text, as in a menu's row or a grid's tile.
func (p *Page) iconOf(text *layout.Node) *layout.Node {
	for i := max(1, text.Index-2); i < min(len(p.Nodes), text.Last+3); i++ {
		n := &p.Nodes[i]
		a, b := n.Bounds, text.Bounds
		placed := layout.SameLine(a, b) && a.Right <= b.Left || layout.SameColumn(a, b) && a.Bottom <= b.Top
		if placed && layout.Gap(a, b) < a.Width() && n.Reach == screen.Reachable && len(p.TextsIn(n)) == 0 && p.Is(n, grammar.Icon) {
			return n
		}
	}
	return nil
}

// misfit says how an element falls short of being the kind of thing that the step says.
func (f *Finder) misfit(h Hit, target *layout.Node, t grammar.Target, w Purpose) (score.Feature, bool) {
	n, noun := h.Node, t.Noun
	inert, acting := n.Owner == nil, w != Locating
	fits := func() bool { return f.Is(n.Thing(), noun) || f.Is(n, noun) }
	switch {
	case acting && t.Kinded && !inert && (noun == grammar.Option || noun == grammar.Select):
		return score.OtherKind, !fits() // "the option Apply"
	case acting && t.Kinded && (!fits() || noun == grammar.Text && !inert && !strings.Contains(t.Label, " ")):
		return score.WrongKind, true
	case noun == grammar.Anything || noun == grammar.Element || noun.Holds():
		return 0, false
	case acting && (noun == grammar.Field && f.IsTab(target) || noun == grammar.Tab && inert && !f.IsTab(n) && len(f.All(noun)) > 0):
		return score.WrongKind, true
	case noun == grammar.Text || noun == grammar.Heading:
		return score.ControlForText, !inert && n.Role != screen.RoleHeading
	case fits(), noun == grammar.Field && target.Bounds.Width() > f.Bounds.Width()/2 && !inert: // a search bar may only open the real one
		return 0, false
	case acting && noun == grammar.Icon && h.Grade < GradeSynonym && target.Role == screen.RoleButton && target.Worded:
		return score.WrongKind, true
	case inert && noun != grammar.Row && noun != grammar.Icon:
		if acting && f.Platform == screen.Android {
			return score.TextForControl, true
		}
		return score.UnlikeKind, true
	case layout.CaptionedKind(noun) != nil, layout.IsField(target):
		return score.UnlikeKind, true
	}
	return score.OtherKind, true
}

// Secondary is what is taken off for a text that is not the first in its control.
func (p *Page) Secondary(h Hit) int {
	if h.Source == "text" && p.isSecondary(h.Node) {
		return -score.Secondary.Weight()
	}
	return 0
}

func (p *Page) isSecondary(n *layout.Node) bool {
	if n.Owner == nil || !n.Worded || TitleWords[words.ShortID(n.ID)] {
		return false
	}
	for _, t := range p.TextsIn(n.Owner) {
		if t == n || t.Text == n.Text || t == n.Owner && words.Has(t.Text, n.Text) && strings.HasPrefix(t.Text, n.Text) {
			break
		}
		if !layout.IsNumber(t.Text) && t.Role != screen.RoleImage && t.Owner == n.Owner && t != n.Owner {
			return true
		}
	}
	return false
}

// mayTakeTouches judges an element that is not marked as a control. Many are one, but a word in a title or a sentence is not.
func (f *Finder) mayTakeTouches(h Hit, t grammar.Target) bool {
	n, label := h.Node, words.Normal(f.Label(t))
	wanted, have := strings.Count(label, " ")+1, strings.Count(n.Text, " ")+1
	lines := strings.Contains(n.Name, "\n")
	sentence := n.Role == screen.RoleText && !lines && (strings.HasSuffix(n.Name, ".") || have > 8)
	switch {
	case n.Bounds.Area() > f.Bounds.Area()/3 && (t.Noun != grammar.Icon || n.Role != screen.RoleImage), len(f.TextsIn(n)) > 4, f.LiesUnderControls(n):
		return false
	case h.Grade < GradeExact && f.IsTitle(n), t.Noun != grammar.Text && t.Noun != grammar.Heading && !t.Positional() && !t.ByID && f.OnlyHeads(n):
		return false
	case h.Grade < GradeSpelling && strings.HasSuffix(label, " tab"):
		return false // the reading in which "tab" is a noun decides
	case h.Source == "text" && sentence && have > max(wanted+1, 2*wanted):
		return false
	case h.Grade >= GradeSpelling:
		return true
	case h.Source == "text" && !t.Positional() && f.wouldBeMarked(n):
		return h.Grade >= GradeSynonym && (n.Role != screen.RoleText || have == 1)
	}
	dayOfMonth := layout.IsNumber(label) && words.Stem(label) != label
	return h.Grade >= GradeSynonym || h.Source == "id" && !n.Worded || t.Ordinal != 0 || dayOfMonth || wanted > 1 && (2*wanted >= have || lines && len(n.Name) < longestName)
}

// wouldBeMarked is true where Android says which views take touches, so that an unmarked one needs its own name.
func (p *Page) wouldBeMarked(n *layout.Node) bool {
	return p.Platform == screen.Android && !layout.InRow(n) && !n.Selected && p.MarksControls()
}
