package run

import (
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/planner"
)

// CheckSentence refuses a shared step that acts where its sentence stands after Then. The line to mend is the feature's.
func CheckSentence(step project.Step) error {
	from := step.Origin
	if !step.Check || from == nil || from.File == step.File || step.Fault != "" || step.Request != nil {
		return nil
	}
	if text := PlannedText(step.Text); text == "" || planner.ValidateCheck(text).Err == nil || planner.Validate(text).Err != nil {
		return nil //nolint:nilerr // a step that cannot be read at all is reported where it stands
	}
	return fault.Refused("%s:%d: a step after Then must be a check, and “%s” runs the actions of %s: start this line with When", from.File, from.Line, from.Text, step.File)
}
