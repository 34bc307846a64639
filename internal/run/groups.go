package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
)

// maxStepsTaken bounds an attempt's steps, with every round of its loops counted.
const maxStepsTaken = 20_000

// openGroup is a group that is running. round and try count from 0.
type openGroup struct {
	*project.Group
	round, try int
}

// caughtError is a failure that a group around it will retry or pass over.
type caughtError struct {
	error
	by      *openGroup
	retried bool
}

// sequence takes steps in order, up to the first that fails. They share their first depth groups, which are open.
func (s *stepRunner) sequence(ctx context.Context, steps []project.Step, depth int) (failure error) {
	for len(steps) > 0 {
		group, length := groupAt(steps, depth)
		caught, isCaught := errors.AsType[caughtError](failure)
		switch {
		case failure == nil && group == nil:
			s.following = steps[1:]
			failure = s.take(ctx, steps[0], depth == 0 && len(steps) == 1)
		case failure == nil || group != nil && group.Finally && ctx.Err() == nil:
			// What no group catches outweighs what one does.
			if err := s.group(ctx, group, steps[:length], depth); failure == nil || isCaught && err != nil && !errors.As(err, &caught) {
				failure = err
			}
		case !caught.retried:
			s.skip(steps[:length])
		}
		steps = steps[length:]
	}
	return failure
}

// groupAt is the first step's group at a depth, or nil, and how many steps it has.
func groupAt(steps []project.Step, depth int) (group *project.Group, length int) {
	if len(steps[0].Groups) <= depth {
		return nil, 1
	}
	group = steps[0].Groups[depth]
	for length < len(steps) && len(steps[length].Groups) > depth && steps[length].Groups[depth] == group {
		length++
	}
	return group, length
}

// take runs one step, and tells of it.
func (s *stepRunner) take(ctx context.Context, written project.Step, last bool) error {
	index := s.announce(written)
	err := s.step(ctx, written, index, last)
	return s.report(ctx, index, err)
}

// announce adds a step's record. The steps that were skipped on the way are told of first, so that events follow the records.
func (s *stepRunner) announce(written project.Step) (index int) {
	for ; s.told < len(s.records); s.told++ {
		s.tell(result.StepStarted, s.records[s.told])
		s.tell(result.StepFinished, s.records[s.told])
	}
	s.skip([]project.Step{written})
	s.tell(result.StepStarted, s.records[s.told])
	return s.told
}

func (s *stepRunner) report(ctx context.Context, index int, err error) error {
	if err != nil && ctx.Err() == nil {
		err = s.catch(&s.records[index], err)
	}
	s.tell(result.StepFinished, s.records[index])
	s.told++
	return err
}

func (s *stepRunner) skip(steps []project.Step) {
	var rounds []string
	for _, open := range s.open {
		if open.Loops() {
			rounds = append(rounds, fmt.Sprint("round ", open.round+1))
		}
		if open.try > 0 {
			rounds = append(rounds, fmt.Sprint("try ", open.try+1))
		}
	}
	for _, written := range steps {
		record := stepRecord(s.test, written)
		record.Round = strings.Join(rounds, ", ")
		s.records = append(s.records, record)
	}
}

// catch gives a failure to the innermost group that retries or excuses it. The record keeps the failure's account.
func (s *stepRunner) catch(record *result.Step, err error) error {
	place := fmt.Sprintf("%s:%d", cmp.Or(record.File, s.test.File), record.Line)
	for _, open := range slices.Backward(s.open) {
		switch {
		case open.try < open.Retries && (slices.Contains(retriable, record.Category) || record.Category == result.NoEffect):
			record.Verdict = result.Flaky
			s.record.Warnings = append(s.record.Warnings, fmt.Sprintf("%s failed, so its group was tried again: %s", place, record.Error))
			return caughtError{err, open, true}
		case open.Optional && slices.Contains(excusable, record.Category):
			record.Verdict = result.Skipped
			s.record.Warnings = append(s.record.Warnings, fmt.Sprintf("%s failed, so the rest of its optional group was skipped: %s", place, record.Error))
			return caughtError{err, open, false}
		}
	}
	return err
}

// group runs the steps of a group, for each of its rounds.
func (s *stepRunner) group(ctx context.Context, group *project.Group, steps []project.Step, depth int) error {
	open, before := &openGroup{Group: group}, len(s.records)
	s.open = append(s.open, open)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	err := s.rounds(ctx, open, steps, depth)
	if len(s.records) == before {
		s.skip(steps)
	}
	if caught, ok := errors.AsType[caughtError](err); ok && caught.by == open {
		return nil
	}
	return err
}

func (s *stepRunner) rounds(ctx context.Context, open *openGroup, steps []project.Step, depth int) error {
	if applies, err := s.applies(ctx, open.If); err != nil || !applies {
		return s.failGroup(ctx, open, "if "+lastCondition(open.If), err)
	}
	defer s.variables.shadow(slices.Concat(open.Variables, open.Each))()
	if err := s.assign(open.Variables...); err != nil {
		return s.failGroup(ctx, open, "variables", err)
	}
	judged := maps.Clone(s.judged)
	for ; ; open.round++ {
		open.try = 0
		if more, err := s.nextRound(ctx, open); err != nil || !more {
			return s.failGroup(ctx, open, loopText(open.Group), err)
		}
		for again, rewind := true, s.planner.Mark(); again; open.try++ {
			s.judged = maps.Clone(judged) // the conditions inside are judged afresh
			rewind()
			err := s.sequence(ctx, steps, depth+1)
			caught, _ := errors.AsType[caughtError](err)
			if again = caught.by == open && caught.retried; err != nil && !again {
				return err
			}
		}
	}
}

func lastCondition(conditions []*project.Condition) string {
	if len(conditions) == 0 {
		return ""
	}
	return conditions[len(conditions)-1].Text
}

func loopText(group *project.Group) string {
	switch {
	case group.While != "":
		return "while " + group.While
	case group.Each != nil:
		return "for each " + group.Each[0].Name
	}
	return "repeat " + group.Repeat
}

// nextRound reports whether the group goes round once more, and sets that round's variable.
func (s *stepRunner) nextRound(ctx context.Context, open *openGroup) (bool, error) {
	switch {
	case !open.Loops():
		return open.round == 0, nil
	case len(s.records) > maxStepsTaken:
		return false, &step.Failure{Category: result.Timeout, Message: fmt.Sprintf("The test's loops have taken more than the limit of %d steps", maxStepsTaken)}
	case open.Each != nil && open.round < len(open.Each):
		return true, s.assign(open.Each[open.round])
	case open.Each != nil:
		return false, nil
	}
	if open.Repeat != "" {
		text, err := project.Expand(open.Repeat, s.variables.values)
		count, notCount := strconv.Atoi(text)
		if err == nil && (notCount != nil || count < 0 || count > project.MaxRounds) {
			err = &step.Failure{Category: result.Unparsed, Message: fmt.Sprintf("repeat is %q, and must be a whole number up to %d", text, project.MaxRounds)}
		}
		if err != nil || open.round >= count || open.While == "" {
			return open.round < count, err
		}
	}
	holds, err := s.applies(ctx, []*project.Condition{{Text: open.While}})
	if holds && open.Repeat == "" && open.round >= open.Limit {
		err = &step.Failure{Category: result.Assertion, Message: fmt.Sprintf("The check still holds after the limit of %d rounds", open.Limit)}
	}
	return holds, err
}

// failGroup records a failure that is the group's own, as a step on its line. It does nothing for a nil error.
func (s *stepRunner) failGroup(ctx context.Context, open *openGroup, text string, err error) error {
	if err == nil {
		return nil
	}
	open.try = open.Retries // retries are for its steps
	index := s.announce(project.Step{Text: text, File: open.File, Line: open.Line})
	s.records[index].Round = ""
	return s.report(ctx, index, s.fail(ctx, index, err))
}

func (s *stepRunner) fail(ctx context.Context, index int, err error) error {
	err = orCancelled(ctx, err)
	fillRecord(&s.records[index], step.Outcome{Err: err}, time.Now())
	s.evidence.saveFailure(ctx, &s.records[index], index, err)
	return err
}

// conclude does for a test that ends in a group what is otherwise done with the last step, which then bears the failure.
func (s *stepRunner) conclude(ctx context.Context) error {
	err := cmp.Or(s.app.session.Finish(ctx), s.app.breach())
	if err == nil {
		err = s.checkAccessibility(ctx, true)
	}
	if err == nil {
		return nil
	}
	return s.fail(ctx, s.told-1, err)
}

// assign gives variables the values that a group has for them.
func (s *stepRunner) assign(all ...project.Variable) error {
	for _, variable := range all {
		if variable.Default && s.variables.values[variable.Name] != "" {
			continue
		}
		s.variables.madeUp.begin(project.Step{Text: variable.Value})
		value, err := s.variables.madeUp.fill(variable.Value)
		if err == nil {
			value, err = project.Expand(value, s.variables.values)
		}
		if err != nil {
			return err
		}
		if s.variables.values[variable.Name] = value; secrets.Referenced(variable.Value) {
			s.variables.own[variable.Name] = variable.Value
		}
	}
	return nil
}

// shadow returns what gives these variables back the values that they have now.
func (v variables) shadow(all []project.Variable) (restore func()) {
	if len(all) == 0 {
		return func() {}
	}
	values, own := maps.Clone(v.values), maps.Clone(v.own)
	put := func(into, from map[string]string, name string) {
		if value, set := from[name]; set {
			into[name] = value
		} else {
			delete(into, name)
		}
	}
	return func() {
		for _, variable := range all {
			put(v.values, values, variable.Name)
			put(v.own, own, variable.Name)
		}
	}
}
