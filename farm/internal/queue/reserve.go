package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
)

// ReservedError is someone else's reservation, which stands in the way.
type ReservedError struct {
	api.Reservation
	Ending bool // the caller wanted to end it
}

func (e *ReservedError) Error() string {
	return fmt.Sprintf("this device is reserved for %s until %s; only its holder, whoever made the reservation or an admin can end that", e.Holder, e.Until.Format(time.RFC3339))
}

// Reserve keeps a device for a person, by default the caller. Its holder may change how long.
func (q *Queue) Reserve(ctx context.Context, caller api.Token, key string, request api.ReservationRequest) (api.Reservation, error) {
	wanted := api.Reservation{
		Holder: cmp.Or(strings.TrimSpace(request.Holder), caller.Name), Owner: caller.ID,
		Until: time.Now().UTC().Add(time.Duration(request.Minutes) * time.Minute),
	}
	if request.IdleSeconds > 0 {
		wanted.IdleSeconds, wanted.Latest = request.IdleSeconds, wanted.Until
		wanted.Until = usedUntil(wanted)
	}
	device, err := q.Device(ctx, key)
	if err != nil {
		return wanted, err
	}
	if wanted.ID = digest(rand.Text()); device.Reservation != nil {
		wanted.ID = device.Reservation.ID
	}
	return wanted, q.changeReservation(ctx, key, &wanted, func(had api.Reservation) bool {
		return had.IsFor(wanted.Holder) && had.BelongsTo(caller)
	})
}

// Unreserve gives a device back.
func (q *Queue) Unreserve(ctx context.Context, caller api.Token, key string) error {
	return q.changeReservation(ctx, key, nil, func(had api.Reservation) bool {
		return had.BelongsTo(caller) || caller.Scope == api.ScopeAdmin
	})
}

// changeReservation writes under every key that the phone has, so that it outlasts any one of the agents that see it.
// The keys are in order, so two rivals meet at the first.
func (q *Queue) changeReservation(ctx context.Context, key string, wanted *api.Reservation, mayReplace func(api.Reservation) bool) error {
	keys, known := q.board.Reservation(key, time.Now())
	if keys == nil {
		return store.ErrNotFound
	}
	check := func(had *api.Reservation) error {
		if had != nil && had.Until.After(time.Now()) && !mayReplace(*had) {
			return &ReservedError{*had, wanted == nil}
		}
		return nil
	}
	if len(keys) > 1 { // an agent that came later has none under its key
		if err := check(known); err != nil {
			return err
		}
	}
	for _, key := range keys {
		_, revision, err := store.Change(ctx, q.store, "device."+key, func(h *hold, _ uint64) error {
			had := h.Reservation
			h.Reservation = wanted
			return check(had)
		})
		if err != nil {
			return err
		}
		q.board.ApplyReservation(key, wanted, revision)
	}
	return nil
}
