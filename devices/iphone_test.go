//go:build unix

package devices_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func TestAnIPhoneBesideAnUntrustedOne(t *testing.T) {
	rig := testrig.IOS(t, site(t), testrig.With(testrig.Faults{Untrusted: true}, testrig.Faults{LowBattery: true}))
	manager, phone, ctx := devices.NewManager(options(t, rig.Env...)), rig.Phones[1], t.Context()
	anIPhone := devices.Selector{Platform: devices.IOS, Kind: devices.Physical}
	_, err := manager.Find(ctx, devices.Selector{Platform: devices.IOS, ID: rig.Phones[0].Serial})
	fails(t, err, `tap "Trust"`)

	device := must(manager.Find(ctx, anIPhone))[0]
	_, err = manager.Acquire(ctx, device)
	fails(t, err, "battery is at 2%")
	phone.Inject(func(f *testrig.Faults) { f.LowBattery = false })
	check(t, manager.Recover(ctx, device))

	lease := acquire(t, manager, anIPhone)
	link := must(lease.Link(ctx))
	if !strings.HasPrefix(link.WDAURL, "http://127.0.0.1:") || !answers(link.WDAURL) {
		t.Errorf("no agent on loopback at %s", link.WDAURL)
	}
	must(lease.Launcher(ctx, testrig.App))
	unsupported(t, lease.Reset(ctx, testrig.App), "clear the data")
	unsupported(t, lease.SetPermission(ctx, testrig.App, "camera", true), "camera")
	app := filepath.Join(t.TempDir(), "Shop.app")
	write(t, app+"/Info.plist", infoPlist("com.shop", "iPhoneOS"))
	write(t, app+"/embedded.mobileprovision", `<?xml version="1.0"?><plist><dict><key>ExpirationDate</key><date>2020-03-01T00:00:00Z</date></dict></plist>`)
	_, err = lease.Install(ctx, app, false)
	fails(t, err, "expired on 2020-03-01")

	phone.Unplug()
	if _, err := lease.Launcher(ctx, testrig.App); !errors.Is(err, screen.ErrDeviceLost) {
		t.Errorf("once unplugged: %v", err)
	}
	phone.Replug()
	eventually(t, "the forward finds the phone again", func() bool { return answers(link.WDAURL) })
	check(t, lease.Release(ctx))
	if answers(link.WDAURL) {
		t.Error("the forward outlived the lease")
	}
}

func TestAnIPhoneIsReachedByItsCableBeforeWiFi(t *testing.T) {
	rig := testrig.IOS(t, site(t), testrig.With(testrig.Faults{DeadWiFi: true}))
	lease := acquire(t, devices.NewManager(options(t, rig.Env...)), devices.Selector{Platform: devices.IOS, Kind: devices.Physical})
	must(lease.Launcher(t.Context(), testrig.App))
}
