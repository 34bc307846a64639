package queue

import (
	"context"
	"errors"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

const lostToDamage = "this was lost with damaged data of the farm"

// Repairs counts what Repair found.
type Repairs struct {
	Jobs        int // that are kept
	LostJobs    int // that left a trace
	LostResults int // of the kept jobs' tasks
	LostFiles   int
}

// Repair makes the records of a salvaged store agree with each other again. No server may be running.
func Repair(ctx context.Context, s *store.Store) (r Repairs, err error) {
	q := newQueue(s, Options{})
	if r.LostFiles, err = s.DropBrokenFiles(ctx); err != nil {
		return r, err
	}
	kept := map[string]bool{} // by job
	for entry, err := range s.Jobs.Scan(ctx, "*") {
		if err != nil {
			return r, err
		}
		kept[entry.Key] = false
	}
	for entry, err := range s.Records().Scan(ctx, "job.*") {
		var job jobRecord
		if err == nil {
			err = entry.Decode(&job)
		}
		if err == nil && !kept[job.ID] { // a repaired record comes round again
			kept[job.ID], err = q.repair(ctx, job, &r)
		}
		if err != nil {
			return r, err
		}
	}
	for _, whole := range kept {
		if whole {
			r.Jobs++
		} else {
			r.LostJobs++
		}
	}
	return r, nil
}

func (q *Queue) repair(ctx context.Context, job jobRecord, r *Repairs) (kept bool, _ error) {
	_, err := q.store.Jobs.Last(ctx, job.ID)
	if errors.Is(err, store.ErrNotFound) {
		err = q.store.Jobs.Append(ctx, job.ID, "", listing{job.Submission})
	}
	if err != nil {
		return false, err
	}
	p, err := q.plan(ctx, job.ID)
	if errors.Is(err, store.ErrNotFound) {
		return false, q.store.Records().Purge(ctx, "job."+job.ID)
	} else if err != nil {
		return false, err
	}
	if !job.ended() { // a task that lost its record just runs again
		if _, err = q.store.StatFile(ctx, job.file()); errors.Is(err, store.ErrNotFound) {
			_, err = q.changeJob(ctx, job.ID, func(job *jobRecord) error { job.Stop = lostToDamage; return nil })
		}
		return true, err
	}
	before := r.LostResults
	for number, planned := range p.Tasks {
		_, err := q.changeTask(ctx, scheduler.Ref{Job: job.ID, Task: number}, func(t *taskRecord) error {
			if planned.Skip != "" || t.State() == api.Done {
				return store.Unchanged
			}
			r.LostResults++
			p.record(number, t, nil, result.Error, lostToDamage)
			return nil
		})
		if err != nil {
			return false, err
		}
	}
	if r.LostResults > before {
		_, err = q.changeJob(ctx, job.ID, func(job *jobRecord) error { job.Verdict = result.Worse(job.Verdict, result.Error); return nil })
	}
	return true, err
}
