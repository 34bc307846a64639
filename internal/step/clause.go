package step

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/step/ocr"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// clause is the loop for one action or check.
type clause struct {
	*Session
	decider Decider
	options StepOptions
	outcome *Outcome

	started time.Time
	// credit is time that does not count as waiting: scrolling through a list, asking a model.
	credit time.Duration

	decision planner.Decision
	failed   error // why the last action verifiably did not happen
	lastCall bool  // the timeout has passed
	// askedOn is the last read that the heal and model rungs saw, and answer is what they said.
	askedOn *read
	answer  planner.Decision

	search   search
	approach approach
}

// notYet is the reason why a clause is not done, which becomes its failure at the timeout.
type notYet struct {
	*Failure
	// bounded marks a wait that ends by itself, and so is never cut short by the timeout.
	bounded bool
}

func (c *clause) run(ctx context.Context) error {
	for first, looked := true, false; ; first = false {
		if !first || !c.watch.fresh() {
			if err := c.observe(ctx); err != nil {
				return err
			}
		}
		c.decide(ctx)
		if !looked && c.needsPicture() {
			looked, c.reader = true, &ocr.Reader{}
			continue
		}
		err := c.pursue(ctx)
		waiting, ok := errors.AsType[notYet](err)
		if !ok {
			return err
		}
		if c.lastCall && (!waiting.bounded || c.waited() > 2*c.timeout()+restlessLimit+c.watch.settle) {
			return c.timedOut(waiting.Failure)
		}
	}
}

func (c *clause) timeout() time.Duration { return cmp.Or(c.decision.Timeout, c.options.Timeout) }

func (c *clause) waited() time.Duration { return time.Since(c.started) - c.credit }

// decide asks the cheap rungs on every read, and the late ones only once waiting has not helped.
func (c *clause) decide(ctx context.Context) {
	now := c.watch.now
	situation := planner.Situation{Screen: now.screen, Failed: c.failed, Extras: c.Session}
	c.decision = c.decider.Decide(ctx, situation)
	c.lastCall = c.waited() >= c.timeout()
	switch {
	case !unresolved(c.decision):
	case c.askedOn != nil && c.askedOn.digest == now.digest && c.failed == nil:
		c.decision = c.answer
	case c.lastCall || c.stalled():
		asked := time.Now()
		situation.Stalled = true
		c.decision, c.failed = c.decider.Decide(ctx, situation), nil
		c.credit += time.Since(asked)
		if c.lastCall && !unresolved(c.decision) && (c.askedOn == nil || unresolved(c.answer)) {
			// A target found at the last moment still has to be brought within reach.
			c.credit, c.lastCall = c.credit+stallTime, false
		}
		c.askedOn, c.answer = now, c.decision
	}
}

func unresolved(d planner.Decision) bool { return d.Kind == planner.Scroll || d.Kind == planner.Wait }

func (c *clause) stalled() bool {
	switch {
	case c.search.healing:
		return c.watch.calm(restlessLimit)
	case c.decision.Reason == planner.Unparsed:
		return c.watch.reacted(c.timeout())
	case c.decision.Kind == planner.Scroll && c.search.sweeps == 0:
		return false
	}
	return c.watch.settled() && c.watch.quietFor() >= stallTime
}

// pursue does what the decision calls for. It returns nil when the clause is done.
func (c *clause) pursue(ctx context.Context) error {
	switch c.decision.Kind {
	case planner.Act:
		return c.act(ctx)
	case planner.Pass:
		return c.pass(ctx)
	case planner.Scroll:
		if err := c.seek(ctx); err != nil {
			return err
		}
		return notYet{Failure: refusal(c.decision)}
	case planner.Wait:
		return notYet{Failure: refusal(c.decision)}
	default:
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return refusal(c.decision)
	}
}

// pass accepts a check. One that could be a leftover from before the last action has
// to outlast the app's reaction, or "no error is shown" would pass before the error came.
func (c *clause) pass(ctx context.Context) error {
	if !c.watch.reacted(c.timeout()) && (c.decision.Negative || c.decision.Capture != nil || c.heldBefore(ctx)) {
		return notYet{failf(result.Timeout, "The screen did not settle"), true}
	}
	c.record(ctx)
	if v := c.decision.Capture; v != nil && c.options.Capture != nil {
		c.options.Capture(v.Name, v.Value)
	}
	c.advance(c.Screen())
	return nil
}

func (c *clause) heldBefore(ctx context.Context) bool {
	if c.watch.before == nil {
		return false
	}
	then := c.decider.Decide(ctx, planner.Situation{Screen: c.watch.before.screen, Extras: c.Session})
	return then.Kind == planner.Pass || then.Kind == planner.Scroll && then.Target != nil
}

// record notes the clause's target for the report, while the screen still shows it.
func (c *clause) record(ctx context.Context) {
	target, healed := c.decision.Target, c.decision.Healed != ""
	// One picture stands for the step, and a heal is what its reader has to review.
	if len(c.outcome.Heals) > 0 && !healed || target == nil && c.outcome.Target != nil {
		return
	}
	if target != nil {
		c.outcome.Target = &result.Target{Name: target.String(), Bounds: target.Bounds, Viewport: c.Screen().Bounds}
	}
	if c.options.Screenshot || healed {
		// An app may forbid screenshots, which never changes a verdict.
		c.outcome.Screenshot, _ = c.Screenshot(ctx)
	}
}

func (c *clause) advance(on *screen.Screen) {
	if c.decision.Healed != "" {
		c.outcome.Heals = append(c.outcome.Heals, c.decision.Healed)
	}
	c.decider.Advance(c.decision, on)
}

// timedOut adds how long was waited, and what else on the screen may explain the failure.
func (c *clause) timedOut(failure *Failure) error {
	failure.Message += " after " + c.timeout().String()
	for _, cause := range [...]struct{ lead, text string }{
		{"A system prompt is in the way: ", c.Screen().Prompt},
		{"In front: ", unmentionedDialog(c.Screen(), failure)},
		{"Part of the screen could not be read: ", c.Screen().Incomplete},
		{"", c.search.gaveUp()},
	} {
		if cause.text != "" {
			failure.Notes = append(failure.Notes, cause.lead+cause.text)
		}
	}
	return failure
}

// unmentionedDialog names the app's own open dialog, behind which Android lists nothing.
func unmentionedDialog(s *screen.Screen, failure *Failure) string {
	dialog := openDialog(s)
	if dialog == nil || s.Prompt != "" || strings.Contains(failure.Error(), dialog.String()) {
		return ""
	}
	return dialog.String()
}

func unsupported(err error) bool {
	_, ok := errors.AsType[*screen.UnsupportedError](err)
	return ok
}
