package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project/internal/feature"
	"tapfarm/internal/project/internal/yamltree"
)

// Scenario is where a test stands in a Gherkin file.
type Scenario struct {
	Feature, FeatureKeyword, Description string
	FeatureLine                          int
	Rule, Keyword                        string
	// Line is the row's, for an outline.
	Line int
}

// Origin is a step as a feature has it, or as a test says a sentence of shared steps. Several Steps may come from one.
type Origin struct {
	Keyword, Text, File string
	Line                int
	Background          bool
	// Only the first of its Steps has the Rows and the DocString.
	Rows      [][]string
	DocString *string
}

// IsFeature reports whether a file's name is that of a Gherkin file.
func IsFeature(file string) bool { return strings.EqualFold(filepath.Ext(file), ".feature") }

func (p *Project) loadFeature(path string, suite *Suite) ([]*Test, error) {
	text, err := p.readText(path)
	if err != nil {
		return nil, err
	}
	p.noteSource(path)
	return p.buildFeature(path, text, suite)
}

func (p *Project) parseFeature(file string, content []byte) ([]*Test, error) {
	path, err := p.Path(file)
	if err != nil {
		return nil, err
	}
	if content, err = textfile.Decode(content); err != nil {
		return nil, fault.Refused("%s: %w", file, err)
	}
	tests, err := p.buildFeature(path, content, nil)
	return someScenario(file, tests, err)
}

// buildFeature makes a test of each scenario, by way of the tree that a YAML test would have.
func (p *Project) buildFeature(path string, text []byte, suite *Suite) (tests []*Test, _ error) {
	file := p.relative(path)
	if len(text) > yamltree.MaxBytes {
		return nil, yamltree.TooLarge(file, text[:yamltree.MaxBytes])
	}
	parsed, err := feature.Parse(file, text)
	if err != nil {
		return nil, err
	}
	for _, scenario := range parsed.Scenarios {
		b := scenarioBuilder{project: p, file: file, vars: map[string]string{}, lines: map[int]*feature.Step{}, faults: map[int]string{}}
		test, err := b.build(path, scenario, suite)
		if err != nil {
			return nil, err
		}
		test.ID, test.lines = fmt.Sprintf("%s[%s]", file, scenario.Label), scenario.Lines
		test.Scenario = &Scenario{
			Feature: cmp.Or(parsed.Name, file), FeatureKeyword: parsed.Keyword, Description: parsed.Description, FeatureLine: parsed.Line,
			Rule: scenario.Rule, Keyword: scenario.Keyword, Line: scenario.Line,
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// someScenario refuses a feature that was named for a use and has no scenario.
func someScenario(file string, tests []*Test, err error) ([]*Test, error) {
	if err == nil && len(tests) == 0 {
		return nil, fault.Refused("%s:1: the file has no scenario", file)
	}
	return tests, err
}

type scenarioBuilder struct {
	project *Project
	file    string
	// vars holds the values that cannot stand in quotes.
	vars map[string]string
	// lines has the step that each line belongs to, and faults says why some cannot be run.
	lines  map[int]*feature.Step
	faults map[int]string
}

func (b *scenarioBuilder) scalar(text string, line int) *yamltree.Node {
	return &yamltree.Node{Kind: yamltree.Scalar, Text: text, File: b.file, Line: line}
}

func (b *scenarioBuilder) keys(line int, values map[string]*yamltree.Node) *yamltree.Node {
	node := &yamltree.Node{Kind: yamltree.Map, File: b.file, Line: line}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		node.Entries = append(node.Entries, yamltree.Entry{Key: key, Line: line, Value: values[key]})
	}
	return node
}

func (b *scenarioBuilder) build(path string, scenario feature.Scenario, suite *Suite) (*Test, error) {
	keys := map[string]*yamltree.Node{"name": b.scalar(scenario.Name, scenario.Line)}
	add := func(key string, items ...*yamltree.Node) {
		keys[key] = cmp.Or(keys[key], &yamltree.Node{Kind: yamltree.List, File: b.file, Line: scenario.Line})
		keys[key].Items = append(keys[key].Items, items...)
	}
	for _, tag := range scenario.Tags {
		add("tags", b.scalar(tag, scenario.Line))
		if name, ok := strings.CutPrefix(tag, "target:"); ok {
			keys["target"] = b.scalar(name, scenario.Line)
		} else if name, ok := strings.CutPrefix(tag, "platform:"); ok {
			add("platforms", b.scalar(name, scenario.Line))
		}
	}
	for i := range scenario.Steps {
		nodes, err := b.nodes(&scenario.Steps[i])
		if err != nil {
			return nil, err
		}
		add("steps", nodes...)
	}
	if len(scenario.Steps) == 0 {
		add("steps", b.scalar("-", scenario.Line)) // a YAML test needs one, and it is taken out below
	}
	tests, err := b.project.buildTests(path, b.keys(scenario.Line, keys), suite)
	if err != nil {
		return nil, err
	}
	test := tests[0]
	if test.Vars = b.vars; len(scenario.Steps) == 0 {
		test.Steps = nil
	}
	test.Platforms = slices.Compact(slices.Sorted(slices.Values(test.Platforms)))
	b.annotate(test.Steps)
	return test, nil
}

// nodes are the steps of a YAML test that a Gherkin step stands for.
func (b *scenarioBuilder) nodes(step *feature.Step) (nodes []*yamltree.Node, _ error) {
	b.lines[step.Line] = step
	whole := b.scalar(step.WithDocString(b.quote), step.Line)
	failing := func(why string) ([]*yamltree.Node, error) {
		b.faults[step.Line] = why
		return []*yamltree.Node{b.scalar("-", step.Line)}, nil
	}
	switch {
	case step.Unfilled != "":
		return failing(step.Unfilled + " is not a column of the outline's Examples")
	case whole.Text == "":
		return failing("the step is empty")
	case len(step.Table) == 0:
		return []*yamltree.Node{whole}, nil
	}
	answer, _, err := b.project.sentenceFor(whole, whole.Text, nil)
	if err != nil {
		return nil, err
	}
	if answer != nil {
		records, err := step.Records(answer.params)
		if err != nil {
			return failing(err.Error())
		}
		for _, record := range records {
			with := map[string]*yamltree.Node{}
			for name, value := range record {
				with[name] = b.scalar(value, step.Line)
			}
			nodes = append(nodes, b.keys(step.Line, map[string]*yamltree.Node{"step": whole, "with": b.keys(step.Line, with)}))
		}
		return nodes, nil
	}
	if step.DocString != nil {
		return failing("a step takes a table or a doc string, and not both")
	}
	lines, err := step.TableSteps(b.quote)
	if err != nil {
		return failing(err.Error())
	}
	for _, line := range lines {
		b.lines[line.At], nodes = step, append(nodes, b.scalar(line.Text, line.At))
	}
	return nodes, nil
}

// maxQuoted keeps a long text from passing the limit on a step's length.
const maxQuoted = 500

func (b *scenarioBuilder) quote(value string) string {
	if len(value) <= maxQuoted && !strings.ContainsAny(value, "\"“”\n") {
		return `"` + value + `"`
	}
	// A variable's value is never read as a template, so the templates stay in the step.
	text, templates := "", append(templatePattern.FindAllString(value, -1), "")
	for i, part := range templatePattern.Split(value, -1) {
		if part != "" {
			name := "TEXT_" + strconv.Itoa(len(b.vars)+1)
			b.vars[name], text = part, text+"{{env:"+name+"}}"
		}
		text += templates[i]
	}
	return `"` + text + `"`
}

// annotate gives each step what its line of the feature says of it.
func (b *scenarioBuilder) annotate(steps []Step) {
	var last *feature.Step
	for i := range steps {
		step, line := &steps[i], steps[i].Line
		if step.Origin != nil {
			line = step.Origin.Line
		}
		written := b.lines[line]
		step.Check = written.Check
		step.Origin = &Origin{Keyword: written.Keyword, Text: written.Text, File: b.file, Line: written.Line, Background: written.Background}
		if written != last {
			last, step.Origin.DocString = written, written.DocString
			for _, row := range written.Table {
				step.Origin.Rows = append(step.Origin.Rows, row.Cells)
			}
		}
		if step.File == b.file {
			if step.Raw = written.Raw; len(written.Table) > 0 {
				step.Raw = ""
			}
		}
		if why := b.faults[line]; why != "" {
			step.Fault, step.Text = why, written.Text
		}
	}
}

var featureLine = regexp.MustCompile(`(?i)^(.+\.feature)((?::\d+)+)$`)

// CutLines splits Cucumber's "checkout.feature:12:30", which names the scenarios at those lines.
func CutLines(name string) (file string, lines []string) {
	if parts := featureLine.FindStringSubmatch(name); parts != nil {
		return parts[1], strings.Split(parts[2][1:], ":")
	}
	return name, nil
}

// atLines keeps the scenarios that paths name by line, and all of a file that is also named in another way.
func (p *Project) atLines(tasks []Task, selection Selection) ([]Task, error) {
	wanted, whole := map[string]map[*Test]bool{}, []string{}
	for _, name := range selection.Paths {
		file, lines := CutLines(name)
		if lines == nil {
			whole = append(whole, name)
		}
		path, _ := p.resolve(p.dir, file) // it has been found already
		for _, line := range lines {
			if wanted[path] == nil {
				wanted[path] = map[*Test]bool{}
			}
			if !markAt(tasks, path, line, wanted[path]) {
				return nil, fault.Refused("%s:%s: no scenario starts at that line", file, line).Remedy("Name the line of a scenario, a rule, examples or one of their rows.")
			}
		}
	}
	if selection.Paths = whole; len(wanted) > 0 && len(whole) > 0 {
		files, _ := p.findFiles(selection) // the same
		for _, path := range files {
			delete(wanted, path)
		}
	}
	return slices.DeleteFunc(tasks, func(task Task) bool {
		some := wanted[task.Tests[0].Path]
		return task.Suite == nil && some != nil && !some[task.Tests[0]]
	}), nil
}

func markAt(tasks []Task, path, line string, marked map[*Test]bool) (found bool) {
	number, _ := strconv.Atoi(line) // one that is too large names no line
	for _, task := range tasks {
		if test := task.Tests[0]; task.Suite == nil && slices.Contains(test.lines, number) && test.Path == path {
			marked[test], found = true, true
		}
	}
	return found
}

// replaceInFeature replaces a clause in a step's own line, which must still end in the step.
func replaceInFeature(source []byte, step Step, clause, newClause string) []byte {
	from, to := 0, len(source)
	ends := lineEnd.FindAllIndex(source, step.Line)
	if len(ends) == step.Line {
		to, ends = ends[step.Line-1][0], ends[:step.Line-1]
	}
	if len(ends) > 0 {
		from = ends[len(ends)-1][1]
	}
	line := strings.TrimRight(string(source[from:to]), " \t")
	keyword, holds := strings.CutSuffix(line, step.Raw)
	if !holds || strings.ContainsAny(newClause, "\r\n") {
		return nil
	}
	return slices.Concat(source[:from], []byte(keyword+strings.Replace(step.Raw, clause, newClause, 1)), source[from+len(line):])
}
