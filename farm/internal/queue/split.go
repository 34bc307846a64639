package queue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/board"
	"tapfarm/internal/base/fault"
)

// A Splitter is the server's half of a kind of job: it checks the job and
// divides it for one platform, or for those that its files name if platform
// is empty. Bad input is a fault.Refused.
type Splitter func(ctx context.Context, job *api.JobRequest, platform string) (units []Unit, warnings []string, err error)

// Unit is what one device runs at a go.
type Unit struct {
	File     string
	Platform string
	Tests    []Test // each gets a result, whatever happens
	Pool     string // of accounts, if it needs one
	PoolSize int
	Skip     string // why it is not to run
}

// Test is what is known of a test before it runs.
type Test struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	File  string `json:"file"`
	Suite string `json:"suite,omitempty"`
}

func (q *Queue) split(ctx context.Context, job *api.JobRequest) (*plan, error) {
	splitter := q.Kinds[job.Kind]
	if splitter == nil {
		return nil, fault.Refused("%q is no kind of job", job.Kind).Remedy("The kinds are: %s.", strings.Join(slices.Sorted(maps.Keys(q.Kinds)), ", "))
	}
	selectors, err := selectorsOf(job)
	if err != nil {
		return nil, err
	}
	p := &plan{Ticket: job.Ticket, Cases: job.Cases}
	byPlatform := map[string][]Unit{}
	for _, selector := range selectors {
		units, split := byPlatform[selector.Platform]
		if !split {
			var warnings []string
			if units, warnings, err = splitter(ctx, job, selector.Platform); err != nil {
				return nil, err
			}
			byPlatform[selector.Platform], p.Warnings = units, append(p.Warnings, warnings...)
		}
		if len(p.Tasks)+len(units) > api.MaxJobTasks {
			return nil, fault.Refused("the job makes more than %d tasks", api.MaxJobTasks).Remedy("Send it as several jobs.")
		}
		for _, unit := range units {
			selector.Platform = unit.Platform
			demand := board.Demand{Kind: job.Kind, Selector: selector, Fallback: job.Fallback && unit.Platform != "web", Pool: unit.Pool, PoolSize: unit.PoolSize}
			p.Tasks = append(p.Tasks, plannedTask{Demand: demand, File: unit.File, Tests: unit.Tests, Skip: unit.Skip})
		}
	}
	if !slices.ContainsFunc(p.Tasks, func(task plannedTask) bool { return task.Skip == "" }) {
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
	}
	return selectors, nil
}
