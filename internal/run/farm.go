package run

import (
	"cmp"
	"context"

	"tapfarm/devices"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Planned is a task and where it may run, for a farm that finds the device itself.
type Planned struct {
	project.Task
	Target project.Target
	// Platforms are best first. Web after a phone is the fallback.
	Platforms []screen.Platform
	Device    devices.Selector
	// Skip is why it does not apply to this run.
	Skip string
}

// Planned is what the run holds, before any device is looked for.
func (r *Run) Planned() (planned []Planned) {
	for _, j := range r.jobs {
		planned = append(planned, Planned{j.Task, j.target, j.platforms, j.selector, j.skip})
	}
	return planned
}

// Pin holds a run to the place that a farm gave it. The run does not wait for that place to come back.
type Pin struct {
	// Phone is the phone's id, or "" in a browser.
	Phone string
	// Fallback says why a phone's test was given to a browser.
	Fallback string
	// Logins replaces the project's saved logins, unless nil.
	Logins *web.AuthStore
	// Lost is set by the run if the place let it down, so that another may be tried.
	Lost error
}

func (p *Pin) apply(j *job) {
	if p != nil {
		j.selector, j.fallback = devices.Selector{ID: p.Phone}, p.Fallback
	}
}

func (p *Pin) lose(reason error) {
	if p != nil {
		p.Lost = cmp.Or(p.Lost, reason)
	}
}

func (r *Run) logins() (web.AuthStore, error) {
	if pin := r.request.Pin; pin != nil && pin.Logins != nil {
		return *pin.Logins, nil
	}
	return Logins(r.Project)
}

// Adopt puts a run that took place elsewhere into the project's history. gather
// is called first, to bring its evidence to the record's new Dir.
func Adopt(ctx context.Context, setting Setting, record *result.Run, gather func()) (*result.Run, error) {
	r, err := Prepare(setting, Request{Tasks: []project.Task{}})
	if err != nil {
		return nil, err
	}
	if record.ID, err = r.history.Begin(ctx); err != nil {
		return nil, err
	}
	r.record, record.Dir = record, r.history.Dir(record.ID)
	gather()
	return r.keep(ctx), nil
}
