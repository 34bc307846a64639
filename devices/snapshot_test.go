//go:build unix

package devices_test

import (
	"slices"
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

func TestARollbackRemovesAStrangersFilesAndNoOthers(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	options.ClearApps = []string{"com.example.absent", testrig.App}
	ctx, phone, manager := t.Context(), rig.Phones[0], devices.NewManager(options)
	has := func(when string, wanted map[string]bool) {
		t.Helper()
		for name, want := range wanted {
			if _, found := phone.ReadFile("/sdcard/" + name); found != want {
				t.Errorf("%s, %s is there: %t", when, name, found)
			}
		}
	}
	write := func(names ...string) {
		for _, name := range names {
			phone.WriteFile("/sdcard/"+name, []byte(name))
		}
	}
	cleared := func() (apps []string) {
		for _, request := range phone.Stats().Requests {
			if app, ok := strings.CutPrefix(request, "shell pm clear "); ok {
				apps = append(apps, app)
			}
		}
		return apps
	}

	write("DCIM/own.jpg", "edited.txt", "moved.txt")
	lease := acquire(t, manager, anAndroid)
	rollback := must(lease.Snapshot(ctx))
	write("pushed.txt", "new/it's a $name *", "Android/media/chat/received.jpg")
	must(rig.ADB(ctx, "shell", "echo more >> /sdcard/edited.txt; cat /sdcard/moved.txt > /sdcard/new/place.txt; rm /sdcard/moved.txt"))
	check(t, phone.Launch(ctx, testrig.App, ""))
	logged := func() bool { return strings.Contains(must(rig.ADB(ctx, "logcat", "-d")), "Start proc") }
	if !logged() {
		t.Fatal("nothing was logged")
	}
	check(t, rollback(ctx))
	has("after a rollback", map[string]bool{
		"DCIM/own.jpg": true, "edited.txt": true, "new/place.txt": true, "Android/media/chat/received.jpg": true,
		"pushed.txt": false, "new/it's a $name *": false,
	})
	if logged() || !slices.Equal(cleared(), []string{testrig.App}) {
		t.Errorf("the log stayed: %t; cleared: %q", logged(), cleared())
	}

	must(lease.Snapshot(ctx))
	check(t, lease.Release(ctx))
	write("DCIM/later.jpg")
	options.ClearApps = nil
	lease = acquire(t, devices.NewManager(options), anAndroid)
	has("after a kill", map[string]bool{"DCIM/later.jpg": true})
	if len(cleared()) != 2 {
		t.Errorf("after a kill, cleared: %q", cleared())
	}

	const part = "drwxrws--- 0 1.0 /sdcard/DCIM"
	for name, listing := range map[string]testrig.Answer{"cut": {Output: part, Status: 1}, "empty": {}} {
		phone.Override("find", listing)
		rollback = must(lease.Snapshot(ctx))
		phone.Override("find", testrig.Answer{Output: part + "\n-rw-rw---- 12 1.0 /sdcard/DCIM/own.jpg"})
		if err := rollback(ctx); err == nil || !strings.Contains(err.Error(), "new files stay") {
			t.Errorf("after a listing that was %s: %v", name, err)
		}
		has("after a listing that was "+name, map[string]bool{"DCIM/own.jpg": true})
	}
}
