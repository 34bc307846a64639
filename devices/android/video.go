package android

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/planner/screen"
)

const (
	saveTimeout = 2 * time.Minute
	interrupted = 130 // the exit code of a shell that pkill matched along with screenrecord
)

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
	// It is repeated only while pkill finds nothing to interrupt, as before the program has started.
	signalled := false
	err := handset.Poll(ctx, 50*time.Millisecond, func() (bool, error) {
		select {
		case <-r.done:
			return true, nil
		default:
		}
		if signalled {
			return false, nil
		}
		_, err := r.phone.shell(ctx, "pkill", "-INT", "-f", r.file)
		if exit, ok := errors.AsType[*adb.ExitError](err); ok || err == nil {
			signalled = !ok || exit.Code == interrupted
			return false, nil
		}
		return false, err
	})
	if err != nil {
		return "", fmt.Errorf("ending the video: %w", err)
	}
	if exit, ok := errors.AsType[*adb.ExitError](r.err); ok && exit.Code == interrupted {
		r.err = nil
	} else if ok {
		return "", &screen.UnsupportedError{What: "record video", Why: r.err.Error()}
	}
	video, sink := io.Pipe()
	defer video.Close()
	go func() {
		sink.CloseWithError(r.phone.platform.client.Stream(ctx, r.phone.device.ID, sink, "cat", r.file))
	}()
	// An interrupt in screenrecord's first moments kills it, and leaves an empty file.
	content := bufio.NewReader(video)
	if _, err := content.Peek(1); errors.Is(err, io.EOF) {
		return "", errors.New("the video ended before its first frame")
	} else if err != nil {
		return "", fmt.Errorf("saving the video: %w", err)
	}
	if err := errors.Join(r.err, atomicfile.Copy(base+".mp4", content, 0o644)); err != nil {
		return "", fmt.Errorf("saving the video: %w", err)
	}
	return base + ".mp4", nil
}

func (r *recording) Discard(ctx context.Context) {
	r.cancel()
	<-r.done
	_, _ = r.phone.try(ctx, "rm", "-f", r.file) // a lost device cannot be tidied
}
