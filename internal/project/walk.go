package project

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

// yamlFiles yields the YAML and Gherkin files under dir, and an error for each folder that cannot be read.
// Linked folders come last, so that a folder that is reached twice goes by its real name.
func (p *Project) yamlFiles(dir string, limit int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		w := walker{project: p, yield: yield, seen: map[string]bool{}, limit: limit}
		start := followLinks(dir)
		for more := w.folder(dir, start); more && len(w.links) > 0; w.links = w.links[1:] {
			// A link to a folder above would bring in all that stands beside the walked one.
			if resolved := followLinks(w.links[0]); !within(resolved, start) {
				more = w.folder(w.links[0], resolved)
			}
		}
	}
}

type walker struct {
	project *Project
	yield   func(string, error) bool
	seen    map[string]bool // by real path
	links   []string
	// entries counts what was listed. With a limit, the walk ends there.
	entries, limit int
}

// folder reports whether the walk goes on.
func (w *walker) folder(dir, resolved string) bool {
	if w.seen[resolved] {
		return true
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return w.yield("", fault.Refused("%w", err))
	}
	if w.entries += len(entries); w.limit > 0 && w.entries > w.limit {
		return false
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		linked := entry.Type()&fs.ModeSymlink != 0 && isFolder(path)
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case (linked || entry.IsDir()) && w.project.skipsFolder(path):
		case linked:
			w.links = append(w.links, path)
		case entry.IsDir():
			if !w.folder(path, filepath.Join(resolved, name)) {
				return false
			}
		case name[0] != '.' && (extension == ".yaml" || extension == ".yml" || extension == ".feature") && !w.yield(path, nil):
			return false
		}
	}
	return true
}

func (p *Project) skipsFolder(path string) bool {
	name := filepath.Base(path)
	_, outside := p.resolve(p.Root, path)
	return outside != nil || name[0] == '.' && !p.namesFolder(name) || slices.Contains(skippedDirs, name) || HasConfig(path) && path != p.Root
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// walkLimit bounds a search that nobody asked for: a folder with no config may be someone's whole home.
func (p *Project) walkLimit() int {
	if p.ConfigFile == "" {
		return 20_000
	}
	return 0
}

// Locks lists the lock files in the project, by absolute path.
func (p *Project) Locks() (paths []string) {
	for path, err := range p.yamlFiles(p.Root, p.walkLimit()) {
		if err == nil && strings.HasSuffix(path, ".lock.yaml") {
			paths = append(paths, path)
		}
	}
	return paths
}

// EveryTest loads all the tests under the root, alone and in their suites, also those that testMatch leaves out.
// complete is false if a file could not be loaded.
func (p *Project) EveryTest() (tests []*Test, complete bool) {
	// A project of its own keeps these files out of Sources and Warnings.
	other, err := Load(Options{Dir: p.dir, Config: p.ConfigFile, Confined: p.confined})
	if err != nil {
		return nil, false
	}
	files, err := other.walk(p.Root, Selection{All: true}, nil)
	complete = err == nil
	for _, path := range files {
		tasks, err := other.loadTasks(path)
		complete = complete && (err == nil || !p.Discovers(p.relative(path)) && !p.isSuite(path))
		for _, task := range tasks {
			tests = append(tests, task.Tests...)
		}
	}
	return tests, complete
}
