// Package adbd has the services of a device's adb daemon.
package adbd

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/adbtransport"
)

// Program runs with a shell's three streams and returns its exit status.
type Program func(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) int

// Raw serves "exec:" and the first shell protocol, which has no exit status.
func Raw(program Program) adbtransport.Service {
	return func(ctx context.Context, stream io.ReadWriter) { program(ctx, stream, stream, stream) }
}

// frames writes one kind of the second shell protocol's packets.
type frames struct {
	io.Writer
	kind byte
}

func (f frames) Write(data []byte) (int, error) {
	_, err := f.Writer.Write(append(binary.LittleEndian.AppendUint32([]byte{f.kind}, uint32(len(data))), data...))
	return len(data), err
}

// Shell serves "shell,v2:". Standard input is read and dropped.
func Shell(program Program) adbtransport.Service {
	return func(ctx context.Context, stream io.ReadWriter) {
		go func() { _, _ = io.Copy(io.Discard, stream) }()
		// A quick program's answer leaves in one packet: adb stalls for 40 ms between small ones.
		out := &batch{to: stream}
		status := program(ctx, strings.NewReader(""), frames{out, 1}, frames{out, 2})
		_, _ = frames{out, 3}.Write([]byte{byte(status)})
		out.flush()
	}
}

// Relay serves "tcp:" for an HTTP server, sending each answer whole for the same reason.
func Relay(conn net.Conn) adbtransport.Service {
	return func(_ context.Context, stream io.ReadWriter) {
		defer conn.Close()
		go func() {
			_, _ = io.Copy(conn, stream)
			conn.Close()
		}()
		for answers := bufio.NewReader(conn); ; {
			answer, err := http.ReadResponse(answers, nil)
			if err != nil {
				return
			}
			var whole bytes.Buffer
			err = answer.Write(&whole)
			answer.Body.Close()
			if _, unsent := whole.WriteTo(stream); err != nil || unsent != nil {
				return
			}
		}
	}
}

// Files is a device's storage.
type Files interface {
	ReadFile(path string) ([]byte, bool)
	WriteFile(path string, data []byte)
}

// Sync serves "sync:", which is behind `adb push` and `adb pull`.
func Sync(files Files) adbtransport.Service {
	const maxChunk, regularFile = 64 << 10, 0o100644
	return func(_ context.Context, stream io.ReadWriter) {
		var path string
		var received []byte
		for {
			var header [8]byte
			if _, err := io.ReadFull(stream, header[:]); err != nil {
				return
			}
			request, length := string(header[:4]), binary.LittleEndian.Uint32(header[4:])
			if request == "DONE" {
				length = 0 // it holds the file's time
			}
			body := make([]byte, min(length, maxChunk))
			if _, err := io.ReadFull(stream, body); err != nil {
				return
			}
			var answer []byte
			switch data, found := files.ReadFile(string(body)); {
			case request == "STAT" && found:
				answer = words("STAT", regularFile, len(data), int(time.Now().Unix()))
			case request == "STAT":
				answer = words("STAT", 0, 0, 0)
			case request == "SEND":
				path, received = string(body[:max(0, bytes.LastIndexByte(body, ','))]), nil
			case request == "DATA":
				received = append(received, body...)
			case request == "DONE":
				files.WriteFile(path, received)
				answer = words("OKAY", 0)
			case request == "RECV" && found:
				for chunk := range slices.Chunk(data, maxChunk) {
					answer = slices.Concat(answer, words("DATA", len(chunk)), chunk)
				}
				answer = append(answer, words("DONE", 0)...)
			case request == "RECV":
				const why = "open failed: No such file or directory"
				answer = append(words("FAIL", len(why)), why...)
			default:
				return
			}
			if _, err := stream.Write(answer); err != nil {
				return
			}
		}
	}
}

func words(id string, values ...int) []byte {
	data := []byte(id)
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(value))
	}
	return data
}
