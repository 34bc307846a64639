package devices

import (
	"context"
	"net"

	"tapfarm/devices/android"
)

// ShareADB returns a function that serves one `adb connect` with an Android device, until it hangs up or ctx ends.
// The other side reaches that device alone. The caller sees to it that the device is leased.
func (m *Manager) ShareADB(ctx context.Context, id string) (serve func(net.Conn), _ error) {
	return m.platforms[Android].(*android.Platform).Share(ctx, id)
}
