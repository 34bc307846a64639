package step

import (
	"context"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	// fingersPerScreen says how thin a row can still be touched: a fortieth of a phone's length is about 4 mm.
	fingersPerScreen = 40
	// A scroll of less than an eighth of its container may be taken for a tap.
	shortestScrollShare = 8
)

// approach is the progress made in bringing a known target within reach.
type approach struct {
	moves      int
	lastLayout uint64    // of the screen before the last move
	keyboardAt time.Time // when the keyboard was asked to leave
	lastTooOld uint64    // the digest of the last read that was too old once it had been decided on
	lastResort bool      // the keyboard was asked to leave a second time, once scrolling had not helped
	uncovered  bool      // a scroll out from under a bar was tried
}

// reach returns nil when a touch would land on target. Otherwise it makes one move towards that.
func (c *clause) reach(ctx context.Context, target *screen.Element) error {
	var err error
	failure := failf(result.Blocked, "%s is still %s", target, target.Reach)
	switch target.Reach {
	case screen.Reachable:
		if !sliver(target, c.Screen()) || c.stuck() {
			return nil
		}
		failure.Message = target.String() + " is still cut off"
		err = c.scrollTo(ctx, target)
	case screen.OffScreen:
		err = c.scrollTo(ctx, target)
	case screen.UnderKeyboard:
		var leaving bool
		if leaving, err = c.hideKeyboard(ctx); !leaving && err == nil {
			err = c.scrollTo(ctx, target)
		}
	case screen.Covered:
		if target.Cover != nil {
			failure.Message += " by " + target.Cover.String()
		}
		if !c.approach.uncovered && !dialogOpen(c.Screen()) {
			c.approach.uncovered = true
			err = c.scrollTo(ctx, target)
		}
	}
	if err != nil {
		return err
	}
	return notYet{Failure: failure}
}

// hideKeyboard asks once, and again if scrolling does not help. It reports whether the keyboard may still be on its way out.
func (c *clause) hideKeyboard(ctx context.Context) (leaving bool, err error) {
	if asked := c.approach.keyboardAt; !asked.IsZero() {
		if leaving = time.Since(asked) < stallTime; leaving || c.approach.lastResort || !c.stuck() {
			return leaving, nil
		}
		c.approach.lastResort = true
	}
	c.approach.keyboardAt = time.Now()
	if err = c.arrange(ctx, screen.HideKeyboard{Automatic: true, LastResort: c.approach.lastResort}); unsupported(err) {
		c.approach.keyboardAt = c.approach.keyboardAt.Add(-stallTime)
		return false, nil
	}
	return true, err
}

// stuck reports whether the last move changed nothing.
func (c *clause) stuck() bool {
	return c.approach.moves >= maxScrolls || c.approach.moves > 0 && c.approach.lastLayout == layoutDigest(c.Screen().Root)
}

// scrollTo moves target towards the middle of its container.
func (c *clause) scrollTo(ctx context.Context, target *screen.Element) error {
	if c.stuck() {
		return nil
	}
	defer c.deadline.exclude(c.watch.now.started)
	c.approach.moves++
	c.approach.lastLayout = layoutDigest(c.Screen().Root)
	if revealed, err := c.reveal(ctx, target); revealed || err != nil {
		return err
	}
	container := scrollerAround(target)
	if container == nil && target.Reach == screen.Covered {
		return nil
	}
	return c.arrange(ctx, scrollTowards(target, container, c.Screen()))
}

// reveal scrolls straight to target on a driver that can.
func (c *clause) reveal(ctx context.Context, target *screen.Element) (bool, error) {
	if c.noReveal {
		return false, nil
	}
	err := c.arrange(ctx, screen.Reveal{Target: target})
	if c.noReveal = unsupported(err); c.noReveal {
		return false, nil
	}
	return true, ignoreUnperformed(err)
}

func scrollTowards(target, container *screen.Element, s *screen.Screen) screen.Scroll {
	view := viewOf(container, s)
	at, middle := target.Bounds.Center(), view.Center()
	scroll := screen.Scroll{Container: container, Toward: screen.Down}
	offset, size := at.Y-middle.Y, view.Height()
	switch {
	case target.Bounds.Empty():
		return scroll // iOS lists rows that it has not laid out yet
	case (at.X < view.Left || at.X >= view.Right) && at.Y >= view.Top && at.Y < view.Bottom:
		offset, size = at.X-middle.X, view.Width()
		if scroll.Toward = screen.Right; offset < 0 {
			scroll.Toward = screen.Left
		}
	case offset < 0:
		scroll.Toward = screen.Up
	}
	if fullScroll := size * 2 / 3; abs(offset) < fullScroll {
		scroll.Distance = max(abs(offset), size/shortestScrollShare)
	}
	return scroll
}

// sliver reports whether a list's edge has cut target down to less than a finger can hit.
func sliver(target *screen.Element, s *screen.Screen) bool {
	container := scrollerAround(target)
	if container == nil || s.Platform == screen.Web {
		return false
	}
	view := viewOf(container, s)
	shown := target.Bounds.Intersect(view)
	finger := max(s.Bounds.Width(), s.Bounds.Height()) / fingersPerScreen
	return shown.Height() < finger && (shown.Top == view.Top || shown.Bottom == view.Bottom)
}

func scrollerAround(e *screen.Element) *screen.Element {
	for outer := range e.Ancestors() {
		if outer.Scrollable {
			return outer
		}
	}
	return nil
}

// viewOf is the part of a container that shows; nil is the page.
func viewOf(container *screen.Element, s *screen.Screen) screen.Rect {
	view := s.Bounds
	if container != nil {
		view = view.Intersect(container.Bounds)
	}
	if !s.Keyboard.Empty() {
		view.Bottom = min(view.Bottom, s.Keyboard.Top)
	}
	return view
}

func dialogOpen(s *screen.Screen) bool { return openDialog(s) != nil || s.Prompt != "" }

func openDialog(s *screen.Screen) *screen.Element {
	for _, e := range s.Elements {
		if e.Role == screen.RoleDialog && e.Reach == screen.Reachable {
			return e
		}
	}
	return nil
}
