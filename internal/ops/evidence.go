package ops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const maxEvidenceLog = 50

// Evidence is what a run kept of one step. Any part may be missing.
type Evidence struct {
	Run  string       `json:"runId"`
	Test string       `json:"test"`
	Step *result.Step `json:"step,omitempty"`
	// Screen is the numbered list of the screen that the step failed on, or took its picture of.
	Screen string `json:"screen"`
	// Log is the end of the test's log.
	Log []screen.LogEntry `json:"log"`
	// Screenshot and Video are absolute paths.
	Screenshot string `json:"screenshot,omitempty"`
	Video      string `json:"video,omitempty"`
}

// Evidence finds a test by its name, file or id, or else the worst of the run, and its step by a number from 1, or else the one that failed.
func (w *Workspace) Evidence(runID, name string, number int) (Evidence, error) {
	run, err := w.FinishedRun(runID)
	if err != nil {
		return Evidence{}, err
	}
	tests := slices.DeleteFunc(slices.Clone(run.Tests), func(test result.Test) bool {
		return name != "" && name != test.ID && name != test.File && !strings.EqualFold(name, test.Name)
	})
	if len(tests) == 0 {
		return Evidence{}, fault.Refused("run %s has no test %q", run.ID, name)
	}
	test := slices.MaxFunc(tests, func(a, b result.Test) int { return cmp.Compare(a.Verdict.Severity(), b.Verdict.Severity()) })
	if number < 0 || number > len(test.Steps) {
		return Evidence{}, fault.Refused("%q has steps 1 to %d", test.Name, len(test.Steps))
	}
	kept := func(name string) string {
		if !filepath.IsLocal(name) {
			return ""
		}
		return filepath.Join(run.Dir, name)
	}
	evidence := Evidence{Run: run.ID, Test: test.Name, Step: test.FailedStep(), Log: logEnd(kept(test.Log)), Video: kept(test.Video)}
	if number == 0 && evidence.Step == nil {
		number = len(test.Steps)
	}
	if number > 0 {
		evidence.Step = &test.Steps[number-1]
	}
	if evidence.Step != nil {
		evidence.Screenshot = kept(evidence.Step.Screenshot)
		if seen, err := readScreen(kept(evidence.Step.Screen)); err == nil {
			evidence.Screen = seen.List(4 * screen.ListBudget)
		}
	}
	return evidence, nil
}

func logEnd(path string) []screen.LogEntry {
	log, _ := os.ReadFile(path) // not every test has one
	lines := slices.Collect(bytes.Lines(log))
	entries := []screen.LogEntry{}
	for _, line := range lines[max(0, len(lines)-maxEvidenceLog):] {
		var entry screen.LogEntry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
