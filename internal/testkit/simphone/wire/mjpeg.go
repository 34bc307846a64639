package wire

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/image/draw"

	"tapfarm/internal/testkit/simphone/handset"
)

const (
	frameInterval = time.Second / 10
	// A picture holds the phone's main thread, which a real one's does not. So the next waits this many times as long, up to a second.
	restPerPicture = 4
)

// MJPEG is a driver's screen broadcaster, with its default settings. As in both real ones, a client hears nothing
// until it has sent a line, the declared boundary has the dashes in it, and a frame is sent though nothing has changed.
type MJPEG struct {
	Phone        *handset.Phone
	Server, Type string
	Percent      int // of the screen's size
	Quality      int

	mu      sync.Mutex
	clients []chan []byte
	running bool
	picture []byte
}

// Serve streams to one client until it leaves, or until ctx or over ends.
func (m *MJPEG) Serve(ctx context.Context, client io.ReadWriter, over <-chan struct{}) {
	if _, err := bufio.NewReader(client).ReadString('\n'); err != nil {
		return
	}
	frames := make(chan []byte, 4) // WebDriverAgent drops those past that many
	m.mu.Lock()
	m.clients = append(m.clients, frames)
	if !m.running {
		m.running, m.picture = true, nil
		go m.broadcast(context.WithoutCancel(ctx))
	}
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.clients = slices.DeleteFunc(m.clients, func(each chan []byte) bool { return each == frames })
	}()
	_, err := fmt.Fprintf(client, "HTTP/1.0 200 OK\r\nServer: %s\r\nConnection: close\r\nMax-Age: 0\r\nExpires: 0\r\nCache-Control: no-cache, private\r\n"+
		"Pragma: no-cache\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n", m.Server)
	for err == nil {
		select {
		case frame := <-frames:
			_, err = client.Write(frame)
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}

// broadcast runs while there are clients. Each frame has its number in a JPEG comment, so that a benchmark can follow it.
func (m *MJPEG) broadcast(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go m.photograph(ctx)
	for number := 0; ; number++ {
		time.Sleep(frameInterval)
		m.mu.Lock()
		if m.running = len(m.clients) > 0; !m.running {
			m.mu.Unlock()
			return
		}
		if m.picture != nil {
			picture := slices.Concat(m.picture[:2], fmt.Appendf([]byte{0xff, 0xfe, 0, 10}, "%08d", number), m.picture[2:])
			frame := fmt.Appendf(nil, "--BoundaryString\r\nContent-type: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", m.Type, len(picture), picture)
			for _, client := range m.clients {
				select {
				case client <- frame:
				default:
				}
			}
		}
		m.mu.Unlock()
	}
}

func (m *MJPEG) photograph(ctx context.Context) {
	for rest := time.Duration(0); handset.Sleep(ctx, rest) == nil; {
		began := time.Now()
		if picture, err := m.take(context.WithoutCancel(ctx)); err == nil {
			m.mu.Lock()
			m.picture = picture
			m.mu.Unlock()
		}
		rest = min(max(frameInterval, restPerPicture*time.Since(began)), time.Second)
	}
}

func (m *MJPEG) take(ctx context.Context) ([]byte, error) {
	shot, err := m.Phone.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	scaled := image.NewRGBA(image.Rectangle{Max: whole.Bounds().Size().Mul(m.Percent).Div(100)})
	if !m.Phone.Faults().SecureScreen { // which comes out black
		draw.ApproxBiLinear.Scale(scaled, scaled.Rect, whole, whole.Bounds(), draw.Src, nil)
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, scaled, &jpeg.Options{Quality: m.Quality})
	return out.Bytes(), err
}
