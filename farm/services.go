package farm

import (
	"context"
	"net"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/hold"
	"tapfarm/farm/internal/hub"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/tunnel"
)

// offerToOthers adds the hub and connect to an agent, if its owner has turned them on.
func offerToOthers(options *agent.Options, m *machine.Machine, holds *hold.Holds) {
	if options.Services == nil {
		options.Services = map[string]tunnel.Service{}
	}
	if m.Policy.Hub {
		sessions := hub.NewSessions(m)
		options.Kinds[api.KindWebDriver], options.Services[hub.Service] = sessions, sessions.Service()
	}
	if m.Policy.Connect {
		options.Services[tunnel.Connect] = func(ctx context.Context, r tunnel.Request) (func(net.Conn), error) {
			ctx, err := holds.Enter(ctx, r.Device, r.Hold)
			if err != nil {
				return nil, err
			}
			return m.Drivers.Devices.ShareADB(ctx, r.Device)
		}
	}
}
