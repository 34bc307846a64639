//go:build unix

package devices_test

import (
	"context"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/testkit/testrig"
)

var anAndroid = devices.Selector{Platform: devices.Android}

func android(t testing.TB, phones ...testrig.Faults) (*testrig.AndroidRig, devices.Options) {
	rig := testrig.Android(t, site(t), testrig.With(phones...))
	return rig, options(t, rig.Env...)
}

func stateOf(t *testing.T, manager *devices.Manager, id string) devices.Device {
	t.Helper()
	found, err := manager.List(t.Context())
	check(t, err)
	for _, device := range found {
		if device.ID == id {
			return device
		}
	}
	return devices.Device{}
}

func TestNoDeviceIsSaidAtOnceWithAHint(t *testing.T) {
	_, options := android(t)
	manager := devices.NewManager(options)
	if found, err := manager.List(t.Context()); err != nil || found == nil || len(found) > 0 {
		t.Errorf("List = %#v, %v", found, err)
	}
	_, err := manager.AcquireAny(t.Context(), devices.Selector{})
	if fails(t, err, "Plug in a phone"); !errors.Is(err, devices.ErrNoDevice) || fault.Code(err) != fault.ExitEnvironment {
		t.Errorf("got %#v", err)
	}
}

func TestABrokenToolIsNotTakenForNoDevices(t *testing.T) {
	stranger := httptest.NewServer(nil)
	defer stranger.Close()
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	rig, _ := android(t)
	for variable, want := range map[string]string{
		"ADB_SERVER_SOCKET=tcp:" + silent.Addr().String():         "deadline",
		"ANDROID_ADB_SERVER_PORT=fifty":                           "no valid port",
		"ANDROID_SERIAL=R58M1":                                    "R58M1, which is not attached",
		"USBMUXD_SOCKET_ADDRESS=127.0.0.1:" + closedPort():        "refused",
		"USBMUXD_SOCKET_ADDRESS=" + stranger.URL[len("http://"):]: "listing iPhones",
	} {
		options := options(t, append(rig.Env, variable)...)
		if want == "deadline" || want == "listing iPhones" {
			options.Patience = 300 * time.Millisecond
		}
		_, err := devices.NewManager(options).Find(t.Context(), devices.Selector{})
		if fails(t, err, want); errors.Is(err, devices.ErrNoDevice) {
			t.Errorf("%s would let a run fall back", variable)
		}
	}
}

func TestAMachineWithoutToolsHasNoDevices(t *testing.T) {
	for _, name := range []string{"PATH", "HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT", "TAPFARM_CACHE_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	manager := devices.NewManager(options(t, "ANDROID_ADB_SERVER_PORT="+closedPort()))
	if found, err := manager.ListAll(t.Context(), devices.Selector{}); err != nil || len(found) > 0 {
		t.Errorf("got %v, %v", found, err)
	}
	for _, finding := range append(manager.Diagnose(t.Context(), devices.Android), manager.Diagnose(t.Context(), devices.IOS)...) {
		if finding.OK || finding.Remedy == "" {
			t.Errorf("%+v", finding)
		}
	}
}

func TestEveryStateIsListedAndTheGoodDeviceUsed(t *testing.T) {
	rig, options := android(t, testrig.Faults{Untrusted: true}, testrig.Faults{Offline: true}, testrig.Faults{})
	options.Env = append(options.Env, "USBMUXD_SOCKET_ADDRESS=127.0.0.1:"+closedPort())
	manager := devices.NewManager(options)
	found, err := manager.List(t.Context())
	fails(t, err, "listing iPhones")
	states := map[string]devices.Device{}
	for _, device := range found {
		states[device.State] = device
	}
	if states["unauthorized"].Remedy == "" || states["offline"].Remedy == "" || states["ready"].String() != "Simphone · Android 14" {
		t.Errorf("got %+v", found)
	}
	if lease := acquire(t, manager, devices.Selector{}); lease.Device.ID != rig.Phones[2].Serial {
		t.Errorf("leased %+v", lease.Device)
	}
	options.Env = append(options.Env, "ANDROID_SERIAL="+rig.Phones[0].Serial)
	_, err = devices.NewManager(options).Find(t.Context(), anAndroid)
	fails(t, err, "Allow USB debugging")
}

func TestADeviceThatHangsIsQuarantinedAndRecovers(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	phone, manager := rig.Phones[0], devices.NewManager(options)
	device := stateOf(t, manager, phone.Serial)
	options.Patience = 100 * time.Millisecond
	impatient := devices.NewManager(options)

	phone.Inject(func(f *testrig.Faults) { f.Hung = true })
	eventually(t, "it is listed as unresponsive", func() bool {
		found, _ := impatient.List(t.Context())
		return len(found) == 1 && found[0].State == "unresponsive"
	})
	_, err := impatient.Acquire(t.Context(), device)
	fails(t, err, "did not answer")

	phone.Inject(func(f *testrig.Faults) { f.Hung = false })
	_, err = manager.Acquire(t.Context(), device)
	fails(t, err, "quarantined")
	_, err = manager.Find(t.Context(), anAndroid)
	if fails(t, err, "tapfarm devices recover"); errors.Is(err, devices.ErrNoDevice) {
		t.Error("a quarantined phone would let a run fall back")
	}
	check(t, manager.Recover(t.Context(), device))
	acquire(t, manager, anAndroid)
}

func TestAnUnfitDeviceReturnsByItselfOnceItIsFit(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	phone, manager := rig.Phones[0], devices.NewManager(options)
	timePasses := func() {
		for _, path := range must(filepath.Glob(options.StateDir + "/*.json")) {
			write(t, path, strings.Replace(read(path), `"since": "20`, `"since": "19`, 1))
		}
	}
	for want, faults := range map[string]testrig.Faults{"Charge": {LowBattery: true}, "cool": {Overheated: true}, "storage": {StorageFull: true}, "PIN": {PINLocked: true}} {
		phone.Inject(func(f *testrig.Faults) { *f = faults })
		_, err := manager.AcquireAny(t.Context(), anAndroid)
		fails(t, err, want)
		timePasses()
		if device := stateOf(t, manager, phone.Serial); device.State != "quarantined" || !strings.Contains(device.Remedy, want) {
			t.Errorf("while it is unfit: %+v", device)
		}
		phone.Inject(func(f *testrig.Faults) { *f = testrig.Faults{} })
		timePasses()
		if device := stateOf(t, manager, phone.Serial); !device.Ready() {
			t.Fatalf("once it is fit: %+v", device)
		}
	}
}

func TestWatchSeesAPhoneGoAndComeBack(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	var ready atomic.Bool
	watching.Go(func() {
		devices.NewManager(options).Watch(ctx, func(found []devices.Device, _ error) { ready.Store(len(found) == 1 && found[0].Ready()) })
	})
	eventually(t, "the phone is seen", ready.Load)
	rig.Phones[0].Unplug()
	eventually(t, "its loss is seen", func() bool { return !ready.Load() })
	rig.Phones[0].Replug(t)
	eventually(t, "its return is seen", ready.Load)
}

func TestAnAVDIsBootedAndOneThatDiesSaysWhere(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	phone, bin := rig.Phones[0], t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("TAPFARM_CACHE_DIR", t.TempDir())
	// The stand-in boots by connecting the simulated phone, and runs for as long as its folder is there.
	write(t, bin+"/emulator", `#!/bin/sh
case "$*" in
-list-avds) printf 'INFO    | Storing crashdata in: /tmp\nPixel_7\nBroken\n' ;;
*Pixel_7*-no-window*) adb -L "tcp:$ANDROID_ADB_SERVER_PORT" connect `+phone.Serial+`; while [ -d `+bin+` ]; do sleep 0.1; done ;;
*) exit 1 ;;
esac`)
	phone.Override("getprop", testrig.Answer{Output: "[ro.boot.qemu]: [1]\n[ro.boot.qemu.avd_name]: [Pixel_7]\n[sys.boot_completed]: [1]\n"})
	must(rig.ADB(t.Context(), "disconnect", phone.Serial))
	options.Env = append(options.Env, "ANDROID_HOME="+rig.SDK)
	manager := devices.NewManager(options)

	_, err := manager.Boot(t.Context(), devices.Selector{ID: "Pixel_9"}, true)
	fails(t, err, "Pixel_7")
	_, err = manager.Boot(t.Context(), devices.Selector{ID: "Broken"}, true)
	fails(t, err, "emulator-Broken.log")
	ctx, cancel := context.WithTimeout(t.Context(), generous/2)
	defer cancel()
	if device := must(manager.Boot(ctx, devices.Selector{ID: "Pixel_7"}, true)); device.ID != phone.Serial || device.Kind != devices.Emulator {
		t.Errorf("booted %+v", device)
	}
	if all := must(manager.ListAll(t.Context(), anAndroid)); len(all) != 2 || all[1].ID != "Broken" {
		t.Errorf("a running AVD must be listed once: %+v", all)
	}
}

// BenchmarkListing compares List with asking the adb program for the same facts.
func BenchmarkListing(b *testing.B) {
	rig, options := android(b, make([]testrig.Faults, 4)...)
	manager := devices.NewManager(options)
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		must(manager.List(b.Context()))
		middle := time.Now()
		must(rig.ADB(b.Context(), "devices", "-l"))
		for _, phone := range rig.Phones {
			must(rig.ADB(b.Context(), "-s", phone.Serial, "shell", "getprop"))
		}
		ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
	}
	b.ReportMetric(float64(ours)/float64(theirs), "of-adb-time")
}
