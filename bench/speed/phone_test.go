package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/appium"
	"tapfarm/examples/shop"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

var (
	// Public logs of Android phones show 29 ms for a find, and 212 ms for a read.
	fastAndroid = testrig.Faults{FindLatency: 30 * time.Millisecond, ReadLatency: 100 * time.Millisecond, ActionLatency: 50 * time.Millisecond}
	slowAndroid = testrig.Faults{FindLatency: 30 * time.Millisecond, ReadLatency: 200 * time.Millisecond, ActionLatency: 50 * time.Millisecond}
	// Its find is as cheap beside its read as slowAndroid's. AutoFill is off, since its offers would stop the peer.
	iPhone = testrig.Faults{FindLatency: 150 * time.Millisecond, ReadLatency: time.Second, ActionLatency: 50 * time.Millisecond, NoAutoFill: true}
	// The old screen stays for a second after each navigation, with no spinner.
	slowScreens = shop.Edit{Old: "addEventListener('hashchange', route)", New: "addEventListener('hashchange', () => setTimeout(route, 1000))"}
)

// lab is simulated phones that show the shop, behind one Appium that all contenders share.
type lab struct {
	platform screen.Platform
	phones   []*handset.Phone
	site     string
	appium   string
	// route is what the peer needs to reach the first phone: adb's port, or WebDriverAgent's URL.
	route string
}

func newLab(b *testing.B, platform screen.Platform, phones int, faults testrig.Faults, edits ...shop.Edit) lab {
	handler, err := shop.Altered(edits...)
	must(b, err)
	options := []testrig.Option{testrig.With(slices.Repeat([]testrig.Faults{faults}, phones)...)}
	if testing.Verbose() {
		options = append(options, testrig.Trace(os.Stdout))
	}
	l, serverOptions := lab{platform: platform, site: serve(b, handler)}, appium.ServerOptions{Platform: platform}
	if platform == screen.IOS {
		rig := testrig.IOS(b, l.site, options...)
		rig.Env.Set(b)
		l.route = serve(b, rig.Phones[0].Agent)
		for _, phone := range rig.Phones {
			l.phones = append(l.phones, phone.Phone)
		}
	} else {
		rig := testrig.Android(b, l.site, options...)
		rig.Env.Set(b)
		l.route, serverOptions.Env = rig.Port, []string{"ANDROID_HOME=" + rig.SDK}
		for _, phone := range rig.Phones {
			l.phones = append(l.phones, phone.Phone)
		}
	}
	server, err := appium.StartServer(b.Context(), serverOptions)
	must(b, err)
	b.Cleanup(server.Stop)
	l.appium = server.URL
	return l
}

func (l lab) run(b *testing.B, dir string, args ...string) measured {
	app := map[screen.Platform]string{screen.Android: "appPackage", screen.IOS: "bundleId"}[l.platform]
	config := fmt.Sprintf("registry: {targets: {shop: {platform: %s, %s: %s}}}\n", l.platform, app, testrig.App)
	if l.platform == screen.Android {
		config += "use: {mobile: {appState: reset}}\n"
	}
	must(b, os.WriteFile(filepath.Join(dir, "tapfarm.config.yaml"), []byte(config), 0o644))
	return measure(b, tapfarm(b, dir, append(args, "--appium-url", l.appium)...))
}

// copies is a folder in which the journey is a test n times over.
func copies(b *testing.B, n int) string {
	journey, err := os.ReadFile("testdata/journey.yaml")
	must(b, err)
	dir := b.TempDir()
	for i := range n {
		must(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.yaml", i)), journey, 0o644))
	}
	return dir
}

// BenchmarkFlakes fails unless every run of the journey with slow screens passes at its first try.
func BenchmarkFlakes(b *testing.B) {
	l := newLab(b, screen.Android, 4, fastAndroid, slowScreens)
	for b.Loop() {
		run := l.run(b, copies(b, 100), "--fail-on", "flaky,healed").run(b)
		figures{"passed": {float64(run.Counts()["passed"])}}.report(b)
	}
}

func BenchmarkFourDevices(b *testing.B) {
	l, dir, f := newLab(b, screen.Android, 4, fastAndroid), copies(b, 16), figures{}
	l.run(b, folder(b, "journey.yaml"), "--all-devices") // installs the helper apps
	for b.Loop() {
		f.ratio("speed-up", l.run(b, dir, "--device", l.phones[0].Serial).wall, l.run(b, dir).wall)
	}
	f.report(b)
}

// BenchmarkRequests counts what one more step of each kind asks of a phone whose screen is still.
func BenchmarkRequests(b *testing.B) {
	l, f := newLab(b, screen.Android, 1, fastAndroid), figures{}
	count := func(steps ...string) int {
		dir := b.TempDir()
		test := "name: Count\nsteps:\n  - " + strings.Join(append(append([]string{`Verify "Sign in" is visible`}, steps...), `Verify "Trailhead" is visible`), "\n  - ")
		must(b, os.WriteFile(filepath.Join(dir, "count.yaml"), []byte(test), 0o644))
		l.phones[0].ResetStats()
		l.run(b, dir)
		return len(slices.DeleteFunc(l.phones[0].Stats().Requests, func(request string) bool { return strings.HasSuffix(request, "/status") }))
	}
	count()
	kinds := map[string][]string{
		"per-tap":   {`Tap the "Trailhead" heading`, `Tap "Gear for the long way round"`},
		"per-value": {`Type "a" into Email`, `Type "b" into Email`},
		"per-check": {`Verify "Email" is visible`, `Verify "Password" is visible`},
	}
	const more = 5
	for b.Loop() {
		for unit, pair := range kinds {
			f.add(unit, float64(count(slices.Repeat(pair, 1+more)...)-count(pair...))/(2*more))
		}
	}
	f.report(b)
}
