// Package testrig gives tests simulated phones behind a private adb server or usbmuxd.
package testrig

import (
	"context"
	"io"
	"net"
	"strings"
	"time"

	"tapfarm/internal/testkit/simphone/chrome"
	"tapfarm/internal/testkit/simphone/handset"
)

// App is the id of the app that every phone has.
const App = handset.DemoApp

const patience = time.Minute

// Faults is how a phone misbehaves.
type Faults = handset.Faults

// T is the part of testing.TB that a rig needs, so that TestMain and benchmark programs can make one too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

type settings struct {
	phones []Faults
	trace  io.Writer
}

// Option changes a rig.
type Option func(*settings)

// Phones asks for n healthy phones in place of one. Zero is allowed.
func Phones(n int) Option { return With(make([]Faults, n)...) }

// With asks for one phone for each set of faults.
func With(phones ...Faults) Option { return func(s *settings) { s.phones = phones } }

// Trace prints each request that a phone gets.
func Trace(to io.Writer) Option { return func(s *settings) { s.trace = to } }

// Env is variables as NAME=value.
type Env []string

// Set sets them for the rest of a test.
func (e Env) Set(t interface{ Setenv(name, value string) }) {
	for _, variable := range e {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("test rig: %v", err)
	}
}

// begin starts the browser that a rig's phones share, and returns a Config for each.
func begin(t T, appURL string, options []Option) (context.Context, []handset.Config) {
	t.Helper()
	chosen := settings{phones: make([]Faults, 1)}
	for _, option := range options {
		option(&chosen)
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	if len(chosen.phones) == 0 {
		return ctx, nil
	}
	browser, err := chrome.Start(ctx, false)
	must(t, err)
	t.Cleanup(browser.Close)
	var configs []handset.Config
	for _, faults := range chosen.phones {
		configs = append(configs, handset.Config{Browser: browser, URL: appURL, Faults: faults, Trace: chosen.trace})
	}
	return ctx, configs
}

func freePort(ctx context.Context, t T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must(t, err)
	return port
}

func await(t T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("test rig: waited %s for %s", patience, what)
		}
	}
}
