package planner

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/store"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/screen"
)

// healed is the decision to act on an element that has drifted, or the refusal where that is forbidden.
func (t *deciding) healed(ctx context.Context, a storedReading, found heal.Finding, result grounder.Result, rung Rung) Decision {
	before := fmt.Sprintf("%q", t.fill(a.Label))
	if a.accepted.Target != nil && !found.Same {
		before = t.target(a).Accepted.String()
	}
	change := fmt.Sprintf("%s is now %s", before, found.Identity)
	if !t.mayHeal() {
		return t.forbidden(change)
	}
	t.clause.healing = t.clause.healing || t.Stalled
	d, v := t.visitOf(a, found.Sighting, result, rung)
	d.Healed, v.heal = change, t.proposal(a.key, before, found.String(), rung)
	v.heal.Label = a.Label
	// The same words, or a name with a count in it, make no better step.
	if identity.Fold(found.Title()) == identity.Fold(a.Label) || strings.ContainsAny(found.Title(), "0123456789") && !strings.ContainsAny(a.Label, "0123456789") {
		return d
	}
	if clause, renamed := t.rename(ctx, a, found.Title()); touches(renamed, found.Control) && renamed.Match == match.Exact && strings.Count(t.input.Text, a.Text) == 1 {
		v.heal.Clause, v.heal.NewClause, v.heal.Entry.Step = a.Text, clause, renamed.Reading.Key
		v.heal.Rewritten = strings.Replace(t.input.Text, a.Text, clause, 1)
	}
	return d
}

func (t *deciding) proposal(key lock.Key, before, after string, rung Rung) *store.Proposal {
	blank := t.blanker(key.Step).Blank
	return &store.Proposal{
		Heal: store.Heal{Run: t.planner.options.Run, File: t.input.File, Line: t.input.Line, Step: t.input.Text, Before: blank(before), After: blank(after), Rung: string(rung)},
		Key:  key, Entry: lock.Entry{Step: key.Step}, Screen: t.screenTitle(), Twins: t.input.Twins,
	}
}

// forbidden waits, since the target may yet come as it was accepted.
func (t *deciding) forbidden(change string) Decision {
	d := Decision{Kind: Wait, Rung: ByHeal, Reason: Drifted, Message: "The accepted target is still missing", Note: "Not healed, as healing is off: " + change}
	if t.planner.options.Locked {
		d.Rung, d.Message = ByLock, "The lock is still stale"
		d.Note = "Not healed: " + change + ". Run without --locked, then review it with `tapfarm heal`"
	}
	return d
}

// rename returns the clause with another name for its target, and what the grounder makes of that here.
func (t *deciding) rename(ctx context.Context, a storedReading, name string) (string, grounder.Result) {
	none := grounder.Result{}
	if a.Label == "" || name == "" || strings.Contains(name, `"`) || strings.Contains(name, "{{") || strings.Contains(name, "[secret:") || len(identity.Names(a.Label)) > 0 {
		return "", none
	}
	spelled := strings.Join(strings.Fields(regexp.QuoteMeta(a.Label)), `\s+`)
	label, err := regexp.Compile(`(?i)["“'‘]` + spelled + `["”'’]|` + spelled)
	if err != nil {
		return "", none
	}
	// The label's words may also be the verb or the value, so each place is tried, and must leave the action as it was.
	places := label.FindAllStringIndex(a.Text, -1)
	for i := len(places) - 1; i >= 0; i-- {
		clause := a.Text[:places[i][0]] + `"` + name + `"` + a.Text[places[i][1]:]
		result := t.ground(ctx, t.planner.walk(clause, t.input))
		if result.Outcome == match.Act && result.Target != nil && reflect.DeepEqual(result.Action, a.On(result.Target).Action) {
			return clause, result
		}
	}
	return "", none
}

func touches(result grounder.Result, control *screen.Element) bool {
	return result.Outcome == match.Act && result.Target != nil && identity.Control(result.Target) == control
}

var secretTemplate = regexp.MustCompile(`\{\{secret:[^{}]*\}\}`)

func secretsIn(text string) []string { return secretTemplate.FindAllString(text, -1) }
