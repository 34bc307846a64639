package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// What is taken off a match's score for what the element is.
const (
	offWrongNoun = 5
	offSecondary = 12 // a row's summary and not its title
	offInert     = 12 // nothing says that it takes touches
	offTitle     = 20
	offKeyboard  = 20
	// scoreNoun is the score of a target that is named by its kind alone.
	scoreNoun = 88
	// scoreItem is that of a row taken for "a song", which a row that says so outdoes.
	scoreItem = 54
)

// purpose is what a target is wanted for.
type purpose uint8

const (
	touching purpose = iota
	typing
	toggling
	choosing
	uploading
	locating // an anchor, or the subject of a check
)

func (w purpose) kind() func(*node) bool {
	return [...]func(*node) bool{typing: isField, toggling: isToggle, choosing: isChoice, uploading: isFileInput, locating: nil}[w]
}

// candidate is something that a target may mean.
type candidate struct {
	node *node
	// text is the element whose name matched.
	text  *node
	grade int
	score int
	why   string
}

// finding is the candidates for a phrase, the best first.
type finding struct {
	candidates []candidate
	// tied counts the first candidates, among which there is no telling.
	tied   int
	target grammar.Target
}

func (f finding) single() (candidate, bool) {
	if f.tied != 1 {
		return candidate{}, false
	}
	return f.candidates[0], true
}

func (f finding) score() int {
	if f.tied == 0 {
		return 0
	}
	return f.candidates[0].score
}

// finder looks for targets on one page.
type finder struct {
	*page
	// fill replaces the templates in a label.
	fill func(string) string
	// it is what the clause before acted on.
	it *screen.Element
	// strict rules out synonyms, as a check needs, and literal all but the label's own spelling.
	strict, literal bool
}

// find takes the best of a phrase's readings.
func (f *finder) find(readings []grammar.Target, w purpose) finding {
	best := f.bestOf(readings, w, letters)
	if best.score() >= gradeExact-offOtherLine || best.score() >= scoreNoun && (w == locating || best.target.Positional()) {
		return best
	}
	if f.strict {
		return f.bestOf(readings, w, wording)
	}
	return f.bestOf(readings, w, meanings)
}

func (f *finder) bestOf(readings []grammar.Target, w purpose, l latitude) finding {
	var best finding
	for _, t := range readings {
		found := f.rank(f.candidates(t, w, l), t)
		// A less literal reading has to do better, or as well and with no tie.
		if lead := found.score() - best.score(); lead > 0 || found.tied == 1 && best.tied > 1 && lead > -margin && t.Label != "" {
			best = found
		}
		if best.score() == gradeExact && best.tied == 1 {
			break
		}
	}
	return best
}

func (f *finder) candidates(t grammar.Target, w purpose, l latitude) []candidate {
	var all []candidate
	switch {
	case t.Topic != "" && !f.lists(t.Topic):
	case t.It:
		all = f.previous(w)
	case t.Label == "":
		all = f.ofKind(t, w)
	default:
		all = f.labelled(t, w, l)
	}
	if t.Repeated && len(distinct(slices.Clone(all))) < 2 {
		return nil
	}
	return f.placed(all, t)
}

// placed keeps the candidates that are where the target says.
func (f *finder) placed(all []candidate, t grammar.Target) []candidate {
	if t.Relation != grammar.Unrelated && len(all) > 0 {
		all = f.related(distinct(all), t)
	}
	if t.Region != 0 {
		all = f.inRegion(all, t.Region)
	}
	if t.Ordinal != 0 {
		all = f.nth(distinct(all), t)
	}
	return all
}

func (f *finder) ofKind(t grammar.Target, w purpose) []candidate {
	if w != locating && (t.Noun.Holds() && !t.Positional() || t.Literal && !t.Positional()) {
		return nil
	}
	noun := t.Noun
	if vague := noun == grammar.Box || noun == grammar.Element || noun == grammar.Button; vague && w == toggling {
		noun = grammar.Box
	} else if vague && w == typing {
		noun = grammar.Field
	} else if (noun == grammar.Row || noun == grammar.Option) && t.Ordinal == 0 && t.Relation >= grammar.LeftOf && t.Relation <= grammar.RightOf {
		noun = grammar.Element
	} else if t.Relation >= grammar.Under && (noun == grammar.Screen || noun == grammar.Link && !f.web() && len(f.all(noun)) == 0) {
		noun = grammar.Element // "the app below Maps"
	} else if (noun == grammar.Checkbox || noun == grammar.Radio) && w == touching && t.Relation == grammar.Beside &&
		!slices.ContainsFunc(f.all(noun), func(n *node) bool { return n.Role != screen.RoleSwitch }) {
		noun = grammar.Icon // drawn by the app
	}
	score := scoreNoun
	if noun == grammar.Item {
		score = scoreItem
	}
	var all []candidate
	for _, n := range f.all(noun) {
		f.lift(hit{n, gradeExact, score, "kind"}, w.kind(), func(control *node, _ int) {
			all = append(all, candidate{control, n, gradeExact, score, "its kind"})
		})
	}
	return all
}

// lists reports whether a short text that is no control names several of a thing, as "Best offers" does.
func (p *page) lists(thing string) bool {
	stem := words.Stem(thing)
	return slices.ContainsFunc(p.texts, func(t *node) bool {
		if !t.available() || !strings.Contains(t.text, stem[:max(len(stem)-1, 0)]) || strings.Count(t.text, " ") > 4 || t.owner != nil && t.owner.Role != screen.RoleRow && !t.owner.Selected {
			return false
		}
		return slices.ContainsFunc(strings.Fields(t.text), func(word string) bool { return word != stem && words.Stem(word) == stem })
	})
}

// listed reports whether the screen's one list is of the things that a word names.
func (p *page) listed(word string) bool {
	known, ok := p.topics[word]
	if !ok {
		known = p.lists(words.Normal(word)) && len(p.items()) > 1
		p.topics[word] = known
	}
	return known
}

func (f *finder) label(t grammar.Target) string {
	if f.fill == nil {
		return t.Label
	}
	return f.fill(t.Label)
}

// previous finds again what the last clause acted on.
func (f *finder) previous(w purpose) []candidate {
	if f.it == nil && w == toggling {
		return f.ofKind(grammar.Target{Noun: grammar.Box}, w)
	}
	var all []candidate
	for i := range f.nodes {
		n := &f.nodes[i]
		if it := f.it; it == nil || n.Role != it.Role || n.ID != it.ID || n.Name != it.Name || n.Hint != it.Hint || !n.available() {
			continue
		}
		score := gradeSpelling
		if n.Bounds == f.it.Bounds || n.Focused {
			score = gradeExact
		}
		f.lift(hit{n, gradeExact, score, "text"}, w.kind(), func(control *node, _ int) {
			all = append(all, candidate{control, n, gradeExact, score, "the last clause"})
		})
	}
	return all
}
