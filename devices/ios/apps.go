package ios

import (
	"context"
	"fmt"
	"io"
	"time"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/installer"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// apps is what phones and simulators do alike. On both, the stamp of an app is
// the folder that it is in, which iOS names afresh at each install.
type apps struct {
	installer.Installer
	device   handset.Device
	progress io.Writer
}

// read refuses a file that the device would, with a clearer reason.
func (a apps) read(path string) (appfile.File, error) {
	file, err := appfile.IOS(path)
	switch onSimulator := a.device.Kind == handset.Simulator; {
	case err != nil:
		return file, err
	case file.ForSimulator && !onSimulator:
		return file, fault.Refused("%s is built for the simulator, and %s is a phone", path, a.device.Name).Remedy("Build it with `-sdk iphoneos`.")
	case !file.ForSimulator && onSimulator:
		return file, fault.Refused("%s is built for phones, and %s is a simulator", path, a.device.Name).Remedy("Build it with `-sdk iphonesimulator`.")
	case !onSimulator && !file.Expires.IsZero() && file.Expires.Before(time.Now()):
		return file, fault.Environment("the signing of %s expired on %s", path, file.Expires.Format(time.DateOnly)).
			Remedy("Sign it again. A free Apple account's profiles last seven days.")
	}
	return file, handset.CheckAppID(file.ID)
}

func (a apps) Install(ctx context.Context, path string, mayWipe bool) (handset.App, error) {
	file, err := a.read(path)
	if err != nil {
		return handset.App{}, err
	}
	known, err := a.Known(ctx, file.ID)
	switch {
	case err != nil:
	case known.Hash != file.Hash():
		fmt.Fprintf(a.progress, "Installing %s on %s\n", file.ID, a.device.Name)
		err = a.Replace(ctx, file, mayWipe)
	case known.Path != file.Path: // a reset will look for it there
		known.Path = file.Path
		err = a.Entry.Update(func(record *leases.Record) { record.Apps[file.ID] = known })
	}
	return handset.App{ID: file.ID}, err
}

func (a apps) Launcher(ctx context.Context, appID string) (handset.App, error) {
	_, err := a.folder(ctx, appID)
	return handset.App{ID: appID}, err
}

func (a apps) folder(ctx context.Context, appID string) (string, error) {
	if err := handset.CheckAppID(appID); err != nil {
		return "", err
	}
	folder, err := a.Store.Stamp(ctx, appID)
	if err == nil && folder == "" {
		err = fault.Environment("%s is not installed on %s", appID, a.device.Name).Remedy("Install it, or pass its .ipa or .app with --app.")
	}
	return folder, err
}

// TouchSensor is left to Appium on iOS.
func (apps) TouchSensor(context.Context, bool) error {
	return &screen.UnsupportedError{What: "use a fingerprint", Why: "this is no Android emulator"}
}
