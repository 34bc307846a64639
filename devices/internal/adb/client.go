// Package adb speaks the adb server's socket protocol.
package adb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
)

// ErrNoServer means that nothing listens at the server's address.
var ErrNoServer = errors.New("no adb server is running")

// Refusal is the server's or the device's answer to a request that it will not serve.
type Refusal string

func (r Refusal) Error() string { return "adb: " + string(r) }

// Client is the address of an adb server.
type Client struct {
	Host string
	Port int
}

// FromEnvironment finds the server as the adb program does.
func FromEnvironment(getenv func(string) string) (Client, error) {
	variable := "ANDROID_ADB_SERVER_PORT"
	host, port := getenv("ANDROID_ADB_SERVER_ADDRESS"), cmp.Or(getenv(variable), "5037")
	if socket := getenv("ADB_SERVER_SOCKET"); socket != "" {
		variable = "ADB_SERVER_SOCKET"
		address, isTCP := strings.CutPrefix(socket, "tcp:")
		if !isTCP {
			return Client{}, fault.Refused("%s=%s is not a TCP address, which Appium needs", variable, socket).Remedy("Write it as tcp:PORT or tcp:HOST:PORT.")
		}
		var err error
		if host, port, err = net.SplitHostPort(address); err != nil {
			host, port = "", address
		}
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return Client{}, fault.Refused("%s=%s has no valid port", variable, getenv(variable)).Remedy("Use a port from 1 to 65535, or unset it.")
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	return Client{Host: host, Port: int(number)}, nil
}

// Address is host:port.
func (c Client) Address() string { return net.JoinHostPort(c.Host, strconv.Itoa(c.Port)) }

// Local reports whether the server is on this machine.
func (c Client) Local() bool { return net.ParseIP(c.Host).IsLoopback() }

// socket is a connection that closes when its context ends, and then reports why.
type socket struct {
	net.Conn
	release func() bool
	cause   func() error
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if err != nil {
		err = cmp.Or(s.cause(), err)
	}
	return n, err
}

func (s *socket) Close() error {
	s.release()
	return s.Conn.Close()
}

// open sends each request in turn on a new connection.
func (c Client) open(ctx context.Context, requests ...string) (*socket, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.Address())
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w at %s", ErrNoServer, c.Address()))
	}
	s := &socket{Conn: conn, cause: ctx.Err, release: context.AfterFunc(ctx, func() { conn.Close() })}
	for _, request := range requests {
		if len(request) > 0xffff {
			err = errors.New("an adb request is longer than the limit of 64 KB")
		} else if _, err = fmt.Fprintf(s, "%04x%s", len(request), request); err == nil {
			err = readStatus(s)
		}
		if err != nil {
			s.Close()
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	return s, nil
}

func readStatus(r io.Reader) error {
	var status [4]byte
	if _, err := io.ReadFull(r, status[:]); err != nil {
		return fmt.Errorf("adb did not answer: %w", err)
	}
	switch string(status[:]) {
	case "OKAY":
		return nil
	case "FAIL":
		reason, err := readBlock(r)
		return cmp.Or[error](err, Refusal(reason))
	}
	return fmt.Errorf("this is not an adb server: it answered %q", status)
}

// readBlock reads text that comes after its length in four hex digits.
func readBlock(r io.Reader) (string, error) {
	var digits [4]byte
	if _, err := io.ReadFull(r, digits[:]); err != nil {
		return "", err
	}
	length, err := strconv.ParseUint(string(digits[:]), 16, 16)
	if err != nil {
		return "", fmt.Errorf("adb sent the length %q", digits)
	}
	text := make([]byte, length)
	_, err = io.ReadFull(r, text)
	return string(text), err
}

// Tell sends a request that is answered with a second status once it is carried out, such as a reverse.
func (c Client) Tell(ctx context.Context, serial, request string) error {
	s, err := c.open(ctx, "host:transport:"+serial, request)
	if err != nil {
		return err
	}
	defer s.Close()
	return readStatus(s)
}

// Dial connects to a socket of the device, such as "tcp:80", with no forwarded port. The connection ends with ctx.
func (c Client) Dial(ctx context.Context, serial, socket string) (net.Conn, error) {
	s, err := c.open(ctx, "host:transport:"+serial, socket)
	if err != nil {
		return nil, err
	}
	return s, nil
}
