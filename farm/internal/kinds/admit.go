package kinds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/hub"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// admitted is a task that the policy of this machine allows, with what the policy lends to it.
type admitted struct {
	*ops.Workspace
	machine  *machine.Machine
	assigned agent.Task
	task     project.Task
	request  run.Request
	// place is the address or app id that the task starts on.
	place string
	grant machine.Grant
}

// admit opens a job, and lends the task that choose picks what the machine's owner allows.
func admit(ctx context.Context, m *machine.Machine, assigned agent.Task, choose func(*project.Project) (project.Task, error)) (*admitted, error) {
	p, err := openProject(assigned.Job, assigned.Dir)
	if err != nil {
		return nil, refusal(err, assigned.Dir)
	}
	t := &admitted{Workspace: &ops.Workspace{Project: p, Drivers: m.Drivers}, machine: m, assigned: assigned, request: requestOf(assigned.Job)}
	// The job's other tasks share this history, so none may prune it.
	p.Config.Services.History = project.History{}
	p.Config.Services.Hooks = project.HookSandbox{Sandbox: m.Policy.Hooks.Sandbox, Images: m.Policy.Hooks.Images}
	if account := assigned.Account; account != nil {
		pool := p.Config.Registry.Accounts[account.Pool]
		p.Config.Registry.Accounts[account.Pool] = pool[min(account.Index, len(pool)):min(account.Index+1, len(pool))]
	}
	if t.task, err = choose(p); err != nil {
		return nil, refusal(err, assigned.Dir)
	}
	t.request.Tasks = []project.Task{t.task}
	for _, step := range []func() error{t.pin, t.lendSecrets, t.checkScripts, t.checkReach} {
		if err := step(); err != nil {
			return nil, refusal(err, assigned.Dir)
		}
	}
	return t, t.lendLogins(ctx)
}

// pin holds the task to its device, and finds what it opens there.
func (t *admitted) pin() error {
	test, platform := t.task.Tests[0], screen.Platform(t.assigned.Device.Platform)
	target, err := t.Project.Target(test, t.request.Override)
	if err != nil {
		return err
	}
	t.request.Platform, t.request.Pin = platform, &run.Pin{Copy: t.copy()}
	t.request.Seed = cmp.Or(t.request.Seed, t.assigned.Lease.Job)
	t.place, _ = project.Expand(target.URL, t.Project.Variables(test, t.request.Variables))
	switch {
	case target.Platform == project.API:
		t.request.Platform = project.API
	case t.assigned.Fallback != "":
		t.request.Pin.Fallback = "This ran in a phone-sized browser, since the farm had " + t.assigned.Fallback + "."
		test.Platforms = nil // they name the phone that is missing
	case isPhone(platform):
		t.request.Pin.Phone, t.request.Pin.Allow = t.assigned.Device.ID, t.allow
		if selector := t.assigned.Job.Device; selector != nil {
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

// allow keeps a test's "mobile:" commands away from the agent's files, programs and network.
func (t *admitted) allow(action screen.Action, _ *screen.Screen) error {
	if command, ok := action.(screen.Command); ok {
		if err := hub.JudgeMobile(t.request.Guard, t.assigned.Device.Kind, command); err != nil {
			return fault.Refused("on a farm, a test has the hub's limits: %v", err)
		}
	}
	return nil
}

// checkReach covers the ways onto the network that pass no browser and no API step.
func (t *admitted) checkReach() error {
	tasks := []project.Task{t.task}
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
			tasks = append(tasks, project.Task{Tests: flow})
		}
	}
	if t.machine.Policy.Hooks.Network {
		return nil
	}
	for _, task := range tasks {
		for _, hook := range t.Project.HooksOf(task) {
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

func (t *admitted) uses() (uses []project.Use) {
	if t.task.Suite != nil {
		uses = append(uses, t.task.Suite.Use)
	}
	for _, test := range t.task.Tests {
		uses = append(uses, test.Use)
	}
	return uses
}

// explain says, for the submitter, why a run did not start.
func (t *admitted) explain(err error) error {
	if fault.Code(err) != fault.ExitRefused {
		return t.requeued(err)
	}
	if unset, ok := errors.AsType[secrets.UnsetError](err); ok {
		return fault.Refused("this agent does not lend the secret %s to %s", unset.Name, t.place).Remedy(grantRemedy)
	}
	return fault.Refused("%s", t.Secrets.Masker().Mask(refusal(err, t.assigned.Dir).Error()))
}

// requeued makes any error send the task back to the queue. It is masked, as the job's submitter reads it.
func (t *admitted) requeued(err error) error {
	if err == nil {
		return nil
	}
	text := strings.ReplaceAll(err.Error(), t.assigned.Dir+string(filepath.Separator), "")
	return fault.Environment("%s", t.Secrets.Masker().Mask(text)).Remedy("%s", t.Secrets.Masker().Mask(fault.Hint(err)))
}

// copy is "" for the first try on the first device of a matrix, which draws the made-up values that a local run would.
func (t *admitted) copy() string {
	place := slices.IndexFunc(t.assigned.Job.Matrix, func(each api.Selector) bool {
		each.Platform = cmp.Or(each.Platform, t.assigned.Job.Platform)
		return each == t.assigned.Selector
	})
	switch {
	case t.assigned.Again:
		return fmt.Sprint("lease ", t.assigned.Lease.Token)
	case place > 0:
		return strconv.Itoa(place)
	}
	return ""
}
