// Package remote runs a project's tests on a farm, so that they look as if they had run here.
package remote

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

// Run has the contract of ops.Workspace.Run. An error that has no class is the client's.
func Run(interrupt context.Context, client *api.Client, ticket string, workspace *ops.Workspace, request run.Request, events func(result.Event)) (_ *result.Run, err error) {
	wanted, moved, err := runJob(interrupt, client, workspace.Project, request)
	if err != nil {
		return nil, err
	}
	wanted.Ticket = ticket
	ctx, stop := outlast(interrupt)
	defer stop()
	view, bailed := &view{show: events, shown: map[testKey]bool{}}, false
	job, err := follow(ctx, interrupt, client, func() (api.Job, error) { return client.Submit(ctx, wanted) }, view, func(event api.Event) bool {
		bailed = bailed || request.Bail && event.Type == api.TaskFinished && !result.Worse(result.Overall(event.Tests), result.Passed).Green()
		return bailed
	})
	if err != nil {
		return nil, err
	}
	run := job.Result
	run.Warnings = append(run.Warnings, moved...)
	view.rest(run.Tests)
	switch {
	case interrupt.Err() != nil:
		run.Error, err = result.Interrupted, interrupt.Err()
	case bailed:
		run.Error, run.Verdict = "", result.Overall(run.Tests)
	case job.State == api.Cancelled:
		err = fault.Environment("someone cancelled job %s", job.ID)
	}
	run, keeping := workspace.Adopt(ctx, run, func() {
		if download(ctx, client, job.ID, run); request.UpdateBaselines {
			workspace.Review().BringHome(run)
		}
	})
	return run, errors.Join(err, keeping)
}

// runJob is the job of a request, with a warning for each test that was renamed.
func runJob(ctx context.Context, client *api.Client, p *project.Project, request run.Request) (job api.JobRequest, moved []string, err error) {
	if request.Native != nil {
		job, err = nativeJob(ctx, client, p, request)
		return job, nil, err
	}
	if request.Tasks, err = p.Discover(request.Selection); err != nil {
		return job, nil, err
	}
	if moved, err = run.FollowMoves(p, request.Tasks, request); err != nil {
		return job, nil, err
	}
	job, err = jobFor(ctx, client, p, request)
	return job, moved, err
}

// download brings the files that the result names. One that does not come is a warning.
func download(ctx context.Context, client *api.Client, job string, run *result.Run) {
	var group errgroup.Group
	group.SetLimit(4)
	for path := range jobfiles.Named(run.Tests) {
		group.Go(func() error {
			err := fetch(ctx, client, job, *path, run.Dir, *path)
			if err != nil {
				*path = ""
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		run.Warnings = append(run.Warnings, "some evidence stayed on the farm: "+err.Error())
	}
}
