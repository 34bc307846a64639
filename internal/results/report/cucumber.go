package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/internal/results/result"
)

type cucumberFeature struct {
	URI         string            `json:"uri"`
	ID          string            `json:"id"`
	Keyword     string            `json:"keyword"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Line        int               `json:"line"`
	Elements    []cucumberElement `json:"elements"`
}

type cucumberElement struct {
	ID          string         `json:"id,omitempty"`
	Type        string         `json:"type"`
	Keyword     string         `json:"keyword"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Line        int            `json:"line"`
	Started     string         `json:"start_timestamp,omitempty"`
	Tags        []cucumberTag  `json:"tags,omitempty"`
	Before      []cucumberStep `json:"before,omitempty"`
	Steps       []cucumberStep `json:"steps"`
	After       []cucumberStep `json:"after,omitempty"`
}

type cucumberTag struct {
	Name string `json:"name"`
}

// cucumberStep is also a hook, which has no words.
type cucumberStep struct {
	Keyword    string              `json:"keyword,omitempty"`
	Name       string              `json:"name,omitempty"`
	Line       int                 `json:"line,omitempty"`
	Rows       []cucumberRow       `json:"rows,omitempty"`
	DocString  *cucumberDocString  `json:"doc_string,omitempty"`
	Match      cucumberMatch       `json:"match"`
	Result     cucumberResult      `json:"result"`
	Output     []string            `json:"output,omitempty"`
	Embeddings []cucumberEmbedding `json:"embeddings,omitempty"`
}

type cucumberRow struct {
	Cells []string `json:"cells"`
}

type cucumberDocString struct {
	Value string `json:"value"`
	Line  int    `json:"line"`
}

type cucumberMatch struct {
	Location string `json:"location"`
}

type cucumberResult struct {
	Status   string        `json:"status"`
	Duration time.Duration `json:"duration"`
	Error    string        `json:"error_message,omitempty"`
}

type cucumberEmbedding struct {
	Type string `json:"mime_type"`
	Data []byte `json:"data"`
}

// Cucumber is the run as Cucumber's JSON report. A YAML test is a scenario of a feature that is named after its file.
func Cucumber(run *result.Run) ([]byte, error) {
	run = withItsError(run)
	features, byFile := []*cucumberFeature{}, map[string]*cucumberFeature{}
	places := map[string]int{}
	for i := range run.Tests {
		places[run.Tests[i].ID]++
	}
	for i := range run.Tests {
		test := &run.Tests[i]
		at := cmp.Or(test.Scenario, &result.Scenario{Feature: test.File, FeatureKeyword: "Feature", FeatureLine: 1, Keyword: "Scenario", Line: 1})
		feature := byFile[test.File]
		if feature == nil {
			feature = &cucumberFeature{URI: test.File, ID: cucumberID(at.Feature), Keyword: at.FeatureKeyword, Name: at.Feature, Description: at.Description, Line: at.FeatureLine}
			features, byFile[test.File] = append(features, feature), feature
		}
		scenario := cucumberElement{Type: "scenario", Keyword: at.Keyword, Name: test.Name, Description: place(test), Line: at.Line}
		if places[test.ID] > 1 { // readers take scenarios of one name and id for retries, and keep only the last
			scenario.Name += " on " + place(test) + " (" + cmp.Or(test.Device, string(test.Platform)) + ")"
		}
		scenario.ID = feature.ID + ";" + cucumberID(scenario.Name)
		scenario.Started = cmp.Or(test.StartedAt, run.StartedAt).UTC().Format("2006-01-02T15:04:05.000Z")
		feature.Elements = append(feature.Elements, scenario.with(test, run.Dir)...)
	}
	data, err := json.MarshalIndent(features, "", "  ")
	return append(data, '\n'), err
}

func cucumberID(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "-")) }

// with fills a scenario in. Its background, if it has one, is an element before it.
func (e cucumberElement) with(test *result.Test, dir string) []cucumberElement {
	for _, tag := range test.Tags {
		e.Tags = append(e.Tags, cucumberTag{"@" + strings.TrimPrefix(tag, "@")})
	}
	background := cucumberElement{Type: "background", Keyword: "Background"}
	e.Steps = []cucumberStep{}
	for _, group := range written(test) {
		if step := cucumberStepOf(group, test, dir); group.Background {
			background.Steps, background.Line = append(background.Steps, step), cmp.Or(background.Line, step.Line-1)
		} else {
			e.Steps = append(e.Steps, step)
		}
	}
	// A scenario's status is that of its steps and hooks, so what ended it outside any step stands as a hook.
	hook := []cucumberStep{{Match: cucumberMatch{fmt.Sprintf("%s:%d", test.File, e.Line)}, Result: cucumberResult{Status: cucumberStatus(test.Verdict), Error: test.Error}}}
	switch {
	case test.Verdict.Green() || test.FailedStep() != nil:
	case len(test.Steps) > 0 && test.Steps[0].Verdict != result.Skipped:
		e.After = hook
	default:
		e.Before = hook
	}
	if len(background.Steps) > 0 {
		return []cucumberElement{background, e}
	}
	return []cucumberElement{e}
}

func cucumberStatus(verdict result.Verdict) string {
	switch {
	case verdict.Green():
		return "passed"
	case verdict == result.Skipped:
		return "skipped"
	}
	return "failed"
}

func cucumberStepOf(group writtenStep, test *result.Test, dir string) cucumberStep {
	first := group.steps[0]
	step := cucumberStep{
		Keyword: cmp.Or(group.Keyword, "* "), Name: group.Text, Line: group.Line,
		Match: cucumberMatch{fmt.Sprintf("%s:%d", cmp.Or(first.File, test.File), first.Line)}, Result: cucumberResult{Status: cucumberStatus(group.verdict())},
	}
	// In a test that passed, a step was skipped by its own `if` or `optional`, and readers would hold that against the scenario.
	if test.Verdict.Green() && group.verdict() == result.Skipped {
		step.Result.Status, step.Output = "passed", []string{"Not needed: its `if` or `optional` left it out"}
	}
	for _, cells := range group.Rows {
		step.Rows = append(step.Rows, cucumberRow{cells})
	}
	if group.DocString != nil {
		step.DocString = &cucumberDocString{*group.DocString, group.Line + 1}
	}
	for _, one := range group.steps {
		step.Result.Duration += time.Duration(one.DurationMs) * time.Millisecond
		for _, heal := range one.Heals {
			step.Output = append(step.Output, "Healed: "+heal)
		}
		if one.Verdict == result.Failed || one.Verdict == result.Error {
			step.Result.Error = Failure(test, dir)
		}
		if !filepath.IsLocal(one.Screenshot) {
			continue
		}
		if image, err := os.ReadFile(filepath.Join(dir, one.Screenshot)); err == nil { // the report stands without it
			step.Embeddings = append(step.Embeddings, cucumberEmbedding{mediaType(one.Screenshot), image})
		}
	}
	return step
}
