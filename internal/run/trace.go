package run

import (
	"context"
	"fmt"
	"path/filepath"

	"tapfarm/internal/base/trace"
)

// traceDriver records the work done under the returned context, if the request asks for that.
func (r *Run) traceDriver(ctx context.Context) (_ context.Context, save func()) {
	if !r.res.request.TraceDriver {
		return ctx, func() {}
	}
	ctx, recorder := trace.Start(ctx)
	return ctx, func() {
		report := r.res.report
		path := filepath.Join(report.dir, "driver-trace.zip")
		if err := recorder.Save(path, nil, report.stored.Mask); err != nil {
			report.warn("keeping the driver's trace: " + err.Error())
		} else {
			fmt.Fprintln(report, "For a bug report, attach", path)
		}
	}
}
