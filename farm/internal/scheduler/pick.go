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
	if !known || b.obstacle(d, now) != "" {
		return nil
	}
	var best *task
	var pick Pick
	for _, n := range b.lanes {
		t := n.head()
		if t == nil || best != nil && !t.line.before(best.line) {
			continue
		}
		standsIn := n.canStandIn && d.standsInFor(n.Demand)
		// A broken device gives tasks back fast, and would use up their chances before a sound one came free.
		shunned := t.LostBy == key && n.matching > 1 && now.Sub(t.LostAt) < b.lease
		if shunned || !standsIn && !d.serves(n.Demand) {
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
func (d device) matches(s api.Selector) bool {
	if s.Platform == "" && d.Platform == browser {
		return false
	}
	if s.ID == d.Key {
		s.ID = ""
	}
	return (s.Agent == "" || s.Agent == d.Agent || s.Agent == d.AgentName) &&
		devices.Selector{ID: s.ID, Platform: s.Platform, OS: s.OS, Model: s.Model, Kind: s.Kind}.Matches(
			devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, OSVersion: d.OSVersion, Kind: d.Kind, Model: d.Model})
}

func (d device) serves(demand Demand) bool {
	return slices.Contains(d.agent.Kinds, demand.Kind) && d.matches(demand.Selector)
}

func (d device) standsInFor(demand Demand) bool {
	demand.Selector = api.Selector{Platform: browser, Agent: demand.Selector.Agent}
	return demand.Fallback && d.serves(demand)
}
