package tunnel

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"

	"github.com/hashicorp/yamux"
	"github.com/nats-io/nats.go"
)

// A relayed stream has a yamux session to itself, on a pipe between two servers.
// yamux brings what NATS lacks: flow control, and noticing that the other server is gone.

// dialRelay asks whichever server has the agent's tunnel for a stream.
func (r *Router) dialRelay(ctx context.Context, agent string) (net.Conn, error) {
	p, err := newPipe(r.bus)
	if err != nil {
		return nil, err
	}
	reply, err := r.bus.RequestWithContext(ctx, subject(agent, "open"), []byte(p.in.Subject))
	if err != nil {
		return nil, errors.Join(err, p.in.Unsubscribe())
	}
	p.peer = string(reply.Data)
	session, err := yamux.Client(p, config())
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	only, err := session.OpenStream()
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return relayed{only}, nil
}

type relayed struct{ *yamux.Stream }

func (r relayed) Close() error { return r.Session().Close() }

// relay answers dialRelay.
func (r *Router) relay(ctx context.Context, tunnel *yamux.Session, request *nats.Msg) {
	p, err := newPipe(r.bus)
	if err != nil {
		return
	}
	p.peer = string(request.Data)
	session, err := yamux.Server(p, config())
	if err != nil {
		_ = p.Close()
		return
	}
	defer session.Close()
	if request.Respond([]byte(p.in.Subject)) != nil {
		return
	}
	from, err := session.AcceptStreamWithContext(ctx)
	if err != nil {
		return
	}
	if to, err := tunnel.Open(); err == nil {
		Join(ctx, newStream(from), newStream(to))
	}
}

// A pipe carries bytes in numbered messages, so that one which NATS dropped breaks it. A bare number ends it.
type pipe struct {
	bus  *nats.Conn
	in   *nats.Subscription
	peer string

	received uint64
	unread   []byte
	mu       sync.Mutex
	sent     uint64
}

const numberSize = 8

func newPipe(bus *nats.Conn) (*pipe, error) {
	in, err := bus.SubscribeSync(bus.NewInbox())
	return &pipe{bus: bus, in: in}, err
}

func (p *pipe) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		message, err := p.in.NextMsg(keepAlive + writeTimeout)
		if err != nil {
			return 0, err
		}
		if p.received++; len(message.Data) <= numberSize || binary.BigEndian.Uint64(message.Data) != p.received {
			return 0, io.EOF
		}
		p.unread = message.Data[numberSize:]
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// Write takes at most a stream's window, 256 KB, which is a quarter of what NATS allows a message.
func (p *pipe) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent++
	message := binary.BigEndian.AppendUint64(make([]byte, 0, numberSize+len(data)), p.sent)
	return len(data), p.bus.Publish(p.peer, append(message, data...))
}

func (p *pipe) Close() error {
	_, err := p.Write(nil)
	return errors.Join(err, p.in.Unsubscribe())
}
