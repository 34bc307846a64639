package webdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/base/trace"
)

// The requests whose bodies hold no text, link or key of the user's.
var plainBodies = []string{"/actions", "/appium/settings", "/orientation"}

// record notes a command for the context's trace. Of typing it keeps neither the text nor an error's words.
func (s *Session) record(ctx context.Context, began time.Time, method, path string, body Object, err error) {
	recorder := trace.From(ctx)
	if recorder == nil {
		return
	}
	request := trace.Request{At: began, Device: s.device, Command: method + " " + path, DurationMs: time.Since(began).Milliseconds()}
	sensitive := ctx.Value(sensitiveKey{}) != nil
	switch {
	case path == "":
		request.Command += "/session"
	case body["script"] != nil:
		request.Command = fmt.Sprint(body["script"])
	case body != nil && !sensitive && slices.Contains(plainBodies, path):
		request.Body, _ = json.Marshal(body) // as it was sent
	}
	if err != nil {
		if request.Error = err.Error(); sensitive {
			request.Error = "failed: " + Code(err)
		}
	}
	recorder.Request(request)
}
