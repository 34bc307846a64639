package drivers

import (
	"context"

	"tapfarm/appium"
	"tapfarm/devices"
)

// Relay starts a session for someone else's script on the slot's phone, in place of a warm one: a phone has one at a time.
// Close it before giving the slot up.
func (s *Slot) Relay(ctx context.Context, capabilities map[string]any) (*appium.Relay, error) {
	if s.session != nil {
		_ = s.session.Close(ctx) // the new session ends it if this did not
		s.session = nil
	}
	return s.pool.phonePool(s.AppiumURL).Relay(ctx, s.lease, capabilities)
}

// Watch follows the log of the slot's phone.
func (s *Slot) Watch(ctx context.Context, appID string) (devices.Watcher, error) {
	return s.lease.Watch(ctx, appID)
}
