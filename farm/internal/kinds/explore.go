package kinds

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/explore"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

// splitExploration makes one task for each selector: findings are merged across personas, so these stay together.
func splitExploration(job *api.JobRequest, selectors []api.Selector) (tasks []queue.Task, warnings []string, err error) {
	err = unpacked(job, func(dir string) error {
		p, err := openProject(job, dir)
		if err != nil {
			return err
		}
		request := requestOf(job)
		request.Tasks = []project.Task{explore.Task(p)}
		wanted, err := explorationOf(job, p, request)
		if err = errors.Join(err, explore.Check(p, wanted)); err != nil {
			return err
		}
		tasks, err = planTasks(job, p, request, selectors)
		warnings = p.Warnings()
		return err
	})
	return tasks, warnings, err
}

func explorationOf(job *api.JobRequest, p *project.Project, open run.Request) (explore.Request, error) {
	e := cmp.Or(job.Explore, &api.Exploration{})
	document, err := p.Path(e.OpenAPI)
	if err == nil && document != "" {
		_, err = os.Stat(document)
	}
	return explore.Request{
		Open: open, Concurrency: 1, // a task has one device
		Goal: e.Goal, Personas: e.Personas, Steps: e.Steps, Seed: e.Seed, Time: time.Duration(e.MaxSeconds) * time.Second, Fill: e.Fill,
		AllowDestructive: e.AllowDestructive, AllowOrigins: e.AllowOrigins, NoModel: e.NoModel, Tokens: e.MaxTokens, OpenAPI: document, Headers: e.Headers,
	}, err
}

// explorer sends personas through an app, by the same call as `tapfarm explore`.
type explorer struct{ *machine.Machine }

func (e explorer) Execute(ctx context.Context, assigned agent.Task) (api.Report, error) {
	defer e.Listen(assigned.Progress)()
	admitted, err := admit(ctx, e.Machine, assigned, func(p *project.Project) (project.Task, error) { return explore.Task(p), nil })
	if err != nil {
		return api.Report{}, err
	}
	request, err := explorationOf(assigned.Job, admitted.Project, admitted.request)
	if err != nil {
		return api.Report{}, refusal(err, assigned.Dir)
	}
	found, err := admitted.Explore(ctx, request, assigned.Progress)
	if found == nil {
		return api.Report{}, admitted.explain(err)
	}
	test := explorationResult(found, assigned, admitted.task.Tests[0])
	if err := errors.Join(err, os.Remove(assigned.Out), os.Rename(found.Dir, assigned.Out)); err != nil {
		return api.Report{}, admitted.requeued(err)
	}
	report := api.Report{Tests: []result.Test{test}}
	err = fs.WalkDir(os.DirFS(assigned.Out), ".", func(name string, entry fs.DirEntry, err error) error {
		// The agent itself lists the files that steps name.
		if err == nil && entry.Type().IsRegular() && !slices.ContainsFunc(test.Steps, func(step result.Step) bool { return step.Screenshot == name }) {
			kind := cmp.Or(map[string]string{".png": "screenshot", ".yaml": "test"}[path.Ext(name)], "attachment")
			report.Evidence = append(report.Evidence, api.Evidence{Path: name, Kind: kind, Test: test.ID})
		}
		return err
	})
	return report, err
}

// explorationResult is a test with a step for each finding, so that JUnit and the dashboard can show it.
func explorationResult(found *findings.Report, assigned agent.Task, as *project.Test) result.Test {
	least := findings.Severity(cmp.Or(cmp.Or(assigned.Job.Explore, &api.Exploration{}).FailOn, string(findings.Critical)))
	test := result.Test{
		ID: as.ID, Name: as.Name, File: as.File, Platform: found.Platform, Device: assigned.Device.ID, DeviceName: assigned.Device.Name,
		Verdict: result.Passed, Attempts: 1, DurationMs: found.DurationMs, Warnings: found.Warnings, Model: found.Model,
	}
	for _, finding := range found.Findings {
		step := result.Step{Text: string(finding.Severity) + ": " + finding.Description, Verdict: result.Skipped, Screenshot: finding.Screenshot, Target: finding.Target}
		if (&findings.Report{Findings: []findings.Finding{finding}}).Fails(least) {
			step.Verdict, step.Error = result.Failed, cmp.Or(finding.Evidence, finding.Description)
			test.Verdict, test.Error = result.Failed, found.Tally()
		}
		test.Steps = append(test.Steps, step)
	}
	return test
}
