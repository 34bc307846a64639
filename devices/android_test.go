//go:build unix

package devices_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const demos = "io.appium.android.apis"

// build is a variant of a real APK, cut down to what a package manager reads.
type build struct {
	version  byte
	otherKey bool
	content  string
}

func (b build) write(t *testing.T, dir string) string {
	bundle := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	check(t, bundle.Install(t.Context(), io.Discard))
	source := must(zip.OpenReader(bundle.Path("android-apidemos", "apks", "ApiDemos-debug.apk")))
	defer source.Close()
	manifest := must(fs.ReadFile(source, "AndroidManifest.xml"))
	manifest = bytes.Replace(manifest, []byte{8, 0, 0, 0x10, 25, 0, 0, 0}, []byte{8, 0, 0, 0x10, b.version, 0, 0, 0}, 1)
	manifest = bytes.ReplaceAll(manifest, []byte{8, 0, 0, 0x12, 255, 255, 255, 255}, []byte{8, 0, 0, 0x12, 0, 0, 0, 0}) // not debuggable
	files := map[string][]byte{"AndroidManifest.xml": manifest, "assets/content": []byte(b.content)}
	if !b.otherKey {
		signature := must(fs.Glob(source, "META-INF/*.RSA"))[0]
		files[signature] = must(fs.ReadFile(source, signature))
	}
	var data strings.Builder
	apk := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(apk.Create(name)).Write(files[name]))
	}
	check(t, apk.Close())
	return write(t, filepath.Join(dir, "my app's.apk"), data.String())
}

func asked(phone *testrig.AndroidPhone, words string) bool {
	return slices.ContainsFunc(phone.Stats().Requests, func(request string) bool { return strings.Contains(request, words) })
}

func TestInstallingKeepsSomeonesOwnData(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	lease, phone, ctx := acquire(t, devices.NewManager(options), anAndroid), rig.Phones[0], t.Context()
	must(rig.ADB(ctx, "install", build{version: 5}.write(t, t.TempDir())))
	for _, step := range []struct {
		name                   string
		build                  build
		mayWipe                bool
		refusal                string
		installs, wipes, owned bool
	}{
		{name: "the same bytes", build: build{version: 5}},
		{name: "a nightly of the same version", build: build{version: 5, content: "tuesday"}, installs: true},
		{name: "a downgrade", build: build{version: 4}, refusal: "newer version", installs: true},
		{name: "another key", build: build{version: 5, otherKey: true}, refusal: "another key", installs: true},
		{name: "another key, asked for", build: build{version: 5, otherKey: true}, mayWipe: true, installs: true, wipes: true, owned: true},
		{name: "an update of its own", build: build{version: 6, otherKey: true}, installs: true, owned: true},
		{name: "a downgrade of its own", build: build{version: 4, otherKey: true}, installs: true, wipes: true, owned: true},
	} {
		phone.ResetStats()
		app, err := lease.Install(ctx, step.build.write(t, t.TempDir()), step.mayWipe)
		if step.refusal != "" {
			fails(t, err, step.refusal)
		} else if err != nil || app.ID != demos || app.Activity != ".ApiDemos" {
			t.Errorf("%s: %v, %v", step.name, app, err)
		}
		if installs, wipes, owned := asked(phone, "install"), asked(phone, "uninstall"), must(lease.Owns(ctx, demos)); installs != step.installs || wipes != step.wipes || owned != step.owned {
			t.Errorf("%s: installs %v, wipes %v, owned %v", step.name, installs, wipes, owned)
		}
	}
	phone.Override("dumpsys package "+demos, testrig.Answer{Output: "Package [" + demos + "]\nfirstInstallTime=2031-01-01 09:00:00\n"})
	if must(lease.Owns(ctx, demos)) || must(lease.Owns(ctx, testrig.App)) {
		t.Error("an app that someone else installed is held to be tapfarm's")
	}
}

func TestSplitAPKsGoInTogether(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	lease, phone, dir := acquire(t, devices.NewManager(options), anAndroid), rig.Phones[0], t.TempDir()
	build{version: 1}.write(t, dir)
	manifest := write(t, filepath.Join(t.TempDir(), "AndroidManifest.xml"), `<manifest package="`+demos+`" split="config.de"/>`)
	if out, err := exec.Command("aapt2", "link", "--manifest", manifest, "-o", filepath.Join(dir, "de.apk")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	phone.Inject(func(f *testrig.Faults) { f.StorageFull = true })
	_, err := lease.Install(t.Context(), dir, false)
	fails(t, err, "Free some storage")
	phone.Inject(func(f *testrig.Faults) { f.StorageFull = false })

	must(lease.Install(t.Context(), dir, false))
	phone.ResetStats()
	must(lease.Install(t.Context(), dir, false))
	if paths := must(rig.ADB(t.Context(), "shell", "pm path "+demos)); !strings.Contains(paths, "config.de") || asked(phone, "install") || !must(lease.Owns(t.Context(), demos)) {
		t.Errorf("installed as %q; then asked %q", paths, phone.Stats().Requests)
	}
}

func TestAnAndroidsSettingsLastForOneTest(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	lease, phone, ctx := acquire(t, devices.NewManager(options), anAndroid), rig.Phones[0], t.Context()
	state := func() string {
		return must(rig.ADB(ctx, "shell", "cmd uimode night; cmd locale get-app-locales "+testrig.App)) + must(rig.ADB(ctx, "reverse", "--list"))
	}
	before := state()
	check(t, errors.Join(lease.SetDarkMode(ctx, true), lease.SetDarkMode(ctx, true), lease.SetLocale(ctx, testrig.App, "pt_br"), lease.Reverse(ctx, 8080)))
	during := state()
	check(t, lease.Restore(ctx))
	if !strings.Contains(during, "yes") || !strings.Contains(during, "[pt-BR]") || !strings.Contains(during, "tcp:8080") || state() != before {
		t.Errorf("before %q, during %q, after %q", before, during, state())
	}

	check(t, errors.Join(lease.Reset(ctx, testrig.App), lease.SetPermission(ctx, testrig.App, "Camera", true), lease.SetPermission(ctx, testrig.App, "photos", true)))
	if granted := phone.Permissions(); !granted["camera"] || !granted["photos"] || granted["microphone"] {
		t.Errorf("granted %v", granted)
	}
	unsupported(t, lease.SetPermission(ctx, testrig.App, "sms", true), "grant sms")
	unsupported(t, lease.SetPermission(ctx, testrig.App, "telepathy", false), "revoke telepathy")
	unsupported(t, lease.SetPermission(ctx, testrig.App, "android.permission.INTERNET", true), "INTERNET")
	fails(t, lease.Reset(ctx, "com.absent"), "Check that it is installed")
	fails(t, lease.Reset(ctx, "com.shop; reboot"), "not an app id")
	fails(t, lease.SetLocale(ctx, testrig.App, "German please"), "not a language tag")
	_, err := lease.Launcher(ctx, "com.absent")
	fails(t, err, "not installed")
	if unknown := phone.Stats().Unknown; len(unknown) > 0 {
		t.Errorf("sent %q, which Android does not have", unknown)
	}
	phone.Override("cmd locale", testrig.Answer{Output: "cmd: Can't find service: locale", Status: 20})
	unsupported(t, lease.SetLocale(ctx, testrig.App, "de"), "language")
}

func TestAnAndroidsEvidence(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	lease, phone, ctx := acquire(t, devices.NewManager(options), anAndroid), rig.Phones[0], t.Context()
	for _, c := range []struct {
		event         handset.EventKind
		reason, stack string
	}{{handset.Crashed, "crashed", "View.performClick"}, {handset.Froze, "is not responding", "Reason: no cart"}} {
		watcher := must(lease.Watch(ctx, testrig.App))
		phone.Listener(handset.Event{Kind: handset.Crashed, App: "com.other", Text: "not ours"})
		eventually(t, "the log flows", func() bool { return len(watcher.Logs()) > 4 })
		if err := watcher.Crash(); err != nil {
			t.Errorf("an earlier crash, or another app's: %v", err)
		}
		phone.Listener(handset.Event{Kind: c.event, App: testrig.App, Text: "no cart"})
		eventually(t, "the crash is seen", func() bool { return watcher.Crash() != nil })
		if crash, _ := errors.AsType[*screen.CrashError](watcher.Crash()); crash.Reason != c.reason || !strings.Contains(crash.Stack, c.stack) {
			t.Errorf("got %#v", crash)
		}
		watcher.Close()
	}
	if video := must(must(lease.Record(ctx)).Save(ctx, filepath.Join(t.TempDir(), "test"))); !strings.Contains(read(video), "ftyp") || !asked(phone, "rm -f") {
		t.Errorf("%s holds %q", video, read(video))
	}
	phone.Override("screenrecord", testrig.Answer{Status: 130})
	phone.ResetStats()
	early := must(lease.Record(ctx))
	eventually(t, "it has been started", func() bool { return asked(phone, "screenrecord") })
	for _, request := range phone.Stats().Requests {
		if strings.Contains(request, "screenrecord") {
			phone.WriteFile(request[strings.LastIndex(request, " ")+1:], nil)
		}
	}
	if path, err := early.Save(ctx, filepath.Join(t.TempDir(), "test")); err == nil || !strings.Contains(err.Error(), "first frame") {
		t.Errorf("a recorder that was killed left %q, %v", path, err)
	}
	phone.Override("screenrecord", testrig.Answer{Output: "no encoder", Status: 1})
	_, err := must(lease.Record(ctx)).Save(ctx, filepath.Join(t.TempDir(), "test"))
	unsupported(t, err, "record video")
}

func TestAPhoneThatForbidsTouchesIsNamedItsSwitch(t *testing.T) {
	rig, options := android(t, testrig.Faults{Profile: "xiaomi"})
	manager := devices.NewManager(options)
	device := must(manager.Find(t.Context(), anAndroid))[0]
	_, err := manager.Acquire(t.Context(), device)
	fails(t, err, "USB debugging (Security settings)")
	fails(t, manager.Recover(t.Context(), device), "USB debugging (Security settings)")
	rig.Phones[0].Inject(func(f *testrig.Faults) { f.SwitchedOn = true })
	check(t, manager.Recover(t.Context(), device))
}

func TestAppsArePreparedForTheUserWhoHasTheScreen(t *testing.T) {
	rig, options := android(t, testrig.Faults{User: 10})
	lease, phone := acquire(t, devices.NewManager(options), anAndroid), rig.Phones[0]
	phone.Grant("microphone", true)
	check(t, errors.Join(lease.Reset(t.Context(), testrig.App), lease.SetPermission(t.Context(), testrig.App, "camera", true)))
	if granted := phone.Permissions(); !granted["camera"] || granted["microphone"] {
		t.Errorf("granted %v", granted)
	}
}
