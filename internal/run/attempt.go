package run

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
)

// attempt is one try at one test: its hooks, its app, its steps and its verdict.
type attempt struct {
	res       *resources
	app       *app
	test      *project.Test
	account   project.Account
	variables variables
	record    result.Test
	evidence  *evidence
}

func newAttempt(res *resources, on *app, test *project.Test, account project.Account, inherited map[string]string, number int) *attempt {
	a := &attempt{res: res, app: on, test: test, account: account, record: on.newRecord(test)}
	a.variables, a.record.Attempts = newVariables(res, test, account, inherited, newMadeUp(res, on.task, test, number)), number
	a.evidence = &evidence{report: res.report, app: on, test: test, record: &a.record}
	return a
}

// run fills in the record, and returns what failed the test.
func (a *attempt) run(ctx context.Context) error {
	started := time.Now()
	a.record.StartedAt = started
	a.res.report.emit(result.Event{Kind: result.TestStarted, Test: a.heading()})

	err := fault.Guard(func() error { return a.perform(ctx) })
	if a.record.FailedStep() == nil {
		err = orCancelled(ctx, err)
	}
	failed := err != nil
	err = cmp.Or(err, fault.Guard(func() error { a.evidence.saveRecordings(ctx, failed); return nil }))
	if a.app.task.Suite == nil {
		a.app.close(ctx)
	}

	a.record.Seed, a.record.Values = a.variables.madeUp.used()
	a.record.Verdict = verdictOf(err)
	for i := range a.record.Steps {
		a.record.Verdict = result.Worse(a.record.Verdict, a.record.Steps[i].Verdict)
	}
	if err != nil {
		failure := step.Explain(err)
		a.record.Error, a.record.Category, a.record.Hint = failure.Error(), failure.Category, fault.Hint(err)
	} else if !ranAny(a.record.Steps) {
		a.record.Verdict, a.record.Error = result.Skipped, "none of its steps ran: `if` or `optional` left out each"
	}
	a.record.Warnings = append(a.record.Warnings, a.res.runFailureHooks(ctx, a.test.OnFailure, a.variables.values, a.evidence)...)
	a.record.Warnings = append(a.record.Warnings, a.res.hooks.Teardown(ctx, a.test.Teardown, a.variables.values)...)
	a.record.DurationMs = time.Since(started).Milliseconds()
	return err
}

func (a *attempt) perform(ctx context.Context) error {
	outputs, err := a.res.runHooks(ctx, a.test.Setup, a.variables.values)
	maps.Copy(a.variables.values, outputs)
	if err != nil {
		return err
	}
	fresh := a.app.driver == nil
	if err := a.app.open(ctx, a.variables.values); err != nil {
		return err
	}
	// The clock starts here: installing an app or a driver is not the test's time.
	limit := a.test.Use.Timeout.Test
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &step.Failure{Category: result.Timeout, Message: "The test did not end within " + limit.String()})
	defer cancel()
	if fresh {
		err = a.logInOnPhone(ctx)
	} else if len(a.test.Setup) > 0 {
		a.app.session.Disturb()
	}
	if err != nil {
		return err
	}
	a.record.Steps, err = a.stepRunner(a.test).run(ctx, func(kind result.EventKind, step result.Step) {
		a.res.report.emit(result.Event{Kind: kind, Test: a.heading(), Step: &step})
	})
	if err != nil || !ranAny(a.record.Steps) {
		return err
	}
	return a.app.saveLogin(ctx, a.test.Use.AuthState)
}

// logInOnPhone runs use.mobile.login once per phone and account, and again whenever the app was reset.
func (a *attempt) logInOnPhone(ctx context.Context) error {
	file := a.app.task.use().Mobile.Login
	if file == "" || !onPhone(a.app.slot.Platform) || a.app.loggedInAs(a.account) && !phone.WasReset(a.app.driver) {
		return nil
	}
	flows, err := a.res.project.LoadTest(file)
	if err != nil {
		return err
	}
	clear(a.app.slot.LoggedIn) // whoever was logged in no longer is
	if steps, err := a.stepRunner(flows[0]).run(ctx, func(result.EventKind, result.Step) {}); err != nil {
		// The failed login's steps are the ones that explain this test's result.
		a.record.Steps = append(steps, a.record.Steps...)
		return err
	}
	a.app.slot.LoggedIn[a.app.loginKey(a.account)] = true
	return nil
}

// stepRunner takes the steps of the attempt's test, or of its login flow.
func (a *attempt) stepRunner(test *project.Test) *stepRunner {
	return &stepRunner{
		res: a.res, app: a.app, test: test, variables: a.variables, evidence: a.evidence, record: &a.record,
		judged: map[*project.Condition]bool{},
	}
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
