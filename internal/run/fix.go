package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/internal/step"
)

// fixingLimit stands in for a test's time limit while a person may be thinking.
const fixingLimit = 12 * time.Hour

// Fixer rewords a refused step while its test waits.
type Fixer interface {
	// Reword is the step to try instead of written, or "" to let it fail. refused is its latest try, with secrets masked.
	Reword(ctx context.Context, written project.Step, refused result.Step) string
	// Keep writes a rewording that has passed into the step's file.
	Keep(written project.Step, text string) error
}

// rewordable failures may be the fault of the step's words.
var rewordable = []result.Category{result.Absent, result.Ambiguous, result.Unparsed, result.Assertion}

// refusal is err, if other words may mend it.
func (s *stepRunner) refusal(written project.Step, err error) *step.Failure {
	failure, ok := errors.AsType[*step.Failure](err)
	if !ok || !slices.Contains(rewordable, failure.Category) || s.current == nil || written.Optional || s.res.request.Exploring != nil {
		return nil
	}
	return failure
}

// suggest adds to a failure the declared sentence that its step nearly is, or else the steps that would resolve on its screen.
func (s *stepRunner) suggest(ctx context.Context, written project.Step, err error) {
	if failure, ok := errors.AsType[*step.Failure](err); ok && ctx.Err() == nil {
		if near := s.res.project.NearSentence(written); near != "" {
			failure.Notes = append(failure.Notes, near)
			return
		}
	}
	if failure := s.refusal(written, err); failure != nil && s.app.session.Screen() != nil {
		failure.Suggestions = s.current.Suggestions(ctx, s.app.session.Screen())
	}
}

// fix tries the Fixer's rewordings until one passes. If it gives up, the step has failed as it is written.
func (s *stepRunner) fix(ctx context.Context, written project.Step, record *result.Step, outcome step.Outcome) step.Outcome {
	fixer, latest := s.res.request.Fixer, outcome
	if fixer == nil {
		return outcome
	}
	// done is the start of text that earlier tries have carried out.
	for text, done := written.Text, ""; s.refusal(written, latest.Err) != nil; {
		refused := result.Step{Text: text}
		fillRecord(&refused, latest, time.Now())
		for i, rest := range refused.Suggestions {
			refused.Suggestions[i] = done + rest
		}
		if text = fixer.Reword(ctx, written, secrets.Masked(s.res.secrets.Masker(), refused)); text == "" {
			return outcome
		}
		rest := written
		rest.Text = s.current.Remainder(strings.TrimPrefix(text, done))
		done = strings.TrimSuffix(text, rest.Text)
		s.app.session.Disturb() // the screen is read afresh, after however long
		if latest, _ = s.try(ctx, rest); latest.Err == nil {
			record.Text = text
			s.keep(fixer, written, text)
			return latest
		}
	}
	return latest
}

func (s *stepRunner) keep(fixer Fixer, written project.Step, text string) {
	warning := fmt.Sprintf("%s now reads: %s", written.Place(), text)
	if err := fixer.Keep(written, text); err != nil {
		warning = fmt.Sprintf("%s was not rewritten: %v. Write there: %s", written.Place(), err, text)
	}
	s.record.Warnings = append(s.record.Warnings, warning)
}
