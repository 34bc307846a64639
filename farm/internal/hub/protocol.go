// Package hub lets any WebDriver client use the farm's phones. A session is a job with one task:
// the server queues it and passes commands through the tunnel, and the agent judges and runs them.
package hub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"tapfarm/internal/base/fault"
)

const (
	// Service is the name of the agent's end in the tunnel.
	Service = "webdriver"
	// MaxCommandBytes leaves room for pushing a video to the phone, in base64.
	MaxCommandBytes = 32 << 20
	// MaxCapabilityBytes bounds the request for a session.
	MaxCapabilityBytes = 256 << 10
)

type object = map[string]any

// Code is one of WebDriver's errors.
type Code string

// The codes that the hub itself answers with.
const (
	InvalidArgument Code = "invalid argument"
	InvalidSession  Code = "invalid session id"
	NotCreated      Code = "session not created"
	UnknownCommand  Code = "unknown command"
	UnknownError    Code = "unknown error"
	Unsupported     Code = "unsupported operation"
)

// Error is a WebDriver error.
type Error struct {
	Status  int    `json:"-"`
	Code    Code   `json:"error"`
	Message string `json:"message"`
	Stack   string `json:"stacktrace"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an error with the status that the standard gives this code.
func (c Code) Errorf(format string, args ...any) *Error {
	status := http.StatusInternalServerError
	switch c {
	case InvalidArgument:
		status = http.StatusBadRequest
	case InvalidSession, UnknownCommand:
		status = http.StatusNotFound
	}
	return &Error{Status: status, Code: c, Message: fmt.Sprintf(format, args...)}
}

// Wrap gives this code to an error that has none.
func (c Code) Wrap(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if hint := fault.Hint(err); hint != "" {
		return c.Errorf("%s. %s", strings.TrimSuffix(err.Error(), "."), hint)
	}
	return c.Errorf("%s", err)
}

// Answer is a response to a command.
type Answer struct {
	Status int
	Body   []byte
}

// Value is the answer of a command that worked.
func Value(value any) Answer {
	body, _ := json.Marshal(object{"value": value}) //nolint:errchkjson // all values came from JSON
	return Answer{http.StatusOK, body}
}

// Answer is the error as a client reads it.
func (e *Error) Answer() Answer { return Answer{e.Status, Value(e).Body} }

// Failure is the error that an answer holds, or nil.
func (a Answer) Failure() *Error {
	if a.Status == http.StatusOK {
		return nil
	}
	var failed struct{ Value Error }
	if json.Unmarshal(a.Body, &failed) != nil || failed.Value.Code == "" {
		failed.Value = Error{Code: UnknownError, Message: http.StatusText(a.Status)}
	}
	failed.Value.Status = a.Status
	return &failed.Value
}

// Send writes the answer.
func (a Answer) Send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Content-Length", fmt.Sprint(len(a.Body)))
	w.Header().Set("Cache-Control", "no-cache")
	w.WriteHeader(a.Status)
	_, _ = w.Write(a.Body)
}

// decode reads a body whole. Only what it returns is passed on, so Appium cannot read the bytes another way.
func decode(body io.Reader, limit int64) (object, error) {
	data, err := io.ReadAll(io.LimitReader(body, limit+1))
	if err != nil {
		return nil, InvalidArgument.Errorf("the request broke off: %v", err)
	} else if int64(len(data)) > limit {
		return nil, InvalidArgument.Errorf("the request is over the limit of %d KB", limit>>10)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value object
	if err := decoder.Decode(&value); err != nil && !errors.Is(err, io.EOF) {
		return nil, InvalidArgument.Errorf("the request is not a JSON object: %v", err)
	}
	if value == nil {
		value = object{}
	}
	return value, nil
}
