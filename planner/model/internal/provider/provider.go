// Package provider sends one prompt to one model, over its maker's SDK or through a program.
package provider

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// maxOutputTokens leaves room for models that count their reasoning as output.
const maxOutputTokens = 4096

// Prompt is one request.
type Prompt struct {
	System string `json:"system"`
	User   string `json:"user"`
	// Image is a PNG, or nil.
	Image []byte `json:"image,omitempty"`
	// Schema is the JSON Schema of the wanted reply, for providers that can enforce one. Nil asks for prose.
	Schema map[string]any `json:"schema,omitempty"`
}

// Completion is a model's reply, with what it cost.
type Completion struct {
	Text         string `json:"text"`
	InputTokens  int    `json:"inputTokens"`
	OutputTokens int    `json:"outputTokens"`
}

// Provider is one configured model.
type Provider interface {
	Complete(ctx context.Context, prompt Prompt) (Completion, error)
}

// Settings are what a Provider is built from.
type Settings struct {
	Model, BaseURL, Key string
	Headers             map[string]string
	Command             []string
}

// Unavailable is a failure that may pass: a rate limit, an outage or no connection.
type Unavailable struct {
	Err error
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
}

func (u *Unavailable) Error() string { return u.Err.Error() }
func (u *Unavailable) Unwrap() error { return u.Err }

// classify goes by the HTTP status alone, since error bodies differ between servers that claim one API.
func classify(response *http.Response, err error) error {
	if response == nil {
		return &Unavailable{Err: err}
	}
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= 500:
		return &Unavailable{Err: err, RetryAfter: retryAfter(response.Header.Get("Retry-After"))}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		// The body is left out: some servers quote the key in it.
		return fmt.Errorf("the key was refused (%s); set another with `tapfarm auth set`", response.Status)
	}
	return err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil {
		return time.Duration(min(max(seconds, 0), 86400) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
