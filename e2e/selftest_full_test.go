//go:build full

package e2e_test

import (
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/selftest"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func TestSelfTestFailsWithEachFault(t *testing.T) {
	const always = 1 << 20
	android := []screen.Platform{screen.Android}
	for name, c := range map[string]struct {
		faults       testrig.Faults
		check, words string
		only         []screen.Platform
	}{
		"strokes as taps":   {testrig.Faults{StrokesAsTaps: true}, "scroll up", "got a tap", android},
		"dropped character": {testrig.Faults{DroppedCharacters: 1}, "type Latin", "in place of", nil},
		"empty sources":     {testrig.Faults{EmptySources: always}, "read", "", nil},
		"no app window":     {testrig.Faults{RootlessReads: always}, "read", "", nil},
		"too deep":          {testrig.Faults{ExtraDepth: 210}, "read", "", nil},
		"stale reads":       {testrig.Faults{Transition: time.Hour}, "fresh read", "no read shows", nil},
		"frozen toggles":    {testrig.Faults{FrozenToggles: true}, "checkbox", "no read shows", nil},
		"keyboard stays":    {testrig.Faults{KeyboardLinger: time.Hour}, "hide the keyboard", "still there", nil},
		"rotation locked":   {testrig.Faults{RotationLocked: true}, "rotate", "", nil},
		"secure screen":     {testrig.Faults{SecureScreen: true}, "screenshot", "secure", android},
	} {
		t.Run(name, func(t *testing.T) {
			onPhones(t, "", func(s *scenario) {
				s.inject(c.faults)
				s.mustFail(s.selfTest(3*time.Second), c.check, c.words)
			}, c.only...)
		})
	}
}

// These faults cost a phone its session, so each has a phone of its own.
func TestSelfTestFailsOnAnUnfitPhone(t *testing.T) {
	for _, c := range []struct {
		faults       testrig.Faults
		check, words string
	}{
		{testrig.Faults{Untrusted: true}, "device", ""},
		{testrig.Faults{LowBattery: true}, "device", "battery"},
		{testrig.Faults{StorageFull: true}, "device", ""},
		{testrig.Faults{PINLocked: true}, "device", "locked"},
		{testrig.Faults{NoAutomation: true}, "session", "did not start"},
		{testrig.Faults{UnplugAtTouch: 1}, "tap", ""},
	} {
		t.Run(c.check+" "+c.words, func(t *testing.T) {
			var env testrig.Env
			platform := devices.IOS
			if c.faults.StorageFull { // which only Android tells
				env, platform = testrig.Android(t, "about:blank", testrig.With(c.faults)).Env, devices.Android
			} else {
				env = testrig.IOS(t, "about:blank", testrig.With(c.faults)).Env
			}
			pool := drivers.New(drivers.Options{Devices: devices.Options{Env: env, StateDir: t.TempDir(), Patience: patient}})
			defer pool.Close(t.Context())
			report := selftest.Run(t.Context(), pool, selftest.Options{Selector: devices.Selector{Platform: platform}, Patience: patient})
			(&scenario{T: t}).mustFail(report, c.check, c.words)
		})
	}
}
