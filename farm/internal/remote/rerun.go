package remote

import (
	"context"
	"crypto/rand"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

// Rerun repeats a job and follows the new one to its end. It needs no project, so the evidence stays on the farm.
func Rerun(interrupt context.Context, client *api.Client, id string, wanted api.RerunRequest, events func(result.Event)) (*result.Run, error) {
	ctx, stop := outlast(interrupt)
	defer stop()
	wanted.IdempotencyKey = rand.Text()
	view := &view{show: events, shown: map[testKey]bool{}}
	job, err := follow(ctx, interrupt, client, func() (api.Job, error) { return client.Rerun(ctx, id, wanted) }, view, func(api.Event) bool { return false })
	if err != nil {
		return nil, err
	}
	view.rest(job.Result.Tests)
	for path := range jobfiles.Named(job.Result.Tests) {
		*path = ""
	}
	if interrupt.Err() != nil {
		job.Result.Error, err = result.Interrupted, interrupt.Err()
	} else if job.State == api.Cancelled {
		err = fault.Environment("someone cancelled job %s", job.ID)
	}
	return job.Result, err
}
