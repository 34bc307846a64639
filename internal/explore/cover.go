package explore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// coversPerLook bounds the time spent on one screen.
const coversPerLook = 3

// inspectCovers tells a fault from a cover that scrolls away, passes or gives way to a touch.
func (w *walker) inspectCovers(ctx context.Context) error {
	for range coversPerLook {
		left := slices.DeleteFunc(oracle.CoveredControls(w.view, w.goal), func(e *screen.Element) bool { return w.inspected[oracle.CoverKey(e)] })
		if len(left) == 0 {
			break
		}
		w.inspected[oracle.CoverKey(left[0])] = true
		if err := w.inspectCover(ctx, left[0]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) inspectCover(ctx context.Context, e *screen.Element) (err error) {
	if oracle.WasOpened(e, w.view, w.arrival) || oracle.WasOpened(e, w.view, w.trail[len(w.trail)-1].From) {
		return nil
	}
	middle := e.Bounds.Intersect(w.view.Bounds).Center()
	drawn := view.TextIn(e.Cover) != "" || e.Cover.Role == screen.RoleImage
	if w.web() {
		drawn = askPage[bool](ctx, w.session, "drawnAt", middle)
	}
	if (drawn || !w.web()) && oracle.IsPanel(e, w.view, w.arrival) {
		return nil
	}
	if view.Contains(e.Cover, e) && askPage[bool](ctx, w.session, "switchedOff", e.Bounds) {
		return nil
	}
	key := view.KeyOf(e)
	stillCovered := func(after screen.Action) bool {
		if failed := w.perform(ctx, after); categoryOf(failed) == result.Crash {
			err = failed
			return false
		}
		var now *view.View
		if now, err = w.read(ctx); err != nil {
			return false
		}
		w.view, e = now, now.Find(key)
		return e != nil && e.Reach == screen.Covered && e.Cover != nil && now.Dialog == nil
	}
	if !stillCovered(screen.Reveal{Target: e}) {
		return err
	}
	// A touch on a cover that is a control, or that may pass it on to a forbidden one, must not be made.
	if before := w.view; !w.forbids(e, before) && (!view.IsControl(e.Cover) || view.TextIn(e.Cover) == "" && !w.forbids(e.Cover, before)) {
		middle = e.Bounds.Intersect(before.Bounds).Center()
		if !stillCovered(screen.Tap{At: middle}) {
			w.trail = append(w.trail, view.Move{Steps: []string{fmt.Sprintf("Tap at %d, %d", middle.X, middle.Y)}, From: before, To: w.view, Alters: true})
			return err
		}
	}
	s := oracle.Covered(e, w.view, drawn || !w.web(), oracle.CoverKey(e))
	s.Forbidden = w.forbids(e, w.view)
	if s.Check != nil && e.Cover.Bounds.Area() > w.view.Bounds.Area()/2 {
		s.Check[0].Timeout = toastLife // it may stand for work in progress
	}
	if drawn {
		s.UnlessUncovered = key + view.RouteOf(w.view.Address)
		if panel := oracle.PanelOver(e); slices.ContainsFunc(w.view.Controls, func(c *screen.Element) bool {
			return c != e.Cover && c.Role == screen.RoleButton && view.Contains(panel, c)
		}) {
			s.Severity = findings.Warning // one of its buttons may send it away
		}
	}
	w.record(ctx, s)
	return nil
}

// toastLife is the longest that a passing message is waited for.
const toastLife = 5 * time.Second

// letToastPass waits while a toast or a busy overlay covers a control that is yet to be tried,
// so that the persona's choices do not depend on how long it stays.
func (w *walker) letToastPass(ctx context.Context) (err error) {
	hidden := func(e *screen.Element) bool {
		return view.IsControl(e) && e.Reach == screen.Covered && e.Cover != nil && w.uncovered[view.KeyOf(e)+view.RouteOf(w.view.Address)] && w.tried[view.KeyOf(e)] == nil &&
			(e.Cover.Bounds.Area() < w.view.Bounds.Area()/3 || len(w.view.Controls) == 0) && !w.lasting[wording.Generalize(view.Describe(e.Cover))]
	}
	for began, first := time.Now(), w.view; w.view.Dialog == nil && len(first.Revealed) == 0; {
		at := slices.IndexFunc(w.view.Elements, hidden)
		if at < 0 {
			break
		}
		if time.Since(began) > toastLife {
			w.lasting[wording.Generalize(view.Describe(w.view.Elements[at].Cover))] = true
			continue
		}
		_ = w.do(ctx, project.Step{Text: "Wait 200ms"}) // the read below reports any failure
		if w.view, err = w.read(ctx); err != nil {
			w.view = first
			return err
		}
		w.view.Guessed, w.view.FormResult = first.Guessed, first.FormResult
	}
	return nil
}
