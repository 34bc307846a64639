package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/stored"
)

// Heal is a change that a passing run worked around, as a person reviews it.
type Heal struct {
	ID  string `json:"id"`
	Run string `json:"run"`
	Test
	// Row names the test's row of data, if it has one.
	Row string `json:"row,omitempty"`
	// File and Line are where the step is written, which may be a file of shared steps.
	File string `json:"file"`
	Line int    `json:"line"`
	Step string `json:"step"`
	// Rewritten is the step as accepting would leave it, or "" if its words stay.
	Rewritten string `json:"rewritten,omitempty"`
	// Unchanged says why the words stay.
	Unchanged string `json:"unchanged,omitempty"`
	// Before and After describe the target, such as: button "Sign in".
	Before string `json:"before"`
	After  string `json:"after"`
	Rung   string `json:"resolvedBy"`
	// Dropped says that the heal was neither accepted nor rejected, because its file is gone.
	Dropped bool `json:"dropped,omitempty"`
}

// Proposal is a heal with what it takes to settle it.
type Proposal struct {
	Heal
	Key lock.Key `json:"key"`
	// Entry is the clause as it would be accepted, under the key of its new words.
	Entry lock.Entry `json:"entry"`
	// Label is the step's name for the target, Clause the part of the step that
	// holds it, and NewClause that part with the target's new name.
	Label     string `json:"label,omitempty"`
	Clause    string `json:"clause,omitempty"`
	NewClause string `json:"newClause,omitempty"`
	Screen    string `json:"screen,omitempty"`
	// Twins are the lines at which the test had this same step, if it had it more than once.
	Twins []int `json:"twins,omitempty"`
}

// id stays the same while later runs make the same heal.
func (p Proposal) id() string {
	return stored.Digest(p.Test.ID, string(p.Platform), p.Locale, p.Key.Step, strconv.Itoa(p.Key.Nth), p.After)[:8]
}

// row reads the label from an id such as "login.yaml[admin]".
func (p Proposal) row() string {
	_, row, _ := strings.Cut(strings.TrimPrefix(p.Test.ID, p.Test.File), "[")
	if row, closed := strings.CutSuffix(row, "]"); closed {
		return row
	}
	return ""
}

func (p Proposal) whyUnchanged() string {
	switch {
	case p.NewClause != "":
		return ""
	case p.Entry.Target == nil || p.Label == "":
		return "it does not name the control that changed"
	case identity.Fold(p.Entry.Target.Title()) == identity.Fold(p.Label):
		return "it names the control as it is called now"
	}
	return "the new name would not lead to this control alone, or holds a number, a quote or a variable"
}

// proposals is the file of one test's heals on one platform.
type proposals struct {
	Version int        `json:"version"`
	Heals   []Proposal `json:"heals"`
}

func (s Store) proposalsPath(test Test) string {
	return filepath.Join(s.State, "heals", stored.Digest(test.ID, string(test.Platform), test.Locale)+".json")
}

func (s Store) propose(test Test, heals []Proposal) error {
	if s.State == "" {
		return nil
	}
	if len(heals) == 0 {
		return removeFile(s.proposalsPath(test))
	}
	heals = slices.Clone(heals)
	for i := range heals {
		heals[i].Test = test
	}
	data, err := json.MarshalIndent(proposals{version, heals}, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.proposalsPath(test), data, 0o644)
}

func (s Store) pending() ([]Proposal, error) { return readProposals(filepath.Join(s.State, "heals")) }

func readProposals(dir string) ([]Proposal, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Proposal
	for _, entry := range files {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		var file proposals
		data, err := textfile.Read(path, lock.MaxBytes)
		if err == nil {
			err = decode(data, &file.Version, &file)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s (delete it and run the test again): %w", path, err)
		}
		for _, proposal := range file.Heals {
			proposal.ID, proposal.Unchanged, proposal.Row = proposal.id(), proposal.whyUnchanged(), proposal.row()
			all = append(all, proposal)
		}
	}
	slices.SortStableFunc(all, func(a, b Proposal) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return all, nil
}

// Heals lists the heals that wait for review, by file and line.
func (s Store) Heals() ([]Heal, error) {
	pending, err := s.pending()
	return healsOf(pending), err
}

func healsOf(proposals []Proposal) []Heal {
	heals := []Heal{}
	for _, proposal := range proposals {
		heals = append(heals, proposal.Heal)
	}
	return heals
}
