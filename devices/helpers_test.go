//go:build unix

package devices_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// generous is for answers that will come, on a machine that may be very busy.
const generous = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails expects an error whose text or remedy holds want.
func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error()+" "+fault.Hint(err), want) {
		t.Errorf("got %v (%s), want an error about %q", err, fault.Hint(err), want)
	}
}

func unsupported(t *testing.T, err error, what string) {
	t.Helper()
	if cannot, ok := errors.AsType[*screen.UnsupportedError](err); !ok || !strings.Contains(cannot.What, what) {
		t.Errorf("got %v, want to be told that the device cannot %s", err, what)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(generous); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("never came true: %s", what)
		}
	}
}

func answers(agentURL string) bool {
	response, err := http.Get(agentURL + "/status")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// site is an app for simulated phones.
func site(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><p>Hello")
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func closedPort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// options never lead to this machine's own adb server, usbmuxd or go-ios agent.
func options(t testing.TB, env ...string) devices.Options {
	nowhere := []string{
		"ADB_SERVER_SOCKET=", "ANDROID_SERIAL=", "ANDROID_ADB_SERVER_PORT=0",
		"USBMUXD_SOCKET_ADDRESS=" + filepath.Join(t.TempDir(), "none"), "GO_IOS_AGENT_PORT=" + closedPort(),
	}
	return devices.Options{Env: append(nowhere, env...), StateDir: t.TempDir(), Patience: generous}
}

func acquire(t *testing.T, manager *devices.Manager, selector devices.Selector) *devices.Lease {
	t.Helper()
	lease, err := manager.AcquireAny(t.Context(), selector)
	check(t, err)
	t.Cleanup(func() { check(t, lease.Release(context.Background())) })
	return lease
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

func read(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

func infoPlist(id, platform string) string {
	return `<plist><dict><key>CFBundleIdentifier</key><string>` + id + `</string>` +
		`<key>CFBundleSupportedPlatforms</key><array><string>` + platform + `</string></array></dict></plist>`
}
