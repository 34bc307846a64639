package queue

import (
	"context"
	"errors"
	"strconv"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
)

// A hold ties a device or an account to the last claim made with it.
//
// The store cannot change two keys at once. So a claim first points its holds
// at the task and the task's revision, and then leases the task at that
// revision. A hold is free again once that lease is over: nothing has to
// release it. Whoever finds a hold whose claim is not through yet rewrites
// the task, which makes that claim fail, and only then takes the hold.
type hold struct {
	scheduler.Ref
	From        uint64           `json:"from"`
	Reservation *api.Reservation `json:"reservation,omitempty"`

	key      string
	revision uint64
}

// Next leases a task to one of the agent's devices, or returns nil if there
// is none within the poll's wait.
func (q *Queue) Next(ctx context.Context, agent string, poll api.Poll) (*api.Assignment, error) {
	key := deviceKey(agent, poll.Device)
	waiting, cancel := context.WithTimeout(ctx, time.Duration(poll.WaitMs)*time.Millisecond)
	defer cancel()
	for {
		device, current, err := q.inspect(ctx, "device."+key, func(l *scheduler.Lease) bool { return l.Device == key })
		switch {
		case err != nil:
			return nil, err
		case current != nil && current.Nonce == poll.Nonce:
			return q.assignment(ctx, device.Ref, current)
		case current != nil:
			lease := api.Lease{Job: device.Job, Task: device.Task, Token: current.Token}
			if err := q.revoke(ctx, lease, "its agent restarted, or dropped it", false); err != nil {
				return nil, err
			}
			continue
		}
		q.board.ApplyReservation(key, device.Reservation, device.revision)
		pick := q.await(waiting, key)
		if pick == nil {
			return nil, nil
		}
		lease, err := q.claim(ctx, pick, device, poll.Nonce)
		q.board.Release(pick)
		if err == nil {
			return q.assignment(ctx, pick.Ref, lease)
		} else if !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
	}
}

func (q *Queue) await(ctx context.Context, device string) *scheduler.Pick {
	for {
		changed := q.board.Changed()
		if pick := q.board.Pick(device, time.Now()); pick != nil {
			return pick
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
	}
}

// inspect reads a hold, and returns the lease that occupies it, if any.
func (q *Queue) inspect(ctx context.Context, key string, uses func(*scheduler.Lease) bool) (h hold, _ *scheduler.Lease, err error) {
	h.key = key
	if h.revision, err = q.store.Get(ctx, key, &h); err != nil || h.Job == "" {
		return h, nil, err
	}
	task, err := q.changeTask(ctx, h.Ref, func(t *taskRecord) error {
		if t.Revision != h.From {
			return store.Unchanged
		}
		_, err := q.job(ctx, h.Job) // a task also has no record once its job has expired
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return h, nil, nil
	} else if err != nil || task.Lease == nil || task.Lease.From != h.From || !uses(task.Lease) {
		return h, nil, err
	}
	return h, task.Lease, nil
}

// claim returns store.ErrConflict if another server was quicker. The board has then learnt why.
func (q *Queue) claim(ctx context.Context, pick *scheduler.Pick, device hold, nonce string) (*scheduler.Lease, error) {
	holds := []hold{device}
	if pick.Account != nil {
		key := "account." + digest(pick.Account.Pool, strconv.Itoa(pick.Account.Index))
		account, current, err := q.inspect(ctx, key, func(l *scheduler.Lease) bool { return l.Account != nil && *l.Account == *pick.Account })
		if err != nil {
			return nil, err
		} else if current != nil {
			// The board may not have that lease's job yet, and would offer the account again at once.
			pause(ctx, 20*time.Millisecond)
			return nil, store.ErrConflict
		}
		holds = append(holds, account)
	}
	tried := false
	task, err := q.changeTask(ctx, pick.Ref, func(t *taskRecord) error {
		if tried || t.State() != api.Queued {
			return store.ErrConflict
		}
		tried = true
		for _, h := range holds {
			h.Ref, h.From = pick.Ref, t.Revision
			if _, err := q.store.Set(ctx, h.key, h, h.revision); err != nil {
				return err
			}
		}
		t.AgentID, t.Agent, t.Device = pick.Device.Agent, pick.Device.AgentName, pick.Device.ID
		t.Lease = &scheduler.Lease{
			From: t.Revision, Nonce: nonce, Agent: pick.Device.Agent, Device: pick.Device.Key,
			Account: pick.Account, Fallback: pick.Fallback, Expires: time.Now().Add(q.Lease),
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	q.Count("leased")
	q.emit(ctx, "", q.taskEvent(api.TaskStarted, pick.Ref, task))
	return task.Lease, nil
}

func (q *Queue) assignment(ctx context.Context, ref scheduler.Ref, lease *scheduler.Lease) (*api.Assignment, error) {
	p, err := q.plan(ctx, ref.Job)
	if err != nil {
		return nil, err
	}
	records, err := q.records(ctx, ref.Job, p, ref.Task, ref.Task+1)
	if err != nil {
		return nil, err
	}
	task := p.Tasks[ref.Task]
	ids := []string{}
	for _, test := range task.Tests {
		ids = append(ids, test.ID)
	}
	held := ""
	if _, reservation := q.board.Reservation(lease.Device, time.Now()); reservation != nil {
		held = reservation.ID
	}
	return &api.Assignment{
		Hold:  held,
		Lease: api.Lease{Job: ref.Job, Task: ref.Task, Token: lease.Token},
		Kind:  task.Kind, File: task.File, Tests: ids, Selector: task.Selector, Account: lease.Account, Fallback: lease.Fallback,
		Again: len(records[0].Requeues) > 0, Shard: p.shardOf(task, records[0]),
	}, nil
}

func (q *Queue) taskEvent(kind string, ref scheduler.Ref, task taskRecord) api.Event {
	event := api.Event{Type: kind, Job: ref.Job, Task: &ref.Task, Agent: task.Agent, Device: task.Device}
	if known, ok := q.plans.Load(ref.Job); ok {
		event.Ticket = known.(*plan).Ticket
	}
	return event
}
