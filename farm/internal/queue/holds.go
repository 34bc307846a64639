package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
)

// ErrNotHeld means that a device must be reserved first.
var ErrNotHeld = errors.New("nobody holds this device; reserve it first")

// Device is the device with this key. Its reservation is read from the store, since another server may just have made it.
func (q *Queue) Device(ctx context.Context, key string) (api.Device, error) {
	if _, known := q.KnownDevice(key); !known {
		return api.Device{}, fmt.Errorf("device %w: GET /api/v1/devices lists their keys", store.ErrNotFound)
	}
	var h hold
	revision, err := q.store.Get(ctx, "device."+key, &h)
	if err != nil {
		return api.Device{}, err
	}
	q.board.ApplyReservation(key, h.Reservation, revision)
	device, _ := q.KnownDevice(key)
	return device, nil
}

// KnownDevice is Device as this server last heard of it.
func (q *Queue) KnownDevice(key string) (_ api.Device, known bool) {
	return q.board.Device(key, time.Now())
}

// Changed is closed when this server next hears of a change, and at least twice a second.
func (q *Queue) Changed() <-chan struct{} { return q.board.Changed() }

// Submitted reports whether a job was sent with this token.
func (q *Queue) Submitted(ctx context.Context, id string, token api.Token) bool {
	job, err := q.job(ctx, id)
	return err == nil && job.SubmitterID == token.ID
}

// Use keeps a device's reservation from idling. It writes only when a tenth of the idle time has passed.
func (q *Queue) Use(ctx context.Context, device api.Device) error {
	had := *device.Reservation
	if had.IdleSeconds == 0 || usedUntil(had).Sub(had.Until) < time.Duration(had.IdleSeconds)*time.Second/10 {
		return nil
	}
	return q.editReservation(ctx, device.Key, had.ID, func(r *api.Reservation) {
		if r.IdleSeconds > 0 {
			r.Until = usedUntil(*r)
		}
	})
}

// usedUntil is when a reservation ends if this is its last use.
func usedUntil(r api.Reservation) time.Time {
	if until := time.Now().UTC().Add(time.Duration(r.IdleSeconds) * time.Second); until.Before(r.Latest) {
		return until
	}
	return r.Latest
}

// editReservation changes the reservation with this id, unless it has ended.
func (q *Queue) editReservation(ctx context.Context, key, id string, edit func(*api.Reservation)) error {
	keys, _ := q.board.Reservation(key, time.Now())
	for _, key := range keys {
		h, revision, err := store.Change(ctx, q.store, "device."+key, func(h *hold, _ uint64) error {
			if h.Reservation == nil || h.Reservation.ID != id || !h.Reservation.Until.After(time.Now()) {
				return store.Unchanged
			}
			edit(h.Reservation)
			return nil
		})
		if err != nil {
			return err
		}
		q.board.ApplyReservation(key, h.Reservation, revision)
	}
	return nil
}

// endAbandoned frees the devices that people were using when their agents died.
func (q *Queue) endAbandoned(ctx context.Context) {
	for key, id := range q.board.Abandoned(time.Now()) {
		q.attend(ctx, q.editReservation(ctx, key, id, func(r *api.Reservation) { r.Until = time.Time{} }))
	}
}

// ended picks those of an agent's holds whose reservations are over.
func (q *Queue) ended(ctx context.Context, agent string, holds []api.Hold) (over []api.Hold, _ error) {
	for _, held := range holds {
		device, err := q.Device(ctx, deviceKey(agent, held.Device))
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if device.Reservation == nil || device.Reservation.ID != held.ID {
			over = append(over, held)
		}
	}
	return over, nil
}
