// Package e2e_test runs tests as a user writes them, through the real runner, adb,
// go-ios, Appium and its drivers. Only the handsets are simulated.
package e2e_test

import (
	"context"
	"flag"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// shared is one phone of each platform, with sessions that stay warm: starting Appium takes seconds.
var shared struct {
	scratch string // a folder
	pool    *drivers.Pool
	turns   map[screen.Platform]*sync.Mutex
	phones  map[screen.Platform]*handset.Phone
	spare   *testrig.AndroidPhone // for runs on several phones
}

// wholeRun is a testrig.T that lasts for all tests.
type wholeRun struct{ cleanups []func() }

func (*wholeRun) Helper()            {}
func (w *wholeRun) Cleanup(f func()) { w.cleanups = append(w.cleanups, f) }

func (w *wholeRun) Setenv(name, value string) {
	if err := os.Setenv(name, value); err != nil {
		w.Fatalf("%v", err)
	}
}

func (w *wholeRun) Fatalf(format string, args ...any) {
	w.end()
	log.Fatalf(format, args...)
}

func (w *wholeRun) end() {
	for _, cleanup := range slices.Backward(w.cleanups) {
		cleanup()
	}
}

func TestMain(m *testing.M) {
	run := &wholeRun{}
	defer run.end()
	// Most tests only wait for their turn on a phone, and must not keep the others from starting.
	if err := flag.Set("test.parallel", "200"); err != nil {
		run.Fatalf("%v", err)
	}
	var trace []testrig.Option
	if os.Getenv("SIMPHONE_TRACE") != "" {
		trace = append(trace, testrig.Trace(os.Stderr))
	}
	android, ios := testrig.Android(run, "about:blank", append(trace, testrig.Phones(2))...), testrig.IOS(run, "about:blank", trace...)
	android.Env.Set(run)
	ios.Env.Set(run)
	shared.phones = map[screen.Platform]*handset.Phone{screen.Android: android.Phones[0].Phone, screen.IOS: ios.Phones[0].Phone}
	shared.turns = map[screen.Platform]*sync.Mutex{screen.Android: {}, screen.IOS: {}}
	shared.spare = android.Phones[1]
	var err error
	shared.scratch, err = os.MkdirTemp("", "e2e-")
	if err != nil {
		run.Fatalf("%v", err)
	}
	run.Cleanup(func() { os.RemoveAll(shared.scratch) })
	shared.pool = drivers.New(drivers.Options{Devices: devices.Options{StateDir: shared.scratch, Patience: patient}, IdleLease: time.Hour})
	run.Cleanup(func() { _ = shared.pool.Close(context.Background()) })
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
