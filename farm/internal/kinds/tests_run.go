package kinds

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
)

// tests runs plain-language tests, through the same call as `tapfarm run`.
type tests struct{ *machine.Machine }

func (t tests) Execute(ctx context.Context, assigned agent.Task) (api.Report, error) {
	defer t.Listen(assigned.Progress)()
	admitted, err := admit(ctx, t.Machine, assigned, func(p *project.Project) (project.Task, error) { return assignedTask(p, assigned) })
	if err != nil {
		return api.Report{}, err
	}
	run, err := admitted.Run(ctx, admitted.request, assigned.Progress)
	if run == nil {
		return api.Report{}, admitted.explain(err)
	}
	// Only the files that the report names leave the machine.
	err = errors.Join(err, os.Remove(assigned.Out), os.Rename(run.Dir, assigned.Out))
	for _, warning := range run.Warnings {
		if !slices.Contains(admitted.Project.Warnings(), warning) { // the job's result has those once
			run.Tests[0].Warnings = append(run.Tests[0].Warnings, warning)
		}
	}
	return api.Report{Tests: run.Tests}, admitted.requeued(err)
}

func assignedTask(p *project.Project, assigned agent.Task) (project.Task, error) {
	tasks, err := p.Discover(project.Selection{Paths: []string{filepath.Join(p.Root, assigned.File)}})
	if err != nil {
		return project.Task{}, err
	}
	for _, task := range tasks {
		if slices.EqualFunc(task.Tests, assigned.Tests, func(test *project.Test, id string) bool { return test.ID == id }) {
			return task, nil
		}
	}
	return project.Task{}, fault.Refused("this agent finds other tests in %s than the server did", assigned.File).Remedy("Run the same version of tapfarm on both.")
}
