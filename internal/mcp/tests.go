package mcp

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
)

type nothing struct{}

type projectAnswer struct {
	ops.Description
	StepGuide string `json:"stepGuide"`
}

func (c *call) getProject(context.Context, nothing) (projectAnswer, error) {
	return projectAnswer{c.Describe(), ops.StepGuide}, nil
}

type selection struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Test or suite files, folders or globs, from the project's folder. Default: every test."`
	Tags  []string `json:"tags,omitempty" jsonschema:"Only tests with any of these tags."`
}

type listedTest struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	Tags  []string `json:"tags"`
	Steps int      `json:"steps"`
}

type testsAnswer struct {
	Tests    []listedTest `json:"tests"`
	Problems []string     `json:"problems"`
}

func (c *call) listTests(_ context.Context, in selection) (testsAnswer, error) {
	answer := testsAnswer{[]listedTest{}, []string{}}
	paths, err := c.Inside(in.Paths)
	if err != nil {
		return answer, err
	}
	tasks, err := c.Project.Discover(project.Selection{Paths: paths, Tags: in.Tags})
	for _, problem := range fault.Split(err) {
		if !errors.Is(problem, project.ErrNoTests) {
			answer.Problems = append(answer.Problems, problem.Error())
		}
	}
	for _, task := range tasks {
		for _, test := range task.Tests {
			answer.Tests = append(answer.Tests, listedTest{test.Name, test.File, test.Tags, len(test.Steps)})
		}
	}
	return answer, nil
}

type readArguments struct {
	Path string `json:"path" jsonschema:"The test's file, from the project's folder."`
}

type testAnswer struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (c *call) readTest(_ context.Context, in readArguments) (testAnswer, error) {
	test, err := c.ReadTest(in.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return testAnswer{}, fault.Refused("%w", err).Remedy("list_tests gives the paths.")
	} else if err == nil {
		c.revisions.Store(test.File, test.Revision)
	}
	return testAnswer{test.File, test.Content}, err
}

type destination struct {
	Path      string `json:"path,omitempty" jsonschema:"The file, from the project's folder, such as tests/login.yaml. Default: made from the test's name."`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"Replace a test that you have not read, or that has changed since."`
}

// replaces lets a client replace the revision that it has seen, so that it loses nobody's edit.
func (c *call) replaces(to destination) string {
	if to.Overwrite {
		return ops.AnyRevision
	}
	_, file, _ := c.Project.TestPath(to.Path) // the write reports a bad one
	seen, _ := c.revisions.Load(file)
	revision, _ := seen.(string)
	return revision
}

type writeArguments struct {
	destination
	Content string   `json:"content,omitempty" jsonschema:"The whole YAML file. Keys: name, steps, and optionally target, tags, platforms. For a path that ends in .feature, Gherkin."`
	Name    string   `json:"name,omitempty" jsonschema:"The test's name, with steps instead of content."`
	Steps   []string `json:"steps,omitempty" jsonschema:"The test's steps, one sentence each, instead of content."`
	Target  string   `json:"target,omitempty" jsonschema:"With steps: one of the project's targets. Needed only if it has several."`
}

type writtenAnswer struct {
	Saved bool   `json:"saved"`
	Path  string `json:"path"`
	ops.Validation
}

func (c *call) writeTest(_ context.Context, in writeArguments) (_ writtenAnswer, err error) {
	if (in.Content == "") == (len(in.Steps) == 0) {
		return writtenAnswer{}, fault.Refused("give either content, or name and steps")
	}
	if in.Content == "" {
		if in.Content, err = ops.TestText(in.Name, in.Target, in.Steps); err != nil {
			return writtenAnswer{}, err
		}
	}
	if in.Path == "" {
		if tests, _ := c.Project.ParseTest(c.FileFor("new"), []byte(in.Content)); len(tests) > 0 { // the write reports what is wrong
			in.Name = cmp.Or(in.Name, tests[0].Name)
		}
		in.Path = c.FileFor(in.Name)
	}
	return c.written(c.WriteTest(ops.TestEdit{File: in.Path, Content: in.Content, Replaces: c.replaces(in.destination)}))
}

func (c *call) written(written ops.Written, err error) (writtenAnswer, error) {
	switch {
	case errors.Is(err, ops.ErrConflict):
		err = fault.Refused("%w", err).Remedy("Read it with read_test first, pass overwrite, or choose another path.")
	case written.Saved:
		c.revisions.Store(written.File, written.Revision)
	default:
		c.fail(fault.ExitRefused)
	}
	return writtenAnswer{written.Saved, written.File, written.Validation}, err
}

type validateArguments struct {
	Path    string `json:"path,omitempty" jsonschema:"A saved test, folder or glob. With content, the file that it would be saved as."`
	Content string `json:"content,omitempty" jsonschema:"A test's YAML that is not saved."`
	place
}

func (c *call) validateTest(_ context.Context, in validateArguments) (validation ops.Validation, err error) {
	request := c.request(in.place)
	if in.Content != "" {
		validation = c.CheckTest(ops.TestEdit{File: cmp.Or(in.Path, c.FileFor("new")), Content: in.Content, Request: request})
	} else {
		if request.Paths, err = c.Inside([]string{cmp.Or(in.Path, ".")}); err != nil {
			return validation, err
		}
		validation = c.Validate(request)
	}
	if !validation.Valid {
		c.reply.Code = fault.ExitRefused
	}
	return validation, nil
}
