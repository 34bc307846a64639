package report

import (
	"cmp"
	"fmt"
	"html"
	"path/filepath"
	"strings"

	"tapfarm/internal/results/result"
)

// maxSummary is half of what GitHub accepts from one step.
const maxSummary = 512 << 10

// GitHubSummary is the run for a job's summary page. It is HTML with no blank
// line inside a block, in which GitHub reads no Markdown.
func GitHubSummary(run *result.Run) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<h3>tapfarm: %s</h3>\n<table>\n<tr><th>Verdict<th>Test<th>Where<th>Time\n", html.EscapeString(Tally(run)))
	for _, green := range []bool{false, true} {
		for i := 0; i < len(run.Tests) && out.Len() < maxSummary; i++ {
			test := &run.Tests[i]
			if (test.Verdict == result.Passed) != green {
				continue
			}
			fmt.Fprintf(&out, "<tr><td>%s %s<td>%s", marks[test.Verdict], test.Verdict, inHTML(test.Name))
			for _, note := range notesOn(test) {
				fmt.Fprintf(&out, "<br><code>%s</code>", inHTML(note.text))
			}
			fmt.Fprintf(&out, "<td>%s<td>%s\n", inHTML(place(test)), Duration(test.DurationMs))
		}
	}
	return out.String() + "</table>\n\n"
}

func inHTML(text string) string { return html.EscapeString(oneLine(text)) }

// note is something about a test that a reviewer should see.
type note struct {
	level, file string
	line        int
	text        string
}

func notesOn(test *result.Test) (notes []note) {
	if test.Fallback != "" {
		notes = append(notes, note{"warning", test.File, 1, test.Fallback})
	}
	for i := range test.Steps {
		step := &test.Steps[i]
		for _, heal := range step.Heals {
			notes = append(notes, note{"warning", cmp.Or(step.File, test.File), step.Line, "Healed: " + heal})
		}
	}
	switch step := test.FailedStep(); {
	case step != nil:
		notes = append(notes, note{"error", cmp.Or(step.File, test.File), step.Line, step.Text + ": " + step.Error})
	case test.Verdict == result.Failed || test.Verdict == result.Error:
		notes = append(notes, note{"error", test.File, 1, test.Error})
	case test.Verdict == result.Flaky:
		notes = append(notes, note{"warning", test.File, 1, "It passed only on a retry."})
	}
	return notes
}

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHubAnnotations is workflow commands that mark failures and heals on their
// lines. root is the project's folder, from the repository's.
func GitHubAnnotations(run *result.Run, root string) string {
	var out strings.Builder
	for i := range run.Tests {
		test := &run.Tests[i]
		for _, n := range notesOn(test) {
			fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n", n.level, commandProperty.Replace(filepath.ToSlash(filepath.Join(root, n.file))),
				n.line, commandProperty.Replace(oneLine(test.Name)+" on "+place(test)), commandData.Replace(printable(n.text)))
		}
	}
	return out.String()
}
