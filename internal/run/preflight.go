package run

import (
	"cmp"
	"fmt"
	"slices"

	"tapfarm/internal/project"
	"tapfarm/planner"
)

// preflight refuses a job that would touch production or use a value that nothing sets.
func (r *Run) preflight(j *job) error {
	if err := accessOptions(r.Project.Config.Services.Accessibility).Validate(); err != nil {
		return err
	}
	task, err := r.withLoginFlow(j)
	if err != nil {
		return err
	}
	for _, test := range task.Tests {
		variables := r.Project.Variables(test, r.request.Variables)
		target := j.target
		// A URL that a hook completes is checked again once it has.
		url, unset := project.Expand(target.URL, variables)
		if unset == nil {
			target.URL = url
		}
		if err := cmp.Or(r.guard.Target(target), r.guardBuilds(target)); err != nil {
			return err
		}
		if unset != nil && !j.UsesHooks() && !slices.ContainsFunc(target.Platforms(), onPhone) {
			return fmt.Errorf("the url of target %s: %w", target.Name, unset)
		}
		for _, step := range test.Steps {
			if err := r.guard.Step(step, variables); err != nil {
				return err
			}
		}
	}
	return r.Project.Check(task, r.request.Variables, r.Secrets, variablesSetBy)
}

// withLoginFlow is the job's tests and its use.mobile.login, which runs with the first one's variables.
func (r *Run) withLoginFlow(j *job) (project.Task, error) {
	file := j.use().Mobile.Login
	if file == "" {
		return j.Task, nil
	}
	flows, err := r.Project.LoadTest(file)
	if err != nil {
		return j.Task, fmt.Errorf("use.mobile.login: %w", err)
	}
	flow := *j.Tests[0]
	flow.Steps = flows[0].Steps
	return project.Task{Suite: j.Suite, Tests: append(slices.Clip(j.Tests), &flow)}, nil
}

func variablesSetBy(step string) []string { return planner.Validate(PlannedText(step)).Sets }
