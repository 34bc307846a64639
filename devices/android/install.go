package android

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/ledger"
	"tapfarm/internal/base/fault"
)

const installTimeout = 10 * time.Minute

var (
	installFailure   = regexp.MustCompile(`INSTALL_(?:PARSE_)?FAILED_[A-Z_]+`)
	firstInstallTime = regexp.MustCompile(`firstInstallTime=(.*)`)
)

func (p *phone) Install(ctx context.Context, path string, mayWipe bool) (handset.App, error) {
	file, err := appfile.Android(path)
	if err != nil {
		return handset.App{}, err
	}
	present, err := p.installedFiles(ctx, file.ID, false)
	if err != nil {
		return handset.App{}, err
	}
	same, err := p.sameContent(ctx, present, file)
	if err == nil && !same {
		err = p.replace(ctx, file, len(present) > 0, mayWipe)
	}
	if err != nil {
		return handset.App{}, err
	}
	return p.Launcher(ctx, file.ID)
}

// sameContent has the device hash its own copy, so the answer holds whoever installed it.
func (p *phone) sameContent(ctx context.Context, present []string, file appfile.File) (bool, error) {
	if len(present) != len(file.Hashes) {
		return false, nil
	}
	sums, err := p.try(ctx, append([]string{"sha256sum"}, present...)...)
	return !slices.ContainsFunc(file.Hashes, func(hash string) bool { return !strings.Contains(sums, hash) }), err
}

func (p *phone) replace(ctx context.Context, file appfile.File, present, mayWipe bool) error {
	owned, err := p.Owns(ctx, file.ID)
	if err != nil {
		return err
	}
	owned = owned || !present
	fmt.Fprintf(p.platform.host.Progress, "Installing %s on %s\n", file.Path, p.device.Name)
	code, err := p.push(ctx, file)
	if conflict, ok := conflicts[code]; ok {
		if !owned && !mayWipe {
			return fault.Environment("%s on %s %s, and replacing it would delete its data", file.ID, p.device.ID, conflict).
				Remedy("Set `appState: reset` to allow that, or uninstall it yourself.")
		}
		if _, err = p.shell(ctx, "pm", "uninstall", file.ID); err == nil {
			owned = true
			_, err = p.push(ctx, file)
		}
	}
	if err != nil {
		return err
	}
	stamp, err := p.stamp(ctx, file.ID)
	if err != nil {
		return err
	}
	return p.entry.Update(func(record *ledger.Record) {
		record.Apps[file.ID] = ledger.Install{Hash: file.Hash(), Path: file.Path, Stamp: stamp, Owned: owned}
	})
}

// push runs `adb install`, and returns Android's code for a failure.
func (p *phone) push(ctx context.Context, file appfile.File) (code string, err error) {
	program, err := p.platform.adbProgram()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	verb := "install"
	if len(file.Parts) > 1 {
		verb = "install-multiple"
	}
	// Replace, allow test-only builds, and allow the downgrade of debuggable ones.
	args := []string{"-L", "tcp:" + p.platform.client.Address(), "-s", p.device.ID, verb, "-r", "-t", "-d"}
	out, err := p.platform.host.Command(ctx, program, append(args, file.Parts...)...).CombinedOutput()
	code = installFailure.FindString(string(out))
	switch {
	case err == nil && code == "":
		return "", nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("installing %s: %w", file.Path, ctx.Err())
	}
	return code, fault.Environment("installing %s on %s: %s", file.Path, p.device.ID, strings.Join(strings.Fields(string(out)), " ")).
		Remedy("%s", installRemedies[code])
}

// stamp survives an update, but not a removal, so it names one life of the app's data.
func (p *phone) stamp(ctx context.Context, appID string) (string, error) {
	dump, err := p.try(ctx, "dumpsys", "package", appID)
	return strings.TrimSpace(firstInstallTime.FindString(dump)), err
}

func (p *phone) Owns(ctx context.Context, appID string) (bool, error) {
	record, err := p.entry.Read()
	install := record.Apps[appID]
	if err != nil || !install.Owned {
		return false, err
	}
	stamp, err := p.stamp(ctx, appID)
	return stamp != "" && stamp == install.Stamp, err
}
