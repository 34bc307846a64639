package step

import (
	"context"
	"net/http"

	"tapfarm/internal/results/result"
	"tapfarm/planner"
)

// pass accepts a check that holds, once the app can no longer be about to prove it wrong.
func (c *clause) pass(ctx context.Context) error {
	if !c.checkIsFinal(ctx) {
		return unsettled()
	}
	if err := c.vetErrorPage(); err != nil {
		return err
	}
	if err := c.recheckInput(ctx); err != nil {
		return err
	}
	c.recordTarget(ctx)
	if v := c.decision.Capture; v != nil && c.options.Capture != nil {
		c.options.Capture(v.Name, v.Value)
	}
	c.record()
	return nil
}

// checkIsFinal reports whether a check that holds has waited long enough.
func (c *clause) checkIsFinal(ctx context.Context) bool {
	answered := c.watch.reacted(c.timeout()) && !c.watch.timerDue()
	if c.decision.Negative {
		// What has gone is the app's answer. What was never there may still be on its way.
		return answered && (c.stayedQuiet() || c.wasPresent || showsDenied(c.decideBeforeAction(ctx)))
	}
	if answered || c.decision.Capture != nil {
		return answered
	}
	// A check that also held before the last action may rest on what that action is about to remove.
	before := c.decideBeforeAction(ctx)
	return before.Kind != planner.Pass && (before.Kind != planner.Scroll || before.Target == nil)
}

// stayedQuiet reports whether the screen has been watched long enough to say that nothing more is coming.
func (c *clause) stayedQuiet() bool {
	return c.watch.quiet(c.timeout()) || c.deadline.passed(max(c.timeout(), restlessLimit+c.watch.settle))
}

// decideBeforeAction is the clause's answer on the screen as it was before the last action.
func (c *clause) decideBeforeAction(ctx context.Context) planner.Decision {
	if c.watch.before == nil {
		return planner.Decision{}
	}
	return c.decider.Decide(ctx, c.situation(c.watch.before))
}

// showsDenied reports whether a negative check fails because the thing is there.
func showsDenied(d planner.Decision) bool {
	return d.Kind == planner.Wait && d.Negative && d.Target != nil
}

// vetErrorPage holds back a negative check on a page that answered with an error, where nearly
// everything is absent. Once a check of its content has passed, the test is known to expect that page.
func (c *clause) vetErrorPage() error {
	switch d, document := c.decision, c.Screen().Document; {
	case !d.Check || document.Status < http.StatusBadRequest || document == c.expectedErrorPage:
	case d.Negative:
		failure := failf(result.Assertion, "Cannot tell what is missing from a page that answered with status %d", document.Status)
		failure.Notes = []string{"If the test expects this page, first check something that it shows"}
		return notYet{Failure: failure}
	case d.OnContent:
		c.expectedErrorPage = document
	}
	return nil
}
