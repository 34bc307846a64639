package testrig

import (
	"os"
	"path/filepath"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/simphone/android"
)

type (
	// TestSuite is what an instrumentation APK does on a simulated phone.
	TestSuite = android.TestSuite
	// TestCase is one of its tests.
	TestCase = android.TestCase
)

// Shop is a suite of these tests for the app com.example.shop, with the usual runner.
func Shop(tests ...TestCase) TestSuite {
	return TestSuite{ID: "com.example.shop.test", Target: "com.example.shop", Runners: []string{"androidx.test.runner.AndroidJUnitRunner"}, Tests: tests}
}

// WriteSuite builds app.apk and tests.apk in dir, and returns their paths.
func WriteSuite(t T, dir string, suite TestSuite) (app, tests string) {
	t.Helper()
	app, tests = filepath.Join(dir, "app.apk"), filepath.Join(dir, "tests.apk")
	for path, content := range map[string]TestSuite{app: {ID: suite.Target}, tests: suite} {
		apk, err := content.APK()
		must(t, err)
		must(t, os.WriteFile(path, apk, 0o644))
	}
	return app, tests
}

// UnplugAtTest returns a listener for a run's events, which unplugs the phone while its nth native test from now is under way.
func (p *AndroidPhone) UnplugAtTest(n int) func(result.Event) {
	p.Inject(func(f *Faults) { f.HangAtTest = n })
	return func(event result.Event) {
		if event.Kind == result.TestStarted && event.Test.Device == p.Serial {
			if n--; n == 0 {
				p.Unplug()
			}
		}
	}
}
