//go:build full && linux

package proxied

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/appium"
	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const patience = 5 * time.Minute

var (
	webdriverIO = toolbox.Bundle{Name: "bench-webdriverio", Packages: []string{"webdriverio@9.33.1"}}
	demos       = toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
)

// A lab's agent has its tunnel to near. People use far unless a test says otherwise.
type lab struct {
	*api.Client
	site
	near, far, token string
	program, python  string
}

func startLab(t *testing.T) *lab {
	ctx, venv := t.Context(), toolbox.Dir("dev", "appium-python")
	l := &lab{program: filepath.Join(t.TempDir(), "tapfarm"), python: filepath.Join(venv, "bin", "python")}
	// Nothing can be installed from inside the namespace.
	must(proc.Output(proc.Command(ctx, "go", "build", "-ldflags=-s -w", "-o", l.program, "../../cmd/tapfarm")))
	must(proc.Output(proc.Command(ctx, "python3", "-m", "venv", venv)))
	must(proc.Output(proc.Command(ctx, l.python, "-m", "pip", "install", "--quiet", "Appium-Python-Client==6.0.9")))
	check(cmp.Or(appium.Install(ctx, os.Stderr, screen.Android), appium.Install(ctx, os.Stderr, screen.IOS), webdriverIO.Install(ctx, os.Stderr), demos.Install(ctx, os.Stderr)))
	check(os.WriteFile(filepath.Join(webdriverIO.Dir(), "journey.mjs"), must(os.ReadFile("../../bench/peers/journey.mjs")), 0o644))

	bus := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true}))
	bus.Start()
	t.Cleanup(func() { bus.Shutdown(); bus.WaitForShutdown() })
	eventually(t, "NATS is ready", func() bool { return bus.ReadyForConnections(time.Second) })
	storage := farm.Storage{NATS: bus.ClientURL()}
	offline := must(farm.OpenStorage(ctx, storage, true))
	defer offline.Close()
	admin := must(offline.CreateToken(ctx, api.TokenRequest{Name: "admin", Scope: api.ScopeAdmin}))
	l.token = must(offline.CreateToken(ctx, api.TokenRequest{Name: "ci", Scope: api.ScopeSubmit})).Secret
	l.near, l.far = serve(t, storage), serve(t, storage)
	l.Client = must(api.NewClient(l.far, l.token))
	code := must(must(api.NewClient(l.far, admin.Secret)).NewPairingCode(ctx)).Code
	l.site = startSite(t, l.program, strings.TrimPrefix(l.near, "http://"), code)
	l.order(t, "start")
	eventually(t, "three phones are ready", func() bool { return len(l.free(t)) == 3 })
	return l
}

// serve outlasts the test's context, so that the agent can say goodbye.
func serve(t *testing.T, storage farm.Storage) string {
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	t.Cleanup(func() { stop(); serving.Wait() })
	ready := make(chan string)
	serving.Go(func() {
		check(farm.Serve(ctx, farm.ServeOptions{
			Storage: storage, Listen: "127.0.0.1:0", RequireTokens: true, NoLocalAgent: true, Lease: 15 * time.Second, Log: t.Output(), Ready: func(url string) { ready <- url },
		}))
	})
	return <-ready
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// free lists Android phones first.
func (l *lab) free(t *testing.T) []api.Device {
	all := slices.DeleteFunc(must(l.Devices(t.Context())), func(d api.Device) bool { return d.State != api.Ready || d.Job != "" || d.Reservation != nil })
	slices.SortStableFunc(all, func(a, b api.Device) int { return cmp.Compare(a.Platform, b.Platform) })
	return all
}

func (l *lab) hub(server string) string {
	return strings.Replace(server, "//", "//ci:"+l.token+"@", 1) + "/wd/hub"
}

func (l *lab) journey(t *testing.T, server, platform string) *exec.Cmd {
	return proc.Command(t.Context(), "node", filepath.Join(webdriverIO.Dir(), "journey.mjs"), "explicit", platform, l.hub(server))
}

func (l *lab) script(t *testing.T, server, task string) *exec.Cmd {
	return proc.Command(t.Context(), l.python, "testdata/script.py", l.hub(server), task)
}

func passes(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := proc.Output(cmd)
	if err != nil {
		t.Errorf("%s: %v", cmd.Args[1], err)
	}
	return strings.TrimSpace(string(out))
}

// begun starts a program, and returns its first line.
func begun(t *testing.T, cmd *exec.Cmd) (*proc.Service, string) {
	t.Helper()
	lines, out, err := os.Pipe()
	check(err)
	cmd.Stdout = out
	service := must(proc.Start(cmd))
	t.Cleanup(service.Stop)
	t.Cleanup(func() { _ = lines.Close() })
	check(out.Close())
	line, err := bufio.NewReader(lines).ReadString('\n')
	if err != nil {
		t.Fatalf("%s said nothing: %v", cmd.Args[1], err)
	}
	return service, strings.TrimSpace(line)
}

func (l *lab) record(t *testing.T, id string) (test result.Test) {
	t.Helper()
	eventually(t, "the job ends", func() bool {
		if job := must(l.Job(t.Context(), id)); job.Result != nil {
			test = job.Result.Tests[0]
		}
		return test.Verdict != ""
	})
	return test
}

func TestALabBehindAProxy(t *testing.T) {
	l := startLab(t)
	for _, part := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"remote control", l.remoteControl}, {"six scripts on two phones", l.sixScripts}, {"an iPhone", l.iPhone}, {"an upload, then connect", l.uploadThenConnect},
		{"a killed client", l.killedClient}, {"a killed agent", l.killedAgent},
	} {
		t.Run(part.name, part.run)
	}
}

func (l *lab) sixScripts(t *testing.T) {
	var scripts sync.WaitGroup
	for _, server := range []string{l.near, l.far, l.far} {
		scripts.Go(func() { passes(t, l.journey(t, server, "android")) })
		scripts.Go(func() { passes(t, l.script(t, server, "sign-in")) })
	}
	scripts.Wait()
	var records []result.Test
	for _, job := range must(l.Jobs(t.Context(), 0, 50)).Jobs {
		test := l.record(t, job.ID)
		if text := string(must(json.Marshal(test))); len(test.Steps) < 8 || strings.Contains(text, "correct-horse") {
			t.Fatalf("a record lacks commands, or has the password: %s", text)
		}
		if log := must(io.ReadAll(must(l.Evidence(t.Context(), job.ID, test.Log)))); !strings.Contains(string(log), testrig.App) {
			t.Errorf("the device's log does not tell of the app: %s", log)
		}
		records = append(records, test)
	}
	slices.SortFunc(records, func(a, b result.Test) int { return a.Steps[0].ActedAt.Compare(b.Steps[0].ActedAt) })
	busyUntil := map[string]time.Time{}
	for _, test := range records {
		if test.Steps[0].ActedAt.Before(busyUntil[test.Device]) {
			t.Errorf("two sessions shared %s", test.Device)
		}
		busyUntil[test.Device] = test.Steps[len(test.Steps)-1].ActedAt
	}
	if len(records) != 6 || len(busyUntil) != 2 {
		t.Errorf("%d sessions ran on %d phones", len(records), len(busyUntil))
	}
}

func (l *lab) iPhone(t *testing.T) { passes(t, l.journey(t, l.far, "ios")) }

func (l *lab) uploadThenConnect(t *testing.T) {
	const app = "io.appium.android.apis"
	path := demos.Path("android-apidemos", "apks", "ApiDemos-debug.apk")
	apk := must(os.Open(path))
	defer apk.Close()
	used := l.record(t, passes(t, l.script(t, l.far, "tapfarm://"+must(l.UploadApp(t.Context(), apk))))).Device

	cmd := proc.Command(t.Context(), l.program, "connect", used, "--farm", l.far)
	cmd.Env, cmd.Stderr = append(os.Environ(), "TAPFARM_TOKEN="+l.token), t.Output()
	connect, line := begun(t, cmd)
	desk, serial := testrig.Android(t, "", testrig.Phones(0)), line[strings.LastIndex(line, " ")+1:]
	adb := func(args ...string) string {
		return must(desk.ADB(t.Context(), append([]string{"-s", serial}, args...)...))
	}
	adb("connect", serial)
	adb("wait-for-device")
	if apps := adb("shell", "pm", "list", "packages"); !strings.Contains(apps, testrig.App) || strings.Contains(apps, app) {
		t.Errorf("after the session the phone has:\n%s", apps)
	}
	if adb("install", path); !strings.Contains(adb("shell", "pm", "list", "packages"), app) {
		t.Error("adb install did not install")
	}
	check(cmd.Process.Signal(os.Interrupt))
	if <-connect.Done(); len(l.free(t)) != 3 {
		t.Error("Ctrl-C did not give the phone back")
	}
}

func (l *lab) remoteControl(t *testing.T) {
	key := l.free(t)[0].Key
	_, release, err := l.Hold(t.Context(), key)
	check(err)
	defer release()
	chat := proc.Command(t.Context(), l.program, "chat", "--farm", l.far, "--device", key, "--app", testrig.App)
	chat.Dir, chat.Env = t.TempDir(), append(os.Environ(), "TAPFARM_TOKEN="+l.token)
	chat.Stdin = strings.NewReader("Type \"far@example.com\" into Email\n/screen\n")
	if said := passes(t, chat); strings.Count(said, "far@example.com") < 2 {
		t.Errorf("the screen lacks what chat typed:\n%s", said)
	}
	l.sees(t, key, false)
}

// sees wants a phone's picture, and if asked a frame of its video.
func (l *lab) sees(t *testing.T, key string, video bool) {
	picture := must(l.Screenshot(t.Context(), key))
	defer picture.Close()
	must(png.Decode(picture))
	if video {
		stream := must(l.Screen(t.Context(), key))
		defer stream.Close()
		frames := bufio.NewReader(stream)
		for line := ""; !strings.HasPrefix(line, "Content-Length"); {
			line = must(frames.ReadString('\n'))
		}
		must(frames.ReadString('\n'))
		must(jpeg.Decode(frames))
	}
}

func (l *lab) killedClient(t *testing.T) {
	cmd := l.script(t, l.far, "stay")
	_, job := begun(t, cmd)
	all := must(l.Devices(t.Context()))
	l.sees(t, all[slices.IndexFunc(all, func(d api.Device) bool { return d.Job == job })].Key, true)
	check(cmd.Process.Kill())
	if test := l.record(t, job); !strings.Contains(test.Error, "newCommandTimeout") || len(l.free(t)) != 3 {
		t.Errorf("the session ended with %q, and %d phones are free", test.Error, len(l.free(t)))
	}
}

func (l *lab) killedAgent(t *testing.T) {
	script, job := begun(t, l.script(t, l.far, "stay"))
	l.order(t, "kill")
	if <-script.Done(); script.Err() == nil {
		t.Error("the script was not told")
	}
	test := l.record(t, job)
	if test.Verdict != result.Error || !strings.Contains(test.Error, "stopped answering") {
		t.Errorf("the session ended as %s: %s", test.Verdict, test.Error)
	}
	l.order(t, "start")
	eventually(t, "its phone is free", func() bool { return len(l.free(t)) == 3 })
	var scripts sync.WaitGroup
	for range 2 {
		scripts.Go(func() { passes(t, l.script(t, l.far, "sign-in")) })
	}
	scripts.Wait()
}
