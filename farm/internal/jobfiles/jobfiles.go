// Package jobfiles keeps the files that travel with a job inside its folder,
// on whichever system the agent runs.
package jobfiles

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
)

const (
	maxPath  = 512
	maxName  = 255
	maxDepth = 32
)

// CheckPath accepts a relative path with forward slashes that stays inside its folder.
func CheckPath(name string) error {
	parts := strings.Split(name, "/")
	switch {
	case len(name) > maxPath || len(parts) > maxDepth || slices.ContainsFunc(parts, func(part string) bool { return len(part) > maxName }):
		return fault.Refused("the path %.60q… is too long: the limits are %d bytes, %d in one name, and %d folders", name, maxPath, maxName, maxDepth)
	case name == "." || !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Refused("%q is not a path inside the job's folder", name).Remedy(`Use a relative path with forward slashes and no "..".`)
	}
	return nil
}

// Check accepts a job's files if they can all exist side by side, even where
// letter case is ignored.
func Check(job *api.JobRequest) error {
	names := slices.Concat(slices.Sorted(maps.Keys(job.Files)), slices.Sorted(maps.Keys(job.BinaryFiles)))
	if len(names) > api.MaxJobFiles {
		return fault.Refused("the job has %d files, and the limit is %d", len(names), api.MaxJobFiles)
	}
	seen := make(map[string]string, len(names))
	for _, name := range names {
		if err := CheckPath(name); err != nil {
			return err
		}
		if other, clash := seen[strings.ToLower(name)]; clash {
			return fault.Refused("%q and %q would be one file on some agents", other, name)
		}
		seen[strings.ToLower(name)] = name
	}
	for _, name := range names {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if file, clash := seen[strings.ToLower(dir)]; clash {
				return fault.Refused("%q is both a file and the folder of %q", file, name)
			}
		}
	}
	for _, name := range append([]string{job.Config}, job.Paths...) {
		if name, _ = project.CutLines(path.Clean(name)); name != "." {
			if err := CheckPath(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// AppName is where an uploaded app lies in its job's folder.
func AppName(app api.AppFile) string { return app.SHA256 + "." + app.Format }

// Unpack checks a job's files and writes them under dir.
func Unpack(job *api.JobRequest, dir string) error {
	if err := Check(job); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	files := make(map[string][]byte, len(job.Files)+len(job.BinaryFiles))
	maps.Copy(files, job.BinaryFiles)
	for name, text := range job.Files {
		files[name] = []byte(text)
	}
	for name, content := range files {
		if err = root.MkdirAll(path.Dir(name), 0o755); err == nil {
			err = root.WriteFile(name, content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("unpacking the job: %w", err)
		}
	}
	return nil
}
