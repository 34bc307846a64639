// Package android finds and prepares Android phones and emulators through the
// adb server. Use it through package devices.
package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const startTimeout = 30 * time.Second

// Platform is the Android devices of one adb server.
type Platform struct {
	host   handset.Host
	client adb.Client
	err    error // from the variables that name the server
}

// New reads the server's address from the environment.
func New(host handset.Host) *Platform {
	client, err := adb.FromEnvironment(host.Getenv)
	return &Platform{host: host, client: client, err: err}
}

// Route names the way to a device: two servers may each have an emulator-5554.
func (p *Platform) Route(device handset.Device) string {
	return "adb " + p.client.Address() + " " + device.ID
}

// Open returns the means to work on a device whose lock the caller holds.
func (p *Platform) Open(_ context.Context, device handset.Device, entry leases.Entry) (handset.Unit, error) {
	return &phone{platform: p, device: device, entry: entry}, p.err
}

// Track calls changed when a device comes or goes, until ctx or the server ends.
func (p *Platform) Track(ctx context.Context, changed func()) error {
	if p.err != nil {
		return p.err
	}
	return p.client.Track(ctx, changed)
}

// List describes the server's devices, or only the one that ANDROID_SERIAL names.
func (p *Platform) List(ctx context.Context) ([]handset.Device, error) {
	return p.list(ctx, p.host.Getenv("ANDROID_SERIAL"))
}

func (p *Platform) list(ctx context.Context, only string) ([]handset.Device, error) {
	listed, err := p.attached(ctx)
	devices := make([]handset.Device, len(listed))
	count := 0
	var asking sync.WaitGroup
	for _, line := range listed {
		if only == "" || only == line.Serial {
			device := &devices[count]
			count++
			asking.Go(func() { *device = p.describe(ctx, line) })
		}
	}
	asking.Wait()
	if err == nil && count == 0 && only != "" {
		err = fault.Environment("ANDROID_SERIAL names %s, which is not attached", only).Remedy("Attach it, or unset ANDROID_SERIAL.")
	}
	return devices[:count], err
}

// attached asks the server, after starting it if need be. A machine with no adb has no Android devices.
func (p *Platform) attached(ctx context.Context) ([]adb.Listed, error) {
	if p.err != nil {
		return nil, p.err
	}
	ask := func() ([]adb.Listed, error) {
		ctx, cancel := context.WithTimeout(ctx, p.host.Patience)
		defer cancel()
		return p.client.Devices(ctx)
	}
	listed, err := ask()
	if errors.Is(err, adb.ErrNoServer) && p.client.Local() {
		program, missing := p.adbProgram()
		if missing != nil {
			return nil, nil //nolint:nilerr // doctor reports the missing program
		}
		if err = p.startServer(ctx, program); err == nil {
			listed, err = ask()
		}
	}
	if err != nil {
		return listed, fault.Environment("listing Android devices at %s: %w", p.client.Address(), err).
			Remedy("Check that `adb devices` works. `adb kill-server` ends a server that is stuck.")
	}
	return listed, nil
}

// startServer leaves the server running, as every adb client does: other programs share it.
func (p *Platform) startServer(ctx context.Context, program string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	cmd := p.host.Command(ctx, program, "start-server")
	cmd.Env = append(cmd.Env, "ADB_SERVER_SOCKET=tcp:"+strconv.Itoa(p.client.Port)) // adb will not start a server named by host
	_, err := proc.Output(cmd)
	return err
}

func (p *Platform) describe(ctx context.Context, line adb.Listed) handset.Device {
	now, known := conditions[line.State]
	if !known {
		now = condition{handset.Offline, fmt.Sprintf("It is in %s mode. Restart it into Android.", line.State)}
	}
	device := handset.Device{
		ID: line.Serial, Platform: handset.Android, Name: cmp.Or(line.Model, line.Serial), Model: line.Model,
		Kind: handset.Physical, State: now.state, Remedy: now.remedy, Borrowed: strings.HasPrefix(line.Device, sharedMark),
	}
	if strings.HasPrefix(line.Serial, "emulator-") {
		device.Kind = handset.Emulator
	}
	if !device.Ready() {
		return device
	}
	properties, err := p.properties(ctx, line.Serial)
	if err != nil {
		device.State = handset.Unresponsive
		device.Remedy = fmt.Sprintf("Restart it, or plug it in again; it needs Android 8 or later (%v).", err)
		return device
	}
	device.OSVersion = properties["ro.build.version.release"]
	device.Model = cmp.Or(properties["ro.product.model"], device.Model)
	device.Name = cmp.Or(avdOf(properties), device.Model, device.Name)
	if properties["ro.boot.qemu"] == "1" || properties["ro.kernel.qemu"] == "1" {
		device.Kind = handset.Emulator
	}
	if properties["sys.boot_completed"] != "1" {
		device.State, device.Remedy = handset.Booting, "Wait until it has started."
	}
	return device
}

func avdOf(properties map[string]string) string {
	return cmp.Or(properties["ro.boot.qemu.avd_name"], properties["ro.kernel.qemu.avd_name"])
}

var propertyLine = regexp.MustCompile(`(?m)^\[([^\]]+)\]: \[(.*)\]\r?$`)

func (p *Platform) properties(ctx context.Context, serial string) (map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, p.host.Patience)
	defer cancel()
	out, err := p.client.Shell(ctx, serial, "getprop")
	properties := map[string]string{}
	for _, match := range propertyLine.FindAllStringSubmatch(out, -1) {
		properties[match[1]] = match[2]
	}
	return properties, err
}
