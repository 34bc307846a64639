package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/fleet"
	"tapfarm/internal/project"
	"tapfarm/internal/result"
	"tapfarm/planner/screen"
)

// runJob runs a job in one place. An error means that the place let it down, and that another may not.
func (r *Run) runJob(ctx context.Context, j *job, place fleet.Place) error {
	seat, err := r.Fleet.Take(ctx, place)
	if err != nil {
		return err
	}
	j.results = nil
	stage := &stage{Run: r, job: j, seat: seat}
	release, leaseErr := stage.leaseAccounts(ctx)
	defer release()
	switch {
	case leaseErr != nil:
		r.conclude(j, result.Error, leaseErr)
	case j.Suite != nil:
		err = stage.runSuite(ctx)
	default:
		err = stage.runTest(ctx, j.Tests[0], nil)
	}
	if err != nil {
		seat.Abandon(ctx)
	} else {
		seat.Leave(ctx)
	}
	return err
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
		s.conclude(s.job, verdictOf(err), fmt.Errorf("the suite's setup failed: %w", err))
		return nil
	}
	for i, test := range s.job.Tests {
		if err := s.runTest(ctx, test, outputs); err != nil {
			return err
		}
		if !s.job.results[i].Verdict.Green() {
			s.conclude(s.job, result.Skipped, errors.New("an earlier test of the suite did not pass"))
			break
		}
	}
	return nil
}

// runTest tries a test until it passes or has no retry left, and publishes its result.
func (s *stage) runTest(ctx context.Context, test *project.Test, inherited map[string]string) error {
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
