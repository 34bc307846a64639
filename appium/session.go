package appium

import (
	"context"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"tapfarm/appium/internal/port"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

const (
	probeTimeout = 10 * time.Second
	closeTimeout = 10 * time.Second
)

type object = webdriver.Object

// Target is the device that a session is for.
type Target struct {
	Platform screen.Platform
	// Device is its serial or UDID on this machine. It is empty for a cloud, where Capabilities choose.
	Device    string
	OSVersion string
	// Virtual means an emulator or a simulator.
	Virtual bool
	// Capabilities override tapfarm's own. A name with no vendor prefix gets "appium:".
	Capabilities map[string]any
	// Timeout is how long a command may go unanswered before the device counts as lost. Zero is a minute.
	Timeout time.Duration
	// DevTools connects to an Android app's debuggable WebViews. Without it, they are read through accessibility alone.
	DevTools func(ctx context.Context, appID string) (net.Conn, error)
}

// Session is an Appium session on one device. It belongs to no app, so one
// serves test after test, each through a Driver of its own.
type Session struct {
	target Target
	remote *webdriver.Session
	ports  []*port.Claim
	depth  int // the snapshotMaxDepth in force
	// shallow means that the device refused a greater depth.
	shallow bool
	toast   toast
	lost    atomic.Bool
	// position is where an Android emulator was before a test moved it.
	position *screen.SetLocation
}

// Connect opens a session on the WebDriver server at url.
func Connect(ctx context.Context, url string, target Target) (*Session, error) {
	if target.Platform != screen.Android && target.Platform != screen.IOS {
		return nil, fault.Refused("Appium drives android and ios, not %q", target.Platform)
	}
	s := &Session{target: target}
	if err := s.connect(ctx, url); err != nil {
		_ = s.Close(ctx) // the reason it did not open matters more
		return nil, err
	}
	return s, nil
}

// open adds the target's capabilities and ports to the setup's.
func (s *Session) open(ctx context.Context, url string, setup setup) error {
	if s.target.Device != "" {
		// Drivers pick from a fixed range, and race with other Appium servers for it.
		for _, name := range setup.ports {
			claim, err := port.Take()
			if err != nil {
				return err
			}
			s.ports, setup.capabilities[name] = append(s.ports, claim), claim.Number
		}
	}
	for name, value := range s.target.Capabilities {
		setup.capabilities[prefixed(name)] = value
	}
	var err error
	if s.remote, err = webdriver.Open(ctx, url, setup.capabilities); err != nil {
		return startError(err)
	}
	return nil
}

func (s *Session) connect(ctx context.Context, url string) error {
	setup := setupOf(s.target)
	if err := s.open(ctx, url, setup); err != nil {
		return err
	}
	if s.target.Timeout > 0 {
		s.remote.Timeout = s.target.Timeout
	}
	s.depth = setup.depth
	settings := maps.Clone(setup.settings)
	settings["snapshotMaxDepth"] = s.depth
	for name := range setup.capabilities {
		// A setting that the user gave as a capability is in force already.
		if setting, ok := strings.CutPrefix(name, "appium:settings["); ok && setting != "snapshotMaxDepth]" {
			delete(settings, strings.TrimSuffix(setting, "]"))
		}
	}
	return s.explain("set the session up", s.configure(ctx, settings))
}

func (s *Session) configure(ctx context.Context, settings object) error {
	return s.remote.Post(ctx, "/appium/settings", object{"settings": settings}, nil)
}

// Alive reports whether the device still answers through this session.
func (s *Session) Alive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return !s.lost.Load() && s.remote.Get(ctx, "/window/rect", nil) == nil
}

// ID is what the server calls the session.
func (s *Session) ID() string { return s.remote.ID }

// Platform is android or ios.
func (s *Session) Platform() screen.Platform { return s.target.Platform }

// App is the package or bundle id that the session's capabilities opened, as a cloud's "app" does, or "".
func (s *Session) App() string {
	return s.granted("appPackage", "bundleId")
}

// HasApp reports whether the session's capabilities had the server install an app.
func (s *Session) HasApp() bool {
	return s.target.Capabilities["app"] != nil || s.target.Capabilities["appium:app"] != nil
}

func (s *Session) granted(names ...string) string {
	for _, name := range names {
		for _, key := range []string{name, "appium:" + name} {
			if value := s.remote.Capabilities[key]; value != nil {
				return fmt.Sprint(value)
			}
		}
	}
	return ""
}

// Close ends the session, even after an interrupt. A device that is gone is no error.
func (s *Session) Close(ctx context.Context) error {
	defer func() {
		for _, claim := range s.ports {
			claim.Release()
		}
	}()
	if s.remote == nil {
		return nil
	}
	timeout := closeTimeout
	if s.lost.Load() {
		timeout = 3 * time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	err := s.explain("close the session", s.remote.Close(ctx))
	if s.lost.Swap(true) {
		return nil
	}
	return err
}
