package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// aftermath is a move that has been made.
type aftermath struct {
	plan
	move move
	last string
	// failed is the last step's failure.
	failed error
	// before is the screen before the last step.
	before, after *view
}

// slowReaction is the time that a control is given, beyond the usual, before it counts as dead.
const slowReaction = "Wait 700ms"

func (w *walker) judge(ctx context.Context, o aftermath) (err error) {
	entries := w.news(ctx)
	idle := w.didNothing(ctx, o, entries)
	if idle {
		_ = w.do(ctx, project.Step{Text: slowReaction, Timeout: time.Second}) // the look says what is wrong, if anything is
		if o.after, err = w.look(ctx); err != nil {
			return err
		}
		entries = append(entries, w.news(ctx)...)
		idle = w.didNothing(ctx, o, entries)
	}
	m, stayed := o.move, o.after.place == w.view.place
	if m.to = o.after; stayed {
		o.after.revealed = o.after.controlsSince(w.view)
	}
	m.alters = m.alters || o.failed == nil && o.altered(idle, stayed, entries) || slices.Contains(w.setup, o.last)
	o.after.guessed = o.guessed || w.view.guessed && o.after.address == w.view.address
	o.after.answer = slices.ContainsFunc(entries, isWrite) && !stayed || w.view.answer && stayed
	if o.after.address != w.view.address || !w.web() && !stayed {
		w.arrival = o.after
	}
	if o.form != nil {
		w.recall(o, entries)
	}
	origin := w.view
	if w.view = o.after; len(m.steps) > 0 {
		w.trail = append(w.trail, m)
	}
	if w.isAstray(o.after) {
		return w.comeBack(ctx, o.last)
	}
	if !stayed && o.failed == nil && !o.guessed && !slices.Contains(m.steps, goBack) { // where that leads depends on history
		w.moves = append(w.moves, m.calmly())
	}
	w.chart(origin, o.after, o.last, w.number)
	for _, s := range w.faultsOf(o, idle, entries) {
		w.sight(ctx, s)
	}
	w.watchGoal(o, origin)
	return w.takeStock(ctx, logReader{cause: o.control, guessed: o.after.guessed}, entries)
}

func isWrite(entry screen.LogEntry) bool {
	return entry.Source == screen.NetworkLog && entry.Method != "" && entry.Method != "GET" && entry.Status > 0 && entry.Status < 400
}

// altered reports whether the move may have changed what the app remembers, and not only where the persona is.
func (o aftermath) altered(idle, stayed bool, entries []screen.LogEntry) bool {
	switch {
	case slices.ContainsFunc(entries, isWrite):
		return true
	case o.form != nil:
		return !stayed || o.tactic != tooEarly && o.tactic != offline && !o.refused()
	}
	return o.control != nil && o.control.Link == "" && stayed && !idle
}

// refused reports whether the app answered with an error message.
func (o aftermath) refused() bool {
	return slices.ContainsFunc(o.after.newSince(o.before), func(e *screen.Element) bool { return failure.in(e.Name) && !isControl(e) && len(e.Name) < 120 })
}

// calmly is m with one tap for several, and the network left as it is.
func (m move) calmly() move {
	m.steps = slices.DeleteFunc(slices.Clone(m.steps), func(step string) bool { return step == throttle || step == goOffline || step == restore })
	for i, step := range m.steps {
		m.steps[i] = oneTap(step)
	}
	return m
}

func (w *walker) didNothing(ctx context.Context, o aftermath, entries []screen.LogEntry) bool {
	e := o.control
	if e == nil || o.failed != nil || !strings.HasPrefix(o.last, "Tap ") || !o.after.sameAs(o.before) || o.tactic != "" && o.tactic != plainly && o.tactic != offline {
		return false
	}
	// A message that is still up may have been shown again. A link or tab to where one is has nothing to do.
	current := e.Selected || e.Checked || e.Link != "" && !strings.HasSuffix(e.Link, "#") && !strings.HasPrefix(e.Link, "javascript:") || e.Title() == o.before.name
	current = current || chosenClasses.in(e.Class) || e.Parent != nil && len(e.Parent.Children) == 1 && chosenClasses.in(e.Parent.Class)
	if current || needless.in(said(e)) || !w.web() && unseen.in(said(e)) || e.Role != screen.RoleButton && e.Role != screen.RoleLink ||
		slices.ContainsFunc(o.before.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleToast }) {
		return false
	}
	if o.tactic == offline {
		return slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Source == screen.NetworkLog && entry.Level == "error" })
	}
	if !w.web() {
		return true
	}
	busy := slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Source == screen.NetworkLog || entry.Level == "error" })
	return !busy && askPage[bool](ctx, w.visit, "idle", nil)
}

// faultsOf is what only the difference that a move made can show.
func (w *walker) faultsOf(o aftermath, idle bool, entries []screen.LogEntry) []*sighting {
	e := o.control
	switch {
	case e == nil:
		return nil
	case idle && o.tactic == offline:
		s := &sighting{kind: silentOffline, key: o.form.key, description: "With no connection, " + named(e) + " fails and nothing says so."}
		return []*sighting{s.at(o.after.find(keyOf(e)), o.after).mustChange(o.last)}
	case idle:
		s := &sighting{kind: deadControl, key: shape(named(e)), description: named(e) + " does nothing when tapped."}
		return []*sighting{s.at(cmp.Or(o.after.find(keyOf(e)), e), o.after).mustChange(o.last)}
	case e.Checkable && categoryOf(o.failed) == result.NoEffect && o.after.sameAs(o.before):
		s := &sighting{kind: deadControl, key: keyOf(e), description: named(e) + " does not move when tapped."}
		s.check, s.fails = []project.Step{{Text: o.last, Timeout: stepTimeout}}, []result.Category{result.NoEffect}
		return []*sighting{s.at(e, o.before)}
	case strings.HasPrefix(o.last, tapRepeatedly) && !repeatable.in(e.Title()):
		return []*sighting{w.doubleSubmitOf(o, entries)}
	case slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 && entry.URL == e.Link }):
		return nil // the log tells it
	}
	return []*sighting{missingPage(e, o.before, o.after)}
}

// isAstray reports whether v is not the app's: another app, the system's prompt, or the browser's own page.
func (w *walker) isAstray(v *view) bool {
	if w.web() {
		return v.address == "" || strings.Contains(v.Incomplete, "failed to load") || w.allow(v.URL) != nil
	}
	return v.Prompt != "" || v.App != "" && v.App != w.trail[0].to.App
}

func (w *walker) comeBack(ctx context.Context, last string) error {
	if !w.web() {
		step := goBack
		if last == goBack {
			step = launch
		}
		if err := w.say(ctx, step); err == nil {
			if now, err := w.look(ctx); err == nil && !w.isAstray(now) {
				w.trail, w.view = append(w.trail, move{steps: []string{step}, from: w.view, to: now}), now
				return nil
			}
		}
	}
	return w.start(ctx)
}
