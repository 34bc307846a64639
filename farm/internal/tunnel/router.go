package tunnel

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
	"github.com/nats-io/nats.go"
)

// reconnectGrace is how long a stream waits for an agent that is between two tunnels.
const reconnectGrace = 5 * time.Second

// Router is a server's way to every agent. It relays through NATS to those whose tunnel another server has.
type Router struct {
	bus     *nats.Conn
	tunnels sync.Map // by agent: *yamux.Session
}

// NewRouter makes a router that meets those of the other servers on bus.
func NewRouter(bus *nats.Conn) *Router { return &Router{bus: bus} }

func subject(agent, what string) string { return "tapfarm.tunnel." + agent + "." + what }

// Attach is the server's end of a tunnel. It returns when conn or ctx has ended, or the agent has made another.
func (r *Router) Attach(ctx context.Context, agent string, conn net.Conn) error {
	session, err := yamux.Client(conn, config())
	if err != nil {
		return err
	}
	defer session.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The tunnel that this one replaces may not know yet that it is dead.
	id := rand.Text()
	subscription, err := r.bus.Subscribe(subject(agent, "*"), func(message *nats.Msg) {
		if message.Subject == subject(agent, "open") {
			go r.relay(ctx, session, message)
		} else if string(message.Data) != id {
			cancel()
		}
	})
	if err != nil {
		return err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	r.tunnels.Store(agent, session)
	defer r.tunnels.CompareAndDelete(agent, session)
	if err := r.bus.Publish(subject(agent, "attached"), []byte(id)); err != nil {
		return err
	}
	// An agent opens no streams, so this returns only at the end.
	_, _ = session.AcceptStreamWithContext(ctx)
	return nil
}

// Open returns a stream to a service of an agent, which is closed when ctx ends.
func (r *Router) Open(ctx context.Context, agent string, request Request) (net.Conn, error) {
	c, err := r.call(ctx, agent, request)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	if err := c.answered(); err != nil {
		stop()
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Transport sends each request in a stream of its own to an HTTP service. It keeps nothing open.
func (r *Router) Transport(agent string, request Request) http.RoundTripper {
	return &http.Transport{
		DisableKeepAlives: true, DisableCompression: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return r.call(ctx, agent, request) },
	}
}

// A call is a stream whose answer is read only with its first bytes, which saves a round trip.
type call struct {
	*stream
	answered func() error
}

func (c call) Read(p []byte) (int, error) {
	if err := c.answered(); err != nil {
		return 0, err
	}
	return c.stream.Read(p)
}

func (r *Router) call(ctx context.Context, agent string, request Request) (call, error) {
	conn, err := r.dial(ctx, agent)
	if err != nil {
		return call{}, err
	}
	s := newStream(conn)
	if s.send(request) != nil {
		_ = s.Close()
		return call{}, ErrOffline
	}
	return call{s, sync.OnceValue(func() error {
		var a answer
		if s.receive(&a) != nil {
			return ErrOffline
		} else if a.Refusal != "" {
			return &Refusal{a.Refusal}
		}
		return nil
	})}, nil
}

func (r *Router) dial(ctx context.Context, agent string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, reconnectGrace)
	defer cancel()
	for {
		if session, here := r.tunnels.Load(agent); here {
			if conn, err := session.(*yamux.Session).Open(); err == nil {
				return conn, nil
			}
		} else if conn, err := r.dialRelay(ctx, agent); err == nil {
			return conn, nil
		}
		select {
		case <-ctx.Done():
			return nil, ErrOffline
		case <-time.After(50 * time.Millisecond):
		}
	}
}
