// Package ios finds and prepares iPhones, through usbmuxd and go-ios, and
// simulators, through simctl. Use it through package devices.
package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"strings"
	"sync"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/installer"
	"tapfarm/devices/internal/leases"
	"tapfarm/devices/internal/usbmux"
	"tapfarm/internal/base/fault"
)

const (
	muxVariable = "USBMUXD_SOCKET_ADDRESS"
	trustRemedy = `Unlock the phone, plug it in again and tap "Trust".`
)

// Platform is the iPhones of one usbmuxd, and this machine's simulators.
type Platform struct {
	host    handset.Host
	mux     usbmux.Client
	screens sync.Map // by UDID, the address of a linked simulator's MJPEG server
}

// New reads usbmuxd's address from the environment.
func New(host handset.Host) *Platform {
	return &Platform{host: host, mux: usbmux.At(host.Getenv(muxVariable))}
}

// Route names the way to a device.
func (p *Platform) Route(device handset.Device) string {
	if device.Kind == handset.Simulator {
		return "simctl " + device.ID
	}
	return "usbmuxd " + p.mux.Address + " " + device.ID
}

// Open returns the means to work on a device whose lock the caller holds.
func (p *Platform) Open(ctx context.Context, device handset.Device, entry leases.Entry) (handset.Unit, error) {
	if device.Kind == handset.Simulator {
		s := &simulator{platform: p}
		s.apps = apps{Installer: installer.Installer{Store: s, Entry: entry}, device: device, progress: p.host.Progress}
		return s, nil
	}
	return p.iphone(device, entry), p.InstallTools(ctx)
}

// Track calls changed when a phone comes or goes, until ctx or usbmuxd ends.
func (p *Platform) Track(ctx context.Context, changed func()) error { return p.mux.Track(ctx, changed) }

// List describes the attached phones and the running simulators.
func (p *Platform) List(ctx context.Context) ([]handset.Device, error) {
	var simulators []handset.Device
	var simulatorErr error
	var listing sync.WaitGroup
	listing.Go(func() { simulators, simulatorErr = p.simulators(ctx) })
	devices, err := p.phones(ctx)
	listing.Wait()
	for _, simulator := range simulators {
		if simulator.State != handset.Stopped {
			devices = append(devices, simulator)
		}
	}
	return devices, errors.Join(err, simulatorErr)
}

func (p *Platform) phones(ctx context.Context) ([]handset.Device, error) {
	ctx, cancel := context.WithTimeout(ctx, p.host.Patience)
	defer cancel()
	attached, err := p.mux.Phones(ctx)
	if p.muxAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fault.Environment("listing iPhones at %s: %w", p.mux.Address, err).
			Remedy("Check that usbmuxd is running there and that you may use it; %s sets the address.", muxVariable)
	}
	devices := make([]handset.Device, 0, len(attached))
	for udid := range attached {
		devices = append(devices, handset.Device{ID: udid, Name: udid, Platform: handset.IOS, Kind: handset.Physical, State: handset.Ready})
	}
	var asking sync.WaitGroup
	for i := range devices {
		asking.Go(func() { p.describe(ctx, &devices[i]) })
	}
	asking.Wait()
	return devices, nil
}

// muxAbsent tells a machine with no usbmuxd from one whose usbmuxd is broken. Linux makes the
// socket only while an iPhone is plugged in, and Windows has no daemon without Apple's software.
func (p *Platform) muxAbsent(err error) bool {
	dial, ok := errors.AsType[*net.OpError](err)
	if !ok || dial.Op != "dial" || dial.Timeout() || errors.Is(err, fs.ErrPermission) {
		return false
	}
	return errors.Is(err, fs.ErrNotExist) || p.host.Getenv(muxVariable) == ""
}

// describe does not use `ios list --details`, which lists no phone at all when one is not trusted.
func (p *Platform) describe(ctx context.Context, device *handset.Device) {
	paired, pairErr := p.mux.Paired(ctx, device.ID)
	facts, err := p.mux.Facts(ctx, device.ID)
	device.Name, device.Model, device.OSVersion = cmp.Or(facts.DeviceName, device.ID), facts.ProductType, facts.ProductVersion
	if err = cmp.Or(pairErr, err); pairErr == nil && !paired {
		device.State, device.Remedy = handset.Unauthorized, trustRemedy
	} else if err != nil {
		device.State, device.Remedy = handset.Unresponsive, fmt.Sprintf("Restart it, or plug it in again (%v).", err)
	}
}

func majorVersion(device handset.Device) int {
	major, _, _ := strings.Cut(device.OSVersion, ".")
	number, _ := strconv.Atoi(major)
	return number
}
