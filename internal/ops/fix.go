package ops

import (
	"errors"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// StepFix replaces one step of a test.
type StepFix struct {
	// Test is the test's file. The step may stand in a file that it includes.
	Test string `json:"test"`
	Line int    `json:"line"`
	// Step is the step as the run reported it, and NewStep what to write instead.
	Step    string `json:"step"`
	NewStep string `json:"newStep"`
}

// FixStep rewrites a step where it stands, and no other byte, and returns that place. It refuses if the line no longer holds the step.
func (w *Workspace) FixStep(fix StepFix) (place string, _ error) {
	_, file, err := w.Project.TestPath(fix.Test)
	if err != nil {
		return "", err
	}
	tests, err := w.Project.LoadTest(file)
	if err != nil {
		return "", err
	}
	for _, test := range tests {
		if at := slices.IndexFunc(test.Steps, func(step project.Step) bool { return step.Line == fix.Line && step.Text == fix.Step }); at >= 0 {
			return test.Steps[at].Place(), w.ReplaceStep(test.Steps[at], fix.NewStep)
		}
	}
	return "", fault.Refused("%s has no step %q at line %d", file, fix.Step, fix.Line).Remedy("If the file was edited since the run, run the test again.")
}

// ReplaceStep writes text in place of a loaded step.
func (w *Workspace) ReplaceStep(step project.Step, text string) error {
	text = strings.TrimSpace(text)
	if err := validateStep(step, run.PlannedText(text)).Err; err != nil {
		return fault.Refused("%s: %w", step.Place(), err)
	}
	if text == step.Text {
		return nil
	}
	if w.Secrets.Masker().Mask(text) != text {
		return fault.Refused("the new step holds a secret's value").Remedy("Write {{secret:NAME}} in its place.")
	}
	err := w.Project.RewriteStep(step, step.Text, text)
	if reason, ok := errors.AsType[project.CannotRewrite](err); ok {
		return fault.Refused("%w", reason).Remedy("Edit %s by hand.", step.Place())
	}
	return err
}
