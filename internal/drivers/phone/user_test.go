package phone_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

const (
	patience    = 30 * time.Second
	unicodeText = "Grüße 中文 😀"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect leases the first device that env leads to, and opens a session on it.
func connect(t testing.TB, env []string, platform string, options phone.Options) *phone.Session {
	t.Helper()
	manager := devices.NewManager(devices.Options{Env: env, StateDir: t.TempDir()})
	lease, err := manager.AcquireAny(t.Context(), devices.Selector{Platform: platform})
	must(t, err)
	t.Cleanup(func() { must(t, lease.Release(context.WithoutCancel(t.Context()))) })
	pool := phone.NewPool(options)
	t.Cleanup(func() { must(t, pool.Close(t.Context())) })
	session, err := pool.Open(t.Context(), lease)
	must(t, err)
	return session
}

// user works a driver by hand, with the waiting that the runner would do.
type user struct {
	t testing.TB
	screen.Driver
}

func start(t testing.TB, session *phone.Session, app phone.App) user {
	t.Helper()
	driver, err := session.Start(t.Context(), app)
	must(t, err)
	t.Cleanup(func() { _ = driver.Close(t.Context()) })
	return user{t, driver}
}

func (u user) close() {
	u.t.Helper()
	must(u.t, u.Close(u.t.Context()))
}

func (u user) do(action screen.Action) {
	u.t.Helper()
	must(u.t, u.Perform(u.t.Context(), action))
}

// wait returns the first screen that is as wanted and has stopped changing.
func (u user) wait(what string, wanted func(*screen.Screen) bool) *screen.Screen {
	u.t.Helper()
	var before uint64
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		s, err := u.Observe(u.t.Context())
		must(u.t, err)
		if wanted(s) && s.Digest() == before {
			return s
		}
		if before = s.Digest(); time.Now().After(deadline) {
			u.t.Fatalf("waited for %s on:\n%s", what, s)
		}
	}
}

func (u user) look() *screen.Screen {
	u.t.Helper()
	return u.wait("a still screen", func(*screen.Screen) bool { return true })
}

// failure observes until that fails.
func (u user) failure() error {
	u.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := u.Observe(u.t.Context()); err != nil {
			return err
		}
	}
	u.t.Fatal("every read succeeded")
	return nil
}

func (u user) find(title string) *screen.Element {
	u.t.Helper()
	return titled(u.wait(title, func(s *screen.Screen) bool { return titled(s, title) != nil }), title)
}

func (u user) tap(title string) {
	u.t.Helper()
	u.do(screen.Tap{At: u.find(title).Touch})
}

func (u user) scrollTo(title string, toward screen.Direction) {
	u.t.Helper()
	for range 30 {
		if titled(u.look(), title) != nil {
			return
		}
		u.do(screen.Scroll{Toward: toward})
	}
	u.t.Fatalf("scrolled %s without meeting %s", toward, title)
}

func (u user) screenshot() image.Config {
	u.t.Helper()
	data, err := u.Screenshot(u.t.Context())
	must(u.t, err)
	size, err := png.DecodeConfig(bytes.NewReader(data))
	must(u.t, err)
	return size
}

func titled(s *screen.Screen, title string) *screen.Element {
	for _, e := range s.Elements {
		if e.Reach == screen.Reachable && (e.Name == title || e.Hint == title || e.Label == title) {
			return e
		}
	}
	return nil
}

func holds(s *screen.Screen, value string) bool {
	return slices.ContainsFunc(s.Elements, func(e *screen.Element) bool { return e.Value == value })
}
