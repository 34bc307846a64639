package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"

	"tapfarm/farm/api"
)

// keepAlive is below the idle timeouts of common proxies.
const keepAlive = 15 * time.Second

type followInput struct {
	ID    string `path:"id"`
	After uint64 `header:"Last-Event-ID" maximum:"9007199254740991" doc:"Resume after this event"`
}

func (s *server) follow(ctx context.Context, in *followInput) (*huma.StreamResponse, error) {
	source, err := s.Queue.Events(ctx, in.ID, in.After)
	if err != nil {
		return nil, err
	}
	select {
	case s.followers <- struct{}{}:
	default:
		return nil, huma.Error429TooManyRequests(fmt.Sprintf("this server has %d followers already", maxFollowers))
	}
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		defer func() { <-s.followers }()
		ctx, cancel := s.untilStopping(ctx)
		defer cancel()
		events := make(chan api.Event)
		go func() {
			defer close(events)
			// After a failure the stream just ends, and the reader resumes.
			_ = source(ctx, func(event api.Event) error {
				select {
				case events <- event:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			})
		}()
		writeEvents(humaecho.UnwrapV4(stream).Response(), events)
	}}, nil
}

func writeEvents(w http.ResponseWriter, events <-chan api.Event) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	for text := ":\n\n"; ; {
		_ = control.SetWriteDeadline(time.Now().Add(bodyTimeout))
		if _, err := fmt.Fprint(w, text); err != nil || control.Flush() != nil {
			return
		}
		select {
		case <-time.After(keepAlive):
			text = ":\n\n"
		case event, open := <-events:
			data, err := json.Marshal(event)
			if !open || err != nil {
				return
			}
			text = fmt.Sprintf("id: %s\nevent: %s\ndata: %s\n\n", event.ID, event.Type, data)
		}
	}
}
