// Package scheduler is one server's picture of the open work, from which it picks
// the next task for a device. It does no I/O and is never the truth: a pick
// counts only once the store has accepted the claim.
package scheduler

import (
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

// Demand is what a task needs in order to run.
type Demand struct {
	Kind     string       `json:"kind"`
	Selector api.Selector `json:"selector"`
	Fallback bool         `json:"fallback,omitempty"`
	Pool     string       `json:"pool,omitempty"`
	PoolSize int          `json:"poolSize,omitempty"`
}

// Job is an open job's terms.
type Job struct {
	ID         string
	Submitter  Submitter
	Priority   int
	CreatedAt  time.Time
	Deadline   time.Time
	DeviceWait time.Duration
	Stopped    bool
	Demands    []Demand // by task
}

// Submitter is the token that a job came with.
type Submitter struct{ ID, Name string }

// Ref names a task.
type Ref struct {
	Job  string `json:"job"`
	Task int    `json:"task"`
}

// Lease is a device's claim on a task.
type Lease struct {
	// Token is the revision that the claim made. It is filled in on reading,
	// since the claim cannot know it.
	Token    uint64       `json:"token,omitempty"`
	From     uint64       `json:"from"` // the revision that the claim replaced
	Nonce    string       `json:"nonce"`
	Agent    string       `json:"agent"`
	Device   string       `json:"device"` // its key
	Account  *api.Account `json:"account,omitempty"`
	Fallback string       `json:"fallback,omitempty"`
	Expires  time.Time    `json:"expires"`
}

// Status is where a task stands. The zero Status is a queued task with no record yet.
type Status struct {
	Revision uint64         `json:"-"`
	Lease    *Lease         `json:"lease,omitempty"`
	Verdict  result.Verdict `json:"verdict,omitempty"` // set once it is done
	LostBy   string         `json:"lostBy,omitempty"`  // the device that last gave it back
	LostAt   time.Time      `json:"lostAt,omitzero"`
}

// State names the status.
func (s Status) State() api.State {
	switch {
	case s.Verdict != "":
		return api.Done
	case s.Lease != nil:
		return api.Running
	default:
		return api.Queued
	}
}

type job struct {
	Job
	tasks  []task
	lines  map[Demand]*line
	counts api.Counts
	moved  chan struct{}
}

func (j *job) move() {
	if j.moved != nil {
		close(j.moved)
		j.moved = nil
	}
}

type task struct {
	Status
	ref    Ref
	line   *line
	pick   *Pick // while this server is claiming it
	listed bool  // in line.waiting
}

// Board is safe for concurrent use.
type Board struct {
	lease time.Duration

	mu       sync.Mutex
	jobs     map[string]*job
	lanes    map[laneKey]*lane
	leased   map[Ref]*task
	accounts map[api.Account]int
	agents   map[string]*agent
	devices  map[string]device   // by key
	holds    map[string]hold     // by device key
	twins    map[string][]string // the keys of a phone, in order, by its fingerprint
	working  map[string]int      // leases and picks, by device key
	turn     uint64
	changed  chan struct{}
}

// New makes an empty board for leases of this length.
func New(lease time.Duration) *Board {
	return &Board{
		lease: lease, jobs: map[string]*job{}, lanes: map[laneKey]*lane{}, leased: map[Ref]*task{}, accounts: map[api.Account]int{},
		agents: map[string]*agent{}, devices: map[string]device{}, holds: map[string]hold{}, twins: map[string][]string{}, working: map[string]int{},
	}
}

// Clear forgets everything.
func (b *Board) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, j := range b.jobs {
		j.move()
	}
	clear(b.jobs)
	clear(b.lanes)
	clear(b.leased)
	clear(b.accounts)
	clear(b.agents)
	clear(b.devices)
	clear(b.holds)
	clear(b.twins)
	clear(b.working)
}

// Changed is closed when a device that found nothing should look again.
func (b *Board) Changed() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed
}

// Moved is closed when one of a job's tasks changes. For a job that is not on the board, it is Changed.
func (b *Board) Moved(id string) <-chan struct{} {
	b.mu.Lock()
	j := b.jobs[id]
	if j == nil {
		b.mu.Unlock()
		return b.Changed()
	}
	defer b.mu.Unlock()
	if j.moved == nil {
		j.moved = make(chan struct{})
	}
	return j.moved
}

func (b *Board) wake() {
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

// Add puts a job on the board, unless it is there, with the tasks that already have a status.
func (b *Board) Add(terms Job, known map[int]Status) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.jobs[terms.ID] != nil {
		return
	}
	j := &job{Job: terms, tasks: make([]task, len(terms.Demands)), lines: map[Demand]*line{}}
	j.Demands = nil
	b.jobs[j.ID] = j
	for number, demand := range terms.Demands {
		t := &j.tasks[number]
		*t = task{Status: known[number], ref: Ref{j.ID, number}, line: b.line(j, demand)}
		b.count(t, +1)
	}
}

// Stop keeps a job's tasks from being picked.
func (b *Board) Stop(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if j := b.jobs[id]; j != nil {
		j.Stopped = true
	}
}

// Remove forgets a job.
func (b *Board) Remove(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	j := b.jobs[id]
	if j == nil {
		return
	}
	for number := range j.tasks {
		b.count(&j.tasks[number], -1)
	}
	for _, l := range j.lines {
		b.dropLine(l)
	}
	j.move()
	delete(b.jobs, id)
}

// Apply notes a task's status unless a later one is known.
func (b *Board) Apply(ref Ref, status Status) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.task(ref); t != nil && status.Revision > t.Revision {
		b.change(t, func() { t.Status = status })
		t.line.job.move()
	}
}

func (b *Board) task(ref Ref) *task {
	if j := b.jobs[ref.Job]; j != nil && ref.Task >= 0 && ref.Task < len(j.tasks) {
		return &j.tasks[ref.Task]
	}
	return nil
}

func (b *Board) change(t *task, edit func()) {
	had := t.account()
	b.count(t, -1)
	edit()
	b.count(t, +1)
	if had != nil && b.accounts[*had] == 0 {
		b.wake()
	}
}

// count enters a task in every tally and index (+1), or takes it out (-1).
func (b *Board) count(t *task, by int) {
	counts := &t.line.job.counts
	switch t.State() {
	case api.Done:
		counts.Done += by
	case api.Running:
		counts.Running += by
		if b.leased[t.ref] = t; by < 0 {
			delete(b.leased, t.ref)
		}
	default:
		counts.Queued += by
		t.line.queued += by
	}
	if account := t.account(); account != nil {
		if b.accounts[*account] += by; b.accounts[*account] == 0 {
			delete(b.accounts, *account)
		}
	}
	if key, taken := t.device(); taken {
		t.line.running += by
		if b.working[key] += by; b.working[key] == 0 {
			delete(b.working, key)
		}
	}
	if by > 0 && t.free() && !t.listed {
		t.listed, t.line.waiting = true, append(t.line.waiting, t)
		b.wake()
	}
	t.line.reorder()
}

func (t *task) free() bool { return t.State() == api.Queued && t.pick == nil }

func (t *task) device() (key string, taken bool) {
	if t.Lease != nil {
		return t.Lease.Device, true
	} else if t.pick != nil {
		return t.pick.Device.Key, true
	}
	return "", false
}

func (t *task) account() *api.Account {
	if t.Lease != nil {
		return t.Lease.Account
	} else if t.pick != nil {
		return t.pick.Account
	}
	return nil
}
