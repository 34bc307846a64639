// Package oracle decides what is a fault, from screens and logs that were already read. It never touches the app.
package oracle

import (
	"cmp"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// Fault is something wrong in the app, as one persona met it.
type Fault struct {
	Kind     findings.Kind
	Severity findings.Severity // where it is not the kind's
	// Key is the same wherever and by whomever the fault is met.
	Key                            string
	Description, Element, Evidence string
	Target                         *result.Target

	// Check ends the finding's test. One of its steps fails, in one of the ways in Fails, while the fault is there.
	Check []project.Step
	Fails []result.Category
	// InCheck means that Check repeats the last step of Trail, and replaces it in the test.
	InCheck bool
	// Harmless replaces the last step in a replay that must pass the check, to show that the step is the cause.
	Harmless string
	// Forbidden means that Check would use a destructive control, were it not covered.
	Forbidden bool
	// Cover names what lies over a covered control.
	Cover string
	// UnlessUncovered is the key of a control under a cover that can be seen. If anybody saw it free, the cover comes and goes.
	UnlessUncovered string
	// Ending is the last step of a test that has no check. It scrolls the fault into view.
	Ending string

	// OddInput says how the request that showed it departs from an API's document, if it does.
	OddInput string

	// Trail is the moves that led to it, and SeenOn the screen that it was seen on.
	Trail   []view.Move
	SeenOn  *view.View
	Persona int
	Step    int
	Picture []byte
}

// ID is the same for every sighting of one fault.
func (f *Fault) ID() string { return string(f.Kind) + " " + f.Key }

// Rank is 0 for the most severe.
func (f *Fault) Rank() int { return cmp.Or(f.Severity, f.Kind.Traits().Severity).Rank() }

// IsFreeze reports whether a crash was only inferred, because the app stopped responding.
func (f *Fault) IsFreeze() bool {
	return f.Kind == findings.Crash && strings.Contains(f.Evidence, "stopped responding")
}

// At records the element that the fault is about.
func (f *Fault) At(e *screen.Element, on *view.View) *Fault {
	if e != nil {
		f.Element, f.Target = view.Describe(e), &result.Target{Name: view.Describe(e), Bounds: e.Bounds, Viewport: on.Bounds}
	}
	return f
}

// Verify ends the test with a check that fails until the fault is fixed.
func (f *Fault) Verify(text string) *Fault {
	f.Check, f.Fails = append(f.Check, project.Step{Text: "Verify " + text}), []result.Category{result.Assertion}
	return f
}

// mustChange ends the test with its last step, and a check that this changes the screen's text.
func (f *Fault) mustChange(last string) *Fault {
	all := func(variable string) *project.Capture {
		return &project.Capture{Variable: variable, Method: "regex", Pattern: "(?s)(.*)"}
	}
	f.Check, f.InCheck = []project.Step{{Text: wording.Settle, Capture: all("BEFORE")}, {Text: last, Capture: all("AFTER")}}, true
	return f.Verify("{{env:AFTER}} is different from {{env:BEFORE}}")
}
