package appium

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

func TestServersInsideAppiumListenOnLoopback(t *testing.T) {
	node, err := toolbox.Node()
	if err != nil {
		t.Fatal(err)
	}
	// The stand-in shows what would reach the system, so that nothing listens.
	const spy = `data:text/javascript,process.getBuiltinModule('net').Server.prototype.listen = (...args) => console.log(args.join(' '))`
	const program = `const s = require('net').createServer(); s.listen(9100); s.listen(9100, '::1'); s.listen('/a.sock')`
	out, err := proc.Output(exec.Command(node, "--import", spy, "--import", preload(), "--eval", program))
	if want := "9100 127.0.0.1\n9100 ::1\n/a.sock\n"; err != nil || string(out) != want {
		t.Errorf("listened on %q, %v; want %q", out, err, want)
	}
}

func TestAddingADriverKeepsTheOther(t *testing.T) {
	// A real install takes minutes, so npm here only notes its arguments and leaves an Appium that does nothing.
	tools := t.TempDir()
	const npm = "#!/bin/sh\necho \"$@\" >> ../asked\nmkdir -p node_modules/appium && : > node_modules/appium/index.js\n"
	if err := os.WriteFile(filepath.Join(tools, "npm"), []byte(npm), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("TAPFARM_CACHE_DIR", t.TempDir())

	var progress strings.Builder
	for i, platform := range []screen.Platform{screen.IOS, screen.Android, screen.IOS} {
		if err := Install(t.Context(), &progress, platform); err != nil {
			t.Fatal(err)
		}
		if !Installed(screen.IOS) || Installed(screen.Android) != (i > 0) {
			t.Fatalf("after install %d: android %t, ios %t", i+1, Installed(screen.Android), Installed(screen.IOS))
		}
	}
	asked, _ := os.ReadFile(toolbox.Dir("asked"))
	installs := strings.Split(strings.TrimSpace(string(asked)), "\n")
	if len(installs) != 2 || strings.Contains(installs[0], androidPackage) || !strings.Contains(installs[1], iosPackage) {
		t.Errorf("npm was asked %q", installs)
	}
	if !strings.Contains(progress.String(), androidPackage) {
		t.Errorf("progress was %q", progress.String())
	}
}
