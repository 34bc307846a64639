package project

import (
	"fmt"
	"time"

	"tapfarm/planner/screen"
)

// Step is one step of a test: a sentence, or a Request.
type Step struct {
	// Text has a shared step's parameters filled in, and its other templates as written.
	// For a Request it is a label, such as "GET /orders".
	Text string
	// Raw is the sentence as it stands at File and Line.
	Raw  string
	File string
	Line int
	// Timeout is 0 where use.timeout.step applies.
	Timeout    time.Duration
	Retries    int
	Screenshot bool
	NoHeal     bool
	// Optional makes a step that cannot be done skipped, not failed.
	Optional bool
	// If lists checks that must all hold, or the step is skipped. The steps of one
	// include share theirs, so each Condition is judged once, when it is first met.
	If []*Condition
	// Groups are those around the step, the outermost first.
	Groups []*Group
	// Platforms is nil for a step that applies everywhere.
	Platforms []screen.Platform
	Capture   *Capture
	Request   *Request
	// Origin is set for a step of a feature, and for the shared steps that a sentence stands for.
	Origin *Origin
	// Check means that the step stands after Then, and must not act.
	Check bool
	// Fault says why the step cannot be run. It fails when its turn comes, and its Text is no sentence.
	Fault string
}

// ToDo is the Fault of a `todo` step, which leaves its test valid.
const ToDo = "it has yet to be written"

// Place is "file:line".
func (s Step) Place() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Condition is a check in the step language, such as `"Accept cookies" is visible`.
type Condition struct{ Text string }

// Capture takes a value from the screen into a variable.
type Capture struct {
	Variable    string `yaml:"variable" required:"true"`
	Method      string `yaml:"method" enum:"regex,selector,ai"`
	Pattern     string `yaml:"pattern" doc:"For regex: group 1 is taken from the screen's text."`
	Selector    string `yaml:"selector" doc:"For selector: part of an element's role or name."`
	Description string `yaml:"description" doc:"For ai: what to take."`
}

// Request is an API step. Its strings may hold templates.
type Request struct {
	Method  string            `yaml:"method" doc:"GET, or POST when there is a body."`
	URL     string            `yaml:"url" required:"true" doc:"Absolute, or from the target's url."`
	Headers map[string]string `yaml:"headers"`
	Body    string            `yaml:"body"`
	// JSON and Expectation.Fields hold what encoding/json would, with json.Number for numbers.
	JSON    any               `yaml:"json" doc:"A body to send as JSON."`
	Expect  Expectation       `yaml:"expect"`
	Capture map[string]string `yaml:"capture" doc:"Variables to set, each from a field's path in the reply."`
}

// Expectation is what a reply must be.
type Expectation struct {
	Status int            `yaml:"status" doc:"Without it, any 2xx."`
	Fields map[string]any `yaml:"fields" doc:"Values by path in the JSON reply, such as items.0.name."`
}
