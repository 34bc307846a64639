package webdriver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Error codes that callers act on. All but Unreachable are the protocol's.
const (
	Unreachable    = "unreachable"
	InvalidSession = "invalid session id"
	InvalidState   = "invalid element state"
	NoSuchElement  = "no such element"
	StaleElement   = "stale element reference"
	UnknownCommand = "unknown command"
	UnknownMethod  = "unknown method"
	Unsupported    = "unsupported operation"
)

// Error is a server's refusal of a command, or its failure to answer.
type Error struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return cmp.Or(e.Message, e.Code) }

// Code is the code of the Error in err's chain, or "".
func Code(err error) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return ""
}

func decode(status int, answer []byte, value any) error {
	if len(answer) > MaxAnswer {
		return fmt.Errorf("the WebDriver answer is over the limit of %d MB", MaxAnswer>>20)
	}
	if status != http.StatusOK {
		return refusal(status, answer)
	}
	if err := json.Unmarshal(answer, &struct{ Value any }{value}); err != nil {
		return fmt.Errorf("not a WebDriver answer: %w", err)
	}
	return nil
}

func refusal(status int, answer []byte) *Error {
	var failed struct{ Value Error }
	if json.Unmarshal(answer, &failed) != nil || failed.Value.Error() == "" {
		// A proxy in front of the server wrote this.
		return &Error{Code: Unreachable, Message: fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))}
	}
	const preamble = "An unknown server-side error occurred while processing the command. Original error: "
	failed.Value.Message = strings.ReplaceAll(failed.Value.Message, preamble, "")
	return &failed.Value
}

// Element is a server's reference to an element. It has a Rect and a Class only if the session asked for them.
type Element struct {
	ID    string `json:"element-6066-11e4-a52e-4f735466cecf"`
	Rect  *struct{ X, Y, Width, Height float64 }
	Class string `json:"attribute/class"`
}
