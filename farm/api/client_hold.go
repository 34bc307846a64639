package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	// A program that holds a device says so this often, and loses it after holdIdle without a word.
	holdBeat = 5 * time.Second
	holdIdle = time.Minute
	// holdMinutes is the longest that a reservation can be.
	holdMinutes = 7 * 24 * 60
)

// The services that a server asks an agent for, through its tunnel.
const (
	ServiceWatch   = "watch"   // a phone's picture and video
	ServiceControl = "control" // a held phone's session
)

// ErrHoldEnded is the cause of the end of Hold's context, unless the caller ended it.
var ErrHoldEnded = errors.New("the hold on the device has ended")

func devicePath(key, rest string) string { return "/api/v1/devices/" + url.PathEscape(key) + rest }

// Use keeps the caller's reservation of a device from idling. It fails with status 409 if the device has none.
func (c *Client) Use(ctx context.Context, key string) (Reservation, error) {
	return call[Reservation](ctx, c, http.MethodPost, devicePath(key, "/reservation/use"), nil)
}

// Hold reserves a device, unless the caller may use a reservation that it has, and keeps that from idling.
// The context ends when the reservation does. release gives the device back if Hold reserved it.
func (c *Client) Hold(ctx context.Context, key string) (held context.Context, release func(), err error) {
	reservation, err := c.Use(ctx, key)
	own := Status(err) == http.StatusConflict
	if own {
		reservation, err = c.Reserve(ctx, key, ReservationRequest{Minutes: holdMinutes, IdleSeconds: int(holdIdle.Seconds())})
	}
	if err != nil {
		return nil, nil, err
	}
	held, end := context.WithCancelCause(ctx)
	go func() {
		for held.Err() == nil {
			select {
			case <-held.Done():
			case <-time.After(holdBeat):
				if now, err := c.Use(held, key); !Temporary(err) && now.ID != reservation.ID {
					end(ErrHoldEnded)
				}
			}
		}
	}()
	return held, func() {
		end(nil)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), holdBeat)
		defer cancel()
		// An admin would end whichever reservation has come since.
		if now, err := c.Use(ctx, key); own && err == nil && now.ID == reservation.ID {
			_ = c.Unreserve(ctx, key) // or else it idles out
		}
	}, nil
}

// Me is the caller's token.
func (c *Client) Me(ctx context.Context) (Token, error) {
	return call[Token](ctx, c, http.MethodGet, "/api/v1/me", nil)
}

// Screenshot opens a PNG of a phone that the caller holds.
func (c *Client) Screenshot(ctx context.Context, key string) (io.ReadCloser, error) {
	return c.download(ctx, devicePath(key, "/screenshot"))
}

// Screen opens a phone's live screen, as MJPEG.
func (c *Client) Screen(ctx context.Context, key string) (io.ReadCloser, error) {
	return c.download(ctx, devicePath(key, "/screen"))
}

// Control posts to the agent of a held phone. The paths are tapfarm's own, and change with it.
func (c *Client) Control(ctx context.Context, key, path string, body io.Reader) (io.ReadCloser, error) {
	reply, err := c.send(ctx, http.MethodPost, "/control/"+url.PathEscape(key)+path, body, nil)
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}
