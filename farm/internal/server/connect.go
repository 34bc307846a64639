package server

import (
	"context"
	"net"

	"github.com/danielgtaylor/huma/v2"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/tunnel"
)

func (s *server) connectRoute() {
	route(s, endpoint{"connect-adb", "GET", "/api/v1/devices/{key}/adb", api.ScopeSubmit, "Speak adb's transport protocol with a held Android device"},
		func(ctx context.Context, in *struct {
			KeyInput
			Reservation string `query:"reservation" maxLength:"64" doc:"Its id. A 409 then says that it has ended, even if another has begun"`
		}) (*huma.StreamResponse, error) {
			// The request's context ends when this handler has answered, and that ends the hold's too.
			device, ctx, done, err := s.holding(ctx, in.Key)
			if err != nil {
				return nil, err
			}
			phone, err := s.openADB(ctx, device, in.Reservation)
			if err != nil {
				done()
				return nil, err
			}
			return s.socket(ctx, func(ctx context.Context, conn net.Conn) { tunnel.Join(ctx, conn, phone) }), nil
		}, upgrades)
}

func (s *server) openADB(ctx context.Context, device api.Device, reservation string) (net.Conn, error) {
	if device.Platform != devices.Android {
		return nil, huma.Error422UnprocessableEntity("adb works only with Android devices, and this one is " + device.Platform)
	} else if reservation != "" && reservation != device.Reservation.ID {
		return nil, huma.Error409Conflict("that reservation has ended")
	}
	return s.Tunnels.Open(ctx, device.Agent, tunnel.Request{Service: tunnel.Connect, Device: device.ID, Hold: device.Reservation.ID})
}
