// Package tunnel lets a server reach an agent that only connects outward. The
// agent dials one WebSocket, and the servers open streams in it. A stream names
// a service and a device, never a host or a port.
package tunnel

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// maxStreams is for one agent: several viewers and clients for each of its devices.
	maxStreams = 4096
	// maxLine bounds a Request and its answer.
	maxLine = 4 << 10
	// A dead link is noticed after a keepAlive and a writeTimeout.
	keepAlive    = 10 * time.Second
	writeTimeout = 20 * time.Second
)

// Connect is the service that speaks adb's transport protocol. Its switch in agent.yaml has the same name.
const Connect = "connect"

// Request is the first line of a stream.
type Request struct {
	Service string `json:"service"`
	Device  string `json:"device"`         // the agent's own id for it
	Hold    string `json:"hold,omitempty"` // the hold or lease under which the server let the caller in
}

// answer is the first line that comes back.
type answer struct {
	Refusal string `json:"refusal,omitempty"`
}

// Refusal is an agent's reason for not serving a stream.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// ErrOffline means that no server has the agent's tunnel.
var ErrOffline = errors.New("the device's agent cannot be reached: it is offline or older than its server, or a proxy blocks its WebSocket")

func config() *yamux.Config {
	c := yamux.DefaultConfig()
	c.KeepAliveInterval, c.ConnectionWriteTimeout, c.StreamCloseTimeout, c.LogOutput = keepAlive, writeTimeout, time.Minute, io.Discard
	return c
}

// stream closes in both directions, where yamux's own Close lets reads go on.
type stream struct {
	net.Conn
	reader *bufio.Reader
}

func newStream(conn net.Conn) *stream { return &stream{conn, bufio.NewReaderSize(conn, maxLine)} }

func (s *stream) Read(p []byte) (int, error) { return s.reader.Read(p) }

func (s *stream) Close() error {
	_ = s.SetDeadline(time.Now())
	return s.Conn.Close()
}

func (s *stream) send(line any) error { return json.NewEncoder(s).Encode(line) }

func (s *stream) receive(into any) error {
	line, err := s.reader.ReadSlice('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, into)
}

// Join copies both ways until either side or ctx ends, and closes both.
func Join(ctx context.Context, a, b io.ReadWriteCloser) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pass := func(to io.Writer, from io.Reader) {
		defer cancel()
		_, _ = io.Copy(to, from)
	}
	go pass(a, b)
	go pass(b, a)
	<-ctx.Done()
	_ = a.Close()
	_ = b.Close()
}
