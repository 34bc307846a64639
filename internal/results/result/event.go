package result

// EventKind says what an Event reports.
type EventKind string

// The kinds of event.
const (
	RunStarted   EventKind = "run-started"
	TestStarted  EventKind = "test-started"
	StepStarted  EventKind = "step-started"
	StepFinished EventKind = "step-finished"
	TestFinished EventKind = "test-finished"
	Notice       EventKind = "notice" // progress or a warning, in Text
)

// Event is a piece of a run's progress. Its text is already masked.
type Event struct {
	Kind EventKind `json:"kind"`
	Run  string    `json:"run,omitempty"`
	// Test has steps and a verdict only in TestFinished.
	Test *Test  `json:"test,omitempty"`
	Step *Step  `json:"step,omitempty"`
	Text string `json:"text,omitempty"`
}
