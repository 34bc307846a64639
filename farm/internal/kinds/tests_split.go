package kinds

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// splitTests checks a job as a local run would, but for its secrets, which only agents have.
func splitTests(job *api.JobRequest, selectors []api.Selector) (tasks []queue.Task, warnings []string, err error) {
	err = unpacked(job, func(dir string) error {
		p, err := openProject(job, dir)
		if err != nil {
			return err
		}
		request := requestOf(job)
		request.Tasks, err = p.Discover(project.Selection{
			Paths: job.Paths, Tags: job.Tags, ExcludeTags: job.ExcludeTags, Suites: job.Select == "suites", All: cmp.Or(job.Select, "all") == "all",
		})
		if err != nil {
			return err
		}
		tasks, err = planTasks(job, p, request, selectors)
		warnings = p.Warnings()
		return err
	})
	return tasks, warnings, err
}

// planTasks plans the request once for each selector.
func planTasks(job *api.JobRequest, p *project.Project, request run.Request, selectors []api.Selector) (tasks []queue.Task, _ error) {
	for _, selector := range selectors {
		request.Platform = screen.Platform(selector.Platform)
		request.Device = devices.Selector{ID: selector.ID, OS: selector.OS, Model: selector.Model, Kind: selector.Kind}
		plan, err := run.NewPlan(p, request)
		if err != nil {
			return nil, err
		}
		for _, planned := range plan.Tasks {
			task, err := taskOf(p, planned, selector.Agent)
			if err != nil {
				return nil, err
			}
			task.Fallback = task.Fallback && job.Fallback
			tasks = append(tasks, task)
		}
		if len(tasks) > api.MaxJobTasks {
			break // the queue refuses it
		}
	}
	return tasks, nil
}

func taskOf(p *project.Project, planned *run.Task, agent string) (queue.Task, error) {
	task := queue.Task{File: planned.Tests[0].File, Skip: planned.Skip, Opens: opens(planned.Target)}
	suite := ""
	if planned.Suite != nil {
		task.File, suite = planned.Suite.File, planned.Suite.Name
	}
	for _, test := range planned.Tests {
		task.Tests = append(task.Tests, queue.Test{ID: test.ID, Name: test.Name, File: test.File, Suite: suite, Steps: stepCount(test, planned.Platforms)})
		if pool := test.Use.Account; pool != "" && task.Pool != "" && pool != task.Pool {
			return task, fault.Refused("%s takes accounts from both %s and %s", task.File, task.Pool, pool).Remedy("On a farm, a suite can use one pool.")
		} else if pool != "" {
			task.Pool, task.PoolSize = pool, len(p.Config.Registry.Accounts[pool])
		}
	}
	phones := slices.DeleteFunc(slices.Clone(planned.Platforms), func(platform screen.Platform) bool { return !isPhone(platform) })
	if len(phones) == 0 { // a test of an API takes a browser's slot
		task.Selector = api.Selector{Platform: string(screen.Web), Agent: agent}
		return task, nil
	}
	for _, platform := range phones {
		if _, build := planned.Target.AppOn(platform); build != "" && planned.Skip == "" {
			if _, err := os.Stat(build); err != nil {
				return task, fault.Refused("the job lacks the %s build of target %s", platform, planned.Target.Name).
					Remedy("Upload it, and name it under builds or as appFile.")
			}
		}
	}
	device := planned.Device
	task.Selector = api.Selector{ID: device.ID, OS: device.OS, Model: device.Model, Kind: device.Kind, Agent: agent}
	if len(phones) == 1 {
		task.Selector.Platform = string(phones[0])
	}
	task.Fallback = slices.Contains(planned.Platforms, screen.Web) && device == devices.Selector{}
	return task, nil
}

// opens names the app under test. A site is the same one whichever of its pages a test starts at.
func opens(target project.Target) string {
	site := target.URL
	if address, err := url.Parse(site); err == nil && address.Host != "" {
		site = address.Host
	}
	return strings.Join([]string{target.Name, site, target.AppPackage, target.BundleID}, " ")
}

// stepCount is 0 if the number depends on which device takes the test.
func stepCount(test *project.Test, platforms []screen.Platform) (count int) {
	for i, platform := range platforms {
		steps := len(test.StepsOn(platform))
		if i > 0 && steps != count {
			return 0
		}
		count = steps
	}
	return count
}

func isPhone(platform screen.Platform) bool {
	return platform == screen.Android || platform == screen.IOS
}
