package agent

import (
	"context"
	"net/http"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

const (
	progressBacklog = 1000
	progressBatch   = 100
	// One step's end and the next one's start then share a request.
	progressLinger = 100 * time.Millisecond
)

// relay sends a task's events in the background, so that a slow farm never
// slows a test. While the farm is away they wait, up to a backlog; the report
// holds all that matters of those that are dropped.
func (a *Agent) relay(ctx context.Context, lease api.Lease) (send func(result.Event), flush func()) {
	ctx, cancel := context.WithCancel(ctx)
	events, finished, done := make(chan result.Event, progressBacklog), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for last := false; !last || len(events) > 0; {
			var batch []result.Event
			select {
			case event := <-events:
				batch = append(batch, event)
				select {
				case <-time.After(progressLinger):
				case <-finished:
				}
			case <-finished:
				last = true
			}
			for len(events) > 0 && len(batch) < progressBatch {
				batch = append(batch, <-events)
			}
			if len(batch) > 0 && api.Status(persist(ctx, func() error { return a.Client.Progress(ctx, lease, batch) })) == http.StatusGone {
				a.lose(lease)
			}
		}
	}()
	send = func(event result.Event) {
		a.note(lease, event)
		select {
		case events <- event:
		default:
		}
	}
	return send, func() {
		close(finished)
		defer time.AfterFunc(time.Second, cancel).Stop()
		<-done
		cancel()
	}
}

func (a *Agent) lose(lease api.Lease) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if held := a.leases[lease]; held != nil {
		held.stop(errLost)
	}
}
