package testrun

import (
	"tapfarm/internal/project"
	"tapfarm/internal/runner"
	"tapfarm/planner"
)

// startPlanning makes the planner for one attempt at the script's test.
func (s *script) startPlanning() (*planner.Planner, error) {
	return planner.New(planner.Options{}), nil
}

func (s *script) finishPlanning(passed bool) {}

// decider plans a step whose hooks and scripts have run, leaving text.
func (s *script) decider(step project.Step, text string) runner.Decider {
	input := planner.Input{
		Text: text, Line: step.Line, Vars: s.variable,
		NoHeal: step.NoHeal || step.Optional || s.source.Use.Healing.MaxAttempts == 0,
	}
	if step.Capture != nil {
		capture := planner.Capture(*step.Capture)
		input.Capture = &capture
	}
	return s.planner.Begin(input)
}

// judge plans a condition, which is never stored, healed or shown to a model.
func (s *script) judge(text string) runner.Decider {
	return planner.New(planner.Options{}).Begin(planner.Input{Text: text, Vars: s.variable})
}

// unstoredPlanner plans steps that belong to no test file, so that it reads and writes no lock, cache or memory.
func (s *script) unstoredPlanner() *planner.Planner { return planner.New(planner.Options{}) }
