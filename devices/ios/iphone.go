package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"golang.org/x/sync/errgroup"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/installer"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// iphone is one leased phone.
type iphone struct {
	apps
	platform *Platform
	helpers  helpers

	forward   string   // the loopback address of its WebDriverAgent
	tunnelEnv []string // tells go-ios of a tunnel that this lease started
	warned    bool
}

func (p *Platform) iphone(device handset.Device, entry leases.Entry) *iphone {
	phone := &iphone{platform: p}
	phone.apps = apps{Installer: installer.Installer{Store: phone, Entry: entry}, device: device, progress: p.host.Progress}
	return phone
}

func (p *iphone) agent() agent {
	return func(ctx context.Context) (net.Conn, error) {
		return p.platform.mux.Dial(ctx, p.device.ID, p.platform.agentPort())
	}
}

func (p *iphone) Identity(context.Context) (string, error) { return "", nil }

func (p *iphone) Check(ctx context.Context) error {
	if _, err := p.platform.mux.Facts(ctx, p.device.ID); err != nil {
		return fmt.Errorf("%w: %w", screen.ErrDeviceLost, err)
	}
	if path := p.platform.host.Getenv(agentAppVariable); path != "" {
		if _, err := p.read(path); err != nil {
			return err
		}
	}
	var battery struct {
		HasBattery             bool
		BatteryCurrentCapacity int
	}
	var disk struct{ TotalBytes, FreeBytes int64 }
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := p.run(ctx, commandTimeout, &battery, "batterycheck"); err != nil || !battery.HasBattery {
			return unlessDeclined(err)
		}
		return handset.JudgeCharge(battery.BatteryCurrentCapacity)
	})
	group.Go(func() error {
		if err := p.run(ctx, commandTimeout, &disk, "diskspace"); err != nil || disk.TotalBytes == 0 {
			return unlessDeclined(err)
		}
		return handset.JudgeStorage(disk.FreeBytes)
	})
	group.Go(func() error { return p.agent().unlock(ctx) })
	return group.Wait()
}

// unlessDeclined lets a phone keep a figure to itself, as a managed one may, but not withdraw its trust.
func unlessDeclined(err error) error {
	declined, ok := errors.AsType[*goIOSError](err)
	if !ok {
		return err
	}
	if strings.Contains(declined.said, "InvalidHostID") {
		return fault.Environment("it no longer trusts this computer").Remedy(trustRemedy)
	}
	return nil
}

// Prepare has nothing to do: Check has woken the phone, and iOS lets no computer change its settings.
func (p *iphone) Prepare(context.Context) error { return nil }

func (p *iphone) Restore(context.Context) error { return nil }

func (p *iphone) Close(context.Context) error {
	p.helpers.stop()
	return nil
}

type installedApp struct{ CFBundleIdentifier, Path string }

func (p *iphone) installed(ctx context.Context) (list []installedApp, err error) {
	err = p.run(ctx, commandTimeout, &list, "apps", "--all")
	return list, p.explain(ctx, err)
}

// explain marks the failure of a phone that has gone as a loss.
func (p *iphone) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, p.platform.host.Patience)
	defer cancel()
	if _, gone := p.platform.mux.Facts(ctx, p.device.ID); gone != nil {
		return fmt.Errorf("%w: %w", screen.ErrDeviceLost, err)
	}
	return err
}

func (p *iphone) Stamp(ctx context.Context, appID string) (string, error) {
	list, err := p.installed(ctx)
	for _, app := range list {
		if app.CFBundleIdentifier == appID {
			return cmp.Or(app.Path, appID), nil
		}
	}
	return "", err
}

func (p *iphone) Put(ctx context.Context, file appfile.File) error {
	err := p.run(ctx, installTimeout, nil, "install", "--path="+file.Path)
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "MismatchedApplicationIdentifierEntitlement"):
		return installer.Conflict("is signed by another team")
	}
	return fault.Environment("installing %s on %s: %w", file.Path, p.device.Name, p.explain(ctx, err)).
		Remedy("It must be signed with a provisioning profile that lists %s.", p.device.ID)
}

func (p *iphone) Remove(ctx context.Context, appID string) error {
	return p.explain(ctx, p.run(ctx, commandTimeout, nil, "uninstall", appID))
}

func (p *iphone) Reset(ctx context.Context, appID string) error {
	known, err := p.Known(ctx, appID)
	if err != nil {
		return err
	}
	if known.Path == "" {
		return &screen.UnsupportedError{What: "clear the data of " + appID, Why: "an iPhone does that only by reinstalling: pass the .ipa with --app, or set `appState: preserve`"}
	}
	file, err := p.read(known.Path)
	if err != nil {
		return err
	}
	if file.ID != appID {
		return fault.Environment("%s no longer holds %s", known.Path, appID).Remedy("Pass the app's .ipa with --app.")
	}
	if !p.warned {
		p.warned = true
		fmt.Fprintf(p.progress, "Resetting %s on %s by reinstalling it. What it keeps in the keychain, such as a login, stays.\n", appID, p.device.Name)
	}
	return p.Reinstall(ctx, file, known.Owned)
}

func (p *iphone) Watch(ctx context.Context, appID string) (handset.Watcher, error) {
	return handset.Follow(ctx, &syslog{app: appID}, func(ctx context.Context, out io.Writer) error {
		cmd, done, err := p.command(ctx, "syslog", "--nojson")
		if err != nil {
			return err
		}
		defer done()
		return stream(cmd, out)
	}).Started(ctx, p.platform.host.Patience)
}

func (p *iphone) SetPermission(_ context.Context, _, name string, _ bool) error {
	return &screen.UnsupportedError{What: "set the " + name + " permission", Why: "an iPhone leaves that to its owner: answer the prompt, or use a simulator"}
}

func (p *iphone) ResetPermission(ctx context.Context, appID, name string) error {
	return p.SetPermission(ctx, appID, name, false)
}

func (p *iphone) Reverse(_ context.Context, port int) error {
	return &screen.UnsupportedError{What: fmt.Sprintf("reverse port %d", port), Why: "an iPhone reaches this machine only by its network address"}
}

func (p *iphone) SetDarkMode(context.Context, bool) error {
	return &screen.UnsupportedError{What: "set dark mode", Why: "on iOS only a simulator allows it"}
}

func (p *iphone) SetLocale(context.Context, string, string) error {
	return &screen.UnsupportedError{What: "set the app's language", Why: "on iOS only a simulator allows it"}
}

func (p *iphone) Record(context.Context) (handset.Recording, error) {
	return nil, &screen.UnsupportedError{What: "record video", Why: "on iOS only a simulator allows it"}
}
