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
	if d.watcher.Crash() != nil {
		return d.report(ctx, nil)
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

// report waits for the whole of the log's account, whose stack arrives line by line. Without one it returns seen.
func (d *driver) report(ctx context.Context, seen error) error {
	ctx, cancel := context.WithTimeout(ctx, logLag)
	defer cancel()
	logged := d.watcher.Crash()
	for pause(ctx) {
		before := logged
		if logged = d.watcher.Crash(); before != nil && before.Error() == logged.Error() {
			break
		}
	}
	if logged == nil {
		return seen
	}
	return logged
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
