package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// cleanupLimit bounds each piece of clean-up, which goes on after an interruption.
const cleanupLimit = 30 * time.Second

// app is the app or page that a task has open on its slot. A suite's tests share it.
type app struct {
	res  *resources
	task *Task
	slot *drivers.Slot
	// stored masks evidence: what the run masks in history, and the values of a saved login.
	stored *secrets.Masker

	// driver and session are nil while it is closed.
	driver  screen.Driver
	session *step.Session
	// gaveSecret means that a step on this driver has named a secret.
	gaveSecret bool
	// exposed means that a secret may be on the screen. A video asks while a step runs.
	exposed atomic.Bool
	logged  int // log entries that earlier tests of a suite have saved
}

func newApp(res *resources, task *Task, slot *drivers.Slot) *app {
	return &app{res: res, task: task, slot: slot, stored: res.report.stored}
}

func cleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
}

// open starts the app or page, unless a suite already has.
func (a *app) open(ctx context.Context, variables map[string]string) error {
	if a.driver != nil {
		return nil
	}
	launch, err := a.launch(variables)
	if err != nil {
		return err
	}
	use := a.task.use()
	if a.res.request.Exploring != nil && a.slot.Platform == screen.Web {
		err = a.keepOnOrigin(ctx, &launch.Page, use)
	}
	if err == nil {
		a.driver, err = a.slot.Open(ctx, launch)
	}
	if err != nil {
		return err
	}
	a.session, a.logged = step.NewSession(a.driver, step.Options{Settle: use.Timeout.Settle, Masker: a.res.secrets.Masker()}), 0
	a.session.OnSecret(func() { a.exposed.Store(true) })
	if !onPhone(a.slot.Platform) {
		return nil
	}
	if use.Mobile.Locale != "" {
		err = a.driver.Perform(ctx, screen.SetLocale{Tag: use.Mobile.Locale})
	}
	if use.Mobile.Orientation != "" && err == nil {
		err = a.driver.Perform(ctx, screen.Rotate{Landscape: use.Mobile.Orientation == "landscape"})
	}
	return err
}

func (a *app) close(ctx context.Context) {
	if a.driver == nil {
		return
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	if err := a.driver.Close(ctx); err != nil && !errors.Is(err, screen.ErrDeviceLost) {
		a.res.report.warn("closing the app: " + err.Error())
	}
	a.driver, a.session, a.gaveSecret = nil, nil, false
}

// targetURL is the target's address with its templates filled in, past the guard.
func (a *app) targetURL(variables map[string]string) (string, error) {
	url, err := a.res.filler(variables)(a.task.Target.URL)
	if err != nil || url == "" {
		return "", err
	}
	return url, a.res.guard.URL(url)
}

func (a *app) launch(variables map[string]string) (launch drivers.Launch, err error) {
	url, err := a.targetURL(variables)
	if err != nil {
		return launch, err
	}
	target, use, record := a.task.Target, a.task.use(), a.recording()

	id, path := target.AppOn(a.slot.Platform)
	launch.App = phone.App{
		ID: id, Path: path, Activity: target.AppActivity, State: use.Mobile.AppState, Record: record,
		Permissions: use.Mobile.Permissions, Prompts: use.Mobile.Prompts, Reverse: use.Mobile.Reverse,
	}
	launch.Run, launch.Task = "tapfarm run "+a.res.report.id, a.res.secrets.Masker().Mask(a.task.name())
	switch inCloud := target.App.Ref+target.App.BrowserStack != "" && onPhone(a.slot.Platform); {
	case id != "" || path != "" || inCloud && a.task.cloud != nil && a.task.cloud.Capabilities["appium:app"] != nil:
	case inCloud:
		return launch, fault.Refused("the app of target %s is only in a device cloud", target.Name).Remedy("Name a device there, or give the target an app.path.")
	default:
		launch.App.URL, launch.App.Browser = url, a.task.phoneBrowser
	}
	if a.slot.Platform != screen.Web {
		launch.App.Arguments, err = fillAll(use.Mobile.Arguments, a.res.filler(variables))
		return launch, err
	}
	launch.Browser = web.Options{Name: use.Browser.Name, Headless: use.Browser.Headless}
	launch.Page = web.PageOptions{
		URL: url, Phone: a.phoneSized(), Viewport: web.Size(use.Browser.Viewport), Locale: use.Browser.Locale,
		Record: record, NavigationTimeout: use.Timeout.Navigation, Allow: a.res.guard.URLCheck(),
		Secret: a.secretCheck(), Permissions: use.Browser.Permissions,
		Production: web.Production{Origins: a.res.guard.Origins(), Check: a.res.guard.Request},
	}
	if launch.Browser.Remote, err = a.remoteBrowser(use.Browser.Remote, variables); err != nil {
		return launch, err
	}
	launch.Page.AuthState, err = a.savedLogin(use.AuthState)
	return launch, err
}

func (a *app) recording() bool {
	return a.res.request.Record || a.res.project.Config.Services.Recording.Enabled ||
		slices.ContainsFunc(a.task.Tests, func(test *project.Test) bool { return test.Record })
}

// phoneSized reports whether the browser stands in for a phone.
func (a *app) phoneSized() bool {
	return a.res.request.Phone || a.task.use().Browser.Phone || slices.ContainsFunc(a.task.Target.Platforms(), onPhone)
}

func (a *app) remoteBrowser(name string, variables map[string]string) (*web.Remote, error) {
	remote, err := a.res.project.RemoteBrowser(name)
	if remote == nil {
		return nil, err
	}
	filled, err := addressOf(*remote, a.res.filler(variables))
	return &filled, err
}

// newRecord is the task's record for a test, with the device that it has here.
func (a *app) newRecord(test *project.Test) result.Test {
	record := a.task.newRecord(test)
	record.Device, record.DeviceName = a.device()
	return record
}

func (a *app) device() (id, name string) {
	task := a.task
	switch {
	case task.platform() == project.API:
		return "", ""
	case task.remote != nil:
		return task.remote.Name, task.remote.Name + " · " + platformNames[task.platform()]
	case onPhone(task.platform()):
		device := a.slot.Device
		return device.ID, strings.TrimSpace(fmt.Sprintf("%s · %s %s", cmp.Or(device.Name, device.ID), platformNames[task.platform()], device.OSVersion))
	case a.phoneSized():
		return task.use().Browser.Name, task.use().Browser.Name + ", phone-sized"
	}
	return task.use().Browser.Name, task.use().Browser.Name
}
