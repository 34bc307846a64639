package ops

import (
	"context"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

// FinishedRun loads a run by its id. With no id it is the latest.
func (w *Workspace) FinishedRun(id string) (*result.Run, error) {
	if id != "" && id != "latest" {
		return w.History().Load(id)
	}
	for summary, err := range w.History().Newest() {
		if err != nil {
			return nil, err
		}
		return w.History().Load(summary.ID)
	}
	return nil, fault.Refused("this project has no runs yet").Remedy("Start with `tapfarm run`.")
}

// Digest is a short account of a run's failures. With no id it is the latest run's.
func (w *Workspace) Digest(id string) (report.Digest, error) {
	run, err := w.FinishedRun(id)
	if err != nil {
		return report.Digest{}, err
	}
	return report.Digested(run), nil
}

// Adopt makes a farm's run the project's own: in its history, locks, memory and heals.
// gather brings the run's evidence to run.Dir.
func (w *Workspace) Adopt(ctx context.Context, record *result.Run, gather func()) (*result.Run, error) {
	if _, err := w.Import(record); err != nil {
		record.Warnings = append(record.Warnings, "keeping what the run learned: "+err.Error())
	}
	return run.Adopt(ctx, w.setting(nil), record, gather)
}
