package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/search"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
)

// Trends read no further back than either of these.
const (
	trendJobs  = 200
	trendTasks = 20_000
	trendRows  = 50
)

// An outcome is what trends need of one result.
type outcome struct {
	api.JobOutcome
	key                  testKey
	selector             api.Selector
	place                place
	file, jobName, model string
}

// outcomes are one finished job's, and never change.
type outcomes struct {
	job    string
	tests  []outcome
	losses []place
}

// recentOutcomes spares reading the same tasks for every visit.
type recentOutcomes struct {
	sync.Mutex
	byPosition map[uint64]outcomes
}

// Trends finds the flaky tests and the failing devices of the latest finished jobs.
func (q *Queue) Trends(ctx context.Context) (api.Trends, error) {
	hits, err := q.index.Find(search.Query{JobQuery: api.JobQuery{State: string(api.Done)}}, trendJobs)
	if err != nil {
		return api.Trends{}, err
	}
	q.recent.Lock()
	defer q.recent.Unlock()
	var all []outcomes
	kept, tasks := map[uint64]outcomes{}, 0
	for _, job := range hits {
		if tasks += job.Tasks.Done; tasks > trendTasks {
			break
		}
		each, known := q.recent.byPosition[job.Position]
		if !known {
			if each, err = q.outcomesOf(ctx, job.ID); errors.Is(err, store.ErrNotFound) {
				continue
			} else if err != nil {
				return api.Trends{}, err
			}
		}
		kept[job.Position], all = each, append(all, each)
	}
	q.recent.byPosition = kept
	slices.Reverse(all)
	return api.Trends{Jobs: len(all), Tests: flakyTests(all), Devices: failingDevices(all)}, nil
}

func (q *Queue) outcomesOf(ctx context.Context, id string) (outcomes, error) {
	found := outcomes{job: id}
	job, err := q.job(ctx, id)
	if err != nil || job.Kind == api.KindWebDriver { // two sessions of one name need not be one test
		return found, err
	}
	p, err := q.planOf(ctx, job)
	if err != nil {
		return found, err
	}
	records, err := q.records(ctx, job.ID, p, 0, len(p.Tasks))
	for number, record := range records {
		task := p.Tasks[number]
		found.losses = append(found.losses, record.LostOn...)
		for _, test := range record.Tests {
			// The farm's own errors and an agent's refusals say nothing of a test or a device.
			if test.Verdict == result.Skipped || test.Verdict == result.Error && test.Attempts == 0 || test.Category == result.Forbidden {
				continue
			}
			found.tests = append(found.tests, outcome{
				api.JobOutcome{Job: job.ID, Task: number, Verdict: test.Verdict},
				keyOf(job, task, &test), task.Selector, placeOf(task, &record), test.File, job.Name, test.DeviceName,
			})
		}
	}
	return found, err
}

// flakyTests judges each model and each column of a matrix apart: a test that always fails on one is broken there, not flaky.
func flakyTests(jobs []outcomes) []api.FlakyTest {
	type variant struct {
		testKey
		selector api.Selector
		model    string
	}
	tests, places := []api.FlakyTest{}, map[variant]int{}
	for _, job := range jobs {
		for _, o := range job.tests {
			v := variant{o.key, o.selector, o.model}
			if _, known := places[v]; !known {
				places[v] = len(tests)
				tests = append(tests, api.FlakyTest{ID: v.id, Name: v.name, File: o.file, JobName: o.jobName, Device: cmp.Or(o.model, string(v.platform))})
			}
			tests[places[v]].Outcomes = append(tests[places[v]].Outcomes, o.JobOutcome)
		}
	}
	flaky := []api.FlakyTest{}
	for _, test := range tests {
		var trend history.TestTrend
		for _, o := range test.Outcomes {
			trend.Outcomes = append(trend.Outcomes, history.Outcome{Run: o.Job, Verdict: o.Verdict})
		}
		if trend.Judge(); trend.Flaky {
			test.Flips = trend.Flips
			flaky = append(flaky, test)
		}
	}
	slices.SortStableFunc(flaky, func(a, b api.FlakyTest) int { return b.Flips - a.Flips })
	return flaky[:min(len(flaky), trendRows)]
}

type deviceTallies map[place]*api.FailingDevice

func (d deviceTallies) of(p place) *api.FailingDevice {
	if d[p] == nil {
		d[p] = &api.FailingDevice{Agent: p.Agent, Device: p.Device}
	}
	return d[p]
}

func (d deviceTallies) add(job outcomes) {
	passedOn := map[testKey]place{}
	for _, o := range job.tests {
		if o.Verdict.Green() {
			passedOn[o.key] = o.place
		}
	}
	for _, o := range job.tests {
		device := d.of(o.place)
		device.Tests, device.Name = device.Tests+1, cmp.Or(o.model, device.Name)
		if !red(o.Verdict) {
			continue
		}
		if device.LastJob = job.job; o.Verdict == result.Failed {
			device.Failed++
		} else {
			device.Errors++
		}
		if other, passed := passedOn[o.key]; passed && other != o.place {
			device.Alone++
		}
	}
	for _, p := range job.losses {
		d.of(p).Lost++
		d.of(p).LastJob = job.job
	}
}

// failingDevices puts first those with the most faults that point at the device, and not at the app.
func failingDevices(jobs []outcomes) []api.FailingDevice {
	tallies := deviceTallies{}
	for _, job := range jobs {
		tallies.add(job)
	}
	failing := []api.FailingDevice{}
	for _, device := range tallies {
		if device.LastJob != "" {
			failing = append(failing, *device)
		}
	}
	own := func(d api.FailingDevice) int { return d.Alone + d.Errors + d.Lost }
	slices.SortFunc(failing, func(a, b api.FailingDevice) int {
		return cmp.Or(own(b)-own(a), b.Failed*a.Tests-a.Failed*b.Tests, cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Device, b.Device))
	})
	return failing[:min(len(failing), trendRows)]
}
