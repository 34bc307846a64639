package findings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/history"
	"tapfarm/planner/screen"
)

// The files in a Report's Dir.
const (
	ReportFile   = "exploration.json"
	HTMLFile     = "report.html"
	MarkdownFile = "report.md"
)

// Store is the explorations of one project, a folder for each.
type Store struct{ dir string }

// Open names the explorations under a project's state folder. It touches nothing.
func Open(stateDir string) Store { return Store{filepath.Join(stateDir, "explorations")} }

// Summary is an exploration as lists show it.
type Summary struct {
	ID         string          `json:"id"`
	StartedAt  time.Time       `json:"startedAt"`
	DurationMs int64           `json:"durationMs"`
	Target     string          `json:"target"`
	Platform   screen.Platform `json:"platform"`
	Goal       string          `json:"goal"`
	Critical   int             `json:"critical"`
	Warning    int             `json:"warning"`
	Info       int             `json:"info"`
}

// Begin makes the folder of a new exploration.
func (s Store) Begin(ctx context.Context) (id, dir string, err error) {
	folders := history.In(s.dir)
	id, err = folders.Begin(ctx)
	return id, folders.Dir(id), err
}

// Save writes the report's three files, and removes the oldest explorations beyond keep, unless that is 0.
func (s Store) Save(r *Report, keep int) error {
	stored := *r
	stored.Dir = "" // the project may move
	data, jsonErr := json.Marshal(stored)
	page, htmlErr := r.html()
	text, markdownErr := r.markdown()
	write := func(name string, content []byte) error {
		return atomicfile.Write(filepath.Join(r.Dir, name), content, 0o644)
	}
	// The JSON comes last, since it is what makes the exploration listed.
	err := errors.Join(jsonErr, htmlErr, markdownErr, write(HTMLFile, page), write(MarkdownFile, text), write(ReportFile, data))
	ids, listErr := s.ids()
	for i := keep; keep > 0 && i < len(ids); i++ {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, ids[i])))
	}
	return errors.Join(err, listErr)
}

// ids are those of the finished explorations, newest first.
func (s Store) ids() (ids []string, err error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(s.dir, entry.Name(), ReportFile)); err == nil && idNumber(entry.Name()) > 0 {
			ids = append(ids, entry.Name())
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return idNumber(b) - idNumber(a) })
	return ids, err
}

func idNumber(id string) int {
	n, _ := strconv.Atoi(id)
	return n
}

// List is the explorations that can be read, newest first.
func (s Store) List() ([]Summary, error) {
	ids, err := s.ids()
	summaries := []Summary{}
	for _, id := range ids {
		if r, err := s.Load(id); err == nil {
			summaries = append(summaries, Summary{r.ID, r.StartedAt, r.DurationMs, r.Target, r.Platform, r.Goal, r.Count(Critical), r.Count(Warning), r.Count(Info)})
		}
	}
	return summaries, err
}

// Load reads an exploration. The id may leave out its leading zeros.
func (s Store) Load(id string) (*Report, error) {
	if idNumber(id) < 1 {
		return nil, fault.Refused("%q is not an exploration's id", id)
	}
	id = fmt.Sprintf("%04d", idNumber(id))
	path := filepath.Join(s.dir, id, ReportFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Refused("no finished exploration %s: %w", id, err)
	}
	r := &Report{}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fault.Refused("%s is damaged: %w", path, err)
	}
	if r.Version > Version {
		return nil, fault.Refused("%s has format %d, from a newer tapfarm", path, r.Version).Remedy("Upgrade to read it.")
	}
	r.ID, r.Dir = id, filepath.Dir(path)
	return r, nil
}

// CopyTests copies the report's tests, with the files that they upload, to a folder. It replaces no file that differs.
func (r *Report) CopyTests(folder string) error {
	names := []string{r.GoalTest}
	for _, f := range r.Findings {
		names = append(names, f.Test)
	}
	for i := 0; i < len(names); i++ {
		if names[i] == "" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(r.Dir, names[i]))
		if err != nil {
			return err
		}
		name := filepath.Base(names[i])
		if filepath.Ext(name) == ".yaml" {
			name = r.ID + "-" + name
			for _, upload := range []string{RightFile, WrongFile} {
				if bytes.Contains(content, []byte(upload)) {
					names = append(names, "tests/"+upload)
				}
			}
		}
		path := filepath.Join(folder, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, content) {
			return fault.Refused("%s is there already", path).Remedy("Choose another folder. The tests are also in %s.", filepath.Join(r.Dir, "tests"))
		}
		if err := atomicfile.Write(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// The files that personas upload, kept beside the tests.
const (
	RightFile = "upload.png"
	WrongFile = "upload.txt"
)
