package remote

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

const (
	// partingTime is how long an interrupted run still takes to cancel its job and fetch what there is.
	partingTime = 15 * time.Second
	attempts    = 4
)

// outlast returns a context that ends partingTime after the interrupt.
func outlast(interrupt context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(context.WithoutCancel(interrupt))
	forget := context.AfterFunc(interrupt, func() { time.AfterFunc(partingTime, stop) })
	return ctx, func() { forget(); stop() }
}

// follow submits a job and returns it with its result. The interrupt cancels the job, as does an event that is enough.
func follow(ctx, interrupt context.Context, client *api.Client, submit func() (api.Job, error), view *view, enough func(api.Event) bool) (api.Job, error) {
	job, err := retry(ctx, submit)
	if err != nil {
		return job, err
	}
	id := job.ID
	cancel := sync.OnceFunc(func() { _, _ = retry(ctx, func() (api.Job, error) { return client.Cancel(ctx, id) }) })
	byHand := fmt.Sprintf("`tapfarm jobs cancel %s --server %s`", id, client.Servers())
	view.notice("Job " + id)
	var showing sync.Mutex
	defer context.AfterFunc(interrupt, func() {
		// A second Ctrl-C ends the process without a word, so this is said first.
		showing.Lock()
		view.notice(fmt.Sprintf("Cancelling job %s. If you do not wait for that, run %s.", id, byHand))
		showing.Unlock()
		cancel()
	})()

	err = client.Follow(ctx, id, func(event api.Event) {
		showing.Lock()
		view.event(event)
		showing.Unlock()
		if enough(event) {
			cancel()
		}
	})
	if err == nil {
		job, err = retry(ctx, func() (api.Job, error) { return client.Job(ctx, id) })
	}
	if err != nil || job.Result == nil {
		lost := fault.Environment("%w %s, which may still be running: %v", api.ErrLostJob, id, err).Remedy("To cancel it, run %s.", byHand)
		return job, errors.Join(interrupt.Err(), lost)
	}
	return job, nil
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

// fetch saves a piece of a job's evidence under a name in dir.
func fetch(ctx context.Context, client *api.Client, job, path, dir, name string) error {
	if err := jobfiles.CheckPath(name); err != nil {
		return err
	}
	_, err := retry(ctx, func() (none struct{}, _ error) {
		content, err := client.Evidence(ctx, job, path)
		if err != nil {
			return none, err
		}
		defer content.Close()
		return none, atomicfile.Copy(filepath.Join(dir, name), content, 0o644)
	})
	return err
}
