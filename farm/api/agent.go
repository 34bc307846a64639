package api

import "tapfarm/internal/results/result"

// Lease names one claim on a task. Token grows with every claim, so whoever
// holds an older one can change nothing.
type Lease struct {
	Job   string `json:"job"`
	Task  int    `json:"task"`
	Token uint64 `json:"token"`
}

// Hold is a reservation whose holder has used the device, which the agent must clean afterwards.
type Hold struct {
	Device string `json:"device"`
	ID     string `json:"id"`
}

// Heartbeat tells the server what an agent has, and renews its leases.
type Heartbeat struct {
	Version string   `json:"version"`
	Kinds   []string `json:"kinds"`
	Devices []Device `json:"devices"`
	Leases  []Lease  `json:"leases"`
	Holds   []Hold   `json:"holds,omitempty"`
	Leaving bool     `json:"leaving,omitempty"`
}

// HeartbeatReply answers a Heartbeat.
type HeartbeatReply struct {
	Version  string  `json:"version"`
	LeaseMs  int64   `json:"leaseMs"`
	Draining bool    `json:"draining"`
	Lost     []Lease `json:"lost" doc:"Stop these: they were cancelled or given to another device"`
	Ended    []Hold  `json:"ended,omitempty" doc:"Clean up after these"`
}

// Poll asks for work for one idle device. It ends any lease that the device
// has from an earlier poll.
type Poll struct {
	Device string `json:"device" minLength:"1" maxLength:"200"`
	Nonce  string `json:"nonce" minLength:"1" maxLength:"64" doc:"Keep it until work comes: a poll whose answer was lost then gets the same work"`
	WaitMs int    `json:"waitMs,omitempty" minimum:"0" maximum:"30000"`
}

// Assignment is a leased task.
type Assignment struct {
	Lease    Lease    `json:"lease"`
	Kind     string   `json:"kind"`
	File     string   `json:"file"`
	Tests    []string `json:"tests" doc:"Their ids: a file with rows of data makes several tasks"`
	Selector Selector `json:"selector"`
	Account  *Account `json:"account,omitempty"`
	Fallback string   `json:"fallback,omitempty" doc:"Why a phone's test was given to a browser"`
	Hold     string   `json:"hold,omitempty" doc:"The id of the device's reservation, if it has one"`
	Again    bool     `json:"again,omitempty" doc:"It has been begun before, and went back to the queue"`
	Shard    *Shard   `json:"shard,omitempty" doc:"Its part of a native suite"`
}

// Account is a place in a pool, held for as long as the lease.
type Account struct {
	Pool  string `json:"pool"`
	Index int    `json:"index"`
}

// Report ends a lease. With Requeue the task goes back to the queue, and
// Tests count only if it has been lost too often. Those of a shard are kept, but for errors.
type Report struct {
	Tests    []result.Test `json:"tests"`
	Evidence []Evidence    `json:"evidence"`
	Refusal  string        `json:"refusal,omitempty" doc:"Why the agent will not run it, which becomes its result"`
	Requeue  string        `json:"requeue,omitempty" doc:"Why the device could not finish"`
	Orderly  bool          `json:"orderly,omitempty" doc:"The agent is stopping, which does not count against the task"`
	Listed   int           `json:"listed,omitempty" doc:"How many tests a shard's phone listed in the whole suite. With it, Tests has all that was left of the shard, which may be none"`
}
