package devices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
)

const (
	bootTimeout = 10 * time.Minute
	stopTimeout = 2 * time.Minute
)

// ListAll is Matching, followed by the matching AVDs and simulators that could be booted.
func (m *Manager) ListAll(ctx context.Context, selector Selector) ([]Device, error) {
	if err := selector.Validate(); err != nil {
		return []Device{}, err
	}
	running, err := m.list(ctx, selector.Platform)
	var stopped []Device
	for name, platform := range m.platforms {
		if !means(selector.Platform, name) {
			continue
		}
		virtual, virtualErr := platform.Virtual(ctx)
		err = errors.Join(err, virtualErr)
		for _, device := range virtual {
			// A running AVD has a serial for its id, and is known by its name.
			if !slices.ContainsFunc(running, func(d Device) bool { return d.Kind == Emulator && d.Name == device.ID }) {
				device.Remedy = fmt.Sprintf("Run `tapfarm devices boot %s`.", device.ID)
				stopped = append(stopped, device)
			}
		}
	}
	slices.SortFunc(stopped, func(a, b Device) int { // the newest system first
		return cmp.Or(cmp.Compare(a.Platform, b.Platform), slices.Compare(numbers(b.OSVersion), numbers(a.OSVersion)), cmp.Compare(a.Name, b.Name))
	})
	return slices.DeleteFunc(append(running, stopped...), func(d Device) bool { return !selector.Matches(d) }), err
}

// Boot starts the first AVD or simulator that matches, unless one is running, and returns
// it once it is ready. It runs on after tapfarm ends.
func (m *Manager) Boot(ctx context.Context, selector Selector, headless bool) (Device, error) {
	if err := selector.Validate(); err != nil {
		return Device{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, bootTimeout)
	defer cancel()
	var device Device
	err := handset.Poll(ctx, time.Second, func() (bool, error) { // one that someone else is booting is waited for
		all, err := m.ListAll(ctx, Selector{Platform: selector.Platform})
		all = slices.DeleteFunc(all, func(d Device) bool { return d.Kind == Physical })
		i := slices.IndexFunc(all, selector.Matches)
		if i < 0 {
			return false, cmp.Or(err, noVirtualDevice(selector, all))
		}
		device = all[i]
		return device.State != handset.Booting, nil
	})
	switch {
	case err != nil || device.Ready():
		return device, err
	case device.State != handset.Stopped:
		return device, fault.Environment("%s is %s", device.ID, device.State).Remedy("%s", device.Remedy)
	}
	fmt.Fprintf(m.options.Progress, "Booting %s\n", device)
	return m.platforms[device.Platform].Boot(ctx, device, headless)
}

func noVirtualDevice(selector Selector, all []Device) error {
	if len(all) == 0 {
		return fault.Environment("this machine has no AVD or simulator").Remedy("Create one with Android Studio, `avdmanager` or Xcode.")
	}
	var names []string
	for _, device := range all {
		names = append(names, device.String())
	}
	return fault.Environment("no AVD or simulator matches %q", selector).Remedy("There are: %s.", strings.Join(names, "; "))
}

// Stop shuts down an emulator or simulator that nobody is using.
func (m *Manager) Stop(ctx context.Context, device Device) error {
	if device.Kind == Physical {
		return fault.Refused("%s is a physical device", device.ID).Remedy("Only emulators and simulators can be stopped.")
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	lease, err := m.lock(ctx, device)
	if err != nil {
		return err
	}
	return errors.Join(m.platforms[device.Platform].Stop(ctx, device), lease.unlock())
}
