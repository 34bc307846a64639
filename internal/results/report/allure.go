package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/results/result"
)

// allureItem is what a test and a step have in common.
type allureItem struct {
	Name        string             `json:"name"`
	Status      string             `json:"status"`
	Details     allureDetails      `json:"statusDetails,omitzero"`
	Stage       string             `json:"stage"`
	Start       int64              `json:"start"`
	Stop        int64              `json:"stop"`
	Steps       []allureItem       `json:"steps"`
	Attachments []allureAttachment `json:"attachments"`
	Parameters  []allurePair       `json:"parameters"`
}

type allureResult struct {
	UUID string `json:"uuid"`
	// HistoryID is the same for a test in one place on every run. Results that share it count as retries.
	HistoryID  string       `json:"historyId"`
	TestCaseID string       `json:"testCaseId"`
	FullName   string       `json:"fullName"`
	Labels     []allurePair `json:"labels"`
	allureItem
}

type allureDetails struct {
	Message string `json:"message,omitempty"`
	Trace   string `json:"trace,omitempty"`
	Flaky   bool   `json:"flaky,omitempty"`
}

type allurePair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type allureAttachment struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Type   string `json:"type"`
}

var allureStatuses = map[result.Verdict]string{
	result.Passed: "passed", result.Healed: "passed", result.Flaky: "passed", result.Failed: "failed", result.Error: "broken", result.Skipped: "skipped",
}

// allureWriter adds a run to a folder of Allure results. What is there stays, so that shards can share a folder.
type allureWriter struct {
	run *result.Run
	dir string
	err error
}

func writeAllure(dir string, run *result.Run) error {
	if dir == "" {
		return nil
	}
	w, seen := &allureWriter{run: withItsError(run), dir: dir}, map[string]int{}
	for i := range w.run.Tests {
		test := &w.run.Tests[i]
		// Two phones of one model must not pass for retries, of which Allure shows only the last.
		history := strings.Join([]string{test.Suite, cmp.Or(test.ID, test.Name), string(test.Platform), place(test)}, "\n")
		seen[history]++
		entry := w.result(test, digestOf(fmt.Sprint(history, "\n", seen[history])))
		data, err := json.Marshal(entry)
		w.err = errors.Join(w.err, err, atomicfile.Write(filepath.Join(dir, entry.UUID+"-result.json"), data, 0o644))
	}
	return w.err
}

func digestOf(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func (w *allureWriter) result(test *result.Test, historyID string) allureResult {
	id := cmp.Or(test.ID, test.Name)
	entry := allureResult{UUID: uuid.NewString(), HistoryID: historyID, TestCaseID: digestOf(id), FullName: id, Labels: allureLabels(test)}
	start := cmp.Or(test.StartedAt, w.run.StartedAt).UnixMilli()
	entry.allureItem = newAllureItem(test.Name, test.Verdict, max(start, 0), test.DurationMs)
	entry.Details = allureDetails{Message: test.Error, Flaky: test.Verdict == result.Flaky}
	if test.Verdict == result.Failed || test.Verdict == result.Error {
		entry.Details.Trace = Failure(test, w.run.Dir)
	}
	entry.Parameters = []allurePair{{"platform", string(test.Platform)}, {"device", place(test)}}
	// A step's own start is not recorded. The app's start comes before the first, and the rest follow one another.
	at := entry.Stop
	for _, step := range test.Steps {
		at -= step.DurationMs
	}
	at = max(at, entry.Start)
	for _, group := range written(test) {
		item := w.step(group, at)
		entry.Steps, at = append(entry.Steps, item), item.Stop
	}
	w.attach(&entry.allureItem, "Log", test.Log)
	w.attach(&entry.allureItem, "Video", test.Video)
	return entry
}

func newAllureItem(name string, verdict result.Verdict, start, ms int64) allureItem {
	return allureItem{
		Name: name, Status: cmp.Or(allureStatuses[verdict], "unknown"), Stage: "finished", Start: start, Stop: start + ms,
		Steps: []allureItem{}, Attachments: []allureAttachment{}, Parameters: []allurePair{},
	}
}

func allureLabels(test *result.Test) []allurePair {
	labels := []allurePair{{"framework", "tapfarm"}, {"package", test.File}, {"thread", place(test)}, {"parentSuite", string(test.Platform)}}
	suite := cmp.Or(test.Suite, test.File)
	if at := test.Scenario; at != nil {
		suite, labels = cmp.Or(test.Suite, at.Feature), append(labels, allurePair{"feature", at.Feature}, allurePair{"story", cmp.Or(at.Rule, test.Name)})
	}
	if labels = append(labels, allurePair{"suite", suite}); test.Agent != "" {
		labels = append(labels, allurePair{"host", test.Agent})
	}
	for _, tag := range test.Tags {
		labels = append(labels, allurePair{"tag", tag})
	}
	if test.Verdict == result.Healed {
		labels = append(labels, allurePair{"tag", "healed"})
	}
	return labels
}

// step nests the steps that one written step stands for.
func (w *allureWriter) step(group writtenStep, start int64) allureItem {
	whole := newAllureItem(group.Keyword+group.Text, group.verdict(), start, 0)
	for _, step := range group.steps {
		item := newAllureItem(step.Text, step.Verdict, whole.Stop, step.DurationMs)
		item.Details = allureDetails{Message: step.Error, Flaky: step.Verdict == result.Flaky}
		for _, heal := range step.Heals {
			item.Parameters = append(item.Parameters, allurePair{"healed", heal})
		}
		w.attach(&item, "Screenshot", step.Screenshot)
		w.attach(&item, "Screen", step.Screen)
		if len(group.steps) == 1 && step.Text == group.Text {
			item.Name = whole.Name
			return item
		}
		whole.Steps, whole.Stop = append(whole.Steps, item), item.Stop
	}
	return whole
}

// attach copies a file of evidence. One that the run no longer has is left out.
func (w *allureWriter) attach(to *allureItem, name, file string) {
	if !filepath.IsLocal(file) {
		return
	}
	source := uuid.NewString() + "-attachment" + path.Ext(file)
	if err := copyFile(filepath.Join(w.run.Dir, file), filepath.Join(w.dir, source)); err == nil {
		to.Attachments = append(to.Attachments, allureAttachment{name, source, mediaType(file)})
	} else if !errors.Is(err, fs.ErrNotExist) {
		w.err = errors.Join(w.err, err)
	}
}
