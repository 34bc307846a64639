// Package selftest tries each thing that tapfarm does to a phone, on a page of its own in the phone's browser.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/trace"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

// Options say which phone is checked, and how.
type Options struct {
	Selector devices.Selector
	// Address is where the page is served. The default is loopback, which an iPhone cannot reach.
	Address string
	// Patience is how long an effect may take to show. Zero is a step's default timeout.
	Patience time.Duration
	// Each, if set, hears of every check as it ends.
	Each func(Check)
}

// Check is the outcome of trying one thing.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Times are the medians of the phone's own, in milliseconds. One that was not measured is 0.
type Times struct {
	ReadMs   int64 `json:"readMs"`
	FindMs   int64 `json:"findMs"`
	ActionMs int64 `json:"actionMs"`
}

// Report lists the checks in order. It ends early at a failure that the rest depend on.
type Report struct {
	Checks []Check `json:"checks"`
	Times  Times   `json:"times"`
}

// OK reports whether the phone can be tested on.
func (r *Report) OK() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.OK })
}

// tester is one self-test under way.
type tester struct {
	Options
	report Report
	device devices.Device
	page   *page
	driver screen.Driver
	// display is the screen's bounds at the last read.
	display screen.Rect

	reads, finds, taps []time.Duration
}

// Run checks the first phone that matches. Whatever goes wrong is a failed check.
func Run(ctx context.Context, pool *drivers.Pool, options Options) *Report {
	t := &tester{Options: options}
	t.Patience = cmp.Or(t.Patience, 10*time.Second)
	slot, err := t.take(ctx, pool)
	if !t.note("device", fmt.Sprintf("%s (%s) is healthy", t.device.ID, t.device), err, "") {
		return &t.report
	}
	defer slot.Release(ctx)

	if t.page, err = servePage(ctx, cmp.Or(t.Address, "127.0.0.1")); err == nil {
		defer t.page.server.Close()
		app := phone.App{URL: t.page.url}
		if t.device.Platform == devices.IOS {
			app.Browser = "safari"
		}
		t.driver, err = slot.Open(ctx, drivers.Launch{App: app})
	}
	if !t.note("session", "Appium drives it", err, "Run `tapfarm doctor`. The phone also needs a browser.") {
		return &t.report
	}
	defer t.driver.Close(ctx)

	for _, c := range t.checks() {
		detail, err := c.try(ctx)
		if !t.note(c.name, detail, err, c.remedy) && (c.vital || ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost)) {
			break
		}
	}
	t.report.Times = Times{median(t.reads).Milliseconds(), median(t.finds).Milliseconds(), median(t.taps).Milliseconds()}
	return &t.report
}

// take leases the phone. One in quarantine gets another health check, since its owner may just have mended it.
func (t *tester) take(ctx context.Context, pool *drivers.Pool) (*drivers.Slot, error) {
	matching, _ := pool.Devices.Matching(ctx, t.Selector) // Find meets the same error
	for _, device := range matching {
		trace.From(ctx).Device(phone.Traced(device))
		if device.State == devices.Quarantined {
			_ = pool.Devices.Recover(ctx, device) // Find tells why it is still set aside
		}
	}
	ready, err := pool.Devices.Find(ctx, t.Selector)
	if err != nil {
		return nil, err
	}
	t.device = ready[0]
	slot, err := pool.Acquire(ctx, drivers.Place{Platform: screen.Platform(t.device.Platform), Device: t.device})
	if errors.Is(err, devices.ErrBusy) {
		err = fault.Environment("%w", err).Remedy("Wait for its run to end. `tapfarm devices` shows who holds it.")
	}
	return slot, err
}

// note adds a check, and reports whether it passed. An error's own remedy goes before the check's.
func (t *tester) note(name, detail string, err error, remedy string) bool {
	check := Check{Name: name, OK: err == nil, Detail: detail}
	if err != nil {
		check.Detail, check.Remedy = err.Error(), cmp.Or(fault.Hint(err), remedy, reportIt)
	}
	t.report.Checks = append(t.report.Checks, check)
	if t.Each != nil {
		t.Each(check)
	}
	return check.OK
}

func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
