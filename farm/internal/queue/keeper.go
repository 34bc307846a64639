package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/farm/internal/webhook"
	"tapfarm/internal/results/result"
)

// parallelRequests hides the store's latency when many tasks are read or written.
const parallelRequests = 16

// keep sees to what falls due. Every server does, and the store lets one win.
func (q *Queue) keep(ctx context.Context) {
	reachableSince := time.Now()
	for pause(ctx, min(q.Lease/4, 500*time.Millisecond)) {
		if err := q.store.Ping(ctx); err != nil {
			reachableSince = time.Now()
			q.attend(ctx, err)
			continue
		}
		survey := q.board.Survey(time.Now())
		// No agent could renew while the farm was away, so each gets a whole lease to be heard again.
		if time.Since(reachableSince) > q.Lease {
			for _, lease := range survey.Expired {
				q.attend(ctx, q.revoke(ctx, lease, "its agent stopped answering", true))
			}
			q.endAbandoned(ctx)
		}
		for id, why := range survey.Waiting {
			q.emit(ctx, digest(id, why), api.Event{Type: api.JobWaiting, Job: id, Text: why})
		}
		for ref, why := range survey.Starved {
			q.attend(ctx, q.close(ctx, ref, result.Error, why, api.Queued))
		}
		for _, id := range survey.Overdue {
			q.attend(ctx, q.stop(ctx, id, func(job *jobRecord) {
				job.Stop = fmt.Sprintf("the job timed out after %s", job.Deadline.Sub(job.CreatedAt))
			}))
		}
		for _, id := range survey.Settling {
			q.attend(ctx, q.settle(ctx, id))
		}
	}
}

// attend logs a failure of something that the next round will try again.
func (q *Queue) attend(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && q.store.Trouble() == nil { // the store logs that once
		q.Log.Warn("upkeep is put off", "error", err)
	}
}

// Cancel stops a job. Its unfinished tests are skipped.
func (q *Queue) Cancel(ctx context.Context, id string) (api.Job, error) {
	if _, err := q.job(ctx, id); err != nil {
		return api.Job{}, err
	}
	if err := q.stop(ctx, id, func(job *jobRecord) { job.Stop, job.State = result.JobCancelled, api.Cancelled }); err != nil {
		return api.Job{}, err
	}
	return q.Job(ctx, id)
}

func (q *Queue) stop(ctx context.Context, id string, mark func(*jobRecord)) error {
	job, err := q.changeJob(ctx, id, func(job *jobRecord) error {
		if job.ended() || job.Stop != "" {
			return store.Unchanged
		}
		mark(job)
		return nil
	})
	if err == nil {
		err = q.adopt(ctx, job)
	}
	if err != nil {
		return err
	}
	return q.settle(ctx, id)
}

// close gives a task a result without running it, if it is queued or in the other state given.
func (q *Queue) close(ctx context.Context, ref scheduler.Ref, verdict result.Verdict, why string, state api.State) error {
	p, err := q.plan(ctx, ref.Job)
	if err != nil {
		return err
	}
	return q.end(ctx, ref, func(t *taskRecord) error {
		if t.State() != api.Queued && t.State() != state {
			return store.Unchanged
		}
		p.record(ref.Task, t, nil, verdict, why)
		return nil
	})
}

// settle closes what is left of a stopped job, and finishes a job that has all its results.
func (q *Queue) settle(ctx context.Context, id string) error {
	job, err := q.job(ctx, id)
	if errors.Is(err, store.ErrNotFound) || job.Announced {
		q.forget(id)
		return nil
	} else if err != nil {
		return err
	}
	unfinished, verdict, known := q.board.Unfinished(id)
	if known && len(unfinished) == 0 {
		return q.finish(ctx, id, verdict)
	} else if job.Stop == "" {
		return nil
	}
	if verdict = result.Error; job.State == api.Cancelled {
		verdict = result.Skipped
	}
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	for _, ref := range unfinished {
		group.Go(func() error { return q.close(ctx, ref, verdict, job.Stop, api.Running) })
	}
	return group.Wait()
}

// finish ends a job and announces it. Whoever finds it unannounced after a
// crash does so again, under the same event id.
func (q *Queue) finish(ctx context.Context, id string, verdict result.Verdict) error {
	job, err := q.changeJob(ctx, id, func(job *jobRecord) error {
		if job.ended() {
			return store.Unchanged
		}
		job.Tasks, job.Verdict, job.FinishedAt = api.Counts{Done: job.Tasks.Queued}, verdict, time.Now().UTC()
		if job.State == api.Cancelled { // part of a run is no pass
			job.Verdict = result.Worse(verdict, result.Error)
		} else {
			job.State = api.Done
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !job.Announced {
		event := finishedEvent(job)
		if err := q.store.Events.Append(ctx, id, event.ID, event); err != nil {
			return err
		}
		if job.Webhook != "" {
			if err := webhook.Enqueue(ctx, q.store, job.Webhook, event); err != nil {
				return err
			}
		}
		if _, err := q.changeJob(ctx, id, func(job *jobRecord) error { job.Announced = true; return nil }); err != nil {
			return err
		}
	}
	q.forget(id)
	return nil
}

func finishedEvent(job jobRecord) api.Event {
	return api.Event{ID: "evt_" + job.Submission, Type: api.JobFinished, Job: job.ID, Ticket: job.Ticket, Summary: &job.Job}
}
