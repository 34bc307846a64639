package step

import (
	"context"
	"strings"
	"time"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// input is a value that an action gave to a control.
type input interface {
	// control finds the control on a screen. It is nil once the control has gone.
	control(*screen.Screen) *screen.Element
	// holds reports whether the control shows the value.
	holds(now *screen.Element, on *screen.Screen) bool
	// patience is how long after the action the value may still arrive.
	patience(now *screen.Element, c *clause) time.Duration
	// retry is the action that may yet put the value in, or nil.
	retry(now *screen.Element) screen.Action
	failure(now *screen.Element, c *clause) *Failure
}

// lookahead is a Decider that knows what the test does after the current clause.
type lookahead interface {
	Next(ctx context.Context, on *screen.Screen, control *screen.Element) planner.Next
}

// heldInput is an input that was read back, and that the app may still undo.
type heldInput struct {
	input
	by Decider
}

// inputOf is what to read back after an action, or nil.
func (c *clause) inputOf(action screen.Action) input {
	switch action := action.(type) {
	case screen.Type:
		if action.Field != nil {
			return &typed{field: action.Field, text: action.Text, masked: c.masker.Mask(action.Text)}
		}
	case screen.Clear:
		if action.Field != nil {
			return &typed{field: action.Field}
		}
	case screen.Set:
		return &toggled{toggle: action.Control, on: action.On}
	case screen.Select:
		return &selected{selector: action.Control, option: c.masker.Mask(action.Option)}
	case screen.Tap:
		switch pick := c.decision.Pick; {
		case pick == nil:
		case pick.List != nil:
			return newPicked(pick.List, c.decision.Target, c.Screen())
		case c.decision.Target.Role == screen.RoleRadio:
			return &toggled{toggle: c.decision.Target, on: true}
		}
	}
	return nil
}

// readBack waits until the control holds the input, and fails if it comes to rest without it.
func (c *clause) readBack(ctx context.Context, in input) error {
	for {
		if err := c.observe(ctx); err != nil {
			return err
		}
		w, now := &c.watch, in.control(c.Screen())
		switch {
		case now == nil:
			if w.changed || w.reacted(restlessLimit) {
				return nil // the app moved on
			}
		case in.holds(now, c.Screen()):
			// An app may show a value at once, and take it back when its server or its own check says no.
			if !w.timerDue() && !w.busyWithAction() {
				w.inputShown, w.held = true, &heldInput{in, c.decider}
				return nil
			}
		case now.Reach == screen.Covered && w.changed && dialogOpen(c.Screen()) && now.Role != screen.RoleField:
			return nil // the app asks for confirmation, or has left its list open
		case !w.calm(restlessLimit) || w.timerDue():
		case w.sinceAction() >= in.patience(now, c):
			action := in.retry(now)
			if action == nil {
				return c.rejected(ctx, in, now)
			}
			if err := c.send(ctx, action); err != nil {
				return err
			}
		case w.sinceAction() >= w.settle && next(ctx, c.decider, c.Screen(), now) == planner.ChecksControl:
			return nil
		}
	}
}

// rejected fails an input that the control did not keep, unless the test goes on to check just that.
func (c *clause) rejected(ctx context.Context, in input, now *screen.Element) error {
	then := next(ctx, c.decider, c.Screen(), now)
	typing, isTyping := in.(*typed)
	// A one-time code submits itself, and an app that refuses it empties the field and says so.
	if then == planner.ChecksControl || then == planner.ChecksOther && isTyping && typing.submittedCode(now) && c.watch.changed {
		return nil
	}
	failure := in.failure(now, c)
	if isTyping && !now.Secure {
		failure.Notes = []string{"If the app is meant to change it, check the field's value in the next step"}
	}
	return failure
}

func next(ctx context.Context, decider Decider, on *screen.Screen, control *screen.Element) planner.Next {
	if ahead, ok := decider.(lookahead); ok {
		return ahead.Next(ctx, on, control)
	}
	return planner.ChecksNothing
}

// recheckInput looks once more at the last input, on a read that the clause after it has made anyway.
func (c *clause) recheckInput(ctx context.Context) error {
	held := c.watch.held
	c.watch.held = nil
	// Later than this, a change may be the app's own, or a person's at a live session.
	if held == nil || c.watch.sinceAction() > restlessLimit+c.watch.settle {
		return nil
	}
	return held.undone(ctx, c.Screen())
}

// undone is the failure of an input that the app has taken back, or nil.
func (h *heldInput) undone(ctx context.Context, on *screen.Screen) error {
	now := h.control(on)
	if now == nil || now.Reach == screen.Covered || h.holds(now, on) {
		return nil
	}
	if typing, ok := h.input.(*typed); ok && (typing.submittedCode(now) || strings.ContainsAny(typing.text, submitKeys)) {
		return nil
	}
	if next(ctx, h.by, on, now) == planner.ChecksControl {
		return nil
	}
	return notKeptf("%s took its new value, and then lost it", now)
}
