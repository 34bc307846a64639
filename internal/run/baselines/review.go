package baselines

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step/picture"
)

const pendingVersion = 1

// Pending is a picture that differs from its baseline or has none, and waits for a person.
type Pending struct {
	Version int `json:"version"`
	// ID is that of this very picture, so that accepting never takes a later one in its place.
	ID      string         `json:"id"`
	Picture result.Picture `json:"picture"`
	Run     string         `json:"run"`
	Test    string         `json:"test"`
	File    string         `json:"file"`
	Line    int            `json:"line"`
	Step    string         `json:"step"`
}

// Review is the pictures that wait, the latest for each baseline. The files stay in their runs' folders.
type Review struct {
	Store
	// State is the project's state folder, and RunDir names a run's.
	State  string
	RunDir func(id string) string
}

func (r Review) entry(baseline string) string {
	return filepath.Join(r.State, "pictures", Digest([]byte(baseline))+".json")
}

// check is a picture check of a run. Changing its parts changes the run.
type check struct {
	test    *result.Test
	step    *result.Step
	picture *result.Picture
}

func checksOf(run *result.Run) (all []check) {
	for i := range run.Tests {
		test := &run.Tests[i]
		for j := range test.Steps {
			for k := range test.Steps[j].Pictures {
				all = append(all, check{test, &test.Steps[j], &test.Steps[j].Pictures[k]})
			}
		}
	}
	return all
}

func (c check) pending(run string) Pending {
	return Pending{
		Version: pendingVersion, ID: Digest([]byte(run + c.picture.After))[:8], Picture: *c.picture,
		Run: run, Test: c.test.ID, File: cmp.Or(c.step.File, c.test.File), Line: c.step.Line, Step: c.step.Text,
	}
}

// Note puts a run's new pictures up for review, and withdraws the earlier ones of the baselines that it compared.
func (r Review) Note(run *result.Run) (err error) {
	waiting := map[string]bool{}
	for _, c := range checksOf(run) {
		switch p, pending := c.picture, c.pending(run.ID); {
		case waiting[p.Baseline]:
		case p.Waits():
			waiting[p.Baseline] = true
			data, failure := json.Marshal(pending)
			err = errors.Join(err, cmp.Or(failure, atomicfile.Write(r.entry(p.Baseline), data, 0o644)))
		default:
			err = errors.Join(err, r.Reject(pending))
		}
	}
	return err
}

// List leaves out a picture whose run was pruned, or whose baseline has changed since.
func (r Review) List() ([]Pending, error) {
	entries, err := os.ReadDir(filepath.Dir(r.entry("")))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []Pending{}
	for _, entry := range entries {
		var p Pending
		data, err := os.ReadFile(filepath.Join(filepath.Dir(r.entry("")), entry.Name()))
		if err != nil || json.Unmarshal(data, &p) != nil || p.Version != pendingVersion {
			continue // the next run offers it again
		}
		baseline, err := r.Read(p.Picture.Baseline)
		if _, gone := os.Stat(filepath.Join(r.RunDir(p.Run), p.Picture.After)); err == nil && gone == nil && Digest(baseline) == p.Picture.Digest {
			all = append(all, p)
		}
	}
	return all, nil
}

// Accept makes the picture the baseline.
func (r Review) Accept(p Pending) error {
	png, _, err := r.after(p)
	if err == nil {
		err = r.Write(p.Picture.Baseline, png)
	}
	if err != nil {
		return err
	}
	return r.Reject(p)
}

func (r Review) after(p Pending) ([]byte, *picture.Picture, error) {
	png, err := readInside(r.RunDir(p.Run), p.Picture.After)
	if err != nil {
		return nil, nil, fmt.Errorf("its new picture cannot be read: %w", err)
	}
	decoded, err := picture.Decode(png)
	if err != nil {
		return nil, nil, fmt.Errorf("its new picture cannot be used: %w", err)
	}
	return png, decoded, nil
}

// Reject takes the picture out of review. Its check goes on failing.
func (r Review) Reject(p Pending) error {
	if err := os.Remove(r.entry(p.Picture.Baseline)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// BringHome writes the baselines that a run wrote elsewhere. One that it cannot write fails its step, as it would have here.
func (r Review) BringHome(run *result.Run) {
	written := map[string]bool{}
	for _, c := range checksOf(run) {
		if c.picture.Status != result.PictureWritten {
			continue
		}
		err := r.bringHome(c.pending(run.ID), written[c.picture.Baseline])
		if err == nil {
			written[c.picture.Baseline] = true
			continue
		}
		c.picture.Status = result.PictureChanged
		c.step.Verdict, c.step.Category, c.step.Error = result.Failed, result.Baseline, fmt.Sprintf("The baseline %s was not written here: %v.", c.picture.Baseline, err)
		c.test.Verdict, c.test.Category, c.test.Error = c.step.Verdict, c.step.Category, c.step.Error
		run.Verdict = result.Failed
	}
}

// bringHome writes a picture or, if the run has written its baseline already, holds it to that.
func (r Review) bringHome(p Pending, written bool) error {
	png, after, err := r.after(p)
	if err != nil {
		return err
	}
	if !written {
		return r.Write(p.Picture.Baseline, png)
	}
	if png, err = r.Read(p.Picture.Baseline); err != nil {
		return err
	}
	first, err := picture.Decode(png)
	if err == nil && picture.Compare(first, after) != nil {
		err = errors.New("another check of this run wrote it differently. Give each picture its own name")
	}
	return err
}
