package queue

import (
	"context"
	"errors"
	"strings"
	"time"

	"tapfarm/farm/internal/store"
)

// Retention says how much finished work is kept. Open jobs always are.
type Retention struct {
	Age   time.Duration
	Bytes int64 // of apps, job files and evidence
}

// grace spares what may belong to a submission that is still under way.
const grace = time.Hour

// Sweep removes the jobs that are too old and then, oldest first, as many as
// it takes to fit the size. An app goes once no kept job names it.
func (q *Queue) Sweep(ctx context.Context, keep Retention, now time.Time) error {
	if err := q.store.DropUnfinishedUploads(ctx, now); err != nil {
		return err
	}
	sizes, total, err := q.sizes(ctx)
	if err != nil {
		return err
	}
	// Apps that no job names go before any job does.
	jobs, users, err := q.census(ctx, now)
	if err != nil {
		return err
	}
	doomed := map[string]bool{}
	for name, size := range sizes {
		if total > keep.Bytes && strings.HasPrefix(name, "app/") && users[name] == 0 {
			doomed[name], total = true, total-size
		}
	}
	var expired []string
	for _, job := range jobs {
		if !job.Announced || now.Sub(job.FinishedAt) <= keep.Age && total <= keep.Bytes {
			continue
		}
		// With its record gone the job is gone, and its log entry leads a later sweep to the rest.
		if err := q.store.Records().Purge(ctx, "job."+job.ID); err != nil {
			return err
		}
		q.index.Remove(job.ID)
		expired, doomed["job/"+job.ID], total = append(expired, job.ID), true, total-sizes["job/"+job.ID]
		for _, sum := range job.Apps {
			app := "app/" + sum
			if users[app]--; users[app] == 0 && total > keep.Bytes {
				doomed[app], total = true, total-sizes[app]
			}
		}
	}
	err = q.deleteFiles(ctx, func(name string, modified time.Time) bool {
		if age := now.Sub(modified); strings.HasPrefix(name, "app/") {
			return users[name] == 0 && age > grace && (doomed[name] || age > keep.Age)
		}
		return strings.HasPrefix(name, "job/") && doomed[owner(name)]
	})
	if err != nil {
		return err
	}
	return q.purge(ctx, expired)
}

func (q *Queue) deleteFiles(ctx context.Context, unwanted func(name string, modified time.Time) bool) error {
	for file, err := range q.store.Files(ctx) {
		if err == nil && unwanted(file.Name, file.Modified) {
			err = q.store.DeleteFile(ctx, file.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sizes adds up the files, by owner and in all.
func (q *Queue) sizes(ctx context.Context) (sizes map[string]int64, total int64, _ error) {
	sizes = map[string]int64{}
	for file, err := range q.store.Files(ctx) {
		if err != nil {
			return nil, 0, err
		}
		sizes[owner(file.Name)] += file.Size
		total += file.Size
	}
	return sizes, total, nil
}

// census lists the jobs, oldest first, and counts each app's. What is left of
// a broken-off submission or sweep counts as a job that ended long ago.
func (q *Queue) census(ctx context.Context, now time.Time) (jobs []jobRecord, users map[string]int, _ error) {
	users = map[string]int{}
	seen := map[string]bool{}
	_, last, err := q.store.Jobs.Bounds(ctx)
	if err != nil {
		return nil, nil, err
	}
	for entry, err := range q.store.Jobs.Scan(ctx, "*") {
		if err != nil {
			return nil, nil, err
		}
		job, err := q.job(ctx, entry.Key)
		if errors.Is(err, store.ErrNotFound) {
			job.ID, job.Announced = entry.Key, now.Sub(entry.Time) > grace
		} else if err != nil {
			return nil, nil, err
		}
		if !seen[job.ID] {
			seen[job.ID], jobs = true, append(jobs, job)
			for _, sum := range job.Apps {
				users["app/"+sum]++
			}
		}
	}
	q.index.RemoveOthers(seen, last) // which another server has swept
	return jobs, users, nil
}

func (q *Queue) purge(ctx context.Context, ids []string) error {
	for _, id := range ids {
		err := errors.Join(q.store.Records().Purge(ctx, "task."+id+".*"), q.store.Records().Purge(ctx, "plan."+id+".*"), q.store.Events.Purge(ctx, id))
		if err == nil {
			err = q.store.Jobs.Purge(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// owner is "job/<id>" or "app/<sha256>".
func owner(file string) string {
	parts := strings.SplitN(file, "/", 3)
	return strings.Join(parts[:min(len(parts), 2)], "/")
}
