package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
)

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
	if full, err = p.Inside(name); err != nil {
		return "", "", err
	}
	file = p.relative(full)
	linked, _ := filepath.Rel(followLinks(p.Root), followLinks(full)) // Inside has related them
	names := []string{file, filepath.ToSlash(linked)}
	if slices.ContainsFunc(names, func(name string) bool { return !p.mayNameTest(name) }) || p.isSuite(full) {
		return "", "", fault.Refused("%q cannot be a test's file", name).
			Remedy("Use a name such as tests/login.yaml, outside hidden folders. Configs, locks, hooks, suites, data and shared steps are not tests.")
	}
	if exists(full) && !p.matches(p.Config.Workspace.TestMatch, full) && !p.sniff(full).mayBeTest() {
		return "", "", fault.Refused("%s exists and is not a test", file).Remedy("Choose another name.")
	}
	return full, file, nil
}

func (p *Project) mayNameTest(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	if extension != ".yaml" && extension != ".yml" || notATest.MatchString(path.Base(file)) || filepath.Join(p.Root, file) == p.ConfigFile {
		return false
	}
	return !slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && !p.namesFolder(part) || slices.Contains(skippedDirs, part)
	})
}

// Discovers reports whether a run with no paths would find a test in that file.
func (p *Project) Discovers(file string) bool {
	patterns := p.Config.Workspace.TestMatch
	return len(patterns) == 0 || p.matches(patterns, filepath.Join(p.Root, file))
}
