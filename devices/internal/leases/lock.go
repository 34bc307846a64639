package leases

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
)

// ErrHeld means that someone else has the lock.
var ErrHeld = errors.New("the device is in use")

// Held takes the lock for an instant, which must not turn Lock away.
const patience = 100 * time.Millisecond

// Lock makes the caller the entry's holder. The system drops the lock when the
// process ends, however it ends.
func (e Entry) Lock(ctx context.Context) (unlock func() error, err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(e.base + ".lock")
	held := false
	if err = os.MkdirAll(filepath.Dir(e.base), 0o755); err == nil {
		if held, err = lock.TryLock(); err == nil && !held {
			held, err = lock.TryLockContext(waiting, patience/10)
		}
	}
	switch {
	case held:
		return lock.Close, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrHeld
	}
	return nil, fault.Environment("leasing a device: %w", err).Remedy("Set TAPFARM_CACHE_DIR to a folder that you can write to.")
}

// Held reports whether a living process has the lock.
func (e Entry) Held() bool {
	lock := flock.New(e.base + ".lock")
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
