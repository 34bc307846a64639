package ops

import (
	"errors"
	"fmt"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/internal/run/baselines"
	"tapfarm/internal/secrets"
	"tapfarm/planner"
)

// Validation is what can be known of tests without running them.
type Validation struct {
	Valid    bool      `json:"valid"`
	Tests    int       `json:"tests"`
	Steps    int       `json:"steps"`
	Problems []Problem `json:"problems"`
	// NeedModel lists the steps that the grammar does not understand.
	NeedModel []Problem `json:"needModel"`
	// Todo lists the steps that are yet to be written, and fail.
	Todo     []Problem `json:"todo,omitempty"`
	Warnings []string  `json:"warnings"`
	// Ignored lists the YAML and Gherkin files that were found and are not tests.
	Ignored []string `json:"ignored,omitempty"`
}

// Problem is one fault, with its place in the message.
type Problem struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Validate checks the selected tests as a run would, and says which steps will need a model.
func (w *Workspace) Validate(request run.Request) Validation {
	v := Validation{NeedModel: []Problem{}, Warnings: []string{}}
	tasks, err := request.Tasks, error(nil)
	if tasks == nil {
		tasks, err = w.Project.Discover(request.Selection)
		err, v.Ignored = errors.Join(err, run.CheckStored(w.Project, tasks, len(request.Paths) == 0)), w.Project.Ignored()
	}
	if request.Tasks = tasks; len(tasks) > 0 {
		if request.URL == "" && request.App == "" && len(w.Project.Config.Registry.Targets) == 0 {
			request.URL, request.Remembered = "about:blank", true // in a bare folder, the run may say what to test
		}
		_, runErr := run.Prepare(w.setting(nil), request)
		err = errors.Join(err, runErr)
	}
	seen := map[string]bool{}
	for _, task := range tasks {
		for _, test := range task.Tests {
			v.Tests++
			v.Steps += len(test.Steps)
			for _, step := range test.Steps {
				if misused := run.CheckSentence(step); misused != nil {
					err = errors.Join(err, misused)
				} else if key := step.Place() + step.Text; !seen[key] {
					seen[key], err = true, errors.Join(err, v.parse(step))
					v.noteNear(w.Project, step)
				}
			}
		}
	}
	v.Problems = ProblemsOf(err)
	v.Valid, v.Warnings = len(v.Problems) == 0, append(v.Warnings, w.Project.Warnings()...)
	return secrets.Masked(w.Secrets.Masker(), v)
}

// validateShared checks the wording of shared steps. Their variables and targets are those of the tests that include them.
func (w *Workspace) validateShared(steps []project.Step) Validation {
	v := Validation{Steps: len(steps), NeedModel: []Problem{}, Warnings: []string{}}
	var err error
	for _, step := range steps {
		err = errors.Join(err, v.parse(step))
		v.noteNear(w.Project, step)
	}
	v.Problems = ProblemsOf(err)
	v.Valid = len(v.Problems) == 0
	return secrets.Masked(w.Secrets.Masker(), v)
}

func (v *Validation) noteNear(p *project.Project, step project.Step) {
	if near := p.NearSentence(step); near != "" {
		v.Warnings = append(v.Warnings, step.Place()+": "+near+".")
	}
}

// ProblemsOf lists each of the faults that err joins.
func ProblemsOf(err error) []Problem {
	problems := []Problem{}
	for _, each := range fault.Split(err) {
		problems = append(problems, Problem{each.Error(), fault.Hint(each)})
	}
	return problems
}

func (v *Validation) parse(step project.Step) error {
	if step.Fault == project.ToDo {
		v.Todo = append(v.Todo, Problem{Message: step.Place() + ": " + step.Text})
		return nil
	}
	if err := checkConditions(step); err != nil {
		return err
	}
	text := run.PlannedText(step.Text)
	if step.Fault != "" {
		return fault.Refused("%s: %s", step.Place(), step.Fault)
	}
	if step.Request != nil || strings.TrimSpace(text) == "" {
		return nil
	}
	parsed := validateStep(step, text)
	for _, name := range parsed.Pictures {
		if _, err := baselines.FileName(name); err != nil && !strings.Contains(name, "{{") {
			return fault.Refused("%s: %q cannot name a baseline: %w", step.Place(), name, err)
		}
	}
	switch {
	case parsed.Err != nil:
		return fault.Refused("%s: %w", step.Place(), parsed.Err)
	case parsed.NeedsModel:
		v.NeedModel = append(v.NeedModel, Problem{Message: fmt.Sprintf("%s: %q needs a model", step.Place(), parsed.Unparsed)})
	case parsed.Described != "":
		v.NeedModel = append(v.NeedModel, Problem{
			Message: fmt.Sprintf("%s: %q needs a model, unless a label has those very words", step.Place(), parsed.Described),
			Hint:    "Name the control by its label, in quotes.",
		})
	case step.Capture != nil && step.Capture.Method == "ai":
		v.NeedModel = append(v.NeedModel, Problem{Message: step.Place() + ": its capture needs a model"})
	}
	return nil
}

// validateStep reads text as it would be read in the step's place.
func validateStep(step project.Step, text string) planner.Validation {
	if step.Check {
		return planner.ValidateCheck(text)
	}
	return planner.Validate(text)
}

// checkConditions refuses an `if` or a `while` around a step that no run could judge.
func checkConditions(step project.Step) error {
	var failure error
	check := func(place, text string) {
		switch parsed := planner.Validate(run.PlannedText(text)); {
		case text == "" || failure != nil:
		case parsed.Err != nil:
			failure = fault.Refused("%s: %w", place, parsed.Err)
		case parsed.Acts:
			failure = fault.Refused("%s: the condition %q is not a check", place, text).Remedy(`Write one such as: "Skip" is visible.`)
		}
	}
	for _, condition := range step.If {
		check(step.Place(), condition.Text)
	}
	for _, group := range step.Groups {
		check(fmt.Sprintf("%s:%d", group.File, group.Line), group.While)
	}
	return failure
}
