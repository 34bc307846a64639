package scheduler

import (
	"slices"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
)

const browser = "web"

// Pick is a task set aside for a device while the claim is made.
type Pick struct {
	Ref
	Demand   Demand
	Device   api.Device
	Account  *api.Account
	Fallback string
}

// Pick sets aside the best task for the device with this key, or returns nil.
// The caller must call Release, whatever comes of the claim.
func (b *Board) Pick(key string, now time.Time) *Pick {
	b.mu.Lock()
	defer b.mu.Unlock()
	d, known := b.devices[key]
	if !known || b.obstacle(d, now) != "" || slices.ContainsFunc(b.keysOf(d), func(twin string) bool { return twin != key && b.working[twin] > 0 }) {
		return nil
	}
	reservation := b.reservation(d, now)
	var best *task
	var pick Pick
	for _, n := range b.lanes {
		t := n.head()
		if t == nil || !n.mayUse(reservation) || best != nil && !t.line.before(best.line) {
			continue
		}
		standsIn := n.canStandIn && b.standsIn(d, n.Demand)
		// A broken device gives tasks back fast, and would use up their chances before a sound one came free.
		shunned := t.LostBy == key && n.matching > 1 && now.Sub(t.LostAt) < b.lease
		if shunned || !standsIn && !b.serves(d, n.Demand) {
			continue
		}
		account, available := b.freeAccount(n.Demand)
		if !available {
			continue
		}
		best, pick = t, Pick{Ref: t.ref, Demand: n.Demand, Device: d.Device, Account: account}
		if standsIn {
			pick.Fallback = n.why
		}
	}
	if best == nil {
		return nil
	}
	best.line.shift()
	b.turn++
	b.change(best, func() { best.pick, best.line.turn = &pick, b.turn })
	return &pick
}

// Release ends a pick. A task that is still queued waits again.
func (b *Board) Release(pick *Pick) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.task(pick.Ref); t != nil && t.pick == pick {
		b.change(t, func() { t.pick = nil })
	}
}

func (b *Board) freeAccount(demand Demand) (_ *api.Account, available bool) {
	for index := range demand.PoolSize {
		if account := (api.Account{Pool: demand.Pool, Index: index}); b.accounts[account] == 0 {
			return &account, true
		}
	}
	return nil, demand.PoolSize == 0
}

// matches reads a selector as a local run does.
// With no platform it takes any phone.
func (b *Board) matches(d device, s api.Selector) bool {
	if s.Platform == "" && d.Platform == browser {
		return false
	}
	if s.ID != "" && slices.Contains(b.keysOf(d), s.ID) {
		s.ID = ""
	}
	return (s.Agent == "" || s.Agent == d.Agent || s.Agent == d.AgentName) &&
		devices.Selector{ID: s.ID, Platform: s.Platform, OS: s.OS, Model: s.Model, Kind: s.Kind}.Matches(
			devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, OSVersion: d.OSVersion, Kind: d.Kind, Model: d.Model})
}

func (b *Board) serves(d device, demand Demand) bool {
	return slices.Contains(d.agent.Kinds, demand.Kind) && b.matches(d, demand.Selector)
}

func (b *Board) standsIn(d device, demand Demand) bool {
	demand.Selector = api.Selector{Platform: browser, Agent: demand.Selector.Agent}
	return demand.Fallback && b.serves(d, demand)
}

// mayUse reports whether a device with this reservation takes the lane's work: the holder's does, and so
// does work that names the device, from whoever reserved it. Without tokens, that would be anyone.
func (n *lane) mayUse(r *api.Reservation) bool {
	return r == nil || r.IsFor(n.submitter.Name) || n.Selector.ID != "" && r.Owner == n.submitter.ID && r.Owner != api.Local && r.Owner != ""
}

// Place is 1 if a job's waiting tasks are next in line, and one more for each job that would get one of
// their devices first. It is 0 if none waits.
func (b *Board) Place(id string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	j := b.jobs[id]
	if j == nil || j.Stopped {
		return 0
	}
	var first *line
	for _, l := range j.lines {
		if l.queued > 0 && (first == nil || l.before(first)) {
			first = l
		}
	}
	if first == nil {
		return 0
	}
	var usable []device
	for _, d := range b.devices {
		if b.serves(d, first.lane.Demand) {
			usable = append(usable, d)
		}
	}
	ahead := map[*job]bool{j: true}
	for _, n := range b.lanes {
		if n.Demand != first.lane.Demand && !slices.ContainsFunc(usable, func(d device) bool { return b.serves(d, n.Demand) }) {
			continue
		}
		for _, l := range n.open {
			if l.queued > 0 && !l.job.Stopped && l.before(first) {
				ahead[l.job] = true
			}
		}
	}
	return len(ahead)
}
