// Package remote runs a project's tests on a farm, so that they look as if they had run here.
package remote

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/result"
	"tapfarm/internal/testrun"
)

const (
	// partingTime is how long an interrupted run still takes to cancel its job and fetch what there is.
	partingTime = 15 * time.Second
	attempts    = 4
)

// Run has the contract of ops.Workspace.Run. An error that has no class is the client's.
func Run(interrupt context.Context, client *api.Client, workspace *ops.Workspace, request testrun.Request, events func(result.Event)) (*result.Run, error) {
	wanted, err := jobFor(interrupt, client, workspace.Project, request)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(interrupt))
	defer stop()
	defer context.AfterFunc(interrupt, func() { time.AfterFunc(partingTime, stop) })()
	job, err := retry(ctx, func() (api.Job, error) { return client.Submit(ctx, wanted) })
	if err != nil {
		return nil, err
	}
	id := job.ID
	cancel := sync.OnceFunc(func() { _, _ = retry(ctx, func() (api.Job, error) { return client.Cancel(ctx, id) }) })
	defer context.AfterFunc(interrupt, cancel)()

	view, bailed := &view{show: events, shown: map[testKey]bool{}}, false
	view.notice("Job " + id)
	err = client.Follow(ctx, id, func(event api.Event) {
		view.event(event)
		if request.Bail && event.Type == api.TaskFinished && !result.Worse(result.Overall(event.Tests), result.Passed).Green() {
			bailed = true
			cancel()
		}
	})
	if err == nil {
		job, err = retry(ctx, func() (api.Job, error) { return client.Job(ctx, id) })
	}
	if err != nil || job.Result == nil {
		return nil, errors.Join(interrupt.Err(), fault.Environment("lost track of job %s, which may still be running: %v", id, err))
	}
	run := job.Result
	view.rest(run.Tests)
	switch {
	case interrupt.Err() != nil:
		run.Error, err = "interrupted", interrupt.Err()
	case bailed:
		run.Error, run.Verdict = "", result.Overall(run.Tests)
	case job.State == api.Cancelled:
		err = fault.Environment("someone cancelled job %s", id)
	}
	run, keeping := workspace.Adopt(ctx, run, func() { download(ctx, client, id, run) })
	return run, errors.Join(err, keeping)
}

// retry rides out a server that restarts, and lets a client with several try each.
func retry[T any](ctx context.Context, call func() (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		value, err := call()
		if !api.Temporary(err) || attempt == attempts {
			return value, err
		}
		select {
		case <-ctx.Done():
			return value, err
		case <-time.After(time.Duration(attempt) * 300 * time.Millisecond):
		}
	}
}

// download brings the files that the result names. One that does not come is a warning.
func download(ctx context.Context, client *api.Client, job string, run *result.Run) {
	var group errgroup.Group
	group.SetLimit(4)
	for path := range jobfiles.Named(run.Tests) {
		group.Go(func() error {
			err := jobfiles.CheckPath(*path)
			if err == nil {
				_, err = retry(ctx, func() (none struct{}, _ error) {
					content, err := client.Evidence(ctx, job, *path)
					if err != nil {
						return none, err
					}
					defer content.Close()
					return none, atomicfile.Copy(filepath.Join(run.Dir, *path), content, 0o644)
				})
			}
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
