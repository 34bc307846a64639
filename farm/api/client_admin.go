package api

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// Health asks whether the server can reach its store.
func (c *Client) Health(ctx context.Context) (Health, error) {
	return call[Health](ctx, c, http.MethodGet, "/healthz", nil)
}

// Queue counts the open work.
func (c *Client) Queue(ctx context.Context) (QueueStatus, error) {
	return call[QueueStatus](ctx, c, http.MethodGet, "/api/v1/queue", nil)
}

// Devices lists the devices of all agents.
func (c *Client) Devices(ctx context.Context) ([]Device, error) {
	return call[[]Device](ctx, c, http.MethodGet, "/api/v1/devices", nil)
}

// Reserve keeps the device with this key for a person.
func (c *Client) Reserve(ctx context.Context, key string, request ReservationRequest) (Reservation, error) {
	return call[Reservation](ctx, c, http.MethodPut, "/api/v1/devices/"+url.PathEscape(key)+"/reservation", request)
}

// Unreserve gives a reserved device back to the farm.
func (c *Client) Unreserve(ctx context.Context, key string) error {
	return c.do(ctx, http.MethodDelete, "/api/v1/devices/"+url.PathEscape(key)+"/reservation", nil)
}

// Agents lists the paired agents.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	return call[[]Agent](ctx, c, http.MethodGet, "/api/v1/agents", nil)
}

// Drain stops or resumes giving work to an agent.
func (c *Client) Drain(ctx context.Context, agent string, drain bool) error {
	method := http.MethodDelete
	if drain {
		method = http.MethodPut
	}
	return c.do(ctx, method, "/api/v1/agents/"+url.PathEscape(agent)+"/drain", nil)
}

// NewPairingCode makes a code for one agent.
func (c *Client) NewPairingCode(ctx context.Context) (PairingCode, error) {
	return call[PairingCode](ctx, c, http.MethodPost, "/api/v1/pairing-codes", nil)
}

// CreateToken makes a token. Its secret cannot be read again.
func (c *Client) CreateToken(ctx context.Context, request TokenRequest) (Token, error) {
	return call[Token](ctx, c, http.MethodPost, "/api/v1/tokens", request)
}

// Tokens lists tokens, those of agents included.
func (c *Client) Tokens(ctx context.Context) ([]Token, error) {
	return call[[]Token](ctx, c, http.MethodGet, "/api/v1/tokens", nil)
}

// RevokeToken ends a token. Revoking an agent's removes the agent.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, "/api/v1/tokens/"+url.PathEscape(id), nil)
}

// Backup opens a copy of all that the farm stores.
func (c *Client) Backup(ctx context.Context) (io.ReadCloser, error) {
	return c.download(ctx, "/api/v1/backup")
}
