// Package phone joins a leased device to an Appium session, and gives each
// test a screen.Driver with its app installed, reset and started.
package phone

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/trace"
	"tapfarm/planner/screen"
)

// Options configures a Pool.
type Options struct {
	// AppiumURL is a running server to use. Without it the pool starts its own.
	AppiumURL string
	// Capabilities are added to those of every session on a leased device.
	Capabilities map[string]any
	// Log receives the log of the pool's own servers, unmasked. Progress hears of installs. Either may be nil.
	Log, Progress io.Writer
	// Timeout is how long a device may leave a command unanswered before it counts as lost. Zero is a minute.
	Timeout time.Duration
}

// Pool opens sessions, and owns the Appium servers behind them: one for each
// platform, started when first needed. It is safe for concurrent use.
type Pool struct {
	options Options

	servers map[screen.Platform]*serverSlot

	mu       sync.Mutex
	sessions map[*Session]bool
}

// serverSlot holds a platform's server, if it has been started.
type serverSlot struct {
	turn   *semaphore.Weighted // a lock that can be waited for with a context
	server *appium.Server
}

func (s *serverSlot) stop() {
	if s.server != nil {
		s.server.Stop()
		s.server = nil
	}
}

// NewPool starts nothing yet. The caller must Close the pool.
func NewPool(options Options) *Pool {
	if options.Log != nil {
		options.Log = &sharedWriter{to: options.Log}
	}
	return &Pool{
		options: options, sessions: map[*Session]bool{},
		servers: map[screen.Platform]*serverSlot{screen.Android: {turn: semaphore.NewWeighted(1)}, screen.IOS: {turn: semaphore.NewWeighted(1)}},
	}
}

// Open starts a session on a leased device. Close it before releasing the lease.
func (p *Pool) Open(ctx context.Context, lease *devices.Lease) (*Session, error) {
	if p.options.AppiumURL != "" {
		if err := checkURL(p.options.AppiumURL); err != nil {
			return nil, err
		}
	}
	return p.open(ctx, lease, func(ctx context.Context) (*appium.Session, error) {
		link, err := lease.Link(ctx)
		if err != nil {
			return nil, setAside(ctx, lease, err)
		}
		target := targetOf(lease.Device, link)
		maps.Copy(target.Capabilities, p.options.Capabilities)
		target.Timeout = p.options.Timeout
		server, err := p.server(ctx, target.Platform, link.Env)
		if err != nil {
			return nil, err
		}
		session, err := appium.Connect(ctx, server, target)
		if err != nil && target.Platform == screen.Android && ctx.Err() == nil && !errors.Is(err, screen.ErrDeviceLost) {
			// A first try that ran out of time has left the server installed and compiled.
			session, err = appium.Connect(ctx, server, target)
		}
		if err != nil && p.options.AppiumURL == "" { // with another server, the fault may as well be that one's
			return nil, setAside(ctx, lease, err)
		}
		return session, err
	})
}

// setAside quarantines a device on which no session starts, or it would fail test after test while the others work.
func setAside(ctx context.Context, lease *devices.Lease, reason error) error {
	if ctx.Err() != nil {
		return reason
	}
	lease.Quarantine(reason)
	return lostError{reason}
}

// lostError is an error that counts as screen.ErrDeviceLost, in its own words.
type lostError struct{ error }

func (e lostError) Unwrap() []error { return []error{e.error, screen.ErrDeviceLost} }

// OpenRemote starts a session on a device that a WebDriver server picks by capabilities, as a cloud does.
func (p *Pool) OpenRemote(ctx context.Context, url string, platform screen.Platform, capabilities map[string]any) (*Session, error) {
	if err := checkURL(url); err != nil {
		return nil, err
	}
	return p.open(ctx, nil, func(ctx context.Context) (*appium.Session, error) {
		return appium.Connect(ctx, url, appium.Target{Platform: platform, Capabilities: capabilities, Timeout: p.options.Timeout})
	})
}

func (p *Pool) open(ctx context.Context, lease *devices.Lease, connect connector) (*Session, error) {
	remote, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{pool: p, lease: lease, connect: connect, remote: remote}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions[s] = true
	return s, nil
}

func checkURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The address is not quoted: it may hold a key.
		return fault.Refused("the Appium server's address is not an http or https URL").Remedy("Give it like http://127.0.0.1:4723.")
	}
	return nil
}

// Traced is what a bundle is told of a device.
func Traced(d devices.Device) trace.Device {
	traced := trace.Device{ID: d.ID, Platform: d.Platform, OSVersion: d.OSVersion, Model: d.Model, Kind: d.Kind}
	if d.Kind == devices.Physical && d.Name != d.Model {
		traced.OwnName = d.Name
	}
	return traced
}

func targetOf(device devices.Device, link devices.Link) appium.Target {
	capabilities := map[string]any{}
	if device.Platform == devices.Android {
		capabilities["skipUnlock"] = true // the lease has woken and unlocked it
	}
	if link.ADBPort != 0 {
		capabilities["adbPort"] = link.ADBPort
	}
	if link.ADBHost != "" && !slices.Contains([]string{"127.0.0.1", "localhost"}, link.ADBHost) {
		capabilities["remoteAdbHost"] = link.ADBHost
	}
	if link.WDAURL != "" {
		capabilities["webDriverAgentUrl"] = link.WDAURL
	}
	if device.Kind == devices.Simulator {
		capabilities["isHeadless"] = link.Headless // or the driver reboots it, which ends its WebDriverAgent
		capabilities["autoFillPasswords"] = false
	}
	return appium.Target{
		Platform: screen.Platform(device.Platform), Device: device.ID, OSVersion: device.OSVersion,
		Virtual: device.Kind != devices.Physical, Capabilities: capabilities, DevTools: link.DevTools,
	}
}

// server is the URL of a running Appium for platform. One that has died is replaced.
func (p *Pool) server(ctx context.Context, platform screen.Platform, env []string) (string, error) {
	if p.options.AppiumURL != "" {
		return p.options.AppiumURL, nil
	}
	slot := p.servers[platform]
	if err := slot.turn.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer slot.turn.Release(1)
	if slot.server != nil && slot.server.Running() {
		return slot.server.URL, nil
	}
	slot.stop()
	server, err := appium.StartServer(ctx, appium.ServerOptions{
		Platform: platform, Env: env, Log: p.options.Log, Progress: p.options.Progress,
	})
	if err != nil {
		return "", err
	}
	slot.server = server
	return server.URL, nil
}

// Close ends the sessions that are still open and stops the servers, even if ctx has ended.
func (p *Pool) Close(ctx context.Context) error {
	p.mu.Lock()
	open := slices.Collect(maps.Keys(p.sessions))
	p.mu.Unlock()
	var closing errgroup.Group
	for _, s := range open {
		closing.Go(func() error { return s.Close(ctx) })
	}
	err := closing.Wait()
	for _, slot := range p.servers {
		err = errors.Join(err, slot.turn.Acquire(context.WithoutCancel(ctx), 1))
		slot.stop()
		slot.turn.Release(1)
	}
	return err
}

// sharedWriter lets two servers write to one log.
type sharedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
