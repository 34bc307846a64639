// Package drivers is the one place that builds drivers. It keeps what is slow to
// start (browsers, Appium, leased phones and their sessions) for the next test.
package drivers

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Options configure a Pool. The zero value is silent.
type Options struct {
	// Progress is told of installs and waits.
	Progress io.Writer
	// Log receives Appium's log, unmasked.
	Log io.Writer
	// Devices configures the device manager.
	Devices devices.Options
	// Lender, if set, has the phones in place of this machine.
	Lender Lender
	// IdleLease is how long an unused phone stays leased and warm. Zero is a minute.
	IdleLease time.Duration
	// OneProject says that all runs have the same secrets, so that each may be shown the progress and Appium's log.
	OneProject bool
}

// Pool is safe for concurrent use. The caller must Close it.
type Pool struct {
	Devices *devices.Manager
	options Options
	// progress and log are nil unless the pool serves one project.
	progress, log *broadcast

	mu         sync.Mutex
	phonePools map[string]*phone.Pool // by Appium URL
	idle       map[string]*Slot       // by device id
	example    *exampleServer

	held sync.Map // the ids of the phones that Hold keeps

	uploading sync.Mutex

	browsersMu sync.Mutex
	browsers   map[string]*web.Browser
}

// New starts nothing yet.
func New(options Options) *Pool {
	options.Progress = cmp.Or(options.Progress, io.Discard)
	var progress, log *broadcast
	if options.OneProject {
		progress, log = &broadcast{fallback: options.Progress}, &broadcast{fallback: cmp.Or(options.Log, io.Discard)}
		options.Progress, options.Log = progress, log
	}
	options.Devices.Progress = cmp.Or(options.Devices.Progress, options.Progress)
	options.IdleLease = cmp.Or(options.IdleLease, time.Minute)
	return &Pool{
		Devices: devices.NewManager(options.Devices), options: options, progress: progress, log: log,
		phonePools: map[string]*phone.Pool{}, idle: map[string]*Slot{}, browsers: map[string]*web.Browser{},
	}
}

// Place is where a test runs.
type Place struct {
	Platform screen.Platform
	// Device is an attached phone. It is zero in a browser, and for a Remote.
	Device devices.Device
	Remote *Remote
	// AppiumURL is a running server to drive Device through.
	AppiumURL string
}

// Close ends everything that the pool started, even if ctx has ended. Release every slot first.
func (p *Pool) Close(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	p.mu.Lock()
	idle, phonePools, example := p.idle, p.phonePools, p.example
	p.idle, p.phonePools, p.example = map[string]*Slot{}, map[string]*phone.Pool{}, nil
	p.mu.Unlock()

	var closing sync.WaitGroup
	for _, slot := range idle {
		closing.Go(func() { slot.Discard(ctx) })
	}
	err := p.closeBrowsers(ctx)
	closing.Wait()
	for _, phones := range phonePools {
		err = errors.Join(err, phones.Close(ctx))
	}
	if example != nil {
		err = errors.Join(err, example.server.Close())
	}
	return err
}

func (p *Pool) phonePool(appiumURL string) *phone.Pool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.phonePools[appiumURL] == nil {
		p.phonePools[appiumURL] = phone.NewPool(phone.Options{AppiumURL: appiumURL, Log: p.options.Log, Progress: p.options.Progress})
	}
	return p.phonePools[appiumURL]
}
