package lock

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/internal/store/stored"
	"tapfarm/planner/screen"
)

const (
	version = 1
	// MaxBytes is room for some ten thousand steps.
	MaxBytes = 4 << 20
	header   = "# Written by tapfarm. Review it like code: it says what each step touches.\n"
)

// File is the plans of one test.
type File struct {
	Version int    `json:"version"`
	Plans   []Plan `json:"plans"`
}

// Path is the lock that belongs to a test file.
func Path(test string) string { return strings.TrimSuffix(test, filepath.Ext(test)) + ".lock.yaml" }

// Read returns the file at path, which is empty if there is none.
func Read(path string) (*File, error) {
	file := &File{}
	data, err := textfile.Read(path, MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	if err := stored.Decode(path, data, version, file); err != nil {
		return nil, err
	}
	if file.Version < 1 && len(bytes.TrimSpace(data)) > 0 {
		return nil, fault.Refused("%s: no `version`, so tapfarm did not write it", path).Remedy("Move it away, or restore it from version control.")
	}
	for _, plan := range file.Plans {
		// No run would use such a plan, and nothing would say that its targets are unguarded.
		if plan.Platform != screen.Web && plan.Platform != screen.Android && plan.Platform != screen.IOS {
			return nil, fault.Refused("%s: the platform %q is not android, ios or web", path, plan.Platform)
		}
	}
	return file, nil
}

// Write replaces the file at path.
func (f *File) Write(path string) error {
	f.Version = version
	data, err := stored.Encode(f)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append([]byte(header), data...), 0o644)
}
