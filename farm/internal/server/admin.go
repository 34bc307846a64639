package server

import (
	"context"
	"errors"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/build"
)

func (s *server) adminRoutes() {
	route(s, endpoint{"get-health", "GET", "/healthz", "", "Whether this server can read and write its store"},
		func(ctx context.Context, _ *none) (*reply[api.Health], error) {
			return replied(api.Health{Status: "ok", Version: build.Version}, s.Store.Ping(ctx))
		})
	metrics := s.Metrics.handler(s.Queue)
	route(s, endpoint{"get-metrics", "GET", "/metrics", api.ScopeRead, "Prometheus metrics"},
		func(context.Context, *none) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(ctx huma.Context) {
				c := humaecho.UnwrapV4(ctx)
				metrics.ServeHTTP(c.Response(), c.Request())
			}}, nil
		}, produces("text/plain"))
	route(s, endpoint{"create-pairing-code", "POST", "/api/v1/pairing-codes", api.ScopeAdmin, "Make a code for one agent"},
		func(ctx context.Context, _ *none) (*reply[api.PairingCode], error) {
			return replied(s.keys.NewCode(ctx, time.Now()))
		}, created)
	route(s, endpoint{"create-token", "POST", "/api/v1/tokens", api.ScopeAdmin, "Make a token"},
		func(ctx context.Context, in *struct{ Body api.TokenRequest }) (*reply[api.Token], error) {
			return replied(s.keys.Issue(ctx, in.Body.Name, in.Body.Scope))
		}, created)
	route(s, endpoint{"get-caller", "GET", "/api/v1/me", api.ScopeRead, "The caller's token"},
		func(ctx context.Context, _ *none) (*reply[api.Token], error) { return replied(caller(ctx), nil) })
	route(s, endpoint{"list-tokens", "GET", "/api/v1/tokens", api.ScopeAdmin, "List tokens"},
		func(ctx context.Context, _ *none) (*reply[[]api.Token], error) { return replied(s.keys.List(ctx)) })
	route(s, endpoint{"revoke-token", "DELETE", "/api/v1/tokens/{id}", api.ScopeAdmin, "Revoke a token, or remove an agent"},
		func(ctx context.Context, in *idInput) (*none, error) { return nil, s.revoke(ctx, in.ID) })
	route(s, endpoint{"get-backup", "GET", "/api/v1/backup", api.ScopeAdmin, "A copy of all that the farm stores"},
		func(context.Context, *none) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(ctx huma.Context) {
				ctx.SetHeader("Content-Type", "application/gzip")
				if err := s.Store.Backup(ctx.Context(), ctx.BodyWriter()); err != nil {
					s.Log.Error("a backup broke off", "error", err) // it lacks its end mark, so no reader takes it
				}
			}}, nil
		}, produces("application/gzip"))
}

// revoke removes the agent first, so that a call which fails half way can be repeated.
func (s *server) revoke(ctx context.Context, id string) error {
	if err := s.Queue.RemoveAgent(ctx, id); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err := s.keys.Revoke(ctx, id); err != nil {
		return err
	}
	s.endSessions(id)
	return nil
}
