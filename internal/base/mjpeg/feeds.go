package mjpeg

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

// writeTimeout is how long a viewer may take over one frame before it is dropped.
const writeTimeout = time.Minute

// Source opens a stream's body, which ends with ctx.
type Source func(ctx context.Context) (io.ReadCloser, error)

// Feeds share one stream among all its viewers. Only the latest frame is kept, so a slow viewer
// misses frames, and holds up neither the others nor the phone. The zero value is ready.
type Feeds struct {
	mu    sync.Mutex
	feeds map[string]*feed
}

type feed struct {
	stop    context.CancelFunc
	viewers int
	frame   []byte
	err     error
	changed chan struct{}
}

// Serve writes the stream with this key until ctx or the stream ends, or until allowed, if given, says no.
// An error means that there was no frame, and that nothing has been written.
func (f *Feeds) Serve(ctx context.Context, w http.ResponseWriter, key string, open Source, allowed func() error) error {
	watched := f.join(ctx, key, open)
	defer f.leave(key, watched)
	out := http.NewResponseController(w)
	defer func() { _ = out.SetWriteDeadline(time.Time{}) }()
	for started := false; ; {
		f.mu.Lock()
		frame, err, changed := watched.frame, watched.err, watched.changed
		f.mu.Unlock()
		if err == nil && allowed != nil {
			err = allowed()
		}
		if err != nil && !started {
			return err
		} else if err != nil {
			return nil //nolint:nilerr // the viewer sees the stream end
		}
		if frame != nil {
			_ = out.SetWriteDeadline(time.Now().Add(writeTimeout)) // a writer with no deadlines ends with its connection
			if !started {
				w.Header().Set("Content-Type", ContentType)
				w.Header().Set("Cache-Control", "no-store")
				w.Header().Set("X-Accel-Buffering", "no")
				_, _ = io.WriteString(w, partStart) // the frame's write fails too
			}
			if started = true; writeFrame(w, frame) != nil || out.Flush() != nil {
				return nil //nolint:nilerr // the viewer has left
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
	}
}

func (f *Feeds) join(ctx context.Context, key string, open Source) *feed {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.feeds == nil {
		f.feeds = map[string]*feed{}
	}
	joined := f.feeds[key]
	if joined == nil || joined.err != nil {
		ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
		joined = &feed{stop: stop, changed: make(chan struct{})}
		f.feeds[key] = joined
		go f.pump(ctx, joined, open)
	}
	joined.viewers++
	return joined
}

func (f *Feeds) leave(key string, left *feed) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if left.viewers--; left.viewers > 0 {
		return
	}
	left.stop()
	if f.feeds[key] == left {
		delete(f.feeds, key)
	}
}

func (f *Feeds) pump(ctx context.Context, to *feed, open Source) {
	publish := func(frame []byte, err error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		close(to.changed)
		to.frame, to.err, to.changed = frame, err, make(chan struct{})
	}
	body, err := open(ctx)
	if err != nil {
		publish(nil, err)
		return
	}
	defer body.Close()
	for stream := bufio.NewReader(body); err == nil; {
		var frame []byte
		frame, err = ReadFrame(stream)
		publish(frame, err)
	}
}
