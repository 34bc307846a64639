package agent

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/tunnel"
)

// keepTunnel lets the servers reach this agent's services until ctx ends.
func (a *Agent) keepTunnel(ctx context.Context) {
	const shortest, longest = 50 * time.Millisecond, 2 * time.Second
	for wait, warned := shortest, false; ; wait = min(2*wait, longest) {
		conn, err := a.Client.Tunnel(ctx)
		if err == nil {
			opened := time.Now()
			_ = tunnel.Serve(ctx, conn, a.serve)
			if warned = false; time.Since(opened) > longest {
				wait = shortest
			}
		} else if wait == longest && !warned && ctx.Err() == nil && a.Status().Connected && api.Status(err) != http.StatusUnauthorized {
			warned = true
			a.Log.Warn("the farm takes no WebSocket from here; jobs run, but remote control, connect and the hub do not", "error", err)
		}
		if !pause(ctx, wait) {
			return
		}
	}
}

func (a *Agent) serve(ctx context.Context, r tunnel.Request) (func(net.Conn), error) {
	service := a.Services[r.Service]
	if service == nil {
		return nil, fmt.Errorf("this agent does not offer %q: its owner has not turned that on in agent.yaml", r.Service)
	}
	if device, _, _ := a.device(r.Device); device.ID == "" {
		return nil, fmt.Errorf("this agent no longer has the device %q", r.Device)
	}
	return service(ctx, r)
}
