package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"tapfarm/internal/results/result"
)

func (l Lease) path(last string) string {
	return fmt.Sprintf("/agent/jobs/%s/tasks/%d/leases/%d/%s", url.PathEscape(l.Job), l.Task, l.Token, last)
}

// Pair redeems a code for an agent's token.
func (c *Client) Pair(ctx context.Context, request PairRequest) (Token, error) {
	return call[Token](ctx, c, http.MethodPost, "/agent/pair", request)
}

// Self is the calling agent as the server sees it.
func (c *Client) Self(ctx context.Context) (Agent, error) {
	return call[Agent](ctx, c, http.MethodGet, "/agent/self", nil)
}

// Logout revokes the calling agent's token.
func (c *Client) Logout(ctx context.Context) error {
	return c.do(ctx, http.MethodDelete, "/agent/self", nil)
}

// Heartbeat reports the agent's devices and renews its leases.
func (c *Client) Heartbeat(ctx context.Context, beat Heartbeat) (HeartbeatReply, error) {
	return call[HeartbeatReply](ctx, c, http.MethodPost, "/agent/heartbeat", beat)
}

// Next leases a task, or returns nil if none came within the poll's wait.
func (c *Client) Next(ctx context.Context, poll Poll) (*Assignment, error) {
	return call[*Assignment](ctx, c, http.MethodPost, "/agent/jobs/next", poll)
}

// LeasedJob returns the job that a lease is part of, with its files.
func (c *Client) LeasedJob(ctx context.Context, lease Lease) (JobRequest, error) {
	return call[JobRequest](ctx, c, http.MethodGet, lease.path("job"), nil)
}

// LeasedApp opens an uploaded app of a lease's job.
func (c *Client) LeasedApp(ctx context.Context, lease Lease, sha256 string) (io.ReadCloser, error) {
	return c.download(ctx, lease.path("apps/"+url.PathEscape(sha256)))
}

// Progress passes events on to those who follow the job.
func (c *Client) Progress(ctx context.Context, lease Lease, events []result.Event) error {
	return c.do(ctx, http.MethodPost, lease.path("progress"), events)
}

// PutEvidence stores a file that the lease's report will name.
func (c *Client) PutEvidence(ctx context.Context, lease Lease, path string, content io.Reader) error {
	return c.upload(ctx, lease.path("evidence")+"?path="+url.QueryEscape(path), content)
}

// Report ends a lease. Sending it twice is harmless; status 410 means that
// the lease was lost and the report does not count.
func (c *Client) Report(ctx context.Context, lease Lease, report Report) error {
	return c.do(ctx, http.MethodPost, lease.path("report"), report)
}
