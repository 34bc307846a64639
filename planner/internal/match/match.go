package match

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Grades of a match between a label and a name, before anything is taken off.
const (
	GradeExact       = 100
	GradeSpelling    = 92 // but for accents, endings and articles
	GradeSynonym     = 82
	GradePart        = 72
	GradeSynonymPart = 64
	gradePooled      = 58
	gradeObject      = 54 // what a control acts on: the "photo" of "Add photo"
	// LeastScore is the least that is acted on, and margin the least lead over a rival.
	LeastScore = 45
	margin     = 4
)

// What is taken off a grade for where the name was found.
const (
	offLabel     = 2
	offFirstLine = 4
	offOtherLine = 8
	offValue     = 8
	offFiller    = 10
	offID        = 14
	offClass     = 16
	OffAddress   = 26
)

// Tolerance is how far a match may be from the label's letters.
type Tolerance uint8

const (
	Letters  Tolerance = iota // the same letters
	Wording                   // the same words, perhaps among others
	Meanings                  // synonyms and icons too
)

// phrase is a text prepared for comparison.
type phrase struct {
	normal          string
	stems, concepts []string
	// marks has a bit for how each stem and concept starts. Phrases that share none cannot match.
	marks uint64
}

func phraseOf(normal string) *phrase {
	p := &phrase{normal: normal}
	p.stems, p.concepts = words.StemsAndConcepts(normal)
	p.marks = mark(normal)
	for _, all := range [...][]string{p.stems, p.concepts} {
		for _, word := range all {
			p.marks |= mark(word)
		}
	}
	return p
}

// mark picks a bit by a text's first two letters.
func mark(text string) uint64 {
	if text == "" {
		return 0
	}
	hash := uint(text[0]) * 11
	if rest := strings.TrimPrefix(text[1:], " "); rest != "" {
		hash += uint(rest[0])
	}
	return 1 << (hash % 64)
}

// name is one of the things that an element is called.
type name struct {
	*phrase
	off    int
	source string
	unseen bool // a user does not see it
	aside  bool // it describes a control that has another title
}

// Hit is an element that a label matches.
type Hit struct {
	Node   *layout.Node
	Grade  int
	Score  int
	Source string
}

type hitsKey struct {
	label     string
	Tolerance Tolerance
}

// query is a label prepared for matching.
type query struct {
	*phrase
	raw       string
	Tolerance Tolerance
	// others are the label without its filler words, and its other senses.
	others []name
}

// Matches lists the elements that bear the label, in document order.
func (p *Page) Matches(label string, l Tolerance) []Hit {
	key := hitsKey{label, l}
	if known, ok := p.hits[key]; ok {
		return known
	}
	q := newQuery(label, l)
	var hits, exact []Hit
	if l > Letters {
		exact = p.Matches(label, Letters)
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		var h Hit
		switch {
		case n.Reach == screen.Hidden && !n.Checkable || q.normal == "":
		case l == Letters:
			h = p.spelled(n, q)
		case len(exact) > 0 && exact[0].Node == n:
			h, exact = exact[0], exact[1:]
		case !p.isFrame(n):
			h = p.resembling(n, q)
		}
		if h.Score > 0 {
			hits = append(hits, h)
		}
	}
	if p.hits == nil {
		p.hits = map[hitsKey][]Hit{}
	}
	p.hits[key] = hits
	return hits
}

func newQuery(label string, l Tolerance) *query {
	q := &query{raw: label, Tolerance: l, phrase: &phrase{normal: words.Normal(label)}}
	if l == Letters {
		return q
	}
	if q.phrase = phraseOf(q.normal); l == Wording {
		return q
	}
	core := strings.Fields(label)
	for len(core) > 1 && words.IsFiller(words.Stem(strings.ToLower(core[len(core)-1]))) {
		core = core[:len(core)-1]
		q.others = append(q.others, name{phrase: phraseOf(words.Normal(strings.Join(core, " "))), off: offFiller})
	}
	for i, sense := range words.Senses(q.normal) {
		q.others = append(q.others, name{phrase: phraseOf(words.Normal(sense)), off: offOtherLine + margin*min(i, 2)})
	}
	return q
}

// isFrame is true of the nameless layouts around a whole screen, whose ids no step means.
func (p *Page) isFrame(n *layout.Node) bool {
	return n.Role == screen.RoleGroup && n.Name == "" && n.Label == "" && n.Owner == nil && !n.Scrollable && !p.Web() && n.Bounds.Area() > p.Bounds.Area()/4*3
}

// spelled matches the label letter for letter. It is the whole of most groundings, so it allocates next to nothing.
func (p *Page) spelled(n *layout.Node, q *query) Hit {
	same := func(text string) bool { return text != "" && words.Same(words.Normal(text), q.normal) }
	switch {
	case words.Same(n.Text, q.normal):
		return Hit{n, GradeExact, GradeExact, "text"}
	case same(n.Label):
		return Hit{n, GradeExact, GradeExact - offLabel, "label"}
	case same(n.Hint):
		return Hit{n, GradeExact, GradeExact - offLabel, "hint"}
	case len(n.ID) >= len(q.raw) && (n.ID == q.raw || words.IsIdentifier(q.raw) && strings.EqualFold(words.ShortID(n.ID), q.raw)) && !isWord(q.raw):
		return Hit{n, GradeExact, GradeExact - offFirstLine, "id"}
	case len(n.Text) <= longestName && words.Has(n.Text, q.normal):
		if at := slices.IndexFunc(Lines(n.Name), same); at >= 0 {
			return Hit{n, GradeExact, GradeExact - min(offFirstLine*(at+1), offOtherLine), "text"}
		}
	}
	return Hit{}
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}

func (p *Page) resembling(n *layout.Node, q *query) Hit {
	var best Hit
	if n.Name == "" && n.Label == "" && n.Hint == "" && n.ID == "" && n.Value == "" && n.Owner != n && !p.Web() {
		return best
	}
	if isCutFrom(n, q.normal) {
		return Hit{n, GradeSynonym, GradeSynonym, "text"}
	}
	for _, name := range p.namesOf(n) {
		grade, off := p.grade(n, q.phrase, &name, q.Tolerance), 0
		for _, other := range q.others {
			g := p.grade(n, other.phrase, &name, q.Tolerance)
			if g = min(g, GradeSynonym); g-other.off > grade-off && (g == GradeSynonym || n.Owner != nil && mayBePart(&other, &name)) {
				grade, off = g, other.off
			}
		}
		if grade > 0 && name.unseen && p.saysOtherCommand(n, q) {
			if off += offOtherLine; words.Has(p.TextsIn(n.Thing())[0].Text, name.normal) {
				continue // its text is the better guide
			}
		}
		if score := grade - off - name.off; grade > 0 && score > best.Score && (!name.unseen || name.source == "place" || !p.contradicts(n, q)) {
			best = Hit{n, grade, score, name.source}
		}
	}
	return best
}

// shortestCut keeps a menu's "Save as…" from being the start of "Save as draft".
const shortestCut = 16

// isCutFrom reports whether n shows the start of a label that was too long for it.
func isCutFrom(n *layout.Node, label string) bool {
	rest, starts := strings.CutPrefix(label, n.Text)
	return starts && rest != "" && (strings.HasSuffix(n.Name, "…") || strings.HasSuffix(n.Name, "...")) && (len(n.Text) >= shortestCut || rest[0] != ' ' && len(n.Text) >= shortestCut/2)
}

// mayBePart says whether a reworded label may match among a name's other words, which is two steps from what was written.
func mayBePart(reworded, name *name) bool {
	if len(reworded.concepts) != 1 || len(name.concepts) == 0 {
		return true
	}
	if reworded.off == offFiller {
		return !words.IsCommand(reworded.concepts[0])
	}
	return name.unseen || name.concepts[0] == reworded.concepts[0] || len(name.concepts) <= 3 || !words.Worded(reworded.normal)
}

// contradicts reports whether what a control shows says otherwise than its id, as a "Stop" button called btn_start does.
func (p *Page) contradicts(n *layout.Node, q *query) bool {
	texts := p.TextsIn(n.Thing())
	if len(texts) == 0 || len(texts) > 2 || n.Role == screen.RoleSwitch && n.Bounds.Width() < 3*n.Bounds.Height() { // a bare switch says only its position
		return false
	}
	shown := words.Concepts(texts[0].Text)
	word, changes := words.ConflictOf(q.concepts, shown)
	return changes && slices.Contains(shown, word) && !layout.IsNumber(word) && !slices.ContainsFunc(q.others, func(o name) bool { return slices.Equal(o.concepts, shown) })
}

// saysOtherCommand is true of an "Add to cart" button whose id is all that makes it the cart.
func (p *Page) saysOtherCommand(n *layout.Node, q *query) bool {
	texts := p.TextsIn(n.Thing())
	if len(texts) == 0 {
		return false
	}
	shown := words.Concepts(texts[0].Text)
	return len(shown) > 0 && words.IsCommand(shown[0]) && !harmlessCommands[shown[0]] && !slices.Contains(q.concepts, shown[0])
}

func (p *Page) grade(n *layout.Node, q *phrase, name *name, l Tolerance) int {
	grade := p.likeness(n, q, name, l)
	if grade > 0 && grade < GradeExact && (len(q.stems) > 1 && words.Reversed(q.normal, name.normal) || len(q.stems) == 1 && !name.unseen && words.Derived(name.normal, q.normal)) {
		return 0
	}
	return grade
}

func (p *Page) likeness(n *layout.Node, q *phrase, name *name, l Tolerance) int {
	if q.marks&name.marks == 0 || len(q.stems) == 0 || len(name.stems) == 0 {
		return 0
	}
	grade := 0
	switch {
	case words.Same(q.normal, name.normal):
		return GradeExact
	case sameRun(q.stems, name.stems):
		grade = GradeSpelling
	case l == Meanings && !name.unseen && words.Slip(q.normal, name.normal):
		return GradePart
	case len(q.stems) == len(name.stems) && spaced(q.normal) && Subset(q.stems, name.stems) && !slices.ContainsFunc(q.stems, layout.IsNumber):
		grade = GradeSynonym
	case l == Meanings && len(q.concepts) == len(name.concepts) && (spaced(q.normal) && !slices.ContainsFunc(q.concepts, layout.IsNumber) || slices.Equal(q.concepts, name.concepts)) &&
		Subset(q.concepts, name.concepts) && Subset(name.concepts, q.concepts):
		return GradeSynonym
	case Subset(q.stems, name.stems) && (spaced(q.normal) || words.Has(name.normal, q.normal)):
		grade = p.partial(n, q, name, GradePart)
	case l == Meanings && Subset(q.concepts, name.concepts) && spaced(q.normal):
		return p.partial(n, q, name, GradeSynonymPart)
	}
	if grade == 0 {
		return 0
	}
	// A step may leave accents off, but one that has them means them.
	for word := range strings.SplitSeq(q.normal, " ") {
		if words.Plain(word) != word && !strings.Contains(name.normal, word) {
			return 0
		}
	}
	return grade
}

// mostAsideWords is how many more words than the label a control's description may have. Past that, it only mentions them.
const mostAsideWords = 3

// partial grades a name that has the label's words and more.
func (p *Page) partial(n *layout.Node, q *phrase, name *name, grade int) int {
	if _, changes := words.ConflictOf(q.concepts, name.concepts); changes && n.Role != screen.RoleField || words.Negates(name.stems) && !words.Negates(q.stems) {
		return 0
	}
	have, want := len(name.stems), len(q.stems)
	switch {
	case name.unseen && want < 2 && len(p.TextsIn(n.Thing())) > 0 && n.Role != screen.RoleField && n.Owner != nil && n.Role != screen.RoleImage && n.Role != screen.RoleSwitch:
		return 0 // one word of an id does not outweigh a label that says something else
	case have > 3*want+4 && (want < 2 || !words.Has(name.normal, q.normal)):
		return 0
	case name.aside && strings.Count(name.normal, " ") > strings.Count(q.normal, " ")+mostAsideWords, n.Role != screen.RoleField && namesAnother(q, name):
		return 0
	case have > 3*want+4:
		grade -= offOtherLine
	}
	for i, extra := range name.concepts {
		if slices.Contains(q.concepts, extra) {
			continue
		}
		if extra == "confirm" && !name.unseen && n.Role != screen.RoleButton {
			return 0 // "Confirm password" is not "Password"
		}
		if i == 0 && words.IsCommand(extra) && !harmlessCommands[extra] && n.Role != screen.RoleField && !layout.IsNumber(q.normal) && name.stems[0] != q.stems[0] && !words.Has(name.normal, "or "+q.normal) {
			if mildCommands[extra] || strings.HasPrefix(name.normal, "change ") || n.Checkable {
				return grade - offOtherLine
			}
			return gradeObject
		}
	}
	return grade
}

// namesAnother reports whether a name's further words make it that of another control.
func namesAnother(q *phrase, name *name) bool {
	if len(q.concepts) == 1 {
		// "Log in with Google" is not Log in, and "4 or more items" is not More.
		return entrances[q.concepts[0]] && words.Has(name.normal, "with") && !words.Has(q.normal, "with") ||
			len(name.concepts) > 3 && !name.unseen && (words.IsCommand(q.concepts[0]) || vagueLabels[q.concepts[0]])
	}
	// "Delete all read messages" is not "Delete all messages".
	if all := slices.Index(q.concepts, "all"); all >= 0 && all+1 < len(q.concepts) {
		if at := slices.Index(name.concepts, "all"); at >= 0 && at+1 < len(name.concepts) && name.concepts[at+1] != q.concepts[all+1] {
			return true
		}
	}
	// "Set time zone" is not "Set time": one of the label's words has become part of another.
	return !Subset(q.concepts, name.concepts) && !words.Has(name.normal, q.normal) && len(name.concepts) <= len(q.concepts)
}

// spaced is false for scripts whose every character is a word here, so that their order is all that gives them meaning.
func spaced(normal string) bool {
	return !strings.ContainsFunc(normal, func(r rune) bool { return r >= 0x2e80 && r < 0xa000 || r >= 0xe00 && r < 0xe80 })
}

func sameRun(a, b []string) bool {
	return a[0][0] == b[0][0] && (slices.Equal(a, b) || len(a) != len(b) && words.Same(strings.Join(a, " "), strings.Join(b, " ")))
}

func Subset(part, whole []string) bool {
	for _, word := range part {
		if !slices.Contains(whole, word) {
			return false
		}
	}
	return len(part) > 0
}
