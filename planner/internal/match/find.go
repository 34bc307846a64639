package match

import (
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Purpose is what a target is wanted for.
type Purpose uint8

const (
	Touching Purpose = iota
	Typing
	Toggling
	Choosing
	Uploading
	Locating // an anchor, or the subject of a check
)

func (w Purpose) Kind() func(*layout.Node) bool {
	return [...]func(*layout.Node) bool{Typing: layout.IsField, Toggling: layout.IsToggle, Choosing: layout.IsChoice, Uploading: layout.IsFileInput, Locating: nil}[w]
}

// Candidate is something that a target may mean.
type Candidate struct {
	Node *layout.Node
	// Text is the element whose name matched.
	Text  *layout.Node
	Grade int
	Score int
	// Why says which of the element's names matched, and Features what the score is made of.
	Why      string
	Features score.Set
}

// add counts a feature, once.
func (c *Candidate) add(f score.Feature) {
	if !c.Features.Has(f) {
		c.Features.Add(f)
		c.Score += f.Weight()
	}
}

// Finding is the candidates for a phrase, the best first.
type Finding struct {
	Candidates []Candidate
	// Tied counts the first candidates, among which there is no telling.
	Tied   int
	Target grammar.Target

	purpose Purpose
}

func (f Finding) Single() (Candidate, bool) {
	if f.Tied != 1 {
		return Candidate{}, false
	}
	return f.Candidates[0], true
}

func (f Finding) Score() int {
	if f.Tied == 0 {
		return 0
	}
	return f.Candidates[0].Score
}

// Finder looks for targets on one page.
type Finder struct {
	*Page
	// Fill replaces the templates in a label.
	Fill func(string) string
	// It is what the clause before acted on.
	It *screen.Element
	// Strict rules out synonyms, as a check needs, and literal all but the label's own spelling.
	Strict, Spelled bool
}

// Find takes the best of a phrase's readings.
func (f *Finder) Find(readings []grammar.Target, w Purpose) Finding {
	if grammar.SelectorIn(readings) != nil {
		return f.findSelected(readings[0], w)
	}
	best := f.BestOf(readings, w, Letters)
	if best.Score() >= GradeExact-nearly || best.Score() >= ScoreNoun && (w == Locating || best.Target.Positional()) {
		return best
	}
	if f.Strict {
		return f.BestOf(readings, w, Wording)
	}
	return f.BestOf(readings, w, Meanings)
}

func (f *Finder) BestOf(readings []grammar.Target, w Purpose, l Tolerance) Finding {
	best := Finding{purpose: w}
	for _, t := range readings {
		found := f.Rank(f.Candidates(t, w, l), t)
		// A less literal reading has to do better, or as well and with no tie.
		if lead := found.Score() - best.Score(); lead > 0 || found.Tied == 1 && best.Tied > 1 && lead > -score.Lead.Weight() && t.Label != "" {
			best = found
		}
		if best.Score() == GradeExact && best.Tied == 1 {
			break
		}
	}
	return best
}

func (f *Finder) Candidates(t grammar.Target, w Purpose, l Tolerance) []Candidate {
	var all []Candidate
	switch {
	case !f.Fits(t), t.Numbered != "" && f.Numbers(t.Numbered):
	case !f.hasAny(w.Kind()):
	case t.It:
		if all = f.Previous(w); t.Noun == grammar.List && len(all) == 1 {
			if item := f.ItemOf(all[0].Node); item != nil {
				all[0].Node, all[0].Text = item.Parent, item.Parent // "the same list"
			}
		}
	case t.Label == "":
		all = f.ofKind(t, w)
	default:
		all = slices.DeleteFunc(f.Labelled(t, w, l), func(c Candidate) bool { return t.Noun != grammar.Icon && f.onlyAdorns(c) })
	}
	if t.Repeated && len(Distinct(slices.Clone(all))) < 2 {
		return nil
	}
	return aboveNone(f.Placed(all, t))
}

// hasAny saves comparing every name on a screen that has no control of the kind.
func (p *Page) hasAny(kind func(*layout.Node) bool) bool {
	for i := 0; kind != nil && i < len(p.Nodes); i++ {
		if kind(&p.Nodes[i]) {
			return true
		}
	}
	return kind == nil
}

// Placed keeps the candidates that are where the target says.
func (f *Finder) Placed(all []Candidate, t grammar.Target) []Candidate {
	if t.Relation != grammar.Unrelated && len(all) > 0 {
		all = f.Related(Distinct(all), t)
	}
	if t.Region != 0 {
		all = f.inRegion(all, t.Region)
	}
	if t.Ordinal != 0 {
		all = f.nth(Distinct(all), t)
	}
	return all
}

func (f *Finder) ofKind(t grammar.Target, w Purpose) []Candidate {
	if w != Locating && (t.Noun.Holds() && !t.Positional() || t.Literal && !t.Positional()) {
		return nil
	}
	noun := t.Noun
	if vague := noun == grammar.Box || noun == grammar.Element || noun == grammar.Button; vague && w == Toggling {
		noun = grammar.Box
	} else if vague && w == Typing {
		noun = grammar.Field
	} else if (noun == grammar.Row || noun == grammar.Option) && t.Ordinal == 0 && t.Relation >= grammar.LeftOf && t.Relation <= grammar.RightOf {
		noun = grammar.Element
	} else if t.Relation >= grammar.Under && (noun == grammar.Screen || noun == grammar.Link && !f.Web() && len(f.All(noun)) == 0) {
		noun = grammar.Element // "the app below Maps"
	} else if (noun == grammar.Checkbox || noun == grammar.Radio) && w == Touching && t.Relation == grammar.Beside &&
		!slices.ContainsFunc(f.All(noun), func(n *layout.Node) bool { return n.Role != screen.RoleSwitch }) {
		noun = grammar.Icon // drawn by the app
	}
	fit := score.KindAlone
	if noun == grammar.Item {
		fit = score.AnyItem // a row that says "song" outdoes one that is only taken for a song
	}
	var all []Candidate
	for _, n := range f.instancesOf(noun, t) {
		f.lift(Hit{Node: n, Source: "kind"}, w.Kind(), func(control *layout.Node, _ score.Set) {
			all = append(all, newHit(n, GradeExact, "its kind").on(control, score.Of(fit)))
		})
	}
	return all
}

// thinnest is the most times wider than high that a picture is.
const thinnest = 12

// instancesOf lists the things of a kind. Rows that are counted are those of the screen's main list.
func (f *Finder) instancesOf(noun grammar.Noun, t grammar.Target) []*layout.Node {
	if noun == grammar.Item || noun == grammar.Row {
		if items := f.namedList(t); len(items) > 0 {
			return items
		}
	}
	if noun == grammar.Item || noun == grammar.Row && t.Relation == grammar.Unrelated {
		if items := f.CollectionOf(t.Thing).Items; noun == grammar.Item || len(items) > 0 {
			return items
		}
	}
	// A line or a shadow is no icon.
	all := slices.DeleteFunc(f.All(noun), func(n *layout.Node) bool {
		return noun == grammar.Icon && n.Bounds.Width() > thinnest*n.Bounds.Height()
	})
	if t.Floating {
		all = f.Floating(all)
	}
	narrow := func(keep func(*layout.Node) bool) {
		if kept := slices.DeleteFunc(slices.Clone(all), func(n *layout.Node) bool { return !keep(n) }); len(kept) > 0 {
			all = kept
		}
	}
	if t.Picture {
		narrow(f.IsPicture)
	}
	if noun == grammar.Button && t.Ordinal != 0 && t.Region == 0 && t.Relation == grammar.Unrelated {
		// People count the buttons of the page, and not its tabs or the icons of its top bar.
		narrow(func(n *layout.Node) bool {
			return !f.IsTab(n) && (!f.Is(n, grammar.Icon) || n.Bounds.Top > f.Bounds.Bottom/10)
		})
	}
	return all
}

// onlyAdorns is true of a match on the icon of a control that has words of its own.
func (f *Finder) onlyAdorns(c Candidate) bool {
	return c.Why == "class" && c.Text.Owner != nil && c.Text.Owner != c.Text && strings.ContainsFunc(c.Text.Owner.Name, unicode.IsLetter) && c.Text.Owner.Bounds.Width() > 3*c.Text.Bounds.Width()/2
}

// Fits reports whether the screen is about the word that a reading has set aside.
// Any word will do for the items of a screen's only list, when they are no more than counted or checked.
func (f *Finder) Fits(t grammar.Target) bool {
	if t.Topic == "" || f.Lists(t.Topic) {
		return true
	}
	if topic := map[string]bool{t.Topic: true}; t.Label != "" && !f.Strict && slices.ContainsFunc(f.Matches(f.Label(t), Letters), func(h Hit) bool {
		return h.Grade == GradeExact && slices.ContainsFunc(f.Within(h.Node.Thing()), func(n layout.Node) bool { return n.IDWords(topic, f.Web()) })
	}) {
		return true // the app's own word for it
	}
	list := f.CollectionOf(t.Thing)
	return t.Noun == grammar.Item && len(list.Items) > 0 && (f.IsCalled(list, words.Stem(t.Thing)) || f.Strict && !words.IsStock(t.Thing))
}

func (f *Finder) Label(t grammar.Target) string {
	if f.Fill == nil {
		return t.Label
	}
	return f.Fill(t.Label)
}

// Previous finds again what the last clause acted on.
func (f *Finder) Previous(w Purpose) []Candidate {
	var all []Candidate
	for i := range f.Nodes {
		n := &f.Nodes[i]
		if it := f.It; it == nil || n.Role != it.Role || n.ID != it.ID || n.Name != it.Name || n.Hint != it.Hint || !n.Available() {
			continue
		}
		features := score.Of(score.SameLetters)
		features.AddIf(score.Moved, n.Bounds != f.It.Bounds && !n.Focused)
		f.lift(Hit{Node: n, Source: "text"}, w.Kind(), func(control *layout.Node, _ score.Set) {
			all = append(all, newHit(n, GradeExact, "the last clause").on(control, features))
		})
	}
	if len(all) == 0 && w == Toggling {
		return f.ofKind(grammar.Target{Noun: grammar.Box}, w)
	}
	return all
}

func (f Finding) Grade() int {
	if f.Tied == 0 {
		return 0
	}
	return f.Candidates[0].Grade
}
