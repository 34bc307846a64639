package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// storedReading is one reading of a clause that acts on an element, with what is stored for it.
type storedReading struct {
	grounder.Reading
	known
}

func (t *deciding) withStored(reading grounder.Reading) storedReading {
	return storedReading{reading, t.planner.recall(reading.Key)}
}

// varies reports whether a variable has a say in which element is meant.
func (a storedReading) varies() bool { return len(identity.Names(a.Key)) > 0 }

// target is the accepted identity with this run's values filled in.
func (t *deciding) target(a storedReading) heal.Target {
	target := heal.Target{
		Called: t.fill(a.Label), Clause: t.fill(a.Key), AnyRow: a.Positional || a.varies(), Varies: a.varies(),
		Aliases: t.planner.aliases(a.Label), Not: t.filled(a.accepted.Not), Rejected: t.filled(a.accepted.Rejected), AnyCount: a.accepted.Reviewed,
	}
	if trail := t.planner.trail; len(trail) > 0 {
		target.Earlier = t.fill(trail[len(trail)-1].key.Step)
	}
	if a.accepted.Target != nil {
		target.Accepted = a.accepted.Target.Rewrite(t.fill)
	}
	return target
}

func (t *deciding) filled(ids []identity.Identity) []identity.Identity {
	ids = slices.Clone(ids)
	for i := range ids {
		ids[i] = ids[i].Rewrite(t.fill)
	}
	return ids
}

// confirm holds the grounder's choice against the accepted identity.
func (t *deciding) confirm(ctx context.Context) Decision {
	a := t.withStored(t.result.Reading)
	if picksOption(a.Reading) || t.clause.opened {
		return t.confirmOption(ctx)
	}
	// Words that were accepted in one reading may not slip into another, with a value for their target.
	if a.accepted.Target == nil && slices.ContainsFunc(t.result.Readings, t.isAccepted) {
		t.result = grounder.Result{Readings: t.result.Readings}
		return t.search(ctx)
	}
	target := t.target(a)
	seen := heal.Named(t.page(), t.result.Target, target.Called)
	if !pinned(a, seen.Identity) {
		return t.literal()
	}
	found := heal.Finding{Sighting: seen, Same: true}
	switch {
	case a.accepted.Target != nil && t.applies(a, seen):
		target.Grounded = true
		found = target.Check(t.page(), t.result.Target)
		if blocked := target.Blocked(t.page(), found); blocked != nil && a.Accepts(blocked) {
			return Decision{Kind: Wait, Rung: ByGrounder, Reason: Drifted, Message: fmt.Sprintf("%s is covered or disabled, and %s is another control", blocked, found.Identity)}
		}
	case t.planner.options.Locked && a.accepted.Target == nil:
		return t.unlocked("has no target for this step")
	case target.Rejects(seen.Identity):
		found.Objection = heal.Rejected
	}
	if found.Objection != "" {
		refusal := Decision{Kind: Scroll, Rung: ByGrounder, Reason: Drifted, Message: fmt.Sprintf("No %q on screen", target.Called)}
		if a.accepted.Target != nil {
			refusal.Message = fmt.Sprintf("No %s on screen", target.Accepted)
		}
		return t.recover(ctx, a, objected(refusal, found))
	}
	if !found.Same || a.Quoted && t.result.Match == match.Alike && !a.accepted.Reviewed {
		return t.healed(ctx, a, found, t.result, ByGrounder)
	}
	return t.touch(a, found.Sighting, t.result, a.replayRung(ByGrounder))
}

func (t *deciding) isAccepted(reading grounder.Reading) bool {
	return t.withStored(reading).accepted.Target != nil
}

// pinned reports whether a clause means one element for good: "the first result" is whatever the screen has there.
// One that named its target once stays held to it, though its words may now match only an id.
func pinned(a storedReading, id identity.Identity) bool {
	title := words.Concepts(words.Normal(id.Title()))
	named := slices.ContainsFunc(words.Concepts(words.Normal(a.Label)), func(concept string) bool { return slices.Contains(title, concept) })
	return named || !a.Positional || a.accepted.Target != nil
}

// applies reports whether the accepted identity speaks for this run's values:
// one that was named by a variable, but holds no placeholder for it, does not.
func (t *deciding) applies(a storedReading, seen identity.Sighting) bool {
	if !a.varies() {
		return true
	}
	now := t.blanker(a.Key).Blank(seen.Title())
	return len(identity.Names(now)) == 0 && words.Has(words.Normal(a.Key), words.Normal(a.accepted.Target.Title())) || now == a.accepted.Target.Title()
}

// search goes down the ladder for a clause whose words match nothing.
func (t *deciding) search(ctx context.Context) Decision {
	a := t.withStored(t.result.Readings[0])
	if at := slices.IndexFunc(t.result.Readings, t.isAccepted); at >= 0 {
		a = t.withStored(t.result.Readings[at])
		t.result.Message = cmp.Or(t.result.Message, fmt.Sprintf("No %s on screen", t.target(a).Accepted))
	}
	// With no match on screen, the grammar cannot tell the label from the words that place it. The first pass could.
	if a.accepted.Target != nil {
		if called := cmp.Or(a.accepted.Called, a.accepted.Target.Title()); words.Normal(called) != words.Normal(a.Label) && words.Has(words.Normal(a.Label), words.Normal(called)) {
			a.Label, a.Positional = called, true
		}
	}
	return t.recover(ctx, a, decision(t.result))
}

// recover tries the stored plans, then, once waiting has not helped, memory, the healer and the model.
func (t *deciding) recover(ctx context.Context, a storedReading, refusal Decision) Decision {
	late, target := t.Stalled || t.clause.healing, t.target(a)
	var closest heal.Finding
	if a.accepted.Target != nil {
		found, ok := target.Find(t.page())
		if ok {
			if d, decided := t.follow(ctx, a, found, late); decided {
				return d
			}
			found = heal.Finding{}
		}
		closest = found
	}
	if goal := t.planner.recall(t.walk.Clause()); len(goal.accepted.Moves) > 0 || goal.worked != nil && len(goal.worked.Moves) > 0 {
		return t.pursue(ctx, goal)
	}
	if t.planner.options.Locked {
		return t.stale(a, refusal, closest)
	}
	if !late {
		return refusal
	}
	if d, ok := t.byAlias(ctx, a); ok {
		return d
	}
	if refusal.Note == "" {
		refusal = objected(refusal, closest)
	}
	if t.planner.options.Model != nil && t.Stalled && !closest.Decisive && !heal.Opposed(t.page(), target.Called) && t.result.Searchable() {
		return t.delegate(ctx, a, refusal)
	}
	if refusal.Note == "" {
		refusal.Note = t.planner.explain(a.Key, a.Label, t.screenTitle())
	}
	return refusal
}

// follow acts on the element that the accepted identity leads to, if the step's own words allow it.
func (t *deciding) follow(ctx context.Context, a storedReading, found heal.Finding, late bool) (Decision, bool) {
	cached := a.worked != nil && a.worked.Target != nil && heal.Equal(a.worked.Target.Rewrite(t.fill), found.Identity)
	if !a.Accepts(found.Control) || !found.Same && !cached && !late {
		return Decision{}, false
	}
	// Only the grounder can count places and match a variable's value, so it has to agree under the new name.
	if a.Positional || a.varies() {
		if _, renamed := t.rename(ctx, a, found.Title()); !touches(renamed, found.Control) {
			return Decision{}, false
		}
	}
	switch result := a.On(found.Control); {
	case found.Same:
		return t.touch(a, found.Sighting, result, a.replayRung(a.source)), true
	case cached:
		return t.healed(ctx, a, found, result, ByCache), true
	default:
		return t.healed(ctx, a, found, result, ByHeal), true
	}
}

// byAlias grounds the clause again under a name that a person accepted elsewhere in the product.
func (t *deciding) byAlias(ctx context.Context, a storedReading) (Decision, bool) {
	target := t.target(a)
	for _, alias := range target.Aliases {
		_, result := t.rename(ctx, a, alias)
		if result.Outcome != match.Act || result.Target == nil || result.Match != match.Exact || a.accepted.Target != nil {
			continue
		}
		seen := heal.Named(t.page(), result.Target, alias)
		if _, opposed := words.Conflict(target.Called, alias); !opposed && !target.Rejects(seen.Identity) {
			return t.healed(ctx, a, heal.Finding{Sighting: seen}, a.On(result.Target), ByMemory), true
		}
	}
	return Decision{}, false
}

func (t *deciding) stale(a storedReading, refusal Decision, closest heal.Finding) Decision {
	refusal.Rung = ByLock
	if a.accepted.Target != nil {
		refusal.Reason, refusal.Message = Drifted, fmt.Sprintf("The lock is stale, or the app is broken: no %s on screen", t.target(a).Accepted)
	}
	if closest.Control != nil && len(refusal.Near) == 0 {
		refusal.Near = []string{closest.String()}
	}
	return refusal
}

func objected(refusal Decision, closest heal.Finding) Decision {
	if closest.Control != nil {
		refusal.Near, refusal.Note = []string{closest.String()}, "Not healed: "+closest.Objection
	}
	return refusal
}

// touch is the decision to act on an element that is what it should be.
func (t *deciding) touch(a storedReading, seen identity.Sighting, result grounder.Result, rung Rung) Decision {
	d, _ := t.visitOf(a, seen, result, rung)
	return d
}

func (t *deciding) visitOf(a storedReading, seen identity.Sighting, result grounder.Result, rung Rung) (Decision, *visit) {
	v := &visit{known: a.known, label: a.Label, title: seen.Title(), varies: a.varies(), secret: len(secretsIn(a.Text)) > 0}
	d := decision(result)
	d.Rung, d.Accepted = rung, a.accepted.Target != nil && !a.varies()
	d = t.commit(d, result, v)
	advance := d.commit
	// Describing the look-alikes reads the whole screen, so it waits until the action is made.
	d.commit = func() {
		if _, taps := result.Action.(screen.Tap); taps && seen.Inert && a.accepted.Target != nil && !a.accepted.Target.Inert {
			t.unproven = &unproven{target: seen.String(), rung: rung, before: t.Screen}
		}
		v.did = lock.Entry{Step: a.Key}
		v.did.Target, v.did.Not = t.storable(a.Key, seen, t.fill(a.Label))
		if words.Normal(a.Label) != words.Normal(v.did.Target.Title()) {
			v.did.Called = a.Label
		}
		if v.heal != nil {
			if v.heal.NewClause == "" {
				v.heal.Entry.Called = v.did.Called
			}
			v.heal.Entry.Target, v.heal.Entry.Not = v.did.Target, v.did.Not
		}
		advance()
	}
	return d, v
}

// storable is a sighting and its look-alikes with placeholders for this run's values.
func (t *deciding) storable(key string, seen identity.Sighting, called string) (*identity.Identity, []identity.Identity) {
	blank := t.blanker(key).Blank
	not := heal.Lookalikes(t.page(), seen, called)
	for i := range not {
		not[i] = not[i].Rewrite(blank)
	}
	return new(seen.Rewrite(blank)), not
}
