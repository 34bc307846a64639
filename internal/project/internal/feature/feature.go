// Package feature reads a Gherkin file into scenarios: backgrounds are written
// out, and each row of an outline is a scenario of its own.
package feature

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"tapfarm/internal/base/fault"
)

// Limits on one file, with its backgrounds and outlines written out.
const (
	maxScenarios = 10_000
	maxTextBytes = 32 << 20
	// stepBytes is what a step or a cell counts for beside its text, so that the limit also holds for many short ones.
	stepBytes = 200
)

// Feature is one file.
type Feature struct {
	Keyword, Name, Description string
	Line                       int
	Scenarios                  []Scenario
}

// Scenario is one test.
type Scenario struct {
	// Label is unique in the file, and stays the same when lines move.
	Label, Keyword, Name, Rule string
	// Line is that of the row for an outline. Lines has each line that names the scenario: its own, its Examples', its outline's and its rule's.
	Line  int
	Lines []int
	// Tags have no @.
	Tags  []string
	Steps []Step
}

// Step is one line that starts with a keyword, and what stands under it.
type Step struct {
	// Text has the values of the outline's row, and Raw their names.
	Keyword, Text, Raw string
	Line               int
	Background         bool
	// Check is set for a Then, and for the steps that continue it.
	Check     bool
	Table     []Row
	DocString *string
	// Unfilled is a <name> of an outline that its Examples lack.
	Unfilled string
}

// Row is one line of a table.
type Row struct {
	Line  int
	Cells []string
}

// Parse reads UTF-8 text. A file with only comments has no scenarios.
func Parse(file string, text []byte) (*Feature, error) {
	source, err := newSource(file, text)
	if err != nil {
		return nil, err
	}
	parsed, err := source.parse()
	if parsed == nil {
		return &Feature{}, err
	}
	c := compiler{source: source, labels: map[string]bool{}}
	children := make([]*messages.RuleChild, 0, len(parsed.Children))
	var rules []*messages.Rule
	for _, child := range parsed.Children {
		if children = append(children, &messages.RuleChild{Background: child.Background, Scenario: child.Scenario}); child.Rule != nil {
			rules = append(rules, child.Rule)
		}
	}
	// Gherkin has a feature's own scenarios before its rules.
	outer, err := c.children(Scenario{Tags: tagsOf(nil, parsed.Tags)}, children)
	for i := 0; i < len(rules) && err == nil; i++ {
		inner := outer
		inner.Rule, inner.Tags, inner.Lines = rules[i].Name, tagsOf(outer.Tags, rules[i].Tags), []int{int(rules[i].Location.Line)}
		_, err = c.children(inner, rules[i].Children)
	}
	return &Feature{
		Keyword: parsed.Keyword, Name: parsed.Name, Description: strings.TrimSpace(parsed.Description), Line: int(parsed.Location.Line), Scenarios: c.scenarios,
	}, err
}

type compiler struct {
	*source
	scenarios []Scenario
	labels    map[string]bool
	bytes     int
}

// children adds the scenarios of a feature or a rule, and returns base with the background's steps.
func (c *compiler) children(base Scenario, children []*messages.RuleChild) (Scenario, error) {
	for _, child := range children {
		if child.Background != nil {
			steps := c.steps(child.Background.Steps, nil)
			for i := range steps {
				steps[i].Background = true
			}
			base.Steps = slices.Concat(base.Steps, steps)
		}
		if child.Scenario != nil {
			if err := c.scenario(base, child.Scenario); err != nil {
				return base, err
			}
		}
	}
	return base, nil
}

func (c *compiler) scenario(base Scenario, written *messages.Scenario) error {
	base.Keyword, base.Name, base.Line = written.Keyword, cmp.Or(written.Name, written.Keyword), int(written.Location.Line)
	base.Tags, base.Lines = tagsOf(base.Tags, written.Tags), append(slices.Clip(base.Lines), base.Line)
	base.Label = c.unique(base.Name)
	if len(written.Examples) == 0 {
		var values map[string]string
		if slices.Contains(c.dialect.ScenarioOutlineKeywords(), written.Keyword) {
			values = map[string]string{} // an outline that has lost its Examples
		}
		return c.add(base, written.Steps, values)
	}
	rows := 0
	for _, examples := range written.Examples {
		for _, row := range examples.TableBody {
			values := map[string]string{}
			for i, name := range slices.Backward(examples.TableHeader.Cells) {
				values[name.Value] = row.Cells[i].Value
			}
			rows++
			one, label := base, cmp.Or(values["case"], values["Case"], strconv.Itoa(rows))
			one.Label, one.Name = c.unique(base.Label+" #"+label), fmt.Sprintf("%s [%s]", c.fill(base.Name, values, new(string)), label)
			one.Line, one.Tags = int(row.Location.Line), tagsOf(base.Tags, examples.Tags)
			one.Lines = append(slices.Clip(base.Lines), int(examples.Location.Line), one.Line)
			if err := c.add(one, written.Steps, values); err != nil {
				return err
			}
		}
	}
	if rows == 0 {
		return c.add(base, nil, nil) // it is reported as skipped, and not left out
	}
	return nil
}

func (c *compiler) add(scenario Scenario, steps []*messages.Step, values map[string]string) error {
	if len(steps) == 0 {
		scenario.Steps = nil // a background alone tests nothing
	}
	for _, step := range scenario.Steps {
		c.bytes += stepBytes + len(step.Text)
		for _, row := range step.Table {
			c.bytes += stepBytes * len(row.Cells)
		}
	}
	c.bytes += stepBytes * len(scenario.Tags)
	scenario.Steps = slices.Concat(scenario.Steps, c.steps(steps, values))
	if c.scenarios = append(c.scenarios, scenario); len(c.scenarios) > maxScenarios || c.bytes > maxTextBytes {
		return fault.Refused("%s:%d: with its outlines written out, the file passes the limit of %d scenarios or %d MB", c.file, scenario.Line, maxScenarios, maxTextBytes>>20).
			Remedy("Split the file.")
	}
	return nil
}

// unique numbers a label that the file has already, also in another letter case, since labels name files.
func (c *compiler) unique(label string) string {
	unique := label
	for n := 2; c.labels[strings.ToLower(unique)]; n++ {
		unique = fmt.Sprintf("%s (%d)", label, n)
	}
	c.labels[strings.ToLower(unique)] = true
	return unique
}

// steps fills in the values of an outline's row. They are nil outside an outline.
func (c *compiler) steps(written []*messages.Step, values map[string]string) []Step {
	steps, check := make([]Step, len(written)), false
	for i, one := range written {
		switch one.KeywordType {
		case messages.StepKeywordType_OUTCOME:
			check = true
		case messages.StepKeywordType_CONTEXT, messages.StepKeywordType_ACTION:
			check = false
		default: // And, But and * go on as the step before
		}
		step := &steps[i]
		*step = Step{Keyword: one.Keyword, Raw: one.Text, Line: int(one.Location.Line), Check: check}
		step.Text = strings.TrimSpace(c.fill(one.Text, values, &step.Unfilled))
		if one.DocString != nil {
			step.DocString = new(c.fill(one.DocString.Content, values, new(string))) // markup is no placeholder
		}
		if one.DataTable != nil {
			step.Table = c.table(one.DataTable, values, &step.Unfilled)
		}
	}
	return steps
}

func (c *compiler) table(written *messages.DataTable, values map[string]string, unfilled *string) (rows []Row) {
	for _, line := range written.Rows {
		row := Row{Line: int(line.Location.Line)}
		for _, cell := range line.Cells {
			row.Cells = append(row.Cells, c.fill(cell.Value, values, unfilled))
		}
		if strings.Join(row.Cells, "") != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

var (
	placeholder = regexp.MustCompile(`<[^<>\n]+>`)
	columnName  = regexp.MustCompile(`^<[\pL_][\pL\pN_ .-]*>$`)
)

// fill replaces each <name> once, so that a value is never read as another name.
func (c *compiler) fill(text string, values map[string]string, unfilled *string) string {
	if c.bytes += stepBytes + len(text); values == nil {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		value, known := values[written[1:len(written)-1]]
		if !known && columnName.MatchString(written) {
			*unfilled = written
		}
		if c.bytes += len(value); !known || c.bytes > maxTextBytes {
			return written
		}
		return value
	})
}

func tagsOf(inherited []string, tags []*messages.Tag) []string {
	all := slices.Clip(inherited)
	for _, tag := range tags {
		all = append(all, strings.TrimPrefix(tag.Name, "@"))
	}
	return all
}
