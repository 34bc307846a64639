// Package engine installs and starts Playwright's driver and its browsers.
package engine

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
)

const downloadTimeout = 20 * time.Minute

//go:embed cli.js
var launcher []byte

// Version is the driver that playwright-go speaks to.
const Version = "1.64.1"

// Bundle is Playwright's driver, as npm has it.
func Bundle() toolbox.Bundle {
	return toolbox.Bundle{Name: "playwright", Packages: []string{"playwright-core@" + Version}}
}

// driverDir holds the driver that is run, in playwright-core, and the launcher, where playwright-go looks for it.
func driverDir() string { return filepath.Join(Bundle().Dir(), "driver-"+Version) }

func launcherPath() string { return filepath.Join(driverDir(), "package", "cli.js") }

// Install fetches the driver unless it is there.
func Install(ctx context.Context, progress io.Writer) error {
	if err := Bundle().Install(ctx, progress); err != nil {
		return err
	}
	if err := prepareDriver(); err != nil {
		return fault.Environment("preparing Playwright: %w", err).Remedy("Delete %s to install it afresh.", Bundle().Dir())
	}
	if installed, _ := os.ReadFile(launcherPath()); bytes.Equal(installed, launcher) {
		return nil
	}
	return atomicfile.Write(launcherPath(), launcher, 0o644)
}

// prepareDriver has playwright-go's installer finish a copy of the bundle. Finding the driver there, it
// downloads nothing and applies its own fix: Firefox reports some page errors without a location, which would end the driver.
func prepareDriver() error {
	core := filepath.Join(driverDir(), "playwright-core")
	if _, err := os.Stat(core); err == nil {
		return nil
	}
	stage, err := os.MkdirTemp(Bundle().Dir(), "stage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	copied := filepath.Join(stage, "package")
	options, err := runOptions(stage)
	if err = errors.Join(err, os.CopyFS(copied, os.DirFS(Bundle().Path("playwright-core"))), os.MkdirAll(driverDir(), 0o755)); err != nil {
		return err
	}
	if err := playwright.Install(options); err != nil {
		return err
	}
	if err := os.Rename(copied, core); !errors.Is(err, fs.ErrExist) { // another run may have been first
		return err
	}
	return nil
}

func runOptions(dir string) (*playwright.RunOptions, error) {
	node, err := toolbox.Node()
	if err != nil {
		return nil, err
	}
	options := &playwright.RunOptions{
		DriverDirectory: dir, SkipInstallBrowsers: true,
		Stdout: io.Discard, Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler),
	}
	return options, os.Setenv("PLAYWRIGHT_NODEJS_PATH", node) // playwright-go has no option for this
}

// Run starts the installed driver. It ends, with its browsers, once its
// standard input closes, and so also when this process is killed.
func Run() (*playwright.Playwright, error) {
	options, err := runOptions(driverDir())
	if err != nil {
		return nil, err
	}
	driver, err := playwright.Run(options)
	if err != nil {
		return nil, fault.Environment("starting Playwright: %w", err).
			Remedy("Check that Node.js is version 20 or later, or delete %s to install Playwright afresh.", Bundle().Dir())
	}
	return driver, nil
}

// Download has Playwright fetch its own build of a browser, unless it has it.
func Download(ctx context.Context, name string, progress io.Writer) error {
	node, err := toolbox.Node()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	fmt.Fprintf(progress, "Installing Playwright's %s\n", name)
	install := proc.Command(ctx, node, launcherPath(), "install", name)
	install.Stdout, install.Stderr = progress, progress
	if err := install.Run(); err != nil {
		remedy := "Check the network, or set PLAYWRIGHT_DOWNLOAD_HOST to a mirror."
		if name == Chromium {
			remedy = "Install Chromium or Chrome with your package manager, or set PLAYWRIGHT_DOWNLOAD_HOST to a mirror."
		}
		return fault.Environment("downloading %s: %w", name, err).Remedy("%s", remedy)
	}
	return nil
}
