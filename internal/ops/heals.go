package ops

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner"
)

// Store is the project's heals, cache and memory, with the methods that list, clear and prune them.
func (w *Workspace) Store() (planner.Store, error) { return run.StoreOf(w.Project) }

// Heals lists the heals that wait for review. Each of names is a heal's id, a
// test's id or file, or FILE:LINE; with none, all are listed.
func (w *Workspace) Heals(names ...string) ([]planner.Heal, error) {
	store, err := w.Store()
	if err != nil {
		return nil, err
	}
	heals, err := store.Heals()
	if err != nil {
		return heals, err
	}
	heals, unknown := w.named(heals, names)
	if unknown != "" {
		return nil, fault.Refused("no heal of %q waits for review", unknown).Remedy("`tapfarm heal` lists those that do.")
	}
	return heals, nil
}

// named keeps the heals that have one of the names, or all if there is none. unknown is a name that no heal has.
func (w *Workspace) named(heals []planner.Heal, names []string) (_ []planner.Heal, unknown string) {
	for _, name := range names {
		if !slices.ContainsFunc(heals, func(heal planner.Heal) bool { return w.names(name, heal) }) {
			return nil, cmp.Or(name, " ")
		}
	}
	return slices.DeleteFunc(heals, func(heal planner.Heal) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return w.names(name, heal) })
	}), ""
}

// RestoreHeals undoes the rejection of the named heals, or of all, so that they wait for review again.
func (w *Workspace) RestoreHeals(names ...string) ([]planner.Heal, error) {
	store, err := w.Store()
	if err != nil {
		return nil, err
	}
	heals, err := store.Rejected()
	if err != nil {
		return nil, err
	}
	heals, unknown := w.named(heals, names)
	if unknown != "" {
		return nil, fault.Refused("no heal of %q was rejected on this machine", unknown).Remedy("Delete it under `rejected` in the test's lock or memory.")
	}
	return settleEach(store, heals, planner.Store.Restore)
}

func (w *Workspace) names(name string, heal planner.Heal) bool {
	typed, _ := filepath.Abs(name) // without a working folder, the other forms still match
	return name == heal.ID || name == heal.Test.ID || slices.ContainsFunc([]string{heal.Test.File, heal.File, heal.File + ":" + strconv.Itoa(heal.Line)}, func(file string) bool {
		return name == file || typed == filepath.Join(w.Project.Root, file)
	})
}

// AcceptHeals rewrites the steps, locks and memory of the named heals, or of all. It returns those that it settled.
func (w *Workspace) AcceptHeals(names ...string) ([]planner.Heal, error) {
	return w.settleHeals(names, func(store planner.Store, id string) (planner.Heal, error) { return store.Accept(id, w.rewriteStep) })
}

// RejectHeals makes the named heals, or all, failures from now on.
func (w *Workspace) RejectHeals(names ...string) ([]planner.Heal, error) {
	return w.settleHeals(names, planner.Store.Reject)
}

func (w *Workspace) settleHeals(names []string, settle func(planner.Store, string) (planner.Heal, error)) ([]planner.Heal, error) {
	store, err := w.Store()
	if err != nil {
		return nil, err
	}
	heals, err := w.Heals(names...)
	if err == nil && slices.ContainsFunc(heals, store.Orphaned) {
		heals, err = w.followRenames(store, heals)
	}
	if err != nil {
		return []planner.Heal{}, err
	}
	return settleEach(store, heals, func(store planner.Store, id string) (planner.Heal, error) {
		if slices.ContainsFunc(heals, func(heal planner.Heal) bool { return heal.ID == id && store.Orphaned(heal) }) {
			return store.Drop(id)
		}
		return settle(store, id)
	})
}

// followRenames is the same heals, under the names that their tests have now.
func (w *Workspace) followRenames(store planner.Store, heals []planner.Heal) ([]planner.Heal, error) {
	renamed, err := run.FollowHeals(w.Project, store)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, heal := range heals {
		wanted[cmp.Or(renamed[heal.ID], heal.ID)] = true
	}
	now, err := store.Heals()
	return slices.DeleteFunc(now, func(heal planner.Heal) bool { return !wanted[heal.ID] }), err
}

func settleEach(store planner.Store, heals []planner.Heal, settle func(planner.Store, string) (planner.Heal, error)) (settled []planner.Heal, err error) {
	settled = []planner.Heal{}
	// From the end, since a lock tells repeated steps apart by counting from the first.
	for _, heal := range slices.Backward(heals) {
		if done, failure := settle(store, heal.ID); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s:%d: %w", heal.File, heal.Line, failure))
		} else {
			settled = append(settled, done)
		}
	}
	slices.Reverse(settled)
	return settled, err
}

// maxExportBytes is room for the result of some ten thousand tests.
const maxExportBytes = 256 << 20

// ImportFile is Import for a file: the output of `run --json`, or a farm's answer about a job.
func (w *Workspace) ImportFile(path string) (planner.Imported, error) {
	var file struct {
		result.Run
		Result *result.Run `json:"result"`
	}
	data, err := textfile.Read(path, maxExportBytes)
	if err != nil {
		return planner.Imported{}, fault.Refused("%w", err)
	}
	err = json.Unmarshal(data, &file)
	if file.Result != nil {
		file.Run = *file.Result
	}
	if err != nil || file.Tests == nil {
		return planner.Imported{}, fault.Refused("%s is not the result of a run", path).Remedy("Save one with `tapfarm run --json > FILE`.")
	}
	imported, err := w.Import(&file.Run)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return imported, err
}

// Import writes the locks and memory that a run learned elsewhere, and puts its heals up for review.
func (w *Workspace) Import(run *result.Run) (planner.Imported, error) {
	store, err := w.Store()
	if err != nil {
		return planner.Imported{}, err
	}
	var exports []json.RawMessage
	for _, test := range run.Tests {
		exports = append(exports, test.Learned...)
	}
	return store.Import(exports)
}
