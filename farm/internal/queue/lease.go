package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

// maxLosses ends a task that takes down whatever runs it.
const maxLosses = 5

func holds(current *scheduler.Lease, agent string, lease api.Lease) bool {
	return current != nil && current.Token == lease.Token && current.Agent == agent
}

// held returns the task if this agent holds this lease on it.
func (q *Queue) held(ctx context.Context, agent string, lease api.Lease) (taskRecord, error) {
	task, err := q.task(ctx, refOf(lease))
	if errors.Is(err, store.ErrNotFound) || err == nil && !holds(task.Lease, agent, lease) {
		err = ErrLeaseLost
	}
	return task, err
}

func (q *Queue) renew(ctx context.Context, agent string, lease api.Lease) error {
	if known, _ := q.board.Lease(refOf(lease)); holds(known, agent, lease) && time.Until(known.Expires) > q.Lease*3/4 {
		return nil // too fresh to be worth a write
	}
	_, err := q.changeTask(ctx, refOf(lease), func(t *taskRecord) error {
		if !holds(t.Lease, agent, lease) {
			return ErrLeaseLost
		}
		renewed := *t.Lease // the board shares the old one
		renewed.Expires = time.Now().Add(q.Lease)
		t.Lease = &renewed
		return nil
	})
	return err
}

// Progress passes a running task's events on.
func (q *Queue) Progress(ctx context.Context, agent string, lease api.Lease, events []result.Event) (err error) {
	// Most requests are these, and no result rests on them, so the board's word is enough.
	known, device := q.board.Lease(refOf(lease))
	task := taskRecord{Agent: device.AgentName, Device: device.ID}
	if !holds(known, agent, lease) || device.ID == "" {
		if task, err = q.held(ctx, agent, lease); err != nil {
			return err
		}
	}
	for _, progress := range events {
		if progress.Test != nil { // two agents may each have an emulator-5554
			progress.Test.Agent = task.Agent
		}
		event := q.taskEvent(api.TaskProgress, refOf(lease), task)
		event.Progress = &progress
		q.emit(ctx, "", event)
	}
	return nil
}

// Report ends a lease with results, or gives the task back. A repeat changes nothing.
func (q *Queue) Report(ctx context.Context, agent string, lease api.Lease, report api.Report) error {
	for _, test := range report.Tests {
		if test.Verdict != result.Skipped && result.Worse(result.Skipped, test.Verdict) == result.Skipped {
			return fault.Refused("%q is no verdict", test.Verdict)
		}
	}
	p, err := q.plan(ctx, lease.Job)
	if errors.Is(err, store.ErrNotFound) {
		return ErrLeaseLost
	} else if err != nil {
		return err
	}
	locateEvidence(&report, lease)
	return q.end(ctx, refOf(lease), func(t *taskRecord) error {
		switch {
		case t.Reported != 0 && t.Reported == lease.Token:
			return store.Unchanged
		case !holds(t.Lease, agent, lease):
			return ErrLeaseLost
		}
		t.Reported = lease.Token
		p.conclude(refOf(lease), t, report)
		return nil
	})
}

// revoke takes a lease back. With onlyExpired, a renewal that came first stands.
func (q *Queue) revoke(ctx context.Context, lease api.Lease, why string, onlyExpired bool) error {
	p, err := q.plan(ctx, lease.Job)
	if err != nil {
		return err
	}
	return q.end(ctx, refOf(lease), func(t *taskRecord) error {
		if t.Lease == nil || t.Lease.Token != lease.Token || onlyExpired && time.Now().Before(t.Lease.Expires) {
			return store.Unchanged
		}
		p.conclude(refOf(lease), t, api.Report{Requeue: why})
		return nil
	})
}

// conclude ends the task's lease as the report says.
func (p *plan) conclude(ref scheduler.Ref, t *taskRecord, report api.Report) {
	for i := range report.Tests {
		report.Tests[i].Agent = t.Agent
	}
	for i := range report.Evidence {
		evidence := &report.Evidence[i]
		evidence.Job, evidence.Task, evidence.Ticket = ref.Job, ref.Task, p.Ticket
	}
	missing := cmp.Or(report.Refusal, "the agent reported no result for this test")
	if report.Requeue != "" && t.Session != "" { // its client cannot go on with another device
		missing = report.Requeue
	} else if report.Requeue != "" {
		why := fmt.Sprintf("%s on %s: %.500s", t.Device, t.Agent, report.Requeue)
		if !report.Orderly {
			t.Losses++
			t.LostBy, t.LostAt, t.LostOn = t.Lease.Device, time.Now(), append(t.LostOn, placeOf(p.Tasks[ref.Task], t))
		}
		if t.Losses < maxLosses {
			if p.Tasks[ref.Task].Shard != nil {
				t.keep(report)
			}
			const kept = 20
			t.Lease, t.Requeues = nil, append(t.Requeues[max(0, len(t.Requeues)-kept+1):], why)
			return
		}
		missing = fmt.Sprintf("given up after %d devices were lost; last, %s", t.Losses, why)
	}
	t.Listed = report.Listed
	p.record(ref.Task, t, report.Tests, result.Error, missing)
	if report.Refusal != "" { // marked as a guard's, so that it has the exit code of a local refusal
		for i := range t.Tests {
			t.Tests[i].Category = result.Forbidden
		}
	}
	t.Evidence = append(t.Evidence, report.Evidence...)
	for i := range t.Evidence {
		evidence := &t.Evidence[i]
		for _, test := range t.Tests {
			if test.ID == evidence.Test {
				evidence.Case = test.Case
			}
		}
	}
}

// end makes a change that leaves a task queued or done, and tells of it.
func (q *Queue) end(ctx context.Context, ref scheduler.Ref, edit func(*taskRecord) error) error {
	changed := false
	task, err := q.changeTask(ctx, ref, func(t *taskRecord) error {
		err := edit(t)
		changed = err == nil
		return err
	})
	if err != nil || !changed {
		return err
	}
	if task.State() == api.Queued {
		q.Count("requeued")
		event := q.taskEvent(api.TaskRequeued, ref, task)
		event.Text = task.Requeues[len(task.Requeues)-1]
		q.emit(ctx, "", event)
		return nil
	}
	q.Count(string(task.Verdict))
	event := q.taskEvent(api.TaskFinished, ref, task)
	event.Tests = task.Tests
	q.emit(ctx, "", event)
	if progress, _ := q.board.Progress(ref.Job); progress.Counts.Queued+progress.Counts.Running == 0 {
		q.attend(ctx, q.settle(ctx, ref.Job)) // the keeper would, a moment later
	}
	return nil
}
