package provider

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

var (
	// ErrTooLarge is a request that this model will never take, though another may.
	ErrTooLarge = errors.New("the request is too large for this model or its quota")
	// ErrCutOff comes with a Completion that ended at Prompt.MaxTokens.
	ErrCutOff = errors.New("the model used up its output tokens before it answered")
)

// Unavailable is a failure that may pass: a rate limit, an outage or no connection.
type Unavailable struct {
	Err error
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
}

func (u *Unavailable) Error() string { return u.Err.Error() }
func (u *Unavailable) Unwrap() error { return u.Err }

// statusError is an HTTP status other than success, with what the server said.
type statusError struct {
	status int
	said   string
}

func (e statusError) Error() string {
	return fmt.Sprintf("%d %s: %s", e.status, http.StatusText(e.status), e.said)
}

func hasStatus(err error, statuses ...int) bool {
	refusal, found := errors.AsType[statusError](err)
	return found && slices.Contains(statuses, refusal.status)
}

// classify goes by the status alone, since error bodies differ between servers that claim one API.
func classify(err statusError, retryAfter time.Duration) error {
	switch status := err.status; {
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= 500:
		return &Unavailable{Err: err, RetryAfter: retryAfter}
	case status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w: %w", ErrTooLarge, err)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		// The body is left out: some servers quote the key in it.
		return fmt.Errorf("the key was refused (%d %s); set another with `tapfarm auth set`", status, http.StatusText(status))
	}
	return err
}

// cutOff is ErrCutOff for a reply that ended at its limit, and otherwise nil.
func cutOff(atLimit bool) error {
	if atLimit {
		return ErrCutOff
	}
	return nil
}

// inSeconds is a wait that someone else chose, held to between nothing and a day.
func inSeconds(seconds float64) time.Duration {
	if !(seconds > 0) { // NaN too
		return 0
	}
	return time.Duration(min(seconds, 86400) * float64(time.Second))
}
