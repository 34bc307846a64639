package ops

import (
	"context"
	"errors"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// Inspect reads one settled screen and, if saveTo is not empty, writes it there for Resolve.
func (w *Workspace) Inspect(ctx context.Context, request run.Request, saveTo string, events func(result.Event)) (_ *screen.Screen, err error) {
	live, err := w.OpenLive(ctx, request, events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, live.Close(ctx)) }()
	seen, err := live.Observe(ctx)
	if err != nil || saveTo == "" {
		return seen, err
	}
	data, _, err := seen.Save()
	if err != nil {
		return nil, err
	}
	return seen, atomicfile.Write(saveTo, data, 0o644)
}
