package queue

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/internal/base/fault"
)

// A Splitter is the server's half of a kind of job: it checks the job, and divides
// it once for each selector. Bad input is a fault.Refused.
type Splitter func(job *api.JobRequest, selectors []api.Selector) (tasks []Task, warnings []string, err error)

// Task is what one device runs at a go.
type Task struct {
	scheduler.Demand
	File  string `json:"file"`
	Tests []Test `json:"tests"`          // each gets a result, whatever happens
	Skip  string `json:"skip,omitempty"` // why it is not to run
	Shard *Shard `json:"shard,omitempty"`
	// Opens names the app or site under test. Project is made from it.
	Opens   string `json:"-"`
	Project string `json:"project,omitempty"`
}

// Test is what is known of a test before it runs.
type Test = api.PlannedTest

func (q *Queue) split(job *api.JobRequest) (*plan, error) {
	splitter := q.Kinds[job.Kind]
	if splitter == nil {
		return nil, fault.Refused("%q is no kind of job", job.Kind).Remedy("The kinds are: %s.", strings.Join(slices.Sorted(maps.Keys(q.Kinds)), ", "))
	}
	selectors, err := selectorsOf(job)
	if err != nil {
		return nil, err
	}
	p := &plan{Ticket: job.Ticket, Cases: job.Cases, Seed: job.Seed}
	if p.Tasks, p.Warnings, err = splitter(job, selectors); err != nil {
		return nil, err
	}
	if len(p.Tasks) > api.MaxJobTasks {
		return nil, fault.Refused("the job makes more than %d tasks", api.MaxJobTasks).Remedy("Send it as several jobs.")
	}
	for i := range p.Tasks {
		p.Tasks[i].Kind, p.Tasks[i].Project = job.Kind, projectOf(job, p.Tasks[i])
	}
	if !slices.ContainsFunc(p.Tasks, func(task Task) bool { return task.Skip == "" }) {
		return nil, fault.Refused("the job has no test to run").Remedy("Check its files, paths, tags and platform.")
	}
	slices.Sort(p.Warnings)
	p.Warnings = slices.Compact(p.Warnings)
	return p, nil
}

func selectorsOf(job *api.JobRequest) ([]api.Selector, error) {
	selectors := slices.Clone(job.Matrix)
	switch {
	case job.Device != nil && len(selectors) > 0:
		return nil, fault.Refused("a job takes a device or a matrix, not both")
	case job.Device != nil:
		selectors = []api.Selector{*job.Device}
	case len(selectors) == 0:
		selectors = []api.Selector{{}}
	}
	for i := range selectors {
		selectors[i].Platform = cmp.Or(selectors[i].Platform, job.Platform)
		if err := (devices.Selector{OS: selectors[i].OS, Kind: selectors[i].Kind}).Validate(); err != nil {
			return nil, err
		}
	}
	return selectors, nil
}
