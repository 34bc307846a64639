package store

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
)

// Check reads the locks and the memory of some tests, and reports each file that a run could not use.
// With everything, it also reads the memory of other tests.
func (s Store) Check(tests []Owner, everything bool) error {
	var locks []string
	for _, test := range tests {
		locks = append(locks, s.LockPath(test.ID, test.File))
	}
	var problems []error
	if s.Memory != "" {
		scopes := s.scopesOf(tests)
		if everything {
			scopes = Remembered(s).Scopes()
		}
		for _, scope := range scopes {
			locks = append(locks, Remembered(s).TargetsIn(scope))
		}
		_, problems = Remembered(s).Load(scopes...)
	}
	for _, path := range slices.Compact(locks) {
		_, err := lock.Read(path)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// scopesOf leaves out the memory of other tests.
func (s Store) scopesOf(tests []Owner) []string {
	own := map[string]bool{}
	for _, test := range tests {
		own[memory.Test(test.ID)] = true
	}
	return slices.DeleteFunc(Remembered(s).Scopes(), func(scope string) bool { return !own[scope] && strings.HasPrefix(scope, "tests/") })
}

// Folders lists the folders of memory that some tests read.
func (s Store) Folders(tests []Owner) (folders []string) {
	if s.Memory == "" {
		return nil
	}
	for _, scope := range s.scopesOf(tests) {
		folders = append(folders, filepath.Join(s.Memory, scope))
	}
	return folders
}
