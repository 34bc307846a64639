// Package leases keeps what processes must agree on about one device: who
// holds it, whether it is quarantined, and what was changed or installed on it.
package leases

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
)

const (
	version = 1
	maxSize = 1 << 20
)

// Entry is one device's record. Anyone may read it; only the holder of its lock may change it.
type Entry struct{ base string }

// Open names the entry for key. It touches no file.
func Open(dir, key string) Entry {
	sum := sha256.Sum256([]byte(key))
	return Entry{base: filepath.Join(dir, fmt.Sprintf("%x", sum[:10]))}
}

// Record is an Entry's content.
type Record struct {
	Version    int                `json:"version"`
	Holder     string             `json:"holder,omitempty"`
	Quarantine *Quarantine        `json:"quarantine,omitempty"`
	Undo       []Undo             `json:"undo,omitempty"`
	Apps       map[string]Install `json:"apps,omitempty"`
	Snapshot   *Snapshot          `json:"snapshot,omitempty"`
}

// Snapshot is what was on a device before it was lent to a stranger.
type Snapshot struct {
	// Name tells the device from another emulator that has taken its serial.
	Name     string            `json:"name,omitempty"`
	Apps     map[string]string `json:"apps"`
	Settings map[string]string `json:"settings,omitempty"`
	// ClearApps is the lender's list, for a process that has none of its own.
	ClearApps []string `json:"clearApps,omitempty"`
}

// Quarantine keeps a device out of runs.
type Quarantine struct {
	Reason string    `json:"reason"`
	Remedy string    `json:"remedy,omitempty"`
	Since  time.Time `json:"since"`
}

// Install is an app that tapfarm installed.
type Install struct {
	Hash  string `json:"hash"`
	Path  string `json:"path"`
	Stamp string `json:"stamp"` // from the device: changes when someone else installs the app
	Owned bool   `json:"owned"` // false if it replaced someone's own copy and kept their data
}

// Read returns the record, which is empty if none was written.
func (e Entry) Read() (Record, error) {
	path := e.base + ".json"
	var record Record
	data, err := textfile.Read(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return record, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil {
		return Record{}, fault.Environment("reading the device record %s: %w", path, err).Remedy("Delete that file.")
	}
	if record.Version > version {
		return Record{}, fault.Environment("%s was written by a newer tapfarm", path).Remedy("Upgrade tapfarm.")
	}
	return record, nil
}

// Update changes the record.
func (e Entry) Update(change func(*Record)) error {
	record, err := e.Read()
	if err != nil {
		return err
	}
	if record.Apps == nil {
		record.Apps = map[string]Install{}
	}
	change(&record)
	record.Version = version
	if record.Holder == "" && record.Quarantine == nil && record.Snapshot == nil && len(record.Undo)+len(record.Apps) == 0 {
		return os.RemoveAll(e.base + ".json")
	}
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(e.base+".json", data, 0o644)
}
