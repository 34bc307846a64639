package queue

import (
	"context"
	"encoding/json"
	"slices"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

// Rerun queues a job's tasks again as a new job, with the same files, options and selectors.
// admit may refuse the request that is to be repeated. It answers as Submit does.
func (q *Queue) Rerun(ctx context.Context, submitter api.Token, id string, wanted api.RerunRequest, admit func(*api.JobRequest) error) (_ api.Job, created bool, _ error) {
	earlier, err := q.job(ctx, id)
	if err != nil {
		return api.Job{}, false, err
	}
	if earlier.Kind == api.KindWebDriver {
		return api.Job{}, false, fault.Refused("a WebDriver session cannot be rerun").Remedy("Run its script again.")
	}
	again, err := q.planAgain(ctx, earlier, wanted.Only == api.OnlyFailed)
	if err != nil {
		return api.Job{}, false, err
	}
	stored, _, err := q.store.OpenFile(ctx, earlier.file())
	if err != nil {
		return api.Job{}, false, err
	}
	defer stored.Close()
	var request api.JobRequest
	if err := json.NewDecoder(stored).Decode(&request); err != nil {
		return api.Job{}, false, err
	}
	request.IdempotencyKey = wanted.IdempotencyKey
	if err := admit(&request); err != nil {
		return api.Job{}, false, err
	}
	return q.submit(ctx, submitter, request, rerun{id, wanted.Only, again})
}

// rerun is zero for a job that repeats none.
type rerun struct {
	of, only string
	plan     *plan
}

func (q *Queue) planAgain(ctx context.Context, job jobRecord, onlyFailed bool) (*plan, error) {
	p, err := q.planOf(ctx, job)
	if err != nil || !onlyFailed {
		return p, err
	} else if !job.ended() {
		return nil, ErrNotEnded
	}
	tasks, err := q.tasks(ctx, job.ID, p, 0, len(p.Tasks))
	if err != nil {
		return nil, err
	}
	failures := *p
	failures.Tasks = nil
	for _, task := range tasks {
		if slices.ContainsFunc(task.Tests, func(test result.Test) bool { return red(test.Verdict) }) {
			failures.Tasks = append(failures.Tasks, failuresOf(p.Tasks[task.Number], task.Tests))
		}
	}
	if failures.Tasks == nil {
		return nil, fault.Refused("no test of job %s failed", job.ID).Remedy("Rerun the whole job instead.")
	}
	return &failures, nil
}

func red(verdict result.Verdict) bool { return verdict == result.Failed || verdict == result.Error }
