package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/auth"
	"tapfarm/farm/internal/hub"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/tunnel"
)

const (
	hubPath = "/wd/hub"
	// maxWaiting is how many clients may wait for a device at one server.
	maxWaiting = 1000
)

// hubRoutes speak WebDriver, whose errors have a form of their own, so huma only describes them.
func (s *server) hubRoutes(router *echo.Echo) {
	waiting := make(chan struct{}, maxWaiting)
	router.GET(hubPath+"/status", s.webDriver(hub.UnknownError, func(c echo.Context) error {
		if _, err := s.authorize(c, ""); err != nil {
			return err
		}
		hub.Value(map[string]any{"ready": true, "message": "This tapfarm takes sessions for Android and iOS."}).Send(c.Response())
		return nil
	}))
	router.POST(hubPath+"/session", s.webDriver(hub.NotCreated, func(c echo.Context) error {
		token, err := s.authorize(c, api.ScopeSubmit)
		if err != nil {
			return err
		}
		select {
		case waiting <- struct{}{}:
			defer func() { <-waiting }()
			return s.newSession(c, token)
		default:
			return huma.Error429TooManyRequests("this server has 1,000 sessions waiting already")
		}
	}))
	for _, path := range []string{"/session/:id", "/session/:id/*"} {
		router.Match([]string{http.MethodGet, http.MethodPost, http.MethodDelete}, hubPath+path, s.webDriver(hub.UnknownError, s.command))
	}
	router.RouteNotFound(hubPath+"/*", s.webDriver(hub.UnknownError, func(c echo.Context) error {
		return hub.UnknownCommand.Errorf("the hub has no %s %.200s", c.Request().Method, c.Request().URL.Path)
	}))
	// Appium 2 and its clients have no base path by default.
	router.POST("/session", s.webDriver(hub.UnknownError, func(echo.Context) error {
		return hub.UnknownCommand.Errorf("the hub is under %[1]s: add %[1]s to the address that the script uses", hubPath)
	}))
	s.api.OpenAPI().Info.Description += " W3C WebDriver is served under " + hubPath + ", and each of its sessions is a job of the kind " + api.KindWebDriver + "."
}

// webDriver answers a handler's error as WebDriver does.
func (s *server) webDriver(code hub.Code, handle echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := handle(c)
		if err == nil {
			return nil
		}
		failure, known := errors.AsType[*hub.Error](err)
		if !known {
			problem := s.problem(c.Request().Context(), err)
			switch failure = code.Errorf("%s", problem.Error()); problem.GetStatus() {
			case http.StatusUnauthorized:
				c.Response().Header().Set("WWW-Authenticate", `Basic realm="tapfarm"`) // Java's client sends its password only when asked
				fallthrough
			case http.StatusForbidden, http.StatusTooManyRequests:
				failure.Status = problem.GetStatus()
			}
		}
		failure.Answer().Send(c.Response())
		return nil
	}
}

func (s *server) newSession(c echo.Context, token api.Token) (err error) {
	body, err := (&Stream{c}).open(hub.MaxCapabilityBytes + 1)
	if err != nil {
		return hub.InvalidArgument.Errorf("the capabilities are over the limit of %d KB", hub.MaxCapabilityBytes>>10)
	}
	wish, err := hub.Choose(body, s.Queue.Devices())
	if err != nil {
		return err
	}
	_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Time{})
	ctx, cancel := s.untilStopping(c.Request().Context())
	defer cancel()
	if token.ID != api.Local {
		var done func()
		ctx, done = s.whileValid(ctx, token.ID, presented(c.Request()))
		defer done()
	}
	job, err := s.Queue.SubmitSession(context.WithoutCancel(ctx), token, wish.Job)
	if err != nil {
		return err
	}
	answer, err := s.startSession(ctx, job, wish)
	if ended, ok := errors.AsType[*queue.EndedError](err); ok {
		return hub.NotCreated.Errorf("%s (job %s)", ended.Why, job)
	} else if err != nil {
		if _, err := s.Queue.Cancel(context.WithoutCancel(ctx), job); err != nil {
			s.Log.Warn("a session that nobody waits for stays in the queue", "job", job, "error", err)
		}
		if ctx.Err() != nil {
			return hub.NotCreated.Errorf("the server is stopping, or the token was revoked")
		}
		return err
	}
	answer.Send(c.Response())
	return nil
}

// startSession tries each device that leases the job, until one starts the session or refuses it.
func (s *server) startSession(ctx context.Context, job string, wish *hub.Wish) (hub.Answer, error) {
	for tried := uint64(0); ; {
		session, err := s.Queue.AwaitSession(ctx, job, tried)
		if err != nil {
			return hub.Answer{}, err
		}
		tried = session.Lease.Token
		answer, err := s.askToStart(ctx, session, wish)
		if err != nil || answer.Status == http.StatusNotFound { // its agent has handed it back, or will be found dead
			continue
		} else if answer.Failure() != nil {
			return answer, nil //nolint:nilerr // the client gets Appium's own answer
		}
		var granted struct{ Value json.RawMessage }
		if err := json.Unmarshal(answer.Body, &granted); err != nil {
			return answer, err
		}
		if id, err := s.Queue.BeginSession(ctx, session); !errors.Is(err, queue.ErrLeaseLost) {
			return hub.Value(map[string]any{"sessionId": id, "capabilities": granted.Value}), err
		}
	}
}

func (s *server) askToStart(ctx context.Context, session queue.Session, wish *hub.Wish) (hub.Answer, error) {
	ctx, cancel := s.Queue.WhileLeased(ctx, session.Lease)
	defer cancel()
	capabilities, err := json.Marshal(wish.Source)
	if err != nil {
		return hub.Answer{}, err
	}
	reply, err := s.toSession(ctx, session, http.MethodPost, "/start", bytes.NewReader(capabilities))
	if err != nil {
		return hub.Answer{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, api.MaxReportBytes))
	return hub.Answer{Status: reply.StatusCode, Body: body}, err
}

func (s *server) toSession(ctx context.Context, session queue.Session, method, path string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://agent"+path, body)
	if err != nil {
		return nil, err
	}
	return s.Tunnels.Transport(session.Agent, tunnel.Request{Service: hub.Service, Device: session.Device, Hold: session.Lease.Job}).RoundTrip(request)
}

// command passes a request to the session's agent, and streams the answer back.
func (s *server) command(c echo.Context) error {
	request := c.Request()
	session, err := s.ownSession(c)
	if err != nil {
		return err
	}
	var body io.Reader
	if request.Method == http.MethodPost {
		if body, err = (&Stream{c}).open(hub.MaxCommandBytes); err != nil {
			return hub.InvalidArgument.Errorf("the command is over the limit of %d MB", hub.MaxCommandBytes>>20)
		}
		body = thenNoDeadline{body, c.Response()}
	}
	path := strings.TrimSuffix(strings.TrimPrefix(request.URL.EscapedPath(), hubPath+"/session/"+c.Param("id")), "/")
	reply, err := s.toSession(request.Context(), session, request.Method, "/session"+path, body)
	if err != nil {
		return hub.UnknownError.Errorf("the command did not reach the phone: %v", err)
	}
	defer reply.Body.Close()
	header := c.Response().Header()
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("Cache-Control", "no-cache")
	header["Content-Length"] = reply.Header["Content-Length"]
	control := http.NewResponseController(c.Response())
	_ = control.SetWriteDeadline(time.Now().Add(transferTimeout))
	c.Response().WriteHeader(reply.StatusCode)
	_, _ = io.Copy(c.Response(), reply.Body)
	_ = control.SetWriteDeadline(time.Time{})
	return nil
}

// thenNoDeadline lifts an upload's deadline at its end. Left in place, it would cancel a command that takes longer.
type thenNoDeadline struct {
	io.Reader
	w http.ResponseWriter
}

func (t thenNoDeadline) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		_ = http.NewResponseController(t.w).SetReadDeadline(time.Time{})
	}
	return n, err
}

// ownSession admits whoever has the session's id, while its owner's token lasts. A token that is sent must be the owner's or an admin's.
func (s *server) ownSession(c echo.Context) (queue.Session, error) {
	ctx, needed := c.Request().Context(), api.Scope("")
	if presented(c.Request()) != "" {
		needed = api.ScopeSubmit
	}
	token, refusal := s.authorize(c, needed)
	if refusal != nil {
		return queue.Session{}, refusal
	}
	session, err := s.Queue.Session(ctx, c.Param("id"))
	switch ended, over := errors.AsType[*queue.EndedError](err); {
	case over:
		return session, hub.InvalidSession.Errorf("%s", ended.Why)
	case err != nil, s.Trusting, token.ID == session.Owner, token.Scope == api.ScopeAdmin:
		return session, err
	case needed != "":
		return session, huma.Error403Forbidden("this session belongs to another token")
	}
	if known, err := s.keys.Exists(ctx, session.Owner); err != nil || known {
		return session, err
	}
	return session, auth.ErrUnknownToken
}
