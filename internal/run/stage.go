package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// cleanupLimit bounds each piece of clean-up, which goes on after an interruption.
const cleanupLimit = 30 * time.Second

// stage is a job on its slot, with the app or page that is open there.
type stage struct {
	*Run
	job  *job
	slot *drivers.Slot
	// leased is the job's account from each pool.
	leased map[string]project.Account
	// evidenceMasker is Run.kept with a saved login's values, once there is one.
	evidenceMasker *secrets.Masker

	driver  screen.Driver
	session *step.Session
	// gaveSecret means that a step on this driver has named a secret.
	gaveSecret bool
	logged     int // log entries that earlier tests of a suite have saved
}

func cleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
}

// openDriver starts the app or page, unless a suite already has.
func (s *stage) openDriver(ctx context.Context, variables map[string]string) error {
	if s.driver != nil {
		return nil
	}
	launch, err := s.launch(variables)
	if err != nil {
		return err
	}
	use := s.job.use()
	if s.request.Exploring != nil && s.slot.Platform == screen.Web {
		err = s.confine(ctx, &launch.Page, use)
	}
	if err == nil {
		s.driver, err = s.slot.Open(ctx, launch)
	}
	if err != nil {
		return err
	}
	s.session, s.logged = step.NewSession(s.driver, step.Options{Settle: use.Timeout.Settle, Masker: s.Secrets.Masker()}), 0
	if !onPhone(s.slot.Platform) {
		return nil
	}
	if use.Mobile.Locale != "" {
		err = s.driver.Perform(ctx, screen.SetLocale{Tag: use.Mobile.Locale})
	}
	if use.Mobile.Orientation != "" && err == nil {
		err = s.driver.Perform(ctx, screen.Rotate{Landscape: use.Mobile.Orientation == "landscape"})
	}
	return err
}

func (s *stage) closeDriver(ctx context.Context) {
	if s.driver == nil {
		return
	}
	ctx, cancel := cleanup(ctx)
	defer cancel()
	if err := s.driver.Close(ctx); err != nil && !errors.Is(err, screen.ErrDeviceLost) {
		s.warn("closing the app: " + err.Error())
	}
	s.driver, s.session, s.gaveSecret = nil, nil, false
}

// targetURL is the target's address with its templates filled in, past the guard.
func (s *stage) targetURL(variables map[string]string) (string, error) {
	url, err := s.filler(variables)(s.job.target.URL)
	if err != nil || url == "" {
		return "", err
	}
	return url, s.guard.URL(url)
}

func (s *stage) launch(variables map[string]string) (launch drivers.Launch, err error) {
	url, err := s.targetURL(variables)
	if err != nil {
		return launch, err
	}
	target, use, record := s.job.target, s.job.use(), s.recording()

	id, path := target.AppOn(s.slot.Platform)
	launch.App = phone.App{
		ID: id, Path: path, Activity: target.AppActivity, State: use.Mobile.AppState, Record: record,
		Permissions: use.Mobile.Permissions, Prompts: use.Mobile.Prompts, Reverse: use.Mobile.Reverse,
	}
	if id == "" && path == "" {
		launch.App.URL, launch.App.Browser = url, s.job.browser
	}
	if s.slot.Platform != screen.Web {
		return launch, nil
	}
	launch.Browser = web.Options{Name: use.Browser.Name, Headless: use.Browser.Headless}
	launch.Page = web.PageOptions{
		URL: url, Phone: s.job.phoneSized(s.request), Viewport: web.Size(use.Browser.Viewport), Locale: use.Browser.Locale,
		Record: record, NavigationTimeout: use.Timeout.Navigation, Allow: s.guard.URLCheck(),
		Secret:     s.secretCheck(),
		Production: web.Production{Origins: s.guard.Origins(), Check: s.guard.Request},
	}
	if launch.Browser.Remote, err = s.remoteBrowser(use.Browser.Remote, variables); err != nil {
		return launch, err
	}
	launch.Page.AuthState, err = s.savedLogin(use.AuthState)
	return launch, err
}

func (s *stage) recording() bool {
	return s.request.Record || s.Project.Config.Services.Recording.Enabled ||
		slices.ContainsFunc(s.job.Tests, func(test *project.Test) bool { return test.Record })
}

// phoneSized reports whether the browser stands in for a phone.
func (j *job) phoneSized(request Request) bool {
	return request.Phone || j.use().Browser.Phone || slices.ContainsFunc(j.target.Platforms(), onPhone)
}

func (s *stage) remoteBrowser(name string, variables map[string]string) (*web.Remote, error) {
	if name == "" {
		return nil, nil
	}
	for _, remote := range s.Project.Config.Registry.Remotes {
		if remote.Name == name {
			filled, err := fillAll(web.Remote{Protocol: remote.Protocol, URL: remote.URL, Headers: remote.Headers}, s.filler(variables))
			return &filled, err
		}
	}
	return nil, fault.Refused("use.browser.remote names %q, which is not in registry.remotes", name)
}

// describe is the id and the display name of where a job runs.
func describe(j *job, s *stage) (id, name string) {
	switch {
	case s == nil || j.platform() == project.API:
		return "", ""
	case j.remote != nil:
		return j.remote.Name, j.remote.Name + " · " + platformNames[j.platform()]
	case onPhone(j.platform()):
		device := s.slot.Device
		return device.ID, strings.TrimSpace(fmt.Sprintf("%s · %s %s", cmp.Or(device.Name, device.ID), platformNames[j.platform()], device.OSVersion))
	case j.phoneSized(s.request):
		return j.use().Browser.Name, j.use().Browser.Name + ", phone-sized"
	}
	return j.use().Browser.Name, j.use().Browser.Name
}
