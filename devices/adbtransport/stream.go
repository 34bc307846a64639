package adbtransport

import (
	"io"
	"slices"
	"sync"
)

// stream is one service's connection. Each side waits for an OKAY before it writes again.
type stream struct {
	transport     *transport
	local, remote uint32
	payload       int // the most that the host takes in a packet
	done          <-chan struct{}
	hangUp        func()
	data          chan []byte
	acks          chan struct{}
	unread        []byte
	writing       sync.Mutex
}

func (s *stream) send(command string, payload []byte) {
	s.transport.send(packet{command, s.local, s.remote, payload})
}

func (s *stream) deliver(p packet) {
	switch p.command {
	case "WRTE":
		select {
		case s.data <- p.payload:
		case <-s.done:
		}
	case "OKAY":
		select {
		case s.acks <- struct{}{}:
		default:
		}
	case "CLSE":
		s.hangUp()
	}
}

func (s *stream) Read(into []byte) (int, error) {
	for len(s.unread) == 0 {
		select {
		case s.unread = <-s.data:
			s.send("OKAY", nil)
		case <-s.done:
			if len(s.data) == 0 { // a host may close without waiting for the last OKAY
				return 0, io.EOF
			}
		}
	}
	n := copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stream) Write(data []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	written := 0
	for chunk := range slices.Chunk(data, s.payload) {
		s.send("WRTE", chunk)
		select {
		case <-s.acks:
			written += len(chunk)
		case <-s.done:
			return written, io.ErrClosedPipe
		}
	}
	return written, nil
}
