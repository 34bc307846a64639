package history

import (
	"encoding/json"
	"os"
	"path/filepath"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/results/result"
)

const (
	durationsFile    = "durations.json"
	durationsVersion = 1
)

type durations struct {
	Version int              `json:"version"`
	Tests   map[string]int64 `json:"tests"`
}

// Durations is how many milliseconds each test took when it last passed, by id.
// It only orders the queue, so a missing or unreadable file is an empty one.
func (s Store) Durations() map[string]int64 {
	var known durations
	data, _ := os.ReadFile(filepath.Join(s.dir, durationsFile))
	if json.Unmarshal(data, &known) != nil || known.Version != durationsVersion || known.Tests == nil {
		return map[string]int64{}
	}
	return known.Tests
}

func (s Store) saveDurations(run *result.Run) error {
	known := durations{durationsVersion, s.Durations()}
	for i := range run.Tests {
		if test := &run.Tests[i]; test.Verdict.Green() {
			known.Tests[test.ID] = test.DurationMs
		}
	}
	data, err := json.Marshal(known)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.dir, durationsFile), data, 0o644)
}
