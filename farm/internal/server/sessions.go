package server

import (
	"context"
	"errors"
	"time"

	"tapfarm/farm/internal/auth"
)

// recheck is how long a request goes on after another server has revoked its token.
const recheck = 2 * time.Second

// A session is a request that is under way with a token.
type session struct {
	token string
	end   context.CancelFunc
}

// whileValid returns a context that ends when the token is revoked, and so ends event streams and downloads.
func (s *server) whileValid(ctx context.Context, id, secret string) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	open := &session{id, cancel}
	s.sessions.Store(open, nil)
	watch := time.AfterFunc(recheck, func() {
		for {
			if _, err := s.keys.Check(ctx, secret); errors.Is(err, auth.ErrUnknownToken) {
				cancel()
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(recheck):
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel()
		s.sessions.Delete(open)
	}
}

func (s *server) endSessions(token string) {
	for key := range s.sessions.Range {
		if open := key.(*session); open.token == token {
			open.end()
		}
	}
}
