package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/search"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/native"
)

const (
	// timedJobs is how many jobs back a suite's durations are looked for.
	timedJobs = 20
	// maxTimedTests keeps a plan within the size of a record. The others are placed by their ids alone.
	maxTimedTests = 10_000
)

// Shard is a task's part of a native suite. A Splitter gives a whole suite, with the Count that was asked for or none.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Selection is the same for jobs that select the same tests.
	Selection string `json:"selection"`
}

// divide makes a task of each shard, and notes how long the tests took last time.
func (q *Queue) divide(ctx context.Context, job *api.JobRequest, p *plan) {
	if !slices.ContainsFunc(p.Tasks, func(task Task) bool { return task.Shard != nil }) {
		return
	}
	whole := p.Tasks
	p.Tasks, p.Durations = nil, q.durations(ctx, job.Name, whole[0])
	for _, task := range whole {
		shard := *task.Shard
		shard.Count = min(cmp.Or(shard.Count, q.board.Serving(task.Demand, time.Now()), 1), api.MaxShards)
		for shard.Index = range shard.Count {
			task.Shard = new(shard)
			p.Tasks = append(p.Tasks, task)
		}
	}
}

// durations are from the latest job that ran the same selection of the same project. They only even the shards out, so an error leaves none.
func (q *Queue) durations(ctx context.Context, name string, like Task) map[string]int64 {
	hits, _ := q.index.Find(search.Query{JobQuery: api.JobQuery{Test: like.File, State: string(api.Done)}, WholeName: &name}, timedJobs)
	for _, hit := range hits {
		p, err := q.plan(ctx, hit.ID)
		if err != nil {
			continue
		}
		// A rerun may have only a part of the suite.
		if first := p.Tasks[0]; first.Project != like.Project || first.Shard == nil || first.Shard.Selection != like.Shard.Selection || hit.RerunOf != "" {
			continue
		}
		records, _ := q.records(ctx, hit.ID, p, 0, len(p.Tasks))
		durations := map[string]int64{}
		for _, record := range records {
			for _, test := range record.Tests {
				if test.Attempts > 0 && len(durations) < maxTimedTests {
					durations[test.ID] = max(durations[test.ID], test.DurationMs/int64(test.Attempts))
				}
			}
		}
		if len(durations) > 0 {
			return durations
		}
	}
	return nil
}

// shardOf is what an agent is told of a task's shard, if it has one.
func (p *plan) shardOf(planned Task, task taskRecord) *api.Shard {
	shard := planned.Shard
	if shard == nil {
		return nil
	}
	told := &api.Shard{Index: shard.Index, Count: shard.Count, Placed: native.Divide(p.Durations, shard.Count)}
	for _, test := range task.Kept {
		told.Earlier = append(told.Earlier, result.Test{
			ID: test.ID, Verdict: test.Verdict, Attempts: test.Attempts, DurationMs: test.DurationMs, Error: test.Error, Warnings: test.Warnings,
		})
	}
	return told
}

// keep holds on to what a shard found out before its device was lost, so that the next device runs only the rest.
func (t *taskRecord) keep(report api.Report) {
	found := slices.DeleteFunc(slices.Clone(report.Tests), func(test result.Test) bool { return test.Verdict == result.Error })
	t.Kept, t.Evidence = t.withKept(found), append(t.Evidence, report.Evidence...)
}

// withKept adds later results to the kept ones. They replace a failure that was tried again, unless that proved nothing.
func (t *taskRecord) withKept(later []result.Test) []result.Test {
	all, positions := slices.Clone(t.Kept), make(map[string]int, len(t.Kept))
	for i, test := range all {
		positions[test.ID] = i
	}
	for _, test := range later {
		if at, kept := positions[test.ID]; !kept {
			all = append(all, test)
		} else if test.Attempts > all[at].Attempts {
			all[at] = test
		}
	}
	return all
}

// unevenLists warns of shards whose phones did not list the same tests, so that some may have no result.
func unevenLists(tasks []api.Task) []string {
	first := map[api.Selector]api.Task{}
	for _, task := range tasks {
		if other, seen := first[task.Selector]; task.Listed > 0 && !seen {
			first[task.Selector] = task
		} else if task.Listed > 0 && task.Listed != other.Listed {
			return []string{fmt.Sprintf("the suite has %d tests on %s and %d on %s, and a test that its shard's phone leaves out has no result. Choose phones of one version, or use a matrix",
				other.Listed, other.Device, task.Listed, task.Device)}
		}
	}
	return nil
}

// failuresOf narrows a shard to its tests that did not pass. One that did not get through its tests is repeated whole, as any other task is.
func failuresOf(shard Task, tests []result.Test) Task {
	if shard.Shard == nil {
		return shard
	}
	var failures []Test
	for _, test := range tests {
		if test.File == shard.File {
			return shard
		} else if red(test.Verdict) {
			failures = append(failures, Test{ID: test.ID, Name: test.Name, File: test.File})
		}
	}
	shard.Tests = failures
	return shard
}
