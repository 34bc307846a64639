package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/machine"
	"tapfarm/internal/drivers"
	"tapfarm/planner/screen"
)

// NewSessions serves a machine's phones, under its owner's policy.
func NewSessions(m *machine.Machine) *Sessions {
	return &Sessions{Guard: m.Policy.Guard(machine.Grant{}), Lease: func(ctx context.Context, d api.Device) (Phone, error) {
		device := devices.Device{ID: d.ID, Platform: d.Platform, Name: d.Name, Model: d.Model, OSVersion: d.OSVersion, Kind: d.Kind, State: d.State}
		known, err := m.Secrets(machine.Grant{}, nil)
		if err != nil {
			return nil, err
		}
		slot, err := m.Drivers.Acquire(ctx, drivers.Place{Platform: screen.Platform(d.Platform), Device: device})
		if err != nil {
			return nil, err
		}
		rollback, err := slot.Snapshot(ctx)
		if err != nil {
			slot.Discard(ctx)
			return nil, err
		}
		return &leased{slot: slot, rollback: rollback, mask: known.Masker().Mask}, nil
	}}
}

// leased is a Phone behind Appium.
type leased struct {
	*appium.Relay
	slot     *drivers.Slot
	rollback func(context.Context) error
	mask     func(string) string // an app may log a secret that an earlier test typed
	watcher  devices.Watcher
	notes    []screen.LogEntry
}

// Install does not leave the file to Appium, which would need Java and the SDK's signing tools.
func (p *leased) Install(ctx context.Context, path string) (map[string]any, error) {
	app, err := p.slot.Install(ctx, path)
	switch {
	case err != nil:
		return nil, err
	case p.slot.Platform == screen.IOS:
		return object{"bundleId": app.ID}, nil
	case app.Activity == "":
		return object{"appPackage": app.ID}, nil
	}
	return object{"appPackage": app.ID, "appActivity": app.Activity}, nil
}

func (p *leased) Start(ctx context.Context, capabilities map[string]any) (_ map[string]any, err error) {
	android, _ := capabilities["appPackage"].(string)
	ios, _ := capabilities["bundleId"].(string)
	if p.watcher, err = p.slot.Watch(ctx, cmp.Or(android, ios)); err != nil {
		p.note("the device's log cannot be read", err)
	}
	if p.Relay, err = p.slot.Relay(ctx, capabilities); err != nil {
		return nil, err
	}
	return p.Capabilities(), nil
}

func (p *leased) Close(ctx context.Context) (log []screen.LogEntry, crash error) {
	if p.watcher != nil {
		if err := p.watcher.Crash(); err != nil {
			crash = errors.New(p.mask(err.Error()))
		}
		log = p.watcher.Logs()
		for i := range log {
			log[i].Text = p.mask(log[i].Text)
		}
		p.watcher.Close()
	}
	if p.Relay != nil {
		p.note("Appium did not close its session", p.Relay.Close(ctx))
	}
	p.note("the phone could not be cleaned", p.rollback(ctx))
	p.slot.Release(ctx)
	return append(log, p.notes...), crash
}

func (p *leased) note(what string, err error) {
	if err != nil {
		p.notes = append(p.notes, screen.LogEntry{Time: time.Now(), Source: screen.DeviceLog, Level: "warning", Text: fmt.Sprintf("tapfarm: %s: %v", what, err)})
	}
}
