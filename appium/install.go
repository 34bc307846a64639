// Package appium drives Android and iOS apps through an Appium server: it
// installs and runs the server, opens sessions, and offers each as a screen.Driver.
package appium

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

// The pinned packages.
const (
	serverPackage  = "appium@3.8.0"
	androidPackage = "appium-uiautomator2-driver@8.7.0"
	iosPackage     = "appium-xcuitest-driver@12.13.1"
)

const installTimeout = 20 * time.Minute

func bundle(android, ios bool) toolbox.Bundle {
	b := toolbox.Bundle{Name: "appium", Packages: []string{serverPackage}}
	if android {
		b.Packages = append(b.Packages, androidPackage)
	}
	if ios {
		b.Packages = append(b.Packages, iosPackage)
	}
	return b
}

// Installed reports whether the pinned Appium and the platform's driver are in tapfarm's cache.
func Installed(platform screen.Platform) bool {
	return bundle(true, true).Installed() || bundle(platform == screen.Android, platform == screen.IOS).Installed()
}

// Install puts the pinned Appium and the platforms' drivers into tapfarm's
// cache, unless they are there. A driver that is installed already stays.
func Install(ctx context.Context, progress io.Writer, platforms ...screen.Platform) error {
	missing := func(p screen.Platform) bool { return !Installed(p) }
	if !slices.ContainsFunc(platforms, missing) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	if err := os.MkdirAll(toolbox.Dir(), 0o755); err != nil {
		return fault.Environment("%w", err).Remedy("Set TAPFARM_CACHE_DIR to a folder that you can write to.")
	}
	// What to keep is decided under a lock, or two installs at once would each drop the other's driver.
	lock := flock.New(toolbox.Dir("appium-drivers.lock"))
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another install of Appium: %w", err)
	}
	defer lock.Close()
	wanted := func(p screen.Platform) bool { return slices.Contains(platforms, p) || Installed(p) }
	if err := bundle(wanted(screen.Android), wanted(screen.IOS)).Install(ctx, progress); err != nil {
		return err
	}
	// Appium writes its list of drivers on first use; servers that start together would race to do it.
	list, err := command(ctx, "driver", "list", "--installed")
	if err != nil {
		return err
	}
	if _, err := proc.Output(list); err != nil {
		return fault.Environment("Appium does not run: %w", err).Remedy(reinstallRemedy, list.Dir)
	}
	return nil
}

const reinstallRemedy = "Appium needs Node.js 20.19, 22.12 or 24 and later. To install it afresh, delete %s."

// command runs the pinned Appium in its own folder, where no config file of the user's project is found.
func command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	node, err := toolbox.Node()
	if err != nil {
		return nil, err
	}
	home := bundle(false, false)
	cmd := proc.Command(ctx, node, append([]string{"--import", preload(), home.Path("appium", "index.js")}, args...)...)
	cmd.Dir = home.Dir()
	cmd.Env = append(os.Environ(), "APPIUM_HOME="+home.Dir())
	return cmd, nil
}

//go:embed loopback.js
var loopbackScript []byte

func preload() string {
	return "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(loopbackScript)
}
