// Package mjpeg reads a phone's stream of pictures, and passes it on to viewers.
package mjpeg

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// ContentType is that of the streams that Feeds serve.
const ContentType = "multipart/x-mixed-replace; boundary=frame"

const (
	maxFrameBytes = 16 << 20
	maxHeadLines  = 32
)

// Request asks a driver's MJPEG server for its stream, which ends with ctx. Neither server sends anything before it has heard a line.
func Request(ctx context.Context, conn net.Conn) (io.ReadCloser, error) {
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	_, err := io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n")
	var reply *http.Response
	if err == nil {
		reply, err = http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // the connection is closed in its place
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("asking for the screen's stream: %w", err), conn.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{reply.Body, conn}, nil
}

// ReadFrame returns the next picture as soon as its last byte has come. It goes by Content-Length,
// where mime/multipart would wait for the next boundary, which the drivers also declare wrongly.
func ReadFrame(stream *bufio.Reader) ([]byte, error) {
	length := -1
	for range maxHeadLines {
		line, err := stream.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		if name == "" && length >= 0 {
			frame := make([]byte, length)
			_, err := io.ReadFull(stream, frame)
			return frame, err
		}
		if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || length < 0 || length > maxFrameBytes {
				return nil, fmt.Errorf("a frame's length must be a number up to %d MB", maxFrameBytes>>20)
			}
		}
	}
	return nil, errors.New("the stream is not MJPEG")
}

// writeFrame ends with the next part's first lines, since a browser draws a picture only when it has seen them.
func writeFrame(w io.Writer, frame []byte) error {
	_, err := (&net.Buffers{fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(frame)), frame, []byte("\r\n" + partStart)}).WriteTo(w)
	return err
}

const partStart = "--frame\r\nContent-Type: image/jpeg\r\n"
