package kinds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const maxSpecReport = 64 << 20

// These are the parts of Playwright's JSON report that are read.
type (
	specSuite struct {
		Title  string
		Suites []specSuite
		Specs  []struct {
			Title string
			Line  int
			Tests []specCase
		}
		Errors []specError // at the top only
	}
	specCase struct {
		ProjectName, Status string
		Annotations         []struct{ Type, Description string }
		Results             []specAttempt
	}
	specAttempt struct {
		Duration float64
		Error    specError
		Steps    []struct {
			Title    string
			Duration float64
			Error    *specError
		}
		Attachments []struct{ Name, Path string }
	}
	specError struct {
		Message  string
		Location struct{ Line int }
	}
)

var (
	specVerdicts = map[string]result.Verdict{"expected": result.Passed, "unexpected": result.Failed, "flaky": result.Flaky, "skipped": result.Skipped}
	colourCode   = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

type specReader struct {
	assigned agent.Task
	report   api.Report
}

// readSpecReport gives a result for each case. failure is how Playwright ended.
func readSpecReport(assigned agent.Task, path string, failure error) api.Report {
	r := &specReader{assigned: assigned}
	var top specSuite
	data, err := textfile.Read(path, maxSpecReport)
	if err == nil {
		err = json.Unmarshal(data, &top)
	}
	for _, file := range top.Suites {
		r.readSuite(file, nil)
	}
	// What goes wrong outside a case, such as a syntax error, must not leave the file green.
	whole := r.newTest(assigned.File, assigned.File)
	for _, problem := range top.Errors {
		whole.Error = strings.TrimSpace(whole.Error + "\n" + r.plain(problem.Message))
	}
	switch failed := result.Overall(r.report.Tests) == result.Failed; {
	case whole.Error != "":
	case err != nil || failure != nil && !failed:
		whole.Error = r.plain(cmp.Or(failure, err).Error())
	case len(r.report.Tests) == 0:
		whole.Verdict, whole.Error = result.Skipped, "Playwright found no test in it, with this config"
	default:
		return r.report
	}
	r.report.Tests = append(r.report.Tests, whole)
	return r.report
}

func (r *specReader) newTest(id, name string) result.Test {
	return result.Test{ID: id, Name: name, File: r.assigned.File, Platform: screen.Web, Device: cmp.Or(r.assigned.Job.Browser, "chromium"), Verdict: result.Failed}
}

func (r *specReader) plain(message string) string {
	return strings.ReplaceAll(colourCode.ReplaceAllString(message, ""), r.assigned.Dir+string(filepath.Separator), "")
}

func (r *specReader) readSuite(suite specSuite, titles []string) {
	for _, spec := range suite.Specs {
		name := strings.Join(append(slices.Clip(titles), spec.Title), " › ")
		for _, one := range spec.Tests {
			test := r.newTest(r.assigned.File+" › "+name, name)
			test.Device = cmp.Or(one.ProjectName, test.Device)
			r.readCase(&test, one, spec.Line)
			r.report.Tests = append(r.report.Tests, test)
		}
	}
	for _, inner := range suite.Suites {
		r.readSuite(inner, append(slices.Clip(titles), inner.Title))
	}
}

func (r *specReader) readCase(test *result.Test, one specCase, line int) {
	test.Verdict, test.Attempts = cmp.Or(specVerdicts[one.Status], result.Error), len(one.Results)
	for _, annotation := range one.Annotations {
		if annotation.Type == "case" {
			test.Case = annotation.Description
		}
	}
	for i, attempt := range one.Results {
		test.DurationMs += int64(attempt.Duration)
		last := i == len(one.Results)-1
		if last {
			r.readSteps(test, attempt, line)
		} else {
			test.Warnings = append(test.Warnings, fmt.Sprintf("attempt %d failed", i+1))
		}
		for _, attachment := range attempt.Attachments {
			if path, err := filepath.Rel(r.assigned.Out, attachment.Path); err == nil && filepath.IsLocal(path) {
				r.attach(test, attachment.Name, filepath.ToSlash(path), last)
			}
		}
	}
}

// readSteps takes those made with test.step. A failure outside them gets a step of its own, which has its line.
func (r *specReader) readSteps(test *result.Test, attempt specAttempt, line int) {
	for _, step := range attempt.Steps {
		record := result.Step{Text: step.Title, Line: line, Verdict: result.Passed, DurationMs: int64(step.Duration)}
		if step.Error != nil && test.Verdict == result.Failed {
			record.Verdict, record.Error, record.Line = result.Failed, r.plain(step.Error.Message), cmp.Or(step.Error.Location.Line, line)
		}
		test.Steps = append(test.Steps, record)
	}
	if test.Verdict != result.Failed {
		return
	}
	test.Error = cmp.Or(r.plain(attempt.Error.Message), "it passed, and was expected to fail")
	if test.FailedStep() == nil {
		test.Steps = append(test.Steps, result.Step{Text: test.Name, Line: cmp.Or(attempt.Error.Location.Line, line), Verdict: result.Failed, Error: test.Error})
	}
}

func (r *specReader) attach(test *result.Test, name, path string, last bool) {
	switch step := test.FailedStep(); {
	case name == "video" && last && test.Video == "":
		test.Video = path
	case name == "screenshot" && last && step != nil && step.Screenshot == "":
		step.Screenshot = path
	case name == "error-context": // the page as text, with the values of password fields
	case name == "video" || name == "screenshot" || name == "trace":
		r.report.Evidence = append(r.report.Evidence, api.Evidence{Path: path, Kind: name, Test: test.ID})
	default:
		r.report.Evidence = append(r.report.Evidence, api.Evidence{Path: path, Kind: "attachment", Test: test.ID})
	}
}
