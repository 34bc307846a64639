package phone_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func survivesLoss(t *testing.T, g *gym, lose, restore func()) {
	u := g.start(t, phone.App{})
	u.find("Ready")
	lose()
	if err := u.failure(); !errors.Is(err, screen.ErrDeviceLost) || fault.Code(err) != fault.ExitEnvironment {
		t.Fatalf("a read gave %v", err)
	}
	_ = u.Close(t.Context())
	if _, err := g.session.Start(t.Context(), phone.App{ID: demo}); !errors.Is(err, screen.ErrDeviceLost) {
		t.Fatalf("the next test's start gave %v", err)
	}
	restore()
	g.start(t, phone.App{}).find("Ready")
}

func TestAServerOfOnesOwn(t *testing.T) {
	testrig.Long(t)
	t.Parallel()
	const phones = 8
	rig := testrig.Android(t, serveGym(t), testrig.Phones(phones))
	server, err := appium.StartServer(t.Context(), appium.ServerOptions{
		Platform: screen.Android, Env: append(rig.Env, "ANDROID_HOME="+rig.SDK), Progress: os.Stderr,
	})
	must(t, err)
	t.Cleanup(server.Stop)

	t.Run("sessions that open at once get ports of their own", func(t *testing.T) {
		manager := devices.NewManager(devices.Options{Env: rig.Env, StateDir: t.TempDir()})
		found, err := manager.Find(t.Context(), devices.Selector{Platform: devices.Android})
		must(t, err)
		pool := phone.NewPool(phone.Options{AppiumURL: server.URL})
		var opening errgroup.Group
		for _, device := range found {
			opening.Go(func() error {
				lease, err := manager.Acquire(t.Context(), device)
				if err == nil {
					t.Cleanup(func() { _ = lease.Release(context.WithoutCancel(t.Context())) })
					_, err = pool.Open(t.Context(), lease)
				}
				return err
			})
		}
		must(t, opening.Wait())
		if forwards, _ := rig.ADB(t.Context(), "forward", "--list"); strings.Count(forwards, "tcp:6790") != phones {
			t.Errorf("adb forwards:\n%s", forwards)
		}
		must(t, pool.Close(t.Context()))
		if forwards, _ := rig.ADB(t.Context(), "forward", "--list"); forwards != "" || !server.Running() {
			t.Errorf("left behind: %s; the server runs: %t", forwards, server.Running())
		}
	})

	t.Run("a remote device is chosen by capabilities", func(t *testing.T) {
		device := rig.Phones[1]
		port, _ := strconv.Atoi(rig.Port)
		pool := phone.NewPool(phone.Options{})
		defer pool.Close(t.Context())
		session, err := pool.OpenRemote(t.Context(), server.URL, screen.Android, map[string]any{"udid": device.Serial, "appium:adbPort": port})
		must(t, err)

		u := start(t, session, phone.App{ID: demo, State: phone.Reset})
		u.do(screen.SetDarkMode{On: true})
		u.find("Dark")
		u.tap("Crash")
		if _, ok := errors.AsType[*screen.CrashError](u.failure()); !ok {
			t.Error("with no log, the crash went unseen")
		}
		u.close()
		for what, app := range map[string]phone.App{
			"reverse a port": {ID: demo, Reverse: []int{8080}}, "install new.apk": {ID: demo, Path: "new.apk"},
		} {
			if _, err := session.Start(t.Context(), app); err == nil || !strings.Contains(err.Error(), "cannot "+what) {
				t.Errorf("%s gave %v", what, err)
			}
		}

		// The phone is fine, but its automation server has died between two tests.
		_, err = rig.ADB(t.Context(), "-s", device.Serial, "shell", "am", "force-stop", "io.appium.uiautomator2.server")
		must(t, err)
		start(t, session, phone.App{ID: demo}).find("Visit 2")
	})

	t.Run("an Oppo whose first session fails gets one, and names its switch", func(t *testing.T) {
		device := rig.Phones[3]
		device.Inject(func(f *faults) { f.Profile, f.FailedSessions = "oppo", 1 })
		session := connect(t, append(slices.Clone(rig.Env), "ANDROID_SERIAL="+device.Serial), devices.Android, phone.Options{AppiumURL: server.URL})
		start(t, session, phone.App{ID: demo}).find("Ready")
		for _, app := range []phone.App{{ID: demo, State: phone.Reset}, {ID: demo, Permissions: []string{"camera"}}} {
			if _, err := session.Start(t.Context(), app); !strings.Contains(fault.Hint(err), "Disable permission monitoring") {
				t.Errorf("%+v gave %v. %s", app, err, fault.Hint(err))
			}
		}
	})

	t.Run("a device that stops answering is lost", func(t *testing.T) {
		device := rig.Phones[2]
		port, _ := strconv.Atoi(rig.Port)
		pool := phone.NewPool(phone.Options{Timeout: 3 * time.Second})
		defer pool.Close(t.Context())
		session, err := pool.OpenRemote(t.Context(), server.URL, screen.Android, map[string]any{"udid": device.Serial, "adbPort": port})
		must(t, err)
		u := start(t, session, phone.App{})
		device.Inject(func(f *faults) { f.Hung = true })
		defer device.Inject(func(f *faults) { f.Hung = false })
		if err := u.failure(); !errors.Is(err, screen.ErrDeviceLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestABadServerAddressHasARemedy(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for address, code := range map[string]int{"localhost:4723": fault.ExitRefused, closed.URL: fault.ExitEnvironment} {
		_, err := phone.NewPool(phone.Options{}).OpenRemote(t.Context(), address, screen.IOS, nil)
		if fault.Code(err) != code || fault.Hint(err) == "" {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
