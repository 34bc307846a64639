package check

import (
	"slices"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// layer judges "the menu is open" and "the picker is closed" by the screen's structure, since a title or a button may bear the same word.
// It is false for another subject, and where the app has never shown such a layer in a way that could be recognised.
func (k *checker) layer(subject []grammar.Target) (match.Result, bool) {
	at := slices.IndexFunc(subject, func(t grammar.Target) bool {
		return t.Label == "" && (t.Definite || k.Opens) && !t.Positional() && layout.IsLayerNoun(t.Noun)
	})
	if at < 0 || k.Other != nil {
		return match.Result{}, false
	}
	noun := subject[at].Noun
	open := k.Layer(noun)
	switch {
	case open != nil && k.Negated:
		return mismatch(open, "%s is still open", k.Describe(subject)), true
	case open != nil:
		return pass(nil), true
	case k.Negated && k.sawLayer(noun) && (noun != grammar.Select || k.Opens):
		return k.ifComplete(pass(nil)), true
	case !k.Negated && k.Opens && !k.MayHideDialog():
		return match.Result{Outcome: match.Absent, Message: k.Describe(subject) + " is not open", Rank: 1}, true
	}
	return match.Result{}, false
}

// section judges "the Returns section is open", whose header shows either way. It is false where the app marks no such section.
func (k *checker) section(subject []grammar.Target) (match.Result, bool) {
	if !k.Opens || k.Other != nil {
		return match.Result{}, false
	}
	c, ok := k.Find(subject, match.Locating).Single()
	if !ok || c.Grade < match.GradeSpelling || c.Node.Thing().Fold == "" {
		return match.Result{}, false
	}
	if header := c.Node.Thing(); (header.Fold == screen.Expanded) == k.Negated {
		return mismatch(header, "%s is %s", header, header.Fold), true
	}
	return pass(c.Node), true
}

func (k *checker) sawLayer(noun grammar.Noun) bool {
	return k.History.ever("layer "+string(rune(noun)), func(s *screen.Screen) bool { return layout.New(s).Layer(noun) != nil })
}

var dialSubjects = words.Set("date time")

// dialled judges what a picker's wheels show. It is false where the subject is no such picker.
func (k *checker) dialled() (match.Result, bool) {
	if k.Op > grammar.Contains || !slices.ContainsFunc(k.Target, func(t grammar.Target) bool {
		return t.Noun == grammar.Select && t.Label == "" || dialSubjects[words.Normal(t.Label)] && k.Find(k.Target, match.Locating).Tied == 0
	}) {
		return match.Result{}, false
	}
	wheels := k.Wheels()
	wanted := layout.Dial(wheels, k.Fill(k.Value), time.Now())
	for i, part := range wanted {
		if part != "" && !wheels[i].Shows(part) {
			if k.Negated {
				return pass(wheels[i].Node), true
			}
			return mismatch(wheels[i].Node, "The wheel shows %q, not %q", wheels[i].Current, part), true
		}
	}
	if k.Negated && wanted != nil {
		return mismatch(wheels[0].Node, "The wheels show %q", k.Fill(k.Value)), true
	}
	return pass(nil), wanted != nil
}
