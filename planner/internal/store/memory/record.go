// Package memory keeps what runs proved about an app, as small Markdown files
// in the repository. Records are hints: nothing in one is ever an instruction.
package memory

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/stored"
)

const (
	version = 1
	// MaxRecordBytes is room for a procedure of a hundred moves.
	MaxRecordBytes = 64 << 10
)

// Kind is what a record is about.
type Kind string

// The kinds.
const (
	Route       Kind = "route"       // Via leads from the screen From to the screen To
	Alias       Kind = "alias"       // what was called From is now called To
	Procedure   Kind = "procedure"   // Plan carries out the goal Via from the screen From
	Slow        Kind = "slow"        // the clause Via is ready only after Seconds
	Observation Kind = "observation" // prose, from agent-qa or a person
)

// Record is one thing that is known.
type Record struct {
	Version int    `json:"version,omitempty"`
	ID      string `json:"id"`
	Title   string `json:"title"`
	// Trust runs from 0 to 1.
	Trust float64 `json:"trust"`
	Kind  Kind    `json:"kind"`
	// Source is the test and platform whose run it came from.
	Source  string      `json:"source,omitempty"`
	From    string      `json:"from,omitempty"`
	Via     string      `json:"via,omitempty"`
	To      string      `json:"to,omitempty"`
	Seconds int         `json:"seconds,omitempty"`
	Plan    *lock.Entry `json:"plan,omitempty"`

	// Scope is the folder that holds it, such as products/shop.
	Scope string `json:"scope,omitempty" yaml:"-"`
	Body  string `json:"body,omitempty" yaml:"-"`
	Path  string `json:"-"`
}

// New gives a record full trust, so that confirming it changes no file, and an id made from what it says.
func New(scope string, r Record) Record {
	r.Scope, r.Trust = scope, 1
	r.ID = string(r.Kind) + "-" + stored.Digest(scope, r.Source, r.From, r.Via, r.To)
	return r
}

func readRecord(path, scope string) (Record, error) {
	data, err := textfile.Read(path, MaxRecordBytes)
	if err != nil {
		return Record{}, fault.Refused("%w", err)
	}
	return parseRecord(path, scope, data)
}

func parseRecord(path, scope string, data []byte) (Record, error) {
	if err := stored.Unmerged(path, data); err != nil {
		return Record{}, err
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	rest, opened := bytes.CutPrefix(bytes.TrimLeft(data, " \n"), []byte("---"))
	front, body, closed := bytes.Cut(rest, []byte("\n---"))
	if !opened || !closed {
		return Record{}, fault.Refused("%s:1: no front matter between two --- lines", path)
	}
	var known struct {
		Version int      `json:"version"`
		ID      string   `json:"id"`
		Title   string   `json:"title"`
		Trust   *float64 `json:"trust"`
	}
	if err := stored.Peek(path, front, &known); err != nil {
		return Record{}, err
	}
	record := Record{ID: known.ID, Title: known.Title, Kind: Observation, Trust: *cmp.Or(known.Trust, new(0.5))}
	if known.Version > 0 {
		if err := stored.Decode(path, front, version, &record); err != nil {
			return Record{}, err
		}
	}
	record.ID = cmp.Or(record.ID, strings.TrimSuffix(filepath.Base(path), ".md"))
	record.Scope, record.Path, record.Body = scope, path, strings.TrimSpace(string(body))
	return record, nil
}

func (r Record) encode() ([]byte, error) {
	r.Version = version
	front, err := stored.Encode(r)
	return []byte("---\n" + string(front) + "---\n" + strings.TrimLeft(r.Body+"\n", "\n")), err
}
