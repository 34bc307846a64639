package scheduler

import (
	"cmp"
	"slices"
	"time"

	"tapfarm/farm/api"
)

// Agent is what is stored of an agent.
type Agent struct {
	api.Agent
	Left    bool `json:"left,omitempty"`    // it said goodbye
	Removed bool `json:"removed,omitempty"` // its token is revoked
}

type agent struct {
	Agent
	revision uint64
}

type device struct {
	api.Device
	agent *agent
}

type hold struct {
	reservation *api.Reservation
	revision    uint64
}

// ApplyAgent notes an agent and its devices unless a later record is known.
func (b *Board) ApplyAgent(record Agent, revision uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if old := b.agents[record.ID]; old != nil {
		if old.revision >= revision {
			return
		}
		for _, d := range old.Devices {
			delete(b.devices, d.Key)
		}
	}
	a := &agent{record, revision}
	b.agents[a.ID] = a
	for _, d := range a.Devices {
		b.devices[d.Key] = device{d, a}
	}
}

// ApplyReservation notes who has reserved a device, if anyone.
func (b *Board) ApplyReservation(key string, reservation *api.Reservation, revision uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if revision > b.holds[key].revision {
		b.holds[key] = hold{reservation, revision}
	}
}

func (b *Board) online(a *agent, now time.Time) bool {
	return !a.Left && now.Sub(a.LastSeen) < b.lease
}

func (b *Board) reservation(key string, now time.Time) *api.Reservation {
	if r := b.holds[key].reservation; r != nil && r.Until.After(now) {
		return r
	}
	return nil
}

// obstacle says why a device takes no work, or is empty.
func (b *Board) obstacle(d device, now time.Time) string {
	switch reservation := b.reservation(d.Key, now); {
	case !b.online(d.agent, now):
		return "its agent is offline"
	case d.agent.Draining:
		return "its agent is draining"
	case d.State != api.Ready:
		return "it is " + d.State
	case reservation != nil:
		return "it is reserved by " + reservation.Holder
	}
	return ""
}

// Agents lists the agents by name, with what their devices are doing.
func (b *Board) Agents(now time.Time) []api.Agent {
	b.mu.Lock()
	defer b.mu.Unlock()
	running := make(map[string]string, len(b.leased))
	for ref, t := range b.leased {
		running[t.Lease.Device] = ref.Job
	}
	agents := []api.Agent{}
	for _, a := range b.agents {
		if a.Removed {
			continue
		}
		shown := a.Agent.Agent
		shown.Online = b.online(a, now)
		shown.Kinds, shown.Devices = append([]string{}, a.Kinds...), append([]api.Device{}, a.Devices...)
		for i := range shown.Devices {
			d := &shown.Devices[i]
			d.Job, d.Reservation = running[d.Key], b.reservation(d.Key, now)
			if !shown.Online {
				d.State = "offline"
			}
		}
		agents = append(agents, shown)
	}
	slices.SortFunc(agents, func(x, y api.Agent) int { return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.ID, y.ID)) })
	return agents
}

// HasDevice reports whether an agent has listed the device with this key.
func (b *Board) HasDevice(key string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, known := b.devices[key]
	return known
}
