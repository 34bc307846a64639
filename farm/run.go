package farm

import (
	"context"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/hold"
	"tapfarm/farm/internal/remote"
	"tapfarm/internal/drivers"
	"tapfarm/internal/explore"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

// Run is workspace.Run on a farm. The run's evidence, locks, memory and heals end
// up in the project as a local run's do. When ctx ends, the job is cancelled.
func Run(ctx context.Context, client *api.Client, ticket string, workspace *ops.Workspace, request run.Request, events func(result.Event)) (*result.Run, error) {
	run, err := remote.Run(ctx, client, ticket, workspace, request, events)
	return run, Explain(err)
}

// Explore is workspace.Explore on a farm. The report is kept in the project as a local one is.
func Explore(ctx context.Context, client *api.Client, ticket string, workspace *ops.Workspace, request explore.Request, events func(result.Event)) (*findings.Report, error) {
	report, err := remote.Explore(ctx, client, ticket, workspace.Project, request, events)
	return report, Explain(err)
}

// Rerun repeats a job, or its failures, and returns the new job's result. When ctx ends, that job is cancelled.
func Rerun(ctx context.Context, client *api.Client, id string, request api.RerunRequest, events func(result.Event)) (*result.Run, error) {
	run, err := remote.Rerun(ctx, client, id, request, events)
	return run, Explain(err)
}

// Lender has a farm's phones, for steps that run on this machine.
func Lender(client *api.Client) drivers.Lender { return hold.Lender{Client: client, Explain: Explain} }
