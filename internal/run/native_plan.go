package run

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const maxArgumentBytes = 16 << 10

var argumentName = regexp.MustCompile(`^\w[\w.:-]*$`)

// Native is a suite of tests that were compiled for a phone: an instrumentation APK, or XCUITest's runner app.
type Native struct {
	TestApp string
	// Runner is the class of Android's instrumentation, for a test app that has several.
	Runner string
	// Arguments are the runner's, such as class and annotation. On iOS, all but class and notClass are the tests' environment.
	Arguments map[string]string
	// ClearData gives each test a process of its own, and an app with no data.
	ClearData bool
	// Timeout is how long a test may take. Zero leaves that to use.timeout.test.
	Timeout time.Duration
	// Shards is how many parts a farm divides the suite into. Zero is one for each matching phone.
	Shards int

	// Takes chooses the tests of one such part by their ids. Nil takes all.
	Takes func(id string) bool
	// Earlier has the failures of that part on a device that was then lost. Their attempts count.
	Earlier []result.Test
}

// Platform goes by the test app's name.
func (n *Native) Platform() screen.Platform {
	return map[string]screen.Platform{".apk": screen.Android, ".ipa": screen.IOS, ".app": screen.IOS, ".zip": screen.IOS}[strings.ToLower(filepath.Ext(filepath.Clean(n.TestApp)))]
}

// NativeTask stands for a suite until its tests have been listed, and has its result if they never are.
func NativeTask(p *project.Project) project.Task {
	use := p.Config.Use
	use.Account, use.Mobile.Login = "", "" // its tests log in by themselves
	return project.Task{Tests: []*project.Test{{ID: "native", Name: "The suite as a whole", File: "native", Use: use}}}
}

// ForNative checks a request for a native suite, and fills in its task, platform and app. It reads no build.
func (r Request) ForNative(p *project.Project) (_ Request, err error) {
	suite := *r.Native
	platform := suite.Platform()
	switch {
	case platform == "":
		return r, fault.Refused("--test-app %s is no test app", suite.TestApp).Remedy("Pass an instrumentation APK, or XCUITest's -Runner.app or an IPA of it.")
	case cmp.Or(r.Platform, platform) != platform:
		return r, fault.Refused("the test app is for %s, not %s", platform, r.Platform)
	case len(r.Paths)+len(r.Tags)+len(r.ExcludeTags) > 0:
		return r, fault.Refused("a native suite takes no test files or tags").Remedy("Select its tests with --test-class, --test-package or --test-annotation.")
	case r.Locked || r.UpdateLock || r.Record || r.EveryStep || r.Fixer != nil || r.AppiumURL != "" || r.URL != "":
		return r, fault.Refused("--locked, --update-lock, --record, --screenshot-mode, --fix, --appium-url and --url are for tapfarm's own tests, not for a native suite")
	case suite.Timeout < 0:
		return r, fault.Refused("--test-timeout must not be negative")
	}
	if err := suite.checkArguments(); err != nil {
		return r, err
	}
	if suite.TestApp, err = filepath.Abs(suite.TestApp); err != nil {
		return r, err
	} else if _, err := os.Stat(suite.TestApp); err != nil {
		return r, fault.Refused("--test-app %s: no such file", r.Native.TestApp)
	}
	if r.Shard != "" {
		var index, count uint32
		if _, err := fmt.Sscanf(r.Shard+"\n", "%d/%d\n", &index, &count); err != nil || index < 1 || index > count {
			return r, fault.Refused("--shard %s is not i/n, with i from 1 to n", r.Shard)
		}
		suite.Takes = func(id string) bool { return crc32.ChecksumIEEE([]byte(id))%count == index-1 }
	}
	// The orchestrator's word for it, as in Gradle's testInstrumentationRunnerArguments.
	suite.ClearData = suite.ClearData || strings.EqualFold(suite.Arguments["clearPackageData"], "true")
	if r.App == "" && r.Target == "" && len(p.Config.Registry.Targets) == 0 {
		r.App = suite.TestApp // a library's tests are an app of their own
	}
	r.Native, r.Platform, r.AllowFallback, r.Tasks = &suite, platform, false, []project.Task{NativeTask(p)}
	return r, nil
}

func (n *Native) checkArguments() error {
	size := 0
	for _, name := range slices.Sorted(maps.Keys(n.Arguments)) {
		value := n.Arguments[name]
		size += len(name) + len(value)
		switch android := n.Platform() == screen.Android; {
		case !argumentName.MatchString(name) || strings.ContainsRune(value, 0):
			return fault.Refused("%q cannot be an argument of the runner", name+"="+value)
		case android && slices.Contains([]string{"log", "debug", "listTestsForOrchestrator", "suiteAssignment"}, name) && strings.EqualFold(value, "true"):
			return fault.Refused("with %s=true the runner does not run the tests and report them", name).Remedy("Leave it out. --list-tests lists them.")
		case !android && slices.Contains([]string{"package", "notPackage", "annotation", "notAnnotation"}, name):
			return fault.Refused("XCTest cannot select tests by %s", name).Remedy("Use --test-class.")
		}
	}
	if size > maxArgumentBytes {
		return fault.Refused("the runner's arguments are longer than the limit of %d kB", maxArgumentBytes>>10)
	}
	return nil
}

// checkTestApp reads the test app, which a farm's server does not have. A build for simulators, or for iPhones, chooses among devices.
func (p *Plan) checkTestApp() error {
	suite := p.request.Native
	if suite == nil {
		return nil
	}
	id, kind, err := devices.TestApp(string(suite.Platform()), suite.TestApp)
	if err != nil {
		return err
	}
	for _, task := range p.Tasks {
		if task.remote != nil {
			return fault.Refused("a native suite needs an attached phone, and %s is behind a WebDriver server", task.remote.Name)
		} else if p.request.Pin == nil {
			task.Device.Kind = cmp.Or(task.Device.Kind, kind)
		}
	}
	return p.guard.App(id)
}
