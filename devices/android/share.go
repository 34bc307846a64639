package android

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strings"

	"tapfarm/devices/adbtransport"
	"tapfarm/devices/internal/adb"
)

// onDevice are the services that begin and end on the device. The adb server would take any "host" request as its own,
// "reverse:" opens its machine's ports, and others (tcpip, root, remount, a reboot into the bootloader) outlast the user.
var onDevice = regexp.MustCompile(`^(shell[,:]|(exec|abb|abb_exec|sync|framebuffer|localabstract|localreserved|localfilesystem):|` +
	`((tcp|jdwp):\d+|jdwp|track-jdwp|track-app|reboot:)$)`)

// passedFeatures are those of services, which pass through unread. One of the transport, such as delayed_ack, cannot.
var passedFeatures = []string{
	"shell_v2", "cmd", "stat_v2", "ls_v2", "fixed_push_mkdir", "fixed_push_symlink_timestamp", "apex", "abb", "abb_exec", "track_app", "app_info",
	"sendrecv_v2", "sendrecv_v2_brotli", "sendrecv_v2_lz4", "sendrecv_v2_zstd", "sendrecv_v2_dry_run_send",
}

// sharedMark begins a shared device's name in `adb devices -l`, which shows it even when the device has gone offline.
const sharedMark = "tapfarm-connect."

var notInBanner = regexp.MustCompile(`[^\w .+()-]`)

// Share returns a function that plays the device to another adb server, until that hangs up or ctx ends.
// Every service goes through this machine's adb server, so the device may be on USB, on the network or an emulator.
func (p *Platform) Share(ctx context.Context, serial string) (serve func(net.Conn), _ error) {
	if p.err != nil {
		return nil, p.err
	}
	asking, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	features, err := p.client.Features(asking, serial)
	if err != nil {
		return nil, err
	}
	banner := "device::"
	for _, name := range []string{"ro.product.name", "ro.product.model", "ro.product.device"} {
		value, err := p.client.Shell(asking, serial, "getprop", name)
		if err != nil {
			return nil, err
		}
		if name == "ro.product.device" {
			value = sharedMark + value
		}
		banner += fmt.Sprintf("%s=%.100s;", name, notInBanner.ReplaceAllString(value, ""))
	}
	banner += "features=" + strings.Join(slices.DeleteFunc(features, func(name string) bool { return !slices.Contains(passedFeatures, name) }), ",")
	return func(conn net.Conn) { adbtransport.Serve(ctx, conn, shared{p.client, serial, banner}) }, nil
}

type shared struct {
	client         adb.Client
	serial, banner string
}

func (s shared) Greet() (adbtransport.Greeting, string) { return adbtransport.Welcome, s.banner }

func (s shared) Open(ctx context.Context, name string) adbtransport.Service {
	if strings.HasPrefix(name, "reverse:") { // the one refusal that adb can show a reason for
		return func(_ context.Context, stream io.ReadWriter) {
			const why = "a farm's phone has no reverse ports"
			fmt.Fprintf(stream, "FAIL%04x%s", len(why), why)
		}
	}
	if !onDevice.MatchString(name) {
		return nil
	}
	device, err := s.client.Dial(ctx, s.serial, name)
	if err != nil {
		return nil
	}
	return func(_ context.Context, stream io.ReadWriter) {
		defer device.Close()
		sent := make(chan struct{})
		go func() {
			defer close(sent)
			if _, err := io.Copy(device, stream); err == nil { // or else the device has ended, and its last words are still to be read
				_ = device.Close()
			}
		}()
		// Each packet waits for an answer from far away, so a large one is faster.
		if _, err := io.CopyBuffer(stream, device, make([]byte, 256<<10)); errors.Is(err, io.ErrClosedPipe) {
			<-sent // the host has closed the stream, and what it wrote before that must arrive
		}
	}
}
