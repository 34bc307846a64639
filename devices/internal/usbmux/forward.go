package usbmux

import (
	"context"
	"io"
	"net"
	"sync"
	"time"
)

const connectTimeout = 30 * time.Second

// Forward carries connections from a free loopback port to a port of the phone, until stop is called.
// go-ios has a forward too, but it listens on every interface, which hands the phone to the network.
func (c Client) Forward(ctx context.Context, udid string, port uint16) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() {
		for {
			local, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { c.carry(ctx, local, udid, port) })
		}
	})
	return listener.Addr().String(), func() {
		cancel()
		listener.Close()
		running.Wait()
	}, nil
}

func (c Client) carry(ctx context.Context, local net.Conn, udid string, port uint16) {
	defer local.Close()
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	remote, err := c.Dial(connecting, udid, port)
	if err != nil {
		return
	}
	defer remote.Close()
	ended := make(chan struct{}, 2)
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // either side's end is the connection's end
		ended <- struct{}{}
	}
	go pump(remote, local)
	go pump(local, remote)
	select {
	case <-ended:
	case <-ctx.Done():
	}
}
