package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/screen"
)

// procedure is the progress of a clause that takes a model, or a replay of what one did.
type procedure struct {
	moves []lock.Move
	// told is every action so far, scrolls included, as a model is told of them.
	told []string
	// from is the screen that it began on.
	from string
	// next is a model's move whose target is still being brought within reach.
	next *lock.Move
	// improvised means that a model has taken over, and visual that the tree cannot vouch for all it did.
	improvised, visual bool
	// mended means that a stored move's target had to be healed.
	mended bool
	// stands is the reading of a clause that the model took on, if it is one.
	stands *storedReading
}

func (p procedure) underway() bool { return len(p.told) > 0 || p.next != nil }

// stored picks the procedure to replay, and the rung that it counts under.
func (t *deciding) stored(goal known) (lock.Entry, Rung) {
	switch {
	case goal.worked != nil && len(goal.worked.Moves) > 0 && t.mayHeal() && !sameProcedure(*goal.worked, goal.accepted):
		return *goal.worked, ByCache
	case len(goal.accepted.Moves) > 0:
		return goal.accepted, goal.replayRung(goal.source)
	}
	if record := t.planner.sharedProcedure(goal.key.Step, cmp.Or(t.clause.from, t.screenTitle())); record != nil {
		return *record.Plan, ByMemory
	}
	return lock.Entry{}, ByModel
}

// pursue replays the clause's procedure for as long as the screen agrees with it, and else asks the model.
func (t *deciding) pursue(ctx context.Context, goal known) Decision {
	if next := t.clause.next; next != nil {
		if d, ok := t.replay(goal, *next, ByModel); ok {
			return d
		}
	}
	plan, rung := t.stored(goal)
	if len(plan.Moves) == 0 || t.clause.improvised {
		if t.planner.options.Locked {
			return t.unlocked("has no procedure for this step")
		}
		return t.improvise(ctx, goal)
	}
	waiting := Decision{Kind: Wait, Rung: rung, Reason: Drifted}
	if done := len(t.clause.moves); done < len(plan.Moves) {
		if d, ok := t.replay(goal, plan.Moves[done], rung); ok {
			return d
		}
		waiting.Kind, waiting.Message = Scroll, "The stored procedure cannot "+t.fill(plan.Moves[done].String())
	} else if t.fill(plan.Ends) == t.fill(t.screenTitle()) {
		return t.conclude(goal, rung)
	} else {
		waiting.Message = fmt.Sprintf("The stored procedure led to %q, not to %q", t.fill(t.screenTitle()), t.fill(plan.Ends))
	}
	if t.Stalled && t.planner.options.Model != nil && (t.mayHeal() || len(goal.accepted.Moves) == 0) {
		return t.improvise(ctx, goal)
	}
	return waiting
}

// replay makes a stored move if its target is there, or, after a wait, can be healed.
func (t *deciding) replay(goal known, move lock.Move, rung Rung) (Decision, bool) {
	var seen *identity.Sighting
	mended := false
	if move.Target != nil {
		target := heal.Target{Accepted: move.Target.Rewrite(t.fill), Not: t.filled(move.Not), Rejected: t.filled(goal.accepted.Rejected)}
		found, ok := target.Find(t.page())
		if mended = !found.Same; !ok || mended && (!t.Stalled || !t.mayHeal()) {
			return Decision{}, false
		}
		seen = &found.Sighting
	}
	if mended {
		rung = ByHeal
	}
	d, err := t.move(goal, move.Do, t.fill(move.Value), seen, rung)
	advance := d.commit
	d.commit = func() {
		advance()
		t.clause.mended = t.clause.mended || mended
	}
	return d, err == nil
}

// move is the decision to make one action of a procedure. seen is nil for one that has no target.
func (t *deciding) move(goal known, verb, value string, seen *identity.Sighting, rung Rung) (Decision, error) {
	var target *screen.Element
	if seen != nil {
		target = seen.Control
	}
	action, err := moveAction(verb, value, target)
	return Decision{Kind: Act, Rung: rung, Action: action, Target: target, commit: func() {
		move := t.storableMove(goal, verb, value, seen)
		c := &t.clause
		c.from, c.next, c.told = cmp.Or(c.from, t.screenTitle()), nil, append(c.told, t.fill(move.String()))
		if verb != scrollVerb {
			c.moves = append(c.moves, move)
		}
	}}, err
}

func (t *deciding) storableMove(goal known, verb, value string, seen *identity.Sighting) lock.Move {
	move := lock.Move{Do: verb, Value: t.blanker(goal.key.Step).Blank(value)}
	if seen != nil {
		move.Target, move.Not = t.storable(goal.key.Step, *seen, seen.Title())
	}
	return move
}

// conclude ends a procedure. It is healed if it is not the accepted one.
func (t *deciding) conclude(goal known, rung Rung) Decision {
	did := lock.Entry{Step: goal.key.Step, Moves: t.clause.moves, Ends: t.screenTitle()}
	v := &visit{known: goal, did: did, secret: len(secretsIn(goal.key.Step)) > 0, varies: len(identity.Names(goal.key.Step)) > 0}
	if t.clause.visual {
		v.did = lock.Entry{Step: goal.key.Step}
	}
	if record := t.planner.sharedProcedure(goal.key.Step, t.clause.from); record != nil && len(goal.accepted.Moves) == 0 {
		v.shared = &verdictOn{*record, !t.clause.improvised && !t.clause.mended}
	}
	// Negative makes the runner see the app's reaction out, as the last screen may have the same title as the one before.
	d := Decision{Kind: Pass, Rung: rung, Negative: true, commit: func() {
		t.walk.Skip()
		t.endClause(v)
	}}
	before := ""
	switch stands := t.clause.stands; {
	case len(goal.accepted.Moves) > 0 && !sameProcedure(did, goal.accepted):
		before = goal.accepted.String()
		if did.Ends != goal.accepted.Ends {
			before += fmt.Sprintf(", ending on %q", goal.accepted.Ends)
		}
	case len(goal.accepted.Moves) > 0:
	case stands != nil && stands.accepted.Target != nil:
		before = stands.accepted.Target.String()
	case stands != nil && stands.Quoted:
		before = fmt.Sprintf("%q", stands.Label)
	}
	if before == "" {
		return d
	}
	if d.Healed = t.fill(before + " is now " + did.String()); !t.mayHeal() {
		return t.forbidden(d.Healed)
	}
	v.heal = t.proposal(goal.key, t.fill(before), t.fill(did.String()), rung)
	v.heal.Entry = v.did
	return d
}

func sameProcedure(a, b lock.Entry) bool {
	return a.Ends == b.Ends && slices.EqualFunc(a.Moves, b.Moves, func(x, y lock.Move) bool {
		return x.Do == y.Do && x.Value == y.Value && (x.Target == nil) == (y.Target == nil) && (x.Target == nil || heal.Equal(*x.Target, *y.Target))
	})
}
