package history

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tapfarm/internal/results/result"
)

const (
	journalFile = "events.jsonl"
	aliveFile   = "alive"
)

// Journal is a run's events, written as they happen, so that another process can follow it.
// It exists only while the run is under way.
type Journal struct {
	log   *Log
	alive *flock.Flock
}

// Journal starts the journal of a run.
func (s Store) Journal(id string) *Journal {
	alive := flock.New(filepath.Join(s.Dir(id), aliveFile))
	_ = alive.Lock() // a follower holds it only for an instant; without it, the run is just not seen until it ends
	return &Journal{s.Log(id, journalFile), alive}
}

// Append adds an event. A run goes on without its journal, so a failure to write is dropped.
func (j *Journal) Append(event result.Event) { _ = json.NewEncoder(j.log).Encode(event) }

// Close removes the journal, which the run's result has replaced.
func (j *Journal) Close() {
	_ = j.log.Close()
	_ = os.Remove(j.log.path)
	_ = j.alive.Close()
	_ = os.Remove(j.alive.Path())
}

// Log is a file in a run's folder that is made by the first write.
type Log struct {
	path string
	file *os.File
}

// Log names such a file.
func (s Store) Log(id, name string) *Log { return &Log{path: filepath.Join(s.Dir(id), name)} }

func (l *Log) Write(data []byte) (n int, err error) {
	if l.file == nil {
		if l.file, err = os.Create(l.path); err != nil {
			return 0, err
		}
	}
	return l.file.Write(data)
}

// Close closes the file, if there is one.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}
