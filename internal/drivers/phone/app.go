package phone

import (
	"tapfarm/appium"
	"tapfarm/internal/base/fault"
)

// Values of App.State.
const (
	Reset    = "reset"
	Preserve = "preserve"
)

// App is what a test runs on, and how it is prepared.
type App struct {
	// ID is a package or bundle id. It may be left out when Path is given.
	// With neither, URL opens in the phone's browser; with no URL either, the screen is left as it is.
	ID string
	// Path is an APK, split APKs, an IPA or an .app, installed unless the same bytes are there.
	Path     string
	Activity string
	// State is Reset or Preserve. Without it, only an app that tapfarm installed is reset.
	State string
	// URL is a deep link to start at.
	URL string
	// Browser, such as chrome or safari, opens URL in place of the default browser.
	Browser string
	// Permissions are granted before the app starts.
	Permissions []string
	// Arguments are given to the app at every start.
	Arguments map[string]any
	// Prompts is allow, deny or fail (the default), for the system's permission prompts.
	Prompts string
	// Reverse lists ports of this machine that the device reaches as localhost.
	Reverse []int
	Record  bool
}

// Check refuses an App that no device could run.
func (a App) Check() error {
	switch {
	case a.State != "" && a.State != Reset && a.State != Preserve:
		return fault.Refused("%q is not an appState", a.State).Remedy("Use %s or %s.", Reset, Preserve)
	case a.ID == "" && a.Path == "" && len(a.Permissions) > 0:
		return fault.Refused("permissions are given, but no app to grant them to").Remedy("Name the app with --app or in the target.")
	case a.ID == "" && a.Path == "" && len(a.Arguments) > 0:
		return fault.Refused("arguments are given, but no app to start with them").Remedy("Name the app with --app or in the target.")
	}
	return a.launch().Check()
}

func (a App) launch() appium.App {
	return appium.App{ID: a.ID, Activity: a.Activity, URL: a.URL, Arguments: a.Arguments, Prompts: appium.Prompts(a.Prompts)}
}
