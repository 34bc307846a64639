package phone_test

import (
	"os"
	"strings"
	"testing"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func apiDemos(t *testing.T) string {
	demos := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	must(t, demos.Install(t.Context(), os.Stderr))
	return demos.Path("android-apidemos", "apks", "ApiDemos-debug.apk")
}

func aURLAloneOpensInTheBrowser(t *testing.T, g *gym) {
	u := start(t, g.session, phone.App{URL: g.site + "/?in=browser"})
	u.find("Link in=browser")
	u.do(screen.Open{URL: "/awkward.html"})
	u.find("Waiting")
}

func anInstalledAppIsResetAndPrepared(t *testing.T, g *gym) {
	app := phone.App{Path: apiDemos(t), Permissions: []string{"camera"}, Reverse: []int{8080}}
	for range 2 {
		u := start(t, g.session, app)
		u.find("Visit 1")
		u.tap("Scan")
		u.find("Camera allowed")
		u.close()
	}
	app.State, app.Prompts = phone.Preserve, "deny"
	u := start(t, g.session, app)
	u.find("Visit 2")
	u.do(screen.SetPermission{Name: "camera"})
	u.tap("Scan")
	u.find("Camera denied")

	app.ID = demo
	if _, err := g.session.Start(t.Context(), app); fault.Code(err) != fault.ExitRefused {
		t.Errorf("another app's file gave %v", err)
	}
}

func theDeviceIsChangedForOneTest(t *testing.T, g *gym, device *testrig.AndroidPhone) {
	// The simulated phone has no radios and no position, so it only takes note of these.
	for _, command := range []string{"am start-foreground-service", "am stop-service", "cmd -w wifi", "cmd phone data"} {
		device.Override(command, testrig.Answer{})
	}
	radios := func(on string) {
		device.Override("settings get global wifi_on", testrig.Answer{Output: on})
		device.Override("settings get global mobile_data", testrig.Answer{Output: on})
	}
	radios("1")
	asked := func(commands ...string) {
		t.Helper()
		requests := strings.Join(g.Stats().Requests, "\n")
		for _, command := range commands {
			if !strings.Contains(requests, command) {
				t.Errorf("no %q among:\n%s", command, requests)
			}
		}
		g.ResetStats()
	}
	u := g.start(t, phone.App{})
	g.ResetStats()
	u.do(screen.SetLocale{Tag: "de-DE"})
	u.do(screen.SetLocation{Latitude: 52.52, Longitude: 13.4})
	u.do(screen.SetNetwork{Offline: true})
	asked("de-DE", "52.52", "disable")
	radios("0")
	u.close()
	asked("set-app-locales", "stop-service", "enable")
}

func aWindowWithNoRootIsAwaitedOrCalledMissing(t *testing.T, g *gym) {
	g.inject(t, func(f *faults) { f.Profile, f.RootlessReads = "samsung", 3 })
	u := g.start(t, phone.App{})
	if left := g.Faults().RootlessReads; left > 0 {
		t.Errorf("the test began %d reads before the app's window", left)
	}
	u.tap("City")
	u.wait("the keyboard", func(s *screen.Screen) bool { return !s.Keyboard.Empty() })
	g.Inject(func(f *faults) { f.RootlessReads = 1000 })
	if s := u.look(); s.Incomplete == "" || s.App != "" {
		t.Errorf("%q is in front of a complete screen:\n%s", s.App, s)
	}
}

func textReachesAFieldInsideAFocusedView(t *testing.T, g *gym) {
	g.inject(t, func(f *faults) { f.Toolkit = "flutter" })
	textWaitsForTheFocusAndNeverLandsElsewhere(t, g)
	u := g.start(t, phone.App{})
	u.tap("City")
	u.do(screen.Type{Text: unicodeText})
	u.wait("the text", func(s *screen.Screen) bool { return holds(s, unicodeText) })
}
