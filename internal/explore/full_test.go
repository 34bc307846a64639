//go:build full

package explore

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/planted"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func TestPlanted(t *testing.T) {
	for _, app := range planted.Apps {
		t.Run(app.Name, func(t *testing.T) {
			request := Request{Goal: app.Goal}
			report := exploreURL(t, servePlanted(t, app, planted.All), request)
			mustFind(t, report, app, planted.All)
			mustFailUntilFixed(t, report, servePlanted(t, app, planted.All), servePlanted(t, app, planted.None))
			request.Concurrency = 2
			if again := exploreURL(t, servePlanted(t, app, planted.All), request); !slices.Equal(gist(report), gist(again)) {
				t.Errorf("one seed gave\n%q\nand then\n%q", gist(report), gist(again))
			}
		})
	}
}

func TestSound(t *testing.T) {
	for _, app := range planted.Apps {
		t.Run(app.Name, func(t *testing.T) {
			report := exploreURL(t, servePlanted(t, app, planted.None), Request{Goal: app.Goal})
			if mustFind(t, report, app, planted.None); report.GoalTest == "" {
				t.Error("the goal has no test")
			}
		})
	}
}

func TestOnPhones(t *testing.T) {
	shows := func(bug planted.Bug) bool { return bug.OnPhone }
	for name, keep := range map[string]func(planted.Bug) bool{"planted": shows, "sound": planted.None} {
		for _, platform := range []screen.Platform{screen.Android, screen.IOS} {
			t.Run(string(platform)+"-"+name, func(t *testing.T) {
				if address := servePlanted(t, planted.Shop, keep); platform == screen.IOS {
					testrig.IOS(t, address, testrig.Phones(2)).Env.Set(t)
				} else {
					rig := testrig.Android(t, address, testrig.Phones(2))
					rig.Env.Set(t)
					t.Setenv("ANDROID_HOME", rig.SDK)
				}
				request := Request{Goal: planted.Shop.Goal, Steps: 40, Time: time.Hour}
				request.Open.App, request.Open.Platform = testrig.App, platform
				report := exploreURL(t, "", request)
				mustFind(t, report, planted.Shop, func(bug planted.Bug) bool {
					// On iOS, 40 steps seldom get past the products. docs/accuracy.md has the figures.
					found := slices.ContainsFunc(report.Findings, func(f findings.Finding) bool { return f.Severity == findings.Critical && reports(f, bug) })
					return keep(bug) && (platform != screen.IOS || found || slices.Contains([]string{"markup", "dead-control", "stack-trace", "unlabelled"}, bug.Kind))
				})
			})
		}
	}
}

// Each critical finding on these was checked by other means, and is listed in docs/accuracy.md.
func TestOtherPeoplesApps(t *testing.T) {
	bundle := toolbox.Bundle{Name: "explored", Packages: []string{"todomvc@0.1.1", "admin-lte@2.4.18"}}
	must(t, bundle.Install(t.Context(), t.Output()))
	for _, app := range []struct{ module, path, goal, known string }{
		{"todomvc", "/examples/vanillajs/", "add a todo and complete it", "markup"},
		{"todomvc", "/examples/react/", "add a todo and complete it", ""},
		{"admin-lte", "/index2.html", "register a new membership", ""},
	} {
		t.Run(app.module+app.path, func(t *testing.T) {
			report := exploreURL(t, serve(t, http.FileServer(http.Dir(bundle.Path(app.module))))+app.path, Request{Goal: app.goal})
			var found []string
			for _, f := range report.Findings[:report.Count(findings.Critical)] {
				found = append(found, string(f.Kind))
			}
			if strings.Join(found, " ") != app.known {
				t.Errorf("critical: %q, but known to be real: %q", found, app.known)
			}
		})
	}
}

// gist is what a seed decides.
func gist(report *findings.Report) (lines []string) {
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprint(f.Severity, f.Description, f.Element, f.Personas, f.Steps))
	}
	return lines
}

// mustFailUntilFixed runs the findings' tests on the app with its bugs, and then on the sound one.
func mustFailUntilFixed(t *testing.T, report *findings.Report, buggy, sound string) {
	t.Helper()
	at := func(address string) run.Request {
		return run.Request{Options: run.Options{Override: project.Override{URL: address}}, Workers: 3}
	}
	before, after := verdicts(t, report, nil, at(buggy)), verdicts(t, report, nil, at(sound))
	for _, f := range report.Findings {
		if before[f.Test] == "" || before[f.Test].Green() == f.TestFails {
			t.Errorf("%s is %q with the bug, yet %s", f.Test, before[f.Test], f.Proof())
		}
		// What crashes the shop is a button that the sound one lacks.
		if f.Severity == findings.Critical && f.Kind != findings.Crash && !after[f.Test].Green() {
			t.Errorf("%s is %q without the bug", f.Test, after[f.Test])
		}
	}
}
