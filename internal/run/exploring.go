package run

import (
	"context"
	"time"

	"tapfarm/internal/project"
	"tapfarm/web"
)

const (
	// A browser says when a request is in flight, so an idle page needs less time to react than a test allows.
	exploringSettle = 300 * time.Millisecond
	// An exploration may meet a frozen page many times, and confirms that by a replay, so it waits less than a test does.
	exploringFrozenAfter = 8 * time.Second
)

// Exploring keeps a browser on the target's origin, and every step away from the model.
type Exploring struct {
	// Origins may be opened besides the target's.
	Origins []string
}

// keepOnOrigin sets a page up for an exploration.
func (a *app) keepOnOrigin(ctx context.Context, page *web.PageOptions, use *project.Use) error {
	home, err := a.res.drivers.Address(ctx, page.URL)
	page.Allow, page.FrozenAfter = a.exploringGuard(home).URL, exploringFrozenAfter
	use.Timeout.Settle = min(use.Timeout.Settle, exploringSettle)
	return err
}

func (a *app) exploringGuard(home string) project.Guard {
	return a.res.guard.And(project.OnlyOrigins(append([]string{home}, a.res.request.Exploring.Origins...)))
}

// Home is the target of an exploring session, its address (if it has one), and the check that every other address must pass.
func (l *Live) Home(ctx context.Context) (target project.Target, address string, allow func(url string) error, err error) {
	a := l.app
	if address, err = a.targetURL(l.steps.variables.values); err == nil {
		address, err = a.res.drivers.Address(ctx, address)
	}
	return a.task.Target, address, a.exploringGuard(address).URL, a.res.maskError(err)
}

// Kept is text as a run would store it: without secrets, the values of .env, or a saved login's tokens.
func (l *Live) Kept(text string) string { return l.app.stored.Mask(text) }
