package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tapfarm/devices"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

// Plan is a request divided into tasks. A local run and a farm's server make it in the same way.
type Plan struct {
	Tasks []*Task

	project *project.Project
	request Request
	guard   project.Guard
	appIDs  map[string]string // by the path of the build
	// secretUses are left for Prepare to check, since a farm's server has no secrets.
	secretUses []project.SecretUse
}

// NewPlan loads the tests and checks their files, their variables and the production guard. It only reads
// the project: it needs no secret and no device, and changes nothing that it is given.
// It reports every fault at once, beside a plan of what is sound. That is nil only if the request itself is refused.
func NewPlan(from *project.Project, request Request) (*Plan, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	if request.Native != nil {
		var err error
		if request, err = request.ForNative(from); err != nil {
			return nil, err
		}
	}
	p := &Plan{project: from, request: request, guard: from.Guard(request.Variables).And(request.Guard), appIDs: map[string]string{}}
	p.guardProductionBuilds()
	selected, err := request.Tasks, error(nil)
	if selected == nil {
		selected, err = from.Discover(request.Selection)
	}
	faults := []error{err}
	for _, each := range selected {
		faults = append(faults, p.add(each))
	}
	return p, errors.Join(faults...)
}

// add checks a suite or a test, and makes a task of it for each platform that it asks for.
func (p *Plan) add(selected project.Task) error {
	if len(selected.Tests) == 0 {
		return nil
	}
	target, err := p.project.Target(selected.Tests[0], p.request.Override)
	if err != nil && !p.request.screenAsItIs {
		return err
	}
	base := Task{Task: p.request.applyTo(selected), Target: target, native: p.request.Native != nil}
	if err := errors.Join(p.chooseDevice(&base), p.preflight(&base)); err != nil {
		return err
	}
	if pin := p.request.Pin; pin != nil {
		base.Device, base.fallback, base.copy = devices.Selector{ID: pin.Phone}, pin.Fallback, pin.Copy
	}
	asked := selected.Tests[0].Platforms
	if selected.Suite != nil {
		asked = nil
	}
	for _, platforms := range p.platformsOf(&base, asked) {
		task := base
		switch task.Platforms = platforms; {
		case len(asked) > 0 && !slices.Contains(asked, platforms[0]):
			task.Skip = fmt.Sprintf("its platforms leave out %s", platforms[0])
		case !target.RunsOn(platforms[0]) && !p.request.screenAsItIs:
			task.Skip = fmt.Sprintf("its target has nothing to open on %s", platforms[0])
		case selected.Suite == nil && selected.Tests[0].Scenario != nil && len(selected.Tests[0].Steps) == 0:
			task.Skip = "it has no steps, or no examples"
		case !slices.ContainsFunc(platforms, task.hasStepsOn):
			task.Skip = noStepsOn(platforms[0])
		}
		p.Tasks = append(p.Tasks, &task)
	}
	return nil
}

// platformsOf has one list for each time that the task is to run: the platforms that will do for it, best first.
func (p *Plan) platformsOf(task *Task, asked []screen.Platform) [][]screen.Platform {
	switch wanted := cmp.Or(p.request.Platform, screen.Platform(task.Device.Platform)); {
	case wanted != "":
		return [][]screen.Platform{{wanted}}
	case len(asked) > 0:
		return slices.Collect(slices.Chunk(asked, 1))
	case p.request.Device != devices.Selector{} && task.Target.Platform != project.API:
		return [][]screen.Platform{phonesOf(task.Target)}
	}
	return [][]screen.Platform{task.Target.Platforms()}
}

// phonesOf is the platforms left when a flag asks for a phone. With none, the task is skipped.
func phonesOf(target project.Target) []screen.Platform {
	phones := slices.DeleteFunc([]screen.Platform{screen.Android, screen.IOS}, func(p screen.Platform) bool { return !target.RunsOn(p) })
	if len(phones) == 0 {
		return []screen.Platform{screen.Android, screen.IOS}
	}
	return phones
}

// chooseDevice turns --device or use.device, a registry name or an id, into a selector.
func (p *Plan) chooseDevice(task *Task) error {
	task.Device = p.request.Device
	if task.Device.ID == "" && task.Target.Platform != screen.Web && task.Target.Platform != project.API && p.request.Platform != screen.Web {
		task.Device.ID = cmp.Or(task.use().Device, task.Target.Device)
	}
	name := task.Device.ID
	named, registered := p.project.Config.Registry.Devices[name]
	if !registered {
		return nil
	}
	match := named.Described()
	task.Device = devices.Selector{
		ID: cmp.Or(match.Serial, match.UDID, match.AVD), Platform: string(named.Platform),
		OS:    cmp.Or(task.Device.OS, match.OS, match.PlatformVersion),
		Model: cmp.Or(task.Device.Model, match.Model), Kind: cmp.Or(task.Device.Kind, match.Kind),
	}
	task.Target.AppPackage, task.Target.BundleID = cmp.Or(task.Target.AppPackage, match.AppPackage), cmp.Or(task.Target.BundleID, match.BundleID)
	task.Target.AppActivity, task.phoneBrowser = cmp.Or(task.Target.AppActivity, match.AppActivity), match.BrowserName
	if err := p.chooseCloud(task, name); err != nil || task.cloud != nil {
		return err
	}
	return task.Device.Validate()
}
