package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// runJob runs a job in one place. An error means that the place let it down, and that another may not.
func (r *Run) runJob(ctx context.Context, j *job, place drivers.Place) error {
	slot, err := r.Drivers.Acquire(ctx, place)
	if err != nil {
		return err
	}
	j.results = nil
	stage := &stage{Run: r, job: j, slot: slot}
	if err = fault.Guard(func() error { return stage.runTests(ctx) }); err != nil {
		slot.Discard(ctx)
	} else {
		slot.Release(ctx)
	}
	return err
}

func (s *stage) runTests(ctx context.Context) error {
	release, err := s.leaseAccounts(ctx)
	defer release()
	switch {
	case err != nil:
		s.conclude(s.job, result.Error, orCancelled(ctx, err))
		return nil
	case s.job.Suite != nil:
		return s.runSuite(ctx)
	}
	return s.runTest(ctx, s.job.Tests[0], nil)
}

// giveUp ends a job that has no place left. A test that lost its device keeps the steps that it got through.
func (r *Run) giveUp(j *job, reason error) {
	r.request.Pin.lose(reason)
	if j.lost != nil {
		j.lost.Hint = cmp.Or(j.lost.Hint, fault.Hint(reason))
		r.publish(j, *j.lost)
	}
	r.conclude(j, result.Error, reason)
}

// runSuite runs the tests in order, in one session, up to the first that fails.
func (s *stage) runSuite(ctx context.Context) error {
	suite := s.job.Suite
	variables := s.Project.Variables(nil, s.request.Variables)
	maps.Copy(variables, s.leased[suite.Use.Account])
	outputs, err := s.runHooks(ctx, suite.Setup, variables)
	maps.Copy(variables, outputs)
	defer func() {
		s.closeDriver(ctx)
		for _, warning := range s.hooks.Teardown(ctx, suite.Teardown, variables) {
			s.warn(suite.File + ": " + warning)
		}
	}()
	if err != nil {
		err = orCancelled(ctx, fmt.Errorf("the suite's setup failed: %w", err))
		s.conclude(s.job, verdictOf(err), err)
		return nil
	}
	for i, test := range s.job.Tests {
		if err := s.runTest(ctx, test, outputs); err != nil {
			return err
		}
		if verdict := s.job.results[i].Verdict; verdict != result.Skipped && !verdict.Green() {
			s.conclude(s.job, result.Skipped, orCancelled(ctx, errors.New("an earlier test of the suite did not pass")))
			break
		}
	}
	return nil
}

// runTest tries a test until it passes or has no retry left, and publishes its result.
func (s *stage) runTest(ctx context.Context, test *project.Test, inherited map[string]string) error {
	if len(test.StepsOn(s.job.platform())) == 0 {
		record := newRecord(s.job, test, s)
		record.Error = noStepsOn(s.job.platform())
		s.publish(s.job, record)
		return nil
	}
	var earlier result.Test
	for number := 1; ; number++ {
		a := s.newAttempt(test, number, inherited)
		err := a.run(ctx)
		record := a.record
		record.Model.Add(earlier.Model)
		record.DurationMs += earlier.DurationMs
		if errors.Is(err, screen.ErrDeviceLost) && ctx.Err() == nil {
			s.job.lost = &record
			return err
		}
		s.job.lost = nil
		if number > 1 && (record.Verdict == result.Skipped || record.Category == result.Cancelled) {
			s.publish(s.job, earlier) // a retry that proved nothing leaves the failure standing
			return nil
		}
		if number > 1 {
			first := fmt.Sprintf("attempt %d failed: %s", number-1, earlier.Error)
			record.Warnings = append(append(earlier.Warnings, first), record.Warnings...)
			if record.Verdict.Green() {
				record.Verdict = result.Flaky
			}
		}
		if record.Verdict != result.Failed || number > max(test.Retries, s.request.Retries) || isRefusal(err) || ctx.Err() != nil {
			s.publish(s.job, record)
			return nil //nolint:nilerr // the record holds the error
		}
		earlier = record
	}
}

func isRefusal(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Code == fault.ExitRefused
}
