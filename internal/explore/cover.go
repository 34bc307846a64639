package explore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// coversPerLook bounds the time spent on one screen.
const coversPerLook = 3

// suspects lists, for each cover on the screen, the control under it that matters most.
func (w *walker) suspects(v *view) (found []*screen.Element) {
	if v.dialog != nil || v.Prompt != "" || v.Incomplete != "" {
		return nil
	}
	weight := func(e *screen.Element) float64 {
		score := w.goal.match(said(e))
		if slices.ContainsFunc(v.forms, func(f *form) bool { return f.submit == e }) {
			score += 2
		}
		if e.Role == screen.RoleButton {
			score++
		}
		return score
	}
	for _, e := range v.Elements {
		if !isControl(e) || e.Reach != screen.Covered || e.Cover == nil || e.Disabled || e.Bounds.Intersect(v.Bounds).Empty() || isExcused(e) || v.catchesForMenu(e.Cover) {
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

// catchesForMenu reports whether cover is the sheet behind a menu that has just opened, which a touch would close.
func (v *view) catchesForMenu(cover *screen.Element) bool {
	return cover.Bounds.Intersect(v.Bounds).Area() > v.Bounds.Area()/2 &&
		slices.ContainsFunc(v.revealed, func(e *screen.Element) bool { return e.Reach == screen.Reachable && cover.Bounds.Contains(e.Touch) })
}

// isExcused reports whether e's cover is meant to be there, or takes the touch for it.
func isExcused(e *screen.Element) bool {
	cover := e.Cover
	for inner := range cover.Descendants() {
		if inner.Role == screen.RoleProgress {
			return true
		}
	}
	passing := slices.ContainsFunc([]screen.Role{screen.RoleDialog, screen.RoleToast, screen.RoleKeyboard, screen.RoleProgress}, func(role screen.Role) bool { return within(cover, role) })
	standsIn := cover.Role == screen.RoleField || cover.Role == screen.RoleSelect || cover.Checkable || tagOf(cover) == "label" ||
		e.Link != "" && cover.Link == e.Link || isControl(cover) && (holds(cover, e) || cover.Title() == e.Title() && e.Title() != "")
	// A styled widget often keeps the real field under it.
	widget := (e.Role == screen.RoleField || e.Role == screen.RoleSelect || e.Checkable) && (isControl(cover) || textIn(cover) != "") && cover.Bounds.Area() < 4*e.Bounds.Area()+2000
	passing = passing || len(textIn(cover)) < 100 && deliberate.in(textIn(cover))
	return passing || standsIn || widget || holds(e, cover)
}

// panelOver is the whole of what e's cover is a part of.
func panelOver(e *screen.Element) *screen.Element {
	panel := e.Cover
	for panel.Parent != nil && !holds(panel.Parent, e) {
		panel = panel.Parent
	}
	return panel
}

// isPanel reports whether a cover that can be seen is a menu, banner or modal: one that the
// persona opened, that offers to go away, or that has controls of its own on a backdrop.
func (w *walker) isPanel(e *screen.Element, v *view) bool {
	panel := panelOver(e)
	backdrop := e.Cover.Bounds.Intersect(v.Bounds).Area() > v.Bounds.Area()/2
	for _, other := range v.controls {
		onTop := other.Reach == screen.Reachable && e.Cover.Bounds.Contains(other.Touch)
		if backdrop && onTop || holds(panel, other) && (dismissing.in(said(other)) || consent.in(textIn(panel)) || other.Name == "×" || other.Name == "✕") {
			return true
		}
	}
	first := w.arrival.find(keyOf(e))
	opened := first != nil && (first.Reach == screen.Reachable || first.Reach == screen.OffScreen && !w.arrival.keys[keyOf(e.Cover)] && isControl(e.Cover))
	return opened || first == nil && w.arrival != v && isControl(e.Cover)
}

// inspectCovers tells a fault from a cover that scrolls away, passes or gives way to a touch.
func (w *walker) inspectCovers(ctx context.Context) error {
	for range coversPerLook {
		suspects := slices.DeleteFunc(w.suspects(w.view), func(e *screen.Element) bool { return w.inspected[w.coverKey(e)] })
		if len(suspects) == 0 {
			break
		}
		w.inspected[w.coverKey(suspects[0])] = true
		if err := w.inspectCover(ctx, suspects[0]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) coverKey(e *screen.Element) string {
	return keyOf(e) + " under " + shape(named(e.Cover))
}

func (w *walker) inspectCover(ctx context.Context, e *screen.Element) (err error) {
	middle := e.Bounds.Intersect(w.view.Bounds).Center()
	drawn := textIn(e.Cover) != "" || e.Cover.Role == screen.RoleImage
	if w.web() {
		drawn = askPage[bool](ctx, w.visit, "drawnAt", middle)
	}
	if (drawn || !w.web()) && w.isPanel(e, w.view) {
		return nil
	}
	if holds(e.Cover, e) && askPage[bool](ctx, w.visit, "switchedOff", e.Bounds) {
		return nil
	}
	key := keyOf(e)
	stillCovered := func(after screen.Action) bool {
		if failed := w.perform(ctx, after); categoryOf(failed) == result.Crash {
			err = failed
			return false
		}
		var now *view
		if now, err = w.look(ctx); err != nil {
			return false
		}
		w.view, e = now, now.find(key)
		return e != nil && e.Reach == screen.Covered && e.Cover != nil && now.dialog == nil
	}
	if !stillCovered(screen.Reveal{Target: e}) {
		return err
	}
	// A touch on a cover that is a control, or that may pass it on to a forbidden one, is not ours to make.
	if before := w.view; !w.forbids(e, before) && (!isControl(e.Cover) || textIn(e.Cover) == "" && !w.forbids(e.Cover, before)) {
		middle = e.Bounds.Intersect(before.Bounds).Center()
		if !stillCovered(screen.Tap{At: middle}) {
			w.trail = append(w.trail, move{steps: []string{fmt.Sprintf("Tap at %d, %d", middle.X, middle.Y)}, from: before, to: w.view, alters: true})
			return err
		}
	}
	s := coveredSighting(e, w.view, drawn || !w.web(), w.coverKey(e))
	s.forbidden = w.forbids(e, w.view)
	if s.check != nil && e.Cover.Bounds.Area() > w.view.Bounds.Area()/2 {
		s.check[0].Timeout = toastLife // it may stand for work in progress
	}
	if drawn {
		s.unlessFreed = key + routeOf(w.view.address)
		if panel := panelOver(e); slices.ContainsFunc(w.view.controls, func(c *screen.Element) bool { return c != e.Cover && c.Role == screen.RoleButton && holds(panel, c) }) {
			s.severity = Warning // one of its buttons may send it away
		}
	}
	w.sight(ctx, s)
	return nil
}

// toastLife is the longest that a passing message is waited for.
const toastLife = 5 * time.Second

// letToastPass waits while a message, or a sheet for the time of some work, lies over a control that is yet to be tried, so that choices do not depend on its timer.
func (w *walker) letToastPass(ctx context.Context) (err error) {
	hidden := func(e *screen.Element) bool {
		return isControl(e) && e.Reach == screen.Covered && e.Cover != nil && w.freed[keyOf(e)+routeOf(w.view.address)] && w.tried[keyOf(e)] == nil &&
			(e.Cover.Bounds.Area() < w.view.Bounds.Area()/3 || len(w.view.controls) == 0) && !w.lasting[shape(named(e.Cover))]
	}
	for began, first := time.Now(), w.view; w.view.dialog == nil && len(first.revealed) == 0; {
		at := slices.IndexFunc(w.view.Elements, hidden)
		if at < 0 {
			break
		}
		if time.Since(began) > toastLife {
			w.lasting[shape(named(w.view.Elements[at].Cover))] = true
			continue
		}
		_ = w.do(ctx, project.Step{Text: "Wait 200ms"}) // the look says what is wrong, if anything is
		if w.view, err = w.look(ctx); err != nil {
			w.view = first
			return err
		}
		w.view.guessed, w.view.answer = first.guessed, first.answer
	}
	return nil
}

// coverPatience is how long a replay gives a cover to go away.
const coverPatience = 2 * time.Second

func coveredSighting(e *screen.Element, v *view, drawn bool, key string) *sighting {
	cover := named(e.Cover)
	if !drawn {
		cover = "an invisible element, " + cover + ","
	}
	s := &sighting{kind: covered, key: key, description: fmt.Sprintf("%s is covered, and cannot be tapped: %s lies over it.", named(e), cover)}
	s.cover = shape(named(e.Cover))
	s.evidence = fmt.Sprintf("A touch lands on <%s>%s, which is %d by %d.", e.Cover.Class, prefixed(" with id ", e.Cover.ID), e.Cover.Bounds.Width(), e.Cover.Bounds.Height())
	// Words are found only for what can be touched.
	e.Reach = screen.Reachable
	step := prefixed("Tap ", v.phraseFor(e))
	if e.Reach = screen.Covered; step != "" {
		s.check, s.fails = []project.Step{{Text: step, Timeout: coverPatience}}, []result.Category{result.Blocked, result.Absent}
	}
	return s.at(e, v)
}
