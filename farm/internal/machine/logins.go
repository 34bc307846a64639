package machine

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/web"
)

const loginPatience = 10 * time.Minute

type manualLogin struct {
	turn      chan struct{} // a person makes one login at a time
	awaited   atomic.Value  // string
	confirmed chan struct{}
}

// Logins are the agent's saved logins. They lie outside every job's folder.
func (m *Machine) Logins() web.AuthStore { return web.AuthStore{Dir: filepath.Join(m.dir, "logins")} }

// EnsureLogin calls capture unless the login is saved. Of several tasks that need it, one asks and the others wait.
func (m *Machine) EnsureLogin(ctx context.Context, name string, capture func() error) error {
	if _, err := m.Logins().Load(name); !errors.Is(err, web.ErrNoAuthState) {
		return err
	}
	select {
	case m.login.turn <- struct{}{}:
		defer func() { <-m.login.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, err := m.Logins().Load(name); !errors.Is(err, web.ErrNoAuthState) {
		return err
	}
	return capture()
}

// AwaitLogin returns once ConfirmLogin is called.
func (m *Machine) AwaitLogin(ctx context.Context, request string) error {
	m.login.awaited.Store(request)
	defer m.login.awaited.Store("")
	select {
	case <-m.login.confirmed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(loginPatience):
		return fault.Refused("nobody logged in within %s", loginPatience)
	}
}

// AwaitedLogin is what AwaitLogin is waiting for, or "".
func (m *Machine) AwaitedLogin() string {
	request, _ := m.login.awaited.Load().(string)
	return request
}

// ConfirmLogin does nothing unless a login is awaited.
func (m *Machine) ConfirmLogin() {
	if m.AwaitedLogin() == "" {
		return
	}
	select {
	case m.login.confirmed <- struct{}{}:
	case <-time.After(time.Second):
	}
}
