package kinds

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

var specName = regexp.MustCompile(`\.(spec|test)\.[cm]?[jt]sx?$`)

// splitPlaywright makes a task of each spec file. Its cases are known only once it runs, since the server runs no job's code.
func splitPlaywright(job *api.JobRequest, selectors []api.Selector) (tasks []queue.Task, _ []string, _ error) {
	chosen := func(file string) bool {
		return len(job.Paths) == 0 || slices.ContainsFunc(job.Paths, func(name string) bool {
			name = path.Clean(name)
			return name == "." || strings.HasPrefix(file+"/", name+"/")
		})
	}
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(job.Files)), func(file string) bool { return !specName.MatchString(file) || !chosen(file) })
	if len(files) == 0 {
		return nil, nil, fault.Refused("the job has no spec").Remedy("A spec is a file such as login.spec.ts.")
	}
	for _, selector := range selectors {
		if isPhone(screen.Platform(selector.Platform)) {
			return nil, nil, fault.Refused("Playwright specs run in a browser, not on %s", selector.Platform)
		}
		for _, file := range files {
			task := queue.Task{File: file, Opens: opens(project.Target{URL: job.URL})}
			task.Selector = api.Selector{Platform: string(screen.Web), Agent: selector.Agent}
			tasks = append(tasks, task)
		}
		if len(tasks) > api.MaxJobTasks {
			break // the queue refuses it
		}
	}
	return tasks, nil, nil
}
