package explore

import (
	"slices"
	"strings"

	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// watchGoal notes when a move reached the goal, as far as that can be told without a model: the text that
// the goal quotes is shown, or a move on the goal's way was answered with words of success or ended its last form.
func (w *walker) watchGoal(o moveResult, origin *view.View) {
	about := ""
	if o.control != nil {
		about = view.Words(o.control)
	}
	if o.form != nil {
		about += " " + origin.Name + " " + origin.Address
		if o.form.Submit != nil {
			about += " " + view.Words(o.form.Submit)
		}
	}
	stayed := o.after.Place == origin.Place
	onTheWay := w.goal.Match(about) > 0 || w.onGoal && (o.form != nil && o.form.Submit != nil || o.control != nil && (vocab.Forward.In(about) || vocab.Sending.In(about)))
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

func (w *walker) proofOfGoal(o moveResult, onTheWay, stayed bool) string {
	news := slices.DeleteFunc(o.after.NewSince(o.before), func(e *screen.Element) bool { return view.IsControl(e) || e.Reach == screen.Covered })
	if w.goal.Shows != "" {
		if slices.ContainsFunc(news, func(e *screen.Element) bool {
			return strings.Contains(wording.Spaced(e.Name), wording.Spaced(w.goal.Shows))
		}) {
			return w.goal.Shows
		}
		return ""
	}
	if !onTheWay || o.tactic == persona.Empty || o.refused() || len(oracle.FaultyTexts(o.after)) > 0 || o.form == nil && (o.control == nil || o.control.Link != "") {
		return ""
	}
	// The next page of a wizard may well say "Welcome".
	more := !stayed && slices.ContainsFunc(o.after.Forms, func(f *view.Form) bool { return f.Submit != nil && !vocab.Repeatable.In(f.Submit.Title()) })
	if at := slices.IndexFunc(news, func(e *screen.Element) bool { return len(e.Name) < 120 && vocab.Success.In(e.Name) }); at >= 0 && !more {
		return lastingPart(news[at].Name)
	}
	// What was typed is now an entry of a list.
	if o.entry != "" && stayed && slices.ContainsFunc(news, func(e *screen.Element) bool {
		return strings.Contains(e.Name, o.entry) && view.Within(e, screen.RoleRow)
	}) {
		return o.entry
	}
	more = more || slices.ContainsFunc(o.after.Controls, func(e *screen.Element) bool {
		return e.Role == screen.RoleButton && vocab.Forward.In(e.Title()) && e.Link == ""
	})
	if o.form != nil && o.form.Submit != nil && !stayed && !more && len(news) > 0 && w.goal.Match(view.Words(o.form.Submit)) > 0 {
		return lastingPart(news[max(0, slices.IndexFunc(news, func(e *screen.Element) bool { return e.Role == screen.RoleHeading }))].Name)
	}
	return ""
}

// lastingPart is the start of a text, before any name or number that may differ next time.
func lastingPart(text string) string {
	if end := strings.IndexAny(text, ",:!#0123456789"); end > 3 {
		text = text[:end]
	}
	if before, _, found := strings.Cut(text, wording.HiddenToken); found {
		text = before[:max(0, strings.LastIndex(before, " "))]
	}
	return strings.TrimSpace(text)
}

func (w *walker) reachGoal(proof string) {
	w.outcome.GoalReached = true
	w.goalTrail = (&oracle.Fault{Trail: slices.Clip(w.trail), Persona: w.number}).Verify("the page contains " + wording.Quote(proof))
}
