package history

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tapfarm/internal/base/atomicfile"
)

// abandonedAfter is when the folder of a run that never finished is taken for dead.
const abandonedAfter = 48 * time.Hour

// Retention limits what is kept. Zero is no limit. The latest run always stays.
type Retention struct {
	MaxRuns  int
	MaxAge   time.Duration
	MaxBytes int64
}

func (r Retention) exceeded(runs int, size int64, started time.Time) bool {
	return r.MaxRuns > 0 && runs > r.MaxRuns || r.MaxBytes > 0 && size > r.MaxBytes || r.MaxAge > 0 && time.Since(started) > r.MaxAge
}

// Prune removes the oldest runs past the limits. It is the only thing that rewrites the index.
func (s Store) Prune(ctx context.Context, limits Retention) error {
	return s.locked(ctx, func() error {
		var kept, dropped []Summary
		var size int64
		for summary, err := range s.Newest() {
			if err != nil || summary.Version > indexVersion {
				return err // what a newer tapfarm wrote is left for it to prune
			}
			size += summary.Bytes
			if len(dropped) > 0 || len(kept) > 0 && limits.exceeded(len(kept)+1, size, summary.StartedAt) {
				dropped = append(dropped, summary)
			} else {
				kept = append(kept, summary)
			}
		}
		if len(dropped) == 0 {
			return nil
		}
		if err := s.rewrite(kept); err != nil {
			return err
		}
		return s.removeFolders(kept, dropped)
	})
}

func (s Store) rewrite(newestFirst []Summary) error {
	var index []byte
	for _, summary := range slices.Backward(newestFirst) {
		line, err := json.Marshal(summary)
		if err != nil {
			return err
		}
		index = append(append(index, '\n'), line...)
	}
	return atomicfile.Write(filepath.Join(s.dir, indexFile), index, 0o644)
}

// removeFolders goes by the folders that exist, so that no name in the index can point outside.
func (s Store) removeFolders(kept, dropped []Summary) error {
	keep := map[string]bool{}
	for _, summary := range dropped {
		keep[summary.ID] = false
	}
	for _, summary := range kept {
		keep[summary.ID] = true
	}
	folders, err := os.ReadDir(s.dir)
	for _, folder := range folders {
		wanted, listed := keep[folder.Name()]
		if _, notARun := strconv.Atoi(folder.Name()); wanted || notARun != nil {
			continue
		}
		if info, statErr := folder.Info(); listed || statErr == nil && time.Since(info.ModTime()) > abandonedAfter {
			err = errors.Join(err, os.RemoveAll(s.Dir(folder.Name())))
		}
	}
	return err
}
