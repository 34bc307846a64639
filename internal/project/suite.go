package project

import (
	"cmp"

	"tapfarm/internal/project/internal/yamltree"
)

// Task is what is given to one device: a suite's tests in order, or one test.
type Task struct {
	// Suite is nil for a lone test.
	Suite *Suite
	Tests []*Test
}

// Suite runs its tests in one session. Its target, context, tags and `use` are already in each of them.
type Suite struct {
	ID, Name        string
	File            string
	Target, Context string
	Tags            []string
	// Use is the config's and the suite's, for the session.
	Use Use
	Hooks

	use *yamltree.Node
}

type suiteFile struct {
	commonKeys `yaml:",inline"`
	ID         string       `yaml:"suite-id" doc:"Without it, the file's path."`
	Tests      []suiteEntry `yaml:"tests" required:"true"`
}

type suiteEntry struct {
	Test string `yaml:"test" required:"true" short:"true" doc:"A test file, from the project's root."`
	ID   string `yaml:"id" doc:"The test's id, if its file has none."`
}

func (p *Project) buildSuite(tree *yamltree.Node) (task Task, err error) {
	var file suiteFile
	if err := p.decode(tree, "", &file); err != nil {
		return task, err
	}
	if len(file.Tests) == 0 {
		return task, tree.Refuse("the suite has no tests")
	}
	suite := &Suite{
		ID: cmp.Or(file.ID, tree.File), Name: file.Name, File: tree.File,
		Target: file.Target, Context: file.Context, Tags: file.Tags, use: file.Use,
	}
	if suite.Use, err = p.mergeUse(file.Use); err != nil {
		return task, err
	}
	if suite.Hooks, err = p.hooksOf(tree, file.commonKeys); err != nil {
		return task, err
	}
	task.Suite = suite
	for i, entry := range file.Tests {
		tests, err := p.loadTest(entry.Test, suite)
		if err != nil {
			return task, itemAt(tree.Get("tests"), i).Refuse("%w", err)
		}
		if entry.ID != "" && tests[0].ID == tests[0].File {
			tests[0].ID = entry.ID
		}
		task.Tests = append(task.Tests, tests...)
	}
	return task, nil
}
