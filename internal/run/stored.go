package run

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/planner"
)

// CheckStored reports the locks and memory files of these tests that cannot be read. With everything, it reads all of memory.
func CheckStored(p *project.Project, tasks []project.Task, everything bool) error {
	store, err := StoreOf(p)
	if err != nil {
		return err
	}
	return store.Check(ownersIn(p, tasks), everything)
}

// FollowMoves brings renamed and moved tests their locks and accepted targets, and returns a warning for each.
// A locked run writes nothing, and finds a lock that was left behind by itself.
func FollowMoves(p *project.Project, tasks []project.Task, request Request) (warnings []string, _ error) {
	store, err := StoreOf(p)
	if err != nil || request.Locked {
		return nil, err
	}
	if request.NoMemory {
		store.Memory = ""
	}
	if request.NoCache {
		store.Cache = ""
	}
	moves, err := store.FollowMoves(ownersIn(p, tasks), treeOf(p))
	if err != nil {
		return nil, fault.Environment("a test was renamed or moved, and its accepted targets cannot follow it: %w", err)
	}
	for _, move := range moves {
		from := filepath.ToSlash(strings.TrimPrefix(move.From, p.Root+string(filepath.Separator)))
		warnings = append(warnings, fmt.Sprintf("%s seems to have been renamed or moved, so it takes over the accepted targets of %s", move.Test.ID, from))
	}
	return warnings, nil
}

// FollowHeals is FollowMoves for the heals that wait under a file's old name. It maps each old id to the new one.
func FollowHeals(p *project.Project, store planner.Store) (map[string]string, error) {
	return store.FollowHeals(treeOf(p))
}

func (r *Run) followMoves() error {
	if r.res.request.Native != nil {
		return nil
	}
	var tasks []project.Task
	for _, task := range r.tasks {
		tasks = append(tasks, task.Task)
	}
	if r.res.request.Locked {
		r.res.formerLocks = leftLocks(r.res.project, tasks)
	}
	warnings, err := FollowMoves(r.res.project, tasks, r.res.request)
	for _, warning := range warnings {
		r.res.report.warn(warning)
	}
	return err
}

// leftLocks maps the path at which a test's lock should be to where it is.
func leftLocks(p *project.Project, tasks []project.Task) map[string]string {
	former, store := map[string]string{}, planner.Store{Root: p.Root}
	for _, move := range store.MovedLocks(ownersIn(p, tasks), treeOf(p)) {
		former[store.LockPath(move.Test.ID, move.Test.File)] = move.From
	}
	return former
}

// LockOf is the path of a test's lock, which may not exist.
func LockOf(p *project.Project, test *project.Test) string {
	return planner.Store{Root: p.Root}.LockPath(test.ID, test.File)
}

func treeOf(p *project.Project) planner.Tree {
	return planner.Tree{Locks: p.Locks, Tests: sync.OnceValues(func() ([]planner.Owner, bool) {
		tests, complete := p.EveryTest()
		return ownersOf(tests), complete
	})}
}

// ownersIn includes the login flows, which have accepted targets of their own.
func ownersIn(p *project.Project, tasks []project.Task) []planner.Owner {
	var tests []*project.Test
	flows := map[string]bool{"": true}
	for _, task := range tasks {
		tests = append(tests, task.Tests...)
		for _, test := range task.Tests {
			if login := test.Use.Mobile.Login; !flows[login] {
				flow, _ := p.LoadTest(login) // planning reports what is wrong with it
				tests, flows[login] = append(tests, flow...), true
			}
		}
	}
	return ownersOf(tests)
}

func ownersOf(tests []*project.Test) []planner.Owner {
	owners := make([]planner.Owner, len(tests))
	for i, test := range tests {
		owners[i] = planner.Owner{ID: test.ID, File: test.File}
		for _, step := range test.Steps {
			owners[i].Steps = append(owners[i].Steps, PlannedText(step.Text))
		}
	}
	return owners
}

// MemoryOf lists the folders of memory that these tests read.
func MemoryOf(p *project.Project, tasks []project.Task) ([]string, error) {
	store, err := StoreOf(p)
	return store.Folders(ownersIn(p, tasks)), err
}
