package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	// patience is how long a runner may be silent outside a test: xcodebuild installs two apps before the first.
	patience = 5 * time.Minute
	// backlog keeps the times of events true while earlier ones are being recorded.
	backlog = 1000
)

// launch is one start of the tests' process.
type launch struct {
	*Batch
	cases  []devices.Case
	wanted map[devices.Case]bool
	ended  map[devices.Case]bool

	running *timedEvent // the start of the case under way, which may not be wanted
	// held has the outcomes that may yet get worse: the last case's, to which a crash or a failed
	// @AfterClass is put down, and those of repeated names.
	held map[devices.Case]Outcome
	last *devices.Case
	// stray is a failure that came when no case could take it.
	stray error
}

type timedEvent struct {
	devices.CaseEvent
	at time.Time
}

func newLaunch(b *Batch, cases []devices.Case) *launch {
	l := &launch{Batch: b, cases: cases, wanted: map[devices.Case]bool{}, ended: map[devices.Case]bool{}, held: map[devices.Case]Outcome{}}
	for _, c := range cases {
		l.wanted[c] = true
	}
	return l
}

// run ends the cases that the runner speaks of. It returns what went wrong with the process.
func (l *launch) run(ctx context.Context) error {
	err := l.follow(ctx)
	if errors.Is(err, devices.ErrIncomplete) && l.running == nil {
		err = nil // what is missing gets another launch
	}
	switch {
	case ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost):
		// A repeated name's other tests may not have run.
		for c, outcome := range l.held {
			if l.Repeated[c] && outcome.Verdict != result.Failed {
				delete(l.held, c)
			}
		}
	case l.running != nil && l.wanted[l.running.Case]:
		outcome := l.blame(ctx, cmp.Or(err, devices.ErrIncomplete), l.running.Case, "during this test")
		outcome.Duration = time.Since(l.running.at)
		l.hold(l.running.Case, outcome)
	case err == nil || l.running != nil: // a case that was not asked for answers for itself, where it is
	case l.last != nil && l.held[*l.last].Verdict == result.Failed:
		if outcome := l.held[*l.last]; errors.Is(err, devices.ErrCrashed) { // the runner reports a crash as a failure first
			outcome.Category = result.Crash
			l.held[*l.last] = outcome
		}
	case l.last != nil:
		l.hold(*l.last, l.blame(ctx, err, *l.last, "after this test"))
	case len(l.held)+len(l.ended) > 0:
		l.stray = cmp.Or(l.stray, err)
	}
	for _, c := range l.cases {
		l.release(ctx, c)
	}
	if l.stray != nil && len(l.ended) > 0 {
		l.Stray(l.stray)
	}
	return cmp.Or(err, l.stray)
}

// follow takes the runner's events until it ends, and stops one that is silent for too long.
func (l *launch) follow(ctx context.Context) (err error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	events := make(chan timedEvent, backlog)
	go func() {
		defer close(events)
		err = fault.Guard(func() error {
			return l.Runner.Run(running, l.cases, func(event devices.CaseEvent) { events <- timedEvent{event, time.Now()} })
		})
	}()
	for {
		limit := max(l.Timeout, patience)
		if l.running != nil {
			limit = l.Timeout
		}
		select {
		case event, more := <-events:
			if more {
				l.take(ctx, event)
			} else if err != nil && running.Err() != nil && !errors.Is(err, screen.ErrDeviceLost) {
				return context.Cause(running)
			} else {
				return err
			}
		case <-time.After(limit):
			stop(timeoutError{limit})
		}
	}
}

type timeoutError struct{ limit time.Duration }

func (e timeoutError) Error() string { return "nothing came from the runner for " + e.limit.String() }
func (timeoutError) Unwrap() error   { return context.DeadlineExceeded }

func (l *launch) take(ctx context.Context, event timedEvent) {
	c := event.Case
	ofClass := !l.wanted[c] && (c.Method == "" || c.Method == "initializationError")
	switch {
	case ofClass && event.Status == devices.CaseStarted:
	case ofClass:
		l.takeForClass(event)
	case event.Status == devices.CaseStarted:
		if l.running != nil && l.wanted[l.running.Case] { // xcodebuild goes on after a crash
			l.hold(l.running.Case, l.blame(ctx, devices.ErrCrashed, l.running.Case, "during this test"))
		}
		if l.last != nil && !l.Repeated[*l.last] {
			l.release(ctx, *l.last)
		}
		_, again := l.held[c]
		if l.running, l.last = &event, nil; l.wanted[c] && !l.ended[c] && !again {
			l.Started(c)
		}
	default:
		outcome := outcomeOf(event.CaseEvent)
		if l.running != nil && l.running.Case == c {
			outcome.Duration, l.running = event.at.Sub(l.running.at), nil
		}
		if l.wanted[c] {
			l.hold(c, outcome)
		}
	}
}

// takeForClass gives what is said of a whole class to its cases that have not run, or else to the case before.
func (l *launch) takeForClass(event timedEvent) {
	if event.Status == devices.CasePassed {
		return
	}
	outcome, taken := outcomeOf(event.CaseEvent), false
	// A class whose tests have just run has failed in its @AfterClass.
	afterTests := l.last != nil && l.last.Class == event.Class
	for _, c := range l.cases {
		if _, ran := l.held[c]; c.Class == event.Class && !ran && !l.ended[c] && !afterTests {
			l.held[c], taken = outcome, true
		}
	}
	if !taken && outcome.Verdict == result.Failed {
		l.fail(fmt.Errorf("%s failed outside its tests: %s", event.Class, event.Message))
	}
}

// fail puts a failure down to the case before it. With none, it is the launch's.
func (l *launch) fail(err error) {
	if l.last == nil {
		l.stray = cmp.Or(l.stray, err)
		return
	}
	l.hold(*l.last, Outcome{Verdict: result.Failed, Category: result.Assertion, Message: err.Error()})
}

// hold keeps the worse of a case's outcomes.
func (l *launch) hold(c devices.Case, outcome Outcome) {
	if l.ended[c] {
		if outcome.Verdict == result.Failed {
			l.stray = cmp.Or(l.stray, fmt.Errorf("%s ran again, and failed: %s", c.ID(), outcome.Message))
		}
		return
	}
	if before, ran := l.held[c]; ran {
		duration, log := before.Duration+outcome.Duration, slices.Concat(before.Log, outcome.Log)
		if before.Verdict.Severity() >= outcome.Verdict.Severity() {
			outcome = before
		}
		outcome.Duration, outcome.Log = duration, log
	}
	l.held[c], l.last = outcome, &c
}

func (l *launch) release(ctx context.Context, c devices.Case) {
	outcome, held := l.held[c]
	if !held {
		return
	}
	delete(l.held, c)
	if outcome.Log == nil && outcome.Verdict != result.Skipped {
		outcome.Log = l.Runner.Log(ctx, c)
	}
	l.end(c, outcome)
}

func (l *launch) end(c devices.Case, outcome Outcome) {
	l.ended[c] = true
	l.Ended(c, outcome)
}

func (l *launch) endAll(cases []devices.Case, outcome Outcome) {
	for _, c := range cases {
		l.end(c, outcome)
	}
}

// blame makes a case's outcome of what went wrong with the process.
func (l *launch) blame(ctx context.Context, err error, c devices.Case, when string) Outcome {
	outcome := Outcome{Verdict: result.Failed, Category: result.Crash, Log: l.Runner.Log(ctx, c)}
	switch text := err.Error(); {
	case errors.Is(err, context.DeadlineExceeded) && l.running != nil:
		outcome.Category, outcome.Message = result.Timeout, "The test did not end within "+l.Timeout.String()
	case errors.Is(err, context.DeadlineExceeded):
		outcome.Category, outcome.Message = result.Timeout, "The tests hung "+when+": "+text
	case errors.Is(err, devices.ErrCrashed):
		outcome.Message = "The process crashed " + when + strings.TrimPrefix(text, devices.ErrCrashed.Error())
	case l.running == nil && l.last == nil && l.stray == nil:
		outcome.Verdict, outcome.Category, outcome.Message = result.Error, result.Environment, "The tests did not start: "+text
	default:
		outcome.Message = "The runner failed " + when + ": " + text
	}
	return outcome
}

func outcomeOf(event devices.CaseEvent) Outcome {
	switch event.Status {
	case devices.CasePassed:
		return Outcome{Verdict: result.Passed}
	case devices.CaseSkipped:
		return Outcome{Verdict: result.Skipped, Message: event.Message}
	}
	return Outcome{Verdict: result.Failed, Category: result.Assertion, Message: event.Message}
}
