package history

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

const (
	// A run is seen to be under way until this many later ones have begun.
	maxUnderway = 200
	// maxFollowBytes is about the most that one call of Follow reads.
	maxFollowBytes = 4 << 20
)

// Ongoing is a run that some process is making.
type Ongoing struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"startedAt"`
}

// Underway lists the runs that have begun and whose process is still at them, newest first.
func (s Store) Underway() []Ongoing {
	last, runs := s.lastID(), []Ongoing{}
	for n := last; n > max(0, last-maxUnderway); n-- {
		if started, alive := s.alive(formatID(n)); alive {
			runs = append(runs, Ongoing{formatID(n), started})
		}
	}
	return runs
}

func (s Store) lastID() int {
	text, _ := os.ReadFile(filepath.Join(s.dir, counterFile)) // without it, none has begun
	last, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return last
}

// alive goes by a lock, which the system lets go of when its process is killed.
func (s Store) alive(id string) (started time.Time, _ bool) {
	path := filepath.Join(s.Dir(id), aliveFile)
	info, err := os.Stat(path)
	if err != nil {
		return started, false
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return info.ModTime(), err == nil && !free
}

// Progress is a part of the journal of a run that has no result.
type Progress struct {
	Ongoing
	// Alive is false once the run has ended, or was killed.
	Alive  bool           `json:"alive"`
	Events []result.Event `json:"events"`
	// Next is the offset to follow on from.
	Next int64 `json:"next"`
}

// Follow reads a run's journal from an offset. The error wraps fs.ErrNotExist if
// there is no journal: the run has finished, or never was.
func (s Store) Follow(id string, offset int64) (progress Progress, err error) {
	if id, err = ParseID(id); err != nil {
		return progress, err
	}
	progress = Progress{Ongoing: Ongoing{ID: id}, Events: []result.Event{}, Next: offset}
	progress.StartedAt, progress.Alive = s.alive(id)
	journal, err := os.Open(filepath.Join(s.Dir(id), journalFile))
	if errors.Is(err, fs.ErrNotExist) && progress.Alive {
		return progress, nil
	} else if err != nil {
		return progress, err
	}
	defer journal.Close()
	if _, err := journal.Seek(offset, io.SeekStart); err != nil {
		return progress, fault.Refused("%d is no offset in a journal", offset)
	}
	for lines := bufio.NewReader(journal); progress.Next-offset < maxFollowBytes; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break // a line without its end is still being written
		} else if err != nil {
			return progress, err
		}
		progress.Next += int64(len(line))
		var event result.Event
		if json.Unmarshal(line, &event) == nil {
			progress.Events = append(progress.Events, event)
		}
	}
	return progress, nil
}
