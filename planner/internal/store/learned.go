package store

import (
	"encoding/json"
	"errors"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
)

const version = 1

// Learned is what one passing test changes. It is also the export that brings
// those changes from a machine that keeps nothing.
type Learned struct {
	Version int `json:"version"`
	Test
	// Lock and Targets are the new plans for the lock and for the test's memory.
	Lock    []lock.Entry    `json:"lock,omitempty"`
	Targets []lock.Entry    `json:"targets,omitempty"`
	Records []memory.Record `json:"records,omitempty"`
	Heals   []Proposal      `json:"heals,omitempty"`
}

// Export is the JSON that Import reads, or nil if nothing was learned.
func (l Learned) Export() (json.RawMessage, error) {
	if len(l.Lock)+len(l.Targets)+len(l.Records)+len(l.Heals) == 0 {
		return nil, nil
	}
	l.Version = version
	return json.Marshal(l)
}

// Imported counts what Import applied.
type Imported struct {
	Locks   int `json:"locks"`
	Records int `json:"records"`
	// Heals lists the ids of the heals that now wait for review.
	Heals []string `json:"heals"`
}

// Import applies exports, after checking all of them.
func (s Store) Import(exports []json.RawMessage) (Imported, error) {
	done := Imported{Heals: []string{}}
	all := make([]Learned, len(exports))
	for i, export := range exports {
		if err := decode(export, &all[i].Version, &all[i]); err != nil {
			return done, err
		}
		if err := s.checkLocal(all[i].File); err != nil {
			return done, err
		}
	}
	for _, learned := range all {
		if err := Apply(s, learned); err != nil {
			return done, err
		}
		done.Locks += min(len(learned.Lock), 1)
		done.Records += min(len(learned.Targets), 1) + len(learned.Records)
		for _, proposal := range learned.Heals {
			proposal.Test = learned.Test
			done.Heals = append(done.Heals, proposal.id())
		}
	}
	return done, nil
}

func decode(data []byte, found *int, into any) error {
	err := json.Unmarshal(data, into)
	switch {
	case *found > version:
		return fault.Refused("format %d is from a newer tapfarm", *found).Remedy("Upgrade tapfarm to read it.")
	case err != nil:
		return fault.Refused("%w", err)
	case *found < 1:
		return fault.Refused("no version, so tapfarm did not write it")
	}
	return nil
}

// Apply writes what a test learned. Its heals replace those of the test's last pass.
func Apply(s Store, l Learned) error {
	put := func(path string, steps []lock.Entry) error {
		if len(steps) == 0 {
			return nil
		}
		return editPlans(path, func(file *lock.File) bool { return file.Put(lock.Plan{Variant: l.Variant, Steps: steps}) })
	}
	return s.exclusively(func() error {
		errs := []error{put(s.LockPath(l.ID, l.File), l.Lock), s.propose(l.Test, l.Heals)}
		if s.Memory != "" {
			errs = append(errs, put(Remembered(s).TargetsPath(l.ID), l.Targets))
			for _, record := range l.Records {
				if err := Remembered(s).Save(record); err != nil {
					return errors.Join(append(errs, err)...)
				}
			}
		}
		return errors.Join(errs...)
	})
}
