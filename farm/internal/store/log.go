package store

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Log is a stream of entries under dotted keys. A filter is a key in which *
// stands for one part and > for the rest.
type Log struct {
	store  *Store
	stream jetstream.Stream
	name   string
	prefix string
}

// Entry is one write.
type Entry struct {
	Key      string
	Sequence uint64
	Time     time.Time
	data     []byte
}

// Decode reads the entry's value.
func (e Entry) Decode(into any) error { return decode(e.data, into) }

func (l *Log) entry(message *jetstream.RawStreamMsg) Entry {
	return Entry{strings.TrimPrefix(message.Subject, l.prefix), message.Sequence, message.Time, message.Data}
}

// Append adds an entry. One with the id of a recent entry is dropped.
func (l *Log) Append(ctx context.Context, key, id string, value any) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	return l.store.write(ctx, len(data), func(ctx context.Context) error {
		_, err := l.store.js.Publish(ctx, l.prefix+key, data, jetstream.WithMsgID(id))
		return err
	})
}

// Bounds are the sequences of the oldest and the newest entry.
func (l *Log) Bounds(ctx context.Context) (first, last uint64, err error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	// A stream's own Info method is not safe for concurrent use.
	stream, err := l.store.js.Stream(ctx, l.name)
	if err != nil {
		return 0, 0, err
	}
	state := stream.CachedInfo().State
	return state.FirstSeq, state.LastSeq, nil
}

// At returns one entry, or ErrNotFound.
func (l *Log) At(ctx context.Context, sequence uint64) (Entry, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	message, err := l.stream.GetMsg(ctx, sequence)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Entry{}, ErrNotFound
	} else if err != nil {
		return Entry{}, err
	}
	return l.entry(message), nil
}

// Last returns the latest entry under a key, or ErrNotFound.
func (l *Log) Last(ctx context.Context, key string) (Entry, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	message, err := l.stream.GetLastMsgForSubject(ctx, l.prefix+key)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Entry{}, ErrNotFound
	} else if err != nil {
		return Entry{}, err
	}
	return l.entry(message), nil
}

// Scan yields the entries that match, oldest first. An error ends it.
func (l *Log) Scan(ctx context.Context, filter string) iter.Seq2[Entry, error] {
	return l.scanAfter(ctx, filter, 0)
}

// ScanMany is Scan for very many entries: it takes longer to begin, and then needs no request for each.
func (l *Log) ScanMany(ctx context.Context, filter string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var last uint64
		request, cancel := bounded(ctx)
		defer cancel()
		// Whatever goes wrong with the consumer, the plain scan goes on from where that got to.
		consumer, err := l.stream.CreateConsumer(request, jetstream.ConsumerConfig{
			FilterSubject: l.prefix + filter, AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 30 * time.Second,
		})
		for delivered, more := uint64(0), err == nil; more && ctx.Err() == nil; {
			batch, err := consumer.FetchNoWait(200)
			if more = false; err != nil {
				break
			}
			for message := range batch.Messages() {
				meta, err := message.Metadata()
				if more = err == nil && meta.Sequence.Consumer == delivered+1; !more {
					break
				}
				if delivered, last = delivered+1, meta.Sequence.Stream; !yield(l.delivery(message, meta), nil) {
					return
				}
			}
		}
		l.scanAfter(ctx, filter, last)(yield)
	}
}

func (l *Log) delivery(message jetstream.Msg, meta *jetstream.MsgMetadata) Entry {
	return Entry{strings.TrimPrefix(message.Subject(), l.prefix), meta.Sequence.Stream, meta.Timestamp, message.Data()}
}

func (l *Log) scanAfter(ctx context.Context, filter string, after uint64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for message, err := range l.messages(ctx, filter, after) {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if !yield(l.entry(message), nil) {
				return
			}
		}
	}
}

func (l *Log) messages(ctx context.Context, filter string, after uint64) iter.Seq2[*jetstream.RawStreamMsg, error] {
	return func(yield func(*jetstream.RawStreamMsg, error) bool) {
		for next := after + 1; ; {
			request, cancel := bounded(ctx)
			message, err := l.stream.GetMsg(request, next, jetstream.WithGetMsgSubject(l.prefix+filter))
			cancel()
			if errors.Is(err, jetstream.ErrMsgNotFound) || !yield(message, err) || err != nil {
				return
			}
			next = message.Sequence + 1
		}
	}
}

// Follow hands on the matching entries after a sequence, as they come, until
// ctx ends or something fails.
func (l *Log) Follow(ctx context.Context, filter string, after uint64, each func(Entry) error) error {
	request, cancel := bounded(ctx)
	defer cancel()
	consumer, err := l.stream.OrderedConsumer(request, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{l.prefix + filter}, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1,
		InactiveThreshold: 30 * time.Second, MaxResetAttempts: 1,
	})
	if err != nil {
		return err
	}
	return consume(ctx, consumer, 200, func(message jetstream.Msg, meta *jetstream.MsgMetadata) error {
		return each(l.delivery(message, meta))
	})
}

func consume(ctx context.Context, consumer jetstream.Consumer, batch int, each func(jetstream.Msg, *jetstream.MsgMetadata) error) error {
	messages, err := consumer.Messages(jetstream.PullHeartbeat(2*time.Second), jetstream.PullMaxMessages(batch))
	if err != nil {
		return err
	}
	defer messages.Stop()
	for {
		message, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil {
			return err
		}
		meta, err := message.Metadata()
		if err == nil {
			err = each(message, meta)
		}
		if err != nil {
			return err
		}
	}
}

// Purge removes the matching entries. Followers are not told.
func (l *Log) Purge(ctx context.Context, filter string) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	return l.stream.Purge(ctx, jetstream.WithPurgeSubject(l.prefix+filter))
}

// Work shares a work queue's entries among all servers until ctx ends.
// handle returns how long to wait before another attempt, or 0 for none.
// An entry whose server dies comes back after a minute.
func (l *Log) Work(ctx context.Context, handle func(entry Entry, attempt int) time.Duration) error {
	request, cancel := bounded(ctx)
	defer cancel()
	consumer, err := l.stream.CreateOrUpdateConsumer(request, jetstream.ConsumerConfig{Durable: "workers", AckWait: time.Minute, MaxAckPending: -1})
	if err != nil {
		return err
	}
	return consume(ctx, consumer, 1, func(message jetstream.Msg, meta *jetstream.MsgMetadata) error {
		if wait := handle(Entry{Sequence: meta.Sequence.Stream, data: message.Data()}, int(meta.NumDelivered)); wait > 0 {
			return message.NakWithDelay(wait)
		}
		return message.Ack()
	})
}
