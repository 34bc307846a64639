package phone

import (
	"context"
	"maps"

	"tapfarm/appium"
	"tapfarm/devices"
)

// Relay starts a session for someone else's script on a leased device. Close it before releasing the lease.
func (p *Pool) Relay(ctx context.Context, lease *devices.Lease, capabilities map[string]any) (*appium.Relay, error) {
	link, err := lease.Link(ctx)
	if err != nil {
		return nil, setAside(ctx, lease, err)
	}
	target := targetOf(lease.Device, link)
	maps.Copy(target.Capabilities, capabilities)
	server, err := p.server(ctx, target.Platform, link.Env)
	if err != nil {
		return nil, err
	}
	// A failure here may be the script's own, such as a wrong activity, so it sets no device aside.
	return appium.OpenRelay(ctx, server, target)
}
