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

// Options configure a Fleet. The zero value is silent.
type Options struct {
	// Progress is told of installs and waits.
	Progress io.Writer
	// Log receives Appium's log, unmasked.
	Log io.Writer
	// Devices configures the device manager.
	Devices devices.Options
	// IdleLease is how long an unused phone stays leased and warm. Zero is a minute.
	IdleLease time.Duration
	// OneProject says that all runs have the same secrets, so that each may Attend to progress and Appium's log.
	OneProject bool
}

// Fleet is safe for concurrent use. The caller must Close it.
type Fleet struct {
	Devices *devices.Manager
	options Options
	// progress and log are nil unless the fleet serves one project.
	progress, log *relay

	mu      sync.Mutex
	pools   map[string]*phone.Pool // by Appium URL
	idle    map[string]*Seat       // by device id
	example *exampleServer

	browsersMu sync.Mutex
	browsers   map[string]*web.Browser
}

// New starts nothing yet.
func New(options Options) *Fleet {
	options.Progress = cmp.Or(options.Progress, io.Discard)
	var progress, log *relay
	if options.OneProject {
		progress, log = &relay{otherwise: options.Progress}, &relay{otherwise: cmp.Or(options.Log, io.Discard)}
		options.Progress, options.Log = progress, log
	}
	options.Devices.Progress = cmp.Or(options.Devices.Progress, options.Progress)
	options.IdleLease = cmp.Or(options.IdleLease, time.Minute)
	return &Fleet{
		Devices: devices.NewManager(options.Devices), options: options, progress: progress, log: log,
		pools: map[string]*phone.Pool{}, idle: map[string]*Seat{}, browsers: map[string]*web.Browser{},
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

// Remote is a phone behind a WebDriver server, such as a device cloud's.
type Remote struct {
	Name, URL    string
	Capabilities map[string]any
}

// Close ends everything that the fleet started, even if ctx has ended. Leave every seat first.
func (f *Fleet) Close(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	f.mu.Lock()
	idle, pools, example := f.idle, f.pools, f.example
	f.idle, f.pools, f.example = map[string]*Seat{}, map[string]*phone.Pool{}, nil
	f.mu.Unlock()

	var closing sync.WaitGroup
	for _, seat := range idle {
		closing.Go(func() { seat.Abandon(ctx) })
	}
	err := f.closeBrowsers(ctx)
	closing.Wait()
	for _, pool := range pools {
		err = errors.Join(err, pool.Close(ctx))
	}
	if example != nil {
		err = errors.Join(err, example.server.Close())
	}
	return err
}

func (f *Fleet) pool(appiumURL string) *phone.Pool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pools[appiumURL] == nil {
		f.pools[appiumURL] = phone.NewPool(phone.Options{AppiumURL: appiumURL, Log: f.options.Log, Progress: f.options.Progress})
	}
	return f.pools[appiumURL]
}
