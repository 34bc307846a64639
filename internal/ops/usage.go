package ops

import (
	"context"

	"tapfarm/internal/run/usage"
)

// UpdateNotice is a line about a newer tapfarm, or "". Only a config that names analytics.updateURL is checked, once a day.
func (w *Workspace) UpdateNotice(ctx context.Context) string {
	return usage.UpdateNotice(ctx, w.Project.Config.Analytics, w.Project.StateDir())
}
