//go:build unix

package devices_test

import (
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/testkit/testrig"
)

func TestTheNextUserFindsNothingOfTheLast(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	ctx, manager := t.Context(), devices.NewManager(options)
	state := func() string {
		return must(rig.ADB(ctx, "shell", "pm list packages; settings list system; settings list global; cmd uimode night"))
	}
	meddle := func(with build) {
		must(rig.ADB(ctx, "install", "-r", with.write(t, t.TempDir())))
		must(rig.ADB(ctx, "shell", "settings put system screen_off_timeout 1; settings put global http_proxy a:1; "+
			"settings delete global window_animation_scale; cmd uimode night yes"))
	}
	before := state()
	isClean := func(when string) {
		t.Helper()
		if now := state(); now != before {
			t.Errorf("%s, the phone has\n%s\nand had\n%s", when, now, before)
		}
	}

	lease := acquire(t, manager, anAndroid)
	rollback := must(lease.Snapshot(ctx))
	meddle(build{version: 5})
	check(t, must(lease.Snapshot(ctx))(ctx))
	check(t, lease.Release(ctx))
	lease = acquire(t, manager, anAndroid)
	if !strings.Contains(state(), demos) || manager.AwaitsRollback(lease.Device) {
		t.Error("the holder's app did not outlast an inner snapshot and a new lease")
	}
	check(t, rollback(ctx))
	check(t, lease.Release(ctx))
	isClean("after a rollback")

	lease = acquire(t, manager, anAndroid)
	must(lease.Snapshot(ctx))
	meddle(build{version: 5})
	check(t, lease.Release(ctx))
	manager = devices.NewManager(options) // as after a kill
	if !manager.AwaitsRollback(lease.Device) {
		t.Error("another process does not know of the snapshot")
	}
	check(t, acquire(t, manager, anAndroid).Release(ctx))
	isClean("after another process's lease")

	// A stranger's build of an app that was there goes only if the app's data is nobody's own.
	lease = acquire(t, manager, anAndroid)
	for _, owners := range []bool{false, true} {
		if file := (build{version: 5}).write(t, t.TempDir()); owners {
			must(rig.ADB(ctx, "install", file))
		} else {
			must(lease.Install(ctx, file, false))
		}
		rollback = must(lease.Snapshot(ctx))
		meddle(build{version: 6})
		check(t, rollback(ctx))
		if kept := strings.Contains(state(), demos); kept != owners {
			t.Errorf("the owner's: %t, kept: %t", owners, kept)
		}
	}
}
