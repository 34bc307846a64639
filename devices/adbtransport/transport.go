// Package adbtransport speaks the device's side of adb's transport protocol.
package adbtransport

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
)

const (
	version    = 0x01000001
	maxPayload = 1 << 20
	// minPayload is what every adb takes.
	minPayload = 4 << 10
	// maxStreams is far above the dozen or two that Android Studio keeps open.
	maxStreams = 256
)

// Greeting is how a device meets a host.
type Greeting int

// The greetings, and the state that `adb devices` shows for each.
const (
	Welcome   Greeting = iota // device
	Challenge                 // unauthorized
	Silence                   // offline
)

// Service runs on an open stream, which is closed when it returns. Its context ends with the stream.
type Service func(ctx context.Context, stream io.ReadWriter)

// Device is what lies behind the protocol.
type Device interface {
	Greet() (greeting Greeting, banner string)
	// Open finds a service such as "sync:" or "tcp:6790". Nil refuses it.
	Open(ctx context.Context, name string) Service
}

type packet struct {
	command  string
	from, to uint32
	payload  []byte
}

type transport struct {
	conn    net.Conn
	mu      sync.Mutex
	streams map[uint32]*stream
	lastID  uint32
	sending sync.Mutex
}

// Serve talks to one adb server until either side hangs up or ctx ends.
func Serve(ctx context.Context, conn net.Conn, device Device) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	t := &transport{conn: conn, streams: map[uint32]*stream{}}
	payload, room := minPayload, make(chan struct{}, maxStreams)
	for {
		p, err := t.receive()
		if err != nil {
			return
		}
		switch p.command {
		case "CNXN":
			payload = int(min(max(p.to, minPayload), maxPayload))
			switch greeting, banner := device.Greet(); greeting {
			case Welcome:
				t.send(packet{"CNXN", version, maxPayload, []byte(banner)})
			case Challenge:
				t.challenge()
			}
		case "AUTH":
			const signature = 2 // after its last key the host sends a public one, and waits for the user
			if p.from == signature {
				t.challenge()
			}
		case "OPEN":
			select {
			case room <- struct{}{}:
				go func(payload int) {
					defer func() { <-room }()
					t.open(ctx, p, device, payload)
				}(payload)
			default:
				t.send(packet{"CLSE", 0, p.from, nil})
			}
		default:
			t.mu.Lock()
			s := t.streams[p.to]
			t.mu.Unlock()
			if s != nil {
				s.deliver(p)
			}
		}
	}
}

func (t *transport) challenge() { t.send(packet{"AUTH", 1, 0, make([]byte, 20)}) }

func (t *transport) receive() (packet, error) {
	var header [24]byte
	if _, err := io.ReadFull(t.conn, header[:]); err != nil {
		return packet{}, err
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(header[4*i:]) }
	if word(5) != ^word(0) || word(3) > maxPayload {
		return packet{}, errors.New("not an adb packet")
	}
	p := packet{string(header[:4]), word(1), word(2), make([]byte, word(3))}
	_, err := io.ReadFull(t.conn, p.payload)
	return p, err
}

func (t *transport) send(p packet) {
	var sum uint32
	for _, b := range p.payload {
		sum += uint32(b)
	}
	data := []byte(p.command)
	for _, word := range []uint32{p.from, p.to, uint32(len(p.payload)), sum, ^binary.LittleEndian.Uint32(data)} {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	t.sending.Lock()
	defer t.sending.Unlock()
	if _, err := t.conn.Write(append(data, p.payload...)); err != nil {
		t.conn.Close() // which ends Serve
	}
}

func (t *transport) open(ctx context.Context, p packet, device Device, payload int) {
	service := device.Open(ctx, strings.TrimSuffix(string(p.payload), "\x00"))
	if service == nil {
		t.send(packet{"CLSE", 0, p.from, nil})
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &stream{transport: t, remote: p.from, payload: payload, done: ctx.Done(), hangUp: cancel, data: make(chan []byte, 1), acks: make(chan struct{}, 1)}
	t.mu.Lock()
	t.lastID++
	s.local = t.lastID
	t.streams[s.local] = s
	t.mu.Unlock()
	s.send("OKAY", nil)
	service(ctx, s)
	s.send("CLSE", nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.streams, s.local)
}
