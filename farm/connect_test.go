package farm_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

func TestADBWorksThroughConnectUntilTheHoldEnds(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	eventually := func(what string, holds func() bool) {
		t.Helper()
		for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("timed out waiting until %s", what)
			}
		}
	}
	ctx, lab, desk := t.Context(), testrig.Android(t, "about:blank"), testrig.Android(t, "", testrig.Phones(0))
	lab.Env.Set(t)
	testrig.IOS(t, "", testrig.Phones(0)).Env.Set(t)
	demos := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	check(demos.Install(ctx, os.Stderr))

	var running sync.WaitGroup
	data, ready, ended := t.TempDir(), make(chan string, 1), make(chan error, 2)
	t.Cleanup(running.Wait)
	await := func() string {
		t.Helper()
		select {
		case address := <-ready:
			return address
		case err := <-ended:
			t.Fatalf("it ended before it was ready: %v", err)
			return ""
		}
	}
	running.Go(func() {
		ended <- farm.Serve(ctx, farm.ServeOptions{Storage: farm.Storage{Data: data}, Listen: "127.0.0.1:0", Ready: func(url string) { ready <- url }})
	})
	client, err := api.NewClient(await(), "")
	check(err)
	defer client.Close()
	phone := func() api.Device {
		all, _ := client.Devices(ctx)
		for _, device := range all {
			if device.ID == lab.Phones[0].Serial {
				return device
			}
		}
		return api.Device{}
	}
	eventually("the phone is listed", func() bool { return phone().State == api.Ready })
	key := phone().Key
	connect := func(ctx context.Context, device, listen string) error {
		return farm.Connect(ctx, client, farm.ConnectOptions{Device: device, Listen: listen, Log: io.Discard, Ready: func(_ api.Device, address string) { ready <- address }})
	}
	if err := connect(ctx, "browser-1", "127.0.0.1:0"); err == nil || !strings.Contains(err.Error(), "one Android device") {
		t.Errorf("connecting to a browser gave %v", err)
	}
	if _, err := client.ADB(ctx, key, ""); api.Status(err) != 409 {
		t.Errorf("adb with no hold gave %v", err)
	}

	running.Go(func() { ended <- connect(ctx, key, "127.0.0.1:0") })
	serial := await()
	expect := func(want string, args ...string) {
		t.Helper()
		if out, _ := desk.ADB(ctx, append([]string{"-s", serial}, args...)...); !strings.Contains(out, want) {
			t.Errorf("adb %s: %q lacks %q", args, out, want)
		}
	}
	const app = "io.appium.android.apis"
	expect("connected to", "connect", serial)
	expect("", "wait-for-device")
	expect("Success", "install", demos.Path("android-apidemos", "apks", "ApiDemos-debug.apk"))
	expect(app, "shell", "pm", "list", "packages")

	// The agent's own adb server may connect too. A run there can use the port, and no agent offers it.
	_, err = lab.ADB(ctx, "connect", serial)
	check(err)
	local := devices.NewManager(devices.Options{})
	lease, err := local.AcquireAny(ctx, devices.Selector{ID: serial})
	check(err)
	check(lease.Release(ctx))
	other, err := machine.Open(t.TempDir(), false, slog.New(slog.DiscardHandler))
	check(err)
	defer other.Close(ctx)
	isNotOffered := func(state string) {
		t.Helper()
		eventually("adb lists the port as "+state, func() bool {
			found, _ := local.Matching(ctx, devices.Selector{ID: serial})
			return len(found) == 1 && found[0].State == state
		})
		if offered := other.Devices(ctx); len(offered) != 2 || offered[0].ID != lab.Phones[0].Serial {
			t.Errorf("with a port that is %s, an agent offers %+v", state, offered)
		}
	}
	isNotOffered("ready")

	check(client.Unreserve(ctx, key))
	if err := <-ended; !errors.Is(err, api.ErrHoldEnded) {
		t.Errorf("the end of the hold gave %v", err)
	}
	if conn, err := new(net.Dialer).DialContext(ctx, "tcp", serial); err == nil {
		t.Errorf("the port is still open: %v", conn.Close())
	}
	isNotOffered("offline")
	_, err = lab.ADB(ctx, "disconnect", serial)
	check(err)
	eventually("the holder's app is gone", func() bool {
		apps, err := lab.ADB(ctx, "shell", "pm", "list", "packages")
		return err == nil && !strings.Contains(apps, app)
	})

	interrupted, interrupt := context.WithCancel(ctx)
	running.Go(func() { ended <- connect(interrupted, key, "127.0.0.1:0") })
	await()
	interrupt()
	if check(<-ended); phone().Reservation != nil {
		t.Error("Ctrl-C left the phone reserved")
	}
}
