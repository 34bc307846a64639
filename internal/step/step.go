package step

import (
	"context"
	"slices"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// maxClauses stops a decider that never finishes.
const maxClauses = 200

// StepOptions hold for one step.
type StepOptions struct {
	// Timeout is how long each action or check of the step may wait.
	Timeout time.Duration
	// Prepare has the last word on an action: it fills in secrets, and refuses what is forbidden.
	Prepare func(screen.Action) (screen.Action, error)
	// Capture receives each variable that the step sets, before its next clause.
	Capture func(name, value string)
	// Screenshot asks for a picture of the step's target. A healed step always has one.
	Screenshot bool
	// Baselines serve picture checks, which fail without them.
	Baselines Baselines
}

// Outcome is what became of a step.
type Outcome struct {
	// Rung is the least certain rung that any clause needed.
	Rung  planner.Rung
	Heals []string
	// Inexact names the targets that the step's words fit only in part.
	Inexact []string
	Target  *result.Target
	// Screenshot shows Target just before it was touched, or as it was checked.
	Screenshot []byte
	// ScreenshotName is what the step called it, if it asked for one.
	ScreenshotName string
	// Pictured is the screen that Screenshot shows, masked.
	Pictured *screen.Screen
	// Pictures are the step's picture checks that came to a verdict.
	Pictures []Comparison
	// Acted reports whether an action may have reached the app.
	Acted bool
	// ActedAt is when the first such action was sent.
	ActedAt time.Time
	// Err is nil for a pass. Explain says what it means.
	Err error
}

var rungs = []planner.Rung{planner.ByGrounder, planner.ByCache, planner.ByLock, planner.ByMemory, planner.ByHeal, planner.ByModel}

// Step runs a decider to its end, or to the first clause that fails.
func (s *Session) Step(ctx context.Context, decider Decider, options StepOptions) Outcome {
	var outcome Outcome
	for count := 0; !decider.Finished() && outcome.Err == nil; count++ {
		if count == maxClauses {
			outcome.Err = failf(result.Timeout, "The step was not done after %d actions and checks", maxClauses)
			break
		}
		c := clause{Session: s, decider: decider, options: options, outcome: &outcome, deadline: deadline{started: time.Now()}}
		outcome.Err = c.run(ctx)
		if slices.Index(rungs, c.decision.Rung) > slices.Index(rungs, outcome.Rung) {
			outcome.Rung = c.decision.Rung
		}
	}
	return outcome
}

// Holds judges a step of checks once, on the settled screen, without waiting for it to come true.
// A check with a time of its own ("within 5s") is waited for until that long after the last action.
func (s *Session) Holds(ctx context.Context, decider Decider) (bool, error) {
	now, err := s.Settled(ctx)
	for err == nil && !decider.Finished() {
		decision := decider.Decide(ctx, planner.Situation{Screen: now, Extras: s})
		switch {
		case decision.Kind == planner.Pass:
			decider.Advance(decision, now)
		case decision.Kind == planner.Compare:
			return false, failf(result.Unparsed, "A picture check cannot be a condition: make it a step")
		case decision.Kind == planner.Refuse && decision.Check && decision.Reason == planner.Unparsed:
			return false, refusal(decision)
		case decision.Kind == planner.Act || decision.Reason == planner.Unparsed:
			return false, failf(result.Unparsed, `A condition must be a check, such as: "Skip" is visible`)
		case decision.Kind == planner.Scroll && decision.Target != nil:
			// It is there, out of sight. The usual loop brings it in and judges the rest.
			return s.Step(ctx, decider, StepOptions{Timeout: s.watch.settle}).Err == nil, context.Cause(ctx)
		case decision.Kind != planner.Refuse && s.watch.sinceAction() < decision.Timeout:
			if err = s.observe(ctx); err == nil {
				now = s.Screen()
			}
		default:
			return false, nil
		}
	}
	return err == nil, err
}
