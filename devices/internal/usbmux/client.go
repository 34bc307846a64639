// Package usbmux speaks to usbmuxd, the daemon through which a computer reaches iPhones.
package usbmux

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"net"
	"runtime"
	"strings"

	"howett.net/plist"
)

const (
	headerSize = 16
	maxMessage = 4 << 20
)

// ErrRefused means that usbmuxd answered no: the port is closed, or the phone is gone or not paired.
var ErrRefused = errors.New("usbmuxd refused")

// Client is the address of usbmuxd.
type Client struct{ Network, Address string }

// At reads an address in any form that USBMUXD_SOCKET_ADDRESS takes. An empty one is the system's own.
func At(address string) Client {
	scheme, rest, _ := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case address == "" && runtime.GOOS == "windows":
		return Client{"tcp", "127.0.0.1:27015"}
	case address == "":
		return Client{"unix", "/var/run/usbmuxd"}
	case scheme == "unix" || scheme == "tcp":
		return Client{scheme, strings.TrimPrefix(rest, "//")}
	case rest != "":
		return Client{"tcp", address}
	}
	return Client{"unix", address}
}

// Phone is an attached device.
type Phone struct {
	DeviceID   int
	Properties struct{ SerialNumber, ConnectionType string }
}

type reply struct {
	Number         int
	DeviceList     []Phone
	PairRecordData []byte
}

// ask sends one request, and returns the connection still open.
func (c Client) ask(ctx context.Context, kind string, request map[string]any) (net.Conn, reply, error) {
	var answer reply
	conn, err := new(net.Dialer).DialContext(ctx, c.Network, c.Address)
	if err != nil {
		return nil, answer, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	request["MessageType"], request["ProgName"], request["ClientVersionString"], request["kLibUSBMuxVersion"] = kind, "tapfarm", "tapfarm", 3
	if err = writeMessage(conn, 1, request); err == nil {
		_, err = readMessage(conn, &answer)
	}
	if err == nil && answer.Number != 0 {
		err = fmt.Errorf("%w %s (code %d)", ErrRefused, kind, answer.Number)
	}
	if err != nil {
		conn.Close()
		return nil, answer, cmp.Or(ctx.Err(), err)
	}
	return conn, answer, nil
}

// header starts each message. An answer has the Tag of its request.
type header struct{ Length, Version, Kind, Tag uint32 }

func writeMessage(w io.Writer, tag uint32, message any) error {
	const version, plistKind = 1, 8
	body, err := plist.Marshal(message, plist.XMLFormat)
	if err != nil {
		return err
	}
	head, _ := binary.Append(nil, binary.LittleEndian, header{uint32(headerSize + len(body)), version, plistKind, tag})
	_, err = w.Write(append(head, body...))
	return err
}

func readMessage(r io.Reader, into any) (tag uint32, err error) {
	var head header
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return 0, fmt.Errorf("usbmuxd did not answer: %w", err)
	}
	return head.Tag, readPlist(r, int64(head.Length)-headerSize, into)
}

func readPlist(r io.Reader, size int64, into any) error {
	if size <= 0 || size > maxMessage {
		return fmt.Errorf("this is not usbmuxd: it announced a message of %d bytes", size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return err
	}
	_, err := plist.Unmarshal(body, into)
	return err
}

// Phones lists each phone once, by its cable if it is also on Wi-Fi.
func (c Client) Phones(ctx context.Context) (map[string]Phone, error) {
	conn, answer, err := c.ask(ctx, "ListDevices", map[string]any{})
	if err != nil {
		return nil, err
	}
	phones := map[string]Phone{}
	for _, phone := range answer.DeviceList {
		// Some daemons give the USB serial number, which lacks the dash that a UDID has in Xcode and in pair records.
		udid := phone.Properties.SerialNumber
		if len(udid) == 24 {
			udid = udid[:8] + "-" + udid[8:]
		}
		if phone.Properties.SerialNumber = udid; phones[udid].Properties.ConnectionType != "USB" {
			phones[udid] = phone
		}
	}
	return phones, conn.Close()
}

// Paired reports whether the phone's owner has trusted this computer.
func (c Client) Paired(ctx context.Context, udid string) (bool, error) {
	conn, answer, err := c.ask(ctx, "ReadPairRecord", map[string]any{"PairRecordID": udid})
	if errors.Is(err, ErrRefused) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return len(answer.PairRecordData) > 0, conn.Close()
}

// Dial connects to a port of the phone. It looks the phone up each time, as its number changes when it is plugged in again.
func (c Client) Dial(ctx context.Context, udid string, port uint16) (net.Conn, error) {
	phones, err := c.Phones(ctx)
	phone, attached := phones[udid]
	if !attached {
		return nil, cmp.Or(err, fmt.Errorf("%s is not attached", udid))
	}
	conn, _, err := c.ask(ctx, "Connect", map[string]any{"DeviceID": phone.DeviceID, "PortNumber": bits.ReverseBytes16(port)})
	return conn, err
}

// Track calls changed whenever a phone comes or goes, until ctx or the daemon ends.
func (c Client) Track(ctx context.Context, changed func()) error {
	conn, _, err := c.ask(ctx, "Listen", map[string]any{})
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for {
		if _, err := readMessage(conn, new(reply)); err != nil {
			return err
		}
		changed()
	}
}
