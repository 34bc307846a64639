package tunnel_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"tapfarm/farm/internal/store"
	"tapfarm/farm/internal/tunnel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attach gives the agent "a" a tunnel to a router, and returns a channel that is closed at its end.
func attach(t *testing.T, router *tunnel.Router, service tunnel.Service) <-chan struct{} {
	near, far := net.Pipe()
	ended := make(chan struct{})
	go func() { _ = router.Attach(t.Context(), "a", near) }()
	go func() { defer close(ended); _ = tunnel.Serve(t.Context(), far, service) }()
	t.Cleanup(func() { <-ended })
	return ended
}

func TestStreamsReachAnAgentFromEveryServer(t *testing.T) {
	st := must(store.Open(t.Context(), store.Options{Dir: t.TempDir()}))
	t.Cleanup(st.Close)
	near, far := tunnel.NewRouter(st.Bus()), tunnel.NewRouter(st.Bus())
	left := make(chan struct{}, 1)
	web := tunnel.HTTP(func(_ context.Context, r tunnel.Request) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			_, _ = io.WriteString(w, r.Device)
			_ = http.NewResponseController(w).Flush()
			<-request.Context().Done()
			left <- struct{}{}
		}), nil
	})
	service := func(ctx context.Context, r tunnel.Request) (func(net.Conn), error) {
		switch r.Service {
		case "echo":
			return func(conn net.Conn) { _, _ = io.CopyN(conn, conn, 3<<20) }, nil
		case "web":
			return web(ctx, r)
		}
		return nil, errors.New("no such service")
	}
	first := attach(t, near, service)

	for name, router := range map[string]*tunnel.Router{"its own": near, "another": far} {
		conn := must(router.Open(t.Context(), "a", tunnel.Request{Service: "echo"}))
		sent := must(io.ReadAll(io.LimitReader(rand.Reader, 3<<20)))
		go func() { _, _ = conn.Write(sent) }()
		if got := must(io.ReadAll(conn)); !bytes.Equal(got, sent) {
			t.Errorf("%s: %d of %d bytes came back", name, len(got), len(sent))
		}

		_, err := router.Open(t.Context(), "a", tunnel.Request{Service: "other"})
		if refusal, ok := errors.AsType[*tunnel.Refusal](err); !ok || refusal.Reason != "no such service" {
			t.Errorf("%s: an unknown service gave %v", name, err)
		}

		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://agent/", nil))
		reply := must(router.Transport("a", tunnel.Request{Service: "web", Device: "phone"}).RoundTrip(request)) //nolint:bodyclose // closed below
		if got := string(must(io.ReadAll(io.LimitReader(reply.Body, 5)))); got != "phone" {
			t.Errorf("%s: the stream began with %q", name, got)
		}
		_ = reply.Body.Close()
		<-left
	}

	attach(t, far, service)
	<-first
	_ = must(near.Open(t.Context(), "a", tunnel.Request{Service: "echo"})).Close()

	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := near.Open(brief, "b", tunnel.Request{}); !errors.Is(err, tunnel.ErrOffline) {
		t.Errorf("an agent with no tunnel gave %v", err)
	}
}
