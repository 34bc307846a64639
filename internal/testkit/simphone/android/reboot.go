package android

import (
	"context"
	"crypto/rand"
	"io"
)

// reboot ends the app and the UiAutomator2 server, and starts a new boot. The phone stays connected, which a real one does not.
func (d *Device) reboot(ctx context.Context, _ io.ReadWriter) {
	if d.Receive(ctx, "reboot") != nil {
		return
	}
	d.replaceServer(nil)
	_ = d.Stop(ctx, d.State(ctx).Running)
	d.locked(func() { d.helper = false })
	d.WriteFile("/proc/sys/kernel/random/boot_id", []byte(rand.Text()+"\n"))
}
