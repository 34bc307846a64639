package queue

import (
	"context"
	"errors"
	"strconv"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

func (q *Queue) summary(job jobRecord) api.Job {
	if progress, open := q.board.Progress(job.ID); open && !job.ended() {
		job.Tasks, job.Waiting = progress.Counts, progress.Waiting
		if job.State == api.Queued && job.Tasks.Running+job.Tasks.Done > 0 {
			job.State = api.Running
		}
	}
	return job.Job
}

// Job returns a job, with its result if it has ended.
func (q *Queue) Job(ctx context.Context, id string) (api.Job, error) {
	job, err := q.job(ctx, id)
	if err != nil || !job.ended() {
		return q.summary(job), err
	}
	p, err := q.plan(ctx, id)
	if err != nil {
		return api.Job{}, err
	}
	tasks, err := q.tasks(ctx, id, p, 0, len(p.Tasks))
	if err != nil {
		return api.Job{}, err
	}
	job.Result = &result.Run{
		Version: result.Version, ID: id, Verdict: job.Verdict, StartedAt: job.CreatedAt, DurationMs: job.FinishedAt.Sub(job.CreatedAt).Milliseconds(),
		Tests: []result.Test{}, Warnings: orEmpty(p.Warnings), Error: job.Stop,
	}
	for _, task := range tasks {
		if task.State != api.Done { // it expired while we read
			return api.Job{}, store.ErrNotFound
		}
		job.Result.Tests = append(job.Result.Tests, task.Tests...)
		for _, test := range task.Tests {
			job.Result.Model.Add(test.Model)
		}
	}
	return job.Job, nil
}

// Tasks returns a page of a job's tasks.
func (q *Queue) Tasks(ctx context.Context, id string, cursor uint64, limit int) (page api.TaskPage, _ error) {
	p, err := q.plan(ctx, id)
	if err != nil {
		return page, err
	}
	from := int(min(cursor, uint64(len(p.Tasks))))
	to := min(from+limit, len(p.Tasks))
	if to < len(p.Tasks) {
		page.Next = uint64(to)
	}
	page.Tasks, err = q.tasks(ctx, id, p, from, to)
	return page, err
}

func (q *Queue) tasks(ctx context.Context, id string, p *plan, from, to int) ([]api.Task, error) {
	tasks := make([]api.Task, to-from)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for number := from; number < to; number++ {
		group.Go(func() (err error) {
			var t taskRecord
			planned := p.Tasks[number]
			if planned.Skip != "" {
				t = p.skipped(number)
			} else {
				t, err = q.task(ctx, scheduler.Ref{Job: id, Task: number})
			}
			tasks[number-from] = api.Task{
				Job: id, Number: number, File: planned.File, Selector: planned.Selector, State: t.State(), Agent: t.Agent, Device: t.Device,
				Requeues: orEmpty(t.Requeues), Tests: orEmpty(t.Tests), Evidence: orEmpty(t.Evidence),
			}
			return err
		})
	}
	return tasks, group.Wait()
}

// Jobs returns a page of jobs, newest first. A cursor is a place in the log,
// so new jobs do not shift the pages that follow.
func (q *Queue) Jobs(ctx context.Context, cursor uint64, limit int) (api.JobPage, error) {
	page := api.JobPage{Jobs: []api.Job{}}
	first, at, err := q.store.Jobs.Bounds(ctx)
	if err != nil {
		return page, err
	}
	if cursor != 0 {
		at = min(at, cursor)
	}
	// Expired jobs leave gaps, which must not make one page slow.
	for looked := 0; at >= max(first, 1); at, looked = at-1, looked+1 {
		if len(page.Jobs) == limit || looked == 1000+limit {
			page.Next = at
			break
		}
		entry, err := q.store.Jobs.At(ctx, at)
		var job jobRecord
		if err == nil {
			job, err = q.listed(ctx, entry)
		}
		if err == nil {
			page.Jobs = append(page.Jobs, q.summary(job))
		} else if !errors.Is(err, store.ErrNotFound) {
			return page, err
		}
	}
	return page, nil
}

// listed returns the job that an entry of the log made, or store.ErrNotFound.
func (q *Queue) listed(ctx context.Context, entry store.Entry) (jobRecord, error) {
	var l listing
	if err := entry.Decode(&l); err != nil {
		return jobRecord{}, err
	}
	job, err := q.job(ctx, entry.Key)
	if err == nil && job.Submission != l.Submission {
		err = store.ErrNotFound
	}
	return job, err
}

// Events returns a function that hands on a job's events after the one with
// this sequence, up to api.JobFinished.
func (q *Queue) Events(ctx context.Context, id string, after uint64) (func(context.Context, func(api.Event) error) error, error) {
	job, err := q.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, each func(api.Event) error) error {
		finished := errors.New("finished")
		deliver := func(entry store.Entry) error {
			var event api.Event
			if err := entry.Decode(&event); err != nil {
				return err
			}
			event.ID = strconv.FormatUint(entry.Sequence, 10)
			if err := each(event); err != nil || event.Type != api.JobFinished {
				return err
			}
			return finished
		}
		var err error
		if job.Announced {
			err = q.replay(ctx, job, after, deliver, each)
		} else {
			err = q.store.Events.Follow(ctx, id, after, deliver)
		}
		if errors.Is(err, finished) {
			return nil
		}
		return err
	}, nil
}

// replay always ends with api.JobFinished, even for a reader who has had it.
func (q *Queue) replay(ctx context.Context, job jobRecord, after uint64, deliver func(store.Entry) error, each func(api.Event) error) error {
	for entry, err := range q.store.Events.Scan(ctx, job.ID) {
		if err == nil && entry.Sequence > after {
			err = deliver(entry)
		}
		if err != nil {
			return err
		}
	}
	event := finishedEvent(job)
	event.ID = strconv.FormatUint(after, 10)
	return each(event)
}
