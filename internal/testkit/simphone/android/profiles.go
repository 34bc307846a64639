package android

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

// profile is a maker's ways, as its users have reported them.
type profile struct {
	maker, release, sdk string
	keyboard            string                            // its package
	windows             func(screen handset.Box) []window // that stay above every app
	cursorHandle        bool                              // a pop-up hangs from the focused field

	// Until the maker's developer option is on:
	refusals    map[string]string // the exception for each command that starts so
	noInjection bool              // touches and keys are refused

	systemHangs bool          // System UI stops responding at boot and at each launch
	stylusOffer bool          // the keyboard offers handwriting in place of its keys
	waitHangs   bool          // `am start -W` never hears that the app has started
	firstStart  time.Duration // of the UiAutomator2 server, before its code is compiled
}

const (
	noSettings = "Permission denial: writing to settings requires:android.permission.WRITE_SECURE_SETTINGS"
	noGrants   = "grantRuntimePermission: Neither user 2000 nor current process has android.permission.GRANT_RUNTIME_PERMISSIONS."
	noEvents   = "Injecting input events requires the caller (or the source of the instrumentation, if any) to have the INJECT_EVENTS permission."
)

var profiles = map[string]profile{
	"samsung": {maker: "samsung", keyboard: "com.samsung.android.honeyboard", windows: edgeHandle, cursorHandle: true},
	"xiaomi": {
		maker: "Xiaomi", windows: gestureStrips, cursorHandle: true, noInjection: true,
		refusals: map[string]string{"settings put": noSettings, "settings delete": noSettings, "pm grant": noGrants, "input": noEvents},
	},
	"oppo": {
		maker: "OPPO",
		refusals: map[string]string{
			"settings put": noSettings, "settings delete": noSettings, "pm grant": noGrants, "pm clear": "adb clearing user data is forbidden.",
		},
	},
	"ci-emulator": {maker: "Google", release: "15", sdk: "35", systemHangs: true, stylusOffer: true, waitHangs: true, firstStart: 35 * time.Second},
}

// Profiles are the values of Faults.Profile.
var Profiles = slices.Sorted(maps.Keys(profiles))

func (d *Device) profile() profile {
	faults := d.Faults()
	p := profiles[faults.Profile]
	p.maker, p.release, p.sdk = cmp.Or(p.maker, "tapfarm"), cmp.Or(p.release, "14"), cmp.Or(p.sdk, "34")
	p.keyboard = cmp.Or(p.keyboard, keyboardApp)
	if faults.SwitchedOn {
		p.refusals, p.noInjection = nil, false
	}
	return p
}

// refusal is the message of the SecurityException that a command line meets, or "".
func (p profile) refusal(line string) string {
	for prefix, message := range p.refusals {
		if strings.HasPrefix(line, prefix) {
			return message
		}
	}
	return ""
}

func edgeHandle(screen handset.Box) []window {
	box := handset.Box{X: screen.W - 27, Y: screen.H / 5, W: 27, H: 137}
	handle := &handset.View{Kind: "group", TestID: "trigger_layout_container", Description: "Edge panels", Shown: box}
	return []window{{"com.samsung.android.app.cocktailbarservice", layout("", box, handle)}}
}

func gestureStrips(screen handset.Box) (strips []window) {
	const width = 20
	for _, x := range []float64{0, screen.W - width} {
		strips = append(strips, window{"com.miui.home", layout("", handset.Box{X: x, Y: screen.H / 5, W: width, H: screen.H * 3 / 5})})
	}
	return strips
}

func cursorHandle(scene *handset.Scene) []window {
	for view := range scene.Content.All() {
		if view.Focused && view.Editable() {
			box := handset.Box{X: view.Shown.X, Y: view.Shown.Y + view.Shown.H, W: 24, H: 24}
			return []window{{scene.App, layout("", box, &handset.View{Kind: "group", Shown: box})}}
		}
	}
	return nil
}
