// Package webdriver is a thin W3C WebDriver client.
package webdriver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// MaxAnswer is above the largest page source or screenshot, escaped as JSON.
	MaxAnswer = 64 << 20
	// A first session installs helper apps or builds WebDriverAgent, and a cloud queues for a device.
	startTimeout   = 10 * time.Minute
	commandTimeout = time.Minute
)

// Object is a JSON object.
type Object = map[string]any

// Session is one WebDriver session.
type Session struct {
	ID string
	// Timeout bounds each command.
	Timeout time.Duration
	// Capabilities is what the server granted.
	Capabilities Object

	device string // for the trace
	url    string
	client *http.Client
}

// Open starts a session. A user and password in server are sent as basic authentication.
func Open(ctx context.Context, server string, capabilities Object) (*Session, error) {
	s := &Session{
		Timeout: startTimeout,
		url:     strings.TrimRight(server, "/") + "/session",
		client:  &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second}},
	}
	s.device, _ = capabilities["appium:udid"].(string)
	var answer struct {
		SessionID    string
		Capabilities Object
	}
	request := Object{"capabilities": Object{"alwaysMatch": capabilities, "firstMatch": []Object{{}}}}
	err := s.Post(ctx, "", request, &answer)
	if err == nil && answer.SessionID == "" {
		err = errors.New("the server's answer names no session")
	}
	if err != nil {
		s.client.CloseIdleConnections()
		return nil, err
	}
	s.ID = answer.SessionID
	s.url += "/" + url.PathEscape(s.ID)
	s.Timeout, s.Capabilities = commandTimeout, answer.Capabilities
	return s, nil
}

// Close ends the session.
func (s *Session) Close(ctx context.Context) error {
	defer s.client.CloseIdleConnections()
	return s.send(ctx, http.MethodDelete, "", nil, nil)
}

// Get reads path, below the session, into value.
func (s *Session) Get(ctx context.Context, path string, value any) error {
	return s.send(ctx, http.MethodGet, path, nil, value)
}

// Post sends body to path, and reads the answer into value unless that is nil.
func (s *Session) Post(ctx context.Context, path string, body Object, value any) error {
	return s.send(ctx, http.MethodPost, path, body, value)
}

// Mobile runs one of Appium's "mobile:" commands.
func (s *Session) Mobile(ctx context.Context, name string, args Object, value any) error {
	if args == nil {
		args = Object{}
	}
	return s.Post(ctx, "/execute/sync", Object{"script": "mobile: " + name, "args": []Object{args}}, value)
}

type sensitiveKey struct{}

// Sensitive asks Appium to keep the bodies of requests made with the returned
// context out of its log. Drivers log typed text letter by letter, where no mask would find it.
func Sensitive(ctx context.Context) context.Context {
	return context.WithValue(ctx, sensitiveKey{}, true)
}

func (s *Session) send(ctx context.Context, method, path string, body Object, value any) (err error) {
	defer func(began time.Time) { s.record(ctx, began, method, path, body, err) }(time.Now())
	var content []byte
	if body != nil {
		if content, err = json.Marshal(body); err != nil {
			return err
		}
	}
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	status, answer, err := s.Exchange(limited, method, path, content)
	switch {
	case err == nil:
		return decode(status, answer, value)
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return &Error{Code: Unreachable, Message: fmt.Sprintf("no answer in %s", s.Timeout)}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL may hold a cloud's key
	}
	return &Error{Code: Unreachable, Message: err.Error()}
}

// Exchange sends a request as it is, and returns the status and up to one byte more than MaxAnswer.
func (s *Session) Exchange(ctx context.Context, method, path string, content []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	if content != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	if ctx.Value(sensitiveKey{}) != nil {
		request.Header.Set("X-Appium-Is-Sensitive", "true")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, MaxAnswer+1))
	return response.StatusCode, answer, err
}
