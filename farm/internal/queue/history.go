package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/search"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	earlierJobs    = 100 // that have the test, on whatever device
	earlierResults = 12
)

// projectOf tells one project's login.yaml from another's. A job's name and what it opens say which
// project it is. Where there is no name, nothing but the file itself says so.
func projectOf(job *api.JobRequest, task Task) string {
	if job.Name == "" {
		return digest(job.Kind, task.Opens, job.Browser, strconv.FormatBool(job.Phone), job.Files[task.File])
	}
	return digest(job.Kind, task.Opens, job.Browser, strconv.FormatBool(job.Phone), "", job.Name)
}

// testKey is the same for one test in all of its jobs.
type testKey struct {
	project, suite, id, name string
	platform                 screen.Platform
}

// keyOf takes the name for the project of a task that was stored without one.
func keyOf(job jobRecord, task Task, test *result.Test) testKey {
	return testKey{cmp.Or(task.Project, job.Name, job.ID), test.Suite, test.ID, test.Name, test.Platform}
}

// place is a phone, or an agent's browsers.
type place struct {
	AgentID string `json:"agentId"` // two agents may have one name
	Agent   string `json:"agent"`
	Device  string `json:"device"`
}

func placeOf(task Task, t *taskRecord) place {
	if task.Selector.Platform == string(screen.Web) || slices.ContainsFunc(t.Tests, func(test result.Test) bool { return test.Fallback != "" }) {
		return place{t.AgentID, t.Agent, browsers}
	}
	return place{t.AgentID, t.Agent, t.Device}
}

const browsers = "browsers"

// same holds for any two browsers, unless the tasks chose their agents.
func (p place) same(other place, chosen bool) bool {
	return p == other || !chosen && p.Device == browsers && other.Device == browsers
}

// Earlier returns how a finished task's test did on the same device in the jobs before, newest first.
func (q *Queue) Earlier(ctx context.Context, ref scheduler.Ref, testID string) ([]api.EarlierResult, error) {
	job, err := q.job(ctx, ref.Job)
	if err != nil {
		return nil, err
	}
	p, err := q.planOf(ctx, job)
	if err != nil {
		return nil, err
	} else if ref.Task >= len(p.Tasks) {
		return nil, store.ErrNotFound
	}
	record, err := q.task(ctx, ref)
	found, position := []api.EarlierResult{}, q.index.Position(job.ID)
	at := slices.IndexFunc(record.Tests, func(test result.Test) bool { return test.ID == testID })
	if err != nil || at < 0 || position < 2 {
		return found, err
	}
	task := p.Tasks[ref.Task]
	wanted := sought{task, keyOf(job, task, &record.Tests[at]), placeOf(task, &record)}
	hits, err := q.index.Find(search.Query{JobQuery: api.JobQuery{Test: task.File}, WholeName: &job.Name, From: position - 1}, earlierJobs)
	for _, hit := range hits {
		earlier, err := q.resultIn(ctx, hit.ID, wanted)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if found = append(found, earlier); len(found) == earlierResults {
			break
		}
	}
	return found, err
}

type sought struct {
	task  Task
	key   testKey
	place place
}

func (q *Queue) resultIn(ctx context.Context, id string, wanted sought) (none api.EarlierResult, _ error) {
	job, err := q.job(ctx, id)
	if err != nil {
		return none, err
	}
	p, err := q.planOf(ctx, job)
	if err != nil {
		return none, err
	}
	for number, task := range p.Tasks {
		otherRow := len(task.Tests) > 0 && !slices.ContainsFunc(task.Tests, func(test Test) bool { return test.ID == wanted.key.id })
		if task.File != wanted.task.File || task.Project != wanted.task.Project || otherRow {
			continue
		}
		record, err := q.task(ctx, scheduler.Ref{Job: id, Task: number})
		if err != nil {
			return none, err
		}
		at := slices.IndexFunc(record.Tests, func(test result.Test) bool {
			return keyOf(job, task, &test) == wanted.key && test.Verdict != result.Skipped
		})
		if at >= 0 && placeOf(task, &record).same(wanted.place, wanted.task.Selector.Agent != "") {
			record.Tests[at].Learned = nil
			return api.EarlierResult{Job: id, Task: number, Test: record.Tests[at]}, nil
		}
	}
	return none, store.ErrNotFound
}
