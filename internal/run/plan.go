package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// job is a suite or a lone test, for one platform.
type job struct {
	project.Task
	target project.Target
	// platforms are where it may run, best first, until place leaves one.
	platforms []screen.Platform
	selector  devices.Selector
	remote    *drivers.Remote
	fallback  string
	browser   string // on the phone, for a target with no app
	// skip is why the job does not apply to this run.
	skip string

	losses int
	// lost is the record of the attempt that last lost its device.
	lost    *result.Test
	results []result.Test
}

func (j *job) platform() screen.Platform { return j.platforms[0] }

// use is the settings of the job's session.
func (j *job) use() *project.Use {
	if j.Suite != nil {
		return &j.Suite.Use
	}
	return &j.Tests[0].Use
}

// hasStepsOn is false if all of the job's steps are for other platforms. A live session has none yet.
func (j *job) hasStepsOn(platform screen.Platform) bool {
	return slices.ContainsFunc(j.Tests, func(test *project.Test) bool { return len(test.Steps) == 0 || len(test.StepsOn(platform)) > 0 })
}

func noStepsOn(platform screen.Platform) string {
	return fmt.Sprintf("none of its steps is for %s", platform)
}

func onPhone(platform screen.Platform) bool {
	return platform == screen.Android || platform == screen.IOS
}

// plan checks a task and makes a job for each platform that it asks for.
func (r *Run) plan(task project.Task) ([]*job, error) {
	if len(task.Tests) == 0 {
		return nil, nil
	}
	first := task.Tests[0]
	target, err := r.Project.Target(first, r.request.Override)
	if err != nil && !r.request.screenAsItIs {
		return nil, err
	}
	base := job{Task: task, target: target}
	r.request.apply(base.use())
	for _, test := range task.Tests {
		r.request.apply(&test.Use)
	}
	if err := errors.Join(r.chooseDevice(&base), r.preflight(&base)); err != nil {
		return nil, err
	}

	r.request.Pin.apply(&base)

	wanted := cmp.Or(r.request.Platform, screen.Platform(base.selector.Platform))
	var jobs []*job
	add := func(platforms ...screen.Platform) {
		next := base
		next.platforms = platforms
		if !target.RunsOn(platforms[0]) && !r.request.screenAsItIs {
			next.skip = fmt.Sprintf("its target has nothing to open on %s", platforms[0])
		} else if !slices.ContainsFunc(platforms, next.hasStepsOn) {
			next.skip = noStepsOn(platforms[0])
		}
		jobs = append(jobs, &next)
	}
	switch asked := first.Platforms; {
	case wanted != "":
		if add(wanted); task.Suite == nil && len(asked) > 0 && !slices.Contains(asked, wanted) {
			jobs[0].skip = fmt.Sprintf("its platforms leave out %s", wanted)
		}
	case len(asked) > 0 && task.Suite == nil:
		for _, platform := range asked {
			add(platform)
		}
	case r.request.Device != devices.Selector{} && target.Platform != project.API:
		add(phonesOf(target)...)
	default:
		add(target.Platforms()...)
	}
	return jobs, nil
}

// phonesOf is the platforms left when a flag asks for a phone. With none, the job is skipped.
func phonesOf(target project.Target) []screen.Platform {
	phones := slices.DeleteFunc([]screen.Platform{screen.Android, screen.IOS}, func(p screen.Platform) bool { return !target.RunsOn(p) })
	if len(phones) == 0 {
		return []screen.Platform{screen.Android, screen.IOS}
	}
	return phones
}

// chooseDevice turns --device or use.device, a registry name or an id, into a selector.
func (r *Run) chooseDevice(j *job) error {
	j.selector = r.request.Device
	if j.selector.ID == "" && j.target.Platform != screen.Web && j.target.Platform != project.API && r.request.Platform != screen.Web {
		j.selector.ID = j.use().Device
	}
	name := j.selector.ID
	named, registered := r.Project.Config.Registry.Devices[name]
	if !registered {
		return nil
	}
	match := named.Match
	j.selector = devices.Selector{
		ID: cmp.Or(match.Serial, match.UDID, match.AVD), Platform: string(named.Platform),
		OS:    cmp.Or(j.selector.OS, match.OS, match.PlatformVersion),
		Model: cmp.Or(j.selector.Model, match.Model), Kind: cmp.Or(j.selector.Kind, match.Kind),
	}
	j.target.AppPackage, j.target.BundleID = cmp.Or(j.target.AppPackage, match.AppPackage), cmp.Or(j.target.BundleID, match.BundleID)
	j.target.AppActivity, j.browser = cmp.Or(j.target.AppActivity, match.AppActivity), match.BrowserName
	if named.URL == "" {
		return j.selector.Validate()
	}
	if r.Project.Confined() {
		return fault.Refused("a job cannot use registry.devices.%s, which has a url: it runs on the agent's own phones", name)
	}
	if named.Platform == "" {
		return fault.Refused("registry.devices.%s has a url but no platform", name).Remedy("Add `platform: android` or `platform: ios`.")
	}
	remote, err := fillAll(drivers.Remote{Name: name, URL: named.URL, Capabilities: named.Capabilities}, r.filler(r.Project.Variables(nil, r.request.Variables)))
	j.remote = &remote
	return err
}
