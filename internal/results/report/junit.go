package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/results/result"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	ms        int64
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	Output    string        `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit is the run as XML for CI servers: one suite for each of tapfarm's suites on each device.
func JUnit(run *result.Run) ([]byte, error) {
	run = withItsError(run)
	counts := run.Counts()
	report := junitSuites{junitCounts: junitCounts{"tapfarm", len(run.Tests), counts[result.Failed], counts[result.Error], seconds(run.DurationMs)}}
	suites := map[string]*junitSuite{}
	for i := range run.Tests {
		test := &run.Tests[i]
		name := cmp.Or(test.Suite, "tapfarm") + " on " + place(test)
		if suites[name] == nil {
			suites[name] = &junitSuite{junitCounts: junitCounts{Name: name}, Timestamp: run.StartedAt.UTC().Format(time.DateOnly + "T" + time.TimeOnly)}
			report.Suites = append(report.Suites, suites[name])
		}
		suites[name].add(test, run.Dir)
	}
	out := bytes.NewBufferString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	err := encoder.Encode(report)
	return append(out.Bytes(), '\n'), err
}

// withItsError shows a run that ended early in its cases, which are all that a CI server reads.
// The tests that a cancellation left out become errors. If none is red then, the run is a case of its own.
func withItsError(run *result.Run) *result.Run {
	if run.Error == "" {
		return run
	}
	shown := *run
	shown.Tests = slices.Clone(run.Tests)
	for i := range shown.Tests {
		if shown.Tests[i].Category == result.Cancelled {
			shown.Tests[i].Verdict = result.Error
		}
	}
	if result.Overall(shown.Tests).Severity() < result.Error.Severity() {
		whole := result.Test{Name: "The run as a whole", File: "tapfarm", Platform: "all", Verdict: result.Error, Error: run.Error, Hint: run.Hint}
		if run.WasCancelled() {
			whole.Error, whole.Category = "The run was cancelled", result.Cancelled
		}
		shown.Tests = append(shown.Tests, whole)
	}
	return &shown
}

func (s *junitSuite) add(test *result.Test, dir string) {
	entry := junitCase{Name: test.Name, Classname: test.File + " (" + string(test.Platform) + ")", Time: seconds(test.DurationMs), Output: transcript(test, dir)}
	message, _, _ := strings.Cut(test.Error, "\n")
	problem := &junitProblem{Message: message, Type: string(test.Category), Text: Failure(test, dir)}
	if step := test.FailedStep(); step != nil {
		problem.Type = string(step.Category)
	}
	switch test.Verdict {
	case result.Failed:
		entry.Failure = problem
		s.Failures++
	case result.Error:
		entry.Error = problem
		s.Errors++
	case result.Skipped:
		entry.Skipped = &junitProblem{Message: message}
		s.Skipped++
	}
	s.Tests++
	s.ms += test.DurationMs
	s.Time, s.Cases = seconds(s.ms), append(s.Cases, entry)
}

func transcript(test *result.Test, dir string) string {
	var text strings.Builder
	fmt.Fprintln(&text, "Verdict:", test.Verdict)
	if test.Fallback != "" {
		fmt.Fprintln(&text, test.Fallback)
	}
	for i := range test.Steps {
		step := &test.Steps[i]
		fmt.Fprintln(&text, marks[step.Verdict], oneLine(step.Text))
		for _, heal := range step.Heals {
			fmt.Fprintln(&text, "    healed:", oneLine(heal))
		}
	}
	if step := test.FailedStep(); step != nil && step.Screenshot != "" {
		// Jenkins and GitLab show the file named this way beside the case.
		fmt.Fprintf(&text, "[[ATTACHMENT|%s]]\n", evidencePath(dir, step.Screenshot))
	}
	if test.Native && test.Log != "" {
		fmt.Fprintf(&text, "[[ATTACHMENT|%s]]\n", evidencePath(dir, test.Log))
	}
	return text.String()
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }
