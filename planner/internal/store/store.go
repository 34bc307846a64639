// Package store is all that a project keeps between runs, and the ways in
// which it changes: a run adds what it learned, and a person settles its heals.
package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/internal/store/cache"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
	"tapfarm/planner/internal/store/stored"
)

// Store says where a project keeps things. An empty folder keeps nothing of its kind.
type Store struct {
	// Root is the folder that the paths of tests start from.
	Root string
	// State holds the heals that wait for review.
	State         string
	Cache, Memory string
	// TTL is how long an unused cache entry lasts.
	TTL time.Duration
	// MinTrust is the trust below which a memory record is not used.
	MinTrust float64
}

// Test is one test on one variant.
type Test struct {
	ID string `json:"test"`
	// File is from the root, with slashes.
	File    string `json:"testFile"`
	Product string `json:"product"`
	lock.Variant
}

// Cached is the store's action cache.
func Cached(s Store) cache.Cache { return cache.Cache{Dir: s.Cache, TTL: s.TTL} }

// Remembered is the store's memory.
func Remembered(s Store) memory.Memory { return memory.Memory{Dir: s.Memory} }

// LockPath is where the lock of a test is. The rows of a YAML test share one. Each scenario
// of a feature has steps of its own, and so a lock of its own, in a folder beside the file.
func (s Store) LockPath(id, file string) string {
	path := filepath.Join(s.Root, filepath.FromSlash(file))
	if extension := filepath.Ext(file); strings.EqualFold(extension, ".feature") {
		label := strings.TrimSuffix(strings.TrimPrefix(id, file+"["), "]")
		return filepath.Join(strings.TrimSuffix(path, extension)+".locks", stored.FolderName(label)+".lock.yaml")
	}
	return lock.Path(path)
}

// checkLocal refuses a path that is not a test file of this project. It may come from another machine's export.
func (s Store) checkLocal(file string) error {
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	extension := strings.ToLower(filepath.Ext(file))
	if _, err := root.Stat(filepath.FromSlash(file)); err != nil || extension != ".yaml" && extension != ".yml" && extension != ".feature" {
		return fault.Refused("%s is not a test file of this project", file).Remedy("Run this in the project that the run came from.")
	}
	return nil
}

// writerPatience is far longer than the few small files of one test take to write.
const writerPatience = 30 * time.Second

// exclusively keeps parallel runs from losing each other's changes to one file.
func (s Store) exclusively(change func() error) error {
	if s.State == "" {
		return change()
	}
	if err := os.MkdirAll(s.State, 0o755); err != nil {
		return err
	}
	guard := flock.New(filepath.Join(s.State, "ledger.flock"))
	for deadline := time.Now().Add(writerPatience); ; time.Sleep(5 * time.Millisecond) {
		switch held, err := guard.TryLock(); {
		case err != nil:
			return err
		case held:
			return errors.Join(change(), guard.Unlock())
		case time.Now().After(deadline):
			return fault.Environment("another tapfarm has held %s for %s", guard.Path(), writerPatience)
		}
	}
}

// editPlans rewrites a file of plans if edit says that it changed them.
func editPlans(path string, edit func(*lock.File) bool) error {
	file, err := lock.Read(path)
	if err != nil || !edit(file) {
		return err
	}
	return file.Write(path)
}
