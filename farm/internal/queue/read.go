package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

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
		job.Place = q.board.Place(id)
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
		Tests: []result.Test{}, Warnings: orEmpty(slices.Concat(p.Warnings, unevenLists(tasks))), Error: job.Stop, Seed: cmp.Or(p.Seed, id),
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
	records, err := q.records(ctx, id, p, from, to)
	tasks := make([]api.Task, len(records))
	for i, t := range records {
		planned := p.Tasks[from+i]
		tests := orEmpty(slices.Clone(planned.Tests))
		for j, test := range tests {
			tests[j].Case = cmp.Or(p.Cases[test.ID], p.Cases[test.File])
		}
		tasks[i] = api.Task{
			Job: id, Number: from + i, File: planned.File, Selector: planned.Selector, State: t.State(), Agent: t.Agent, Device: t.Device,
			Requeues: orEmpty(t.Requeues), Planned: tests, Tests: orEmpty(t.Tests), Evidence: orEmpty(t.Evidence), Listed: t.Listed,
		}
	}
	return tasks, err
}

func (q *Queue) records(ctx context.Context, id string, p *plan, from, to int) ([]taskRecord, error) {
	records := make([]taskRecord, to-from)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for number := from; number < to; number++ {
		group.Go(func() (err error) {
			if p.Tasks[number].Skip != "" {
				records[number-from] = p.skipped(number)
			} else {
				records[number-from], err = q.task(ctx, scheduler.Ref{Job: id, Task: number})
			}
			return err
		})
	}
	return records, group.Wait()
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
			err = q.followEvents(ctx, id, after, deliver)
		}
		if errors.Is(err, finished) {
			return nil
		}
		return err
	}, nil
}

// followEvents gives up once the job is long over. Events are not flushed, so after a crash their
// numbers are used again, and a reader who resumes after one of those could wait for ever.
func (q *Queue) followEvents(ctx context.Context, id string, after uint64, deliver func(store.Entry) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for over := false; pause(ctx, 5*time.Second) && !over; {
			job, err := q.job(ctx, id)
			over = job.Announced || errors.Is(err, store.ErrNotFound)
		}
		stop()
	}()
	return q.store.Events.Follow(ctx, id, after, deliver)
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
