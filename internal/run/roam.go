package run

import (
	"context"
	"time"

	"tapfarm/internal/project"
	"tapfarm/web"
)

const (
	// A browser says when a request is in flight, so an idle page needs less time to react than a test allows.
	roamingSettle = 300 * time.Millisecond
	// Whoever roams meets a frozen page many times over, and confirms it by a replay.
	roamingFrozenAfter = 8 * time.Second
)

// Exploring keeps a browser on the target's origin, and every step away from the model.
type Exploring struct {
	// Origins may be opened besides the target's.
	Origins []string
}

func (s *stage) confine(ctx context.Context, page *web.PageOptions, use *project.Use) error {
	home, err := s.Drivers.Address(ctx, page.URL)
	page.Allow, page.FrozenAfter = s.roamingGuard(home).URL, roamingFrozenAfter
	use.Timeout.Settle = min(use.Timeout.Settle, roamingSettle)
	return err
}

func (s *stage) roamingGuard(home string) project.Guard {
	return s.guard.And(project.OnlyOrigins(append([]string{home}, s.request.Exploring.Origins...)))
}

// Home is the target of a roaming session, its address (if it has one), and the check that every other address must pass.
func (l *Live) Home(ctx context.Context) (target project.Target, address string, allow func(url string) error, err error) {
	s := l.script
	if address, err = s.targetURL(s.variables); err == nil {
		address, err = s.Drivers.Address(ctx, address)
	}
	return s.job.target, address, s.roamingGuard(address).URL, s.maskError(err)
}

// Kept is text as a run would store it: without secrets, the values of .env, or a saved login's tokens.
func (l *Live) Kept(text string) string { return l.script.keptText(text) }
