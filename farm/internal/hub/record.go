package hub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	// maxCommands fit in a task's results.
	maxCommands = 3000
	logFile     = "log.jsonl"
	noVerdict   = `The hub cannot see a script's checks, so a session has no verdict unless the script gives one with "tapfarm: result".`
)

// A record makes a session a test, whose steps are its commands.
type record struct {
	task    agent.Task
	test    result.Test
	began   time.Time
	dropped int
	log     []screen.LogEntry
	crash   error
}

func newRecord(task agent.Task) *record {
	d := task.Device
	return &record{task: task, began: time.Now(), test: result.Test{
		ID: task.File, Name: task.Job.Name, File: task.File, Platform: screen.Platform(d.Platform), Device: d.ID, Attempts: 1,
		DeviceName: devices.Device{Name: d.Name, Platform: d.Platform, OSVersion: d.OSVersion}.String(),
	}}
}

func (r *record) heading() *result.Test {
	test := r.test
	test.Steps, test.Verdict, test.Error = nil, "", ""
	return &test
}

func (r *record) begin() { r.task.Progress(result.Event{Kind: result.TestStarted, Test: r.heading()}) }

func (r *record) add(c *command, began time.Time, failure *Error) {
	step := result.Step{Text: describe(c), Verdict: result.Passed, DurationMs: time.Since(began).Milliseconds(), ActedAt: began.UTC()}
	if failure != nil {
		if step.Verdict, step.Error = result.Failed, string(failure.Code); c.care != typed { // a driver may quote the text
			step.Error += fmt.Sprintf(": %.200s", failure.Message)
		}
	}
	if r.test.Steps = append(r.test.Steps, step); len(r.test.Steps) > maxCommands {
		r.test.Steps, r.dropped = r.test.Steps[1:], r.dropped+1
	}
	r.task.Progress(result.Event{Kind: result.StepFinished, Test: r.heading(), Step: &step})
}

// describe leaves out all that may be a password: typed text, files, a page's scripts, and whatever a refused command carried.
func describe(c *command) string {
	text := fmt.Sprintf("%.200s", cmp.Or(c.name, c.method+" "+cmp.Or(c.path, "/")))
	if parameters, _ := c.args.(object); len(parameters) > 0 && (c.care == usual || c.care == plain || c.care == setting) {
		var shown strings.Builder
		encoder := json.NewEncoder(&shown)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(withoutSecrets(parameters)) //nolint:errchkjson // it came from JSON
		text += fmt.Sprintf(" %.200s", strings.TrimSpace(shown.String()))
	}
	return text
}

func withoutSecrets(parameters object) object {
	shown := object{}
	for name, value := range parameters {
		if text, isText := value.(string); unrecorded[name] {
			value = "…"
		} else if isText && addresses[name] {
			value = addressSecrets.ReplaceAllString(text, "$1$2…")
		}
		shown[name] = value
	}
	return shown
}

// tell takes the script's own verdict. A later pass does not undo a failure.
func (r *record) tell(args any) error {
	parameters, _ := args.(object)
	passed, given := parameters["passed"].(bool)
	if !given {
		return InvalidArgument.Errorf(`"tapfarm: result" takes {"passed": true or false, "reason": "…"}`)
	}
	if reason, _ := parameters["reason"].(string); !passed {
		r.test.Verdict, r.test.Error = result.Failed, fmt.Sprintf("%.2000s", cmp.Or(reason, "the script reported a failure"))
	}
	r.test.Verdict = cmp.Or(r.test.Verdict, result.Passed)
	return nil
}

// report takes why the session ended, unless its client ended it.
func (r *record) report(cut error) api.Report {
	test := r.test
	test.DurationMs = time.Since(r.began).Milliseconds()
	switch {
	case r.crash != nil:
		test.Verdict, test.Error, test.Category = result.Failed, r.crash.Error(), result.Crash
	case test.Verdict == result.Failed:
	case cut != nil:
		test.Verdict, test.Error = result.Error, cut.Error()
	case test.Verdict == "":
		test.Verdict, test.Warnings = result.Skipped, []string{noVerdict}
	}
	if r.dropped > 0 {
		test.Warnings = append(test.Warnings, fmt.Sprintf("The first %d commands are left out: a record keeps the last %d.", r.dropped, maxCommands))
	}
	var lines bytes.Buffer
	for _, entry := range r.log {
		_ = json.NewEncoder(&lines).Encode(entry) //nolint:errchkjson // plain fields
	}
	if lines.Len() > 0 {
		if err := os.WriteFile(filepath.Join(r.task.Out, logFile), lines.Bytes(), 0o600); err != nil {
			test.Warnings = append(test.Warnings, "The device's log was not saved: "+err.Error())
		} else {
			test.Log = logFile
		}
	}
	return api.Report{Tests: []result.Test{test}}
}
