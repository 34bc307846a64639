package drivers

import (
	"context"
	"maps"

	"tapfarm/internal/drivers/browserstack"
	"tapfarm/internal/drivers/phone"
)

// Remote is a phone behind a WebDriver server, such as a device cloud's.
type Remote struct {
	Name, URL    string
	Capabilities map[string]any
	// BrowserStack is set if that is the cloud.
	BrowserStack *browserstack.Account
}

// openRemote starts the slot's session, and returns the app as it is then to be started.
func (s *Slot) openRemote(ctx context.Context, launch Launch) (_ phone.App, err error) {
	app, capabilities := launch.App, s.Remote.Capabilities
	if s.Remote.BrowserStack != nil {
		if capabilities, err = s.forBrowserStack(ctx, launch); err != nil {
			return app, err
		}
		app.State = phone.Preserve // each session installs the app afresh, and a real iPhone cannot clear its data
	}
	s.session, err = s.pool.phonePool(s.AppiumURL).OpenRemote(ctx, s.Remote.URL, s.Platform, capabilities)
	return app, err
}

func (s *Slot) forBrowserStack(ctx context.Context, launch Launch) (_ map[string]any, err error) {
	capabilities, options := maps.Clone(s.Remote.Capabilities), map[string]any{"buildName": launch.Run, "sessionName": launch.Task}
	given, _ := capabilities["bstack:options"].(map[string]any)
	maps.Copy(options, given)
	capabilities["bstack:options"] = options
	if launch.App.Path != "" && capabilities["appium:app"] == nil {
		s.pool.uploading.Lock() // tests that start at once upload it once
		defer s.pool.uploading.Unlock()
		capabilities["appium:app"], err = s.Remote.BrowserStack.App(ctx, launch.App.Path, s.pool.options.Progress)
	}
	return capabilities, err
}

// Report gives a task's verdict to a cloud that keeps one for each session. reason says why it failed.
func (s *Slot) Report(ctx context.Context, passed bool, reason string) error {
	if s.Remote == nil || s.Remote.BrowserStack == nil || s.session == nil {
		return nil
	}
	return s.Remote.BrowserStack.Mark(ctx, s.session.ID(), passed, reason)
}
