//go:build unix

package devices_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

var aSimulator = devices.Selector{Platform: devices.IOS, Kind: devices.Simulator}

// mac is a machine whose xcrun is a stand-in. It returns the folder with that one's state.
func mac(t *testing.T, env ...string) (*devices.Manager, string) {
	state := t.TempDir()
	t.Setenv("PATH", state+":"+must(filepath.Abs("testdata"))+":"+os.Getenv("PATH"))
	return devices.NewManager(options(t, append(env, "SIMULATOR="+state)...)), state
}

func bootedMac(t *testing.T, env ...string) (*devices.Lease, string) {
	manager, state := mac(t, env...)
	write(t, filepath.Join(state, "state"), "Booted")
	return acquire(t, manager, aSimulator), state
}

func TestASimulatorIsBootedAndStopped(t *testing.T) {
	manager, state := mac(t)
	device := must(manager.Boot(t.Context(), devices.Selector{Platform: devices.IOS, ID: "iphone 16"}, true))
	if device.ID != "NEW" || device.OSVersion != "18.2" || !device.Ready() {
		t.Fatalf("booted %+v, want the newest", device)
	}
	must(manager.Boot(t.Context(), aSimulator, true))
	if boots := strings.Count(read(state, "calls"), "bootstatus"); boots != 1 {
		t.Errorf("%d boots, though the second found it running", boots)
	}
	lease := acquire(t, manager, aSimulator)
	if err := manager.Stop(t.Context(), device); !errors.Is(err, devices.ErrBusy) {
		t.Errorf("stopping a leased simulator: %v", err)
	}
	check(t, lease.Release(t.Context()))
	check(t, manager.Stop(t.Context(), device))
	if all, _ := manager.ListAll(t.Context(), aSimulator); len(all) != 2 || all[0].State != "stopped" {
		t.Errorf("after stopping: %+v", all)
	}
}

func TestASimulatorsApps(t *testing.T) {
	lease, state := bootedMac(t)
	ctx, app := t.Context(), filepath.Join(t.TempDir(), "Shop.app")
	installs := func() int { return strings.Count(read(state, "calls"), "\ninstall ") }
	_, err := lease.Launcher(ctx, "com.shop")
	fails(t, err, "not installed")
	write(t, app+"/Info.plist", infoPlist("com.shop", "iPhoneOS"))
	_, err = lease.Install(ctx, app, false)
	fails(t, err, "built for phones")

	write(t, app+"/Info.plist", infoPlist("com.shop", "iPhoneSimulator"))
	for i, build := range []string{"monday", "monday", "tuesday", "tuesday"} {
		write(t, app+"/Shop", build)
		if must(lease.Install(ctx, app, false)); installs() != i/2+1 {
			t.Fatalf("%d installs after build %d", installs(), i)
		}
	}
	write(t, state+"/data", "a cart")
	check(t, lease.Reset(ctx, "com.shop"))
	if must(lease.Install(ctx, app, false)); read(state, "data") != "" || installs() != 3 || !must(lease.Owns(ctx, "com.shop")) {
		t.Errorf("after a reset: data %q, %d installs", read(state, "data"), installs())
	}
	check(t, os.Rename(must(filepath.Glob(state + "/bundle.*"))[0], state+"/bundle.xcode"))
	if must(lease.Owns(ctx, "com.shop")) {
		t.Error("an app that someone else installed since is still held to be tapfarm's")
	}
	check(t, lease.SetPermission(ctx, "com.shop", "Media library", true))
	unsupported(t, lease.SetPermission(ctx, "com.shop", "notifications", true), "grant notifications")
	check(t, lease.ResetPermission(ctx, "com.shop", "all"))
	if !strings.Contains(read(state, "calls"), "privacy NEW grant media-library com.shop\nprivacy NEW reset all com.shop") {
		t.Error(read(state, "calls"))
	}
}

func TestASimulatorsSettingsAndEvidence(t *testing.T) {
	lease, state := bootedMac(t)
	ctx := t.Context()
	check(t, lease.SetDarkMode(ctx, true))
	dark := read(state, "appearance")
	check(t, lease.Restore(ctx))
	if dark != "dark\n" || read(state, "appearance") != "light\n" {
		t.Errorf("appearance went to %q and back to %q", dark, read(state, "appearance"))
	}

	watcher, recording := must(lease.Watch(ctx, "com.shop")), must(lease.Record(ctx))
	defer watcher.Close()
	write(t, state+"/log", "2026-12-25 17:00:00.200 Df SpringBoard[34:4b2] [app<com.shop>:77] Process exited: <RBSProcessExitStatus| domain:signal(2) code:SIGSEGV(11)>\n")
	eventually(t, "the crash is seen", func() bool { return watcher.Crash() != nil })
	eventually(t, "recording has begun", func() bool { return len(must(filepath.Glob(state+"/recording"))) > 0 })
	if video := must(recording.Save(ctx, filepath.Join(t.TempDir(), "test"))); read(video) != "video\n" {
		t.Errorf("%s holds %q", video, read(video))
	}

	check(t, os.Remove(state+"/state"))
	if err := lease.SetDarkMode(ctx, true); !errors.Is(err, screen.ErrDeviceLost) {
		t.Errorf("after a shutdown: %v", err)
	}
}

func TestASimulatorGetsItsOwnAgent(t *testing.T) {
	agent := func(name string) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"value": {"os": {"version": "18.2"}, "name": %q, "isSimulator": true}}`, name)
		}))
		t.Cleanup(server.Close)
		return server
	}
	port := func(server *httptest.Server) string {
		return "TAPFARM_WDA_PORT=" + server.URL[strings.LastIndex(server.URL, ":")+1:]
	}
	own := agent("iPhone 16")
	lease, state := bootedMac(t, port(own))
	if link := must(lease.Link(t.Context())); link.WDAURL != own.URL {
		t.Errorf("linked to %s, though its agent runs at %s", link.WDAURL, own.URL)
	}
	headlessUntilAWindowOpens(t, lease, state)

	lease, state = bootedMac(t, port(agent("iPad")))
	t.Setenv("TAPFARM_CACHE_DIR", t.TempDir())
	check(t, os.MkdirAll(toolbox.Bundle{Name: "appium"}.Path("appium-webdriveragent", "WebDriverAgent.xcodeproj"), 0o755))
	write(t, state+"/xcodebuild", "#!/bin/sh\necho 'xcodebuild: error: Unable to find a destination'; exit 70")
	_, err := lease.Link(t.Context())
	fails(t, err, "Unable to find a destination")

	write(t, state+"/xcodebuild", `#!/bin/sh
exec node -e 'http.createServer((_, out) => out.end("{}")).listen(process.env.USE_PORT, process.env.USE_IP)'`)
	link := must(lease.Link(t.Context()))
	if !answers(link.WDAURL) {
		t.Errorf("no agent at %s", link.WDAURL)
	}
	check(t, lease.Release(t.Context()))
	if answers(link.WDAURL) {
		t.Error("the agent outlived the lease")
	}
}

// From Xcode 27 the window is DeviceHub's, and an older Xcode's Simulator does not count.
func headlessUntilAWindowOpens(t *testing.T, lease *devices.Lease, state string) {
	write(t, state+"/xcode-select", "#!/bin/sh\necho "+state+"/Contents/Developer")
	for _, app := range []string{"/Contents/Developer/Applications/Simulator.app", "/Contents/Applications/DeviceHub.app"} {
		write(t, state+app+"/main", "#!/bin/sh\nread -r _")
		if !must(lease.Link(t.Context())).Headless {
			t.Errorf("it has a window, though %s does not run", app)
		}
		window := exec.CommandContext(t.Context(), state+app+"/main")
		input := must(window.StdinPipe())
		check(t, window.Start())
		t.Cleanup(func() { _, _ = input.Close(), window.Wait() })
		if must(lease.Link(t.Context())).Headless {
			t.Errorf("it is headless, though %s runs", app)
		}
	}
}
