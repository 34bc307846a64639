package tunnel

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"tapfarm/internal/base/fault"
)

// A Service is something that an agent offers on a device. An error refuses the stream, and reaches the caller.
// ctx ends with the tunnel, or once serve has returned; the stream is then closed.
type Service func(ctx context.Context, r Request) (serve func(net.Conn), err error)

// Serve is the agent's end of a tunnel. It returns when conn or ctx has ended, and every stream with it.
func Serve(ctx context.Context, conn net.Conn, service Service) error {
	session, err := yamux.Server(conn, config())
	if err != nil {
		return err
	}
	var streams sync.WaitGroup
	defer streams.Wait()
	defer session.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		accepted, err := session.AcceptStreamWithContext(ctx)
		if err != nil {
			return err
		}
		crowded := session.NumStreams() > maxStreams
		streams.Go(func() { _ = serveStream(ctx, newStream(accepted), service, crowded) })
	}
}

func serveStream(ctx context.Context, s *stream, service Service, crowded bool) (err error) {
	defer fault.Recover(&err)
	defer s.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var request Request
	_ = s.SetReadDeadline(time.Now().Add(writeTimeout))
	if err := s.receive(&request); err != nil {
		return err
	}
	_ = s.SetReadDeadline(time.Time{})
	if crowded {
		return s.send(answer{fmt.Sprintf("the agent has %d streams open, which is its limit", maxStreams)})
	}
	serve, err := service(ctx, request)
	if err != nil {
		return s.send(answer{fmt.Sprintf("%.600s", strings.TrimSpace(err.Error()+"\n"+fault.Hint(err)))})
	}
	if err := s.send(answer{}); err != nil {
		return err
	}
	serve(s)
	return nil
}

// HTTP makes a Service that speaks HTTP, for a Router's Transport.
func HTTP(open func(context.Context, Request) (http.Handler, error)) Service {
	return func(ctx context.Context, r Request) (func(net.Conn), error) {
		handler, err := open(ctx, r)
		return func(conn net.Conn) {
			one := &oneConn{Conn: conn, closed: make(chan struct{})}
			defer context.AfterFunc(ctx, func() { _ = one.Close() })()
			server := http.Server{Handler: handler, ReadHeaderTimeout: writeTimeout, BaseContext: func(net.Listener) context.Context { return ctx }}
			_ = server.Serve(one)
		}, err
	}
}

// oneConn is a listener that accepts only itself, and ends when it is closed.
type oneConn struct {
	net.Conn
	accepted bool
	closing  sync.Once
	closed   chan struct{}
}

func (c *oneConn) Accept() (net.Conn, error) {
	if !c.accepted {
		c.accepted = true
		return c, nil
	}
	<-c.closed
	return nil, net.ErrClosed
}

func (c *oneConn) Addr() net.Addr { return c.LocalAddr() }

func (c *oneConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return c.Conn.Close()
}
