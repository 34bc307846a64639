package phone

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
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
	// Permissions are granted before the app starts.
	Permissions []string
	// Prompts is allow, deny or fail (the default), for the system's permission prompts.
	Prompts string
	// Reverse lists ports of this machine that the device reaches as localhost.
	Reverse []int
	Record  bool
}

// IsFile tells an app's file from its id, as --app takes either. An id may end in ".app", so that one must exist.
func IsFile(app string) bool {
	extension := strings.ToLower(filepath.Ext(app))
	if strings.ContainsAny(app, `/\`) || slices.Contains([]string{".apk", ".apks", ".xapk", ".aab", ".ipa", ".zip"}, extension) {
		return true
	}
	_, err := os.Stat(app)
	return err == nil && (extension == ".app" || extension == "")
}

// Check refuses an App that no device could run.
func (a App) Check() error {
	switch {
	case a.State != "" && a.State != Reset && a.State != Preserve:
		return fault.Refused("%q is not an appState", a.State).Remedy("Use %s or %s.", Reset, Preserve)
	case a.ID == "" && a.Path == "" && len(a.Permissions) > 0:
		return fault.Refused("permissions are given, but no app to grant them to").Remedy("Name the app with --app or in the target.")
	}
	return a.launch().Check()
}

func (a App) launch() appium.App {
	return appium.App{ID: a.ID, Activity: a.Activity, URL: a.URL, Prompts: appium.Prompts(a.Prompts)}
}

// prepare readies the app on a leased device, and returns its id.
func (a App) prepare(ctx context.Context, lease *devices.Lease) (string, error) {
	for _, port := range a.Reverse {
		if err := lease.Reverse(ctx, port); err != nil {
			return "", err
		}
	}
	if a.ID == "" && a.Path == "" {
		return "", nil
	}
	installed, err := a.install(ctx, lease)
	if err != nil {
		return "", err
	}
	reset := a.State == Reset
	if a.State == "" {
		if reset, err = lease.Owns(ctx, installed.ID); err != nil {
			return "", err
		}
	}
	if reset {
		if err := lease.Reset(ctx, installed.ID); err != nil {
			return "", err
		}
	}
	for _, permission := range a.Permissions { // after the reset, which revokes them
		if err := lease.SetPermission(ctx, installed.ID, permission, true); err != nil {
			return "", err
		}
	}
	return installed.ID, nil
}

func (a App) install(ctx context.Context, lease *devices.Lease) (devices.App, error) {
	if a.Path == "" {
		return lease.Launcher(ctx, a.ID)
	}
	installed, err := lease.Install(ctx, a.Path, a.State == Reset)
	if err == nil && a.ID != "" && a.ID != installed.ID {
		err = fault.Refused("%s holds %s, not %s", a.Path, installed.ID, a.ID).Remedy("Correct the id, or leave it out.")
	}
	return installed, err
}

// prepareRemote does what can be done with Appium alone, and returns the app's id.
func (a App) prepareRemote(ctx context.Context, remote *appium.Session) (string, error) {
	refuse := func(what, instead string) (string, error) {
		return "", &screen.UnsupportedError{What: what + " on a remote device", Why: instead}
	}
	id := cmp.Or(a.ID, remote.App())
	switch {
	case a.Path != "" && id == "":
		return refuse("install "+filepath.Base(a.Path), `upload it to the cloud, name it in the "app" capability, and give its id`)
	case len(a.Reverse) > 0:
		return refuse("reverse a port", "use the cloud's own tunnel")
	case len(a.Permissions) > 0:
		return refuse("grant a permission", `use prompts: allow, or the "autoGrantPermissions" capability`)
	case a.State == Reset && id != "":
		return id, remote.ClearData(ctx, id)
	}
	return id, nil
}
