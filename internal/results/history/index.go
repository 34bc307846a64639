package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"time"

	"tapfarm/internal/results/result"
)

const (
	indexFile    = "index.jsonl"
	indexVersion = 1
	chunkSize    = 16 << 10
)

// Summary is a run's line in the index.
type Summary struct {
	Version    int                    `json:"version"`
	ID         string                 `json:"id"`
	Verdict    result.Verdict         `json:"verdict"`
	StartedAt  time.Time              `json:"startedAt"`
	DurationMs int64                  `json:"durationMs"`
	Counts     map[result.Verdict]int `json:"counts"`
	// Headline is the name of the test with the worst verdict.
	Headline string       `json:"headline"`
	Model    result.Usage `json:"model"`
	Bytes    int64        `json:"bytes"`
	Killed   bool         `json:"killed,omitempty"`
}

func summarize(run *result.Run, size int64) Summary {
	summary := Summary{
		Version: indexVersion, ID: run.ID, Verdict: run.Verdict, StartedAt: run.StartedAt,
		DurationMs: run.DurationMs, Counts: run.Counts(), Model: run.Model, Bytes: size,
	}
	summary.Killed = run.Error == result.Killed
	for i := range run.Tests {
		if run.Tests[i].Verdict == run.Verdict {
			summary.Headline = run.Tests[i].Name
			break
		}
	}
	return summary
}

func (s Store) append(summary Summary) error {
	line, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	index, err := os.OpenFile(filepath.Join(s.dir, indexFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	// The newline comes first, so that a line cut short by a kill spoils only itself.
	_, err = index.Write(append([]byte("\n"), line...))
	return errors.Join(err, index.Close())
}

// Newest yields the runs from the latest back. It reads only as much of the index as is asked for.
func (s Store) Newest() iter.Seq2[Summary, error] {
	return func(yield func(Summary, error) bool) {
		index, err := os.Open(filepath.Join(s.dir, indexFile))
		if err == nil {
			defer index.Close()
			err = linesBackwards(index, func(line []byte) bool {
				var summary Summary
				return json.Unmarshal(line, &summary) != nil || yield(summary, nil)
			})
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(Summary{}, err)
		}
	}
}

// List is the latest runs, newest first, after skipping some.
func (s Store) List(skip, limit int) ([]Summary, error) {
	page := []Summary{}
	for summary, err := range s.Newest() {
		if err != nil || len(page) >= limit {
			return page, err
		}
		if skip--; skip < 0 {
			page = append(page, summary)
		}
	}
	return page, nil
}

func linesBackwards(file *os.File, each func([]byte) bool) error {
	end, err := file.Seek(0, io.SeekEnd)
	var unread []byte
	for err == nil && end > 0 {
		chunk := make([]byte, min(end, chunkSize))
		end -= int64(len(chunk))
		if _, err = file.ReadAt(chunk, end); err != nil {
			break
		}
		unread = append(chunk, unread...)
		for cut := bytes.LastIndexByte(unread, '\n'); cut >= 0; cut = bytes.LastIndexByte(unread, '\n') {
			if !each(unread[cut+1:]) {
				return nil
			}
			unread = unread[:cut]
		}
	}
	if err == nil {
		each(unread)
	}
	return err
}
