package grounder

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// StepFor tries wordings from the sturdiest to the most brittle, and returns the first that grounds on the element.
func StepFor(s *screen.Screen, e *screen.Element, text string) (string, bool) {
	p := match.NewPage(s)
	n := p.Of(e).Thing()
	noun, word := nounFor(p, n)
	verb := "Tap "
	switch noun {
	case grammar.Field:
		verb = "Type " + quote(text) + " into "
	case grammar.Select, grammar.Slider:
		verb = "Select " + quote(text) + " from "
	case grammar.Switch, grammar.Checkbox:
		if verb = "Turn on "; n.Checked {
			verb = "Turn off "
		}
	}
	for _, phrase := range phrasesFor(p, n, noun, word) {
		r := NewWalk(verb+phrase, Test{}).ground(context.Background(), p, nil)
		if r.Outcome == match.Act && !r.Opening && r.Target != nil && p.Of(r.Target).Thing() == n {
			return verb + phrase, true
		}
	}
	return "", false
}

// nounFor is the kind of thing that n is, and the word for it.
func nounFor(p *match.Page, n *layout.Node) (grammar.Noun, string) {
	switch {
	case layout.IsField(n):
		return grammar.Field, "field"
	case takesValue(p, n) && n.Role == screen.RoleSlider:
		return grammar.Slider, "slider"
	case takesValue(p, n):
		return grammar.Select, "dropdown"
	case layout.IsToggle(n) && n.Role == screen.RoleCheckbox:
		return grammar.Checkbox, "checkbox"
	case layout.IsToggle(n) && n.Role != screen.RoleRadio:
		return grammar.Switch, "switch"
	case p.Is(n, grammar.Tab):
		return grammar.Tab, "tab"
	case n.Role == screen.RoleLink:
		return grammar.Link, "link"
	case p.Is(n, grammar.Row):
		return grammar.Row, "row"
	}
	return grammar.Button, "button"
}

func phrasesFor(p *match.Page, n *layout.Node, noun grammar.Noun, word string) []string {
	var labels []string
	for _, label := range labelsOf(p, n) {
		if label = firstOf(label); words.Normal(label) != "" && len(label) <= longestLabel && !strings.Contains(label, "{{") && !slices.Contains(labels, quote(label)) {
			labels = append(labels, quote(label))
		}
	}
	phrases := slices.Clone(labels)
	head := "the " + word
	if len(labels) > 0 {
		phrases = append(phrases, "the "+labels[0]+" "+word)
		head = labels[0]
	} else if said := words.OfClass(n.Class); said != "" && p.Web() {
		head = "the " + said + " icon"
		phrases = append(phrases, head)
	}
	if n.ID != "" {
		phrases = append(phrases, "the element with id "+quote(words.ShortID(n.ID)))
	}
	for _, anchor := range textsAround(p, n) {
		for _, relation := range [...]string{" next to ", " for ", " below "} {
			phrases = append(phrases, head+relation+quote(firstOf(anchor.Name)))
		}
	}
	peers := max(len(p.All(noun)), len(p.Matches(n.Title(), match.Letters)))
	for place := 1; place <= min(peers, match.MostAnchors); place++ {
		if len(labels) > 0 {
			phrases = append(phrases, "the "+ordinal(place)+" "+labels[0])
		}
		phrases = append(phrases, "the "+ordinal(place)+" "+word)
	}
	return phrases
}

// longestLabel is the length in bytes of the longest label worth writing into a step.
const longestLabel = 80

func labelsOf(p *match.Page, n *layout.Node) []string {
	labels := []string{n.Name, n.Label, n.Hint}
	if layout.IsField(n) || layout.IsToggle(n) || layout.IsChoice(n) {
		for _, caption := range p.CaptionsOf(n) {
			labels = append(labels, caption.Name)
		}
	}
	texts := p.TextsIn(n)
	for _, t := range texts[:min(len(texts), 3)] {
		labels = append(labels, t.Name)
	}
	return labels
}

// textsAround lists the first texts of the smallest container that has any besides n's own.
func textsAround(p *match.Page, n *layout.Node) []*layout.Node {
	for scope := n.Parent; scope != nil; scope = scope.Parent {
		texts := slices.DeleteFunc(slices.Clone(p.TextsIn(scope)), func(t *layout.Node) bool {
			return layout.Abs(t.Index-n.Index) > layout.Neighbourhood || n.Holds(t) || len(t.Name) > longestLabel || strings.Contains(t.Name, "{{") || len(p.Matches(t.Name, match.Letters)) > 2
		})
		if len(texts) > 3 {
			slices.SortStableFunc(texts, func(a, b *layout.Node) int { return layout.Gap(a.Bounds, n.Bounds) - layout.Gap(b.Bounds, n.Bounds) })
		}
		if len(texts) > 0 {
			return texts[:min(len(texts), 3)]
		}
		if len(p.TextsIn(scope)) > layout.Neighbourhood {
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
