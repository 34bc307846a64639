package explore

import (
	"context"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// moveResult is a move that has been made, and what came of it.
type moveResult struct {
	plan
	move view.Move
	last string
	// failed is the last step's failure.
	failed error
	// before is the screen before the last step.
	before, after *view.View
}

func (o moveResult) action() oracle.Action {
	return oracle.Action{Control: o.control, Step: o.last, Before: o.before, After: o.after, Tracer: o.tracer}
}

// slowReaction is the time that a control is given, beyond the usual, before it counts as dead.
const slowReaction = "Wait 700ms"

func (w *walker) judge(ctx context.Context, o moveResult) (err error) {
	entries := w.newLogs(ctx)
	idle := w.didNothing(ctx, o, entries)
	if idle {
		_ = w.do(ctx, project.Step{Text: slowReaction, Timeout: time.Second}) // the read below reports any failure
		if o.after, err = w.read(ctx); err != nil {
			return err
		}
		entries = append(entries, w.newLogs(ctx)...)
		idle = w.didNothing(ctx, o, entries)
	}
	m, stayed := o.move, o.after.Place == w.view.Place
	if m.To = o.after; stayed {
		o.after.Revealed = o.after.ControlsSince(w.view)
	}
	m.Alters = m.Alters || o.failed == nil && o.altered(idle, stayed, entries) || slices.Contains(w.Setup, o.last)
	o.after.Guessed = o.guessed || w.view.Guessed && o.after.Address == w.view.Address
	o.after.FormResult = slices.ContainsFunc(entries, oracle.IsWrite) && !stayed || w.view.FormResult && stayed
	if o.after.Address != w.view.Address || !w.web() && !stayed {
		w.arrival = o.after
	}
	if o.form != nil {
		w.noteAnswer(o, entries)
	}
	origin := w.view
	if w.view = o.after; len(m.Steps) > 0 {
		w.trail = append(w.trail, m)
	}
	if w.isOutsideApp(o.after) {
		return w.returnToApp(ctx, o.last)
	}
	if !stayed && o.failed == nil && !o.guessed && !slices.Contains(m.Steps, wording.GoBack) { // where that leads depends on history
		w.moves = append(w.moves, m.WithoutStress())
	}
	w.noteTransition(origin, o.after, o.last, w.number)
	for _, s := range w.faultsOf(o, idle, entries) {
		w.record(ctx, s)
	}
	w.watchGoal(o, origin)
	return w.checkScreen(ctx, oracle.LogReader{Cause: o.control, Guessed: o.after.Guessed}, entries)
}

// altered reports whether the move may have changed what the app remembers, and not only where the persona is.
func (o moveResult) altered(idle, stayed bool, entries []screen.LogEntry) bool {
	switch {
	case slices.ContainsFunc(entries, oracle.IsWrite):
		return true
	case o.form != nil:
		return !stayed || o.tactic != persona.Empty && o.tactic != persona.Offline && !o.refused()
	}
	return o.control != nil && o.control.Link == "" && stayed && !idle
}

// refused reports whether the app answered with an error message.
func (o moveResult) refused() bool {
	return slices.ContainsFunc(o.after.NewSince(o.before), func(e *screen.Element) bool {
		return vocab.Failure.In(e.Name) && !view.IsControl(e) && len(e.Name) < 120
	})
}

func (w *walker) didNothing(ctx context.Context, o moveResult, entries []screen.LogEntry) bool {
	e := o.control
	if e == nil || o.failed != nil || !strings.HasPrefix(o.last, "Tap ") || !o.after.SameAs(o.before) || o.tactic != "" && o.tactic != persona.Normal && o.tactic != persona.Offline {
		return false
	}
	if !o.action().ShouldShowChange(w.web()) {
		return false
	}
	if o.tactic == persona.Offline {
		return slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Source == screen.NetworkLog && entry.Level == "error" })
	}
	if !w.web() {
		return true
	}
	busy := slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Source == screen.NetworkLog || entry.Level == "error" })
	return !busy && askPage[bool](ctx, w.session, "idle", nil)
}

// faultsOf finds the faults that show only by comparing the screens before and after a move.
func (w *walker) faultsOf(o moveResult, idle bool, entries []screen.LogEntry) []*oracle.Fault {
	e := o.control
	switch {
	case e == nil:
		return nil
	case idle && o.tactic == persona.Offline:
		return []*oracle.Fault{oracle.SilentOffline(o.action(), o.form)}
	case idle:
		return []*oracle.Fault{oracle.DeadControl(o.action())}
	case e.Checkable && categoryOf(o.failed) == result.NoEffect && o.after.SameAs(o.before):
		return []*oracle.Fault{oracle.StuckSwitch(o.action(), stepTimeout)}
	case strings.HasPrefix(o.last, wording.TapRepeatedly) && !vocab.Repeatable.In(e.Title()):
		return []*oracle.Fault{oracle.DoubleSubmit(o.action(), w.home, entries)}
	case slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 && entry.URL == e.Link }):
		return nil // it is reported from the log
	}
	return []*oracle.Fault{oracle.MissingPage(e, o.before, o.after)}
}

// isOutsideApp reports whether v is not the app's: another app, the system's prompt, or the browser's own page.
func (w *walker) isOutsideApp(v *view.View) bool {
	if w.web() {
		return v.Address == "" || strings.Contains(v.Incomplete, "failed to load") || w.allow(v.URL) != nil
	}
	return v.Prompt != "" || v.App != "" && v.App != w.trail[0].To.App
}

func (w *walker) returnToApp(ctx context.Context, last string) error {
	if !w.web() {
		step := wording.GoBack
		if last == wording.GoBack {
			step = wording.Launch
		}
		if err := w.doText(ctx, step); err == nil {
			if now, err := w.read(ctx); err == nil && !w.isOutsideApp(now) {
				w.trail, w.view = append(w.trail, view.Move{Steps: []string{step}, From: w.view, To: now}), now
				return nil
			}
		}
	}
	return w.start(ctx)
}
