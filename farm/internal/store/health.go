package store

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// Trouble is why the store takes no writes for now. Anyone may read it, so it names no path.
type Trouble struct{ cause string }

func (t *Trouble) Error() string { return t.cause }

var errDiskFull = &Trouble{"the farm's disk is full: free some space on it, and the farm goes on by itself (serve --keep-megabytes makes it keep less)"}

// writeFailure keeps the system's own words, with which such an error ends.
func writeFailure(text string) *Trouble {
	cause := strings.TrimSpace(text[strings.LastIndex(text, ":")+1:])
	return &Trouble{"the farm cannot write to its disk (" + cause + "): once the disk takes writes, the farm goes on by itself"}
}

// reserve is the space that new files leave free, so that results can still be recorded and old jobs removed.
func reserve(diskSize int64) int64 { return min(32<<20, diskSize/16) }

// room fails unless a file of this size fits on the disk.
func (e *embedded) room(size int64) error {
	if free, total, err := diskSpace(e.dir); err == nil && free-size < reserve(total) {
		return errDiskFull
	}
	return nil
}

func (e *embedded) trouble() error {
	if err := e.room(0); err != nil {
		return err
	} else if failure := e.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

// Trouble returns what is known to stand in the way of new work, or nil. It makes no request.
func (s *Store) Trouble() error {
	if s.embedded == nil {
		return nil
	}
	return s.embedded.trouble()
}

// Restarted receives when the embedded server was started again. A write that failed may have been
// readable until then, so whatever was read before must be read again.
func (s *Store) Restarted() <-chan struct{} {
	if s.embedded == nil {
		return nil
	}
	return s.embedded.restarted
}

// write makes one small write, which may use most of the reserve.
func (s *Store) write(ctx context.Context, size int, do func(context.Context) error) error {
	if e := s.embedded; e != nil {
		if free, total, err := diskSpace(e.dir); e.failure.Load() != nil || err == nil && free-int64(size) < reserve(total)/4 {
			return cmp.Or(e.trouble(), error(errDiskFull))
		}
	}
	request, cancel := bounded(ctx)
	defer cancel()
	return s.wrote(ctx, do(request))
}

// wrote gives the error of a write its cause. NATS does not answer a write that its disk refused.
func (s *Store) wrote(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, ErrConflict) || ctx.Err() != nil {
		return err
	}
	s.refused.Store(true)
	return cmp.Or(s.Trouble(), err)
}

// Ping fails unless the records' leader answers and takes writes.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.Trouble(); err != nil {
		return err
	}
	doubt := s.refused.Load()
	_, _, err := Change(ctx, s, "version", func(*int, uint64) error {
		if doubt {
			return nil
		}
		return Unchanged
	})
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && doubt {
		return &Trouble{"the farm's NATS servers refuse writes (" + refusal.Description + "): check their disks and limits"}
	} else if err == nil && doubt {
		s.refused.Store(false)
	}
	return err
}
