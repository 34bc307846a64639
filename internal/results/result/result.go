// Package result is the record of a run: what `run --json` prints, history
// stores and the farm returns. Fields may be added, never renamed or removed.
package result

import (
	"encoding/json"
	"time"

	"tapfarm/planner/screen"
)

// Version is the format of a stored Run.
const Version = 1

// Run is the outcome of one `tapfarm run`.
type Run struct {
	Version    int       `json:"version"`
	ID         string    `json:"id"`
	Verdict    Verdict   `json:"verdict"`
	StartedAt  time.Time `json:"startedAt"`
	DurationMs int64     `json:"durationMs"`
	Tests      []Test    `json:"tests"`
	Warnings   []string  `json:"warnings"`
	Model      Usage     `json:"model"`
	// Seed decided the made-up values. `run --seed` draws them again.
	Seed string `json:"seed,omitempty"`
	// Error and Hint say why a run ended before its tests did.
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`
	// Dir is the folder that evidence paths start from.
	Dir string `json:"dir,omitempty"`
}

// The Error of a run that someone stopped, here or on a farm.
const (
	Interrupted  = "interrupted"
	JobCancelled = "the job was cancelled"
)

// Killed is the Error of a run whose process ended before it could store a result.
const Killed = "the run's process was killed before it finished"

// WasCancelled reports whether someone stopped the run.
func (r *Run) WasCancelled() bool { return r.Error == Interrupted || r.Error == JobCancelled }

// Test is one test on one device.
type Test struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	File       string          `json:"file"`
	Suite      string          `json:"suite,omitempty"`
	Tags       []string        `json:"tags,omitempty"`
	Scenario   *Scenario       `json:"scenario,omitempty"`
	Platform   screen.Platform `json:"platform"`
	Device     string          `json:"device"`
	DeviceName string          `json:"deviceName,omitempty"` // "Pixel 7 · Android 14"
	// Native marks a test of a native suite. It has no steps, and its File is its class.
	Native bool `json:"native,omitempty"`
	// Fallback says why a phone's test ran in a browser instead.
	Fallback   string   `json:"fallback,omitempty"`
	Verdict    Verdict  `json:"verdict"`
	Attempts   int      `json:"attempts"`
	DurationMs int64    `json:"durationMs"`
	Error      string   `json:"error"`
	Category   Category `json:"category,omitempty"`
	Hint       string   `json:"hint,omitempty"`
	Steps      []Step   `json:"steps"`
	Warnings   []string `json:"warnings"`
	Model      Usage    `json:"model"`
	Log        string   `json:"log,omitempty"` // JSON lines of screen.LogEntry
	Video      string   `json:"video,omitempty"`
	// OnFailure lists the hooks that ran after its failures, in every attempt. Those of its suite come last.
	OnFailure []HookRun `json:"onFailure,omitempty"`
	// Seed draws this attempt's made-up values again, if it had any. It is the run's, except in a retry or on a further device.
	Seed string `json:"seed,omitempty"`
	// Values are the made-up values and dates that it used, by template.
	Values map[string]string `json:"values,omitempty"`
	// StartedAt is when its first attempt began.
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Learned is what the test and its login flow changed in locks, memory and heals.
	// `tapfarm heal --from` applies it elsewhere.
	Learned []json.RawMessage `json:"learned,omitempty"`
	// On a farm: the agent that ran it, and the submitter's own ids.
	Agent  string `json:"agent,omitempty"`
	Ticket string `json:"ticket,omitempty"`
	Case   string `json:"case,omitempty"`
}

// HookRun is one run of a hook.
type HookRun struct {
	Hook   string `json:"hook"`
	Passed bool   `json:"passed"`
	Log    string `json:"log,omitempty"` // the end of what it printed, if anything
}

// Step is one step of a test.
type Step struct {
	Text       string   `json:"text"`
	File       string   `json:"file,omitempty"` // set for a shared step, which stands in another file
	Line       int      `json:"line,omitempty"`
	Origin     *Origin  `json:"origin,omitempty"`
	Verdict    Verdict  `json:"verdict"`
	ResolvedBy string   `json:"resolvedBy"`
	DurationMs int64    `json:"durationMs"`
	Error      string   `json:"error"`
	Category   Category `json:"category,omitempty"`
	// Round says which time this is for a step that is repeated or retried with its group: "round 2", "try 3".
	Round string `json:"round,omitempty"`
	// Near lists the elements that came closest, for a failed step.
	Near []string `json:"near,omitempty"`
	// Suggestions are whole steps to write instead, each of which resolves on the screen that this one failed on.
	Suggestions []string `json:"suggestions,omitempty"`
	// Closest places those of them that the screenshot shows.
	Closest []Target `json:"closest,omitempty"`
	// Inexact names what was touched, where the step's words fit it only in part or in meaning.
	Inexact []string `json:"inexact,omitempty"`
	// Heals say what changed, for a healed step.
	Heals      []string `json:"heals,omitempty"`
	Target     *Target  `json:"target,omitempty"`
	Screenshot string   `json:"screenshot,omitempty"`
	Screen     string   `json:"screen,omitempty"`
	// Pictures are the step's picture checks.
	Pictures []Picture `json:"pictures,omitempty"`
	// URL is the page that the step's screenshot shows, or else the last that it saw.
	URL string `json:"url,omitempty"`
	// ActedAt is when the step first acted on the app. What the app logs from then until the next action is the step's own.
	ActedAt time.Time `json:"actedAt,omitzero"`
}

// Target is the element that a step touched or checked. Bounds and Viewport
// are in tap coordinates; a screenshot shows Viewport, at any scale.
type Target struct {
	Name     string      `json:"name"`
	Bounds   screen.Rect `json:"bounds"`
	Viewport screen.Rect `json:"viewport"`
}

// Usage counts what was asked of a model.
type Usage struct {
	Calls        int `json:"calls"`
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
}

// Add counts other in.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
}

// Category is the kind of reason for which a step failed.
type Category string

// The categories.
const (
	Absent        Category = "absent"
	Ambiguous     Category = "ambiguous"
	Unparsed      Category = "unparsed"
	Assertion     Category = "assertion"
	Blocked       Category = "blocked" // disabled or covered
	NoEffect      Category = "no-effect"
	Drift         Category = "drift" // a heal or lock that was not allowed
	Crash         Category = "crash"
	Timeout       Category = "timeout"
	Unsupported   Category = "unsupported"
	Forbidden     Category = "forbidden" // a guard refused it
	Hook          Category = "hook"
	Accessibility Category = "accessibility"
	Baseline      Category = "baseline" // a picture check has none to compare with
	Environment   Category = "environment"
	Cancelled     Category = "cancelled" // cut short, or never started
)
