package step

import (
	"cmp"
	"context"
	"errors"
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

	deadline  deadline
	decision  planner.Decision
	decidedOn *read
	// notPerformed is why the last action verifiably did not happen.
	notPerformed error
	fallback     fallback
	// wasPresent means that a negative check has seen the thing that it denies.
	wasPresent bool
	triedOCR   bool

	search    search
	approach  approach
	comparing comparing
}

// fallback is the last answer of the heal and model rungs. They are slow, so each screen is shown to them once.
type fallback struct {
	on       *read
	decision planner.Decision
}

// notYet is the reason why a clause is not done, which becomes its failure at the timeout.
type notYet struct {
	*Failure
	// endsByItself marks a wait with a limit of its own, such as for a screen to settle. The timeout does not cut it short.
	endsByItself bool
}

func unsettled() notYet { return notYet{failf(result.Timeout, "The screen did not settle"), true} }

// run goes round the phases until the clause is done or its time is up. Acting ends in recording.
func (c *clause) run(ctx context.Context) error {
	for {
		if err := c.observeIfNeeded(ctx); err != nil {
			return err
		}
		overdue := c.decide(ctx)
		if !c.triedOCR && c.needsPicture() {
			c.triedOCR, c.reader = true, &ocr.Reader{}
			continue
		}
		err := c.act(ctx)
		wait, waiting := errors.AsType[notYet](err)
		if !waiting {
			return err
		}
		if overdue && (!wait.endsByItself || c.deadline.waited() > c.longestWait()) {
			return c.timedOut(wait.Failure)
		}
	}
}

func (c *clause) timeout() time.Duration { return cmp.Or(c.decision.Timeout, c.options.Timeout) }

// longestWait is the timeout, and after it the longest wait that ends by itself: for a spinner, then for a restless screen.
func (c *clause) longestWait() time.Duration { return 2*c.timeout() + restlessLimit + c.watch.settle }

// observeIfNeeded reads the screen, unless the last step or scroll has just made a read that this clause has not used.
func (c *clause) observeIfNeeded(ctx context.Context) error {
	if c.watch.fresh() && c.watch.now != c.decidedOn {
		return nil
	}
	return c.observe(ctx)
}

// decide asks the cheap rungs on every read, and the heal and model rungs only once waiting has not helped.
// It reports whether the time is up, so that this decision is the last.
func (c *clause) decide(ctx context.Context) (overdue bool) {
	c.decidedOn = c.watch.now
	c.decision = c.decider.Decide(ctx, c.situation(c.watch.now))
	c.deadline.reads++
	c.wasPresent = c.wasPresent || showsDenied(c.decision)
	overdue = c.deadline.passed(c.timeout())
	switch {
	case !unresolved(c.decision):
	case c.fallback.on != nil && c.fallback.on.digest == c.watch.now.digest && c.notPerformed == nil:
		c.decision = c.fallback.decision
	case overdue || c.stalled():
		if found := c.fallBack(ctx); found && overdue {
			// A target found at the last moment still has to be brought within reach.
			c.deadline.leave(stallTime, c.timeout())
			return false
		}
	}
	return overdue
}

func (c *clause) situation(on *read) planner.Situation {
	return planner.Situation{Screen: on.screen, Failed: c.notPerformed, Extras: c.Session}
}

// fallBack asks the heal and model rungs, and reports whether they found what they had not found before.
func (c *clause) fallBack(ctx context.Context) (found bool) {
	defer c.deadline.exclude(time.Now())
	situation := c.situation(c.decidedOn)
	situation.Stalled = true
	c.decision, c.notPerformed = c.decider.Decide(ctx, situation), nil
	found = !unresolved(c.decision) && (c.fallback.on == nil || unresolved(c.fallback.decision))
	c.fallback = fallback{c.decidedOn, c.decision}
	return found
}

func unresolved(d planner.Decision) bool { return d.Kind == planner.Scroll || d.Kind == planner.Wait }

// stalled reports whether more waiting and scrolling are unlikely to help.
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

// act does what the decision calls for. It returns nil when the clause is done.
func (c *clause) act(ctx context.Context) error {
	switch c.decision.Kind {
	case planner.Act:
		return c.perform(ctx)
	case planner.Pass:
		return c.pass(ctx)
	case planner.Compare:
		return c.compare(ctx)
	case planner.Scroll:
		searching, err := c.seek(ctx)
		if err != nil {
			return err
		}
		return notYet{refusal(c.decision), searching}
	case planner.Wait:
		return notYet{Failure: refusal(c.decision)}
	default:
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return refusal(c.decision)
	}
}

// recordTarget notes the clause's target for the report, while the screen still shows it.
// It reports whether it took a screenshot.
func (c *clause) recordTarget(ctx context.Context) (photographed bool) {
	target, healed := c.decision.Target, c.decision.Healed != ""
	// One picture stands for the step, and a heal is what its reader has to review.
	if len(c.outcome.Heals) > 0 && !healed || c.outcome.ScreenshotName != "" || target == nil && c.outcome.Target != nil {
		return false
	}
	if target != nil {
		c.outcome.Target = &result.Target{Name: target.String(), Bounds: target.Bounds, Viewport: c.Screen().Bounds}
	}
	if photographed = c.options.Screenshot || healed; photographed {
		// An app may forbid screenshots, which never changes a verdict.
		c.outcome.Screenshot, _ = c.Screenshot(ctx)
		c.outcome.Pictured = c.Screen()
	}
	return photographed
}

// record notes that the clause is done, and moves the decider on to the next.
func (c *clause) record() {
	switch d := c.decision; {
	case d.Healed != "":
		c.outcome.Heals = append(c.outcome.Heals, d.Healed)
	case d.Inexact:
		c.outcome.Inexact = append(c.outcome.Inexact, d.Target.String())
	}
	c.decider.Advance(c.decision, c.decidedOn.screen)
}

func unsupported(err error) bool {
	_, ok := errors.AsType[*screen.UnsupportedError](err)
	return ok
}
