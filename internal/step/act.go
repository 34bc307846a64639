package step

import (
	"context"
	"errors"

	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// act performs the decided action once its target is within reach and at rest.
func (c *clause) act(ctx context.Context) error {
	if err := c.ready(ctx); err != nil {
		return err
	}
	action := c.decision.Action
	if c.options.Prepare != nil {
		var err error
		if action, err = c.options.Prepare(action); err != nil {
			return err
		}
	}
	c.record(ctx)
	decidedOn := c.Screen()
	err := c.perform(ctx, action)
	if errors.Is(err, screen.ErrNotPerformed) {
		c.failed = err
		return notYet{Failure: failf(result.NoEffect, "Could not %s: %v", action.Verb(), err)}
	}
	if err == nil {
		c.advance(decidedOn)
	}
	return err
}

// outdated reports whether deciding took so long that the screen has to be read again. Once
// it has read the same, that is enough: on a slow machine, every decision takes that long.
func (c *clause) outdated() bool {
	if c.watch.fresh() || !c.watch.stale && c.approach.outdated == c.watch.now.digest {
		return false
	}
	c.approach.outdated = c.watch.now.digest
	return true
}

func (c *clause) ready(ctx context.Context) error {
	target := c.decision.Target
	if target == nil {
		if dependsOnScreen(c.decision.Action) && !c.watch.echoed && !c.watch.reacted(restlessLimit) {
			return notYet{failf(result.Timeout, "The screen did not settle"), true}
		}
		return nil
	}
	if _, upload := c.decision.Action.(screen.Upload); upload && target.Input == "file" {
		return nil // a file input is often hidden behind a styled button, and needs no touch
	}
	if c.outdated() || !c.watch.still(target) || c.watch.outrunning(target) {
		return notYet{failf(result.Blocked, "%s did not stop moving", target), true}
	}
	if err := c.reach(ctx, target); err != nil {
		return err
	}
	if set, ok := c.decision.Action.(screen.Set); target.Disabled && (!ok || set.Control.Checked != set.On) {
		return notYet{Failure: failf(result.Blocked, "%s is still disabled", target)}
	}
	return nil
}

// dependsOnScreen lists the actions that have no target to wait for, yet would
// undo or miss the last action if they came before its effect.
func dependsOnScreen(action screen.Action) bool {
	switch action.(type) {
	case screen.Back, screen.Forward, screen.Refresh, screen.Open, screen.Scroll, screen.Swipe, screen.Pinch,
		screen.Tap, screen.LongPress, screen.Drag, screen.SwitchTab, screen.CloseTab, screen.Stop, screen.Background:
		return true
	}
	return false
}

func (c *clause) perform(ctx context.Context, action screen.Action) error {
	switch action := action.(type) {
	case planner.Pause:
		defer c.watch.moved()
		return pause(ctx, action.For)
	case screen.Set:
		return c.set(ctx, action)
	case screen.Type:
		return c.enter(ctx, action)
	case screen.HideKeyboard:
		return c.arrange(ctx, action)
	case screen.Scroll:
		if action.Distance < 0 {
			return c.scrollToEnd(ctx, action)
		}
	}
	return c.send(ctx, action)
}

// send hands the step's own action to the driver, exactly once.
func (c *clause) send(ctx context.Context, action screen.Action) error {
	err := c.arrange(ctx, action)
	if !errors.Is(err, screen.ErrNotPerformed) {
		c.outcome.Acted = true
		c.watch.acted(c.decision.Target)
	}
	return err
}

// set taps a switch once, if it is not where it should be, and sees it arrive.
// It never taps again: a second tap could undo a first one that the tree does not show.
func (c *clause) set(ctx context.Context, set screen.Set) error {
	if set.Control.Checked == set.On {
		return nil
	}
	control, at := set.Control, set.Control.Touch
	if target := c.decision.Target; target != nil && control.Reach != screen.Reachable {
		at = target.Touch
	}
	if err := c.send(ctx, screen.Tap{At: at}); err != nil {
		return err
	}
	for {
		if err := c.observe(ctx); err != nil {
			return err
		}
		now := counterpart(control, c.Screen())
		switch {
		case now != nil && now.Checked == set.On:
			c.watch.echoed = true
			return nil
		case (now == nil || now.Reach == screen.Covered) && c.watch.changed:
			return nil // the app moved on, or asks for confirmation
		case c.watch.sinceAction() >= c.timeout():
			return failf(result.NoEffect, "%s was tapped once and is still %s after %s", control, position(!set.On), c.timeout())
		}
	}
}

func position(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
