package explore

import (
	"context"
	"errors"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/project"
)

// Task stands for an exploration where a test is expected: to choose its target, device and login.
func Task(p *project.Project) project.Task {
	return project.Task{Tests: []*project.Test{{ID: "explore", Name: "Explore", File: "explore", Use: p.Config.Use}}}
}

// Sources are the files and folders of a project that an exploration reads, if they are there.
func Sources() []string { return persona.Sources() }

// Check refuses a request whose bounds or personas Run would refuse. It opens nothing.
func Check(p *project.Project, request Request) error {
	_, err := persona.Choose(p, request.Personas)
	return errors.Join(request.complete(), err)
}

// Adopt keeps an exploration that took place elsewhere. gather brings its files to a new folder, and returns its report.
func Adopt(ctx context.Context, p *project.Project, gather func(dir string) (*findings.Report, error)) (*findings.Report, error) {
	store := findings.Open(p.StateDir())
	id, dir, err := store.Begin(ctx)
	if err != nil {
		return nil, err
	}
	r, err := gather(dir)
	if err != nil {
		return nil, err
	}
	r.ID, r.Dir = id, dir
	return r, store.Save(r, p.Config.Services.History.MaxRuns)
}
