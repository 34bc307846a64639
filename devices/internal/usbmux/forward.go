package usbmux

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const connectTimeout = 30 * time.Second

// Forward carries connections from a free loopback port to a port of the phone, until stop is called.
// go-ios has a forward too, but it listens on every interface, which hands the phone to the network.
func (c Client) Forward(ctx context.Context, udid string, port uint16) (address string, stop func(), err error) {
	return serve(ctx, "tcp", "127.0.0.1:0", func(ctx context.Context, _ net.Conn) (net.Conn, error) { return c.Dial(ctx, udid, port) })
}

// Only stands in for usbmuxd on a private socket until stop is called, and lists nothing but this phone, by its cable if it has one.
// go-ios takes the first entry of a phone, even if that is a dead one on Wi-Fi, and its tunnel pairs with every phone listed.
func (c Client) Only(ctx context.Context, udid string) (socket string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "usbmux")
	if err != nil {
		return "", nil, err
	}
	socket, end, err := serve(ctx, "unix", filepath.Join(dir, "s"), func(ctx context.Context, local net.Conn) (net.Conn, error) {
		request, err := c.answerListings(ctx, local, udid)
		if err != nil {
			return nil, err
		}
		remote, err := new(net.Dialer).DialContext(ctx, c.Network, c.Address)
		if err == nil {
			_, _ = remote.Write(request) // a failure ends the relay at its first read
		}
		return remote, err
	})
	if err != nil {
		_ = os.RemoveAll(dir)
		return "", nil, err
	}
	return socket, func() {
		end()
		_ = os.RemoveAll(dir)
	}, nil
}

// answerListings returns the first request that is for usbmuxd itself to answer.
func (c Client) answerListings(ctx context.Context, local net.Conn, udid string) ([]byte, error) {
	for {
		var raw bytes.Buffer
		var request struct{ MessageType string }
		tag, err := readMessage(io.TeeReader(local, &raw), &request)
		if err != nil || request.MessageType != "ListDevices" {
			return raw.Bytes(), err
		}
		phones, err := c.Phones(ctx)
		if err != nil {
			return nil, err
		}
		list := []Phone{}
		if phone, attached := phones[udid]; attached {
			list = append(list, phone)
		}
		if err := writeMessage(local, tag, map[string]any{"DeviceList": list}); err != nil {
			return nil, err
		}
	}
}

// dialer finds the other end for a connection that has come in.
type dialer func(ctx context.Context, local net.Conn) (net.Conn, error)

func serve(ctx context.Context, network, address string, dial dialer) (_ string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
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
			running.Go(func() { relay(ctx, local, dial) })
		}
	})
	return listener.Addr().String(), func() {
		cancel()
		listener.Close()
		running.Wait()
	}, nil
}

func relay(ctx context.Context, local net.Conn, dial dialer) {
	defer local.Close()
	defer context.AfterFunc(ctx, func() { local.Close() })()
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	remote, err := dial(connecting, local)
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
