// Package engine installs and starts Playwright's driver and its browsers.
package engine

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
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

//go:embed node.sh
var nodeStandIn []byte

// Bundle is Playwright's driver, at the version that playwright-go speaks to.
func Bundle() toolbox.Bundle {
	return toolbox.Bundle{Name: "playwright", Packages: []string{"playwright-core@1.64.1"}}
}

func launcherPath() string { return filepath.Join(Bundle().Dir(), "package", "cli.js") }

// Install fetches the driver unless it is there.
func Install(ctx context.Context, progress io.Writer) error {
	if err := Bundle().Install(ctx, progress); err != nil {
		return err
	}
	return errors.Join(place(launcherPath(), launcher), place(standInPath(), nodeStandIn))
}

func standInPath() string { return filepath.Join(Bundle().Dir(), "node.sh") }

func place(path string, script []byte) error {
	if installed, _ := os.ReadFile(path); bytes.Equal(installed, script) {
		return nil
	}
	return atomicfile.Write(path, script, 0o755)
}

// Run starts the installed driver. It ends, with its browsers, once its
// standard input closes, and so also when this process is killed.
func Run() (*playwright.Playwright, error) {
	node, err := toolbox.Node()
	if err != nil {
		return nil, err
	}
	program := standInPath()
	if runtime.GOOS == "windows" {
		program = node
	}
	// playwright-go has no option for this.
	if err := errors.Join(os.Setenv("PLAYWRIGHT_NODEJS_PATH", program), os.Setenv("TAPFARM_PLAYWRIGHT_NODE", node)); err != nil {
		return nil, err
	}
	driver, err := playwright.Run(&playwright.RunOptions{
		DriverDirectory: Bundle().Dir(),
		Stdout:          io.Discard,
		Stderr:          io.Discard,
		Logger:          slog.New(slog.DiscardHandler),
	})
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
