package match

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Grades say how a name fits a label, whatever else counts for or against it. They are on the scale of scores,
// as are the other constants here, by which the readings of a clause are compared.
const (
	GradeExact       = 100
	GradeSpelling    = 92 // but for accents, endings and articles
	GradeSynonym     = 82
	GradePart        = 72
	GradeSynonymPart = 64
	gradePooled      = 58
	gradeObject      = 54 // what a control acts on: the "photo" of "Add photo"

	ScoreNoun  = 88 // a target that is named by its kind alone
	LeastScore = 45
	OffInert   = 12
	OffAddress = 26
	// nearly is how far below the best a candidate is still of the same sort.
	nearly = 8
)

// Tolerance is how far a match may be from the label's letters.
type Tolerance uint8

// The tolerances.
const (
	Letters  Tolerance = iota // the same letters
	Wording                   // the same words, perhaps among others
	Meanings                  // synonyms and icons too
)

// Hit is an element that a label matches.
type Hit struct {
	Node     *layout.Node
	Grade    int
	Score    int
	Source   string
	Features score.Set
}

func newHit(n *layout.Node, grade int, source string, features ...score.Feature) Hit {
	set := score.Of(features...)
	return Hit{n, grade, set.Total(), source, set}
}

type hitsKey struct {
	label     string
	tolerance Tolerance
}

// Matches lists the elements that bear the label, in document order.
func (p *Page) Matches(label string, l Tolerance) []Hit {
	return slices.DeleteFunc(slices.Clone(p.allHits(label, l)), func(h Hit) bool { return h.Score < score.None.Weight() })
}

// allHits also has those that are vetoed or score too low, so that a refusal can be explained.
func (p *Page) allHits(label string, l Tolerance) []Hit {
	key, normal := hitsKey{label, l}, words.Normal(label)
	hits, known := p.hits[key]
	if known || normal == "" {
		return hits
	}
	var exact []Hit
	var senses []name
	if l > Letters {
		exact, senses = p.allHits(label, Letters), sensesOf(label, l)
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		var h Hit
		switch {
		case n.Reach == screen.Hidden && !n.Checkable:
		case l == Letters:
			h = spelled(n, label, normal)
		case len(exact) > 0 && exact[0].Node == n:
			h, exact = exact[0], exact[1:]
		case isCutFrom(n, normal):
			h = newHit(n, GradeSynonym, "text", score.CutShort)
		default:
			h = p.resembling(n, senses, l)
		}
		if h.Node != nil {
			hits = append(hits, h)
		}
	}
	p.hits[key] = hits
	return hits
}

// sensesOf lists the label, and then what else it may mean.
func sensesOf(label string, l Tolerance) []name {
	var all []name
	add := func(text string, features ...score.Feature) {
		all = append(all, name{Phrase: words.NewPhrase(words.Normal(text)), features: score.Of(features...)})
	}
	if add(label); l == Wording {
		return all
	}
	for core := strings.Fields(label); len(core) > 1 && words.IsFiller(words.Stem(strings.ToLower(core[len(core)-1]))); {
		core = core[:len(core)-1]
		add(strings.Join(core, " "), score.WithoutFiller)
	}
	for i, sense := range words.Senses(all[0].Normal) {
		add(sense, [...]score.Feature{score.FirstSense, score.SecondSense, score.RareSense}[min(i, 2)])
	}
	return all
}

// spelled matches the label letter for letter. It is the whole of most groundings, so it allocates next to nothing.
func spelled(n *layout.Node, label, normal string) Hit {
	same := func(text string) bool { return text != "" && words.Same(words.Normal(text), normal) }
	switch {
	case words.Same(n.Text, normal):
		return newHit(n, GradeExact, "text", score.SameLetters)
	case same(n.Label):
		return newHit(n, GradeExact, "label", score.SameLetters, score.InLabel)
	case same(n.Hint):
		return newHit(n, GradeExact, "hint", score.SameLetters, score.InLabel)
	case len(n.ID) >= len(label) && (n.ID == label || words.IsIdentifier(label) && strings.EqualFold(words.ShortID(n.ID), label)) && !isWord(label):
		return newHit(n, GradeExact, "id", score.SameLetters, score.WholeID)
	case len(n.Text) <= longestName && words.Has(n.Text, normal):
		if at := slices.IndexFunc(Lines(n.Name), same); at >= 0 {
			return newHit(n, GradeExact, "text", score.SameLetters, partAt(at))
		}
	}
	return Hit{}
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}

// shortestCut keeps a menu's "Save as…" from being the start of "Save as draft".
const shortestCut = 16

// isCutFrom reports whether n shows the start of a label that was too long for it.
func isCutFrom(n *layout.Node, label string) bool {
	rest, starts := strings.CutPrefix(label, n.Text)
	return starts && rest != "" && (strings.HasSuffix(n.Name, "…") || strings.HasSuffix(n.Name, "...")) && (len(n.Text) >= shortestCut || rest[0] != ' ' && len(n.Text) >= shortestCut/2)
}

// resembling is the best fit between any name of n and any sense of the label.
func (p *Page) resembling(n *layout.Node, senses []name, l Tolerance) (best Hit) {
	for _, called := range p.namesOf(n) {
		for i, sense := range senses {
			if !sense.MayShare(called.Phrase) {
				continue
			}
			grade, features := p.fit(n, words.Compare(sense.Phrase, called.Phrase), called, l, i > 0)
			if grade == 0 || i > 0 && grade < GradeSynonym && (n.Owner == nil || !mayBePart(sense, called)) {
				continue
			}
			features = features.With(sense.features).With(called.features)
			if called.unseen && called.source != "place" {
				features = features.With(p.againstShown(n, senses, called))
			}
			if total := features.Total(); best.Node == nil || total > best.Score {
				best = Hit{n, grade, total, called.source, features}
			}
		}
	}
	return best
}

var vetoes = map[words.Veto]score.Feature{
	words.Negation: score.Negation, words.Opposite: score.Opposite, words.Reversal: score.Opposite,
	words.OtherForm: score.AnotherName, words.OtherNumber: score.OtherNumber, words.Destructive: score.Destructive,
}

// fit grades one comparison. A reworded label is at best a synonym.
func (p *Page) fit(n *layout.Node, c words.Comparison, called name, l Tolerance, reworded bool) (grade int, features score.Set) {
	switch like := c.Likeness; {
	case like == words.SameLetters && !reworded:
		grade, features = GradeExact, score.Of(score.SameLetters)
	case like == words.SameWords && !reworded:
		grade, features = GradeSpelling, score.Of(score.SameWords)
	case like >= words.Reordered, like == words.Synonym && l == Meanings:
		grade, features = GradeSynonym, score.Of(score.Synonym)
	case like == words.Misspelt && l == Meanings && !called.unseen:
		grade, features = GradePart, score.Of(score.Misspelt)
	case like == words.Part, like == words.Synonym && words.Subset(c.Wanted.Stems, c.Found.Stems):
		grade, features = p.partial(n, c, called, GradePart, score.AmongWords)
	case like == words.SynonymPart && l == Meanings:
		grade, features = p.partial(n, c, called, GradeSynonymPart, score.SynonymAmongWords)
	}
	// A field's prompt does nothing, whatever it says, and an id has no grammar.
	harmless := c.Veto == words.Destructive && n.Role == screen.RoleField || c.Veto == words.OtherForm && called.unseen
	features.AddIf(vetoes[c.Veto], c.Veto != words.NoVeto && !harmless)
	return grade, features
}

// againstShown weighs what a control shows against a name that nobody sees, such as a "Stop" button's id btn_start.
func (p *Page) againstShown(n *layout.Node, senses []name, called name) (features score.Set) {
	texts := p.TextsIn(n.Thing())
	if len(texts) == 0 {
		return features
	}
	wanted, shown := senses[0].Phrase, p.phrase(texts[0].Text)
	c := words.Compare(wanted, shown)
	bareSwitch := n.Role == screen.RoleSwitch && n.Bounds.Width() < 3*n.Bounds.Height() // it says only its position
	meant := slices.ContainsFunc(senses, func(sense name) bool { return slices.Equal(sense.Concepts, shown.Concepts) })
	features.AddIf(vetoes[c.Veto], slices.Contains(c.Gained, c.Word) && c.Veto != words.OtherNumber && len(texts) <= 2 && !bareSwitch && !meant)
	if verb := leadingCommand(shown); verb != "" && !slices.Contains(wanted.Concepts, verb) {
		features.Add(score.ShowsVerb)
		features.AddIf(score.ShowsOther, words.Has(shown.Normal, called.Normal)) // "Add to cart" is no cart, whatever its id
	}
	return features
}

// leadingCommand is the verb that a name starts with, unless it only leads somewhere.
func leadingCommand(name *words.Phrase) string {
	if len(name.Concepts) > 0 && words.IsCommand(name.Concepts[0]) && !harmlessCommands[name.Concepts[0]] {
		return name.Concepts[0]
	}
	return ""
}
