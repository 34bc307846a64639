package android

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
)

func (p *phone) Battery(ctx context.Context) (int, error) {
	answer, err := p.try(ctx, "dumpsys", "battery")
	for _, match := range batteryLine.FindAllStringSubmatch(answer, -1) {
		if match[1] == "level" && !strings.Contains(answer, "present: false") {
			return strconv.Atoi(match[2])
		}
	}
	return 0, err
}

func (p *phone) Screenshot(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	out, err := p.platform.client.Shell(ctx, p.device.ID, "screencap", "-p")
	// A phone with two displays prints a warning first.
	png := []byte(out)
	return png[max(0, bytes.Index(png, []byte("\x89PNG"))):], err
}

func (p *phone) DialScreen(ctx context.Context) (net.Conn, error) {
	return p.platform.client.Dial(ctx, p.device.ID, "tcp:7810")
}

// Reboot goes by the boot's id, since the phone still answers for a moment after it has agreed.
func (p *phone) Reboot(ctx context.Context) error {
	before, err := p.Identity(ctx)
	if err != nil {
		return err
	}
	conn, err := p.platform.client.Dial(ctx, p.device.ID, "reboot:")
	if err != nil {
		return fmt.Errorf("restarting %s: %w", p.device.Name, err)
	}
	_ = conn.SetDeadline(time.Now().Add(commandTimeout))
	_, _ = io.Copy(io.Discard, conn) // it ends as the phone goes down
	_ = conn.Close()
	gone := false
	err = handset.Poll(ctx, time.Second, func() (bool, error) {
		boot, away := p.Identity(ctx)
		gone = gone || away != nil || boot != before
		booted, _ := p.try(ctx, "getprop", "sys.boot_completed")
		return gone && booted == "1", nil
	})
	if err != nil {
		return fmt.Errorf("%s did not come back from its restart: %w", p.device.Name, err)
	}
	return nil
}
