// Package native gives each case of a native suite an outcome, whatever becomes of the process that runs them.
package native

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// maxNames is how many bytes of names one launch is given, since they go on a command line.
const maxNames = 12_000

// Outcome is one attempt at a case.
type Outcome struct {
	Verdict  result.Verdict
	Category result.Category
	Message  string
	Duration time.Duration
	Log      []screen.LogEntry
}

// Batch is one attempt at each of some cases, on one device.
type Batch struct {
	Runner devices.SuiteRunner
	// Repeated has the cases whose name the suite lists more than once. All must pass for that name to.
	Repeated map[devices.Case]bool
	// Timeout is how long a case may take.
	Timeout time.Duration
	// ClearData gives each case a process of its own, and an app with no data.
	ClearData bool

	Started func(devices.Case)
	Ended   func(devices.Case, Outcome)
	// Stray is told of a failure that no case is left to take.
	Stray func(error)
}

// Run calls Ended once for each case, unless it fails. It starts the tests' process again after a crash or a hang.
// It fails if the device does, or when ctx ends, and the case that was under way then has no outcome.
func (b *Batch) Run(ctx context.Context, cases []devices.Case) error {
	waiting, byClass := slices.Clone(cases), false
	for len(waiting) > 0 {
		if b.ClearData {
			if err := b.Runner.Reset(ctx); err != nil {
				return err
			}
		}
		l := newLaunch(b, b.next(waiting, byClass))
		err := l.run(ctx)
		if ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost) {
			return errors.Join(err, ctx.Err())
		}
		switch {
		case len(l.ended) > 0: // the others get another launch
		case err != nil:
			// The app cannot start, or the first class cannot. From here on, no class can take another with it.
			first := l.cases[0].Class
			l.endAll(slices.DeleteFunc(l.cases, func(c devices.Case) bool { return c.Class != first }), l.blame(ctx, err, devices.Case{Class: first}, "before the first test"))
			byClass = true
		default:
			if err := b.unreported(ctx, l); err != nil {
				return err
			}
		}
		waiting = slices.DeleteFunc(waiting, func(c devices.Case) bool { return l.ended[c] })
	}
	return nil
}

// next is the cases of one launch.
func (b *Batch) next(waiting []devices.Case, byClass bool) (cases []devices.Case) {
	size := 0
	for _, c := range waiting {
		if size += len(c.ID()); len(cases) > 0 && (b.ClearData || size > maxNames) {
			break
		}
		if !byClass || c.Class == waiting[0].Class {
			cases = append(cases, c)
		}
	}
	return cases
}

// unreported ends the cases of a launch that reported none of them. They were listed on another
// device, perhaps, and @SdkSuppress or @RequiresDevice leaves them out on this one.
func (b *Batch) unreported(ctx context.Context, l *launch) error {
	listed, err := List(ctx, b.Runner)
	if ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost) {
		return errors.Join(err, ctx.Err())
	}
	here := map[devices.Case]bool{}
	for _, c := range listed {
		here[withoutParameters(c)] = true
	}
	for _, c := range l.cases {
		if err == nil && !here[withoutParameters(c)] {
			l.end(c, Outcome{Verdict: result.Skipped, Message: "the runner leaves it out on this device"})
		} else {
			l.end(c, Outcome{Verdict: result.Error, Category: result.Environment, Message: "The runner listed this test, and gave no result for it when asked by that name. " +
				"A parameterised test needs a name that is the same in every process."})
		}
	}
	return nil
}

func withoutParameters(c devices.Case) devices.Case {
	c.Method, _, _ = strings.Cut(c.Method, "[")
	return c
}

// List is the runner's list, within a time limit.
func List(ctx context.Context, runner devices.SuiteRunner) ([]devices.Case, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cases, err := runner.List(limited)
	if limited.Err() != nil && ctx.Err() == nil && !errors.Is(err, screen.ErrDeviceLost) {
		err = errors.New("the runner did not answer within " + patience.String())
	}
	return cases, err
}
