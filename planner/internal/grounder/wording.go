package grounder

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// StepFor tries wordings from the sturdiest to the most brittle, and returns the first that grounds on the element.
func StepFor(s *screen.Screen, e *screen.Element, text string) (string, bool) {
	p := newPage(s)
	n := p.of(e).thing()
	verb, noun, word := "Tap ", grammar.Button, "button"
	switch {
	case isField(n):
		verb, noun, word = "Type "+quote(text)+" into ", grammar.Field, "field"
	case takesValue(p, n):
		verb, noun, word = "Select "+quote(text)+" from ", grammar.Select, "dropdown"
		if n.Role == screen.RoleSlider {
			noun, word = grammar.Slider, "slider"
		}
	case isToggle(n) && n.Role != screen.RoleRadio:
		verb, noun, word = "Turn on ", grammar.Switch, "switch"
		if n.Checked {
			verb = "Turn off "
		}
		if n.Role == screen.RoleCheckbox {
			noun, word = grammar.Checkbox, "checkbox"
		}
	case p.is(n, grammar.Tab):
		noun, word = grammar.Tab, "tab"
	case n.Role == screen.RoleLink:
		noun, word = grammar.Link, "link"
	case p.is(n, grammar.Row):
		noun, word = grammar.Row, "row"
	}
	for _, phrase := range p.phrasesFor(n, noun, word) {
		r := NewWalk(verb+phrase, nil).ground(context.Background(), p, nil)
		if r.Outcome == Act && !r.Opening && r.Target != nil && p.of(r.Target).thing() == n {
			return verb + phrase, true
		}
	}
	return "", false
}

func (p *page) phrasesFor(n *node, noun grammar.Noun, word string) []string {
	var labels []string
	for _, label := range p.labelsOf(n) {
		if label = firstOf(label); words.Normal(label) != "" && len(label) <= longestLabel && !strings.Contains(label, "{{") && !slices.Contains(labels, quote(label)) {
			labels = append(labels, quote(label))
		}
	}
	phrases := slices.Clone(labels)
	head := "the " + word
	if len(labels) > 0 {
		phrases = append(phrases, "the "+labels[0]+" "+word)
		head = labels[0]
	} else if said := words.OfClass(n.Class); said != "" && p.web() {
		head = "the " + said + " icon"
		phrases = append(phrases, head)
	}
	if n.ID != "" {
		phrases = append(phrases, "the element with id "+quote(words.ShortID(n.ID)))
	}
	for _, anchor := range p.textsAround(n) {
		for _, relation := range [...]string{" next to ", " for ", " below "} {
			phrases = append(phrases, head+relation+quote(firstOf(anchor.Name)))
		}
	}
	peers := max(len(p.all(noun)), len(p.matches(n.Title(), letters)))
	for place := 1; place <= min(peers, mostAnchors); place++ {
		if len(labels) > 0 {
			phrases = append(phrases, "the "+ordinal(place)+" "+labels[0])
		}
		phrases = append(phrases, "the "+ordinal(place)+" "+word)
	}
	return phrases
}

// longestLabel is the length in bytes of the longest label worth writing into a step.
const longestLabel = 80

func (p *page) labelsOf(n *node) []string {
	labels := []string{n.Name, n.Label, n.Hint}
	if isField(n) || isToggle(n) || isChoice(n) {
		for _, caption := range p.captionsOf(n) {
			labels = append(labels, caption.Name)
		}
	}
	texts := p.textsIn(n)
	for _, t := range texts[:min(len(texts), 3)] {
		labels = append(labels, t.Name)
	}
	return labels
}

// textsAround lists the first texts of the smallest container that has any besides n's own.
func (p *page) textsAround(n *node) []*node {
	for scope := n.parent; scope != nil; scope = scope.parent {
		texts := slices.DeleteFunc(slices.Clone(p.textsIn(scope)), func(t *node) bool {
			return abs(t.Index-n.Index) > neighbourhood || n.holds(t) || len(t.Name) > longestLabel || strings.Contains(t.Name, "{{") || len(p.matches(t.Name, letters)) > 2
		})
		if len(texts) > 3 {
			slices.SortStableFunc(texts, func(a, b *node) int { return gap(a.Bounds, n.Bounds) - gap(b.Bounds, n.Bounds) })
		}
		if len(texts) > 0 {
			return texts[:min(len(texts), 3)]
		}
		if len(p.textsIn(scope)) > neighbourhood {
			break
		}
	}
	return nil
}

// firstOf is the first line of a label, without the glyphs of icon fonts.
func firstOf(label string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(label), "\n")
	return strings.Trim(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, line), " ,")
}

// quote picks marks that the text does not hold.
func quote(text string) string {
	switch {
	case !strings.ContainsAny(text, `"“”`):
		return `"` + text + `"`
	case !strings.ContainsAny(text, "'’"):
		return "'" + text + "'"
	}
	return "«" + text + "»"
}

func ordinal(n int) string {
	switch {
	case n%10 == 1 && n%100 != 11:
		return strconv.Itoa(n) + "st"
	case n%10 == 2 && n%100 != 12:
		return strconv.Itoa(n) + "nd"
	case n%10 == 3 && n%100 != 13:
		return strconv.Itoa(n) + "rd"
	}
	return strconv.Itoa(n) + "th"
}
