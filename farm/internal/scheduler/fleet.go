package scheduler

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"tapfarm/farm/api"
)

const offline = "offline"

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
			if b.twins[d.Fingerprint] = slices.DeleteFunc(b.twins[d.Fingerprint], func(key string) bool { return key == d.Key }); len(b.twins[d.Fingerprint]) == 0 {
				delete(b.twins, d.Fingerprint)
			}
		}
	}
	a := &agent{record, revision}
	b.agents[a.ID] = a
	for _, d := range a.Devices {
		if b.devices[d.Key] = (device{d, a}); d.Fingerprint != "" {
			b.twins[d.Fingerprint] = append(b.twins[d.Fingerprint], d.Key)
			slices.Sort(b.twins[d.Fingerprint])
		}
	}
}

// keysOf lists a device's key from each agent that sees it.
func (b *Board) keysOf(d device) []string {
	if keys := b.twins[d.Fingerprint]; keys != nil {
		return keys
	}
	return []string{d.Key}
}

// ApplyReservation notes who has reserved a device, if anyone.
func (b *Board) ApplyReservation(key string, reservation *api.Reservation, revision uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if reservation != nil && reservation.ID == "" { // it was stored before reservations had ids
		reservation = new(*reservation)
		reservation.ID = strconv.FormatInt(reservation.Until.UnixNano(), 36)
	}
	if revision > b.holds[key].revision {
		b.holds[key] = hold{reservation, revision}
	}
}

func (b *Board) online(a *agent, now time.Time) bool {
	return !a.Left && now.Sub(a.LastSeen) < b.lease
}

func (b *Board) reservation(d device, now time.Time) *api.Reservation {
	var latest hold
	for _, key := range b.keysOf(d) {
		if h := b.holds[key]; h.reservation != nil && h.reservation.Until.After(now) && h.revision > latest.revision {
			latest = h
		}
	}
	return latest.reservation
}

// obstacle says why a device takes nobody's work, or is empty.
func (b *Board) obstacle(d device, now time.Time) string {
	switch {
	case !b.online(d.agent, now):
		return "its agent is offline"
	case d.agent.Draining:
		return "its agent is draining"
	case d.State != api.Ready:
		return "it is " + d.State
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
			d.Draining, d.Reservation = a.Draining, b.reservation(device{*d, a}, now)
			for _, key := range b.keysOf(device{*d, a}) {
				d.Job = cmp.Or(d.Job, running[key])
			}
			if !shown.Online {
				d.State = offline
			}
		}
		agents = append(agents, shown)
	}
	slices.SortFunc(agents, func(x, y api.Agent) int { return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.ID, y.ID)) })
	return agents
}

// Devices lists each device once. A phone that several agents see is shown as the first one's that can use it.
func (b *Board) Devices(now time.Time) []api.Device {
	fitness := func(d api.Device) int {
		switch {
		case d.State == api.Ready && !d.Draining:
			return 3
		case d.State == api.Ready:
			return 2
		case d.State != offline:
			return 1
		}
		return 0
	}
	devices, places := []api.Device{}, map[string]int{}
	for _, agent := range b.Agents(now) {
		for _, d := range agent.Devices {
			if at, listed := places[d.Fingerprint]; !listed || d.Fingerprint == "" {
				places[d.Fingerprint], devices = len(devices), append(devices, d)
			} else if fitness(d) > fitness(devices[at]) {
				devices[at] = d
			}
		}
	}
	return devices
}

// Reservation returns all keys of the device that has this one, and who has reserved it. An unknown device has no keys.
func (b *Board) Reservation(key string, now time.Time) (keys []string, _ *api.Reservation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	d, known := b.devices[key]
	if !known {
		return nil, nil
	}
	return slices.Clone(b.keysOf(d)), b.reservation(d, now)
}

// Device is the device with this key, with its reservation and its job.
func (b *Board) Device(key string, now time.Time) (_ api.Device, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	d, known := b.devices[key]
	if !known {
		return api.Device{}, false
	}
	d.Reservation = b.reservation(d, now)
	for ref, t := range b.leased {
		if slices.Contains(b.keysOf(d), t.Lease.Device) {
			d.Job = ref.Job
		}
	}
	return d.Device, true
}

// Abandoned lists, by key, the ids of reservations that end with their agent, where no agent of the device is online.
func (b *Board) Abandoned(now time.Time) map[string]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	abandoned := map[string]string{}
	for key, h := range b.holds {
		d, known := b.devices[key]
		if r := h.reservation; known && r != nil && r.IdleSeconds > 0 && r.Until.After(now) &&
			!slices.ContainsFunc(b.keysOf(d), func(twin string) bool { return b.online(b.devices[twin].agent, now) }) {
			abandoned[key] = r.ID
		}
	}
	return abandoned
}

// Serving counts the devices that could take work with this demand, now or after their task.
func (b *Board) Serving(demand Demand, now time.Time) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	counted := map[string]bool{}
	for _, d := range b.devices {
		if b.obstacle(d, now) == "" && b.reservation(d, now) == nil && b.serves(d, demand) {
			counted[b.keysOf(d)[0]] = true
		}
	}
	return len(counted)
}
