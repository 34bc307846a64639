package remote

import (
	"context"
	"crypto/rand"
	"path/filepath"

	"tapfarm/devices"
	"tapfarm/farm/api"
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
	job = api.JobRequest{
		Name: filepath.Base(p.Root), Paths: unitFiles(request.Units), Select: "tests", IdempotencyKey: rand.Text(),
		Target: request.Target, URL: request.URL, App: request.App, Variables: request.Variables, Fallback: request.AllowFallback,
		Browser: request.Browser, Phone: request.Phone, StepTimeoutMs: request.StepTimeout.Milliseconds(), Retries: &request.Retries,
		Strict: request.Strict, Locked: request.Locked, UpdateLock: request.UpdateLock, NoMemory: request.NoMemory,
		EveryStep: request.EveryStep, Record: request.Record, Platform: string(request.Platform),
	}
	if p.ConfigFile != "" {
		job.Config = filepath.Base(p.ConfigFile)
	}
	if device := request.Device; device != (devices.Selector{}) {
		job.Device = &api.Selector{ID: device.ID, OS: device.OS, Model: device.Model, Kind: device.Kind}
	}
	if err := pack(p, request.Units, more, &job); err != nil {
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
		if d.Platform != string(screen.Web) && d.State == api.Ready && d.Reservation == nil && wanted.Matches(phone) {
			matrix = append(matrix, api.Selector{Platform: d.Platform, ID: d.ID, Agent: d.Agent})
		}
	}
	if err == nil && matrix == nil {
		err = fault.Environment("no phone of the farm is ready and matches")
	}
	return matrix, err
}
