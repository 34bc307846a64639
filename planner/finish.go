package planner

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"tapfarm/planner/internal/store"
	"tapfarm/planner/internal/store/cache"
	"tapfarm/planner/internal/store/lock"
)

// Finish ends the attempt. Only a pass stores anything. learned is what that
// changed in locks, memory and heals, for Store.Import; it is nil if nothing did.
func (p *Planner) Finish(passed bool) (learned json.RawMessage, warnings []string) {
	o := p.options
	if !passed || o.Locked || o.Store.Root == "" {
		return nil, p.warnings
	}
	l := store.Learned{Test: store.Test{ID: o.TestID, File: o.File, Product: o.Product, Variant: p.variant()}}
	for _, v := range p.trail {
		if v.heal != nil {
			l.Heals = append(l.Heals, *v.heal)
		}
	}
	if o.UpdateLock {
		l.Lock = p.replan(p.locked, (*visit).toLock)
		if len(l.Heals) > 0 {
			p.warn(fmt.Errorf("the lock of %s keeps what was accepted before: `tapfarm heal --accept` puts the healed steps in", o.File))
		}
	}
	if o.Store.Memory != "" {
		l.Targets, l.Records = p.replan(p.remembered, (*visit).toRemember), p.learn()
	}
	if o.Store.Cache != "" {
		p.warn(store.Cached(o.Store).Replace(p.cacheScope(), p.cacheEntries()))
	}
	learned, err := l.Export()
	p.warn(err, store.Apply(o.Store, l))
	return learned, p.warnings
}

// baseline is the clause as it stays accepted: what was, else what a pass with no heal first saw.
func (v *visit) baseline() lock.Entry {
	if v.heal != nil || hasPlan(v.accepted) && v.did.Judged == "" {
		return v.accepted
	}
	entry := v.did
	entry.Rejected = v.accepted.Rejected
	return entry
}

// toLock also takes up changes that are no drift, such as a new id. A target
// that a variable picks is left as it is, or each row of data would rewrite it.
func (v *visit) toLock() (lock.Entry, bool) {
	if v.heal != nil || v.varies || v.accepted.Reviewed || !hasPlan(v.did) {
		return v.baseline(), true
	}
	entry := v.did
	entry.Rejected = v.accepted.Rejected
	return entry, true
}

// toRemember leaves out verdicts, which change with every word on the screen.
func (v *visit) toRemember() (lock.Entry, bool) {
	entry := v.baseline()
	entry.Judged = ""
	return entry, hasPlan(entry) || len(entry.Rejected) > 0
}

// replan returns the plan that this pass calls for, or nil if that is the old one.
func (p *Planner) replan(old *lock.Plan, entryOf func(*visit) (entry lock.Entry, matters bool)) []lock.Entry {
	plan := &lock.Plan{}
	// A step that was skipped this time keeps its place.
	if p.options.MaySkip && old != nil {
		plan.Steps = slices.Clone(old.Steps)
	}
	wanted := map[string]bool{}
	for _, v := range p.trail {
		if _, matters := entryOf(v); matters {
			wanted[v.key.Step] = true
		}
	}
	for _, v := range p.trail {
		entry, _ := entryOf(v)
		if existing := plan.Entry(v.key); existing != nil {
			*existing = entry
		} else if wanted[v.key.Step] {
			plan.Steps = append(plan.Steps, entry)
		}
	}
	if old != nil && reflect.DeepEqual(old.Steps, plan.Steps) {
		return nil
	}
	return plan.Steps
}

func (p *Planner) cacheEntries() []cache.Entry {
	entries, now := []cache.Entry{}, time.Now()
	for _, v := range p.trail {
		if hasPlan(v.did) && !v.secret {
			entries = append(entries, cache.Entry{Scope: p.cacheScope(), Nth: v.key.Nth, Accepted: v.baseline(), Worked: v.did, StoredAt: now})
		}
	}
	return entries
}
