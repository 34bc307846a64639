// Package history keeps finished runs: a folder for each, and an append-only index.
package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

const (
	resultFile  = "result.json"
	counterFile = "last-id"
	lockWait    = 10 * time.Second
)

// Store is the runs of one project. Several processes may use it at once.
type Store struct{ dir string }

// Open names the history under a project's state folder. It touches nothing.
func Open(stateDir string) Store { return Store{filepath.Join(stateDir, "runs")} }

// In names another folder whose entries are numbered as runs are. It need hold no index.
func In(dir string) Store { return Store{dir} }

// Dir is the folder of a run.
func (s Store) Dir(id string) string { return filepath.Join(s.dir, id) }

// Begin makes the folder of a new run and returns its id. Ids count up and are never used twice.
func (s Store) Begin(ctx context.Context) (id string, err error) {
	s.RecordKilled(ctx) // first, so that the index keeps their order
	err = s.locked(ctx, func() error {
		counter := filepath.Join(s.dir, counterFile)
		text, _ := os.ReadFile(counter) // without it, the folders that exist are skipped
		n, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		for {
			n++
			id = formatID(n)
			if err := os.Mkdir(s.Dir(id), 0o755); err == nil {
				return atomicfile.Write(counter, []byte(id+"\n"), 0o644)
			} else if !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	})
	if err != nil {
		return "", fault.Environment("cannot keep this run: %w", err).Remedy("Make %s writable.", filepath.Dir(s.dir))
	}
	return id, nil
}

func formatID(n int) string { return fmt.Sprintf("%04d", n) }

// Save stores a finished run and lists it in the index.
func (s Store) Save(ctx context.Context, run *result.Run) error {
	if err := s.write(run); err != nil {
		return err
	}
	return s.locked(ctx, func() error { return s.list(run) })
}

func (s Store) write(run *result.Run) error {
	stored := *run
	stored.Dir = "" // the project may move
	data, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.Dir(run.ID), resultFile), data, 0o644)
}

func (s Store) list(run *result.Run) error {
	return errors.Join(s.append(summarize(run, folderSize(s.Dir(run.ID)))), s.saveDurations(run))
}

// ParseID is the id that a user's word stands for, which may leave out its leading zeros.
func ParseID(word string) (string, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < 1 {
		return "", fault.Refused("%q is not a run's id", word).Remedy("`tapfarm runs list` shows them.")
	}
	return formatID(n), nil
}

// Load reads a finished run.
func (s Store) Load(id string) (*result.Run, error) {
	id, err := ParseID(id)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(s.Dir(id), resultFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Refused("no finished run %s: %w", id, err).Remedy("`tapfarm runs list` shows those that are kept.")
	}
	run := &result.Run{}
	if err := json.Unmarshal(data, run); err != nil {
		return nil, fault.Refused("%s is damaged: %w", path, err)
	}
	if run.Version > result.Version {
		return nil, fault.Refused("%s has format %d, from a newer tapfarm", path, run.Version).Remedy("Upgrade to read it.")
	}
	run.Dir = s.Dir(id)
	return run, nil
}

func (s Store) locked(ctx context.Context, change func() error) error {
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", s.dir, err)
	}
	defer lock.Close()
	return change()
}

func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return err
	})
	return size
}
