package queue

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/search"
	"tapfarm/farm/internal/store"
)

// testNames is the text in which a search looks for a test.
func (p *plan) testNames() string {
	names := []string{"\n"}                                                                 // never empty
	if slices.ContainsFunc(p.Tasks, func(task Task) bool { return len(task.Tests) == 0 }) { // known only by running
		names = slices.AppendSeq(names, maps.Values(p.Cases))
	}
	for _, task := range p.Tasks {
		names = append(names, task.File)
		for _, test := range task.Tests {
			names = append(names, test.ID, test.Name, test.File, test.Suite, cmp.Or(p.Cases[test.ID], p.Cases[test.File], test.Case))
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
			q.index.Add(p.withTests(entry))
		}
	}
	if errors.Is(err, store.ErrNotFound) { // expired since
		return nil
	}
	return err
}

// noteMany does most of note's work for all jobs at once, where a request for each would make a start take minutes.
func (q *Queue) noteMany(ctx context.Context, jobs []jobRecord) error {
	positions := map[string]uint64{}
	for entry, err := range q.store.Jobs.ScanMany(ctx, "*") {
		if err != nil {
			return err
		}
		positions[entry.Key] = entry.Sequence
	}
	unread := map[string]search.Job{} // by the key of the plan
	for _, job := range jobs {
		unread[job.planKey()] = search.Job{Job: job.Job, Position: positions[job.ID], TestsKey: job.TestsKey}
	}
	// Plans are in the order of submission, which is the cheapest for the index.
	for stored, err := range q.store.Records().ScanMany(ctx, "plan.*.*") {
		if err != nil {
			return err
		}
		if entry := unread[stored.Key]; entry.Position != 0 && !q.index.Add(entry) {
			var p plan
			if err := stored.Decode(&p); err != nil {
				return err
			}
			q.index.Add(p.withTests(entry))
		}
	}
	return nil
}

func (p *plan) withTests(entry search.Job) search.Job {
	entry.Tests = p.testNames()
	entry.TestsKey = digest(entry.Tests)
	return entry
}

// Jobs returns a page of the jobs that fit, newest first. A cursor is a place in the log,
// so new jobs do not shift the pages that follow.
func (q *Queue) Jobs(wanted api.JobQuery, cursor uint64, limit int) (api.JobPage, error) {
	page, query := api.JobPage{Jobs: []api.Job{}}, search.Query{JobQuery: wanted, From: cursor}
	if state := api.State(wanted.State); state == api.Queued || state == api.Running {
		query.Accept = func(job api.Job) bool { return q.summary(jobRecord{Job: job}).State == state }
	}
	hits, err := q.index.Find(query, limit+1)
	if err != nil {
		return page, err
	} else if len(hits) > limit {
		page.Next, hits = hits[limit].Position, hits[:limit]
	}
	for _, hit := range hits {
		page.Jobs = append(page.Jobs, q.summary(jobRecord{Job: hit.Job}))
	}
	return page, nil
}
