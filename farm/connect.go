package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/localonly"
)

// ConnectOptions configure Connect.
type ConnectOptions struct {
	// Device is a key, or an id or name that one Android device has.
	Device string
	Listen string
	// Log hears of waits and of connections that failed.
	Log io.Writer
	// Ready is told the address for `adb connect`.
	Ready func(device api.Device, address string)
}

// Connect holds an Android device and serves `adb connect` for it, until ctx ends. If the hold ends first, it returns api.ErrHoldEnded.
func Connect(ctx context.Context, client *api.Client, options ConnectOptions) error {
	if _, _, err := net.SplitHostPort(options.Listen); err != nil || !localonly.IsLoopback(options.Listen) {
		return fault.Refused("--listen must be a port on loopback, such as 127.0.0.1:5600").Remedy("Whoever reaches that port has the phone's shell.")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return fault.Refused("%w", err).Remedy("Choose another --listen.")
	}
	defer listener.Close()
	device, err := androidDevice(ctx, client, options.Device)
	if err != nil {
		return Explain(err)
	}
	held, release, err := client.Hold(ctx, device.Key)
	if err != nil {
		return Explain(err)
	}
	defer release()
	reservation, err := client.Use(held, device.Key)
	if err != nil {
		return Explain(err)
	}
	if device.Job != "" {
		fmt.Fprintf(options.Log, "Waiting for %s to finish a test\n", device.Name)
	}
	dial := func(ctx context.Context) (net.Conn, error) { return client.ADB(ctx, device.Key, reservation.ID) }
	serving, stop := context.WithCancel(held)
	var relays sync.WaitGroup
	defer relays.Wait()
	defer listener.Close()
	defer stop()
	err = whileReachable(serving, dial, options.Log, sync.OnceFunc(func() {
		relays.Go(func() { relayADB(serving, listener, dial, options.Log) })
		options.Ready(device, listener.Addr().String())
	}))
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being stopped is how it ends
	}
	return err
}

func androidDevice(ctx context.Context, client *api.Client, name string) (api.Device, error) {
	all, err := client.Devices(ctx)
	if err != nil {
		return api.Device{}, err
	}
	named := slices.DeleteFunc(slices.Clone(all), func(d api.Device) bool { return d.Key != name && d.ID != name && !strings.EqualFold(d.Name, name) })
	if len(named) == 1 && named[0].Platform == devices.Android {
		return named[0], nil
	}
	keys := ""
	for _, d := range all {
		if d.Platform == devices.Android {
			keys += fmt.Sprintf("\n  %s  %s, Android %s, on %s", d.Key, d.Name, d.OSVersion, d.AgentName)
		}
	}
	return api.Device{}, fault.Refused("%q does not name one Android device of the farm", name).Remedy("Its Android devices are:%s", cmp.Or(keys, " none"))
}

// whileReachable keeps one silent stream to the phone, whose end tells at once that the hold may be over.
// It outlasts a restart of the server, the agent or the phone.
func whileReachable(ctx context.Context, dial func(context.Context) (net.Conn, error), log io.Writer, reached func()) error {
	for began, told := false, false; ; {
		conn, err := dial(ctx)
		switch {
		case err == nil:
			began, told = true, false
			reached()
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		case ctx.Err() != nil, api.Status(err) == http.StatusConflict:
			return api.ErrHoldEnded
		case !api.Temporary(err) && (!began || api.Status(err) != http.StatusForbidden): // which is also a phone that is away
			return Explain(err)
		case !told:
			told = true
			fmt.Fprintf(log, "Trying again: %v\n", err)
		}
		wait := 50 * time.Millisecond
		if err != nil {
			wait = time.Second
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func relayADB(ctx context.Context, listener net.Listener, dial func(context.Context) (net.Conn, error), log io.Writer) {
	var relays sync.WaitGroup
	defer relays.Wait()
	for {
		local, err := listener.Accept()
		if err != nil {
			return
		}
		relays.Go(func() {
			defer local.Close()
			if phone, err := dial(ctx); err == nil {
				tunnel.Join(ctx, local, phone)
			} else if !errors.Is(err, context.Canceled) {
				fmt.Fprintf(log, "adb could not be connected: %v\n", err)
			}
		})
	}
}
