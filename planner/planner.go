package planner

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store"
	"tapfarm/planner/internal/store/cache"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
	"tapfarm/planner/screen"
)

// Planner decides the steps of one attempt at one test. It is not safe for concurrent use.
type Planner struct {
	options Options

	locked, remembered *lock.Plan
	// unreadable is why the lock or the remembered targets could not be read. Nothing may pass without them.
	unreadable error
	cached     map[lock.Key]cache.Entry
	records    []memory.Record

	// trail is the clauses so far, and counts how many of them have each key.
	trail    []*visit
	counts   map[string]int
	values   identity.Parameters
	warnings []string
	history  check.History
	// it is the element that the last clause was about.
	it *screen.Element
}

// New reads what the project keeps for the test.
func New(options Options) *Planner {
	p := &Planner{options: options, counts: map[string]int{}, values: identity.Parameters{}, cached: map[lock.Key]cache.Entry{}}
	folders := &p.options.Store
	if options.Locked {
		p.options.Model = nil
	}
	if options.Locked || options.NoCache {
		folders.Cache = ""
	}
	if options.Locked || options.NoMemory {
		folders.Memory = ""
	}
	if options.File != "" && folders.Root != "" {
		p.locked, p.unreadable = p.readPlan(options.lockPath())
	}
	if folders.Memory != "" {
		p.loadMemory()
	}
	if folders.Cache != "" {
		entries, err := store.Cached(*folders).Load(p.cacheScope(), time.Now())
		p.warn(err)
		for _, entry := range entries {
			p.cached[entry.Key()] = entry
		}
	}
	return p
}

func (p *Planner) variant() lock.Variant {
	return lock.Variant{Platform: p.options.Platform, Locale: p.options.Locale, OS: p.options.OS}
}

func (p *Planner) cacheScope() cache.Scope {
	return cache.Scope{Test: p.options.TestID, Target: p.options.Target, Platform: p.options.Platform, Locale: p.options.Locale}
}

func (p *Planner) readPlan(path string) (*lock.Plan, error) {
	file, err := lock.Read(path)
	if err != nil {
		return nil, err
	}
	return file.Plan(p.variant()), nil
}

func (p *Planner) loadMemory() {
	kept := store.Remembered(p.options.Store)
	var err error
	p.remembered, err = p.readPlan(kept.TargetsPath(p.options.TestID))
	p.unreadable = cmp.Or(p.unreadable, err)
	scopes := []string{memory.Test(p.options.TestID), memory.Product(p.options.Product)}
	if p.options.Suite != "" {
		scopes = append(scopes, memory.Suite(p.options.Suite))
	}
	records, problems := kept.Load(scopes...)
	p.records = records
	p.warn(problems...)
}

func (p *Planner) warn(errs ...error) {
	for _, err := range errs {
		if err != nil && !slices.Contains(p.warnings, err.Error()) {
			p.warnings = append(p.warnings, err.Error())
		}
	}
}

// known is what is stored for one clause.
type known struct {
	key lock.Key
	// accepted is what the clause was first seen to touch, or a person later agreed to. It is empty for a new clause.
	accepted lock.Entry
	// source is where accepted comes from, or "" if nothing has the clause.
	source Rung
	// worked is what the last pass did, if the cache has it.
	worked *lock.Entry
}

func (p *Planner) recall(step string) known {
	k := known{key: lock.Key{Step: step, Nth: p.counts[step]}, accepted: lock.Entry{Step: step}}
	if entry, ok := p.cached[k.key]; ok {
		k.accepted, k.source, k.worked = entry.Accepted, ByCache, &entry.Worked
	}
	remembered := p.remembered.Entry(k.key)
	if remembered != nil {
		k.accepted, k.source = *remembered, ByMemory
	}
	if locked := p.locked.Entry(k.key); locked != nil && (hasPlan(*locked) || !hasPlan(k.accepted)) {
		k.accepted, k.source = *locked, ByLock
	}
	return k
}

func hasPlan(entry lock.Entry) bool {
	return entry.Target != nil || len(entry.Moves) > 0 || entry.Judged != ""
}

// replayRung is the rung that a plan counts under when it runs as it was accepted.
func (k known) replayRung(otherwise Rung) Rung {
	switch {
	case k.source == ByLock:
		return ByLock
	case k.worked != nil:
		return ByCache
	}
	return otherwise
}

// visit is one clause of the attempt, as it was done.
type visit struct {
	known
	// did is what it touched this time. It has only Step if that was nothing, or may not be stored.
	did lock.Entry
	// heal is set when did is not what was accepted.
	heal *store.Proposal
	// secret marks a clause that types one, and varies one whose target depends on a variable.
	secret, varies bool

	// label is the step's name for the target, and title the name that it had.
	label, title string
	screen       string
	// waited is how long the clause took, and busy says that the app was seen loading meanwhile.
	waited time.Duration
	busy   bool
	// shared is the record of memory that the clause relied on or found wrong.
	shared *verdictOn
}

func (p *Planner) add(v *visit) {
	p.trail = append(p.trail, v)
	p.counts[v.key.Step]++
}

// Mark returns what takes the count of clauses back to where it is now, so that steps which are tried again find their own stored targets.
func (p *Planner) Mark() (rewind func()) {
	counts := maps.Clone(p.counts)
	return func() { p.counts = maps.Clone(counts) }
}
