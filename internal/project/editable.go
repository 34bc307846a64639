package project

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

var sharedName = regexp.MustCompile(`(?i)\.steps\.ya?ml$`)

// Inside makes absolute a path from the root that a page or an assistant sent, and refuses one that leaves the project.
func (p *Project) Inside(name string) (string, error) {
	full, err := p.Path(name)
	if err == nil && (!within(p.Root, full) || !within(followLinks(p.Root), followLinks(full))) {
		err = fault.Refused("%q is outside the project", name).Remedy("Name it from the project's folder, such as tests/login.yaml.")
	}
	return full, err
}

// TestPath is Inside for a file that holds a test or could. It refuses any other, so that
// an editor of tests can neither read nor replace a config, a lock or a CI pipeline.
func (p *Project) TestPath(name string) (full, file string, err error) {
	return p.editablePath(name, false)
}

// SourcePath is TestPath for an editor that also takes suites and shared steps.
func (p *Project) SourcePath(name string) (full, file string, err error) {
	return p.editablePath(name, true)
}

func (p *Project) editablePath(name string, anySource bool) (full, file string, err error) {
	if full, err = p.Inside(name); err != nil {
		return "", "", err
	}
	file = p.relative(full)
	linked, _ := filepath.Rel(followLinks(p.Root), followLinks(full)) // Inside has related them
	names := []string{file, filepath.ToSlash(linked)}
	if anySource && !slices.ContainsFunc(names, func(name string) bool { return !p.mayNameSuiteOrSteps(name) }) {
		return full, file, nil
	}
	if slices.ContainsFunc(names, func(name string) bool { return !p.mayNameTest(name) }) || p.isSuite(full) {
		return "", "", fault.Refused("%q cannot be a test's file", name).
			Remedy("Use a name such as tests/login.yaml, outside hidden folders. Configs, locks, hooks, suites, data and shared steps are not tests.")
	}
	if exists(full) && !p.matches(p.Config.Workspace.TestMatch, full) && !p.sniff(full).mayBeTest() {
		return "", "", fault.Refused("%s exists and is not a test", file).Remedy("Choose another name.")
	}
	return full, file, nil
}

func (p *Project) mayNameSuiteOrSteps(file string) bool {
	if sharedName.MatchString(file) {
		return p.mayNameTest(path.Join(path.Dir(file), "test.yaml"))
	}
	if !p.mayNameTest(file) {
		return false
	}
	full := filepath.Join(p.Root, file)
	return p.isSuite(full) || p.sniff(full).shared()
}

// Source is what an editor's file holds: tasks to run, or else steps for tests to include.
type Source struct {
	Tasks  []Task
	Shared []Step
}

// ParseSource reads the unsaved content of a test, a suite or shared steps. A parameter with no default stands as its name.
func (p *Project) ParseSource(file string, content []byte) (source Source, err error) {
	if IsFeature(file) {
		tests, err := p.parseFeature(file, content)
		return Source{Tasks: loneTasks(tests)}, err
	}
	full, tree, err := p.parseUnsaved(file, content)
	if err != nil {
		return source, err
	}
	if !sharedName.MatchString(file) && tree.Get("params") == nil && (tree.Get("name") != nil || !p.included(file)) {
		source.Tasks, err = p.buildTasks(full, tree)
		return source, err
	}
	shared, err := p.decodeSteps(tree)
	if err != nil {
		return source, err
	}
	in := scope{params: map[string]string{}, includes: []string{full}}
	for name, fallback := range shared.Params {
		if in.params[name] = name; fallback != nil {
			in.params[name] = fallback.Text
		}
	}
	reader := stepReader{project: p, shared: map[string]*stepsFile{}}
	err = reader.readFile(shared.Steps, shared.bodyKeys, in)
	return Source{Shared: reader.steps}, err
}

// included reports whether some test takes steps from that file.
func (p *Project) included(file string) bool {
	tests, _ := p.EveryTest()
	return slices.ContainsFunc(tests, func(test *Test) bool {
		return test.File != file && slices.ContainsFunc(test.Steps, func(step Step) bool { return step.File == file })
	})
}

func (p *Project) mayNameTest(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	if extension != ".yaml" && extension != ".yml" && !IsFeature(file) || notATest.MatchString(path.Base(file)) || filepath.Join(p.Root, file) == p.ConfigFile {
		return false
	}
	return !slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && !p.namesFolder(part) || slices.Contains(skippedDirs, part)
	})
}

// Discovers reports whether a run with no paths would find a test in that file.
func (p *Project) Discovers(file string) bool {
	patterns := p.Config.Workspace.TestMatch
	path := filepath.Join(p.Root, file)
	return (len(patterns) == 0 || p.matches(patterns, path)) && !p.matches(p.Config.Workspace.TestPathIgnore, path)
}
