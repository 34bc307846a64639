package devices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"tapfarm/devices/android"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/devices/ios"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
)

// Options configure a Manager. The zero value suits a command line.
type Options struct {
	Env      []string      // NAME=value, over the process's own
	Progress io.Writer     // told of installs, waits and warnings
	Holder   string        // how others see this process's leases
	StateDir string        // shared by all who must not share a device; the default is in tapfarm's cache folder
	Patience time.Duration // how long a listed device may take to answer; the default is 5 s
	// ClearApps are the Android apps whose data a rollback deletes. If it is nil, the list of whoever took the snapshot counts.
	ClearApps []string
}

type platform interface {
	List(ctx context.Context) ([]Device, error)
	Track(ctx context.Context, changed func()) error
	Route(Device) string
	Open(context.Context, Device, leases.Entry) (handset.Unit, error)

	Virtual(ctx context.Context) ([]Device, error)
	Boot(ctx context.Context, device Device, headless bool) (Device, error)
	Stop(ctx context.Context, device Device) error

	InstallTools(ctx context.Context) error
	Diagnose(ctx context.Context, attached []Device) []Finding
}

// Manager finds and leases devices. It is safe for concurrent use.
type Manager struct {
	options   Options
	platforms map[string]platform
	// lent has, by route, the latest lease of each device whose snapshot is still needed.
	lent sync.Map
}

// NewManager touches no device and starts nothing.
func NewManager(options Options) *Manager {
	options.Progress = cmp.Or(options.Progress, io.Discard)
	options.Holder = fmt.Sprintf("%s (process %d)", cmp.Or(options.Holder, "tapfarm"), os.Getpid())
	options.StateDir = cmp.Or(options.StateDir, toolbox.Dir("devices"))
	options.Patience = cmp.Or(options.Patience, 5*time.Second)
	host := handset.Host{Env: options.Env, Progress: options.Progress, Patience: options.Patience}
	return &Manager{options: options, platforms: map[string]platform{Android: android.New(host), IOS: ios.New(host)}}
}

// List returns every attached or running device, in any state. A platform whose tools are not
// installed has none. One whose tools fail gives an error, beside the devices that were found.
func (m *Manager) List(ctx context.Context) ([]Device, error) { return m.list(ctx, "") }

// Matching is List for the devices that match. It asks only the selector's platform.
func (m *Manager) Matching(ctx context.Context, selector Selector) ([]Device, error) {
	if err := selector.Validate(); err != nil {
		return []Device{}, err
	}
	all, err := m.list(ctx, selector.Platform)
	return slices.DeleteFunc(all, func(d Device) bool { return !selector.Matches(d) }), err
}

func (m *Manager) list(ctx context.Context, only string) ([]Device, error) {
	names := slices.Sorted(maps.Keys(m.platforms))
	found, errs := make([][]Device, len(names)), make([]error, len(names))
	var listing sync.WaitGroup
	for i, name := range names {
		if means(only, name) {
			listing.Go(func() { found[i], errs[i] = m.platforms[name].List(ctx) })
		}
	}
	listing.Wait()
	all := append([]Device{}, slices.Concat(found...)...)
	slices.SortFunc(all, func(a, b Device) int { return cmp.Or(cmp.Compare(a.Platform, b.Platform), cmp.Compare(a.ID, b.ID)) })
	errs = append(errs, make([]error, len(all))...)
	for i := range all {
		listing.Go(func() { errs[len(names)+i] = m.annotate(ctx, &all[i]) })
	}
	listing.Wait()
	return all, cmp.Or(ctx.Err(), errors.Join(errs...))
}

// annotate adds what the ledger knows, and gives a device whose quarantine has run its course another check.
func (m *Manager) annotate(ctx context.Context, device *Device) error {
	device.Name, device.Model, device.OSVersion = printable(device.Name), printable(device.Model), printable(device.OSVersion)
	entry := m.entry(*device)
	record, err := entry.Read()
	if record.Holder != "" && entry.Held() {
		device.Holder = record.Holder
	}
	if record.Quarantine == nil || !device.Ready() {
		return err
	}
	if time.Since(record.Quarantine.Since) < quarantineTime || m.Recover(ctx, *device) != nil {
		device.State = handset.Quarantined
		device.Remedy = fmt.Sprintf("Set aside because %s. %s", record.Quarantine.Reason, quarantineRemedy(*device, record.Quarantine))
	}
	return nil
}

// printable keeps a name that a phone's owner chose from steering the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func (m *Manager) platform(name string) (platform, error) {
	if p, known := m.platforms[name]; known {
		return p, nil
	}
	return nil, fault.Refused("%q is not a device platform", name).Remedy("Use android or ios.")
}

func (m *Manager) entry(device Device) leases.Entry {
	return leases.Open(m.options.StateDir, m.Route(device))
}

// Route is how this machine reaches a listed device. Two adb servers may each have an emulator-5554.
func (m *Manager) Route(device Device) string { return m.platforms[device.Platform].Route(device) }

// Find returns the ready devices that match, free ones first. When there is none, the error
// says why and what to do. It wraps ErrNoDevice unless a tool failed and may have hidden one,
// or a device that was meant for testing is starting, stuck or quarantined.
func (m *Manager) Find(ctx context.Context, selector Selector) ([]Device, error) {
	if err := selector.Validate(); err != nil {
		return nil, err
	}
	all, err := m.list(ctx, selector.Platform)
	ready := slices.DeleteFunc(slices.Clone(all), func(d Device) bool { return !d.Ready() || !selector.Matches(d) })
	if len(ready) > 0 {
		slices.SortStableFunc(ready, func(a, b Device) int { return cmp.Compare(a.Holder, b.Holder) })
		return ready, nil
	}
	if err != nil {
		return nil, err
	}
	err = ErrNoDevice
	ailing := []string{handset.Booting, handset.Unresponsive, handset.Quarantined}
	if slices.ContainsFunc(all, func(d Device) bool { return selector.Matches(d) && slices.Contains(ailing, d.State) }) {
		err = errors.New("no device is fit")
	}
	if wanted := selector.String(); wanted != "" {
		err = fmt.Errorf("%w for %q", err, wanted)
	}
	var hints []string
	for _, device := range all {
		hints = append(hints, fmt.Sprintf("%s (%s) is %s. %s", device.ID, device, device.State, cmp.Or(device.Remedy, "It does not match.")))
	}
	if len(all) == 0 {
		hints = []string{"Plug in a phone, or start an emulator or simulator with `tapfarm devices boot`. `tapfarm doctor` checks the tools."}
	}
	return nil, fault.Environment("%w", err).Remedy("%s", strings.Join(hints, "\n  "))
}
