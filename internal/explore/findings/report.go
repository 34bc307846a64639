// Package findings holds the report of an exploration, stores it, and shows it as text, Markdown and HTML.
package findings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// Version is the format of a stored Report.
const Version = 1

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

var Severities = []Severity{Critical, Warning, Info}

func (s Severity) Rank() int { return slices.Index(Severities, s) }

// Report is one exploration. Its paths start from Dir.
type Report struct {
	Version    int             `json:"version"`
	ID         string          `json:"id"`
	Dir        string          `json:"dir,omitempty"`
	StartedAt  time.Time       `json:"startedAt"`
	DurationMs int64           `json:"durationMs"`
	Target     string          `json:"target"`
	Platform   screen.Platform `json:"platform"`
	Goal       string          `json:"goal"`
	Seed       uint64          `json:"seed"`
	// Findings come by severity.
	Findings []Finding `json:"findings"`
	Personas []Outcome `json:"personas"`
	Patterns []string  `json:"patterns"`
	Screens  []Place   `json:"screens"`
	// GoalTest passes by reaching the goal. It is set only if it did so in a replay.
	GoalTest string       `json:"goalTest,omitempty"`
	Model    result.Usage `json:"model"`
	Warnings []string     `json:"warnings"`
	Error    string       `json:"error,omitempty"`
	Hint     string       `json:"hint,omitempty"`
}

// Finding is one fault, however many personas met it.
type Finding struct {
	Severity    Severity `json:"severity"`
	Kind        Kind     `json:"kind"`
	Description string   `json:"description"`
	Element     string   `json:"element"`
	// Evidence is the log line, stack or reply that it rests on.
	Evidence string `json:"evidence,omitempty"`
	// Opinion marks a model's judgement, which rests on no evidence.
	Opinion  bool     `json:"opinion,omitempty"`
	Fix      string   `json:"fix,omitempty"`
	Screen   string   `json:"screen"`
	Personas []string `json:"personas"`
	// Step is the move in which the persona with the shortest path met it.
	Step       int            `json:"step"`
	Screenshot string         `json:"screenshot,omitempty"`
	Target     *result.Target `json:"target,omitempty"`
	Test       string         `json:"test,omitempty"`
	Steps      []string       `json:"steps"`
	// Confirmed means that a replay of Steps in a fresh session showed it again.
	Confirmed bool `json:"confirmed"`
	// TestFails means that Test fails while the fault is there. Otherwise it only leads to it.
	TestFails bool `json:"testFails"`
}

// Outcome is what became of one persona.
type Outcome struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	GoalReached bool   `json:"goalReached"`
	// Ended is why it stopped: explored, steps, time, interrupted or error.
	Ended    Ending   `json:"ended"`
	Steps    int      `json:"steps"`
	Screens  int      `json:"screens"`
	Findings int      `json:"findings"`
	Notes    []string `json:"notes"`
	Error    string   `json:"error,omitempty"`
}

// Ending is why a persona stopped.
type Ending string

// The endings.
const (
	Explored    Ending = "explored"
	OutOfSteps  Ending = "steps"
	OutOfTime   Ending = "time"
	Interrupted Ending = "interrupted"
	Failed      Ending = "error"
)

var endings = map[Ending]string{
	Explored: "had nothing left to try", OutOfSteps: "used all its steps", OutOfTime: "ran out of time",
	Interrupted: "was interrupted", Failed: "could not go on",
}

// String tells the outcome in a line.
func (o Outcome) String() string {
	text := fmt.Sprintf("%s, %s, %s; %s", wording.Counted(o.Steps, "step"), wording.Counted(o.Screens, "screen"), wording.Counted(o.Findings, "finding"), endings[o.Ended])
	if o.GoalReached {
		text = "reached the goal; " + text
	}
	if o.Error != "" {
		text += ": " + o.Error
	}
	return text
}

// Place is a screen on the map.
type Place struct {
	Name       string   `json:"name"`
	Address    string   `json:"address,omitempty"`
	Screenshot string   `json:"screenshot,omitempty"`
	Personas   []string `json:"personas"`
	Exits      []Exit   `json:"exits"`
}

// Exit is a way from one screen to another, which To names.
type Exit struct {
	Step string `json:"step"`
	To   string `json:"to"`
}

// Count is the number of findings of one severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Fails reports whether evidence shows something at least that severe. A model's opinion never counts.
func (r *Report) Fails(least Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.Opinion && f.Severity.Rank() <= least.Rank() })
}

// Tally is the findings in a few words.
func (r *Report) Tally() string {
	return fmt.Sprintf("%d critical, %s, %d info", r.Count(Critical), wording.Counted(r.Count(Warning), "warning"), r.Count(Info))
}

// Proof says how far the finding's test can be relied on.
func (f Finding) Proof() string {
	switch {
	case !f.Confirmed:
		return "not shown again by a replay"
	case f.TestFails:
		return "replayed; fails until this is fixed"
	}
	return "replayed; leads there, and passes"
}

// FindPatterns lists what is true of several findings or personas at once.
func (r *Report) FindPatterns() {
	byKind, alone := map[Kind]int{}, map[string][]string{}
	for _, f := range r.Findings {
		byKind[f.Kind]++
		switch {
		case f.Severity == Info:
		case len(f.Personas) == 1 && len(r.Personas) > 1 && !slices.Contains(alone[f.Personas[0]], f.Kind.Traits().Title):
			alone[f.Personas[0]] = append(alone[f.Personas[0]], f.Kind.Traits().Title)
		case len(f.Personas) > 1 && 2*len(f.Personas) >= len(r.Personas) && f.Severity == Critical:
			r.Patterns = append(r.Patterns, fmt.Sprintf("%d of %d personas met this: %s", len(f.Personas), len(r.Personas), f.Description))
		}
	}
	for _, f := range r.Findings {
		if byKind[f.Kind] > 2 {
			r.Patterns = append(r.Patterns, fmt.Sprintf("%d findings are of one kind (%s), and may share a cause.", byKind[f.Kind], f.Kind.Traits().Title))
		}
		delete(byKind, f.Kind)
	}
	var missed []string
	for _, p := range r.Personas {
		if titles := alone[p.Name]; titles != nil {
			r.Patterns = append(r.Patterns, fmt.Sprintf("Only %s met: %s.", p.Name, strings.Join(titles, ", ")))
		}
		if !p.GoalReached {
			missed = append(missed, p.Name)
		}
	}
	if r.Goal != "" && len(missed) == len(r.Personas) {
		r.Patterns = append(r.Patterns, "No persona was seen to reach the goal.")
	} else if r.Goal != "" && missed != nil {
		r.Patterns = append(r.Patterns, "The goal can be reached, but was not by "+strings.Join(missed, ", ")+".")
	}
}

// Refusal is the report of an exploration that never started, for output that must be JSON.
func Refusal(err error) *Report {
	r := &Report{Version: Version, StartedAt: time.Now(), Findings: []Finding{}, Personas: []Outcome{}, Patterns: []string{}, Screens: []Place{}, Warnings: []string{}}
	if err != nil {
		r.Error, r.Hint = err.Error(), fault.Hint(err)
	}
	return r
}
