package ios

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
)

// The first build takes minutes on a CI machine; later ones find its products.
const buildTimeout = 15 * time.Minute

func hasXcode() bool {
	_, err := exec.LookPath("xcodebuild")
	return err == nil
}

// agentProject is the source of WebDriverAgent that comes with Appium's driver, wherever npm has put it.
func agentProject() (string, error) {
	appium := toolbox.Bundle{Name: "appium"}
	for _, project := range []string{
		appium.Path("appium-xcuitest-driver", "node_modules", "appium-webdriveragent", "WebDriverAgent.xcodeproj"),
		appium.Path("appium-webdriveragent", "WebDriverAgent.xcodeproj"),
	} {
		if _, err := os.Stat(project); err == nil {
			return project, nil
		}
	}
	return "", fault.Environment("WebDriverAgent's source is not installed").Remedy(installRemedy)
}

// xcodeAgent builds WebDriverAgent and runs it as a test that never ends. The scheme hands it env.
func (p *Platform) xcodeAgent(ctx context.Context, device handset.Device, env []string, signing ...string) (helper, error) {
	project, err := agentProject()
	if err != nil {
		return helper{}, err
	}
	fmt.Fprintf(p.host.Progress, "Starting WebDriverAgent on %s with Xcode. The first build takes a few minutes.\n", device.Name)
	args := []string{
		"build-for-testing", "test-without-building", "-project", project, "-scheme", "WebDriverAgentRunner",
		"-destination", "id=" + device.ID, "-derivedDataPath", toolbox.Dir("wda", device.ID), // two builds cannot share one
		"GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO",
	}
	cmd := p.host.Command(context.WithoutCancel(ctx), "xcodebuild", append(args, signing...)...)
	cmd.Env = append(cmd.Env, env...)
	return helper{name: "WebDriverAgent", cmd: cmd, timeout: buildTimeout}, nil
}

// windowApp is the app of the selected Xcode that shows simulators: DeviceHub from Xcode 27, and Simulator before.
func (p *Platform) windowApp(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	out, err := proc.Output(p.host.Command(ctx, "xcode-select", "--print-path"))
	if err != nil {
		return "Simulator.app"
	}
	developer := strings.TrimSpace(string(out))
	hub := filepath.Join(developer, "..", "Applications", "DeviceHub.app")
	if _, err := os.Stat(hub); err == nil {
		return hub
	}
	return filepath.Join(developer, "Applications", "Simulator.app")
}

// headless asks as Appium's driver does, which reboots a simulator that is not as the session says.
func (p *Platform) headless(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	return p.host.Command(ctx, "pgrep", "-f", p.windowApp(ctx)).Run() != nil
}
