//go:build unix

package devices_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// TestMain lets the test program stand in for another tapfarm process.
func TestMain(m *testing.M) {
	if role := os.Getenv("LEASE_ROLE"); role != "" {
		otherProcess(role, os.Getenv("LEASE_STATE"))
		return
	}
	m.Run()
}

func otherProcess(role, state string) {
	ctx := context.Background()
	manager := devices.NewManager(devices.Options{StateDir: state, Holder: "the nightly", Patience: generous})
	for range 3 {
		lease := must(manager.AcquireAny(ctx, anAndroid))
		if role == "hold" {
			must(0, lease.SetDarkMode(ctx, true))
			fmt.Println("holding")
			must(io.ReadAll(os.Stdin))
			return
		}
		marker := filepath.Join(state, "in use")
		must(0, os.Mkdir(marker, 0o755)) // fails if another process has the device
		must(0, errors.Join(lease.Check(ctx), lease.SetDarkMode(ctx, true), os.Remove(marker), lease.Release(ctx)))
	}
}

func spawn(t *testing.T, options devices.Options, role string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()))
	cmd.Env = append(append(os.Environ(), options.Env...), "LEASE_ROLE="+role, "LEASE_STATE="+options.StateDir)
	cmd.Stderr = os.Stderr
	return cmd
}

func settingsOf(t *testing.T, rig *testrig.AndroidRig) string {
	return strings.Join(strings.Fields(must(rig.ADB(t.Context(), "shell",
		"settings get global window_animation_scale; settings get global animator_duration_scale; cmd uimode night"))), " ")
}

const ownersSettings = "1.0 null Night mode: no"

func TestTwoProcessesNeverShareADevice(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	var processes []*exec.Cmd
	for range 3 {
		cmd := spawn(t, options, "share")
		check(t, cmd.Start())
		processes = append(processes, cmd)
	}
	for _, cmd := range processes {
		check(t, cmd.Wait())
	}
	if got := settingsOf(t, rig); got != ownersSettings {
		t.Errorf("left with %q", got)
	}
}

func TestALeaseDiesWithItsHolderAndTheNextOneTidiesUp(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	manager, holder := devices.NewManager(options), spawn(t, options, "hold")
	must(holder.StdinPipe())
	said := bufio.NewReader(must(holder.StdoutPipe()))
	check(t, holder.Start())
	must(said.ReadString('\n'))

	device := stateOf(t, manager, rig.Phones[0].Serial)
	if _, err := manager.Acquire(t.Context(), device); !errors.Is(err, devices.ErrBusy) || !strings.Contains(device.Holder, "the nightly") {
		t.Errorf("while it is held by %q: %v", device.Holder, err)
	}
	check(t, holder.Process.Kill())
	fails(t, holder.Wait(), "killed")
	if device = stateOf(t, manager, device.ID); device.Holder != "" {
		t.Errorf("still held by %q", device.Holder)
	}
	lease := must(manager.Acquire(t.Context(), device))
	during := settingsOf(t, rig)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	check(t, lease.Release(ended))
	if after := settingsOf(t, rig); during != "0 0 Night mode: no" || after != ownersSettings {
		t.Errorf("during the lease %q, after it %q", during, after)
	}
}

func TestALostDeviceIsReleasedAndTidiedWhenItReturns(t *testing.T) {
	rig, options := android(t, testrig.Faults{})
	manager := devices.NewManager(options)
	lease := acquire(t, manager, anAndroid)
	check(t, lease.Reverse(t.Context(), 8080))
	rig.Phones[0].Unplug()
	if err := lease.Reset(t.Context(), testrig.App); !errors.Is(err, screen.ErrDeviceLost) {
		t.Errorf("got %v", err)
	}
	check(t, lease.Release(t.Context()))
	rig.Phones[0].Replug(t)
	check(t, acquire(t, manager, anAndroid).Release(t.Context()))
	if got := settingsOf(t, rig) + must(rig.ADB(t.Context(), "reverse", "--list")); got != ownersSettings {
		t.Errorf("left with %q", got)
	}
}

func TestLeasesGoByTheDeviceAndNotItsSerial(t *testing.T) {
	first, options := android(t, testrig.Faults{})
	second, elsewhere := android(t)
	elsewhere.StateDir = options.StateDir
	phone := first.Phones[0]
	must(second.ADB(t.Context(), "connect", phone.Serial))
	other := devices.NewManager(elsewhere)
	eventually(t, "the second server has the phone", func() bool { return stateOf(t, other, phone.Serial).Ready() })

	device := acquire(t, devices.NewManager(options), anAndroid).Device
	if _, err := other.Acquire(t.Context(), device); !errors.Is(err, devices.ErrBusy) {
		t.Errorf("one phone through two servers: %v", err)
	}
	phone.Override("cat /proc/sys/kernel/random/boot_id", testrig.Answer{Output: "another phone with the same serial\n"})
	check(t, must(other.Acquire(t.Context(), device)).Release(t.Context()))
}
