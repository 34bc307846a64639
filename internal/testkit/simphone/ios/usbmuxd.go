package ios

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"net"
	"slices"
	"sync"

	"howett.net/plist"
)

const maxMessage = 1 << 20

// Results of usbmuxd.
const (
	resultOK = iota
	resultBadCommand
	resultBadDevice
	resultRefused
)

type dict = map[string]any

// Mux is a usbmuxd.
type Mux struct {
	identity identity

	mu        sync.Mutex
	lastID    int
	attached  []*attachment
	listeners map[net.Conn]bool
}

// attachment is a phone from being plugged in to being pulled out. Each gets a new id.
type attachment struct {
	id     int
	device *Device
	pulled chan struct{}
}

// NewMux makes a Mux with no phone.
func NewMux() (*Mux, error) {
	id, err := newIdentity()
	return &Mux{identity: id, listeners: map[net.Conn]bool{}}, err
}

// Attach plugs a phone in.
func (m *Mux) Attach(device *Device) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastID++
	a := &attachment{m.lastID, device, make(chan struct{})}
	m.attached = append(m.attached, a)
	m.announce(a.describe())
}

// Detach pulls a phone out, which cuts its connections.
func (m *Mux) Detach(device *Device) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.attached = slices.DeleteFunc(m.attached, func(a *attachment) bool {
		if a.device == device {
			close(a.pulled)
			m.announce(dict{"MessageType": "Detached", "DeviceID": a.id})
		}
		return a.device == device
	})
}

func (m *Mux) announce(event dict) {
	for listener := range m.listeners {
		if writeFrame(listener, 0, event) != nil {
			delete(m.listeners, listener)
		}
	}
}

func (a *attachment) describe() dict {
	return dict{"MessageType": "Attached", "DeviceID": a.id, "Properties": dict{
		"ConnectionSpeed": 480_000_000, "ConnectionType": "USB", "DeviceID": a.id, "LocationID": a.id, "ProductID": 4776, "SerialNumber": a.device.Serial,
	}}
}

// describeOnWiFi has an id to which no connection succeeds.
func (a *attachment) describeOnWiFi() dict {
	id := a.id + 1<<20
	return dict{"MessageType": "Attached", "DeviceID": id, "Properties": dict{"ConnectionType": "Network", "DeviceID": id, "SerialNumber": a.device.Serial}}
}

type muxRequest struct {
	MessageType, PairRecordID string
	DeviceID, PortNumber      int
}

// Serve answers one client.
func (m *Mux) Serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	for {
		var header struct{ Length, Version, Kind, Tag uint32 }
		var request muxRequest
		if binary.Read(conn, binary.LittleEndian, &header) != nil || readPlist(conn, header.Length-16, &request) != nil {
			return
		}
		phone, err := m.answer(conn, header.Tag, request)
		if err != nil {
			return
		}
		if phone == nil {
			continue
		}
		go func() {
			select {
			case <-phone.pulled:
				cancel()
			case <-ctx.Done():
			}
		}()
		service := phone.device.service(int(bits.ReverseBytes16(uint16(request.PortNumber))), m.identity)
		if service == nil {
			_ = writeFrame(conn, header.Tag, result(resultRefused)) // the connection ends either way
		} else if writeFrame(conn, header.Tag, result(resultOK)) == nil {
			service(ctx, conn)
		}
		return
	}
}

// answer replies to a request, unless it is for a connection to a phone, which it returns.
func (m *Mux) answer(conn net.Conn, tag uint32, request muxRequest) (*attachment, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	named := slices.IndexFunc(m.attached, func(a *attachment) bool { return a.id == request.DeviceID || a.device.Serial == request.PairRecordID })
	list := []dict{}
	for _, a := range m.attached {
		if a.device.Faults().DeadWiFi {
			list = append(list, a.describeOnWiFi())
		}
		list = append(list, a.describe())
	}
	answer := result(resultBadDevice)
	switch request.MessageType {
	case "ListDevices":
		answer = dict{"DeviceList": list}
	case "ReadBUID":
		answer = dict{"BUID": systemBUID}
	case "Listen":
		m.listeners[conn] = true
		err := writeFrame(conn, tag, result(resultOK))
		for _, event := range list {
			err = errors.Join(err, writeFrame(conn, 0, event))
		}
		return nil, err
	case "ReadPairRecord":
		if named >= 0 && !m.attached[named].device.Faults().Untrusted {
			answer = dict{"PairRecordData": m.identity.pairRecord}
		}
	case "Connect":
		if named >= 0 {
			return m.attached[named], nil
		}
	default:
		answer = result(resultBadCommand)
	}
	return nil, writeFrame(conn, tag, answer)
}

func result(number int) dict { return dict{"MessageType": "Result", "Number": number} }

func readPlist(from io.Reader, length uint32, into any) error {
	if length > maxMessage {
		return errors.New("the message is too long")
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(from, body); err != nil {
		return err
	}
	_, err := plist.Unmarshal(body, into)
	return err
}

func writeFrame(to io.Writer, tag uint32, message dict) error {
	const version, plistKind = 1, 8
	body, err := plist.Marshal(message, plist.XMLFormat)
	if err != nil {
		return err
	}
	header, err := binary.Append(nil, binary.LittleEndian, []uint32{uint32(16 + len(body)), version, plistKind, tag})
	if err == nil {
		_, err = to.Write(append(header, body...))
	}
	return err
}
