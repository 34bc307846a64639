package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/queue"
)

// KeyInput names a device.
type KeyInput struct {
	Key string `path:"key"`
}

func (s *server) holdRoutes() {
	route(s, endpoint{"use-device", "POST", "/api/v1/devices/{key}/reservation/use", api.ScopeSubmit, "Keep a reservation from idling"},
		func(ctx context.Context, in *KeyInput) (*reply[*api.Reservation], error) {
			device, err := s.held(ctx, in.Key)
			if err == nil {
				err = s.Queue.Use(ctx, device)
			}
			device, _ = s.Queue.KnownDevice(in.Key)
			return replied(device.Reservation, err)
		})
}

// held is a device whose reservation the caller may use.
func (s *server) held(ctx context.Context, key string) (api.Device, error) {
	device, err := s.Queue.Device(ctx, key)
	switch {
	case err != nil:
	case device.Reservation == nil:
		err = huma.Error409Conflict(queue.ErrNotHeld.Error())
	case !device.Reservation.HeldBy(caller(ctx)):
		err = huma.Error403Forbidden("this device is held by " + device.Reservation.Holder + "; only its holder or an admin can use it")
	}
	return device, err
}

// holding is held, with a context that ends with the reservation.
func (s *server) holding(ctx context.Context, key string) (_ api.Device, _ context.Context, done func(), _ error) {
	device, err := s.held(ctx, key)
	if err != nil {
		return device, nil, nil, err
	}
	ctx, done = s.while(ctx, key, func(now api.Device) bool {
		return now.Reservation != nil && now.Reservation.ID == device.Reservation.ID
	})
	return device, ctx, done, nil
}

// while returns a context that ends when a device is no longer as wanted, or the server stops.
func (s *server) while(ctx context.Context, key string, wanted func(api.Device) bool) (_ context.Context, done func()) {
	ctx, cancel := s.untilStopping(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			changed := s.Queue.Changed()
			if now, _ := s.Queue.KnownDevice(key); !wanted(now) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}
