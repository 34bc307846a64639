// Package store keeps all of a farm's state in NATS JetStream: records that
// change by compare-and-set, append-only logs, a work queue and files.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"tapfarm/internal/base/fault"
)

// Version is the format of what a farm stores, and of its backups.
const Version = 1

const (
	recordBucket = "tapfarm"
	recordPrefix = "$KV." + recordBucket + "."
	fileBucket   = "tapfarm"

	recordStream  = "KV_" + recordBucket
	fileStream    = "OBJ_" + fileBucket
	jobStream     = "tapfarm_jobs"
	eventStream   = "tapfarm_events"
	webhookStream = "tapfarm_webhooks"

	// A request to a cluster that is choosing a leader gets no answer at all.
	requestTimeout = 5 * time.Second
)

var streamNames = []string{recordStream, fileStream, jobStream, eventStream, webhookStream}

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("changed by another writer")
	ErrTooLarge = errors.New("too large to store")
)

// Options say where the store is.
type Options struct {
	Dir         string // the embedded server's folder
	URL         string // an external cluster instead
	Credentials string // its .creds file
	Replicas    int
	Log         *slog.Logger // hears of the disk's troubles

	salvaged bool // the folder was checked just now, and may lack whole streams
}

// Store is a connection to a farm's state.
type Store struct {
	Jobs     *Log // every submission, in order
	Events   *Log // by job
	Webhooks *Log // a work queue

	conn      *nats.Conn
	js        jetstream.JetStream
	records   jetstream.KeyValue
	recordLog *Log
	files     jetstream.ObjectStore
	fileLog   *Log
	embedded  *embedded // nil with an external cluster
	opened    time.Time
	// refused is set by a failed write to a cluster, whose reads go on when its disks are full.
	refused atomic.Bool
}

// Open connects, and creates whatever is missing.
func Open(ctx context.Context, options Options) (_ *Store, err error) {
	if options.URL == "" && (options.Replicas > 1 || options.Credentials != "") {
		return nil, fault.Refused("--replicas and --nats-creds need --nats: the embedded server keeps one copy")
	}
	s := &Store{opened: time.Now()}
	connect := []nats.Option{nats.Name("tapfarm"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.PingInterval(10 * time.Second)}
	if options.URL == "" {
		if s.embedded, err = embed(options); err != nil {
			return nil, err
		}
		connect = append(connect, nats.InProcessServer(s.embedded))
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if options.Credentials != "" {
		connect = append(connect, nats.UserCredentials(options.Credentials))
	}
	if s.conn, err = nats.Connect(options.URL, connect...); err != nil {
		return nil, fault.Environment("cannot reach NATS: %w", err).Remedy("Check --nats, or leave it out to use the embedded server.")
	}
	if s.js, err = jetstream.New(s.conn, jetstream.WithDefaultTimeout(requestTimeout)); err != nil {
		return nil, err
	}
	if err = s.provisionPatiently(ctx, options); err != nil {
		if trouble := s.Trouble(); trouble != nil {
			return nil, trouble
		}
		return nil, fault.Environment("cannot set up the farm's streams: %w", err).Remedy("NATS needs JetStream, and at least --replicas nodes.")
	}
	if err = s.checkVersion(ctx); err != nil {
		return nil, err
	}
	if s.embedded != nil {
		s.embedded.watch(ctx, s.logs())
	}
	return s, nil
}

// Bus carries messages between servers, and stores none of them.
func (s *Store) Bus() *nats.Conn { return s.conn }

// Close disconnects, and stops the embedded server.
func (s *Store) Close() {
	if s.embedded != nil {
		s.embedded.stopWatching()
		defer s.embedded.close()
	}
	if s.conn != nil {
		s.conn.Close()
	}
}

// provisionPatiently outlasts the election in a cluster that has just started.
func (s *Store) provisionPatiently(ctx context.Context, options Options) error {
	for deadline := time.Now().Add(time.Minute); ; {
		err := s.provision(ctx, options)
		if err == nil || time.Now().After(deadline) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || s.Trouble() != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// provision declares the buckets as the streams that they are, because the
// client's own declarations let replicas answer reads. A stale read could
// tell an agent that it has lost a lease which it holds.
func (s *Store) provision(ctx context.Context, options Options) (err error) {
	replicas := max(options.Replicas, 1)
	events := jetstream.StreamConfig{Name: eventStream, Subjects: []string{"tapfarm.events.>"}, MaxMsgsPerSubject: 200_000}
	if options.URL == "" {
		events.PersistMode = jetstream.AsyncPersistMode // progress is not worth a disk flush
	}
	for _, wanted := range []struct {
		log    **Log
		prefix string
		config jetstream.StreamConfig
	}{
		{&s.recordLog, recordPrefix, jetstream.StreamConfig{Name: recordStream, Subjects: []string{recordPrefix + ">"}, MaxMsgsPerSubject: 1, AllowRollup: true, Discard: jetstream.DiscardNew}},
		{&s.fileLog, "$O." + fileBucket + ".", jetstream.StreamConfig{Name: fileStream, Subjects: []string{"$O." + fileBucket + ".>"}, AllowRollup: true, Discard: jetstream.DiscardNew}},
		{&s.Jobs, "tapfarm.jobs.", jetstream.StreamConfig{Name: jobStream, Subjects: []string{"tapfarm.jobs.>"}}},
		{&s.Events, "tapfarm.events.", events},
		{&s.Webhooks, "tapfarm.webhooks.", jetstream.StreamConfig{Name: webhookStream, Subjects: []string{"tapfarm.webhooks.>"}, Retention: jetstream.WorkQueuePolicy}},
	} {
		// The embedded server has no replica to lag behind, and direct reads cost less.
		wanted.config.Replicas, wanted.config.AllowDirect = replicas, options.URL == ""
		stream, err := s.js.Stream(ctx, wanted.config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = s.js.CreateStream(ctx, wanted.config)
		}
		if err == nil {
			stream, err = s.replicate(ctx, stream, replicas)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", wanted.config.Name, err)
		}
		*wanted.log = &Log{store: s, stream: stream, name: wanted.config.Name, prefix: wanted.prefix}
	}
	if s.records, err = s.js.KeyValue(ctx, recordBucket); err != nil {
		return err
	}
	s.files, err = s.js.ObjectStore(ctx, fileBucket)
	return err
}

// replicate raises the copies of a stream that was made with fewer. JetStream keeps
// only one of a stream that flushes lazily, which holds nothing but progress.
func (s *Store) replicate(ctx context.Context, stream jetstream.Stream, replicas int) (jetstream.Stream, error) {
	config := stream.CachedInfo().Config
	if config.Replicas >= replicas || config.PersistMode == jetstream.AsyncPersistMode {
		return stream, nil
	}
	config.Replicas = replicas
	return s.js.UpdateStream(ctx, config)
}

func (s *Store) checkVersion(ctx context.Context) error {
	version, _, err := Change(ctx, s, "version", func(version *int, revision uint64) error {
		if revision != 0 {
			return Unchanged
		}
		*version = Version
		return nil
	})
	if err == nil && version > Version {
		return fault.Refused("the farm's data has format %d, and this tapfarm reads up to %d", version, Version).Remedy("Upgrade tapfarm.")
	}
	return err
}

// bounded gives one request its own deadline within a longer operation.
func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, requestTimeout)
}
