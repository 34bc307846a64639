package store

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// Unchanged, returned by a Change's function, ends it without a write.
var Unchanged = errors.New("unchanged") //nolint:staticcheck // a signal like fs.SkipDir, not a failure

// Get reads a record and returns its revision, which is 0 if there is none.
func (s *Store) Get(ctx context.Context, key string, into any) (uint64, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	message, err := s.recordLog.stream.GetLastMsgForSubject(ctx, recordPrefix+key)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return message.Sequence, decode(message.Data, into)
}

// Set writes a record if it still has this revision, and returns the new one.
// After any error but ErrConflict and ErrTooLarge, the write may have happened.
func (s *Store) Set(ctx context.Context, key string, value any, revision uint64) (uint64, error) {
	data, err := encode(value)
	if err != nil {
		return 0, err
	}
	err = s.write(ctx, len(data), func(ctx context.Context) (err error) {
		revision, err = s.records.Update(ctx, key, data, revision)
		// A cluster has a code of its own for a rival write that is still in flight.
		const rivalInFlight = 10164
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok &&
			(refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || refusal.ErrorCode == rivalInFlight) {
			return ErrConflict
		}
		return err
	})
	return revision, err
}

// Change reads a record, lets edit change it and writes it back, starting
// over if another writer came between. It returns the record as it then stands.
func Change[T any](ctx context.Context, s *Store, key string, edit func(record *T, revision uint64) error) (T, uint64, error) {
	for {
		var record T
		revision, err := s.Get(ctx, key, &record)
		if err == nil {
			err = edit(&record, revision)
		}
		if errors.Is(err, Unchanged) {
			return record, revision, nil
		} else if err != nil {
			return record, revision, err
		}
		if revision, err = s.Set(ctx, key, record, revision); !errors.Is(err, ErrConflict) {
			return record, revision, err
		}
	}
}

// Records is the history of the records, in which only each key's latest write is kept.
func (s *Store) Records() *Log { return s.recordLog }
