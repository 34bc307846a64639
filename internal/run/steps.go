package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// optionalWait is the most that an optional step waits by default, since its target is often rightly absent.
const optionalWait = 3 * time.Second

// stepRunner takes a test's steps in order, up to the first that fails.
type stepRunner struct {
	res       *resources
	app       *app
	test      *project.Test
	variables variables
	evidence  *evidence
	// record is the attempt's. It gets the warnings, the use of models and what was learned.
	record *result.Test

	planner   *planner.Planner
	current   *planner.Step // the latest step, if it can be reworded
	records   []result.Step
	judged    map[*project.Condition]bool
	audits    audits
	scripted  int            // {{runJS}} results so far
	following []project.Step // the steps after the current one
	open      []*openGroup
	// tell is called before and after each step, and told counts the records that it has had.
	tell func(result.EventKind, result.Step)
	told int
}

func stepRecords(test *project.Test, platform screen.Platform) []result.Step {
	records := []result.Step{}
	for _, step := range test.StepsOn(platform) {
		records = append(records, stepRecord(test, step))
	}
	return records
}

func stepRecord(test *project.Test, step project.Step) result.Step {
	record := result.Step{Text: step.Text, Line: step.Line, Verdict: result.Skipped}
	if step.Origin != nil {
		record.Origin = new(result.Origin(*step.Origin))
	}
	if step.File != test.File {
		record.File = step.File
	}
	return record
}

// run returns a record for every step, and what failed the test. tell is called before and after each step.
func (s *stepRunner) run(ctx context.Context, tell func(result.EventKind, result.Step)) (records []result.Step, err error) {
	if s.planner, err = s.startPlanning(); err != nil {
		return stepRecords(s.test, s.app.slot.Platform), err
	}
	defer func() {
		records = s.records // also after a panic
		s.finishPlanning(err == nil && ranAny(s.records))
	}()
	defer fault.Recover(&err) // first, or a panic would be stored as a pass
	steps := s.test.StepsOn(s.app.slot.Platform)
	s.tell, s.records = tell, make([]result.Step, 0, len(steps))
	if err = s.sequence(ctx, steps, 0); err == nil && ranAny(s.records) && len(steps[len(steps)-1].Groups) > 0 {
		err = s.conclude(ctx)
	}
	return s.records, err
}

func ranAny(steps []result.Step) bool {
	return slices.ContainsFunc(steps, func(step result.Step) bool { return step.Verdict != result.Skipped })
}

// step runs one step and fills in its record.
func (s *stepRunner) step(ctx context.Context, written project.Step, index int, last bool) error {
	record, started := &s.records[index], time.Now()
	applies, err := s.applies(ctx, written.If)
	outcome, retried, skipped := step.Outcome{Err: err}, false, err == nil && !applies
	if err == nil && applies {
		outcome, retried = s.try(ctx, written)
		outcome = s.fix(ctx, written, record, outcome)
		skipped = outcome.Err != nil && written.Optional && !outcome.Acted && slices.Contains(excusable, step.Explain(outcome.Err).Category)
	}
	if breach := s.app.breach(); breach != nil {
		outcome.Err, skipped = breach, false
	}
	if skipped {
		if !last || !ranAny(s.records) {
			return nil
		}
		outcome = step.Outcome{} // what the earlier steps left is still judged
	}
	if last && outcome.Err == nil {
		outcome.Err = cmp.Or(s.app.session.Finish(ctx), s.app.breach())
	}
	if outcome.Err == nil {
		outcome.Err = s.checkAccessibility(ctx, last)
	}
	if outcome.Err = orCancelled(ctx, outcome.Err); skipped && outcome.Err == nil {
		return nil
	}
	fillRecord(record, outcome, started)
	s.evidence.savePictures(record, index, outcome.Pictures)
	if outcome.Err != nil {
		s.evidence.saveFailure(ctx, record, index, outcome.Err)
		return outcome.Err
	}
	if retried {
		record.Verdict = result.Flaky
	}
	s.evidence.savePass(record, index, outcome)
	return nil
}

func fillRecord(record *result.Step, outcome step.Outcome, started time.Time) {
	record.ResolvedBy, record.Heals, record.Target = string(outcome.Rung), outcome.Heals, outcome.Target
	record.Inexact, record.ActedAt = outcome.Inexact, outcome.ActedAt
	record.Verdict, record.DurationMs = verdictOf(outcome.Err), time.Since(started).Milliseconds()
	if outcome.Err != nil {
		failure := step.Explain(outcome.Err)
		record.Error, record.Category, record.Near = failure.Error(), failure.Category, failure.Near
		record.Suggestions = failure.Suggestions
	} else if len(outcome.Heals) > 0 {
		record.Verdict = result.Healed
	}
}

var (
	// excusable failures skip an optional step. A crash or a step that is not understood never does.
	excusable = []result.Category{result.Absent, result.Assertion, result.Blocked, result.Drift}
	// retriable failures leave no doubt that the failed clause did nothing.
	retriable = []result.Category{result.Absent, result.Ambiguous, result.Assertion, result.Blocked}
)

// try runs a step, and resumes it at the failed clause for each of its retries.
func (s *stepRunner) try(ctx context.Context, written project.Step) (outcome step.Outcome, retried bool) {
	defer fault.Recover(&outcome.Err)
	s.current = nil
	s.variables.madeUp.begin(written)
	once, err := s.begin(ctx, written)
	if err != nil {
		s.suggest(ctx, written, err)
		return step.Outcome{Err: err}, false
	}
	outcome = once()
	for left := written.Retries; left > 0 && outcome.Err != nil && slices.Contains(retriable, step.Explain(outcome.Err).Category); left-- {
		earlier := outcome
		outcome, retried = once(), true
		outcome.Heals, outcome.Acted = append(earlier.Heals, outcome.Heals...), outcome.Acted || earlier.Acted
		outcome.ActedAt = cmp.Or(earlier.ActedAt, outcome.ActedAt)
		outcome.Pictures = append(slices.DeleteFunc(earlier.Pictures, step.Comparison.Failed), outcome.Pictures...)
	}
	s.suggest(ctx, written, outcome.Err)
	return outcome, retried
}

func (s *stepRunner) begin(ctx context.Context, written project.Step) (once func() step.Outcome, err error) {
	timeout := cmp.Or(written.Timeout, s.test.Use.Timeout.Step)
	if written.Optional && written.Timeout == 0 {
		timeout = min(timeout, optionalWait)
	}
	if written.Fault == project.ToDo {
		return nil, &step.Failure{Category: result.Unsupported, Message: "This step has yet to be written"}
	} else if written.Fault != "" {
		return nil, &step.Failure{Category: result.Unparsed, Message: "The step cannot be run: " + written.Fault}
	}
	if err := CheckSentence(written); err != nil {
		return nil, &step.Failure{Category: result.Unparsed, Message: err.Error()}
	}
	if written.Request != nil {
		return func() step.Outcome { return s.send(ctx, *written.Request, timeout) }, nil
	}
	text, err := s.runInline(ctx, written.Text)
	if err != nil {
		return nil, err
	}
	if text == "" && written.Capture == nil {
		return func() step.Outcome { return step.Outcome{Rung: planner.ByGrounder} }, nil
	}
	decider := s.decider(written, text)
	if text == written.Text { // a script's result is no wording to offer
		s.current = decider
	}
	options := step.StepOptions{
		Timeout: timeout, Prepare: s.preparer(written), Screenshot: s.res.request.EveryStep || written.Screenshot,
		Baselines: appBaselines{s.app},
		Capture:   func(name, value string) { s.variables.values[name] = value },
	}
	return func() step.Outcome { return s.app.session.Step(ctx, decider, options) }, nil
}

// applies judges a step's conditions, each once.
func (s *stepRunner) applies(ctx context.Context, conditions []*project.Condition) (bool, error) {
	for _, condition := range conditions {
		holds, known := s.judged[condition]
		if !known {
			var err error
			if holds, err = s.app.session.Holds(ctx, s.judge(condition.Text)); err != nil {
				return false, err
			}
			s.judged[condition] = holds
		}
		if !holds {
			return false, nil
		}
	}
	return true, nil
}
