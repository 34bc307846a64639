package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/auth"
)

const sessionCookie = "tapfarm_token"

type callerKey struct{}

func caller(ctx context.Context) api.Token {
	token, _ := ctx.Value(callerKey{}).(api.Token)
	return token
}

// admit runs before a body is read.
func (s *server) admit(ctx huma.Context, next func(huma.Context)) {
	c := humaecho.UnwrapV4(ctx)
	token, err := s.authorize(c, ctx.Operation().Metadata["scope"].(api.Scope))
	if err != nil {
		if s.Pages != nil && wantsSignIn(c, err) { // a link to evidence, say
			_ = redirectToSignIn(c)
		} else {
			_ = huma.WriteErr(s.api, ctx, err.GetStatus(), err.Error())
		}
		return
	}
	if token.ID != "" && token.ID != api.Local {
		valid, done := s.whileValid(ctx.Context(), token.ID, presented(c.Request()))
		defer done()
		ctx = huma.WithContext(ctx, valid)
	}
	// Bodies that are parsed are JSON, and `curl -d` calls them a form.
	c.Request().Header.Set("Content-Type", "application/json")
	if id := ctx.Operation().OperationID; id == submitJob || id == rerunJob {
		select {
		case s.submissions <- struct{}{}:
			defer func() { <-s.submissions }()
		case <-ctx.Context().Done():
			return
		}
	}
	next(huma.WithValue(ctx, callerKey{}, token))
}

// authorize finds out who is calling, and whether they may, and so often.
func (s *server) authorize(c echo.Context, needed api.Scope) (token api.Token, _ huma.StatusError) {
	var err error
	switch {
	case needed == "":
	case s.Trusting && needed != api.ScopeAgent:
		token = api.Token{ID: api.Local, Name: api.Local, Scope: api.ScopeAdmin}
	default:
		token, err = s.keys.Check(c.Request().Context(), presented(c.Request()))
	}
	limit, who := s.userLimit, token.ID
	if token.Scope == api.ScopeAgent || strings.HasPrefix(c.Path(), hubPath+"/session/:id") { // one token may drive every phone
		limit = s.agentLimit
	}
	if who == "" {
		who = c.RealIP()
	}
	switch allowed, _ := limit.Allow(who); {
	case !allowed:
		c.Response().Header().Set("Retry-After", "1")
		return token, huma.Error429TooManyRequests("too many requests; slow down")
	case err != nil:
		if err == auth.ErrUnknownToken { //nolint:errorlint // never wrapped
			c.Response().Header().Set("WWW-Authenticate", "Bearer")
		}
		return token, s.problem(c.Request().Context(), err)
	case needed != "" && !token.Scope.Allows(needed):
		return token, huma.Error403Forbidden("this needs a token with the scope " + string(needed))
	}
	return token, nil
}

func presented(request *http.Request) string {
	if scheme, secret, _ := strings.Cut(request.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	if _, password, given := request.BasicAuth(); given && strings.HasPrefix(request.URL.Path, hubPath+"/") {
		return password
	}
	if cookie, err := request.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}
