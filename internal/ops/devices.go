package ops

import (
	"context"
	"io"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
)

// ListDevices returns the devices that match, in any state, and with stopped set the AVDs and
// simulators that could be booted too. An error comes beside the devices that were found despite it.
func ListDevices(ctx context.Context, selector devices.Selector, stopped bool) ([]devices.Device, error) {
	manager := devices.NewManager(devices.Options{})
	if stopped {
		return manager.ListAll(ctx, selector)
	}
	return manager.Matching(ctx, selector)
}

// Devices lists the phones that the service can use, as ListDevices does.
func (svc *Service) Devices(ctx context.Context) ([]devices.Device, error) {
	if svc.options.Lender != nil {
		return svc.options.Lender.Devices(ctx, devices.Selector{})
	}
	return ListDevices(ctx, devices.Selector{}, false)
}

// WatchDevices reports the devices that match, and again at each change, until ctx ends.
func WatchDevices(ctx context.Context, selector devices.Selector, report func([]devices.Device, error)) error {
	if err := selector.Validate(); err != nil {
		return err
	}
	devices.NewManager(devices.Options{}).WatchMatching(ctx, selector, report)
	return nil
}

// BootDevice starts an AVD or simulator and waits until it is ready.
func BootDevice(ctx context.Context, selector devices.Selector, headless bool, progress io.Writer) (devices.Device, error) {
	return devices.NewManager(devices.Options{Progress: progress}).Boot(ctx, selector, headless)
}

// StopDevice shuts down the emulator or simulator of that id or name.
func StopDevice(ctx context.Context, name string) (devices.Device, error) {
	manager := devices.NewManager(devices.Options{})
	device, err := deviceNamed(ctx, manager, name)
	if err != nil {
		return device, err
	}
	return device, manager.Stop(ctx, device)
}

// RecoverDevice checks the health of the device of that id or name, and ends its quarantine if it passes.
func RecoverDevice(ctx context.Context, name string, progress io.Writer) (devices.Device, error) {
	manager := devices.NewManager(devices.Options{Progress: progress})
	device, err := deviceNamed(ctx, manager, name)
	if err != nil {
		return device, err
	}
	return device, manager.Recover(ctx, device)
}

func deviceNamed(ctx context.Context, manager *devices.Manager, name string) (devices.Device, error) {
	found, err := manager.Matching(ctx, devices.Selector{ID: name})
	if i := slices.IndexFunc(found, func(d devices.Device) bool { return d.ID == name }); i >= 0 {
		return found[i], nil
	}
	switch {
	case strings.TrimSpace(name) == "":
		err = fault.Refused("the device's name is empty")
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		err = fault.Refused("%d devices are called %q", len(found), name).Remedy("Use an id from `tapfarm devices`.")
	case err == nil:
		err = fault.Environment("no attached or running device is called %q", name).Remedy("`tapfarm devices` lists them.")
	}
	return devices.Device{}, err
}
