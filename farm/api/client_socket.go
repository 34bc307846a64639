package api

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
)

const handshakeTimeout = 30 * time.Second

// Tunnel opens the connection through which servers reach the calling agent.
func (c *Client) Tunnel(ctx context.Context) (net.Conn, error) { return c.Dial(ctx, "/agent/tunnel") }

// ADB opens a connection on which a held Android device speaks adb's transport protocol. With a reservation's id,
// it fails with status 409 once that one has ended. The connection ends with ctx or the hold.
func (c *Client) ADB(ctx context.Context, key, reservation string) (net.Conn, error) {
	return c.Dial(ctx, devicePath(key, "/adb?reservation="+url.QueryEscape(reservation)))
}

// Dial opens a WebSocket of binary messages as a stream of bytes, which ends with ctx.
func (c *Client) Dial(ctx context.Context, path string) (net.Conn, error) {
	turn := c.current.Load()
	options := websocket.DialOptions{HTTPHeader: http.Header{}, HTTPClient: &http.Client{Transport: socketTransport{c.http.Transport.(*http.Transport)}}}
	if c.token != "" {
		options.HTTPHeader.Set("Authorization", "Bearer "+c.token)
	}
	handshake, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	socket, reply, err := websocket.Dial(handshake, c.servers[int(turn)%len(c.servers)]+path, &options) //nolint:bodyclose // Dial has
	if err == nil {
		return Socket(ctx, socket), nil
	}
	if reply != nil && reply.StatusCode >= 300 {
		err = refusal(reply)
	}
	if Temporary(err) && ctx.Err() == nil {
		c.current.CompareAndSwap(turn, turn+1)
	}
	return nil, err
}

// Socket reads and writes a WebSocket's binary messages as a stream of bytes, which ends with ctx.
func Socket(ctx context.Context, socket *websocket.Conn) net.Conn {
	return socketConn{websocket.NetConn(ctx, socket, websocket.MessageBinary), socket}
}

type socketConn struct {
	net.Conn
	socket *websocket.Conn
}

// Close does not wait for the other side, which may be dead.
func (c socketConn) Close() error { return c.socket.CloseNow() }

// socketTransport asks a proxy for a CONNECT even where the farm has no TLS, as browsers do.
// net/http would send it a plain request, from which most proxies drop the Upgrade header.
type socketTransport struct{ *http.Transport }

func (t socketTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := t.Proxy(request)
	if err != nil || proxy == nil || proxy.Scheme != "http" || request.URL.Scheme != "http" {
		return t.Transport.RoundTrip(request)
	}
	through := &http.Transport{IdleConnTimeout: time.Second, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := t.DialContext(ctx, network, net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "80")))
		if err != nil {
			return nil, err
		}
		if err := connectThrough(conn, proxy, address); err != nil {
			_ = conn.Close()
			return nil, err
		}
		return conn, nil
	}}
	return through.RoundTrip(request)
}

func connectThrough(conn net.Conn, proxy *url.URL, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(proxy.User.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	if err := request.Write(conn); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the connection
	if err != nil {
		return err
	} else if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy %s answered %s to CONNECT %s", proxy.Host, reply.Status, address)
	}
	return conn.SetDeadline(time.Time{})
}
