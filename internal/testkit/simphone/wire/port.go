package wire

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Port is a TCP port of a phone. It opens no socket: connections arrive through adbd or usbmuxd.
type Port struct {
	server   *http.Server
	arrivals chan net.Conn
	closed   chan struct{}
	once     sync.Once
}

// OpenPort serves HTTP until Shut.
func OpenPort(handler http.Handler) *Port {
	p := &Port{server: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}, arrivals: make(chan net.Conn), closed: make(chan struct{})}
	go func() { _ = p.server.Serve(p) }() // it ends with Shut
	return p
}

// Dial connects to the port.
func (p *Port) Dial(ctx context.Context) (net.Conn, error) {
	ours, theirs := net.Pipe()
	select {
	case p.arrivals <- theirs:
		return ours, nil
	case <-p.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Shut closes the port and its connections.
func (p *Port) Shut() {
	p.Close()
	p.server.Close()
}

// Done is closed with the port.
func (p *Port) Done() <-chan struct{} { return p.closed }

// Accept is for net.Listener.
func (p *Port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.arrivals:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// Close is for net.Listener.
func (p *Port) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

// Addr is for net.Listener.
func (p *Port) Addr() net.Addr { return &net.TCPAddr{} }
