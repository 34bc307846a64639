//go:build device

// These tests need a real phone, emulator or simulator:
//
//	go test -tags device -run Hardware/android ./internal/drivers/phone
package phone_test

import (
	"os"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

func TestHardware(t *testing.T) {
	t.Run(devices.Android, func(t *testing.T) {
		apk, session := apiDemos(t), attached(t, devices.Android)

		u := start(t, session, phone.App{Path: apk, Activity: ".view.Controls1", State: phone.Reset})
		u.do(screen.Type{Field: u.find("hint text"), Text: unicodeText})
		u.wait("the typed text", func(s *screen.Screen) bool { return holds(s, unicodeText) })
		u.do(screen.HideKeyboard{})
		u.do(screen.HideKeyboard{})
		u.wait("no keyboard", func(s *screen.Screen) bool { return s.Keyboard.Empty() })
		u.tap("Checkbox 1")
		u.wait("a checked box", func(s *screen.Screen) bool { box := titled(s, "Checkbox 1"); return box != nil && box.Checked })
		u.do(screen.Rotate{Landscape: true})
		u.wait("a wide screen", func(s *screen.Screen) bool { return s.Bounds.Width() > s.Bounds.Height() })
		u.close()

		u = start(t, session, phone.App{Path: apk})
		u.tap("Views")
		u.find("Animation")
		u.scrollTo("WebView", screen.Down)
		u.scrollTo("Animation", screen.Up)
		u.do(screen.Back{})
		u.find("Graphics")
	})

	t.Run(devices.IOS, func(t *testing.T) {
		u := start(t, attached(t, devices.IOS), phone.App{ID: "com.apple.Preferences"})
		u.scrollTo("General", screen.Down)
		u.tap("General")
		u.tap("About")
		u.find("Model Name")
		u.do(screen.Back{})
		u.find("Keyboard")
		u.screenshot()
	})
}

func attached(t *testing.T, platform string) *phone.Session {
	return connect(t, nil, platform, phone.Options{Progress: os.Stderr})
}
