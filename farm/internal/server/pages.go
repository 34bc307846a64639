package server

import (
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"tapfarm/farm/api"
)

//go:embed signin.html
var signInPage string

// pageRoutes puts Pages behind the farm's tokens. A browser signs in once,
// and its cookie then serves for the API too.
func (s *server) pageRoutes(router *echo.Echo) {
	if s.Pages == nil {
		return
	}
	page := template.Must(template.New("").Parse(signInPage))
	form := func(c echo.Context, status int, problem string) error {
		c.Response().Header().Set("Content-Type", "text/html; charset=utf-8")
		c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'")
		c.Response().WriteHeader(status)
		return page.Execute(c.Response(), problem)
	}
	router.GET("/signin", func(c echo.Context) error { return form(c, http.StatusOK, "") })
	router.POST("/signin", func(c echo.Context) error {
		secret := strings.TrimSpace(c.FormValue("token"))
		c.Request().Header.Set("Authorization", "Bearer "+secret)
		if _, err := s.authorize(c, api.ScopeRead); err != nil {
			return form(c, err.GetStatus(), err.Error())
		}
		return setSession(c, secret, 0, ownPath(c.QueryParam("next")))
	}, middleware.BodyLimit("4K"))
	router.POST("/signout", func(c echo.Context) error { return setSession(c, "", -1, "/signin") })
	router.RouteNotFound("/*", func(c echo.Context) error {
		request := c.Request()
		if strings.HasPrefix(request.URL.Path, "/api/v1/") || strings.HasPrefix(request.URL.Path, "/agent/") {
			return echo.ErrNotFound
		}
		needed := api.ScopeAdmin
		if request.Method == http.MethodGet || request.Method == http.MethodHead {
			needed = api.ScopeRead
		}
		switch _, err := s.authorize(c, needed); {
		case err == nil:
			s.Pages.ServeHTTP(c.Response(), request)
			return nil
		case wantsSignIn(c, err):
			return redirectToSignIn(c)
		default:
			return echo.NewHTTPError(err.GetStatus(), err.Error())
		}
	})
}

// wantsSignIn reports whether a person opened a link in a browser, without a token that works.
func wantsSignIn(c echo.Context, err huma.StatusError) bool {
	request := c.Request()
	return err.GetStatus() == http.StatusUnauthorized && request.Method == http.MethodGet && request.Header.Get("Authorization") == "" &&
		strings.Contains(request.Header.Get("Accept"), "text/html")
}

// redirectToSignIn keeps the link's path and query. The browser itself carries its #fragment through redirects and the form.
func redirectToSignIn(c echo.Context) error {
	if link := c.Request().URL.RequestURI(); link != "/" {
		return c.Redirect(http.StatusSeeOther, "/signin?next="+url.QueryEscape(link))
	}
	return c.Redirect(http.StatusSeeOther, "/signin")
}

// ownPath lets no link lead to another site. A browser reads a backslash as a slash, and url.Parse refuses the tabs that it would drop.
func ownPath(link string) string {
	if _, err := url.Parse(link); err != nil || !strings.HasPrefix(link, "/") || strings.HasPrefix(link, "//") || strings.Contains(link, `\`) {
		return "/"
	}
	return link
}

func setSession(c echo.Context, secret string, maxAge int, then string) error {
	c.SetCookie(&http.Cookie{Name: sessionCookie, Value: secret, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: c.Scheme() == "https", SameSite: http.SameSiteLaxMode})
	return c.Redirect(http.StatusSeeOther, then)
}
