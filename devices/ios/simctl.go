package ios

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const bootTimeout = 10 * time.Minute

// Every Mac has an xcrun, which says one of these when there is no Xcode behind it.
var noXcode = regexp.MustCompile(`(?i)unable to find utility|invalid active developer path|no developer tools`)

func (p *Platform) simctl(ctx context.Context, timeout time.Duration, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := proc.Output(p.host.Command(ctx, "xcrun", append([]string{"simctl"}, args...)...))
	if err != nil {
		return "", fault.Environment("simctl %s: %w", args[0], cmp.Or(ctx.Err(), err))
	}
	return strings.TrimSpace(string(out)), nil
}

// declined reports whether simctl ran and said no.
func declined(err error) bool {
	_, exited := errors.AsType[*exec.ExitError](err)
	return exited
}

func (p *Platform) simulators(ctx context.Context) ([]handset.Device, error) {
	out, err := p.simctl(ctx, commandTimeout, "list", "devices", "available", "--json")
	if errors.Is(err, exec.ErrNotFound) || err != nil && noXcode.MatchString(err.Error()) {
		return nil, nil
	}
	var list struct {
		Devices map[string][]struct{ UDID, Name, State, DeviceTypeIdentifier string }
	}
	if err == nil {
		err = json.Unmarshal([]byte(out), &list)
	}
	if err != nil {
		return nil, fault.Environment("listing simulators: %w", err).Remedy("Check that `xcrun simctl list` works.")
	}
	var devices []handset.Device
	for runtime, simulators := range list.Devices {
		version, isIOS := strings.CutPrefix(runtime, "com.apple.CoreSimulator.SimRuntime.iOS-")
		if !isIOS {
			continue
		}
		for _, s := range simulators {
			device := handset.Device{
				ID: s.UDID, Name: s.Name, Platform: handset.IOS, Kind: handset.Simulator, State: handset.Stopped,
				OSVersion: strings.ReplaceAll(version, "-", "."),
				Model:     strings.ReplaceAll(strings.TrimPrefix(s.DeviceTypeIdentifier, "com.apple.CoreSimulator.SimDeviceType."), "-", " "),
			}
			switch s.State {
			case "Booted":
				device.State = handset.Ready
			case "Booting":
				device.State, device.Remedy = handset.Booting, "Wait until it has started."
			}
			devices = append(devices, device)
		}
	}
	return devices, nil
}

// Virtual lists the simulators that are stopped.
func (p *Platform) Virtual(ctx context.Context) ([]handset.Device, error) {
	all, err := p.simulators(ctx)
	return slices.DeleteFunc(all, func(d handset.Device) bool { return d.State != handset.Stopped }), err
}

// Boot starts a simulator and waits until it is ready.
func (p *Platform) Boot(ctx context.Context, device handset.Device, headless bool) (handset.Device, error) {
	if _, err := p.simctl(ctx, bootTimeout, "bootstatus", device.ID, "-b"); err != nil {
		return device, err
	}
	device.State, device.Remedy = handset.Ready, ""
	if !headless {
		if _, err := proc.Output(p.host.Command(ctx, "open", "-a", p.windowApp(ctx))); err != nil {
			fmt.Fprintf(p.host.Progress, "%s runs without a window: %v\n", device.Name, err)
		}
	}
	return device, nil
}

// Stop shuts a simulator down.
func (p *Platform) Stop(ctx context.Context, device handset.Device) error {
	_, err := p.simctl(ctx, commandTimeout, "shutdown", device.ID)
	return err
}
