package phone

import (
	"context"
	"io"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/planner/screen"
)

// Install fetches all that the platforms need and this machine lacks: Appium, its drivers, adb and go-ios.
func Install(ctx context.Context, progress io.Writer, platforms ...screen.Platform) error {
	if err := appium.Install(ctx, progress, platforms...); err != nil {
		return err
	}
	manager := devices.NewManager(devices.Options{Progress: progress})
	for _, platform := range platforms {
		if err := manager.InstallTools(ctx, string(platform)); err != nil {
			return err
		}
	}
	return nil
}
