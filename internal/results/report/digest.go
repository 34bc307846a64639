package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	maxDigested  = 20
	maxLogErrors = 5
)

// Digest is a short account of what went wrong in a run.
type Digest struct {
	Run      string         `json:"run"`
	Verdict  result.Verdict `json:"verdict"`
	Summary  string         `json:"summary"`
	Failures []Account      `json:"failures"`
	// More counts the failures that were left out.
	More  int      `json:"more"`
	Heals []string `json:"heals"`
}

// Account is one failed test.
type Account struct {
	Test     string          `json:"test"`
	Place    string          `json:"place"` // file:line
	Device   string          `json:"device"`
	Step     string          `json:"step"`
	After    string          `json:"after"` // the last step that passed
	Category result.Category `json:"category"`
	Error    string          `json:"error"`
	Near     []string        `json:"near"`
	// Suggestions are whole steps that resolve where Step did not.
	Suggestions []string `json:"suggestions,omitempty"`
	// LogErrors are the last errors that the app logged, and its failed requests.
	LogErrors  []string `json:"logErrors"`
	Advice     string   `json:"advice"`
	Screenshot string   `json:"screenshot"`
	Screen     string   `json:"screen"`
}

// Advice says what each category of failure means, or what to do about it.
var Advice = map[result.Category]string{
	result.Absent:        "The app did not show what the step names. If the change is meant, reword the step.",
	result.Ambiguous:     `Say which one: "the second…", or "… next to…".`,
	result.Unparsed:      "Reword the step in the step language, or configure a model.",
	result.Assertion:     "The app's state is not what the test expects.",
	result.Blocked:       "The target is there, but a person could not use it either.",
	result.NoEffect:      "The action was made and the app did not follow it.",
	result.Drift:         "The screen no longer matches what was accepted. Review it with `tapfarm heal`, or run with --update-lock.",
	result.Crash:         "The app crashed or froze. The stack and its log say where.",
	result.Timeout:       "Raise the timeout if the app is only slow.",
	result.Unsupported:   "This device cannot do that. Limit the step with `platforms`.",
	result.Forbidden:     "A guard refused it. Nothing was sent.",
	result.Hook:          "A hook failed; its output is in the error.",
	result.Accessibility: "Fix the control, or disable the rule in services.accessibility.",
	result.Baseline:      "The picture check has nothing to compare with. Review its picture with `tapfarm pictures`, or run with --update-baselines.",
	result.Environment:   "The device, browser or driver failed, not the app. `tapfarm doctor` checks them.",
	result.Cancelled:     "Someone stopped the run, so this says nothing about the app. Run it again.",
}

// Digested accounts for a run's failures, reading their logs from its folder.
func Digested(run *result.Run) Digest {
	digest := Digest{Run: run.ID, Verdict: run.Verdict, Summary: Tally(run), Failures: []Account{}, Heals: []string{}}
	for i := range run.Tests {
		test := &run.Tests[i]
		for _, step := range test.Steps {
			for _, heal := range step.Heals {
				digest.Heals = append(digest.Heals, fmt.Sprintf("%s:%d: %s", cmp.Or(step.File, test.File), step.Line, heal))
			}
		}
		switch {
		case test.Verdict != result.Failed && test.Verdict != result.Error:
		case len(digest.Failures) == maxDigested:
			digest.More++
		default:
			digest.Failures = append(digest.Failures, accountOf(test, run.Dir, asItIs))
		}
	}
	return digest
}

func accountOf(test *result.Test, dir string, mask func(string) string) Account {
	account := Account{
		Test: test.Name, Place: test.File, Device: place(test), Error: test.Error, Category: test.Category,
		Near: []string{}, LogErrors: logErrors(dir, test.Log, mask),
	}
	for _, step := range test.Steps {
		if step.Verdict.Green() {
			account.After = step.Text
		}
	}
	if step := test.FailedStep(); step != nil {
		account.Place, account.Step = fmt.Sprintf("%s:%d", cmp.Or(step.File, test.File), step.Line), step.Text
		account.Category, account.Near = step.Category, append(account.Near, step.Near...)
		account.Suggestions = step.Suggestions
		if step.Screenshot != "" {
			account.Screenshot = evidencePath(dir, step.Screenshot)
		}
		if step.Screen != "" {
			account.Screen = evidencePath(dir, step.Screen)
		}
	}
	account.Category = cmp.Or(account.Category, result.Environment)
	account.Advice = cmp.Or(test.Hint, Advice[account.Category])
	return account
}

func logErrors(dir, name string, mask func(string) string) []string {
	found := []string{}
	if !filepath.IsLocal(name) {
		return found
	}
	log, _ := os.ReadFile(filepath.Join(dir, name)) // the account stands without it
	for line := range bytes.Lines(log) {
		var entry screen.LogEntry
		if json.Unmarshal(line, &entry) == nil && (entry.Level == "error" || entry.Status >= 400) {
			found = append(found, clip(oneLine(string(entry.Source)+": "+mask(entry.Text)), 300))
		}
	}
	return found[max(0, len(found)-maxLogErrors):]
}

func (d Digest) String() string {
	lines := []string{fmt.Sprintf("Run %s: %s", d.Run, d.Summary)}
	add := func(lead, text string) {
		if text != "" {
			lines = append(lines, indent(lead+text))
		}
	}
	for _, a := range d.Failures {
		lines = append(lines, "", fmt.Sprintf("%s  %s on %s  [%s]", oneLine(a.Place), oneLine(a.Test), a.Device, a.Category))
		add("After: ", a.After)
		add("Step: ", a.Step)
		add("", a.Error)
		add("", strings.Join(tryLines(a.Suggestions), "\n"))
		for _, logged := range a.LogErrors {
			add("Logged by ", logged)
		}
		add("", a.Advice)
		add("Screenshot: ", a.Screenshot)
	}
	if d.More > 0 {
		lines = append(lines, "", fmt.Sprintf("… and %d more", d.More))
	}
	for _, heal := range d.Heals {
		add("Healed at ", heal)
	}
	return strings.Join(lines, "\n") + "\n"
}
