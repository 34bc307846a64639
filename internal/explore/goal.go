package explore

import (
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// watchGoal notes when a move reached the goal, as far as that can be told without a model: the text that
// the goal quotes is shown, or a move on the goal's way was answered with words of success or ended its last form.
func (w *walker) watchGoal(o aftermath, origin *view) {
	about := ""
	if o.control != nil {
		about = said(o.control)
	}
	if o.form != nil {
		about += " " + origin.name + " " + origin.address
		if o.form.submit != nil {
			about += " " + said(o.form.submit)
		}
	}
	stayed := o.after.place == origin.place
	onTheWay := w.goal.match(about) > 0 || w.onGoal && (o.form != nil && o.form.submit != nil || o.control != nil && (forward.in(about) || sending.in(about)))
	if !stayed {
		w.onGoal = onTheWay
	}
	if w.outcome.GoalReached || o.failed != nil {
		return
	}
	if proof := w.proofOfGoal(o, onTheWay, stayed); proof != "" {
		w.reachGoal(proof)
	}
}

func (w *walker) proofOfGoal(o aftermath, onTheWay, stayed bool) string {
	news := slices.DeleteFunc(o.after.newSince(o.before), func(e *screen.Element) bool { return isControl(e) || e.Reach == screen.Covered })
	if w.goal.shows != "" {
		if slices.ContainsFunc(news, func(e *screen.Element) bool { return strings.Contains(spaced(e.Name), spaced(w.goal.shows)) }) {
			return w.goal.shows
		}
		return ""
	}
	if !onTheWay || o.tactic == tooEarly || o.refused() || len(faultyTexts(o.after)) > 0 || o.form == nil && (o.control == nil || o.control.Link != "") {
		return ""
	}
	// The next page of a wizard may well say "Welcome".
	more := !stayed && slices.ContainsFunc(o.after.forms, func(f *form) bool { return f.submit != nil && !repeatable.in(f.submit.Title()) })
	if at := slices.IndexFunc(news, func(e *screen.Element) bool { return len(e.Name) < 120 && success.in(e.Name) }); at >= 0 && !more {
		return lastingPart(news[at].Name)
	}
	// What was typed is now an entry of a list.
	if o.entry != "" && stayed && slices.ContainsFunc(news, func(e *screen.Element) bool { return strings.Contains(e.Name, o.entry) && within(e, screen.RoleRow) }) {
		return o.entry
	}
	more = more || slices.ContainsFunc(o.after.controls, func(e *screen.Element) bool {
		return e.Role == screen.RoleButton && forward.in(e.Title()) && e.Link == ""
	})
	if o.form != nil && o.form.submit != nil && !stayed && !more && len(news) > 0 && w.goal.match(said(o.form.submit)) > 0 {
		return lastingPart(news[max(0, slices.IndexFunc(news, func(e *screen.Element) bool { return e.Role == screen.RoleHeading }))].Name)
	}
	return ""
}

// lastingPart is the start of a text, before any name or number that may differ next time.
func lastingPart(text string) string {
	if end := strings.IndexAny(text, ",:!#0123456789"); end > 3 {
		text = text[:end]
	}
	if before, _, found := strings.Cut(text, someToken); found {
		text = before[:max(0, strings.LastIndex(before, " "))]
	}
	return strings.TrimSpace(text)
}

func (w *walker) reachGoal(proof string) {
	w.outcome.GoalReached = true
	w.goalTrail = (&sighting{trail: slices.Clip(w.trail), persona: w.number}).verify("the page contains " + quote(proof))
}
