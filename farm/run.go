package farm

import (
	"context"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/remote"
	"tapfarm/internal/ops"
	"tapfarm/internal/result"
	"tapfarm/internal/testrun"
)

// Run is workspace.Run on a farm. The run's evidence, locks, memory and heals end
// up in the project as a local run's do. When ctx ends, the job is cancelled.
func Run(ctx context.Context, client *api.Client, workspace *ops.Workspace, request testrun.Request, events func(result.Event)) (*result.Run, error) {
	run, err := remote.Run(ctx, client, workspace, request, events)
	return run, Explain(err)
}
