package remote

import (
	"context"
	"crypto/rand"
	"path/filepath"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/joboptions"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// jobFor turns a local request into a job, and uploads its apps. It takes more files than its tests need, by their paths in the project.
func jobFor(ctx context.Context, client *api.Client, p *project.Project, request run.Request, more ...string) (job api.JobRequest, err error) {
	switch {
	case request.Shard != "":
		return job, fault.Refused("--shard does not go with --farm").Remedy("The farm spreads the tests itself.")
	case request.AppiumURL != "" || request.Headless != nil && !*request.Headless:
		return job, fault.Refused("--appium-url and --headed do not go with --farm").Remedy("An agent uses its own Appium, and hides its browsers.")
	}
	job = api.JobRequest{Name: filepath.Base(p.Root), Paths: taskFiles(request), Select: "tests", IdempotencyKey: rand.Text()}
	joboptions.Write(&job, request.Options)
	if p.ConfigFile != "" {
		job.Config = filepath.Base(p.ConfigFile)
	}
	if device := request.Device; device != (devices.Selector{}) {
		job.Device = &api.Selector{ID: device.ID, OS: device.OS, Model: device.Model, Kind: device.Kind}
	}
	if err := pack(p, request.Tasks, more, &job); err != nil {
		return job, err
	}
	if request.AllDevices && request.Platform != screen.Web {
		if job.Matrix, err = everyPhone(ctx, client, request); err != nil {
			return job, err
		}
		job.Device = nil
	}
	err = uploadApps(ctx, client, p, request, &job)
	return job, err
}

func everyPhone(ctx context.Context, client *api.Client, request run.Request) (matrix []api.Selector, _ error) {
	all, err := client.Devices(ctx)
	wanted := request.Device
	wanted.Platform = string(request.Platform)
	for _, d := range all {
		phone := devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, OSVersion: d.OSVersion, Kind: d.Kind, Model: d.Model}
		if d.Platform != string(screen.Web) && d.State == api.Ready && d.Reservation == nil && !d.Draining && wanted.Matches(phone) {
			matrix = append(matrix, api.Selector{Platform: d.Platform, ID: d.ID, Agent: d.Agent})
		}
	}
	if err == nil && matrix == nil {
		err = fault.Environment("no phone of the farm is ready and matches")
	}
	return matrix, err
}
