package android

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/planner/screen"
)

const saveTimeout = 2 * time.Minute

// recording is a run of screenrecord, which stops by itself after three minutes.
type recording struct {
	phone  *phone
	file   string // on the device
	cancel func()
	done   chan struct{}
	err    error
}

func (p *phone) Record(ctx context.Context) (handset.Recording, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &recording{phone: p, file: "/data/local/tmp/tapfarm-" + rand.Text() + ".mp4", cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(r.done)
		r.err = p.platform.client.Stream(ctx, p.device.ID, io.Discard, "screenrecord", "--bit-rate", "2000000", r.file)
	}()
	return r, nil
}

func (r *recording) Save(ctx context.Context, base string) (string, error) {
	defer r.Discard(ctx)
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	// Only after an interrupt does screenrecord write the index that makes the file playable.
	// It is repeated because the first may come before the program has started.
	for ended := false; !ended; {
		if _, err := r.phone.try(ctx, "pkill", "-INT", "-f", r.file); err != nil {
			return "", err
		}
		select {
		case <-r.done:
			ended = true
		case <-time.After(3 * time.Second):
		}
	}
	if failed(r.err) {
		return "", &screen.UnsupportedError{What: "record video", Why: r.err.Error()}
	}
	video, sink := io.Pipe()
	defer video.Close()
	go func() {
		sink.CloseWithError(r.phone.platform.client.Stream(ctx, r.phone.device.ID, sink, "cat", r.file))
	}()
	if err := errors.Join(r.err, atomicfile.Copy(base+".mp4", video, 0o644)); err != nil {
		return "", fmt.Errorf("saving the video: %w", err)
	}
	return base + ".mp4", nil
}

func (r *recording) Discard(ctx context.Context) {
	r.cancel()
	<-r.done
	_, _ = r.phone.try(ctx, "rm", "-f", r.file) // a lost device cannot be tidied
}
