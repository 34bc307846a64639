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

func (t tests) Execute(ctx context.Context, work agent.Work) (api.Report, error) {
	defer t.Listen(work.Progress)()
	task, err := admit(ctx, t.Machine, work, func(p *project.Project) (project.Unit, error) { return assignedUnit(p, work) })
	if err != nil {
		return api.Report{}, err
	}
	run, err := task.Run(ctx, task.request, work.Progress)
	if run == nil {
		return api.Report{}, task.explain(err)
	}
	// Only the files that the report names leave the machine.
	err = errors.Join(err, os.Remove(work.Out), os.Rename(run.Dir, work.Out), task.request.Pin.Lost)
	for _, warning := range run.Warnings {
		if !slices.Contains(task.Project.Warnings(), warning) { // the job's result has those once
			run.Tests[0].Warnings = append(run.Tests[0].Warnings, warning)
		}
	}
	return api.Report{Tests: run.Tests}, task.unclassed(err)
}

func assignedUnit(p *project.Project, work agent.Work) (project.Unit, error) {
	units, err := p.Discover(project.Selection{Paths: []string{filepath.Join(p.Root, work.File)}})
	if err != nil {
		return project.Unit{}, err
	}
	for _, unit := range units {
		if slices.EqualFunc(unit.Tests, work.Tests, func(test *project.Test, id string) bool { return test.ID == id }) {
			return unit, nil
		}
	}
	return project.Unit{}, fault.Refused("this agent finds other tests in %s than the server did", work.File).Remedy("Run the same version of tapfarm on both.")
}
