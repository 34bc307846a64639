package ops

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

//go:embed starter
var starter embed.FS

// untracked is what must stay out of a project's version control: run state, local overlays and secrets.
var untracked = []string{".tapfarm/", "*.local.yaml", ".env.secrets.local"}

// Init starts a project in dir and returns the files that it wrote. It overwrites nothing.
func Init(dir string) ([]string, error) {
	files := []string{"tapfarm.config.yaml", "tests/first.yaml"}
	for _, name := range append([]string{"agent-qa.config.yaml"}, files...) {
		if path := filepath.Join(dir, name); exists(path) {
			return nil, fault.Refused("%s is there already", path).Remedy("Run `tapfarm run`, or start in another folder.")
		}
	}
	for _, name := range files {
		content, err := starter.ReadFile("starter/" + name)
		if err == nil {
			err = atomicfile.Write(filepath.Join(dir, name), content, 0o644)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(files, ".gitignore"), ignore(filepath.Join(dir, ".gitignore"), untracked...)
}

// ignore adds the patterns that a .gitignore lacks, and leaves the rest of it as it is.
func ignore(path string, patterns ...string) error {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, present := string(content), strings.Fields(string(content))
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	for _, pattern := range patterns {
		if !slices.Contains(present, pattern) {
			text += pattern + "\n"
		}
	}
	return atomicfile.Write(path, []byte(text), 0o644)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
