package step

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// Failure is why a step did not pass.
type Failure struct {
	Category result.Category
	Message  string
	Near     []string
	Notes    []string
	// Suggestions are steps to write instead.
	Suggestions []string
}

// Error is the message, then the closest candidates and the notes on a line of their own.
func (f *Failure) Error() string {
	var details []string
	if len(f.Near) > 0 {
		details = append(details, sentence("Closest: "+strings.Join(f.Near, ", ")))
	}
	for _, note := range f.Notes {
		details = append(details, sentence(note))
	}
	return strings.TrimSpace(sentence(f.Message) + "\n" + strings.Join(details, " "))
}

func sentence(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.TrimSuffix(text, ".") + "."
}

func failf(category result.Category, format string, args ...any) *Failure {
	return &Failure{Category: category, Message: fmt.Sprintf(format, args...)}
}

var categories = map[planner.Reason]result.Category{
	planner.Absent:    result.Absent,
	planner.Ambiguous: result.Ambiguous,
	planner.Unparsed:  result.Unparsed,
	planner.Mismatch:  result.Assertion,
	planner.Drifted:   result.Drift,
}

func refusal(d planner.Decision) *Failure {
	f := &Failure{Category: categories[d.Reason], Message: d.Message, Near: d.Near}
	if d.Note != "" {
		f.Notes = []string{d.Note}
	}
	return f
}

// Explain classes any error of a step. Only result.Environment is not the test's or the app's fault.
func Explain(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	category := result.NoEffect
	_, crashed := errors.AsType[*screen.CrashError](err)
	known, classed := errors.AsType[*fault.Error](err)
	switch {
	case crashed:
		category = result.Crash
	case unsupported(err):
		category = result.Unsupported
	case classed && known.Code == fault.ExitRefused:
		category = result.Forbidden
	case classed, errors.Is(err, screen.ErrDeviceLost), errors.Is(err, context.Canceled):
		category = result.Environment
	case errors.Is(err, context.DeadlineExceeded):
		category = result.Timeout
	}
	return &Failure{Category: category, Message: err.Error()}
}

func notKeptf(format string, args ...any) *Failure { return failf(result.NoEffect, format, args...) }

// timedOut adds how long was waited, and what else on the screen may explain the failure.
func (c *clause) timedOut(failure *Failure) error {
	end := firstSentenceEnd(failure.Message)
	failure.Message = failure.Message[:end] + " after " + c.timeout().String() + failure.Message[end:]
	for _, cause := range [...]struct{ lead, text string }{
		{"A system prompt is in the way: ", c.Screen().Prompt},
		{"In front: ", unmentionedDialog(c.Screen(), failure)},
		{"Part of the screen could not be read: ", c.Screen().Incomplete},
		{"", c.search.gaveUp()},
	} {
		if cause.text != "" {
			failure.Notes = append(failure.Notes, cause.lead+cause.text)
		}
	}
	return failure
}

var quotationOrStop = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.(?: |$)|\n`)

// firstSentenceEnd is where a message's advice starts. A stop in a quoted text ends nothing.
func firstSentenceEnd(message string) int {
	for _, at := range quotationOrStop.FindAllStringIndex(message, -1) {
		if message[at[0]] != '"' {
			return at[0]
		}
	}
	return len(message)
}

// unmentionedDialog names the app's own open dialog, behind which Android lists nothing.
func unmentionedDialog(s *screen.Screen, failure *Failure) string {
	dialog := openDialog(s)
	if dialog == nil || s.Prompt != "" || strings.Contains(failure.Error(), dialog.String()) {
		return ""
	}
	return dialog.String()
}
