package kinds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// task is a piece of a job, under the policy of the machine that runs it.
type task struct {
	*ops.Workspace
	machine *machine.Machine
	work    agent.Work
	unit    project.Unit
	request run.Request
	// place is the address or app id that the task starts on.
	place string
	grant machine.Grant
}

// admit opens a job, and lends the unit that choose picks what the machine's owner allows.
func admit(ctx context.Context, m *machine.Machine, work agent.Work, choose func(*project.Project) (project.Unit, error)) (*task, error) {
	p, err := openProject(work.Job, work.Dir)
	if err != nil {
		return nil, refusal(err, work.Dir)
	}
	t := &task{Workspace: &ops.Workspace{Project: p, Fleet: m.Fleet}, machine: m, work: work, request: requestOf(work.Job)}
	// The job's other tasks share this history, so none may prune it.
	p.Config.Services.History = project.History{}
	p.Config.Services.Hooks = project.HookSandbox{Sandbox: m.Policy.Hooks.Sandbox, Images: m.Policy.Hooks.Images}
	if account := work.Account; account != nil {
		pool := p.Config.Registry.Accounts[account.Pool]
		p.Config.Registry.Accounts[account.Pool] = pool[min(account.Index, len(pool)):min(account.Index+1, len(pool))]
	}
	if t.unit, err = choose(p); err != nil {
		return nil, refusal(err, work.Dir)
	}
	t.request.Units = []project.Unit{t.unit}
	for _, step := range []func() error{t.pin, t.lendSecrets, t.checkReach} {
		if err := step(); err != nil {
			return nil, refusal(err, work.Dir)
		}
	}
	return t, t.lendLogins(ctx)
}

// pin holds the task to its device, and finds what it opens there.
func (t *task) pin() error {
	test, platform := t.unit.Tests[0], screen.Platform(t.work.Device.Platform)
	target, err := t.Project.Target(test, t.request.Override)
	if err != nil {
		return err
	}
	t.request.Platform, t.request.Pin = platform, &run.Pin{}
	t.place, _ = project.Expand(target.URL, t.Project.Variables(test, t.request.Variables))
	switch {
	case target.Platform == project.API:
		t.request.Platform = project.API
	case t.work.Fallback != "":
		t.request.Pin.Fallback = "This ran in a phone-sized browser, since the farm had " + t.work.Fallback + "."
		test.Platforms = nil // they name the phone that is missing
	case isPhone(platform):
		t.request.Pin.Phone = t.work.Device.ID
		if selector := t.work.Job.Device; selector != nil {
			t.request.Device.ID = selector.ID // a name in registry.devices can also name the app
		}
		id, build := target.AppOn(platform)
		if build != "" { // what is installed counts, not what the job calls it
			id, _ = devices.AppID(string(platform), build)
			t.place = id
		}
		t.place = cmp.Or(id, t.place)
	}
	return nil
}

func (t *task) lendSecrets() error {
	brought, err := t.Project.Secrets(func(string) string { return "" })
	if err != nil {
		return err
	}
	t.grant = t.machine.Policy.GrantFor(t.place)
	t.request.Guard = t.machine.Policy.Guard(t.grant)
	t.Secrets, err = t.machine.Secrets(t.grant, brought.Values())
	return err
}

// checkReach covers the ways onto the network that pass no browser and no API step.
func (t *task) checkReach() error {
	units := []project.Unit{t.unit}
	for _, use := range t.uses() {
		for _, port := range use.Mobile.Reverse {
			if err := t.request.Guard.URL(fmt.Sprint("http://localhost:", port)); err != nil {
				return fmt.Errorf("use.mobile.reverse: %w", err)
			}
		}
		if use.Mobile.Login != "" {
			flow, err := t.Project.LoadTest(use.Mobile.Login)
			if err != nil {
				return err
			}
			units = append(units, project.Unit{Tests: flow})
		}
	}
	if t.machine.Policy.Hooks.Network {
		return nil
	}
	for _, unit := range units {
		for _, hook := range t.Project.HooksOf(unit) {
			if hook.Network {
				return fault.Refused("hook %q asks for the network, which this agent does not give to hooks", hook.Name).
					Remedy("The agent's owner can set hooks.network in its agent.yaml.")
			}
		}
	}
	for i := range t.Project.Hooks { // for any that a step names only once it runs
		t.Project.Hooks[i].Network = false
	}
	return nil
}

func (t *task) uses() (uses []project.Use) {
	if t.unit.Suite != nil {
		uses = append(uses, t.unit.Suite.Use)
	}
	for _, test := range t.unit.Tests {
		uses = append(uses, test.Use)
	}
	return uses
}

// lendLogins gives the task the agent's saved logins if it names granted ones only. Otherwise
// it has those that the job's own tests have saved here, which go with the job's folder.
func (t *task) lendLogins(ctx context.Context) error {
	granted := func(use project.Use) bool { return slices.Contains(t.grant.Logins, use.AuthState.Name) }
	named := slices.DeleteFunc(t.uses(), func(use project.Use) bool { return use.AuthState.Name == "" })
	if len(named) == 0 || t.request.Platform != screen.Web {
		return nil
	}
	session := t.uses()[0].AuthState
	needed := session.Name != "" && session.Load && !session.Capture
	if at := slices.IndexFunc(named, func(use project.Use) bool { return !granted(use) }); at >= 0 {
		own, err := t.Logins()
		if err == nil && needed {
			_, err = own.Load(session.Name)
		}
		if err != nil {
			return fault.Refused("this agent does not lend the login %q to %s", named[at].AuthState.Name, t.place).Remedy(grantRemedy)
		}
		return nil
	}
	t.request.Pin.Logins = new(t.machine.Logins())
	if !needed {
		return nil
	}
	return t.machine.EnsureLogin(ctx, session.Name, func() error { return t.askForLogin(ctx, session.Name) })
}

func (t *task) askForLogin(ctx context.Context, name string) error {
	request := t.request
	request.Headless, request.Target = new(false), cmp.Or(request.Target, t.unit.Tests[0].Target)
	_, err := t.CaptureLogin(ctx, request, ops.Capture{Name: name, Lifetime: web.AuthLifetime, Store: request.Pin.Logins, LoggedIn: func(ctx context.Context) error {
		ask := fmt.Sprintf("Log in to %s as %q in the browser that has opened on the agent, then press Enter there.", t.place, name)
		t.work.Progress(result.Event{Kind: result.Notice, Text: ask})
		return t.machine.AwaitLogin(ctx, ask)
	}}, t.work.Progress)
	if err != nil {
		return fault.Refused("the login %q must be made by hand on the agent, and was not: %w", name, err)
	}
	return nil
}

const grantRemedy = "The agent's owner lends secrets and logins under grants, in its agent.yaml."

// explain words why a run did not start.
func (t *task) explain(err error) error {
	if fault.Code(err) != fault.ExitRefused {
		return err
	}
	for _, name := range secretsNamed(t.Project, t.request, t.work.Job.Explore) {
		if !t.Secrets.Has(name) && strings.Contains(err.Error(), "secret "+name+" ") {
			return fault.Refused("this agent does not lend the secret %s to %s", name, t.place).Remedy(grantRemedy)
		}
	}
	return fault.Refused("%s", t.Secrets.Masker().Mask(refusal(err, t.work.Dir).Error()))
}
