package run

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
)

// attempt is one try at one test.
type attempt struct {
	*stage
	test      *project.Test
	variables map[string]string
	record    result.Test
	folder    string // of its evidence, from the run's
}

func (s *stage) newAttempt(test *project.Test, number int, inherited map[string]string) *attempt {
	a := &attempt{stage: s, test: test, variables: s.Project.Variables(test, s.request.Variables), record: newRecord(s.job, test, s)}
	maps.Copy(a.variables, s.leased[test.Use.Account])
	maps.Copy(a.variables, inherited)
	a.record.Attempts = number
	return a
}

// newRecord is the record of a test that has not started: all its steps are skipped.
func newRecord(j *job, test *project.Test, s *stage) result.Test {
	record := result.Test{
		ID: test.ID, Name: test.Name, File: test.File, Platform: j.platform(), Fallback: j.fallback,
		Verdict: result.Skipped, Steps: stepRecords(test, j), Warnings: []string{},
	}
	record.Device, record.DeviceName = describe(j, s)
	if j.Suite != nil {
		record.Suite = j.Suite.Name
	}
	return record
}

// run fills in the record, and returns what failed the test.
func (a *attempt) run(ctx context.Context) error {
	started := time.Now()
	a.emit(result.Event{Kind: result.TestStarted, Test: a.heading()})

	err := fault.Guard(func() error { return a.perform(ctx) })
	if a.record.FailedStep() == nil {
		err = orCancelled(ctx, err)
	}
	failed := err != nil
	err = cmp.Or(err, fault.Guard(func() error { a.saveRecordings(ctx, failed); return nil }))
	if a.job.Suite == nil {
		a.closeDriver(ctx)
	}
	a.record.Warnings = append(a.record.Warnings, a.hooks.Teardown(ctx, a.test.Teardown, a.variables)...)

	a.record.Verdict, a.record.DurationMs = verdictOf(err), time.Since(started).Milliseconds()
	for i := range a.record.Steps {
		a.record.Verdict = result.Worse(a.record.Verdict, a.record.Steps[i].Verdict)
	}
	if err != nil {
		failure := step.Explain(err)
		a.record.Error, a.record.Category, a.record.Hint = failure.Error(), failure.Category, fault.Hint(err)
	} else if !ranAny(a.record.Steps) {
		a.record.Verdict, a.record.Error = result.Skipped, "none of its steps ran: `if` or `optional` left out each"
	}
	return err
}

func (a *attempt) perform(ctx context.Context) error {
	outputs, err := a.runHooks(ctx, a.test.Setup, a.variables)
	maps.Copy(a.variables, outputs)
	if err != nil {
		return err
	}
	fresh := a.driver == nil
	if err := a.openDriver(ctx, a.variables); err != nil {
		return err
	}
	// The clock starts here: installing an app or a driver is not the test's time.
	limit := a.test.Use.Timeout.Test
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &step.Failure{Category: result.Timeout, Message: "The test did not end within " + limit.String()})
	defer cancel()
	if fresh {
		err = a.logInOnPhone(ctx)
	} else if len(a.test.Setup) > 0 {
		a.session.Disturb()
	}
	if err != nil {
		return err
	}
	script := a.newScript(a.test)
	script.announce = true
	err = script.run(ctx)
	a.record.Steps = script.records
	if err != nil || !ranAny(script.records) {
		return err
	}
	return a.saveLogin(ctx)
}

// heading is the record without its steps, for events.
func (a *attempt) heading() *result.Test {
	heading := a.record
	heading.Verdict, heading.Steps, heading.Warnings = "", []result.Step{}, []string{}
	return &heading
}

func verdictOf(err error) result.Verdict {
	switch {
	case err == nil:
		return result.Passed
	case slices.Contains([]result.Category{result.Environment, result.Cancelled}, step.Explain(err).Category):
		return result.Error
	}
	return result.Failed
}
