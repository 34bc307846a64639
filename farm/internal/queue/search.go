package queue

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/search"
	"tapfarm/farm/internal/store"
)

// testNames is the text in which a search looks for a test.
func (p *plan) testNames() string {
	names := []string{"\n"} // never empty
	for _, task := range p.Tasks {
		names = append(names, task.File)
		for _, test := range task.Tests {
			names = append(names, test.ID, test.Name, test.File, test.Suite)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\n")
}

// note brings the index in line with a job's record.
func (q *Queue) note(ctx context.Context, job jobRecord) error {
	if q.index.Update(job.Job) {
		return nil
	}
	listed, err := q.store.Jobs.Last(ctx, job.ID)
	entry := search.Job{Job: job.Job, Position: listed.Sequence, TestsKey: job.TestsKey}
	if err == nil && !q.index.Add(entry) {
		var p *plan
		if p, err = q.planOf(ctx, job); err == nil {
			entry.Tests = p.testNames()
			entry.TestsKey = digest(entry.Tests)
			q.index.Add(entry)
		}
	}
	if errors.Is(err, store.ErrNotFound) { // expired since
		return nil
	}
	return err
}

// Jobs returns a page of the jobs that fit, newest first. A cursor is a place in the log,
// so new jobs do not shift the pages that follow.
func (q *Queue) Jobs(ctx context.Context, wanted api.JobQuery, cursor uint64, limit int) (api.JobPage, error) {
	page, query := api.JobPage{Jobs: []api.Job{}}, search.Query{JobQuery: wanted, From: cursor}
	if state := api.State(wanted.State); state == api.Queued || state == api.Running {
		query.Accept = func(id string) bool {
			return q.summary(jobRecord{Job: api.Job{ID: id, State: api.Queued}}).State == state
		}
	}
	hits, err := q.index.Find(query, limit+1)
	if err != nil {
		return page, err
	} else if len(hits) > limit {
		page.Next, hits = hits[limit].Position, hits[:limit]
	}
	jobs, err := q.read(ctx, hits)
	for _, job := range jobs {
		page.Jobs = append(page.Jobs, q.summary(job))
	}
	return page, err
}

// read returns the records of the hits, but for those that another server has removed.
func (q *Queue) read(ctx context.Context, hits []search.Hit) (jobs []jobRecord, _ error) {
	for _, hit := range hits {
		switch job, err := q.job(ctx, hit.ID); {
		case errors.Is(err, store.ErrNotFound):
			q.index.Remove(hit.ID)
		case err != nil:
			return nil, err
		default:
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}
