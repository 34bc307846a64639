package ops

import (
	"context"

	"tapfarm/internal/explore"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/results/result"
)

// Explore sends personas through a target, telling events (which may be nil) of its progress in notices.
// The report is nil only if nothing could start; after an interruption there is a report and an error.
func (w *Workspace) Explore(ctx context.Context, request explore.Request, events func(result.Event)) (*findings.Report, error) {
	return explore.Run(ctx, w.setting(events), request)
}

// Explorations lists those that are kept, newest first.
func (w *Workspace) Explorations() ([]findings.Summary, error) {
	return findings.Open(w.Project.StateDir()).List()
}

// Exploration loads one by its id.
func (w *Workspace) Exploration(id string) (*findings.Report, error) {
	return findings.Open(w.Project.StateDir()).Load(id)
}

// Personas lists the built-in personas and the project's own.
func (w *Workspace) Personas() ([]persona.Persona, error) { return persona.All(w.Project) }
