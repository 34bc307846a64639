package step

import (
	"context"
	"errors"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// perform carries out the decided action once its target is the best there is, at rest and within reach.
func (c *clause) perform(ctx context.Context) error {
	if err := c.awaitBestMatch(ctx); err != nil {
		return err
	}
	if err := c.awaitTarget(ctx); err != nil {
		return err
	}
	if err := c.recheckInput(ctx); err != nil {
		return err
	}
	action, err := c.prepare()
	if err != nil {
		return err
	}
	if photographed := c.recordTarget(ctx); photographed {
		if err := c.confirmTarget(ctx); err != nil {
			return err
		}
	}
	in := c.inputOf(action)
	if err = c.dispatch(ctx, action); errors.Is(err, screen.ErrNotPerformed) {
		c.notPerformed = err
		return notYet{Failure: failf(result.NoEffect, "Could not %s: %v", action.Verb(), err)}
	} else if err != nil {
		return err
	}
	c.record()
	if in == nil || !c.watch.stale { // a switch that was in place was not touched
		return nil
	}
	return c.readBack(ctx, in)
}

// prepare completes the action. A touch is given its target, so that a driver which can will hit-test it at the press.
func (c *clause) prepare() (screen.Action, error) {
	action := c.decision.Action
	switch touch := action.(type) {
	case screen.Tap:
		touch.Target = c.decision.Target
		action = touch
	case screen.LongPress:
		touch.Target = c.decision.Target
		action = touch
	case screen.RightClick:
		touch.Target = c.decision.Target
		action = touch
	}
	if c.options.Prepare == nil {
		return action, nil
	}
	return c.options.Prepare(action)
}

// awaitTarget returns nil once the target is at rest, within reach and enabled.
func (c *clause) awaitTarget(ctx context.Context) error {
	target := c.decision.Target
	if target == nil {
		if dependsOnScreen(c.decision.Action) && !c.watch.inputShown && !c.focusArrived() && !c.watch.reacted(restlessLimit) {
			return unsettled()
		}
		return nil
	}
	if _, upload := c.decision.Action.(screen.Upload); upload && target.Input == "file" {
		return nil // a file input is often hidden behind a styled button, and needs no touch
	}
	if c.readIsTooOld() || c.watch.aboutToBeReplaced(target) || !c.watch.still(target) && !c.foundStill(ctx, target) {
		return moving(target)
	}
	if err := c.reach(ctx, target); err != nil {
		return err
	}
	if set, ok := c.decision.Action.(screen.Set); target.Disabled && (!ok || !inPosition(set.Control, set.On)) {
		return notYet{Failure: failf(result.Blocked, "%s is still disabled", target)}
	}
	return nil
}

func moving(target *screen.Element) notYet {
	return notYet{failf(result.Blocked, "%s did not stop moving", target), true}
}

// readIsTooOld reports whether deciding took so long that the screen has to be read again. Once
// it has read the same, that is enough: on a slow machine, every decision takes that long.
func (c *clause) readIsTooOld() bool {
	if c.watch.fresh() || !c.watch.stale && c.approach.lastTooOld == c.watch.now.digest {
		return false
	}
	c.approach.lastTooOld = c.watch.now.digest
	return true
}

// confirmTarget sees that the target is still in its place after a screenshot, which can take a phone a second.
func (c *clause) confirmTarget(ctx context.Context) error {
	target := c.decision.Target
	if target == nil {
		return nil
	}
	if !c.watch.fresh() {
		if err := c.observe(ctx); err != nil {
			return err
		}
	}
	if c.watch.now.digest == c.decidedOn.digest {
		return nil
	}
	if now := c.decider.Decide(ctx, c.situation(c.watch.now)); now.Kind == planner.Act && now.Target != nil && samePlace(now.Target, target) {
		return nil
	}
	return moving(target)
}

// dependsOnScreen lists the actions that have no target to wait for, yet would
// undo or miss the last action if they came before its effect.
func dependsOnScreen(action screen.Action) bool {
	switch action := action.(type) {
	case screen.Type:
		return action.Field == nil
	case screen.Photograph, screen.Back, screen.Forward, screen.Refresh, screen.Open, screen.Scroll, screen.Swipe, screen.Pinch,
		screen.Tap, screen.LongPress, screen.Drag, screen.SwitchTab, screen.CloseTab, screen.Stop, screen.Background,
		screen.Relaunch, screen.ClearData, screen.Biometric:
		return true
	}
	return false
}

// dispatch turns an action into what a driver does.
func (c *clause) dispatch(ctx context.Context, action screen.Action) error {
	switch action := action.(type) {
	case planner.Pause:
		defer c.watch.moved()
		return pause(ctx, action.For)
	case screen.Set:
		if inPosition(action.Control, action.On) {
			return nil
		}
		target := action.Control
		if c.decision.Target != nil && target.Reach != screen.Reachable {
			target = c.decision.Target
		}
		return c.send(ctx, screen.Tap{At: target.Touch, Target: target})
	case screen.IfPossible:
		if err := c.send(ctx, action.Action); !unsupported(err) {
			return err
		}
		return nil
	case screen.Photograph:
		return c.photograph(ctx, action.Name)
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
	sent := time.Now()
	err := c.arrange(ctx, action)
	if !errors.Is(err, screen.ErrNotPerformed) {
		if !c.outcome.Acted {
			c.outcome.ActedAt = sent
		}
		c.outcome.Acted = true
		held := c.watch.held.after(action)
		c.watch.acted(c.decision.Target)
		c.watch.held = held
	}
	return err
}

// photograph keeps the picture that a step asks for by name.
func (c *clause) photograph(ctx context.Context, name string) (err error) {
	c.outcome.Screenshot, err = c.Screenshot(ctx)
	c.outcome.Pictured, c.outcome.ScreenshotName = c.Screen(), c.masker.Mask(name)
	return err
}
