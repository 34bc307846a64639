// Package queue is the farm's rules for jobs, leases and results. All of them
// rest on compare-and-set in the store, so any number of servers may apply
// them at once, and any server may die between two writes.
package queue

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/search"
	"tapfarm/farm/internal/store"
)

// DefaultLease is how long a claim lasts without a heartbeat.
const DefaultLease = 30 * time.Second

// Errors that the API answers with a status of their own.
var (
	ErrLeaseLost = errors.New("the lease has ended")
	ErrKeyReused = errors.New("this idempotency key was used for a different job")
	ErrNotEnded  = errors.New("the job has not ended; wait for it, or cancel it")
)

// Options configure a Queue.
type Options struct {
	Lease time.Duration
	Kinds map[string]Splitter
	Log   *slog.Logger
	// Count hears what this server recorded: "leased", "requeued" or a task's verdict.
	Count func(what string)
}

// Queue is one server's hand on the farm's work.
type Queue struct {
	Options
	store    *store.Store
	board    *scheduler.Board
	index    search.Index
	recent   recentOutcomes
	plans    sync.Map // of open jobs: id -> *plan
	followed uint64   // the last record that the board has seen
}

// Open reads the open work from the store.
func Open(ctx context.Context, s *store.Store, options Options) (*Queue, error) {
	q := newQueue(s, options)
	return q, q.load(ctx)
}

func newQueue(s *store.Store, options Options) *Queue {
	options.Lease = cmp.Or(options.Lease, DefaultLease)
	if options.Count == nil {
		options.Count = func(string) {}
	}
	return &Queue{Options: options, store: s, board: scheduler.New(options.Lease)}
}

// Run keeps the board current and sees to whatever falls due, until ctx ends.
func (q *Queue) Run(ctx context.Context) {
	for ctx.Err() == nil {
		running, stop := context.WithCancel(ctx)
		var both sync.WaitGroup
		both.Go(func() { q.follow(running) })
		both.Go(func() { q.keep(running) })
		select {
		case <-ctx.Done():
		case <-q.store.Restarted():
		}
		stop()
		both.Wait()
		q.reload(ctx)
	}
}

// Totals counts the open work.
func (q *Queue) Totals() api.QueueStatus { return q.board.Totals() }

// emit tells those who follow a job. Results never depend on it.
func (q *Queue) emit(ctx context.Context, id string, event api.Event) {
	if err := q.store.Events.Append(ctx, event.Job, id, event); err != nil && ctx.Err() == nil && q.store.Trouble() == nil {
		q.Log.Warn("an event was dropped", "job", event.Job, "type", event.Type, "error", err)
	}
}

func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
