// Package hold is an agent's side of remote control: it keeps a phone for whoever has
// reserved it, serves them its screen, and cleans it afterwards.
package hold

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/internal/ops"
)

var errEnded = errors.New("the hold on this phone has ended")

// Options configure Holds.
type Options struct {
	// Dir is for the apps that holders send.
	Dir string
	// Screen serves the Live screen's routes. It may be nil.
	Screen func(*ops.Service) http.Handler
	Log    *slog.Logger
}

// Holds are those of one machine. They are safe for concurrent use. The caller must Close them.
type Holds struct {
	machine *machine.Machine
	options Options
	feeds   mjpeg.Feeds

	cleaning sync.WaitGroup
	mu       sync.Mutex
	phones   map[string]*phoneState // by id
	closed   bool
}

type phoneState struct {
	// turn is held by a task, and while a hold begins, ends or opens its session.
	turn *semaphore.Weighted

	// These are guarded by Holds.mu, and changed only with the turn.
	listed api.Device
	hold   *hold
	over   string // the last hold that ended, whose late requests must not end the next
}

type hold struct {
	id       string
	ended    chan struct{}
	end      func()
	rollback func(context.Context) error
	service  *ops.Service
	routes   *http.ServeMux
}

// New holds nothing yet.
func New(m *machine.Machine, options Options) *Holds {
	return &Holds{machine: m, options: options, phones: map[string]*phoneState{}}
}

// Reset removes the files of an agent that was killed.
func (h *Holds) Reset() error { return os.RemoveAll(h.options.Dir) }

// Devices is Machine.Devices. A held phone stays listed while it restarts, so that its hold goes on.
func (h *Holds) Devices(ctx context.Context) []api.Device {
	all := h.machine.Devices(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, device := range all {
		if h.phones[device.ID] == nil {
			h.phones[device.ID] = &phoneState{turn: semaphore.NewWeighted(1)}
		}
		h.phones[device.ID].listed = device
		h.cleanLeftovers(ctx, h.phones[device.ID])
	}
	for id, p := range h.phones {
		if away := p.listed; p.hold != nil && !slices.ContainsFunc(all, func(d api.Device) bool { return d.ID == id }) {
			away.State, away.Remedy = "away", "It is restarting, or was unplugged."
			all = append(all, away)
		}
	}
	return all
}

// find returns a listed phone, and its hold if it has one.
func (h *Holds) find(id string) (*phoneState, devices.Device, *hold) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.phones[id]
	if p == nil {
		return nil, devices.Device{}, nil
	}
	return p, p.device(), p.hold
}

func (p *phoneState) device() devices.Device {
	d := p.listed
	return devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, Model: d.Model, OSVersion: d.OSVersion, Kind: d.Kind, State: d.State}
}

func isPhone(d devices.Device) bool {
	return d.Platform == devices.Android || d.Platform == devices.IOS
}

// cleanLeftovers sees to a phone whose agent was killed, or that was unplugged, in mid-hold. A lease does that, so it takes one.
func (h *Holds) cleanLeftovers(ctx context.Context, p *phoneState) {
	device, manager := p.device(), h.machine.Drivers.Devices
	if !isPhone(device) || !device.Ready() || !manager.AwaitsRollback(device) || !p.turn.TryAcquire(1) {
		return
	}
	h.cleaning.Go(func() {
		defer p.turn.Release(1)
		if lease, err := manager.Acquire(ctx, device); err == nil { // or else the listing says what is wrong
			_ = lease.Release(ctx)
		}
	})
}

// Enter returns once the phone's running task has finished, and the phone is leased for the hold with this id.
// The context ends when the hold does, before the phone is cleaned.
func (h *Holds) Enter(ctx context.Context, device, id string) (context.Context, error) {
	held, err := h.enter(ctx, device, id)
	if err != nil {
		return nil, err
	}
	// The holder may bring an automation of their own.
	if p, _, _ := h.find(device); p.turn.TryAcquire(1) {
		h.machine.Drivers.EndWarmSession(ctx, device)
		p.turn.Release(1)
	}
	return held.during(ctx), nil
}

func (held *hold) during(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-held.ended:
		case <-ctx.Done():
		}
		cancel(errEnded)
	}()
	return ctx
}

func (h *Holds) enter(ctx context.Context, deviceID, id string) (*hold, error) {
	p, device, held := h.find(deviceID)
	switch {
	case p == nil || id == "" || !isPhone(device):
		return nil, errors.New("only a reserved phone can be used from afar")
	case held != nil && held.id == id:
		return held, nil
	}
	if err := p.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.turn.Release(1)
	h.mu.Lock()
	held, over := p.hold, p.over == id || h.closed
	h.mu.Unlock()
	if over {
		return nil, errEnded
	} else if held != nil && held.id == id {
		return held, nil
	}
	h.finish(ctx, p, held)
	rollback, err := h.machine.Drivers.Hold(ctx, device)
	if err != nil {
		return nil, err
	}
	held = &hold{id: id, ended: make(chan struct{}), rollback: rollback}
	held.end = sync.OnceFunc(func() { close(held.ended) })
	h.equip(held, deviceID)
	h.options.Log.Info("held", "device", deviceID)
	h.mu.Lock()
	defer h.mu.Unlock()
	p.hold = held
	return held, nil
}

// finish cleans the phone after a hold, if it has one. The caller has the turn.
func (h *Holds) finish(ctx context.Context, p *phoneState, held *hold) {
	if held == nil {
		return
	}
	held.end()
	_ = held.service.Close(ctx) // the rollback says whether the phone is clean
	err := held.rollback(context.WithoutCancel(ctx))
	h.mu.Lock()
	defer h.mu.Unlock()
	if p.hold = nil; err != nil {
		h.options.Log.Warn("a phone could not be cleaned after its holder", "device", p.listed.ID, "error", err)
	} else {
		h.options.Log.Info("cleaned after its holder", "device", p.listed.ID)
	}
}

// Open lists the holds that have begun, and have not been cleaned up after.
func (h *Holds) Open() (open []api.Hold) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, p := range h.phones {
		if p.hold != nil && p.hold.id != p.over {
			open = append(open, api.Hold{Device: id, ID: p.hold.id})
		}
	}
	return open
}

// End cuts the holder off, and cleans the phone in the background once it is free.
func (h *Holds) End(ctx context.Context, ended api.Hold) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.phones[ended.Device]
	if p == nil || p.hold == nil || p.hold.id != ended.ID {
		return
	}
	held := p.hold
	p.over = held.id
	held.end()
	h.cleaning.Go(func() {
		_ = p.turn.Acquire(context.WithoutCancel(ctx), 1) // it fails only with its context
		defer p.turn.Release(1)
		if _, _, now := h.find(ended.Device); now == held {
			h.finish(ctx, p, held)
		}
	})
}

// Yield is for agent.Holds. A task of the holder's own finds the phone as they left it, and any other finds it clean.
func (h *Holds) Yield(ctx context.Context, under api.Hold) (done func(), err error) {
	p, _, held := h.find(under.Device)
	if p == nil {
		return func() {}, nil
	}
	if held != nil && held.id != under.ID {
		held.end() // what its holder is doing may have the turn
	}
	if err := p.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if _, _, held = h.find(under.Device); held != nil && held.id != under.ID {
		h.finish(ctx, p, held)
	} else if held != nil {
		held.closeSession(ctx)
	}
	return func() { p.turn.Release(1) }, nil
}

// Close cleans all held phones. Call it when the tasks and the tunnel have ended.
func (h *Holds) Close(ctx context.Context) {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	for _, open := range h.Open() {
		h.End(ctx, open)
	}
	h.cleaning.Wait()
}
