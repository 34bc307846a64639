package remote

import (
	"cmp"
	"context"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// nativeJob uploads a native suite and its app.
func nativeJob(ctx context.Context, client *api.Client, p *project.Project, request run.Request) (job api.JobRequest, err error) {
	if request, err = request.ForNative(p); err != nil {
		return job, err
	}
	suite := request.Native
	_, kind, err := devices.TestApp(string(request.Platform), suite.TestApp)
	if err != nil {
		return job, err
	}
	request.Device.Kind = cmp.Or(request.Device.Kind, kind)
	if job, err = jobFor(ctx, client, p, request); err != nil {
		return job, err
	}
	job.Paths, job.Native = nil, &api.NativeSuite{
		Runner: suite.Runner, Arguments: suite.Arguments, ClearData: suite.ClearData, Shards: suite.Shards,
		TestTimeoutSeconds: int((suite.Timeout + time.Second - 1) / time.Second),
	}
	job.Native.TestApp, err = upload(ctx, client, suite.TestApp)
	return job, err
}
