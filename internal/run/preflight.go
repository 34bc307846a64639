package run

import (
	"cmp"
	"fmt"
	"slices"

	"tapfarm/internal/project"
	"tapfarm/planner"
)

// preflight refuses a task that would touch production or use a value that nothing sets.
func (p *Plan) preflight(task *Task) error {
	if err := accessOptions(p.project.Config.Services.Accessibility).Validate(); err != nil {
		return err
	}
	all, err := p.withLoginFlow(task)
	if err != nil {
		return err
	}
	for _, test := range all.Tests {
		variables := p.project.Variables(test, p.request.Variables)
		target := task.Target
		// A URL that a hook completes is checked again once it has.
		url, unset := project.Expand(target.URL, variables)
		if unset == nil {
			target.URL = url
		}
		if err := cmp.Or(p.guard.Target(target), p.guardBuilds(target)); err != nil {
			return err
		}
		if unset != nil && !task.UsesHooks() && !slices.ContainsFunc(target.Platforms(), onPhone) {
			return fmt.Errorf("the url of target %s: %w", target.Name, unset)
		}
		for _, step := range test.Steps {
			if err := p.guard.Step(step, variables); err != nil {
				return err
			}
		}
	}
	uses, err := p.project.Check(all, p.request.Variables, variablesSetBy)
	p.secretUses = append(p.secretUses, uses...)
	return err
}

// withLoginFlow is the task's tests and its use.mobile.login, which runs with the first one's variables.
func (p *Plan) withLoginFlow(task *Task) (project.Task, error) {
	file := task.use().Mobile.Login
	if file == "" {
		return task.Task, nil
	}
	flows, err := p.project.LoadTest(file)
	if err != nil {
		return task.Task, fmt.Errorf("use.mobile.login: %w", err)
	}
	flow := *task.Tests[0]
	flow.Steps = flows[0].Steps
	return project.Task{Suite: task.Suite, Tests: append(slices.Clip(task.Tests), &flow)}, nil
}

func variablesSetBy(step string) []string { return planner.Validate(PlannedText(step)).Sets }
