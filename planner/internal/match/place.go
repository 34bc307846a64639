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

// inPlace handles an anchor that is a part of the screen: "in the dialog", "on the Profile page".
func (f *Finder) inPlace(heads []Candidate, t grammar.Target, anchors Finding) (kept []Candidate, isPlace bool) {
	if c, ok := anchors.Single(); ok && t.Relation == grammar.Within && c.Node.Selected && f.IsTab(c.Node) && anchors.Target.Noun == grammar.Anything {
		// The chosen tab names the screen: "in the cart".
		return slices.DeleteFunc(slices.Clone(heads), func(c Candidate) bool { return f.IsTab(c.Node.Thing()) }), true
	}
	if anchors.Target.Label != "" && anchors.Tied > 0 && anchors.Candidates[0].Grade == GradeExact && anchors.Candidates[0].Why == "text" && anchors.Candidates[0].Node.Owner == nil && !anchors.Target.Noun.Holds() {
		return nil, false
	}
	at := slices.IndexFunc(t.Anchor, func(a grammar.Target) bool {
		dialog := a.Noun == grammar.Dialog && (anchors.Tied == 0 || len(f.All(grammar.Dialog)) > 0)
		return a.Noun.Holds() && !a.Positional() && (a.Label == "" || !a.Literal && (a.Noun == grammar.Screen || dialog))
	})
	// "On the post" narrows nothing, and other posts will make for a tie.
	content := at < 0 && anchors.Grade() < GradeSynonym && slices.ContainsFunc(t.Anchor, func(a grammar.Target) bool {
		return !a.Quoted && !a.Positional() && a.Noun == grammar.Anything && grammar.IsContent(strings.ToLower(a.Label)) && len(t.Anchor) > 1 && t.Label != ""
	})
	if at < 0 && !content || t.Relation == grammar.Under {
		return nil, false
	}
	place := grammar.Target{Noun: grammar.Screen}
	if !content {
		place = t.Anchor[at]
	}
	inside := f.insideOf(place, heads)
	for _, c := range heads {
		if c.add(score.InPlace); inside(c) {
			kept = append(kept, c)
		}
	}
	return kept, true
}

// insideOf is the test for being in a part of the screen, which the tree may not mark.
func (f *Finder) insideOf(place grammar.Target, heads []Candidate) func(Candidate) bool {
	noun := place.Noun
	places := f.All(noun)
	inside := func(c Candidate) bool {
		return slices.ContainsFunc(places, func(place *layout.Node) bool { return place.Holds(c.Node) })
	}
	edge := f.Bounds.Height() / 6
	switch {
	case noun == grammar.Screen:
		here := !f.Strict || f.mayBeOn(place)
		inside = func(Candidate) bool { return here }
	case noun == grammar.Dialog && f.Web() && len(places) == 0 && f.HasLayer():
		inside = func(c Candidate) bool { return c.Node.Reach == screen.Reachable } // all else is under its backdrop
	case noun == grammar.Dialog && f.Strict && !f.MayHideDialog():
	case noun == grammar.Keyboard && len(places) > 0:
		inside = func(c Candidate) bool { return c.Node.OnKeyboard }
	case f.Strict && len(places) == 0 && noun >= grammar.Toast && noun <= grammar.BottomBar && noun != grammar.Keyboard && !f.HasLayer() && (f.Web() || noun == grammar.Toast):
		// Whatever an unmarked toast, bar or menu holds, it is no item of the page's list.
		inside = func(c Candidate) bool { return f.ItemOf(c.Node) == nil || noun == grammar.Menu && c.Node.Owner != nil }
	case !f.Web() && noun == grammar.TopBar && !slices.ContainsFunc(heads, inside):
		inside = func(c Candidate) bool { return c.Node.Touch.Y < f.Bounds.Top+edge }
	case !f.Web() && noun == grammar.BottomBar && !slices.ContainsFunc(heads, inside):
		inside = func(c Candidate) bool { return c.Node.Touch.Y > f.Bounds.Bottom-edge }
	case len(places) == 0 && (noun != grammar.Dialog || !f.Web()), !f.Web() && noun != grammar.Dialog && !slices.ContainsFunc(heads, inside):
		// Native trees seldom say what a container is, but forms and lists scroll.
		inside = func(c Candidate) bool { return layout.Scrolls(c.Node) }
		if noun != grammar.List && noun != grammar.Section || !slices.ContainsFunc(heads, inside) {
			inside = func(Candidate) bool { return true }
		}
	}
	return inside
}

// mayBeOn is false of a page whose name the screen has nowhere, or only on what leads there.
func (f *Finder) mayBeOn(page grammar.Target) bool {
	name := f.Label(page)
	return name == "" || name == strings.ToLower(name) && !f.hasTab(name) || words.Has(words.Normal(f.Title), words.Normal(name)) ||
		slices.ContainsFunc(f.Matches(name, Wording), func(h Hit) bool { return h.Node.Available() && (h.Node.Owner == nil || h.Node.Owner.Selected) })
}

func (f *Finder) hasTab(label string) bool {
	return slices.ContainsFunc(f.Matches(label, Letters), func(h Hit) bool { return h.Node.Owner != nil && f.IsTab(h.Node.Owner) })
}
