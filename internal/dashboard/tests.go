package dashboard

import (
	"errors"
	"maps"
	"slices"

	"tapfarm/internal/ops"
	"tapfarm/internal/project"
)

type listedTest struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	File  string   `json:"file"`
	Tags  []string `json:"tags"`
	Steps int      `json:"steps"`
	// Line is a scenario's.
	Line int `json:"line,omitempty"`
}

type listedSuite struct {
	Name  string `json:"name"`
	File  string `json:"file"`
	Tests int    `json:"tests"`
}

// listTests lists the sound files beside the faults of the others, so that those can be mended here.
func listTests(c call) (any, error) {
	tests, suites := []listedTest{}, []listedSuite{}
	shared := map[string]map[string]bool{} // the tests that use each file of shared steps
	var faults error
	for _, selection := range []project.Selection{{}, {Suites: true}} {
		tasks, err := c.Project.Discover(selection)
		if !errors.Is(err, project.ErrNoTests) {
			faults = errors.Join(faults, err)
		}
		for _, task := range tasks {
			noteShared(shared, task)
			if task.Suite != nil {
				suites = append(suites, listedSuite{task.Suite.Name, task.Suite.File, len(task.Tests)})
				continue
			}
			for _, test := range task.Tests {
				listed := listedTest{ID: test.ID, Name: test.Name, File: test.File, Tags: append([]string{}, test.Tags...), Steps: len(test.Steps)}
				if test.Scenario != nil {
					listed.Line = test.Scenario.Line
				}
				tests = append(tests, listed)
			}
		}
	}
	return map[string]any{"tests": tests, "suites": suites, "shared": shared, "problems": ops.ProblemsOf(faults), "newFile": c.FileFor("new test")}, nil
}

func noteShared(users map[string]map[string]bool, task project.Task) {
	for _, test := range task.Tests {
		for _, step := range test.Steps {
			if step.File == test.File {
				continue
			}
			if users[step.File] == nil {
				users[step.File] = map[string]bool{}
			}
			users[step.File][test.File] = true
		}
	}
}

func readTest(c call) (any, error) { return c.ReadSource(c.query("file")) }

type edit struct {
	File, Content, Replaces string
	Where                   where
}

func (e edit) asked() ops.TestEdit {
	return ops.TestEdit{File: e.File, Content: e.Content, Replaces: e.Replaces, Draft: true, AnySource: true, Request: e.Where.request()}
}

func checkTest(c call, e edit) (any, error) { return c.CheckTest(e.asked()), nil }

func writeTest(c call, e edit) (any, error) { return c.WriteTest(e.asked()) }

func listTargets(c call) (any, error) {
	config := c.Project.Config
	names := append([]string{}, slices.Sorted(maps.Keys(config.Registry.Targets))...)
	return map[string]any{"names": names, "appState": config.Use.Mobile.AppState}, nil
}
