package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/installer"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

const installTimeout = 10 * time.Minute

var (
	installFailure   = regexp.MustCompile(`INSTALL_(?:PARSE_)?FAILED_[A-Z_]+`)
	plainName        = regexp.MustCompile(`^\w[\w.-]*\.apk$`)
	firstInstallTime = regexp.MustCompile(`firstInstallTime=.*`)
)

func (p *phone) installer() installer.Installer { return installer.Installer{Store: p, Entry: p.entry} }

func (p *phone) Install(ctx context.Context, path string, mayWipe bool) (handset.App, error) {
	file, err := appfile.Android(path)
	if err != nil {
		return handset.App{}, err
	}
	same, err := p.holds(ctx, file)
	if err == nil && !same {
		fmt.Fprintf(p.platform.host.Progress, "Installing %s on %s\n", file.ID, p.device.Name)
		err = p.installer().Replace(ctx, file, mayWipe)
	}
	if err != nil {
		return handset.App{}, err
	}
	return p.Launcher(ctx, file.ID)
}

func (p *phone) Owns(ctx context.Context, appID string) (bool, error) {
	return p.installer().Owns(ctx, appID)
}

// holds has the device hash its own copy, so the answer is right whoever installed it.
func (p *phone) holds(ctx context.Context, file appfile.File) (bool, error) {
	present, err := p.installedFiles(ctx, file.ID, false)
	if len(present) != len(file.Hashes) {
		return false, err
	}
	sums, err := p.try(ctx, append([]string{"sha256sum"}, present...)...)
	return !slices.ContainsFunc(file.Hashes, func(hash string) bool { return !strings.Contains(sums, hash) }), err
}

// Stamp survives an update but not a removal, so it names one life of the app's data.
func (p *phone) Stamp(ctx context.Context, appID string) (string, error) {
	dump, err := p.shell(ctx, "dumpsys", "package", appID)
	if !strings.Contains(dump, "Package ["+appID+"]") {
		return "", err
	}
	return strings.TrimSpace(appID + " " + firstInstallTime.FindString(dump)), err
}

func (p *phone) Remove(ctx context.Context, appID string) error {
	_, err := p.shell(ctx, "pm", "uninstall", appID)
	return err
}

func (p *phone) Put(ctx context.Context, file appfile.File) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	verb := "install"
	if len(file.Parts) > 1 {
		verb = "install-multiple"
	}
	temp, err := os.MkdirTemp("", "tapfarm-apk-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	parts, err := plainlyNamed(file.Parts, temp)
	if err != nil {
		return err
	}
	// Replace, allow test-only builds, and allow the downgrade of debuggable ones.
	out, err := p.platform.adb(ctx, p.device.ID, append([]string{verb, "-r", "-t", "-d"}, parts...)...)
	code := installFailure.FindString(out)
	switch {
	case err == nil && code == "":
		return nil
	case conflicts[code] != "":
		return installer.Conflict(conflicts[code])
	case out == "" || ctx.Err() != nil:
		return fmt.Errorf("installing %s: %w", file.Path, cmp.Or(ctx.Err(), err))
	}
	if _, lost := p.shell(ctx, "pm", "path", file.ID); lost != nil && !failed(lost) {
		return lost
	}
	return fault.Environment("installing %s on %s: %s", file.Path, p.device.ID, out).Remedy("%s", installRemedies[code])
}

// plainlyNamed copies into dir the APKs whose names adb cannot take: it refuses
// other endings than .apk, and hands a split's name to the device's shell unquoted.
func plainlyNamed(parts []string, dir string) ([]string, error) {
	named := slices.Clone(parts)
	for i, part := range parts {
		if plainName.MatchString(filepath.Base(part)) {
			continue
		}
		apk, err := os.Open(part)
		if err != nil {
			return nil, err
		}
		named[i] = filepath.Join(dir, fmt.Sprintf("tapfarm-%d.apk", i))
		if err := errors.Join(atomicfile.Copy(named[i], apk, 0o644), apk.Close()); err != nil {
			return nil, err
		}
	}
	return named, nil
}
