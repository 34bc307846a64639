package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/planner/internal/store/stored"
)

const (
	// MaxRecords is how many records runs add to one scope.
	MaxRecords = 500
	// TargetsFile holds a test's accepted targets, in the folder of its scope.
	TargetsFile = "targets.lock.yaml"
	// A record goes on its third contradiction in a row: 1, 0.65, 0.3, gone.
	contradiction, confirmation = 0.35, 0.2
)

// Product is the scope of everything that tests one app.
func Product(name string) string { return "products/" + stored.FolderName(name) }

// Suite is the scope of one suite.
func Suite(id string) string { return "suites/" + stored.FolderName(id) }

// Test is the scope of one test.
func Test(id string) string { return "tests/" + stored.FolderName(id) }

// Memory is the folder Dir.
type Memory struct{ Dir string }

// TargetsPath is the file that holds the accepted targets of a test, in the format of a lock.
func (m Memory) TargetsPath(test string) string {
	return m.TargetsIn(Test(test))
}

// TargetsIn is TargetsPath for a scope.
func (m Memory) TargetsIn(scope string) string { return filepath.Join(m.Dir, scope, TargetsFile) }

// Scopes lists every scope that has a folder.
func (m Memory) Scopes() []string {
	var scopes []string
	for _, level := range [...]string{"products", "suites", "tests"} {
		folders, _ := os.ReadDir(filepath.Join(m.Dir, level)) // a level that is missing holds nothing
		for _, folder := range folders {
			if folder.IsDir() {
				scopes = append(scopes, level+"/"+folder.Name())
			}
		}
	}
	return scopes
}

// Load returns the records of some scopes, and an error for each file that it had to pass over.
func (m Memory) Load(scopes ...string) (records []Record, problems []error) {
	for _, scope := range scopes {
		paths, err := m.files(scope)
		if err != nil {
			problems = append(problems, err)
		}
		for _, path := range paths {
			switch record, err := readRecord(path, scope); {
			case err == nil:
				records = append(records, record)
			case !errors.Is(err, fs.ErrNotExist): // a parallel run removed it
				problems = append(problems, err)
			}
		}
	}
	return records, problems
}

func (m Memory) files(scope string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(m.Dir, scope))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			paths = append(paths, filepath.Join(m.Dir, scope, entry.Name()))
		}
	}
	return paths, err
}

// Confirmed returns the record with more trust, and whether it had any to gain.
func (r Record) Confirmed() (Record, bool) { return r.shifted(confirmation), r.Trust < 1 }

// Contradicted returns the record with less trust. Saving one that has none left removes it.
func (r Record) Contradicted() Record { return r.shifted(-contradiction) }

func (r Record) shifted(by float64) Record {
	r.Trust = math.Round(min(max(r.Trust+by, 0), 1)*100) / 100
	return r
}

// A record may come from another machine's export, so its place is checked before it is written.
var place = regexp.MustCompile(`^(products|suites|tests)/[\w-]+/(route|alias|procedure|slow)-[0-9a-f]+$`)

// Save writes a record that a run made, or removes one with no trust left.
func (m Memory) Save(r Record) error {
	if !place.MatchString(r.Scope + "/" + r.ID) {
		return fmt.Errorf("%q is not the place of a memory record", r.Scope+"/"+r.ID)
	}
	path := filepath.Join(m.Dir, r.Scope, r.ID+".md")
	if r.Trust <= 0 {
		return remove(path)
	}
	data, err := r.encode()
	if err != nil {
		return err
	}
	if len(data) > MaxRecordBytes {
		return fmt.Errorf("the memory record %s would be larger than %d KB", r.ID, MaxRecordBytes>>10)
	}
	paths, err := m.files(r.Scope)
	if err != nil {
		return err
	}
	if len(paths) >= MaxRecords && !slices.Contains(paths, path) {
		return fmt.Errorf("the memory of %s is full at %d records: `tapfarm memory prune` makes room", r.Scope, MaxRecords)
	}
	return atomicfile.Write(path, data, 0o644)
}

// Surplus picks the records to prune: those under minTrust, and the least
// trusted of any scope that is over nine tenths full.
func Surplus(records []Record, minTrust float64) []Record {
	var surplus []Record
	kept := map[string]int{}
	byTrust := func(a, b Record) int { return cmp.Compare(b.Trust, a.Trust) }
	for _, record := range slices.SortedStableFunc(slices.Values(records), byTrust) {
		if kept[record.Scope]++; record.Trust < minTrust || kept[record.Scope] > MaxRecords*9/10 {
			surplus = append(surplus, record)
		}
	}
	return surplus
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
