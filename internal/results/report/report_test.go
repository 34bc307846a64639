package report

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const hostile = "<b>]]>&\x1b[2J\x00"

func failedRun() *result.Run {
	step := result.Step{Text: "Tap " + hostile, Line: 9, Verdict: result.Failed, Category: result.Absent, Screenshot: "buy/09.png", Screen: "buy/09.xml"}
	return &result.Run{Dir: "runs/0142", Verdict: result.Failed, DurationMs: 1500, Tests: []result.Test{
		{Name: "Buy " + hostile, File: "buy.yaml", DeviceName: "Pixel 7 · Android 14", Verdict: result.Failed, Error: "No such thing.\nClosest: none.", Steps: []result.Step{step}},
		{Name: "Look", File: "look.yaml", Platform: "web", Verdict: result.Healed, Fallback: "No phone."},
		{Name: "Later", File: "later.yaml", Platform: "web", Verdict: result.Skipped},
	}}
}

func TestSummary(t *testing.T) {
	var out strings.Builder
	NewConsole(&out, ConsoleOptions{}).Summary(failedRun())
	want := `
✗ buy.yaml:9  Tap <b>]]>&�[2J�    Pixel 7 · Android 14
  No such thing.
  Closest: none.
  Screenshot and screen: runs/0142/buy/09.png, 09.xml

1 failed, 1 healed, 1 skipped in 1.5s · 1 in a phone-sized browser, not on a phone
Review what healed with ` + "`tapfarm heal`.\n"
	if out.String() != want {
		t.Errorf("got %s\nwant %s", out.String(), want)
	}
}

func TestTestsThatRunAtOnceAreNotInterleaved(t *testing.T) {
	var out strings.Builder
	console := NewConsole(&out, ConsoleOptions{})
	tests := map[string]*result.Test{}
	for _, name := range []string{"A", "B"} {
		tests[name] = &result.Test{ID: name, Name: name, Verdict: result.Passed, Steps: []result.Step{{Text: "step of " + name, Verdict: result.Passed}}}
		console.Event(result.Event{Kind: result.TestStarted, Test: tests[name]})
	}
	for _, name := range []string{"B", "A"} {
		console.Event(result.Event{Kind: result.StepFinished, Test: tests[name], Step: &tests[name].Steps[0]})
		console.Event(result.Event{Kind: result.TestFinished, Test: tests[name]})
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	if want := "A · ✓ step of A 0ms passed in 0ms B · ✓ step of B 0ms passed in 0ms"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJUnitKeepsHostileTextAsText(t *testing.T) {
	data, err := JUnit(failedRun())
	var read junitSuites
	if err == nil {
		err = xml.Unmarshal(data, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	failed, web := read.Suites[0].Cases[0], read.Suites[1]
	if read.Tests != 3 || read.Failures != 1 || !strings.HasPrefix(failed.Name, "Buy <b>]]>&") || failed.Failure.Message != "No such thing." {
		t.Errorf("%s", data)
	}
	if web.Skipped != 1 || !strings.Contains(web.Cases[0].Output, "No phone.") {
		t.Errorf("%s", data)
	}
}

func TestHTMLAndGitHubKeepHostileTextAsText(t *testing.T) {
	run := failedRun()
	run.Dir = t.TempDir()
	step := &run.Tests[0].Steps[0]
	step.ResolvedBy = "grounder"
	step.Screenshot, step.Error = "09.png", "100%\n::stop-commands::x\n\n<script>"
	step.Target = &result.Target{Bounds: screen.Rect{Left: 39, Top: 422, Right: 234, Bottom: 844}, Viewport: screen.Rect{Right: 390, Bottom: 844}}
	if err := os.WriteFile(filepath.Join(run.Dir, "09.png"), []byte("png"), 0o644); err != nil {
		t.Fatal(err)
	}
	page, err := HTML(run)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"data:image/png;base64,cG5n", "left:10.0%;top:50.0%;width:50.0%;height:50.0%", "&lt;script&gt;", "No phone.", "text match · "} {
		if !strings.Contains(string(page), want) {
			t.Errorf("no %s in the page", want)
		}
	}
	if summary := GitHubSummary(run); strings.Contains(summary+string(page), "<script>") || strings.Contains(strings.TrimSpace(summary), "\n\n") {
		t.Error(summary)
	}
	annotation, _, _ := strings.Cut(GitHubAnnotations(run, "app"), "\n")
	if !strings.HasPrefix(annotation, "::error file=app/buy.yaml,line=9,") || !strings.HasSuffix(annotation, "100%25%0A::stop-commands::x%0A%0A<script>") {
		t.Error(annotation)
	}
}

func TestDigestQuotesTheAppsErrors(t *testing.T) {
	run := failedRun()
	run.Dir, run.Tests[0].Log = t.TempDir(), "log.jsonl"
	log := `{"source":"console","level":"info","text":"hello"}` + "\n" + `{"source":"network","level":"warning","text":"POST /pay 500","status":500}`
	if err := os.WriteFile(filepath.Join(run.Dir, "log.jsonl"), []byte(log), 0o644); err != nil {
		t.Fatal(err)
	}
	failures := Digested(run).Failures
	if len(failures) != 1 || failures[0].Place != "buy.yaml:9" || failures[0].Category != result.Absent || strings.Join(failures[0].LogErrors, "|") != "network: POST /pay 500" {
		t.Errorf("%+v", failures)
	}
}
