// Package models joins a project's models to the user's own default and keys.
package models

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/planner/model"
)

const (
	savedVersion = 1
	maxSavedSize = 1 << 20
)

// Saved is what `tapfarm setup` and `tapfarm auth` keep, outside any project.
type Saved struct {
	Version int `json:"version"`
	// Default is asked in projects that configure no model.
	Default *model.Endpoint `json:"default,omitempty"`
	// Keys are by origin, so that none is ever sent to another server.
	Keys map[string]string `json:"keys"`
}

// SavedPath is models.json in the user's config folder, or "" for a user who has none.
func SavedPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tapfarm", "models.json")
}

// Load reads the file, which may be missing, and must be private.
func Load(path string) (*Saved, error) {
	saved := &Saved{Version: savedVersion, Keys: map[string]string{}}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, fault.Refused("%s holds keys, and others can read it", path).Remedy("Run: chmod 600 %s", path)
	}
	data, err := textfile.Read(path, maxSavedSize)
	if err == nil {
		err = json.Unmarshal(data, saved)
	}
	switch {
	case err != nil:
		return nil, fault.Refused("%s: %w", path, err).Remedy("Repair it, or delete it and run `tapfarm setup`.")
	case saved.Version > savedVersion:
		return nil, fault.Refused("%s has format %d, from a newer tapfarm", path, saved.Version).Remedy("Upgrade to read it.")
	case saved.Keys == nil:
		saved.Keys = map[string]string{}
	}
	return saved, nil
}

// Update changes the user's file.
func Update(change func(*Saved) error) error {
	path := SavedPath()
	if path == "" {
		return fault.Environment("there is no home folder to keep keys in").Remedy("Set HOME, or put the key in an environment variable.")
	}
	saved, err := Load(path)
	if err == nil {
		err = change(saved)
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
