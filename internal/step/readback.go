package step

import (
	"context"
	"fmt"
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
	// rechecked means that a later clause has found it still there.
	rechecked bool
}

// caretKeys leave a field's text as it is, though an app may answer any key by changing it.
var caretKeys = map[string]bool{"End": true, "ArrowLeft": true, "ArrowRight": true}

// after is what is still held once an action is made.
func (h *heldInput) after(action screen.Action) *heldInput {
	if press, ok := action.(screen.Press); ok && h != nil && caretKeys[press.Key] {
		if _, isTyping := h.input.(*typed); isTyping {
			return &heldInput{input: h.input, by: h.by}
		}
	}
	return nil
}

// inputOf is what to read back after an action, or nil.
func (c *clause) inputOf(action screen.Action) input {
	switch action := action.(type) {
	case screen.Type:
		if action.Field != nil {
			return &typed{field: action.Field, text: action.Text, masked: c.masker.Mask(action.Text)}
		}
		return c.insertion(action.Text)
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
		case c.mayYetRevert(in) && (now == nil || in.holds(now, c.Screen())):
		case c.Screen().Prompt != "" && c.Screen().Busy && w.sinceAction() < c.longestWait():
			// The system's prompt is being answered. It may have taken the keys, so it is no sign that the app moved on.
		case now == nil:
			if w.changed || w.reacted(restlessLimit) {
				return nil // the app moved on
			}
		case in.holds(now, c.Screen()):
			// An app may show a value at once, and take it back when its server or its own check says no.
			if !w.timerDue() && !w.busyWithAction() {
				w.inputShown, w.held = true, &heldInput{input: in, by: c.decider}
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

// mayYetRevert gives a phone, which does not tell of its timers, the settle time to take back a drop-down's choice.
// That also outlasts the closing list, behind which Android lists nothing.
func (c *clause) mayYetRevert(in input) bool {
	_, isPick := in.(*picked)
	return isPick && c.Screen().Platform != screen.Web && c.watch.sinceAction() < c.watch.settle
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

// recheckInput looks at the last input again, on a read that a later clause has made anyway.
func (c *clause) recheckInput(ctx context.Context) error {
	held := c.watch.held
	// Later than this, a change may be the app's own, or a person's at a live session.
	if held == nil || c.watch.sinceAction() > restlessLimit+c.watch.settle {
		c.watch.held = nil
		return nil
	}
	held.rechecked = true
	now := held.control(c.Screen())
	if now == nil || held.holds(now, c.Screen()) {
		return nil
	}
	c.watch.held = nil
	if next(ctx, c.decider, c.Screen(), now) == planner.ChecksControl {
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
	failure := notKeptf("%s took its new value, and then lost it", now)
	if typing, ok := h.input.(*typed); ok && !now.Secure && typing.masked == typing.text {
		failure.Notes = []string{fmt.Sprintf("It holds %q, not %q", now.Value, typing.text)}
	}
	return failure
}
