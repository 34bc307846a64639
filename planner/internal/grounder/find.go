package grounder

import (
	"cmp"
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

func (f *finder) label(t grammar.Target) string {
	if f.fill == nil {
		return t.Label
	}
	return f.fill(t.Label)
}

func (f *finder) labelled(t grammar.Target, w purpose, l latitude) []candidate {
	label := f.label(t)
	if t.Quoted {
		l = min(l, wording)
	}
	var hits []hit
	if t.ByID {
		hits = f.withID(label)
	} else {
		hits = f.matches(label, l)
	}
	if len(hits) == 0 && l == meanings && !t.ByID {
		hits = f.pooled(label)
	}
	kind := w.kind()
	if kind == nil {
		kind = captionedKind(t.Noun)
	}
	var all []candidate
	for _, h := range hits {
		if (t.Literal || f.literal) && h.grade < gradeSpelling || (t.Ordinal != 0 || t.Region != 0) && h.grade < gradeExact && !countable(h.node, label) {
			continue
		}
		if h.grade == gradeObject && w == touching && t.Noun != grammar.Button && t.Noun != grammar.Icon && t.Noun != grammar.Link {
			continue
		}
		before := len(all)
		if kind != nil {
			f.lift(h, kind, func(control *node, off int) {
				if off >= offSecondary && h.grade < gradeSynonym && strings.Count(h.node.text, " ") > strings.Count(label, " ")+mostAsideWords {
					return
				}
				if control.available() || w == uploading {
					all = append(all, candidate{control, h.node, h.grade, h.score - off, h.source})
				}
			})
		}
		// Many a search bar, drop-down and checkbox is only a button.
		if len(all) == before && w.kind() == nil && h.node.available() {
			all = append(all, f.asNamed(h, t, w))
		}
	}
	if len(all) == 0 && w == touching && l == meanings && slices.Equal(words.Concepts(words.Normal(label)), []string{"back"}) {
		if back := f.iosBackButton(); back != nil {
			all = append(all, candidate{back, back, gradeSynonym, gradeSynonym, "its place in the navigation bar"})
		}
	}
	return slices.DeleteFunc(all, func(c candidate) bool { return c.score < leastScore })
}

// countable rules out what an ordinal cannot mean: "last week" is not This Week, and "the first song" is not Songs.
func countable(n *node, label string) bool {
	wanted := words.Normal(label)
	first, _, _ := strings.Cut(n.text, " ")
	if concepts := words.Concepts(first); len(concepts) == 1 && words.IsCommand(concepts[0]) && !slices.Contains(words.Concepts(wanted), concepts[0]) && grammar.IsContent(wanted) {
		return false
	}
	return !placeWords[first] && !words.Has(n.text, wanted+"s")
}

// withID lists the elements with that id. Android apps built with React Native give theirs as the label.
func (p *page) withID(id string) []hit {
	var hits []hit
	for i := range p.nodes {
		if n := &p.nodes[i]; n.ID == id || n.Name == id && !p.web() || n.Label == id || len(n.ID) >= len(id) && strings.EqualFold(words.ShortID(n.ID), id) {
			hits = append(hits, hit{n, gradeExact, gradeExact, "id"})
		}
	}
	return hits
}

// lift yields the controls of a kind that a matched element stands for: itself, the one around it, the one in it, or the one that it captions.
func (f *finder) lift(h hit, kind func(*node) bool, yield func(control *node, off int)) {
	n := h.node
	switch {
	case kind == nil || kind(n):
		yield(n, 0)
		return
	case n.owner != nil && kind(n.owner):
		yield(n.owner, offLabel)
		return
	}
	scope := n.thing()
	if inner := f.only(scope, kind); inner != nil && (scope.owner == scope || len(f.textsIn(scope)) <= 3 || h.source == "kind") {
		yield(inner, offFirstLine+f.secondary(h))
		return
	}
	if n.worded && h.source != "kind" {
		f.captioned(n, kind, yield)
	}
}

// only is the one control of a kind inside scope, or nil. Of a toggle around its knob it is the knob.
func (p *page) only(scope *node, kind func(*node) bool) *node {
	var found *node
	for i := scope.Index + 1; i <= scope.last && scope.last-scope.Index <= 2*neighbourhood; i++ {
		if n := &p.nodes[i]; kind(n) {
			if found != nil && !found.holds(n) {
				return nil
			}
			found = n
		}
	}
	return found
}

// asNamed scores a match for a target whose kind is at most a hint.
func (f *finder) asNamed(h hit, t grammar.Target, w purpose) candidate {
	n := h.node
	c := candidate{n.thing(), n, h.grade, h.score - f.secondary(h), h.source}
	if n.onKeyboard && t.Noun != grammar.Key {
		c.score -= offKeyboard
	}
	inert := n.owner == nil
	switch {
	case w == locating:
		if h.source == "id" && t.Noun.Holds() {
			c.node = n
		}
	case inert && !f.mayTakeTouches(h, t):
		c.score = 0
	case inert && (n.Role == screen.RoleHeading || f.web() || f.is(n, grammar.TopBar) || n.parent != nil && f.is(n.parent, grammar.TopBar)):
		c.score -= offTitle
	case inert:
		c.score -= offInert
		// A touch on a caption does nothing, so it is meant for the control.
		f.captioned(n, func(control *node) bool { return control.owner == control && control.available() }, func(control *node, off int) {
			unnamed := control.Name == "" && control.Hint == "" && (isField(control) || isToggle(control) && len(f.textsIn(control)) == 0)
			if off == offFirstLine && (unnamed || isChoice(control) || captionedKind(t.Noun) != nil && !isToggle(control) && c.node == n) {
				c.node = control
			}
		})
	case f.web() && isPlain(c.node):
		c.node = n // a page listens on rows for what happens to their parts
	}
	switch noun := t.Noun; {
	case t.Kinded && w != locating && (!f.is(n.thing(), noun) && !f.is(n, noun) || noun == grammar.Text && !inert):
		c.score = 0
	case noun == grammar.Anything || noun == grammar.Element || noun.Holds():
	case w != locating && (noun == grammar.Field && f.isTab(c.node) || noun == grammar.Tab && inert && !f.isTab(n) && len(f.all(noun)) > 0):
		c.score = 0
	case noun == grammar.Text || noun == grammar.Heading:
		if !inert && n.Role != screen.RoleHeading {
			c.score -= offTitle + offWrongNoun
		}
	case f.is(n.thing(), noun) || f.is(n, noun):
	case noun == grammar.Field && c.node.Bounds.Width() > f.Bounds.Width()/2 && !inert: // a search bar that opens the real one
	case inert && w != locating && f.Platform == screen.Android && noun != grammar.Row && noun != grammar.Icon:
		c.score -= offTitle
	case inert && noun != grammar.Row && noun != grammar.Icon, captionedKind(noun) != nil, isField(c.node):
		c.score -= offInert
	default:
		c.score -= offWrongNoun
	}
	return c
}

// mayTakeTouches judges an element that is not marked as a control. Many are one, but a word in a title or a sentence is not.
func (f *finder) mayTakeTouches(h hit, t grammar.Target) bool {
	n := h.node
	if n.Bounds.Area() > f.Bounds.Area()/3 || len(f.textsIn(n)) > 4 || f.liesUnderControls(n) || h.grade < gradeExact && f.isTitle(n) {
		return false
	}
	if h.grade < gradeSpelling && strings.HasSuffix(words.Normal(t.Label), " tab") {
		return false // the reading in which "tab" is a noun decides
	}
	if t.Noun != grammar.Text && t.Noun != grammar.Heading && !t.Positional() && !t.ByID && f.onlyHeads(n) {
		return false
	}
	wanted, have := strings.Count(words.Normal(f.label(t)), " ")+1, strings.Count(n.text, " ")+1
	if h.source == "text" && have > wanted+1 && isSentence(n) && 2*wanted < have {
		return false
	}
	// Android says which views take touches, so an unmarked one needs its own name.
	if f.Platform == screen.Android && h.grade < gradeSpelling && h.source == "text" && !t.Positional() && !inRow(n) && !n.Selected && f.marksControls() &&
		(h.grade < gradeSynonym || n.Role == screen.RoleText && have > 1) {
		return false
	}
	return h.grade >= gradeSynonym || h.source == "id" && !n.worded || t.Ordinal != 0 || isDayOfMonth(strings.ToLower(t.Label)) || wanted > 1 && 2*wanted >= have || strings.Contains(n.Name, "\n") && wanted > 1 && len(n.Name) < longestName
}

// onlyHeads is true of a phone's title. A tap on it would pass for a tap on the missing button of the same name.
func (p *page) onlyHeads(n *node) bool {
	switch {
	case p.web() || !n.worded || n.parent == nil || n.Selected || barLabels[strings.Join(words.Concepts(n.text), " ")]:
		return false
	case n.Role == screen.RoleHeading || strings.HasSuffix(n.parent.Class, "NavigationBar") || n.idWords(headerWords, false):
		return true
	}
	return p.Platform == screen.Android && (p.isTitle(n) && (n.Bounds.Top < p.Bounds.Bottom/6 || insideDialog(n)) || p.headsRows(n)) && p.marksControls()
}

// headsRows is true of a section's title: a lone text at the left, over a row that takes touches.
func (p *page) headsRows(n *node) bool {
	next := n.textsBefore + len(p.textsIn(n))
	if next == len(p.texts) || p.texts[next].owner == nil || n.Bounds.Left > p.Bounds.Width()/5 || strings.Contains(n.Name, "\n") {
		return false
	}
	row := p.texts[next].owner
	return row.Bounds.Top >= n.Bounds.Bottom && row.Bounds.Height() > n.Bounds.Height()*3/2 && row.Bounds.Width() > p.Bounds.Width()*3/4 && p.isRow(row) &&
		(n.textsBefore == 0 || p.texts[n.textsBefore-1].owner != nil || p.isTitle(p.texts[n.textsBefore-1]))
}

// marksControls reports whether the app says of its labelled controls that they take touches, as some frameworks do not.
func (p *page) marksControls() bool {
	return slices.ContainsFunc(p.texts, func(t *node) bool { return t.owner != nil && t.owner.Clickable && !isField(t.owner) })
}

func isDayOfMonth(label string) bool { return isNumber(label) && words.Stem(label) != label }

func isSentence(n *node) bool {
	return n.Role == screen.RoleText && !strings.Contains(n.Name, "\n") && (strings.HasSuffix(n.Name, ".") || strings.Count(n.text, " ") >= 8)
}

func inRow(n *node) bool {
	for ; n != nil; n = n.parent {
		if n.Role == screen.RoleRow {
			return true
		}
	}
	return false
}

// liesUnderControls is true of one label for several controls, whose middle is none of them.
func (p *page) liesUnderControls(n *node) bool {
	over := 0
	for i := n.last + 1; i < min(len(p.nodes), n.last+neighbourhood/4); i++ {
		if c := &p.nodes[i]; c.Clickable && c.Bounds.Intersect(n.Bounds) == c.Bounds {
			over++
		}
	}
	return over > 1
}

// isTitle is true of a heading, and of the first plain text that a phone's screen or dialog shows.
func (p *page) isTitle(n *node) bool {
	if n.Role == screen.RoleHeading {
		return true
	}
	if p.web() || !n.worded || n.owner != nil || n.Role == screen.RoleImage || n.textsBefore > neighbourhood {
		return false
	}
	return !slices.ContainsFunc(p.texts[:n.textsBefore], func(t *node) bool {
		return t.owner == nil && t.Reach == screen.Reachable && t.Role != screen.RoleImage && t.text != n.text && !t.holds(n) && t.Bounds.Area() < p.Bounds.Area()/3 && t.Bounds.Top < n.Bounds.Top
	})
}

// secondary is what is taken off for a text that is not the first in its control.
func (p *page) secondary(h hit) int {
	if owner := h.node.owner; owner != nil && h.source == "text" {
		for _, t := range p.textsIn(owner) {
			if t == h.node || t.text == h.node.text || t == owner && words.Has(t.text, h.node.text) && strings.HasPrefix(t.text, h.node.text) {
				break
			}
			if !isNumber(t.text) && t.Role != screen.RoleImage && t.owner == owner && t != owner && h.node.worded {
				return offSecondary
			}
		}
	}
	return 0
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

// distinct keeps one candidate for each thing on the screen, in document order.
// A control and the wrappers around it are one thing.
func distinct(all []candidate) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.node.Index-b.node.Index, b.score-a.score) })
	kept := all[:0]
	for _, c := range all {
		if len(kept) == 0 {
			kept = append(kept, c)
			continue
		}
		outer := &kept[len(kept)-1]
		switch {
		case outer.node == c.node:
		case !outer.node.holds(c.node) && (outer.node.Bounds != c.node.Bounds || c.node.Bounds.Empty() || outer.node.Role != c.node.Role && c.node.owner != nil && outer.node.owner != nil):
			kept = append(kept, c)
		case c.score <= outer.score-margin:
		case c.score < outer.score+margin && isToggle(c.node) && !isToggle(outer.node) && outer.node.owner == outer.node:
			// A row and its switch have one name, and a tap is for the row.
		default:
			c.score, c.grade = max(c.score, outer.score), max(c.grade, outer.grade)
			*outer = c
		}
	}
	return kept
}

// rank orders the candidates and counts those that tie for first.
func (f *finder) rank(all []candidate, t grammar.Target) finding {
	all = distinct(all)
	slices.SortStableFunc(all, func(a, b candidate) int { return b.score - a.score })
	tied := 0
	for tied < len(all) && all[tied].score > all[0].score-margin {
		tied++
	}
	prefer := func(better func(c candidate) bool) {
		if tied < 2 {
			return
		}
		var yes, no []candidate
		for _, c := range all[:tied] {
			if better(c) {
				yes = append(yes, c)
			} else {
				no = append(no, c)
			}
		}
		if len(yes) > 0 {
			copy(all, append(yes, no...))
			tied = len(yes)
		}
	}
	prefer(func(c candidate) bool { return c.node.owner != nil })
	prefer(func(c candidate) bool { return insideDialog(c.node) })
	prefer(func(c candidate) bool {
		return t.Noun == grammar.Button && c.node.Role == screen.RoleButton || t.Noun == grammar.Link && c.node.Role == screen.RoleLink
	})
	if tied == 2 && all[0].node.owner == nil && f.subtitleOf(all[0].node) == all[1].node {
		tied = 1
	}
	prefer(func(c candidate) bool { return c.node.Bounds.Right > 0 }) // not in a closed side panel
	// A phone shows what it shows, but which part of a web page is in view is an accident.
	prefer(func(c candidate) bool { return !f.web() && c.node.Reach == screen.Reachable })
	if tied > 1 && leadsSomewhere(all[0].node.Link) && !slices.ContainsFunc(all[:tied], func(c candidate) bool { return c.node.Link != all[0].node.Link }) {
		prefer(func(c candidate) bool { return c.node.Reach == screen.Reachable })
		tied = 1
	}
	return finding{all, tied, t}
}

func insideDialog(n *node) bool {
	for ; n != nil; n = n.parent {
		if n.Role == screen.RoleDialog {
			return true
		}
	}
	return false
}

func leadsSomewhere(link string) bool {
	return link != "" && !strings.HasSuffix(link, "#") && !strings.HasSuffix(link, "#!") && !strings.HasPrefix(link, "javascript:")
}
