package android

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
)

const installRemedy = "Run `tapfarm install-mobile-drivers --android`."

// sdkRoot is the folder that holds platform-tools/adb, as Appium wants it in ANDROID_HOME.
func (p *Platform) sdkRoot() (string, error) {
	roots := []string{p.host.Getenv("ANDROID_HOME"), p.host.Getenv("ANDROID_SDK_ROOT")}
	if onPath, err := exec.LookPath("adb"); err == nil {
		if target, err := filepath.EvalSymlinks(onPath); err == nil {
			roots = append(roots, filepath.Dir(filepath.Dir(target)))
		}
	}
	if home, err := os.UserHomeDir(); err == nil { // where Android Studio puts it on each system
		roots = append(roots, filepath.Join(home, "Android", "Sdk"), filepath.Join(home, "Library", "Android", "sdk"),
			filepath.Join(home, "AppData", "Local", "Android", "Sdk"))
	}
	for _, root := range append(roots, toolbox.AndroidSDK()) {
		if _, err := exec.LookPath(filepath.Join(root, "platform-tools", "adb")); root != "" && err == nil {
			return root, nil
		}
	}
	return "", fault.Environment("no folder with Android's platform-tools was found").Remedy("%s Or set ANDROID_HOME.", installRemedy)
}

// program finds one of the SDK's programs. The SDK's own comes first, because
// Appium uses that adb, and two versions of adb restart each other's server.
func (p *Platform) program(folder, name, remedy string) (string, error) {
	if root, err := p.sdkRoot(); err == nil {
		if path, err := exec.LookPath(filepath.Join(root, folder, name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fault.Environment("%s is not installed", name).Remedy("%s", remedy)
	}
	return path, nil
}

func (p *Platform) adbProgram() (string, error) {
	return p.program("platform-tools", "adb", installRemedy)
}

// adb runs the program for one device, and returns all that it said on one line.
func (p *Platform) adb(ctx context.Context, serial string, args ...string) (string, error) {
	program, err := p.adbProgram()
	if err != nil {
		return "", err
	}
	out, err := p.host.Command(ctx, program, append([]string{"-L", "tcp:" + p.client.Address(), "-s", serial}, args...)...).CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " "), err
}

// InstallTools fetches what Appium needs of the SDK, unless this machine has one.
func (p *Platform) InstallTools(ctx context.Context) error {
	if root, err := p.sdkRoot(); err == nil && root != toolbox.AndroidSDK() {
		return nil
	}
	return toolbox.InstallAndroidSDK(ctx, p.host.Progress)
}

// Diagnose says which of Android's tools this machine has.
func (p *Platform) Diagnose(context.Context, []handset.Device) []handset.Finding {
	program, programErr := p.adbProgram()
	root, rootErr := p.sdkRoot()
	findings := []handset.Finding{handset.Found("adb", program, programErr), handset.Found("SDK folder", root, rootErr)}
	if rootErr == nil {
		path, err := findAAPT2(root)
		findings = append(findings, handset.Found("aapt2", path, err))
	}
	return findings
}

// findAAPT2 looks where Appium does. It calls aapt2 to learn whether its helper apps on a device are up to date.
func findAAPT2(root string) (string, error) {
	versions, _ := os.ReadDir(filepath.Join(root, "build-tools"))
	for _, version := range versions {
		if path, err := exec.LookPath(filepath.Join(root, "build-tools", version.Name(), "aapt2")); err == nil {
			return path, nil
		}
	}
	return "", fault.Environment("%s has no build-tools", root).Remedy("Run `sdkmanager \"build-tools;35.0.0\"`, or on Debian `apt install aapt`.")
}
