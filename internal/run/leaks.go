package run

import (
	"context"
	"errors"

	"tapfarm/web"
)

// breach is the page's first request to production since the last call, or nil.
// It fails a step even when a wait, a retry or `optional` has passed over the driver's own error.
func (a *app) breach() error {
	if guarded, ok := a.driver.(web.Guarded); ok {
		return guarded.Breach()
	}
	return nil
}

// secretCheck tells a recorded page's secrets from other text. It is nil when there are none.
func (a *app) secretCheck() func(string) bool {
	if masker := a.res.secrets.Masker(); masker != nil {
		return masker.Shows
	}
	return nil
}

// unfitForVideo says why the driver's video may show a secret, or is nil. A browser also looks between reads.
func (a *app) unfitForVideo(ctx context.Context) error {
	switch {
	case a.session.ShowedSecret(ctx):
		return errors.New("a secret was on screen")
	case a.gaveSecret && onPhone(a.slot.Platform):
		return errors.New("the test uses a secret, and a phone shows even a password as it is typed")
	}
	return nil
}
