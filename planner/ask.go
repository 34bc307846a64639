package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/stored"
	"tapfarm/planner/screen"
)

// maxMoves stops a model that never says it is done.
const maxMoves = 40

// ask puts a question to the model, or returns the decision that stands in for an answer.
func (t *deciding) ask(ctx context.Context, question Question) (Answer, *Decision) {
	model := t.planner.options.Model
	switch {
	case t.planner.options.Locked:
		return Answer{}, &Decision{Kind: Refuse, Rung: ByLock, Reason: Unparsed, Message: "This step needs a model, which --locked forbids"}
	case model == nil && question.Read != "":
		return Answer{}, &Decision{Kind: Refuse, Rung: ByGrounder, Reason: Unparsed, Message: "A capture with `method: ai` needs a model, and none is configured"}
	case model == nil:
		d := decision(t.result)
		d.Kind = Refuse
		return Answer{}, &d
	case !t.Stalled:
		return Answer{}, &Decision{Kind: Wait, Rung: ByModel, Reason: Unparsed, Message: "The screen did not settle for the model"}
	}
	question.Step, question.Clause = t.fill(t.input.Text), t.fill(question.Clause)
	question.Screen, question.Extras, question.Failed = t.Screen, t.Extras, t.Failed
	question.Done, question.Hints = slices.Clone(t.clause.told), t.planner.hints(question.Clause, t.screenTitle())
	answer, err := model.Answer(ctx, question)
	if err != nil {
		return answer, new(modelRefusal(Unparsed, "The model could not be asked: %v", err))
	}
	return answer, nil
}

func modelRefusal(reason Reason, format string, args ...any) Decision {
	return Decision{Kind: Refuse, Rung: ByModel, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// delegate lets the model look for a target that nothing else found. If it cannot, the search goes on.
func (t *deciding) delegate(ctx context.Context, a storedReading, refusal Decision) Decision {
	if !t.mayHeal() && (a.accepted.Target != nil || a.Quoted) {
		return refusal
	}
	t.clause.stands = &a
	d := t.improvise(ctx, t.planner.recall(t.walk.Clause()))
	if d.Kind != Act {
		refusal.Note = d.Message
		return refusal
	}
	return d
}

// improvise asks the model for the next action of a clause, and checks its answer.
func (t *deciding) improvise(ctx context.Context, goal known) Decision {
	if len(t.clause.told) >= maxMoves {
		return modelRefusal(Unparsed, "The model was not done after %d actions", maxMoves)
	}
	answer, instead := t.ask(ctx, Question{Clause: t.walk.Clause()})
	switch {
	case instead != nil:
		return *instead
	case answer.Reply == Done && len(t.clause.moves) > 0:
		t.clause.improvised = true
		return t.conclude(goal, ByModel)
	case answer.Reply == Done, answer.Reply == Holds:
		return modelRefusal(Absent, "The model called the step done without doing it")
	case answer.Reply != Do:
		return modelRefusal(Absent, "The model could not do it: %s", cmp.Or(answer.Why, "it gave no reason"))
	}
	seen, objection := t.vet(goal, answer)
	if objection != "" {
		return modelRefusal(Drifted, "The model's choice was refused: %s", objection)
	}
	if answer.Target != nil && seen == nil {
		return t.visualMove(answer)
	}
	d, err := t.move(goal, answer.Verb, answer.Value, seen, ByModel)
	if err != nil {
		return modelRefusal(Unparsed, "The model's answer is not usable: %v", err)
	}
	t.clause.improvised, t.clause.visual = true, t.clause.visual || answer.Visual
	t.clause.next = new(t.storableMove(goal, answer.Verb, answer.Value, seen))
	return d
}

// visualMove acts on something that the tree does not list, such as text read from a picture.
func (t *deciding) visualMove(answer Answer) Decision {
	action, err := moveAction(answer.Verb, answer.Value, answer.Target)
	if err != nil {
		return modelRefusal(Unparsed, "The model's answer is not usable: %v", err)
	}
	t.clause.improvised, t.clause.visual = true, true
	return Decision{Kind: Act, Rung: ByModel, Action: action, Target: answer.Target, commit: func() {
		move := lock.Move{Do: answer.Verb, Value: answer.Value, Target: &identity.Identity{Role: answer.Target.Role, Name: answer.Target.Title()}}
		t.clause.moves, t.clause.told = append(t.clause.moves, move), append(t.clause.told, move.String())
	}}
}

// vet puts a model's pick through the same meaning check as every other inexact match.
// The sighting is nil for an action with no target, or with one that is not in the tree.
func (t *deciding) vet(goal known, answer Answer) (seen *identity.Sighting, objection string) {
	for _, secret := range secretsIn(answer.Value) {
		if !strings.Contains(t.input.Text, secret) {
			return nil, "the step does not name " + secret
		}
	}
	if answer.Target == nil {
		return nil, ""
	}
	picked := identity.Sighting{Identity: identity.Identity{Role: answer.Target.Role, Name: answer.Target.Title()}}
	if listed(t.Screen, answer.Target) {
		picked = heal.Named(t.page(), answer.Target, "")
		seen = &picked
	} else if !answer.Visual {
		return nil, "it is not on the screen"
	}
	target := heal.Target{Clause: t.fill(goal.key.Step), Rejected: t.filled(goal.accepted.Rejected)}
	if stands := t.clause.stands; stands != nil {
		target = t.target(*stands)
		target.Rejected = append(target.Rejected, t.filled(goal.accepted.Rejected)...)
	} else if at := len(t.clause.moves); !t.clause.improvised && at < len(goal.accepted.Moves) && goal.accepted.Moves[at].Target != nil {
		// The model takes over where a replay stopped, and may not do what the healer would not.
		target.Accepted, target.Not = goal.accepted.Moves[at].Target.Rewrite(t.fill), t.filled(goal.accepted.Moves[at].Not)
	}
	if objection = target.Forbids(t.page(), picked); objection != "" {
		objection = picked.String() + ": " + objection
	}
	return seen, objection
}

func listed(s *screen.Screen, e *screen.Element) bool {
	numbered, err := s.Numbered(e.Index)
	return err == nil && numbered == e
}

// judge has the model decide a check that needs understanding. Its verdict is
// reused only for a screen that says exactly the same, so it can never outlive what it was about.
func (t *deciding) judge(ctx context.Context, goal known) Decision {
	digest := stored.Digest(t.fill(goal.key.Step), wholeText(t.Screen))
	v := &visit{known: goal, did: lock.Entry{Step: goal.key.Step, Judged: digest}}
	d := Decision{Kind: Pass, Rung: ByModel, Negative: true, commit: func() {
		t.walk.Skip()
		t.endClause(v)
	}}
	switch {
	case goal.accepted.Judged == digest:
		d.Rung = goal.replayRung(goal.source)
		return d
	case goal.worked != nil && goal.worked.Judged == digest:
		d.Rung = ByCache
		return d
	case t.planner.options.Model == nil && (goal.accepted.Judged != "" || goal.worked != nil):
		return Decision{Kind: Wait, Rung: goal.source, Reason: Mismatch, Message: "The screen is not the one that a model judged, and no model may be asked"}
	}
	answer, instead := t.ask(ctx, Question{Clause: t.walk.Clause(), Check: true})
	switch {
	case instead != nil:
		return *instead
	case answer.Reply != Holds:
		return Decision{Kind: Wait, Rung: ByModel, Reason: Mismatch, Message: "The model does not find this true", Note: answer.Why}
	case answer.Visual || t.Screen.Incomplete != "":
		v.did.Judged = ""
	}
	return d
}

// wholeText is all that a screen says, without its layout.
func wholeText(s *screen.Screen) string {
	var text strings.Builder
	for _, e := range s.Elements {
		if e.Reach != screen.Hidden {
			text.WriteString(statement(e))
		}
	}
	return text.String()
}

func statement(e *screen.Element) string {
	return fmt.Sprintf("%s%q%q%q%v\n", e.Role, e.Name, e.Label, e.Value, [...]bool{e.Disabled, e.Checked, e.Selected, e.Filled, e.Reach == screen.Covered})
}
