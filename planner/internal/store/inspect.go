package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
	"tapfarm/planner/internal/store/stored"
	"tapfarm/planner/screen"
)

// CacheEntry is one cached plan.
type CacheEntry struct {
	Test     string          `json:"test"`
	Target   string          `json:"target"`
	Platform screen.Platform `json:"platform"`
	Step     string          `json:"step"`
	Plan     string          `json:"plan"`
	StoredAt time.Time       `json:"storedAt"`
}

// CacheEntries lists what the cache holds and has not expired.
func (s Store) CacheEntries() ([]CacheEntry, error) {
	entries, err := Cached(s).List(time.Now())
	list := []CacheEntry{}
	for _, e := range entries {
		list = append(list, CacheEntry{e.Test, e.Target, e.Platform, e.Worked.Step, e.Worked.String(), e.StoredAt})
	}
	return list, err
}

// ClearCache removes one test's entries, or all for "", and returns how many there were.
func (s Store) ClearCache(test string) (int, error) { return Cached(s).Clear(test) }

// Memo is one file of memory: a record, or the accepted targets of a test.
type Memo struct {
	ID    string  `json:"id"`
	Scope string  `json:"scope"`
	Kind  string  `json:"kind"`
	Title string  `json:"title"`
	Trust float64 `json:"trust"`
	Path  string  `json:"path"`
}

func memo(r memory.Record) Memo { return Memo{r.ID, r.Scope, string(r.Kind), r.Title, r.Trust, r.Path} }

// Memos lists all of memory, with a warning for each file that cannot be read.
func (s Store) Memos() (memos []Memo, warnings []string) {
	memos, warnings = []Memo{}, []string{}
	if s.Memory == "" {
		return memos, warnings
	}
	for _, scope := range Remembered(s).Scopes() {
		targets := Remembered(s).TargetsIn(scope)
		if _, err := os.Stat(targets); err == nil {
			memos = append(memos, Memo{"targets-" + stored.Digest(scope), scope, "targets", "The accepted targets of " + path.Base(scope), 1, targets})
		}
		records, problems := Remembered(s).Load(scope)
		for _, record := range records {
			memos = append(memos, memo(record))
		}
		for _, problem := range problems {
			warnings = append(warnings, problem.Error())
		}
	}
	return memos, warnings
}

// find returns the memos that a name stands for: an id, a scope, or the id of a test.
func (s Store) find(name string) ([]Memo, error) {
	memos, _ := s.Memos()
	memos = slices.DeleteFunc(memos, func(m Memo) bool {
		return m.ID != name && m.Scope != strings.TrimSuffix(name, "/") && m.Scope != memory.Test(filepath.ToSlash(name))
	})
	if len(memos) == 0 {
		return nil, fault.Refused("memory holds nothing for %q", name).Remedy("`tapfarm memory list` shows the ids and scopes.")
	}
	return memos, nil
}

// ShowMemory returns the text of a record, or of all in a scope or a test.
func (s Store) ShowMemory(name string) (string, error) {
	memos, err := s.find(name)
	var out strings.Builder
	for _, m := range memos {
		text, err := textfile.Read(m.Path, lock.MaxBytes)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "# %s\n%s\n", m.Path, text)
	}
	return out.String(), err
}

// Forget removes a record, or all in a scope or a test.
func (s Store) Forget(name string) ([]Memo, error) {
	memos, err := s.find(name)
	if err != nil {
		return nil, err
	}
	return memos, removeAll(memos)
}

// Prune removes the records that are trusted too little to be used, and the least trusted of a scope that is nearly full.
func (s Store) Prune() ([]Memo, error) {
	memos := []Memo{}
	if s.Memory == "" {
		return memos, nil
	}
	records, _ := Remembered(s).Load(Remembered(s).Scopes()...) // what cannot be read is left for a person to look at
	for _, record := range memory.Surplus(records, s.MinTrust) {
		memos = append(memos, memo(record))
	}
	return memos, removeAll(memos)
}

func removeAll(memos []Memo) error {
	for _, m := range memos {
		if err := removeFile(m.Path); err != nil {
			return err
		}
	}
	return nil
}

// removeFile takes a file that is gone already for removed.
func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
