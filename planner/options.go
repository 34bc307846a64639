package planner

import (
	"cmp"
	"iter"

	"tapfarm/planner/internal/store"
	"tapfarm/planner/screen"
)

// What a project keeps between runs, and the forms in which people review it.
type (
	// Store says where, and has the methods that list and settle heals, cache and memory.
	Store = store.Store
	// Heal is a change that a run worked around.
	Heal = store.Heal
	// Edit is what Store.Accept asks its caller to change in a step.
	Edit = store.Edit
	// Owner and Tree describe a project's tests to Store.FollowMoves.
	Owner = store.Owner
	Tree  = store.Tree
	// Imported counts what Store.Import applied.
	Imported = store.Imported
	// CacheEntry is one cached plan.
	CacheEntry = store.CacheEntry
	// Memo is one file of memory.
	Memo = store.Memo
	// Entity is a screen that memory knows, with the ways on from it.
	Entity = store.Entity
)

// Options hold for one attempt at one test. The zero value stores nothing and asks no model.
type Options struct {
	// MadeUp yields the values made up so far, oldest first, by their variables' names. It may be nil.
	MadeUp iter.Seq2[string, string]
	Store  Store
	// Run is the id of the run, and File the test's path from Store.Root.
	Run, TestID, File string
	// Lock is the path of the lock to read, if that is not the test's own.
	Lock string
	// Suite and Product are scopes of memory. Target names the app or site for the cache.
	Suite, Product, Target string
	Platform               screen.Platform
	// Locale and OS choose among the plans of a lock.
	Locale, OS string

	// MaySkip means that the test has optional or conditional steps, whose plans a pass without them keeps.
	MaySkip bool

	// Strict fails a step that would be healed. Locked allows only the lock.
	Strict, Locked, UpdateLock bool
	NoCache, NoMemory          bool

	// Model is nil when none is configured. It is shown at most MaxHints records of memory.
	Model    Model
	MaxHints int
}

func (o Options) lockPath() string { return cmp.Or(o.Lock, o.Store.LockPath(o.TestID, o.File)) }
