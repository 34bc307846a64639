// Package kinds has both halves of each kind of job: how the server divides
// it into tasks, and how an agent runs one.
package kinds

import (
	"os"
	"path/filepath"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/joboptions"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

// Splitters are the server's halves.
func Splitters() map[string]queue.Splitter {
	return map[string]queue.Splitter{
		api.KindTests: splitTests, api.KindPlaywright: splitPlaywright, api.KindExplore: splitExploration,
		api.KindInstrumentation: splitNative, api.KindXCTest: splitNative,
	}
}

// Executors are the halves of those kinds that the machine's owner allows.
func Executors(m *machine.Machine) map[string]agent.Executor {
	executors := map[string]agent.Executor{api.KindTests: tests{m}, api.KindExplore: explorer{m}}
	if m.Policy.Playwright {
		executors[api.KindPlaywright] = playwright{m}
	}
	if m.Policy.Native {
		executors[api.KindInstrumentation], executors[api.KindXCTest] = nativeSuite{m}, nativeSuite{m}
	}
	return executors
}

// openProject loads an unpacked job, with its uploads in place of the builds that its config names.
func openProject(job *api.JobRequest, dir string) (*project.Project, error) {
	p, err := project.Load(project.Options{Dir: dir, Config: job.Config, Confined: true})
	if err != nil {
		return nil, err
	}
	targets := p.Config.Registry.Targets
	for name, target := range targets {
		// A build beside the project is usual. It counts as one that was not sent, which matters only where it would run.
		for _, path := range []*string{&target.App.Path, &target.App.Android, &target.App.IOS} {
			if _, err := p.Path(*path); err != nil {
				*path = "not-sent" + filepath.Ext(*path)
			}
		}
		targets[name] = target
	}
	for _, build := range job.Builds {
		target, known := targets[build.Target]
		if !known {
			return nil, fault.Refused("builds names the target %q, which is not in the job's config", build.Target)
		}
		path := map[string]*string{"android": &target.App.Android, "ios": &target.App.IOS}[build.Platform]
		*path = filepath.Join(dir, jobfiles.AppName(build.AppFile))
		targets[build.Target] = target
	}
	return p, nil
}

// requestOf is what a job asks of every run that is made for it.
func requestOf(job *api.JobRequest) run.Request {
	request := run.Request{Options: joboptions.Read(job), Headless: new(true)}
	if job.AppFile != nil {
		request.App = jobfiles.AppName(*job.AppFile)
	} else if job.Native != nil && job.App+job.Target+job.Config == "" && len(job.Builds) == 0 {
		request.App = jobfiles.AppName(job.Native.TestApp) // a library's tests are an app of their own
	}
	return request
}

// unpacked lends a folder that looks as the job's will on an agent, with empty files for its apps.
func unpacked(job *api.JobRequest, use func(dir string) error) error {
	dir, err := os.MkdirTemp("", "tapfarm-job-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := jobfiles.Unpack(job, dir); err != nil {
		return fault.Refused("%w", err)
	}
	for _, app := range job.AppFiles() {
		if err := os.WriteFile(filepath.Join(dir, jobfiles.AppName(app)), nil, 0o600); err != nil {
			return fault.Refused("%w", err)
		}
	}
	if err := use(dir); err != nil { // with no device and no network, only the job can be at fault
		return refusal(err, dir)
	}
	return nil
}
