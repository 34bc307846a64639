package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/results/result"
)

// featureRun has a scenario that fails within a sentence, the same on another phone that never started it, and a flaky YAML test.
func featureRun(t *testing.T) *result.Run {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "03.png"), []byte("png"), 0o644); err != nil {
		t.Fatal(err)
	}
	said := &result.Origin{Keyword: "When ", Text: "I pay", File: "a.feature", Line: 6, Rows: [][]string{{"a", "b"}}}
	failed := result.Test{
		ID: "a.feature[Pay]", Name: "Pay", File: "a.feature", Platform: "android", Device: "one", DeviceName: "Pixel", Tags: []string{"smoke"},
		Scenario: &result.Scenario{Feature: "My shop", FeatureKeyword: "Feature", FeatureLine: 1, Keyword: "Scenario", Line: 5},
		Verdict:  result.Failed, Error: "No Pay", StartedAt: time.UnixMilli(1000), DurationMs: 100,
		Steps: []result.Step{
			{Text: "I tap Shop", Line: 3, Verdict: result.Passed, DurationMs: 10, Origin: &result.Origin{Keyword: "Given ", Text: "I tap Shop", File: "a.feature", Line: 3, Background: true}},
			{Text: "Tap Cart", File: "pay.steps.yaml", Line: 3, Verdict: result.Healed, DurationMs: 20, Origin: said},
			{Text: "Tap Pay", File: "pay.steps.yaml", Line: 4, Verdict: result.Failed, DurationMs: 30, Error: "No Pay", Screenshot: "03.png", Screen: "../secret", Origin: said},
			{Text: "Done", Line: 8, Verdict: result.Skipped, Origin: &result.Origin{Keyword: "Then ", Text: "Done", File: "a.feature", Line: 8}},
		},
	}
	broken := failed
	broken.Device, broken.Verdict, broken.Error, broken.Steps = "two", result.Error, "The phone is gone", failed.Steps[3:]
	flaky := result.Test{ID: "b.yaml", Name: "B", File: "b.yaml", Platform: "web", Verdict: result.Flaky, Steps: []result.Step{{Text: "Tap B", Line: 2, Verdict: result.Passed}}}
	return &result.Run{Dir: dir, StartedAt: time.UnixMilli(500), Tests: []result.Test{failed, broken, flaky}}
}

// expect compares values of decoded JSON, which are named by paths such as "0.steps.1.name".
func expect(t *testing.T, data []byte, want map[string]any) {
	t.Helper()
	var whole any
	if err := json.Unmarshal(data, &whole); err != nil {
		t.Fatal(err)
	}
	for path, value := range want {
		got := whole
		for key := range strings.SplitSeq(path, ".") {
			if list, ok := got.([]any); ok && int(key[0]-'0') < len(list) {
				got = list[key[0]-'0']
			} else {
				object, _ := got.(map[string]any)
				got = object[key]
			}
		}
		if !reflect.DeepEqual(got, value) {
			t.Errorf("%s is %#v, want %#v", path, got, value)
		}
	}
}

func TestCucumber(t *testing.T) {
	run := featureRun(t)
	data, err := Cucumber(run)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, data, map[string]any{
		"0.uri": "a.feature", "0.id": "my-shop", "0.elements.0.type": "background", "0.elements.0.steps.0.keyword": "Given ",
		"0.elements.1.id": "my-shop;pay-on-pixel-(one)", "0.elements.1.line": 5.0, "0.elements.1.tags.0.name": "@smoke", "0.elements.1.before": nil,
		"0.elements.1.steps.0.name": "I pay", "0.elements.1.steps.0.rows.0.cells.1": "b", "0.elements.1.steps.0.match.location": "pay.steps.yaml:3",
		"0.elements.1.steps.0.result.status": "failed", "0.elements.1.steps.0.result.duration": 50e6, "0.elements.1.steps.0.embeddings.0.data": "cG5n",
		"0.elements.1.steps.1.result.status": "skipped", "0.elements.1.steps.2": nil,
		"0.elements.2.before.0.result.status": "failed", "0.elements.2.before.0.result.error_message": "The phone is gone",
		"1.name": "b.yaml", "1.elements.0.steps.0.result.status": "passed",
	})
	if want := `pay.steps.yaml:4  Tap Pay    Pixel\n  No Pay\n  From a.feature:6 When I pay`; !strings.Contains(string(data), want) {
		t.Errorf("%s is not in %s", want, data)
	}
	data, _ = Cucumber(&result.Run{Error: "a.feature:3: bad"})
	expect(t, data, map[string]any{"0.elements.0.before.0.result.status": "failed"})
}

func TestAllure(t *testing.T) {
	run, dir := featureRun(t), t.TempDir()
	for range 2 {
		if err := (Files{Allure: dir}).Write(run); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*-result.json"))
	histories, byStatus := map[string]int{}, map[string][]byte{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		var entry allureResult
		if err := json.Unmarshal(data, &entry); err != nil || filepath.Base(path) != entry.UUID+"-result.json" {
			t.Fatal(path, err)
		}
		histories[entry.HistoryID]++
		if byStatus[entry.Status] = data; entry.Status == "failed" {
			if copied, _ := os.ReadFile(filepath.Join(dir, entry.Steps[1].Steps[1].Attachments[0].Source)); string(copied) != "png" {
				t.Errorf("the screenshot holds %q", copied)
			}
		}
	}
	if len(paths) != 6 || len(histories) != 3 {
		t.Errorf("two runs of three tests gave %d results with the histories %v", len(paths), histories)
	}
	expect(t, byStatus["failed"], map[string]any{
		"fullName": "a.feature[Pay]", "stage": "finished", "start": 1000.0, "stop": 1100.0, "statusDetails.message": "No Pay", "labels.4.value": "My shop",
		"steps.0.name": "Given I tap Shop", "steps.0.start": 1040.0, "steps.1.name": "When I pay", "steps.1.status": "failed", "steps.1.stop": 1100.0,
		"steps.1.steps.0.status": "passed", "steps.1.steps.1.attachments.0.type": "image/png", "steps.1.steps.1.attachments.1": nil, "steps.2.status": "skipped",
	})
	expect(t, byStatus["broken"], map[string]any{"statusDetails.message": "The phone is gone"})
	expect(t, byStatus["passed"], map[string]any{"statusDetails.flaky": true, "start": 500.0})
}
