package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

var (
	notATest    = regexp.MustCompile(`(?i)(^hooks|\.(lock|config|local|steps|data))\.ya?ml$`)
	neverATest  = regexp.MustCompile(`(?i)\.(lock|steps)\.ya?ml$`)
	skippedDirs = []string{"node_modules", "vendor", "Pods"}
)

// Selection says which tests to run.
type Selection struct {
	// Paths are files, folders or globs, from Options.Dir. None is the whole project. A feature may have lines, as in a.feature:12.
	Paths []string
	// Suites takes the suites in folders and globs instead of their tests. All takes
	// the suites, and the tests that are in none. A suite that is named is always taken.
	Suites, All bool
	// Tags keeps tests with any of them, and ExcludeTags drops those. A suite is kept or dropped whole.
	Tags, ExcludeTags []string
	// Shard is "i/n": every nth task, from the ith.
	Shard string
}

// Discover loads the selected tests, in order of path. It reports every bad file at once, and
// returns the good ones too. Finding none is an error that wraps ErrNoTests, unless a shard is why.
func (p *Project) Discover(selection Selection) ([]Task, error) {
	files, err := p.findFiles(selection)
	included, badTag := anyTag(selection.Tags)
	excluded, badExcluded := anyTag(selection.ExcludeTags)
	if err := cmp.Or(err, badTag, badExcluded); err != nil {
		return nil, err
	}
	var tasks []Task
	var failures []error
	for _, path := range files {
		loaded, err := p.loadTasks(path)
		tasks, failures = append(tasks, loaded...), append(failures, err)
	}
	if selection.All {
		tasks = withoutSuitesTests(tasks)
	}
	failure := errors.Join(append(failures, checkIDs(tasks))...)
	if failure == nil {
		tasks, failure = p.atLines(tasks, selection)
	}
	found := tasks
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(u Task) bool { return len(selection.Tags) > 0 && !included(u) || excluded(u) })
	if failure != nil {
		return tasks, failure
	}
	if len(tasks) == 0 && len(found) > 0 {
		return nil, noTagMatched(found)
	}
	if len(tasks) == 0 {
		if err := p.onlyFlows(); err != nil && len(files) == 0 {
			return nil, err
		}
		return nil, fault.Refused("%w", ErrNoTests).Remedy("A test is a YAML file with a name and steps, or a scenario of a .feature file. Check the paths and workspace.testMatch.")
	}
	return shard(tasks, selection.Shard)
}

// ErrNoTests is the cause of Discover's error when nothing was selected.
var ErrNoTests = errors.New("no test matched")

func (p *Project) loadTasks(path string) ([]Task, error) {
	if IsFeature(path) {
		tests, err := p.loadFeature(path, nil)
		return loneTasks(tests), err
	}
	tree, err := p.readYAML(path)
	if err != nil {
		return nil, err
	}
	return p.buildTasks(path, tree)
}

func (p *Project) buildTasks(path string, tree *yamltree.Node) ([]Task, error) {
	if tree.Get("steps") == nil && (tree.Get("tests") != nil || p.isSuite(path)) {
		task, err := p.buildSuite(tree)
		if err != nil {
			return nil, err
		}
		return []Task{task}, nil
	}
	tests, err := p.buildTests(path, tree, nil)
	return loneTasks(tests), err
}

func loneTasks(tests []*Test) []Task {
	tasks := make([]Task, len(tests))
	for i := range tests {
		tasks[i].Tests = tests[i : i+1 : i+1]
	}
	return tasks
}

func (p *Project) findFiles(selection Selection) ([]string, error) {
	paths := selection.Paths
	if len(paths) == 0 {
		paths = []string{p.Root}
	}
	var files []string
	seen := map[string]bool{}
	for _, name := range paths {
		name, _ = CutLines(name)
		found, err := p.filesAt(name, selection)
		if err != nil {
			return nil, err
		}
		for _, path := range found {
			if !seen[path] {
				seen[path], files = true, append(files, path)
			}
		}
	}
	return files, nil
}

func (p *Project) filesAt(name string, selection Selection) ([]string, error) {
	path, err := p.resolve(p.dir, name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		files, err := p.walk(path, selection, p.Config.Workspace.TestMatch)
		if len(files) == 0 && err == nil && path != p.Root {
			return p.walk(path, selection, nil) // a named folder that testMatch does not cover
		}
		return files, err
	case err == nil && len(selection.Paths) > 1 && p.reserved(path):
		return nil, nil // the shell expanded *.yaml
	case err == nil || isLink(path):
		return []string{path}, nil
	case !strings.ContainsAny(name, "*?[{"):
		return nil, fault.Refused("%s: %w", name, fs.ErrNotExist)
	}
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(name))
	if base, err = p.resolve(p.dir, base); err != nil {
		return nil, err
	}
	files, err := p.walk(base, Selection{All: !selection.Suites && strings.Contains(pattern, "suite") || selection.All, Suites: selection.Suites}, nil)
	files = slices.DeleteFunc(files, func(path string) bool {
		relative, _ := filepath.Rel(base, path)
		return !doublestar.MatchUnvalidated(pattern, filepath.ToSlash(relative)) && !doublestar.MatchUnvalidated(pattern+"/**", filepath.ToSlash(relative))
	})
	if len(files) == 0 && err == nil {
		return nil, fault.Refused("%w %s", ErrNoTests, name)
	}
	return files, err
}

// walk lists the selected files under dir. Without testMatch, tests are known by their content.
func (p *Project) walk(dir string, selection Selection, testMatch []string) ([]string, error) {
	var tests, suites, shared []string
	var failures error
	for path, err := range p.yamlFiles(dir, 0) {
		switch {
		case err != nil:
			failures = errors.Join(failures, err)
		case sharedName.MatchString(path):
			shared = append(shared, path)
		case p.reserved(path):
		case p.matches(p.Config.Workspace.TestPathIgnore, path):
			p.ignored.Store(path, true)
		case p.isSuite(path) && !p.sniff(path).steps:
			suites = append(suites, path)
		case p.matches(testMatch, path) || len(testMatch) == 0 && p.sniff(path).mayBeTest():
			tests = append(tests, path)
			p.ignored.Delete(path)
		default:
			p.ignored.Store(path, true)
		}
	}
	p.sentencesAmong(dir, slices.Values(shared))
	switch {
	case selection.All:
		return append(suites, tests...), failures
	case selection.Suites || len(tests) == 0:
		return suites, failures
	}
	return tests, failures
}

// reserved reports whether a file has the name of another kind of ours. A test that is called hooks.yaml is still a test.
func (p *Project) reserved(path string) bool {
	name := filepath.Base(path)
	return neverATest.MatchString(name) || notATest.MatchString(name) && !p.sniff(path).named()
}

// Ignored lists the YAML files that Discover has left out so far, and that no test uses.
func (p *Project) Ignored() []string {
	files := []string{}
	for path := range p.ignored.Range {
		if _, used := p.sources.Load(path); !used {
			files = append(files, p.relative(path.(string)))
		}
	}
	slices.Sort(files)
	return files
}

// HasConfig reports whether dir is another project, whose tests need its own config and guard.
func HasConfig(dir string) bool {
	return slices.ContainsFunc(configNames, func(name string) bool { return exists(filepath.Join(dir, name)) })
}

func (p *Project) namesFolder(name string) bool {
	patterns := slices.Concat(p.Config.Workspace.TestMatch, p.Config.Workspace.SuiteMatch)
	return slices.ContainsFunc(patterns, func(pattern string) bool { return strings.Contains(pattern, name+"/") })
}

func (p *Project) isSuite(path string) bool {
	return strings.Contains(filepath.Base(path), ".suite.") || p.matches(p.Config.Workspace.SuiteMatch, path)
}

// matches applies globs in order; one that starts with ! takes files out again.
func (p *Project) matches(patterns []string, path string) (matched bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := doublestar.Match(strings.TrimPrefix(pattern, "./"), p.relative(path)); ok {
			matched = !negated
		}
	}
	return matched
}
