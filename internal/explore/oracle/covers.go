package oracle

import (
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// CoveredControls lists, for each cover on the screen, the control under it that matters most.
func CoveredControls(v *view.View, sought vocab.Goal) (found []*screen.Element) {
	if v.Dialog != nil || v.Prompt != "" || v.Incomplete != "" {
		return nil
	}
	weight := func(e *screen.Element) float64 {
		score := sought.Match(view.Words(e))
		if slices.ContainsFunc(v.Forms, func(f *view.Form) bool { return f.Submit == e }) {
			score += 2
		}
		if e.Role == screen.RoleButton {
			score++
		}
		return score
	}
	for _, e := range v.Elements {
		if !view.IsControl(e) || e.Reach != screen.Covered || e.Cover == nil || e.Disabled || e.Bounds.Intersect(v.Bounds).Empty() || isIntended(e) || isMenuBackdrop(e.Cover, v) {
			continue
		}
		if at := slices.IndexFunc(found, func(other *screen.Element) bool { return other.Cover == e.Cover }); at < 0 {
			found = append(found, e)
		} else if weight(e) > weight(found[at]) {
			found[at] = e
		}
	}
	return found
}

// isMenuBackdrop reports whether cover is the sheet behind a menu that has just opened, which a touch would close.
func isMenuBackdrop(cover *screen.Element, v *view.View) bool {
	return cover.Bounds.Intersect(v.Bounds).Area() > v.Bounds.Area()/2 &&
		slices.ContainsFunc(v.Revealed, func(e *screen.Element) bool { return e.Reach == screen.Reachable && cover.Bounds.Contains(e.Touch) })
}

// isIntended reports whether e's cover is meant to be there, or takes the touch for it.
func isIntended(e *screen.Element) bool {
	cover := e.Cover
	for inner := range cover.Descendants() {
		if inner.Role == screen.RoleProgress {
			return true
		}
	}
	passing := slices.ContainsFunc([]screen.Role{screen.RoleDialog, screen.RoleToast, screen.RoleKeyboard, screen.RoleProgress}, func(role screen.Role) bool { return view.Within(cover, role) })
	standsIn := cover.Role == screen.RoleField || cover.Role == screen.RoleSelect || cover.Checkable || view.TagOf(cover) == "label" ||
		e.Link != "" && cover.Link == e.Link || view.IsControl(cover) && (view.Contains(cover, e) || cover.Title() == e.Title() && e.Title() != "")
	// A styled widget often keeps the real field under it.
	widget := (e.Role == screen.RoleField || e.Role == screen.RoleSelect || e.Checkable) && (view.IsControl(cover) || view.TextIn(cover) != "") && cover.Bounds.Area() < 4*e.Bounds.Area()+2000
	passing = passing || len(view.TextIn(cover)) < 100 && vocab.BlockingNotice.In(view.TextIn(cover))
	return passing || standsIn || widget || view.Contains(e, cover)
}

// PanelOver is the whole of what e's cover is a part of.
func PanelOver(e *screen.Element) *screen.Element {
	panel := e.Cover
	for panel.Parent != nil && !view.Contains(panel.Parent, e) {
		panel = panel.Parent
	}
	return panel
}

// IsPanel reports whether a cover that can be seen is a menu, banner or modal: one that the
// persona opened, that offers to go away, or that has controls of its own on a backdrop.
// arrival is the screen as it was when the persona came to this address.
func IsPanel(e *screen.Element, v, arrival *view.View) bool {
	panel := PanelOver(e)
	backdrop := e.Cover.Bounds.Intersect(v.Bounds).Area() > v.Bounds.Area()/2
	for _, other := range v.Controls {
		onTop := other.Reach == screen.Reachable && e.Cover.Bounds.Contains(other.Touch)
		if backdrop && onTop || view.Contains(panel, other) && (vocab.Dismissing.In(view.Words(other)) || vocab.Consent.In(view.TextIn(panel)) || other.Name == "×" || other.Name == "✕") {
			return true
		}
	}
	first := arrival.Find(view.KeyOf(e))
	opened := first != nil && (first.Reach == screen.Reachable || first.Reach == screen.OffScreen && !arrival.Keys[view.KeyOf(e.Cover)] && view.IsControl(e.Cover))
	return opened || first == nil && arrival != v && view.IsControl(e.Cover)
}

// WasOpened reports whether e lies under a menu, sheet or dialog that has come up since an earlier view of its screen.
func WasOpened(e *screen.Element, v, earlier *view.View) bool {
	if earlier == nil || earlier == v || earlier.Address != v.Address || earlier.Place != v.Place && !earlier.Keys[view.KeyOf(e)] {
		return false
	}
	page := layout.New(v.Screen)
	return slices.ContainsFunc(page.ControlsOver(page.Of(e)), func(n *layout.Node) bool {
		was := earlier.Find(view.KeyOf(n.Element))
		return view.IsControl(n.Element) && (was == nil || was.Reach != screen.Reachable)
	})
}

// CoverKey is the same whenever that control is seen under that cover.
func CoverKey(e *screen.Element) string {
	return view.KeyOf(e) + " under " + wording.Generalize(view.Describe(e.Cover))
}

// coverPatience is how long a replay gives a cover to go away.
const coverPatience = 2 * time.Second

// Covered describes a control that cannot be tapped. drawn means that its cover can be seen.
func Covered(e *screen.Element, v *view.View, drawn bool, key string) *Fault {
	cover := view.Describe(e.Cover)
	if !drawn {
		cover = "an invisible element, " + cover + ","
	}
	s := &Fault{Kind: findings.Covered, Key: key, Description: fmt.Sprintf("%s is covered, and cannot be tapped: %s lies over it.", view.Describe(e), cover)}
	s.Cover = wording.Generalize(view.Describe(e.Cover))
	s.Evidence = fmt.Sprintf("A touch lands on <%s>%s, which is %d by %d.", e.Cover.Class, wording.Prefixed(" with id ", e.Cover.ID), e.Cover.Bounds.Width(), e.Cover.Bounds.Height())
	// Words are found only for what can be touched.
	e.Reach = screen.Reachable
	step := wording.Prefixed("Tap ", v.PhraseFor(e))
	if e.Reach = screen.Covered; step != "" {
		s.Check, s.Fails = []project.Step{{Text: step, Timeout: coverPatience}}, []result.Category{result.Blocked, result.Absent}
	}
	return s.At(e, v)
}
