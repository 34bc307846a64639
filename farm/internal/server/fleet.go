package server

import (
	"context"

	"tapfarm/farm/api"
)

type idInput struct {
	ID string `path:"id"`
}

func (s *server) fleetRoutes() {
	route(s, endpoint{"list-devices", "GET", "/api/v1/devices", api.ScopeRead, "List the devices of all agents"},
		func(context.Context, *none) (*reply[[]api.Device], error) { return replied(s.Queue.Devices(), nil) })
	route(s, endpoint{"reserve-device", "PUT", "/api/v1/devices/{key}/reservation", api.ScopeSubmit, "Keep a device for a person"},
		func(ctx context.Context, in *struct {
			Key  string `path:"key"`
			Body api.ReservationRequest
		}) (*reply[api.Reservation], error) {
			return replied(s.Queue.Reserve(ctx, caller(ctx), in.Key, in.Body))
		})
	route(s, endpoint{"unreserve-device", "DELETE", "/api/v1/devices/{key}/reservation", api.ScopeSubmit, "Give a reserved device back"},
		func(ctx context.Context, in *struct {
			Key string `path:"key"`
		}) (*none, error) {
			return nil, s.Queue.Unreserve(ctx, caller(ctx), in.Key)
		})
	route(s, endpoint{"list-agents", "GET", "/api/v1/agents", api.ScopeRead, "List the paired agents"},
		func(context.Context, *none) (*reply[[]api.Agent], error) { return replied(s.Queue.Agents(), nil) })
	route(s, endpoint{"drain-agent", "PUT", "/api/v1/agents/{id}/drain", api.ScopeAdmin, "Give an agent no more work"},
		func(ctx context.Context, in *idInput) (*none, error) { return nil, s.Queue.Drain(ctx, in.ID, true) })
	route(s, endpoint{"resume-agent", "DELETE", "/api/v1/agents/{id}/drain", api.ScopeAdmin, "Give an agent work again"},
		func(ctx context.Context, in *idInput) (*none, error) { return nil, s.Queue.Drain(ctx, in.ID, false) })
}
