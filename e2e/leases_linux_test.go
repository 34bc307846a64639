package e2e_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// One phone passes through three runs, since each run's Appium takes seconds to start.
func TestRunsTakeTurnsAndLeaveNothingHoweverTheyEnd(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Open</p>") }))
	t.Cleanup(site.Close)
	rig := testrig.Android(t, site.URL)
	phone := rig.Phones[0]
	files := map[string]string{
		"tapfarm.config.yaml": fmt.Sprintf("registry: {targets: {demo: {appPackage: %s, url: %q}}}\n", testrig.App, site.URL),
		"test.yaml":           "name: Stay\nsteps: [Verify Open is visible, {step: Verify Never is visible, timeout: 4m}]",
	}
	start := func() *command { return startRun(t, rig.Env, files, "--allow-fallback") }
	const atWork = "Verify Open"
	// next starts a run that must wait for holder, and must not so much as ask the phone for a session.
	next := func(holder *command) *command {
		holder.says(atWork, 1)
		phone.ResetStats()
		waiter := start()
		waiter.says("Waiting for "+phone.Serial, 1)
		if holder.ended() || slices.Contains(phone.Stats().Requests, "POST /session") {
			t.Fatalf("the phone was shared:\n%s", holder.progress())
		}
		return waiter
	}

	// A killed holder's lease ends. Its adb client lasts until the next session takes the phone over.
	killed := start()
	interrupted := next(killed)
	must(t, killed.cmd.Process.Kill())
	interrupted.says(atWork, 1)
	killed.end()

	// A dead Appium is replaced, and Ctrl-C puts the phone back as it was.
	interrupted.kill("appium")
	interrupted.says(atWork, 2)
	must(t, interrupted.cmd.Process.Signal(os.Interrupt))
	mustContain(t, strings.Join(interrupted.result(fault.ExitInterrupted).Warnings, "\n"), "went back in the queue")
	if scale, _ := rig.ADB(t.Context(), "shell", "settings", "get", "global", "window_animation_scale"); scale != "1.0" {
		t.Errorf("the phone's animations were left at %s", scale)
	}

	// The fallback never follows the loss of a device.
	stranded := start()
	stranded.says(atWork, 1)
	phone.Unplug()
	test := stranded.result(fault.ExitEnvironment).Tests[0]
	if test.Verdict != result.Error || test.Platform != screen.Android || test.Hint == "" {
		t.Errorf("%s on %s: %s (%s)", test.Verdict, test.Platform, test.Error, test.Hint)
	}
}

// kill kills the command's own child whose arguments hold the word.
func (c *command) kill(word string) {
	c.Helper()
	for id, process := range processes() {
		if process.parent != c.cmd.Process.Pid {
			continue
		}
		if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id)); bytes.Contains(arguments, []byte(word)) {
			child, err := os.FindProcess(id)
			must(c.T, err)
			must(c.T, child.Kill())
			return
		}
	}
	c.Fatalf("it has no %s among %v", word, c.family)
}
