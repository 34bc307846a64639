package run

import (
	"cmp"

	"tapfarm/devices"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

// guardBuilds refuses a build whose id is a production app's, whatever its file is called.
func (r *Run) guardBuilds(target project.Target) (err error) {
	if r.guard.HasApps() {
		for _, id := range r.buildIDs(target) {
			err = cmp.Or(err, r.guard.App(id))
		}
	}
	return err
}

// learnProductionIDs guards the id of each production target that names only a build.
func (r *Run) learnProductionIDs() {
	for name, declared := range r.Project.Config.Registry.Targets {
		if r.guard.Target(project.Target{Name: declared.Name}) == nil {
			continue
		}
		if target, err := r.Project.Target(nil, project.Override{Target: name}); err == nil {
			r.guard = r.guard.WithApps(name, r.buildIDs(target))
		}
	}
}

// buildIDs reads each build once. One that cannot be read has no id, and cannot be installed either.
func (r *Run) buildIDs(target project.Target) (ids []string) {
	for _, platform := range []screen.Platform{screen.Android, screen.IOS} {
		_, path := target.AppOn(platform)
		if _, read := r.appIDs[path]; !read && path != "" {
			r.appIDs[path], _ = devices.AppID(string(platform), path)
		}
		if id := r.appIDs[path]; id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
