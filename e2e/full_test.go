//go:build full && linux

package e2e_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/testkit/simphone/android"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
)

func TestTodoMVCWithoutAFramework(t *testing.T) { todoMVC(t, "vanillajs") }

func TestTheExampleOnASlowPhone(t *testing.T) {
	onPhones(t, "", func(s *scenario) {
		s.show(shop.Handler(), "/")
		s.inject(testrig.Faults{
			ReadLatency: 200 * time.Millisecond, FindLatency: 30 * time.Millisecond, ActionLatency: 100 * time.Millisecond,
			Transition: 400 * time.Millisecond, KeyboardLinger: 400 * time.Millisecond, DroppedCharacters: 1,
		})
		s.write("test.yaml", readFile(s.T, checkout))
		s.mustPass(s.runProject().Tests[0])
		s.appGot()
	})
}

// Each phone is new, so its lease and its first session meet the maker's ways too.
func TestTheExampleOnANewPhoneOfEachProfile(t *testing.T) {
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	for _, profile := range android.Profiles {
		t.Run(profile, func(t *testing.T) {
			rig := testrig.Android(t, site.URL, testrig.With(testrig.Faults{Profile: profile}))
			c := startRun(t, rig.Env, map[string]string{"test.yaml": readFile(t, checkout)}, "--app", testrig.App, "--platform", "android")
			if profile != "xiaomi" {
				c.result(0)
				return
			}
			c.end()
			mustContain(t, fmt.Sprintf("exit %d\n%s%s", c.cmd.ProcessState.ExitCode(), c.progress(), &c.out), "exit 3\n", "USB debugging (Security settings)")
		})
	}
}

// startWaiting starts a run that never finds what it waits for, on a phone of its own.
func startWaiting(t *testing.T, platform string) (*command, *handset.Phone) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Open</p>") }))
	t.Cleanup(site.Close)
	start := func(env testrig.Env) *command {
		test := "name: Stay\nsteps: [Verify Open is visible, {step: Verify Never is visible, timeout: 10m}]"
		return startRun(t, env, map[string]string{"test.yaml": test}, "--app", testrig.App, "--platform", platform)
	}
	if platform == "ios" {
		rig := testrig.IOS(t, site.URL)
		return start(rig.Env), rig.Phones[0].Phone
	}
	rig := testrig.Android(t, site.URL)
	return start(rig.Env), rig.Phones[0].Phone
}

func TestARunEndsAndLeavesNothing(t *testing.T) {
	hang := func(c *command, phone *handset.Phone) {
		c.says("Verify Open", 1)
		phone.Inject(func(f *testrig.Faults) { f.Hung = true })
	}
	for name, end := range map[string]func(*command, *handset.Phone){
		"interrupted while Appium starts": func(c *command, _ *handset.Phone) {
			c.await("Appium", func() bool { return c.ended() || slices.Contains(slices.Collect(maps.Values(c.family)), "node") })
			must(c.T, c.cmd.Process.Signal(os.Interrupt))
			c.result(fault.ExitInterrupted)
		},
		"interrupted while the phone hangs": func(c *command, phone *handset.Phone) {
			hang(c, phone)
			must(c.T, c.cmd.Process.Signal(os.Interrupt))
			c.result(fault.ExitInterrupted)
		},
		"when the phone hangs": func(c *command, phone *handset.Phone) {
			hang(c, phone)
			c.result(fault.ExitEnvironment)
		},
	} {
		for _, platform := range []string{"android", "ios"} {
			t.Run(name+"/"+platform, func(t *testing.T) { end(startWaiting(t, platform)) })
		}
	}
}
