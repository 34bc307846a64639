package grounder

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// mayTakeTouches judges an element that is not marked as a control. Many are one, but a word in a title or a sentence is not.
func (f *finder) mayTakeTouches(h hit, t grammar.Target) bool {
	n := h.node
	if n.Bounds.Area() > f.Bounds.Area()/3 && (t.Noun != grammar.Icon || n.Role != screen.RoleImage) || len(f.textsIn(n)) > 4 || f.liesUnderControls(n) || h.grade < gradeExact && f.isTitle(n) {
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
