// Package fault gives errors a remedy and an exit code, which are read once at the top.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Exit codes of the command line.
const (
	ExitFailed      = 1
	ExitRefused     = 2
	ExitEnvironment = 3
	ExitInterrupted = 130
)

// Error is an error that knows whose fault it is and what to do about it.
type Error struct {
	Code int
	Err  error
	Hint string
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Refused is bad input: a file, a flag or a forbidden target. It formats like fmt.Errorf.
func Refused(format string, args ...any) *Error {
	return &Error{Code: ExitRefused, Err: fmt.Errorf(format, args...)}
}

// Environment is a missing or broken device, browser or tool. It formats like fmt.Errorf.
func Environment(format string, args ...any) *Error {
	return &Error{Code: ExitEnvironment, Err: fmt.Errorf(format, args...)}
}

// Remedy says what the user can do.
func (e *Error) Remedy(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Code is the exit code for err. An error that nobody classed counts as the
// environment's, never as a test's.
func Code(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		return ExitInterrupted
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return ExitEnvironment
}

// Hint is the outermost remedy in err's chain, or "".
func Hint(err error) string {
	for {
		known, ok := errors.AsType[*Error](err)
		if !ok {
			return ""
		}
		if known.Hint != "" {
			return known.Hint
		}
		err = known.Err
	}
}

// Split undoes errors.Join, at any depth, and drops repeats.
func Split(err error) (each []error) {
	seen := map[string]bool{}
	var visit func(error)
	visit = func(err error) {
		joined, ok := err.(interface{ Unwrap() []error })
		// An error with several %w also unwraps to a list, but has words of its own.
		if ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
			for _, inner := range joined.Unwrap() {
				visit(inner)
			}
		} else if err != nil && !seen[err.Error()] {
			seen[err.Error()] = true
			each = append(each, err)
		}
	}
	visit(err)
	return each
}
