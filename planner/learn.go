package planner

import (
	"fmt"
	"slices"
	"time"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/memory"
)

// A clause is slow above one time and quick below the other. The gap keeps noise from changing files.
const (
	slowAbove  = 5 * time.Second
	quickBelow = time.Second
)

// verdictOn is what a run showed of a record.
type verdictOn struct {
	record    memory.Record
	confirmed bool
}

// learn returns the records that this pass adds, confirms or contradicts.
func (p *Planner) learn() []memory.Record {
	seen := slices.Concat(p.routes(), p.slowClauses(), p.procedures())
	var changes []memory.Record
	for _, record := range p.records {
		confirmed, contradicted := p.weigh(record, seen)
		if raised, gained := record.Confirmed(); confirmed && gained {
			changes = append(changes, raised)
		} else if contradicted && !confirmed {
			changes = append(changes, record.Contradicted())
		}
	}
	for _, fact := range seen {
		same := func(r memory.Record) bool { return sameFact(r, fact) }
		if !slices.ContainsFunc(p.records, same) && !slices.ContainsFunc(changes, same) {
			changes = append(changes, fact)
		}
	}
	return changes
}

func sameFact(a, b memory.Record) bool {
	return a.Kind == b.Kind && a.From == b.From && a.Via == b.Via && a.To == b.To && (a.Kind == memory.Route || a.Source == b.Source)
}

// weigh says whether this pass bears a record out, or speaks against it.
func (p *Planner) weigh(r memory.Record, seen []memory.Record) (confirmed, contradicted bool) {
	again := slices.ContainsFunc(seen, func(fact memory.Record) bool { return sameFact(r, fact) })
	visited := func(test func(*visit) bool) bool { return slices.ContainsFunc(p.trail, test) }
	switch r.Kind {
	case memory.Route:
		// One button leads different tests to different screens, so only the test that found a route can disprove it.
		return again, r.Source == p.source() && !p.options.MaySkip
	case memory.Slow:
		return again, r.Source == p.source() && visited(func(v *visit) bool { return v.key.Step == r.Via && v.waited < quickBelow })
	case memory.Alias:
		called := func(name string) bool {
			return visited(func(v *visit) bool { return v.screen == r.Via && identity.Fold(v.title) == identity.Fold(name) })
		}
		return called(r.To), r.Source == string(p.options.Platform) && called(r.From)
	case memory.Procedure:
		used := func(worked bool) bool {
			return visited(func(v *visit) bool {
				return v.shared != nil && v.shared.record.ID == r.ID && v.shared.confirmed == worked
			})
		}
		return used(true), used(false)
	}
	return false, false
}

func (p *Planner) source() string { return p.options.TestID + " on " + p.surface() }

func (p *Planner) routes() []memory.Record {
	var routes []memory.Record
	for i := 1; i < len(p.trail); i++ {
		from, to := p.trail[i-1], p.trail[i].screen
		if from.label == "" || from.varies || from.screen == "" || to == "" || from.screen == to {
			continue
		}
		routes = append(routes, memory.New(memory.Product(p.options.Product), memory.Record{
			Kind: memory.Route, Title: fmt.Sprintf("%q leads from the screen %q to %q", from.label, from.screen, to),
			Source: p.source(), From: from.screen, Via: from.label, To: to,
		}))
	}
	return routes
}

// slowClauses belong to the suite if there is one, since what ran before decides what is still to load.
func (p *Planner) slowClauses() []memory.Record {
	scope := memory.Test(p.options.TestID)
	if p.options.Suite != "" {
		scope = memory.Suite(p.options.Suite)
	}
	var slow []memory.Record
	for _, v := range p.trail {
		if v.busy && v.waited > slowAbove && v.heal == nil && len(v.did.Moves) == 0 && v.did.Judged == "" {
			seconds := int(v.waited.Seconds())
			slow = append(slow, memory.New(scope, memory.Record{
				Kind: memory.Slow, Title: fmt.Sprintf("The screen %q takes about %ds to be ready for %q", v.screen, seconds, v.key.Step),
				Source: p.source(), From: v.screen, Via: v.key.Step, Seconds: seconds,
			}))
		}
	}
	return slow
}

// procedures shares a model's way to a goal with the product's other tests, unless it still waits for review.
func (p *Planner) procedures() []memory.Record {
	var found []memory.Record
	for _, v := range p.trail {
		if len(v.did.Moves) > 0 && v.heal == nil {
			found = append(found, memory.New(memory.Product(p.options.Product), memory.Record{
				Kind: memory.Procedure, Title: fmt.Sprintf("%q was done by: %s", v.key.Step, v.did),
				Source: p.surface(), From: v.screen, Via: v.key.Step, Plan: &v.did,
			}))
		}
	}
	return found
}
