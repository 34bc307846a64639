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
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const (
	readTime   = 100 * time.Millisecond
	actionTime = 50 * time.Millisecond
)

var (
	realistic   = testrig.Faults{ReadLatency: readTime, FindLatency: readTime, ActionLatency: actionTime}
	webdriverIO = toolbox.Bundle{Name: "bench-webdriverio", Packages: []string{"webdriverio@9.33.1"}}
	// The old screen stays for a second after each navigation, with no spinner.
	slowScreens = shop.Edit{Old: "addEventListener('hashchange', route)", New: "addEventListener('hashchange', () => setTimeout(route, 1000))"}
)

// lab is simulated phones that show the shop, behind real adb and one Appium that all contenders share.
type lab struct {
	*testrig.AndroidRig
	appium string
}

func newLab(b *testing.B, phones int, faults testrig.Faults, edits ...shop.Edit) lab {
	handler, err := shop.Altered(edits...)
	must(b, err)
	rig := testrig.Android(b, serve(b, handler), testrig.With(slices.Repeat([]testrig.Faults{faults}, phones)...))
	rig.Env.Set(b)
	server, err := appium.StartServer(b.Context(), appium.ServerOptions{Platform: screen.Android, Env: []string{"ANDROID_HOME=" + rig.SDK}})
	must(b, err)
	b.Cleanup(server.Stop)
	return lab{rig, server.URL}
}

func (l lab) run(b *testing.B, dir string, args ...string) measured {
	config := "registry: {targets: {shop: {platform: android, appPackage: " + testrig.App + "}}}\nuse: {mobile: {appState: reset}}\n"
	must(b, os.WriteFile(filepath.Join(dir, "tapfarm.config.yaml"), []byte(config), 0o644))
	return measure(b, tapfarm(b, dir, append(args, "--appium-url", l.appium)...))
}

// neededTime is what the journey's device requests take under the waiting rules, with no wait: a touch needs two
// reads, of which one may be the last step's; typing is a tap, a find, the value and a read back; a check is one read.
func neededTime(b *testing.B, m measured) (total time.Duration) {
	endedOnARead := false
	for _, step := range m.run(b).Tests[0].Steps {
		verb, _, _ := strings.Cut(step.Text, " ")
		if total += readTime; verb != "Verify" && !endedOnARead {
			total += readTime
		}
		total += map[string]time.Duration{"Tap": actionTime, "Turn": actionTime + readTime, "Type": 2*actionTime + 2*readTime}[verb]
		endedOnARead = verb != "Tap"
	}
	return total
}

func BenchmarkJourney(b *testing.B) {
	for name, edits := range map[string][]shop.Edit{"instant": nil, "transitions": {slowScreens}} {
		b.Run(name, func(b *testing.B) {
			l, dir, f := newLab(b, 1, realistic, edits...), folder(b, "journey.yaml"), figures{}
			l.run(b, dir) // installs the helper apps, for both
			for b.Loop() {
				ours := l.run(b, dir)
				theirs := measure(b, peer(b, webdriverIO, "journey.mjs", l.appium, l.Phones[0].Serial, l.Port))
				theirSteps, err := time.ParseDuration(strings.TrimSpace(string(theirs.output)) + "ms")
				must(b, err)
				f.ratio("process/wdio", ours.wall, theirs.wall)
				f.ratio("steps/wdio", ours.stepTime(b), theirSteps)
				f.ratio("cpu-%", 100*ours.cpu, ours.wall)
				f.add("steps-s", ours.stepTime(b).Seconds())
				if edits == nil {
					f.ratio("steps/needed", ours.stepTime(b), neededTime(b, ours))
				}
			}
			f.report(b)
		})
	}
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
	l := newLab(b, 4, realistic, slowScreens)
	for b.Loop() {
		run := l.run(b, copies(b, 100), "--fail-on", "flaky,healed").run(b)
		figures{"passed": {float64(run.Counts()["passed"])}}.report(b)
	}
}

func BenchmarkFourDevices(b *testing.B) {
	l, dir, f := newLab(b, 4, realistic), copies(b, 16), figures{}
	l.run(b, folder(b, "journey.yaml"), "--all-devices") // installs the helper apps
	for b.Loop() {
		f.ratio("speed-up", l.run(b, dir, "--device", l.Phones[0].Serial).wall, l.run(b, dir).wall)
	}
	f.report(b)
}

// BenchmarkRequests counts what one more step of each kind asks of a phone whose screen is still.
func BenchmarkRequests(b *testing.B) {
	l, f := newLab(b, 1, realistic), figures{}
	count := func(steps ...string) int {
		dir := b.TempDir()
		test := "name: Count\nsteps:\n  - " + strings.Join(append(append([]string{`Verify "Sign in" is visible`}, steps...), `Verify "Trailhead" is visible`), "\n  - ")
		must(b, os.WriteFile(filepath.Join(dir, "count.yaml"), []byte(test), 0o644))
		l.Phones[0].ResetStats()
		l.run(b, dir)
		return len(slices.DeleteFunc(l.Phones[0].Stats().Requests, func(request string) bool { return strings.HasSuffix(request, "/status") }))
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
