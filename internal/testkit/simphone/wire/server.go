// Package wire holds what the UiAutomator2 server and WebDriverAgent have in
// common: WebDriver's envelope, its action sequences, and trees written as XML.
package wire

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"tapfarm/internal/testkit/simphone/handset"
)

const maxBody = 4 << 20

// Error is a WebDriver error.
type Error struct {
	Status        int
	Code, Message string
}

func (e *Error) Error() string { return e.Message }

// NotFound is an error such as "no such element".
func NotFound(code, message string) error { return &Error{http.StatusNotFound, code, message} }

// Invalid is an error such as "invalid argument".
func Invalid(code, message string) error { return &Error{http.StatusBadRequest, code, message} }

// Object is a JSON object.
type Object = map[string]any

// Request is a command. Body has the fields of every command that either server takes.
type Request struct {
	*http.Request
	Body struct {
		Strategy, Selector, Using string
		Text                      *string
		Value                     any
		Replace                   bool
		Keycode                   int
		X, Y, Duration            float64
		Offset                    *handset.Point
		Actions                   []Sequence
		Settings                  Object
		Capabilities              *struct {
			AlwaysMatch Object
			FirstMatch  []Object
		}
		Orientation, Name, ButtonLabel, BundleID, URL, Content string
		KeyNames, Arguments                                    []string
	}
}

// Handler answers a command with its value.
type Handler func(ctx context.Context, r *Request) (any, error)

// Server serves one session at a time.
type Server struct {
	http.ServeMux
	phone    *handset.Phone
	defaults Object

	mu       sync.Mutex
	session  string
	settings Object
}

// NewServer has the settings routes, and answers "unknown command" to whatever is not added.
func NewServer(phone *handset.Phone, defaults Object) *Server {
	s := &Server{phone: phone, defaults: defaults, settings: maps.Clone(defaults)}
	s.Open("/", func(_ context.Context, r *Request) (any, error) {
		phone.Unknown(r.Method + " " + r.URL.Path)
		return nil, NotFound("unknown command", "The requested resource could not be found: "+r.URL.Path)
	})
	s.Route("GET /appium/settings", func(context.Context, *Request) (any, error) { return s.Settings(), nil })
	s.Route("POST /appium/settings", func(_ context.Context, r *Request) (any, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.Copy(s.settings, r.Body.Settings)
		return nil, nil
	})
	return s
}

// Begin replaces the session and resets the settings.
func (s *Server) Begin() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session, s.settings = rand.Text(), maps.Clone(s.defaults)
	return s.session
}

// End ends the session.
func (s *Server) End() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session = ""
}

// Session is the session's id, or "".
func (s *Server) Session() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session
}

// Settings is a copy of the session's settings.
func (s *Server) Settings() Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.settings)
}

// MaxDepth is the snapshotMaxDepth setting.
func (s *Server) MaxDepth() int {
	depth, _ := s.Settings()["snapshotMaxDepth"].(float64)
	return int(depth)
}

// Route adds a command of the session, such as "GET /source".
func (s *Server) Route(pattern string, handle Handler) {
	method, path, _ := strings.Cut(pattern, " ")
	s.Open(method+" /session/{session}"+path, func(ctx context.Context, r *Request) (any, error) {
		if r.PathValue("session") != s.Session() {
			return nil, NotFound("invalid session id", "The session identified by "+r.PathValue("session")+" is not known")
		}
		return handle(ctx, r)
	})
}

// Open adds a command that needs no session.
func (s *Server) Open(pattern string, handle Handler) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		value, err := s.serve(r, handle)
		status := http.StatusOK
		if err != nil {
			known, ok := errors.AsType[*Error](err)
			if !ok {
				known = &Error{http.StatusInternalServerError, "unknown error", err.Error()}
			}
			status, value = known.Status, Object{"error": known.Code, "message": known.Message, "stacktrace": ""}
		}
		var session any
		if id := s.Session(); id != "" {
			session = id
		}
		body, _ := json.Marshal(Object{"sessionId": session, "value": value}) // plain data always encodes
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.WriteHeader(status)
		_, _ = w.Write(body)
	})
}

func (s *Server) serve(r *http.Request, handle Handler) (any, error) {
	request := &Request{Request: r}
	if err := json.NewDecoder(io.LimitReader(r.Body, maxBody)).Decode(&request.Body); err != nil && !errors.Is(err, io.EOF) {
		return nil, Invalid("invalid argument", err.Error())
	}
	path := strings.TrimPrefix(r.URL.Path, "/session/"+r.PathValue("session"))
	if err := s.phone.Receive(r.Context(), r.Method+" "+path); err != nil {
		return nil, err
	}
	return handle(r.Context(), request)
}

// Fixed is a Handler that always answers the same.
func Fixed(value any) Handler {
	return func(context.Context, *Request) (any, error) { return value, nil }
}
