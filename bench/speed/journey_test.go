package speed

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

var webdriverIO = toolbox.Bundle{Name: "bench-webdriverio", Packages: []string{"webdriverio@9.33.1"}}

// BenchmarkJourney runs the same 20 steps with tapfarm and with two styles of WebdriverIO script. With -v it prints every request.
func BenchmarkJourney(b *testing.B) {
	for _, profile := range []struct {
		name     string
		platform screen.Platform
		faults   testrig.Faults
		edits    []shop.Edit
	}{
		{"android-100ms", screen.Android, fastAndroid, nil},
		{"android-200ms", screen.Android, slowAndroid, nil},
		{"ios-1s", screen.IOS, iPhone, nil},
		{"transitions", screen.Android, fastAndroid, []shop.Edit{slowScreens}},
	} {
		b.Run(profile.name, func(b *testing.B) {
			l, dir, f := newLab(b, profile.platform, 1, testrig.Faults{NoAutoFill: true}, profile.edits...), folder(b, "journey.yaml"), figures{}
			l.run(b, dir) // installs the helper apps and warms Appium for all, on a phone with no latency yet
			// turn gives one side a new app, and notes what it asked of the phone.
			turn := func(side string, play func() time.Duration) time.Duration {
				if l.platform == screen.IOS { // where no command clears an app's data
					must(b, l.phones[0].Reset(b.Context(), l.site))
				}
				l.phones[0].Inject(func(now *testrig.Faults) { *now = profile.faults })
				l.phones[0].ResetStats()
				steps := play()
				stats := l.phones[0].Stats()
				if len(stats.Unknown) > 0 { // a side would lose time trying them again
					b.Fatalf("%s asked for what simphone lacks: %q", side, stats.Unknown)
				}
				f.add(side+"-s", steps.Seconds())
				f.add(side+"-phone-s", stats.Delayed.Seconds())
				for kind, count := range kindsOf(stats.Requests) {
					f.add(side+"-"+kind, count)
				}
				return steps
			}
			for b.Loop() {
				var ours, theirs measured
				ourSteps := turn("tapfarm", func() time.Duration {
					ours = l.run(b, dir)
					return ours.stepTime(b)
				})
				for _, style := range []string{"lean", "explicit"} {
					f.ratio("steps/"+style, ourSteps, turn(style, func() time.Duration {
						theirs = measure(b, peer(b, webdriverIO, "journey.mjs", style, string(l.platform), l.appium, l.phones[0].Serial, l.route))
						steps, err := time.ParseDuration(strings.TrimSpace(string(theirs.output)) + "ms")
						must(b, err)
						return steps
					}))
					f.ratio("process/"+style, ours.wall, theirs.wall)
				}
				f.ratio("cpu-%", 100*ours.cpu, ours.wall)
			}
			f.report(b)
		})
	}
}

// kindsOf counts reads of the whole screen, finds, questions to an element that was found, and actions.
func kindsOf(requests []string) map[string]float64 {
	counts := map[string]float64{"reads": 0, "finds": 0, "queries": 0, "actions": 0}
	for _, request := range requests {
		switch method, path, _ := strings.Cut(request, " "); {
		case path == "/source":
			counts["reads"]++
		case path == "/element", path == "/elements", path == "/element/active":
			counts["finds"]++
		case strings.HasPrefix(path, "/element/") && method == http.MethodGet:
			counts["queries"]++
		case strings.HasPrefix(path, "/element/"), path == "/actions":
			counts["actions"]++
		}
	}
	return counts
}
