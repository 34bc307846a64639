package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/internal/store/cache"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
)

// lockFiles are the locks beside the tests.
type lockFiles struct {
	store Store
	list  func() []string
}

func (l lockFiles) nameOf(test Owner) string     { return l.store.LockPath(test.ID, test.File) }
func (l lockFiles) clauses(path string) []string { return clausesIn(path) }

// names leaves out the files of memory, which have the same ending.
func (l lockFiles) names() []string {
	return slices.DeleteFunc(l.list(), func(path string) bool { return filepath.Base(path) == memory.TargetsFile })
}

func (l lockFiles) move(moves []Move) error { return moveFiles(l, moves) }

// targetFiles are the accepted targets in memory.
type targetFiles struct{ store Store }

func (t targetFiles) nameOf(test Owner) string     { return Remembered(t.store).TargetsPath(test.ID) }
func (t targetFiles) clauses(path string) []string { return clausesIn(path) }

func (t targetFiles) names() (paths []string) {
	if t.store.Memory == "" {
		return nil
	}
	for _, scope := range Remembered(t.store).Scopes() {
		paths = append(paths, Remembered(t.store).TargetsIn(scope))
	}
	return paths
}

func (t targetFiles) move(moves []Move) error {
	if err := moveFiles(t, moves); err != nil {
		return err
	}
	var errs []error
	for _, move := range moves {
		if !move.abandoned {
			continue
		}
		from, to := filepath.Dir(move.From), filepath.Dir(t.nameOf(move.Test))
		records, _ := os.ReadDir(from) // it is gone if an earlier move had the same source
		for _, record := range records {
			errs = append(errs, os.Rename(filepath.Join(from, record.Name()), filepath.Join(to, record.Name())))
		}
		_ = os.Remove(from)
	}
	return errors.Join(append(errs, t.store.dropHeals(t, moves))...)
}

// stepLine is read without parsing, which is quicker, and finds a plan that has a merge conflict too.
var stepLine = regexp.MustCompile(`(?m)^[ -]*step: (.*?)\r?$`)

func clausesIn(path string) (clauses []string) {
	data, _ := textfile.Read(path, lock.MaxBytes) // a run reports a file of its own that it cannot read
	for _, line := range stepLine.FindAllStringSubmatch(string(data), -1) {
		if unquoted, err := strconv.Unquote(line[1]); err == nil {
			line[1] = unquoted
		}
		clauses = append(clauses, line[1])
	}
	slices.Sort(clauses)
	return slices.Compact(clauses)
}

// moveFiles reads all before it writes any, since two tests may have traded names.
func moveFiles(place storage, moves []Move) (err error) {
	contents := make([][]byte, len(moves))
	for i, move := range moves {
		if contents[i], err = os.ReadFile(move.From); err != nil {
			return err
		}
	}
	for i, move := range moves {
		if err := atomicfile.Write(place.nameOf(move.Test), contents[i], 0o644); err != nil {
			return err
		}
	}
	for _, move := range moves {
		if move.abandoned {
			err = errors.Join(err, removeFile(move.From))
		}
	}
	return err
}

// cacheStorage is the cache, which alone has the accepted targets of a test with no lock and no memory.
type cacheStorage struct {
	store   Store
	entries map[string][]cache.Entry // by test
}

func cachedPlans(s Store) cacheStorage {
	c := cacheStorage{s, map[string][]cache.Entry{}}
	entries, _ := Cached(s).List(time.Now()) // a run goes on without its cache
	for _, entry := range entries {
		c.entries[entry.Test] = append(c.entries[entry.Test], entry)
	}
	return c
}

func (c cacheStorage) nameOf(test Owner) string { return test.ID }
func (c cacheStorage) names() []string          { return slices.Collect(maps.Keys(c.entries)) }

func (c cacheStorage) clauses(id string) (clauses []string) {
	for _, entry := range c.entries[id] {
		clauses = append(clauses, entry.Worked.Step)
	}
	slices.Sort(clauses)
	return slices.Compact(clauses)
}

func (c cacheStorage) move(moves []Move) (err error) {
	for _, move := range moves {
		scopes := map[cache.Scope][]cache.Entry{}
		for _, entry := range c.entries[move.From] {
			entry.Test = move.Test.ID
			scopes[entry.Scope] = append(scopes[entry.Scope], entry)
		}
		for scope, entries := range scopes {
			err = errors.Join(err, Cached(c.store).Replace(scope, entries))
		}
		if move.abandoned && err == nil {
			_, err = Cached(c.store).Clear(move.From)
		}
	}
	return errors.Join(err, c.store.dropHeals(c, moves))
}

// dropHeals removes the heals that wait under a test's old name. Its next pass makes them again.
func (s Store) dropHeals(place storage, moves []Move) (err error) {
	pending, _ := s.pending() // `tapfarm heal` reports what cannot be read
	for _, p := range pending {
		name := place.nameOf(Owner{ID: p.Test.ID, File: p.Test.File})
		if slices.ContainsFunc(moves, func(move Move) bool { return move.abandoned && move.From == name }) {
			err = errors.Join(err, s.propose(p.Test, nil))
		}
	}
	return err
}
