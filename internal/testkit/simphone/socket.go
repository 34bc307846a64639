// Package simphone is a simulated handset for tests: Android behind a real adb
// server, or an iPhone behind usbmuxd's protocol. Its app is any web page.
package simphone

import (
	"context"
	"net"
	"sync"

	"tapfarm/internal/base/fault"
)

// Socket is a loopback port that can be pulled out and put back, like a cable.
type Socket struct {
	Address string
	serve   func(context.Context, net.Conn)

	mu     sync.Mutex
	unplug func()
}

// Listen serves each connection to address, which must be on loopback: these protocols ask for no password.
func Listen(ctx context.Context, address string, serve func(context.Context, net.Conn)) (*Socket, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil || host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, fault.Refused("cannot listen on %q", address).Remedy("Give a loopback address and a port, such as 127.0.0.1:5555.")
	}
	s := &Socket{Address: address, serve: serve}
	return s, s.Plug(ctx)
}

// Plug listens again after Unplug.
func (s *Socket) Plug(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Address)
	if err != nil {
		return fault.Environment("%w", err).Remedy("Choose a free port.")
	}
	ctx, cancel := context.WithCancel(ctx)
	s.Address = listener.Addr().String()
	s.unplug = func() {
		listener.Close()
		cancel()
	}
	context.AfterFunc(ctx, s.unplug)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(ctx, conn)
		}
	}()
	return nil
}

// Unplug closes the port and its connections.
func (s *Socket) Unplug() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unplug()
}
