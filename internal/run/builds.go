package run

import (
	"cmp"

	"tapfarm/devices"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

// guardBuilds refuses a build whose id is a production app's, whatever its file is called.
func (p *Plan) guardBuilds(target project.Target) (err error) {
	if p.guard.HasApps() {
		for _, id := range p.buildIDs(target) {
			err = cmp.Or(err, p.guard.App(id))
		}
	}
	return err
}

// guardProductionBuilds guards the id of each production target that names only a build.
func (p *Plan) guardProductionBuilds() {
	for name, declared := range p.project.Config.Registry.Targets {
		if p.guard.Target(project.Target{Name: declared.Name}) == nil {
			continue
		}
		if target, err := p.project.Target(nil, project.Override{Target: name}); err == nil {
			p.guard = p.guard.WithApps(name, p.buildIDs(target))
		}
	}
}

// buildIDs reads each build once. One that cannot be read has no id, and cannot be installed either.
func (p *Plan) buildIDs(target project.Target) (ids []string) {
	for _, platform := range []screen.Platform{screen.Android, screen.IOS} {
		_, path := target.AppOn(platform)
		if _, read := p.appIDs[path]; !read && path != "" {
			p.appIDs[path], _ = devices.AppID(string(platform), path)
		}
		if id := p.appIDs[path]; id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
