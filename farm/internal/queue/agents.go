package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/build"
	"tapfarm/internal/base/fault"
)

func deviceKey(agent, device string) string { return digest(agent, device) }

// Enrol makes an agent known before its first heartbeat.
func (q *Queue) Enrol(ctx context.Context, token api.Token) error {
	_, err := q.changeAgent(ctx, token.ID, func(agent *scheduler.Agent) error {
		agent.ID, agent.Name, agent.Removed = token.ID, token.Name, false
		return nil
	})
	return err
}

func (q *Queue) changeAgent(ctx context.Context, id string, edit func(*scheduler.Agent) error) (scheduler.Agent, error) {
	if !validID.MatchString(id) {
		return scheduler.Agent{}, store.ErrNotFound
	}
	agent, revision, err := store.Change(ctx, q.store, "agent."+id, func(agent *scheduler.Agent, _ uint64) error { return edit(agent) })
	if err == nil {
		q.board.ApplyAgent(agent, revision)
	}
	return agent, err
}

func (q *Queue) changeKnownAgent(ctx context.Context, id string, edit func(*scheduler.Agent)) (scheduler.Agent, error) {
	return q.changeAgent(ctx, id, func(agent *scheduler.Agent) error {
		if agent.ID == "" || agent.Removed {
			return store.ErrNotFound
		}
		edit(agent)
		return nil
	})
}

// Heartbeat notes what an agent has, and renews its leases.
func (q *Queue) Heartbeat(ctx context.Context, id string, beat api.Heartbeat) (api.HeartbeatReply, error) {
	reply := api.HeartbeatReply{Version: build.Version, LeaseMs: q.Lease.Milliseconds(), Lost: []api.Lease{}}
	if max(len(beat.Devices), len(beat.Leases), len(beat.Holds)) > api.MaxAgentDevices {
		return reply, fault.Refused("an agent may have up to %d devices", api.MaxAgentDevices)
	}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	group.Go(func() error {
		agent, err := q.changeKnownAgent(ctx, id, func(agent *scheduler.Agent) {
			agent.Version, agent.Kinds, agent.Devices, agent.Left, agent.LastSeen = beat.Version, beat.Kinds, beat.Devices, beat.Leaving, time.Now().UTC()
			for i := range agent.Devices {
				d := &agent.Devices[i]
				d.Key, d.Agent, d.AgentName = deviceKey(id, d.ID), id, agent.Name
			}
		})
		reply.Draining = agent.Draining
		return err
	})
	group.Go(func() (err error) {
		reply.Ended, err = q.ended(ctx, id, beat.Holds)
		return err
	})
	for _, lease := range beat.Leases {
		group.Go(func() error {
			err := q.renew(ctx, id, lease)
			if !errors.Is(err, ErrLeaseLost) && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			reply.Lost = append(reply.Lost, lease)
			return nil
		})
	}
	err := group.Wait()
	return reply, err
}

// Agents lists the paired agents.
func (q *Queue) Agents() []api.Agent { return q.board.Agents(time.Now()) }

// Devices lists each device once, however many agents see it.
func (q *Queue) Devices() []api.Device { return q.board.Devices(time.Now()) }

// Drain stops or resumes giving work to an agent.
func (q *Queue) Drain(ctx context.Context, id string, drain bool) error {
	_, err := q.changeKnownAgent(ctx, id, func(agent *scheduler.Agent) { agent.Draining = drain })
	return err
}

// RemoveAgent forgets an agent. Its leases run out.
func (q *Queue) RemoveAgent(ctx context.Context, id string) error {
	_, err := q.changeKnownAgent(ctx, id, func(agent *scheduler.Agent) { agent.Removed, agent.Devices = true, nil })
	return err
}
