package phone

import (
	"context"
	"errors"
	"time"

	"tapfarm/planner/screen"
)

const (
	logPoll = 100 * time.Millisecond
	// How long the log may lag behind the screen in telling of a crash.
	logLag = 2 * time.Second
)

// unlessCrashed runs call, and gives up on it as soon as the log tells of a
// crash: an app that hangs would otherwise hold a read for many seconds.
func (d *driver) unlessCrashed(ctx context.Context, call func(context.Context) error) error {
	if d.watcher == nil {
		return call(ctx)
	}
	if crash := d.watcher.Crash(); crash != nil {
		return crash
	}
	calling, giveUp := context.WithCancel(ctx)
	defer giveUp()
	go func() {
		for pause(calling) {
			if d.watcher.Crash() != nil {
				giveUp()
			}
		}
	}()
	err := call(calling)
	if _, onScreen := errors.AsType[*screen.CrashError](err); onScreen || d.watcher.Crash() != nil {
		return d.report(ctx, err)
	}
	return err
}

// report prefers the log's account of a crash, which has the stack, to what was seen of it.
func (d *driver) report(ctx context.Context, seen error) error {
	ctx, cancel := context.WithTimeout(ctx, logLag)
	defer cancel()
	for {
		if logged := d.watcher.Crash(); logged != nil {
			return logged
		}
		if !pause(ctx) {
			return seen
		}
	}
}

// pause waits a moment, and reports whether ctx is still live.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(logPoll):
		return true
	}
}
