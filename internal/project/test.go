package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/planner/screen"
)

// Test is one runnable test: shared steps are written out, each row of data
// is a Test of its own, and its suite's settings are applied.
type Test struct {
	ID, Name string
	// File is from the project's root, with slashes. Path is absolute.
	File, Path string
	// Target is a key of registry.targets, or "". See Project.Target.
	Target string
	// URL and App are the test's own site or app, which stand for --url and --app.
	URL, App string
	Context  string
	Tags     []string
	// Platforms are where the test asks to run, once on each. Empty leaves that to its target.
	Platforms []screen.Platform
	// Use has meta.timeout in Timeout.Test.
	Use     Use
	Retries int
	Record  bool
	Hooks
	// Vars is the test's row of data. See Project.Variables.
	Vars  map[string]string
	Steps []Step
	// Scenario is set for a test from a feature, and lines has those that name it there.
	Scenario *Scenario
	lines    []int
}

// StepsOn is the steps that apply on a platform.
func (t *Test) StepsOn(platform screen.Platform) []Step {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(s Step) bool {
		return s.Platforms != nil && !slices.Contains(s.Platforms, platform)
	})
}

// Variables is what {{env:}} holds when a test starts: .env, then --var, then the test's row of data.
func (p *Project) Variables(test *Test, flags map[string]string) map[string]string {
	variables := maps.Clone(p.Env)
	maps.Copy(variables, flags)
	if test != nil {
		maps.Copy(variables, test.Vars)
	}
	return variables
}

// commonKeys are those that tests and suites share.
type commonKeys struct {
	Name      string         `yaml:"name" required:"true"`
	Target    string         `yaml:"target" doc:"A key of registry.targets. Optional when there is one."`
	Context   string         `yaml:"context" doc:"Background for the model."`
	Tags      []string       `yaml:"tags"`
	Use       *yamltree.Node `yaml:"use" schema:"Use"`
	Setup     []string       `yaml:"setup" doc:"Ids or names of hooks to run first."`
	Teardown  []string       `yaml:"teardown" doc:"Ids or names of hooks to run last, whatever happened."`
	OnFailure []string       `yaml:"onFailure" doc:"Ids or names of hooks to run after a failure, before teardown."`
	Schema    string         `yaml:"$schema"`
}

type testFile struct {
	commonKeys `yaml:",inline"`
	bodyKeys   `yaml:",inline"`
	ID         string            `yaml:"test-id" doc:"Without it, the file's path."`
	URL        string            `yaml:"url" doc:"The site to test, unless --target, --url or --app names another."`
	App        string            `yaml:"app" doc:"The app's id, or a build from the project's root, unless --target, --url or --app names another."`
	Platform   screen.Platform   `yaml:"platform" enum:"web,android,ios,api"`
	Platforms  []screen.Platform `yaml:"platforms" enum:"web,android,ios,api" doc:"Runs the test once on each."`
	Heal       bool              `yaml:"heal" doc:"false fails a step whose target has drifted."`
	Meta       testMeta          `yaml:"meta"`
	Data       *yamltree.Node    `yaml:"data" schema:"Any" doc:"Rows of variables, or a CSV, .xlsx, JSON or YAML file of them. A workbook may be {file, sheet, dates}. The test runs once for each."`
	Steps      []*yamltree.Node  `yaml:"steps" required:"true" schema:"Step"`
}

type testMeta struct {
	Timeout time.Duration `yaml:"timeout"`
	Retries int           `yaml:"retries" doc:"Runs a failed test again. A later pass is flaky."`
	Record  bool          `yaml:"record"`
}

// LoadTest reads a test file, named from the root. It gives one Test for each row of data, or each scenario.
func (p *Project) LoadTest(file string) ([]*Test, error) {
	return p.loadTest(file, nil)
}

// ParseTest is LoadTest for content that is not saved yet.
func (p *Project) ParseTest(file string, content []byte) ([]*Test, error) {
	if IsFeature(file) {
		return p.parseFeature(file, content)
	}
	path, tree, err := p.parseUnsaved(file, content)
	if err != nil {
		return nil, err
	}
	return p.buildTests(path, tree, nil)
}

func (p *Project) parseUnsaved(file string, content []byte) (path string, tree *yamltree.Node, err error) {
	if path, err = p.Path(file); err != nil {
		return "", nil, err
	}
	if content, err = textfile.Decode(content); err != nil {
		return "", nil, fault.Refused("%s: %w", file, err)
	}
	tree, err = yamltree.Parse(p.relative(path), content)
	return path, tree, err
}

func (p *Project) loadTest(file string, suite *Suite) ([]*Test, error) {
	path, err := p.Path(file)
	if err != nil {
		return nil, err
	}
	if IsFeature(path) {
		tests, err := p.loadFeature(path, suite)
		return someScenario(file, tests, err)
	}
	tree, err := p.readYAML(path)
	if err != nil {
		return nil, err
	}
	return p.buildTests(path, tree, suite)
}

func (p *Project) buildTests(path string, tree *yamltree.Node, suite *Suite) (_ []*Test, err error) {
	if suite == nil {
		suite = &Suite{}
	}
	file := testFile{Heal: true, Meta: testMeta{Record: p.Config.Services.Recording.Enabled}}
	if err := p.decode(tree, "", &file); err != nil {
		return nil, err
	}
	if len(file.Steps) == 0 {
		return nil, tree.Refuse("the test has no steps").Remedy("A test needs a name and a list of steps.")
	}
	test := Test{
		ID: cmp.Or(file.ID, tree.File), Name: file.Name, File: tree.File, Path: path,
		Target:    cmp.Or(suite.Target, file.Target),
		Context:   strings.TrimSpace(suite.Context + "\n" + file.Context),
		Tags:      slices.Concat([]string{}, suite.Tags, file.Tags),
		Platforms: file.Platforms, Retries: file.Meta.Retries, Record: file.Meta.Record,
	}
	if suite.Target == "" {
		test.URL, test.App = file.URL, file.App
	}
	if test.Platforms == nil && file.Platform != "" && suite.Target == "" {
		test.Platforms = []screen.Platform{file.Platform}
	}
	if test.Use, err = p.mergeUse(suite.use, file.Use); err != nil {
		return nil, err
	}
	test.Use.Timeout.Test = cmp.Or(file.Meta.Timeout, test.Use.Timeout.Test)
	if test.Hooks, err = p.hooksOf(tree, file.commonKeys); err != nil {
		return nil, err
	}
	steps := stepReader{project: p, shared: map[string]*stepsFile{}}
	if err := steps.readFile(file.Steps, file.bodyKeys, scope{noHeal: !file.Heal || test.Use.Healing.MaxAttempts == 0}); err != nil {
		return nil, err
	}
	test.Steps = steps.steps
	return p.expandData(test, file.Data)
}

// Hooks are those that a test or a suite lists.
type Hooks struct{ Setup, OnFailure, Teardown []Hook }

func (h Hooks) all() []Hook { return slices.Concat(h.Setup, h.OnFailure, h.Teardown) }

func (p *Project) hooksOf(tree *yamltree.Node, keys commonKeys) (hooks Hooks, err error) {
	if hooks.Setup, err = p.findHooks(tree.Get("setup"), keys.Setup); err == nil {
		hooks.OnFailure, err = p.findHooks(tree.Get("onFailure"), keys.OnFailure)
	}
	if err == nil {
		hooks.Teardown, err = p.findHooks(tree.Get("teardown"), keys.Teardown)
	}
	return hooks, err
}
