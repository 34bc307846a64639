package hub

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

// Phone is a leased device, for one session.
type Phone interface {
	// Install puts an app on it, and returns the capabilities that open the app.
	Install(ctx context.Context, path string) (map[string]any, error)
	// Start opens the Appium session, and returns the capabilities that it granted.
	Start(ctx context.Context, capabilities map[string]any) (map[string]any, error)
	// Send passes on a command. path starts below the session.
	Send(ctx context.Context, method, path string, body []byte) (status int, answer []byte, err error)
	// Close ends the session and cleans up after it, even if ctx has ended. It returns the device's log, and the app's crash if there was one.
	Close(ctx context.Context) (log []screen.LogEntry, crash error)
}

// Sessions is an agent's half of the hub: the executor of its jobs, and their service in the tunnel.
type Sessions struct {
	// Lease fails if the device cannot be had, which sends the session to another.
	Lease func(context.Context, api.Device) (Phone, error)
	Guard project.Guard

	mu    sync.Mutex
	open  map[sessionKey]*session
	added chan struct{} // closed when open next grows
}

type sessionKey struct{ job, device string }

// Execute serves a session until its client quits or falls silent.
func (h *Sessions) Execute(ctx context.Context, task agent.Task) (api.Report, error) {
	s, key := newSession(task, h.Guard), sessionKey{task.Lease.Job, task.Device.ID}
	h.mu.Lock()
	if h.open == nil {
		h.open = map[sessionKey]*session{}
	}
	if h.open[key] = s; h.added != nil {
		close(h.added)
		h.added = nil
	}
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.open, key)
		close(s.ended)
	}()
	return s.run(ctx, h.Lease)
}

// find can wait, since the server may hear of a lease before its agent has fetched the job's app.
func (h *Sessions) find(ctx context.Context, key sessionKey, wait bool) *session {
	for {
		h.mu.Lock()
		if h.added == nil {
			h.added = make(chan struct{})
		}
		s, added := h.open[key], h.added
		h.mu.Unlock()
		if s != nil || !wait {
			return s
		}
		select {
		case <-added:
		case <-ctx.Done():
			return nil
		}
	}
}

// Service takes POST /start with a set of capabilities, and then commands below /session. A stream's hold is the job's id.
func (h *Sessions) Service() tunnel.Service {
	return tunnel.HTTP(func(_ context.Context, stream tunnel.Request) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			h.answer(sessionKey{stream.Hold, stream.Device}, r).Send(w)
		}), nil
	})
}

func (h *Sessions) answer(key sessionKey, r *http.Request) Answer {
	path, inSession := strings.CutPrefix(r.URL.EscapedPath(), "/session")
	c := call{command: command{method: r.Method, path: path}, starts: !inSession, hungUp: r.Context().Done(), answer: make(chan Answer, 1)}
	if r.Method == http.MethodPost {
		var err error
		if c.body, err = decode(r.Body, MaxCommandBytes); err != nil {
			return InvalidArgument.Wrap(err).Answer()
		}
	}
	if s := h.find(r.Context(), key, c.starts); s != nil {
		select {
		case s.calls <- c:
			select {
			case answer := <-c.answer:
				return answer
			case <-s.ended:
				if len(c.answer) > 0 {
					return <-c.answer
				}
			}
		case <-s.ended:
		case <-c.hungUp:
		}
	}
	return InvalidSession.Errorf("the session has ended").Answer()
}
