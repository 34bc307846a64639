package remote

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
)

// Explore has the contract of ops.Workspace.Explore, except that an interrupted one leaves no report.
func Explore(interrupt context.Context, client *api.Client, ticket string, p *project.Project, request explore.Request, events func(result.Event)) (*findings.Report, error) {
	wanted, err := explorationJob(interrupt, client, p, request)
	if err != nil {
		return nil, err
	}
	wanted.Ticket = ticket
	ctx, stop := outlast(interrupt)
	defer stop()
	view := &view{shown: map[testKey]bool{}, show: func(event result.Event) {
		if event.Kind == result.Notice {
			events(event)
		}
	}}
	job, err := follow(ctx, interrupt, client, func() (api.Job, error) { return client.Submit(ctx, wanted) }, view, func(api.Event) bool { return false })
	if err = errors.Join(interrupt.Err(), err); err != nil {
		return nil, err
	}
	page, err := retry(ctx, func() (api.TaskPage, error) { return client.Tasks(ctx, job.ID, 0, 1) })
	if err != nil {
		return nil, err
	}
	switch task, test := page.Tasks[0], job.Result.Tests[0]; {
	case test.Category == result.Forbidden:
		return nil, fault.Refused("%s", test.Error)
	case test.Verdict != result.Passed && test.Verdict != result.Failed:
		return nil, fault.Environment("%s", test.Error)
	default:
		return explore.Adopt(ctx, p, func(dir string) (*findings.Report, error) { return gather(ctx, client, task, dir) })
	}
}

func explorationJob(ctx context.Context, client *api.Client, p *project.Project, r explore.Request) (api.JobRequest, error) {
	files := append(explore.Sources(), r.OpenAPI)
	r.Open.Tasks = []project.Task{explore.Task(p)}
	job, err := jobFor(ctx, client, p, r.Open, files...)
	job.Kind, job.Paths, job.Explore = api.KindExplore, nil, &api.Exploration{
		Goal: r.Goal, Personas: r.Personas, Steps: r.Steps, Seed: r.Seed, MaxSeconds: int((r.Time + time.Second - 1) / time.Second), Fill: r.Fill,
		AllowDestructive: r.AllowDestructive, AllowOrigins: r.AllowOrigins, NoModel: r.NoModel, MaxTokens: r.Tokens, Headers: r.Headers,
	}
	if err == nil && r.OpenAPI != "" {
		var name string
		name, err = filepath.Rel(p.Root, r.OpenAPI)
		job.Explore.OpenAPI = filepath.ToSlash(name)
	}
	return job, err
}

func gather(ctx context.Context, client *api.Client, task api.Task, dir string) (*findings.Report, error) {
	for _, evidence := range task.Evidence {
		_, name, _ := strings.Cut(evidence.Path, "/") // the first folder is the lease's
		if err := fetch(ctx, client, task.Job, evidence.Path, dir, name); err != nil {
			return nil, err
		}
	}
	report := &findings.Report{}
	data, err := os.ReadFile(filepath.Join(dir, findings.ReportFile))
	if err == nil {
		err = json.Unmarshal(data, report)
	}
	if err != nil {
		return nil, fault.Environment("job %s left no report that can be read: %v", task.Job, err)
	}
	// The report's pictures and tests are opened by these names, and another machine wrote them.
	names := []string{report.GoalTest}
	for _, finding := range report.Findings {
		names = append(names, finding.Screenshot, finding.Test)
	}
	for _, place := range report.Screens {
		names = append(names, place.Screenshot)
	}
	for _, name := range names {
		if name != "" && !filepath.IsLocal(name) {
			return nil, fault.Environment("the report of job %s names %q, which is outside its folder", task.Job, name)
		}
	}
	return report, nil
}
