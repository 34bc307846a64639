//go:build unix

package ios

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
)

// The lines are those that go-ios 1.2.0's source logs. Its failures here need a phone and Apple's servers.
func TestWhyGoIOSFailedIsNamed(t *testing.T) {
	t.Setenv("TAPFARM_CACHE_DIR", t.TempDir())
	if err := os.MkdirAll(filepath.Dir(goIOSProgram()), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ version, logged, exit, remedy string }{
		{"26.2", `{"level":"ERROR","msg":"error mounting image","err":"MountImage: failed to get signature from Apple: unexpected status in response 94"}`, "0", "1.2.1"},
		{"26.2", `{"level":"ERROR","msg":"failed downloading image","err":"no such host"}`, "0", "needs the internet"},
		{"26.2", `panic: runtime error: invalid memory address`, "2", "not mounted"},
		{"16.7", `{"level":"WARN","msg":"there is already a developer image mounted"}`, "0", "1.3.0"},
		{"26.2", `{"level":"INFO","msg":"success mounting image"}`, "0", "must be signed"},
	} {
		if err := os.WriteFile(goIOSProgram(), []byte("#!/bin/sh\necho '"+c.logged+"' >&2\nexit "+c.exit), 0o755); err != nil {
			t.Fatal(err)
		}
		device := handset.Device{ID: "PHONE", OSVersion: c.version}
		err := New(handset.Host{}).iphone(device, leases.Entry{}).run(t.Context(), time.Minute, nil, "image", "auto")
		if remedy := agentRemedy(device, err); !strings.Contains(remedy, c.remedy) {
			t.Errorf("after %s: %v, with the remedy %q", c.logged, err, remedy)
		}
		if known, classed := errors.AsType[*fault.Error](err); err != nil && (!classed || known.Code != fault.ExitEnvironment) {
			t.Errorf("%v would be laid on the app", err)
		}
	}
}
