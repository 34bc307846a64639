// Package lab_test uses simulated phones by hand, through a real server, agent, adb, Appium and browser.
package lab_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/cli"
	"tapfarm/internal/testkit/testrig"
)

const (
	patience = 3 * time.Minute
	// asProgram makes the test's binary be tapfarm.
	asProgram = "LAB_AS_TAPFARM"
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main()
		return
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// app is the page that the phones show. did() tells the test what it really got.
type app struct {
	url     string
	mu      sync.Mutex
	effects []string
}

func serveApp(t testing.TB, body string) *app {
	a := &app{}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Demo</title><style>body { margin: 0; font: 18px sans-serif; background: #fff }
				button, input { display: block; box-sizing: border-box; width: 100%; height: 56px; font: inherit }</style>
				<script>const did = (what) => fetch('/did', {method: 'POST', body: what}); did('at ' + location.pathname)</script><body>`+body)
			return
		}
		effect := must(io.ReadAll(r.Body))
		a.mu.Lock()
		defer a.mu.Unlock()
		a.effects = append(a.effects, string(effect))
	}))
	t.Cleanup(site.Close)
	a.url = site.URL
	return a
}

// gets waits for an effect, and forgets those so far.
func (a *app) gets(t testing.TB, effect string) {
	t.Helper()
	eventually(t, "the app gets "+effect, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		got := slices.Contains(a.effects, effect)
		if got {
			a.effects = nil
		}
		return got
	})
}

// lab is a farm with tokens, whose one agent has the phones.
type lab struct {
	testing.TB
	dir, url      string
	phones        testrig.Env
	tokens        map[string]string // by name
	server, agent *exec.Cmd
	stopAgent     func()
}

// newLab has a machine with those phones, and no farm yet.
func newLab(t testing.TB, phones testrig.Env) *lab {
	l := &lab{TB: t, dir: t.TempDir(), tokens: map[string]string{}}
	l.phones = append(testrig.Env{"USBMUXD_SOCKET_ADDRESS=" + filepath.Join(l.dir, "none.sock")}, phones...)
	return l
}

func (l *lab) startFarm(policy string) {
	for name, scope := range map[string]string{"boss": "admin", "alice": "submit", "bob": "submit"} {
		l.tokens[name] = strings.TrimSpace(string(must(l.command(nil, "token", "create", name, "--scope", scope, "--data", "data").Output())))
	}
	l.server, _ = l.start("server", nil, "serve", "--listen", "127.0.0.1:0", "--data", "data", "--require-tokens", "--no-local-agent", "--lease", "12s")
	l.url = l.printed("server", `at (\S+)\n`)
	code := must(l.client("boss").NewPairingCode(l.Context())).Code
	must(proc.Output(l.command(nil, "pair", code, "--server", l.url, "--name", "lab-1", "--dir", "agent")))
	l.write("agent/agent.yaml", policy)
	l.startAgent()
}

func (l *lab) startAgent() {
	l.agent, l.stopAgent = l.start("agent", l.phones, "start", "--dir", "agent")
	l.printed("agent", "(connected)")
}

func (l *lab) write(name, text string) {
	check(l, os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o600))
}

func (l *lab) command(env []string, args ...string) *exec.Cmd {
	cmd := proc.Command(context.WithoutCancel(l.Context()), must(os.Executable()), args...)
	cmd.Dir, cmd.Env = l.dir, slices.Concat(os.Environ(), []string{asProgram + "=1"}, env)
	return cmd
}

func (l *lab) start(name string, env []string, args ...string) (_ *exec.Cmd, stop func()) {
	cmd, log := l.command(env, args...), must(os.Create(filepath.Join(l.dir, name+".log")))
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	service := must(proc.Start(cmd))
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt) // it may have been killed
		select {
		case <-service.Done():
		case <-time.After(time.Minute):
		}
		if service.Stop(); l.Failed() {
			l.Logf("%s:\n%s", name, must(os.ReadFile(log.Name())))
		}
	})
	l.Cleanup(stop)
	return cmd, stop
}

// printed waits for a program to print the pattern, and returns its group.
func (l *lab) printed(name, pattern string) (group string) {
	eventually(l, name+" prints "+pattern, func() bool {
		match := regexp.MustCompile(pattern).FindSubmatch(must(os.ReadFile(filepath.Join(l.dir, name+".log"))))
		if match != nil {
			group = string(match[1])
		}
		return match != nil
	})
	return group
}

func (l *lab) client(name string) *api.Client {
	client := must(api.NewClient(l.url, l.tokens[name]))
	l.Cleanup(client.Close)
	return client
}

// device waits for the platform's phone to be as wanted.
func (l *lab) device(platform, what string, wanted func(api.Device) bool) (device api.Device) {
	l.Helper()
	boss := l.client("boss")
	eventually(l, "the phone is "+what, func() bool {
		return slices.ContainsFunc(must(boss.Devices(l.Context())), func(d api.Device) bool {
			device = d
			return d.Platform == platform && wanted(d)
		})
	})
	return device
}

func free(d api.Device) bool { return d.State == api.Ready && d.Reservation == nil }

// tapfarm runs a command with --farm, as someone who has no phone of their own.
func (l *lab) tapfarm(name, input string, args ...string) string {
	cmd := l.command([]string{"TAPFARM_TOKEN=" + l.tokens[name]}, append(args, "--farm", l.url)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return fmt.Sprint(string(out), "error: ", err)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
